//! Hexes with zones of control: a step next to an enemy ends the turn, as in Wesnoth.

mod common;

use bevy::prelude::*;
use bevy_tactical_movement::prelude::*;

const MAP: &str = "
    ...2.....##....
    ..22.......3...
    ........2......
    ...............
    .....#.........
    ..3..#....22...
    ...........2...
    ......2........
    .##............";

fn main() {
    common::app("The left soldier is stopped next to an enemy. The lower one is a skirmisher. Space: next turn")
        .insert_resource(PlayerSide(Side(0)))
        .add_systems(Startup, setup)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let (map, _) =
        common::spawn_map(&mut commands, &assets, &MAP.parse()?, TextMap::HEX, vec2(74.0, 64.0));
    let soldier = |side, x, y| {
        let rules = (MovementPoints::new(5), ZoneOfControl::default(), PassesAllies, Weapon::MELEE);
        (common::soldier(&assets, Side(side)), UnitOf(map), OnTile::new(x, y), rules)
    };
    commands.spawn((soldier(0, 4, 5), Selected));
    commands.spawn((soldier(0, 6, 2), Skirmisher));
    for (x, y) in [(7, 6), (8, 3), (12, 5)] {
        commands.spawn(soldier(1, x, y));
    }
    Ok(())
}
