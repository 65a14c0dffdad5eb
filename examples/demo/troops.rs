//! The units and their walk cycle.

use bevy::{math::CompassQuadrant, prelude::*};
use bevy_tactical_movement::prelude::*;

use crate::battlefield::TILE;

/// Each row of `units.png` is one unit: this many frames facing south, then east, north and west.
const FRAMES: usize = 4;
const ROW: usize = 4 * FRAMES;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, animate);
}

pub fn spawn(In(map): In<Entity>, mut commands: Commands, assets: Res<AssetServer>) {
    let layout =
        assets.add(TextureAtlasLayout::from_grid(UVec2::splat(TILE), ROW as u32, 8, None, None));
    for (name, row, tile, speed) in [
        ("Soldier", 0, OnTile::new(1, 6), 7.0),
        ("Rider", 1, OnTile::new(3, 7), 10.0),
        ("Guard", 0, OnTile::new(6, 9), 7.0),
        ("Scout", 1, OnTile::new(14, 9), 10.0),
    ] {
        let atlas = TextureAtlas { layout: layout.clone(), index: row * ROW };
        commands.spawn((
            Name::new(name),
            Sprite::from_atlas_image(assets.load("units.png"), atlas),
            Transform::from_xyz(0.0, 0.0, 1.0),
            TileOffset(vec2(0.0, 2.0)),
            UnitOf(map),
            tile,
            Speed(speed),
            Selectable,
        ));
    }
}

fn animate(mut units: Query<(&mut Sprite, &Facing, Option<&Step>)>) {
    for (mut sprite, facing, step) in &mut units {
        let way = match CompassQuadrant::from(facing.0) {
            CompassQuadrant::South => 0,
            CompassQuadrant::East => 1,
            CompassQuadrant::North => 2,
            CompassQuadrant::West => 3,
        };
        // One cycle to a tile, so feet keep time with the ground.
        let frame = step.map_or(0, |step| (step.fraction() * FRAMES as f32) as usize % FRAMES);
        if let Some(atlas) = &mut sprite.texture_atlas {
            atlas.index = atlas.index / ROW * ROW + way * FRAMES + frame;
        }
    }
}
