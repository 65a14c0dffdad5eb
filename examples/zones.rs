//! Hexes with zones of control: a step next to an enemy ends the turn, as in Wesnoth.

mod common;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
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
    common::app("Enemies stop the left soldier, but not the lower one, a skirmisher. Space: next turn  D: danger zone")
        .insert_resource(PlayerSide(Side(0)))
        .add_systems(Startup, setup)
.add_systems(Update, toggle_danger.run_if(input_just_pressed(KeyCode::KeyD)))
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

fn toggle_danger(shown: Option<Res<DangerZone>>, mut commands: Commands) {
    match shown {
        Some(_) => commands.remove_resource::<DangerZone>(),
        None => commands.init_resource::<DangerZone>(),
    }
}
