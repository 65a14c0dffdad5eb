//! Finds the live entities for those that a save refers to, and that a load must not replace: the
//! maps' ancestors, and whatever the save does not hold.

use bevy::{ecs::entity::EntityHashSet, platform::collections::HashMap, prelude::*};

use super::{
    decode::Decoded,
    maps::Pairs,
    schema::{Schema, is_ours},
};
use crate::save::data::Builtin;

/// The external entities of the saves that this app has written. Only their ids mean anything here.
#[derive(Resource, Default)]
struct Remembered(EntityHashSet);

pub fn remember(world: &mut World, externals: Vec<Entity>) {
    let Remembered(mut known) = world.remove_resource().unwrap_or_default();
    known.retain(|&entity| world.get_entity(entity).is_ok());
    known.extend(externals);
    world.insert_resource(Remembered(known));
}

pub fn pair(game: &Decoded, world: &World, schema: &Schema, pairs: &mut Pairs) {
    let of_records = pairs.iter().filter_map(|(id, live)| Some((game.get::<ChildOf>(id)?.0, live)));
    let of_tiles = game.tiles.iter().filter_map(|tile| {
        let parent = tile.builtins.iter().find_map(|it| match it {
            Builtin::ChildOf(parent) => Some(parent.key()),
            _ => None,
        });
        parent.zip(tile.kept)
    });
    for start in of_records.chain(of_tiles).collect::<Vec<_>>() {
        pair_ancestors(start, (game, world), schema, pairs);
    }

    // The child of a replaced entity goes with it.
    let survives = |entity, pairs: &Pairs| {
        let line = std::iter::successors(Some(entity), |&it| world.get(it).map(ChildOf::parent));
        let is_external = |it| world.get_entity(it).is_ok_and(|it| !schema.holds(world, it));
        line.take_while(|&it| !pairs.is_taken(it)).all(is_external)
    };
    let remembered = world.get_resource::<Remembered>();
    let externals =
        || game.save.entities.iter().zip(&game.objects).filter(|(_, it)| it.is_external);
    let mut namesakes: HashMap<&Name, Vec<Entity>> =
        externals().filter_map(|(_, it)| Some((it.get()?, Vec::new()))).collect();
    for entity in world.iter_entities() {
        if let Some(list) = entity.get::<Name>().and_then(|name| namesakes.get_mut(name)) {
            list.push(entity.id());
        }
    }
    for (record, external) in externals() {
        let name = external.get::<Name>();
        let itself = record.external.and_then(Entity::try_from_bits).filter(|&id| {
            remembered.is_some_and(|it| it.0.contains(&id))
                && world.get(id) == name
                && survives(id, pairs)
        });
        let candidates = match (itself, name) {
            (None, Some(name)) => &namesakes[name],
            _ => itself.as_slice(),
        };
        let mut candidates =
            candidates.iter().filter(|&&it| !pairs.is_taken(it) && survives(it, pairs));
        if let (Some(&only), None) = (candidates.next(), candidates.next()) {
            pairs.add(external.id, only);
        }
    }
}

/// Climbs from a kept entity and its saved parent, for as long as the parents are of a kind.
fn pair_ancestors(
    (mut parent, mut child): (Entity, Entity),
    (game, world): (&Decoded, &World),
    schema: &Schema,
    pairs: &mut Pairs,
) -> Option<()> {
    while pairs.get(parent).is_none() {
        let saved = game.object(parent)?;
        let live = world.get_entity(world.get::<ChildOf>(child)?.0).ok()?;
        // A unit that carries a map is replaced like any other.
        let is_tilemap = game.save.tilemaps.iter().any(|it| it.id.key() == parent);
        let may_stay = !is_tilemap && !saved.is_on_a_board() && !is_ours(world, live);
        let is_alike = saved.is_external != schema.holds(world, live);
        (may_stay && is_alike && pairs.add(parent, live.id())).then_some(())?;
        (parent, child) = (saved.get::<ChildOf>()?.0, live.id());
    }
    Some(())
}
