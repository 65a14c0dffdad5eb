//! Replaces the running game with a save that has been checked. Nothing here can fail.

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use bevy_ecs_tilemap::{prelude::*, tiles::TilePosOld};

use super::{
    notes::Drawn,
    schema::{Role, Schema},
    writer::{Cast, Writer},
};
use crate::{board::Board, orders::report_endings, unit::OnTile};

/// An observer can answer each despawn with a spawn.
const MOST_SWEEPS: usize = 8;

pub fn replace_game(world: &mut World, schema: &Schema, saved: &DynamicWorld, cast: Cast) {
    let writer = Writer::new(world, schema, saved, cast, |entry| entry.role != Role::Note);
    let staying: EntityHashSet = writer.entities().collect();
    writer.unlink(world);
    despawn_others(world, schema, &staying);
    _ = world.run_system_cached(report_endings);
    writer.write(world);
    // The save has its own of whatever observers have spawned meanwhile.
    for _ in 0..MOST_SWEEPS {
        if !despawn_others(world, schema, &staying) {
            break;
        }
    }
    refit_tilemaps(world, &writer);
    writer.restore(world);
    writer.report_lost(world);
}

/// Despawns the entities that a save would hold, but for these. Says whether there were any.
fn despawn_others(world: &mut World, schema: &Schema, staying: &EntityHashSet) -> bool {
    let mut others = schema.entities(world);
    others.retain(|entity| !staying.contains(entity));
    if others.is_empty() {
        return false;
    }
    let going: EntityHashSet = others.iter().copied().collect();
    let would_go_too = |&entity: &Entity| {
        let line = std::iter::successors(Some(entity), |&it| world.get(it).map(ChildOf::parent));
        line.skip(1).take_while(|it| !staying.contains(it)).any(|it| going.contains(&it))
    };
    for child in staying.iter().copied().filter(would_go_too).collect::<Vec<_>>() {
        _ = world.get_entity_mut(child).map(|mut it| _ = it.remove::<ChildOf>());
    }
    // Units before their boards, so that each order ends as despawned, and boards before their tiles,
    // so that no mirror follows each one.
    others.sort_by_key(|&it| (world.get::<OnTile>(it).is_none(), world.get::<Board>(it).is_none()));
    // One can have gone with its parent.
    others.into_iter().for_each(|entity| _ = world.try_despawn(entity));
    true
}

/// Tells the tilemaps that stay of the tiles that they have lost and gained.
fn refit_tilemaps(world: &mut World, writer: &Writer) {
    for map in writer.entities() {
        let stored =
            world.get::<TileStorage>(map).into_iter().flat_map(TileStorage::iter).flatten();
        let gone: EntityHashSet =
            stored.copied().filter(|&it| world.get_entity(it).is_err()).collect();
        if let Some(mut storage) = world.get_mut::<TileStorage>(map).filter(|_| !gone.is_empty()) {
            storage.iter_mut().for_each(|slot| _ = slot.take_if(|tile| gone.contains(tile)));
        }
    }
    let new: EntityHashSet = writer.new_entities().collect();
    for tile in writer.new_entities() {
        let (Some(&TilemapId(map)), Some(&at)) = (world.get(tile), world.get::<TilePos>(tile))
        else {
            continue;
        };
        if let Some(mut storage) = world.get_mut::<TileStorage>(map).filter(|_| !new.contains(&map))
        {
            // `checked_set` panics if the game has edited the storage's size.
            let index = at.within_map_bounds(&storage.size).then(|| at.to_index(&storage.size));
            index.and_then(|index| storage.iter_mut().nth(index)).map(|slot| slot.replace(tile));
        }
        if Drawn::of(world, map).is_some() && world.get::<TileTextureIndex>(tile).is_some() {
            world
                .entity_mut(tile)
                .insert_if_new(TileBundle { old_position: TilePosOld(at), ..default() });
        }
    }
}
