//! Matches a save's boards and tiles with those that the game has spawned.

use std::any::TypeId;

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use super::SaveError;
use crate::board::{Board, Layers, Loading};

/// In a save, on a board that the game spawns itself: its place in the list of those.
#[derive(Component, Clone, Copy, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct GivenMap(pub u32);

/// A board's tilemaps, itself first.
fn layers(world: &World, board: Entity) -> Vec<Entity> {
    let layers = world.get::<Layers>(board).into_iter().flat_map(Layers::iter);
    std::iter::once(board).chain(layers).collect()
}

/// Each tile of a board, by its layer and position.
fn tiles(world: &mut World, board: Entity) -> HashMap<(usize, TilePos), Entity> {
    let layers: EntityHashMap<_> = layers(world, board).into_iter().zip(0..).collect();
    let mut tiles = world.query::<(Entity, &TilemapId, &TilePos)>();
    tiles
        .iter(world)
        .filter_map(|(tile, map, &at)| Some(((*layers.get(&map.0)?, at), tile)))
        .collect()
}

/// The live entity for each board, layer and tile of the given maps in a copy of a save.
pub fn pair(
    copy: &mut World,
    world: &mut World,
    maps: &[Entity],
) -> Result<EntityHashMap<Entity>, SaveError> {
    let mut saved: Vec<_> =
        copy.query::<(Entity, &GivenMap)>().iter(copy).map(|(board, map)| (map.0, board)).collect();
    saved.sort_unstable();
    if saved.len() != maps.len() {
        return Err(SaveError::MapCount { saved: saved.len(), given: maps.len() });
    }
    let shape = |world: &World, board| {
        let kind = world.get::<TilemapType>(board).copied().unwrap_or_default();
        (world.get::<TilemapSize>(board).copied(), kind, layers(world, board).len())
    };
    let mut pairs = EntityHashMap::new();
    for ((_, theirs), &ours) in saved.into_iter().zip(maps) {
        let (their_tiles, our_tiles) = (tiles(copy, theirs), tiles(world, ours));
        if shape(copy, theirs) != shape(world, ours) || their_tiles.len() != our_tiles.len() {
            return Err(SaveError::OtherMap(ours));
        }
        pairs.extend(layers(copy, theirs).into_iter().zip(layers(world, ours)));
        for (site, tile) in their_tiles {
            pairs.insert(tile, *our_tiles.get(&site).ok_or(SaveError::OtherMap(ours))?);
        }
    }
    Ok(pairs)
}

pub fn check_ready(world: &mut World, maps: &[Entity]) -> Result<(), SaveError> {
    if let Some(&map) = maps.iter().find(|&&map| world.get::<Board>(map).is_none()) {
        return Err(SaveError::NotABoard(map));
    }
    let mut loading = world.query_filtered::<Entity, With<Loading>>();
    loading.iter(world).next().map_or(Ok(()), |board| Err(SaveError::Loading(board)))
}

pub fn type_of(value: &dyn PartialReflect) -> Option<TypeId> {
    Some(value.get_represented_type_info()?.type_id())
}

/// Takes from a live entity each component of these types that is not as it was saved, so that none
/// is merged with its saved value. Returns whether the entity differed at all.
pub fn strip(
    entity: &mut EntityWorldMut,
    saved: &[Box<dyn PartialReflect>],
    types: &[(TypeId, ReflectComponent)],
) -> bool {
    let mut differed = false;
    for (id, component) in types {
        let saved = saved.iter().find(|value| type_of(value.as_ref()) == Some(*id));
        let is_same = match (saved, component.reflect(entity.as_readonly())) {
            (Some(saved), Some(live)) => live.reflect_partial_eq(saved.as_ref()) == Some(true),
            (saved, live) => saved.is_none() && live.is_none(),
        };
        if !is_same {
            differed = true;
            component.remove(entity);
        }
    }
    differed
}
