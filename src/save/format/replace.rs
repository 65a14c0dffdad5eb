//! Replaces the running game with a save that has been checked. Nothing here can fail.

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet, SceneEntityMapper},
    prelude::*,
};

use super::{decode::Decoded, maps::Pairs, schema::Schema, tiles::Tiles, writer::Writer};
use crate::{
    board::Board,
    save::{registry::Role, walks},
    unit::OnTile,
};

/// An observer can answer each despawn with a spawn.
const MOST_SWEEPS: usize = 8;

/// Returns the entity for each saved id.
pub fn replace_game(
    world: &mut World,
    schema: &Schema,
    mut game: Decoded,
    pairs: &Pairs,
) -> EntityHashMap<Entity> {
    let mut writer = Writer::new(world, schema, &mut game, pairs);
    let tiles = Tiles::new(world, schema, &game, &writer);
    let loaded = || writer.entities().chain(tiles.entities());
    unlink(world, schema, loaded());
    let staying: EntityHashSet = loaded().chain(pairs.iter().map(|(_, live)| live)).collect();
    despawn_others(world, schema, &staying);
    walks::flush_endings(world);

    writer.write_resources(world);
    tiles.write(world);
    tiles.fill_storages(world, game.save, pairs);
    writer.write(world);
    // The save has its own of whatever observers have spawned meanwhile.
    for _ in 0..MOST_SWEEPS {
        if !despawn_others(world, schema, &staying) {
            break;
        }
    }
    tiles.finish(world, game.save);
    writer.restore_components(world);
    tiles.write(world);
    writer.restore_resources(world);
    writer.report_lost(world);
    if !game.is_exact {
        SceneEntityMapper::world_scope(&mut writer.live, world, |world, ids| {
            walks::resume(world, game.save, ids);
        });
    }
    writer.live
}

/// Ends the saved relationships of entities that stay, so that none is despawned with its target.
fn unlink(world: &mut World, schema: &Schema, entities: impl Iterator<Item = Entity>) {
    let links = schema.entries.iter().filter(|it| it.is_relationship && it.role != Role::Shape);
    let links: Vec<_> = links.map(|link| link.component).collect();
    for entity in entities {
        for &link in &links {
            if world.get_entity(entity).is_ok_and(|it| it.contains_id(link)) {
                world.entity_mut(entity).remove_by_id(link);
            }
        }
    }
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
    // so that no board has to follow each one.
    others.sort_by_key(|&it| (world.get::<OnTile>(it).is_none(), world.get::<Board>(it).is_none()));
    // One can have gone with its parent.
    others.into_iter().for_each(|entity| _ = world.try_despawn(entity));
    true
}
