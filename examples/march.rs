//! A march of several turns round a world that wraps, as in Civilization.

mod common;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

const MAP: &str = "
    ..22..###.....3.....22
    .222...##...333.....2.
    ..2.....#....3...##...
    .........#......###...
    ...33....##......#....
    ...333....#..22.......
    ....3.....#..222...3..
    ##........#...2...333.
    ###..22..........33..#
    .#...222...##.......##
    ......2...####........";

fn main() {
    common::app("Send the soldier far away. Numbers mark where each turn ends, and the map wraps. Space: next turn")
        .add_systems(Startup, setup)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let (map, _) = common::spawn_map(
        &mut commands,
        &assets,
        &MAP.parse()?,
        TilemapType::Square,
        Vec2::splat(56.0),
    );
    commands
        .entity(map)
        .insert((Wrap::X, Diagonals { cost: DiagonalCost::One, corners: CornerCutting::OneSide }));
    let points = MovementPoints::new(2).with_spending(Spending::Overdraw);
    commands.spawn((
        common::soldier(&assets, Side(0)),
        UnitOf(map),
        OnTile::new(5, 7),
        points,
        Selected,
    ));
    Ok(())
}
