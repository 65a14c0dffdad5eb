//! The map: a tilemap whose tiles each get a `Terrain`.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

pub const TILE: u32 = 16;
/// Each row of `terrain.png` has this many pictures of one kind of ground.
pub const VARIANTS: u32 = 16;

pub struct Ground {
    pub terrain: Terrain,
    symbol: u8,
    /// The symbols whose pictures this one's runs into. With none, its picture is picked by place.
    joins: &'static str,
}

const HALF: Terrain = match Terrain::fractional(0.5) {
    Ok(terrain) => terrain,
    Err(_) => unreachable!(),
};

/// In the order of the rows of `terrain.png`. The costs are those of a unit on foot.
#[rustfmt::skip]
pub const GROUNDS: [Ground; 10] = [
    Ground { terrain: Terrain::new(1).named("Grass"),         symbol: b'.', joins: "" },
    Ground { terrain: HALF.named("Road"),                     symbol: b'=', joins: "=+_" },
    Ground { terrain: Terrain::new(2).named("Forest"),        symbol: b'f', joins: "" },
    Ground { terrain: Terrain::new(2).named("Hills"),         symbol: b'h', joins: "" },
    Ground { terrain: Terrain::new(3).named("Swamp"),         symbol: b's', joins: "" },
    Ground { terrain: Terrain::IMPASSABLE.named("Water"),     symbol: b'~', joins: "~+" },
    Ground { terrain: Terrain::IMPASSABLE.named("Wall"),      symbol: b'#', joins: "#" },
    Ground { terrain: HALF.named("Bridge"),                   symbol: b'+', joins: "" },
    Ground { terrain: Terrain::new(1).named("Floor"),         symbol: b'_', joins: "" },
    Ground { terrain: Terrain::new(4).named("Mountain"),      symbol: b'^', joins: "" },
];

pub const DOOR_COST: Cost = Cost::new(2);

pub fn plugin(app: &mut App) {
    app.add_observer(show_door);
}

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
            None => ground.symbol != b'#',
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

    let (outside, inside) = (TilePos::new(18, 8), TilePos::new(18, 9));
    let layout = assets.add(TextureAtlasLayout::from_grid(UVec2::splat(TILE), 2, 1, None, None));
    commands.spawn((
        Edge::on(map, outside, inside),
        Crossing::ClosedDoor(DOOR_COST),
        Sprite::from_atlas_image(assets.load("door.png"), layout.into()),
        Transform::from_translation(
            ((Vec2::from(inside) - (Vec2::from(size) - 1.0) / 2.0) * TILE as f32).extend(0.2),
        ),
    ));
    map
}

/// A unit opens the door by walking through it, and an undo shuts it again.
fn show_door(changed: On<Insert, Crossing>, mut doors: Query<(&Crossing, &mut Sprite)>) {
    if let Ok((crossing, sprite)) = doors.get_mut(changed.entity)
        && let Some(atlas) = &mut sprite.into_inner().texture_atlas
    {
        atlas.index = usize::from(*crossing == Crossing::OpenDoor);
    }
}
