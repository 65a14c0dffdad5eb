//! Isometric cliffs, as in Final Fantasy Tactics: height limits a step, and shows.

mod common;

use bevy::{prelude::*, shape::ConvexPolygon};
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

/// Each tile's level, plus one. The top left of the text is the back of the picture.
const LEVELS: &str = "
    555443321
    555433321
    553332211
    443222111
    333221111
    322111111
    311111111
    211111111
    111111111";
const LIFT: f32 = 24.0;

fn main() {
    common::app(
        "A soldier climbs one level at a time, for a point more, and drops two. Space: next turn",
    )
    .add_systems(Startup, (setup, draw_columns).chain())
    .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let levels: TextMap = LEVELS.parse()?;
    let grid = (
        levels.size(),
        TilemapType::Isometric(IsoCoordSystem::Diamond),
        TilemapGridSize::new(120.0, 60.0),
    );
    let placement =
        (TilemapAnchor::Center, Transform::from_xyz(0.0, -30.0, 0.0), Visibility::default());
    let map = commands.spawn((grid, placement, Lift(LIFT), DepthSort::default())).id();
    for (tile, digit) in levels.symbols() {
        commands.spawn((tile, TilemapId(map), Height(digit as i8 - '1' as i8)));
    }
    for (x, y) in [(7, 4), (3, 2)] {
        let climbing = Climbing { up: 1, down: 2, cost_per_level: Cost::new(1) };
        let rules = (MovementPoints::new(5), climbing, PassesAllies);
        let looks = (common::soldier(&assets, Side(0)), TileOffset(vec2(0.0, 18.0)));
        let entity = commands.spawn((looks, UnitOf(map), OnTile::new(x, y), rules)).id();
        commands.trigger(Select { entity });
    }
    Ok(())
}

/// A tilemap draws every tile flat, so each is drawn here as a column of its own.
fn draw_columns(
    tiles: Query<(&TilePos, &TilemapId, &Height)>,
    geometry: BoardGeometry,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ColorMaterial>>,
    mut commands: Commands,
) -> Result {
    for (&tile, map, height) in &tiles {
        let layout = geometry.layout(map.0).ok_or("the map has no size")?;
        let [right, back, left, front] = layout.corners()[..] else {
            continue;
        };
        let down = Vec2::NEG_Y * (LIFT * f32::from(height.0) + 10.0);
        let grass = Color::hsl(
            95.0 - 9.0 * f32::from(height.0),
            0.35,
            0.46 + 0.06 * f32::from(height.0) + 0.02 * ((tile.x + tile.y) % 2) as f32,
        );
        let z = DepthSort { z: 0.0, ..default() }.z_at(layout.foot(tile));
        for (face, color) in [
            ([right, back, left, front], grass),
            ([left, left + down, front + down, front], Color::srgb(0.55, 0.42, 0.3)),
            ([front, front + down, right + down, right], Color::srgb(0.41, 0.3, 0.23)),
        ] {
            let shape = (
                Mesh2d(meshes.add(ConvexPolygon::new(face)?)),
                MeshMaterial2d(materials.add(color)),
            );
            commands.spawn((
                shape,
                Transform::from_translation(layout.center(tile).extend(z)),
                ChildOf(map.0),
            ));
        }
    }
    Ok(())
}
