//! Finds the live entities for those that a save refers to, and that a load must not replace: the
//! maps' ancestors, and whatever the save does not hold.

use bevy::{ecs::entity::EntityHashSet, platform::collections::HashMap, prelude::*};

use super::{
    maps::Pairs,
    notes::Outsider,
    rehearsal::Rehearsal,
    schema::{Schema, is_ours},
};

/// The outsiders of the saves that this app has written. Only their ids mean anything here.
#[derive(Resource, Default)]
struct Remembered(EntityHashSet);

pub fn remember(world: &mut World, outsiders: impl Iterator<Item = Entity>) {
    let Remembered(mut known) = world.remove_resource().unwrap_or_default();
    known.retain(|&entity| world.get_entity(entity).is_ok());
    known.extend(outsiders);
    world.insert_resource(Remembered(known));
}

pub fn pair(rehearsal: &Rehearsal, live: &World, schema: &Schema, pairs: &mut Pairs) {
    let copy = &rehearsal.world;
    for start in pairs.iter().collect::<Vec<_>>() {
        pair_ancestors(start, (copy, live), schema, pairs);
    }

    // What is the child of a replaced entity goes with it.
    let survives = |entity, pairs: &Pairs| {
        let line = std::iter::successors(Some(entity), |&it| live.get(it).map(ChildOf::parent));
        let is_outside = |it| live.get_entity(it).is_ok_and(|it| !schema.holds(live, it));
        line.take_while(|&it| !pairs.is_taken(it)).all(is_outside)
    };
    let remembered = live.get_resource::<Remembered>();
    let mut namesakes = HashMap::<&Name, Vec<Entity>>::new();
    let outsiders = rehearsal.copies().filter(|&(_, it)| copy.get::<Outsider>(it).is_some());
    let outsiders: Vec<_> = outsiders.collect();
    namesakes.extend(outsiders.iter().filter_map(|&(_, it)| Some((copy.get(it)?, Vec::new()))));
    for entity in live.iter_entities() {
        if let Some(list) = entity.get::<Name>().and_then(|name| namesakes.get_mut(name)) {
            list.push(entity.id());
        }
    }
    for (id, outsider) in outsiders {
        let name = copy.get::<Name>(outsider);
        let is_itself = remembered.is_some_and(|it| it.0.contains(&id)) && live.get(id) == name;
        let candidates = match name {
            _ if is_itself && survives(id, pairs) => std::slice::from_ref(&id),
            Some(name) => &namesakes[name],
            None => &[],
        };
        let mut candidates =
            candidates.iter().filter(|&&it| !pairs.is_taken(it) && survives(it, pairs));
        if let (Some(&only), None) = (candidates.next(), candidates.next()) {
            pairs.add(outsider, only);
        }
    }
}

/// Climbs from two entities that are paired, for as long as their parents are of a kind.
fn pair_ancestors(
    (mut theirs, mut ours): (Entity, Entity),
    (copy, live): (&World, &World),
    schema: &Schema,
    pairs: &mut Pairs,
) -> Option<()> {
    loop {
        (theirs, ours) = (copy.get::<ChildOf>(theirs)?.0, live.get::<ChildOf>(ours)?.0);
        let (saved, spawned) = (copy.get_entity(theirs).ok()?, live.get_entity(ours).ok()?);
        // A unit that carries a map is replaced like any other.
        let may_stay = !is_ours(copy, saved) && !is_ours(live, spawned);
        let is_alike = saved.contains::<Outsider>() != schema.holds(live, spawned);
        (may_stay && is_alike && pairs.add(theirs, ours)).then_some(())?;
    }
}
