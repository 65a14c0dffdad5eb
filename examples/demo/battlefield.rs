//! The map: a tilemap whose tiles each get a `Terrain`.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

pub const TILE: u32 = 16;
/// Each row of `terrain.png` has this many pictures of one kind of ground.
pub const VARIANTS: u32 = 16;

pub struct Ground {
    pub name: &'static str,
    pub terrain: Terrain,
    symbol: u8,
    /// The symbols whose pictures this one's runs into. With none, its picture is picked by place.
    joins: &'static str,
}

/// In the order of the rows of `terrain.png`.
pub const GROUNDS: [Ground; 9] = [
    Ground { name: "Grass", terrain: Terrain::new(2), symbol: b'.', joins: "" },
    Ground { name: "Road", terrain: Terrain::new(1), symbol: b'=', joins: "=+_" },
    Ground { name: "Forest", terrain: Terrain::new(3), symbol: b'f', joins: "" },
    Ground { name: "Hills", terrain: Terrain::new(4), symbol: b'h', joins: "" },
    Ground { name: "Swamp", terrain: Terrain::new(6), symbol: b's', joins: "" },
    Ground { name: "Water", terrain: Terrain::IMPASSABLE, symbol: b'~', joins: "~+" },
    Ground { name: "Wall", terrain: Terrain::IMPASSABLE, symbol: b'#', joins: "#" },
    Ground { name: "Bridge", terrain: Terrain::new(1), symbol: b'+', joins: "" },
    Ground { name: "Floor", terrain: Terrain::new(1), symbol: b'_', joins: "" },
];

pub fn spawn(mut commands: Commands, assets: Res<AssetServer>) -> Entity {
    let rows: Vec<_> =
        include_str!("../../assets/battlefield.txt").lines().rev().map(str::as_bytes).collect();
    let symbol_at = |at: IVec2| rows.get(at.y as usize)?.get(at.x as usize).copied();
    let size = TilemapSize::new(rows[0].len() as u32, rows.len() as u32);
    let map = commands.spawn_empty().id();
    let mut storage = TileStorage::empty(size);

    for position in (0..size.y).flat_map(|y| (0..size.x).map(move |x| TilePos::new(x, y))) {
        let at = UVec2::from(position).as_ivec2();
        let Some((row, ground)) =
            (0..).zip(&GROUNDS).find(|(_, ground)| Some(ground.symbol) == symbol_at(at))
        else {
            continue;
        };
        let joins = |side| match symbol_at(at + side) {
            Some(symbol) => ground.joins.as_bytes().contains(&symbol),
            None => ground.name != "Wall",
        };
        let variant = match ground.joins {
            "" => (position.x * 7 + position.y * position.y * 5) % VARIANTS,
            _ => (0..)
                .zip([IVec2::Y, IVec2::X, -IVec2::Y, -IVec2::X])
                .map(|(bit, side)| u32::from(joins(side)) << bit)
                .sum(),
        };
        let texture_index = TileTextureIndex(row * VARIANTS + variant);
        let tile = TileBundle { position, texture_index, tilemap_id: TilemapId(map), ..default() };
        storage.set(&position, commands.spawn((tile, ground.terrain)).id());
    }

    commands.entity(map).insert(TilemapBundle {
        size,
        storage,
        texture: TilemapTexture::Single(assets.load("terrain.png")),
        tile_size: Vec2::splat(TILE as f32).into(),
        grid_size: Vec2::splat(TILE as f32).into(),
        anchor: TilemapAnchor::Center,
        ..default()
    });
    map
}
