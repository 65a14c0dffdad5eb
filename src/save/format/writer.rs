//! Writes a save's values into a world.
//!
//! Bevy's own writer merges a value into the one that is there, leaves a relationship's list as it
//! was, and panics if an observer despawns an entity.

use std::collections::BTreeSet;

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet, SceneEntityMapper},
        entity_disabling::Disabled,
        relationship::RelationshipHookMode,
    },
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    decode::{Decoded, Object},
    maps::Pairs,
    schema::{Entry, Schema},
};
use crate::{interaction::PlayerSide, save::registry::Role};

struct Value {
    rank: usize,
    data: Box<dyn Reflect>,
    /// Which of its references, by position, are to external entities that were not found.
    lost: Vec<usize>,
}

struct Record {
    entity: Entity,
    /// It was there before the load.
    is_kept: bool,
    values: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    /// It writes each value that is not known to be as saved.
    Write,
    /// It writes only those that are known not to be, since each write runs observers again.
    Restore,
}

/// A save whose references are to the entities of one world.
pub struct Writer<'a> {
    schema: &'a Schema,
    pairs: &'a Pairs,
    /// The entity for each saved id.
    pub live: EntityHashMap<Entity>,
    lost: EntityHashSet,
    parents: EntityHashMap<Entity>,
    records: Vec<Record>,
    resources: Vec<Value>,
}

impl<'a> Writer<'a> {
    /// Takes the game's values, and spawns its new entities, empty as yet.
    pub fn new(
        world: &mut World,
        schema: &'a Schema,
        game: &mut Decoded,
        pairs: &'a Pairs,
    ) -> Self {
        let unpaired = game.objects.iter().filter(|it| pairs.get(it.id).is_none());
        let (lost, new): (Vec<_>, Vec<_>) = unpaired.partition(|it| it.is_external);
        let mut spawned: Vec<_> = new.iter().map(|_| world.spawn_empty().id()).collect();
        // A save numbers entities in this order, so the next one gives them the same ids.
        spawned.sort_unstable_by_key(|it| it.index_u32());
        let live = new.iter().map(|it| it.id).zip(spawned).chain(pairs.iter());
        let mut writer = Self {
            schema,
            pairs,
            live: live.chain([(Entity::PLACEHOLDER, Entity::PLACEHOLDER)]).collect(),
            lost: lost.iter().map(|it| it.id).collect(),
            parents: game.parents(),
            records: Vec::new(),
            resources: Vec::new(),
        };
        let mut live = writer.live.clone();
        SceneEntityMapper::world_scope(&mut live, world, |_, ids| {
            for Object { id, values, .. } in game.objects.drain(..).filter(|it| !it.is_external) {
                let is_kept = pairs.get(id).is_some();
                let values = values.into_iter().filter_map(|it| writer.value(it, is_kept, ids));
                let record = Record { entity: writer.live[&id], is_kept, values: values.collect() };
                writer.records.push(record);
            }
            let resources = game.resources.drain(..);
            writer.resources = resources.filter_map(|it| writer.value(it, false, ids)).collect();
        });
        Self { live, ..writer }
    }

    /// A saved value with its references mapped, if its entity is to take it.
    fn value(
        &self,
        (rank, mut data): (usize, Box<dyn Reflect>),
        is_kept: bool,
        ids: &mut SceneEntityMapper,
    ) -> Option<Value> {
        let entry = &self.schema.entries[rank];
        if let Some(ChildOf(parent)) = data.downcast_mut() {
            *parent = self.parent(*parent, is_kept)?;
            return Some(Value { rank, data, lost: Vec::new() });
        } else if is_kept && entry.role == Role::Shape && entry.list_of.is_none() {
            return None;
        }
        let references = entry.references(data.as_mut());
        let lost =
            (0..references.len()).filter(|&at| self.lost.contains(&references[at])).collect();
        match data.downcast_mut() {
            // It does not map its entity as a component.
            Some(TilemapId(map)) => *map = ids.get_mapped(*map),
            None => entry.reflect.map_entities(data.as_mut(), ids),
        }
        Some(Value { rank, data, lost })
    }

    /// The nearest saved ancestor that there is. A kept child keeps its parent, unless that is replaced.
    pub fn parent(&self, mut saved: Entity, is_kept: bool) -> Option<Entity> {
        while self.lost.contains(&saved) {
            saved = *self.parents.get(&saved)?;
        }
        self.live.get(&saved).copied().filter(|_| !is_kept || self.pairs.get(saved).is_none())
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.records.iter().map(|record| record.entity)
    }

    /// Writes this crate's components and then the game's, so that an observer of one of those finds the
    /// rest of the game in place.
    pub fn write(&self, world: &mut World) {
        self.write_components(world, Pass::Write, |it| {
            it.role != Role::Game && !it.is::<Disabled>()
        });
        self.write_components(world, Pass::Write, |it| it.role == Role::Game);
    }

    /// Undoes whatever observers have done to the saved components, and disables what was disabled.
    pub fn restore_components(&self, world: &mut World) {
        self.write_components(world, Pass::Restore, |_| true);
        for record in &self.records {
            record.values.iter().for_each(|list| _ = self.sort_sources(world, record.entity, list));
        }
    }

    pub fn restore_resources(&self, world: &mut World) {
        for (rank, entry) in self.schema.entries.iter().enumerate() {
            let is_optional = entry.role == Role::Game || entry.is::<PlayerSide>();
            if is_optional && self.resources.iter().all(|value| value.rank != rank) {
                world.remove_resource_by_id(entry.component);
            }
        }
        self.write_resources(world);
    }

    pub fn write_resources(&self, world: &mut World) {
        for value in &self.resources {
            let entry = &self.schema.entries[value.rank];
            let entity = world.resource_entities().get(entry.component);
            let entity = entity.unwrap_or_else(|| world.spawn_empty().id());
            self.write_value(
                &mut world.entity_mut(entity),
                entry,
                value.data.as_ref(),
                Pass::Write,
            );
        }
    }

    fn write_components(&self, world: &mut World, pass: Pass, is_due: fn(&Entry) -> bool) {
        // Bevy keeps the lists of relationships.
        let is_written = |it: &Entry| is_due(it) && !it.is_resource && it.list_of.is_none();
        let entries = self.schema.entries.iter().enumerate();
        let entries: Vec<_> = entries.filter(|(_, entry)| is_written(entry)).collect();
        for record in &self.records {
            let Ok(mut entity) = world.get_entity_mut(record.entity) else { continue };
            for &(rank, entry) in &entries {
                match record.values.iter().find(|value| value.rank == rank) {
                    _ if entity.is_despawned() => break,
                    Some(value) => {
                        // What an entity that stays has at first is the replaced game's.
                        let is_from_an_observer = !record.is_kept || pass == Pass::Restore;
                        let relinked = self
                            .relinked(value, entity.as_readonly())
                            .filter(|_| is_from_an_observer);
                        self.write_value(
                            &mut entity,
                            entry,
                            relinked.as_ref().unwrap_or(&value.data).as_ref(),
                            pass,
                        );
                    }
                    None if entity.contains_id(entry.component)
                        && entry.role != Role::Shape
                        && !self.requires(entity.world(), record, entry) =>
                    {
                        entity.remove_by_id(entry.component);
                    }
                    None => {}
                }
            }
        }
    }

    fn write_value(
        &self,
        entity: &mut EntityWorldMut,
        entry: &Entry,
        saved: &dyn Reflect,
        pass: Pass,
    ) {
        let (saved, registry) = (saved.as_partial_reflect(), self.schema.registry.read());
        let live = entry.reflect.reflect(entity.as_readonly());
        match (live.map(|live| live.reflect_partial_eq(saved)), pass) {
            (None, _) => {
                let hooks = RelationshipHookMode::Run;
                entry.reflect.apply_or_insert_mapped(entity, saved, &registry, &mut (), hooks);
            }
            (Some(Some(true)), _) | (Some(None), Pass::Restore) => {}
            _ => entry.reflect.insert(entity, saved, &registry),
        }
    }

    /// A value with its lost references taken from the one that an observer has inserted, as it does
    /// when it gives a unit a child and a component that points to that.
    fn relinked(&self, value: &Value, entity: EntityRef) -> Option<Box<dyn Reflect>> {
        let entry = (!value.lost.is_empty()).then(|| &self.schema.entries[value.rank])?;
        let mut live = self.schema.copy(entry.reflect.reflect(entity)?)?;
        let mut data = self.schema.copy(value.data.as_ref())?;
        let (theirs, ours) = (entry.references(live.as_mut()), entry.references(data.as_mut()));
        (theirs.len() == ours.len()).then_some(())?;
        let mut links: EntityHashMap<_> =
            value.lost.iter().map(|&at| (ours[at], theirs[at])).collect();
        entry.reflect.map_entities(data.as_mut(), &mut links);
        Some(data)
    }

    /// Logs the types whose values have been left with a reference to nothing.
    pub fn report_lost(&self, world: &World) {
        let holder =
            |it: &Value| world.resource_entities().get(self.schema.entries[it.rank].component);
        let components =
            self.records.iter().flat_map(|it| it.values.iter().map(|value| (it.entity, value)));
        let resources = self.resources.iter().filter_map(|it| Some((holder(it)?, it)));
        let is_dangling = |&(entity, value): &(Entity, &Value)| {
            let mut live = self.relinked(value, world.get_entity(entity).ok()?)?;
            let references = self.schema.entries[value.rank].references(live.as_mut());
            Some(value.lost.iter().any(|&at| world.get_entity(references[at]).is_err()))
        };
        let dangling = components.chain(resources).filter(|it| is_dangling(it) == Some(true));
        for name in BTreeSet::from_iter(dangling.map(|(_, value)| value.data.reflect_type_path())) {
            warn!(
                "a loaded `{name}` refers to an entity that was not saved, and has no `Name` of its own"
            );
        }
    }

    /// Whether a saved component requires one that the save lacks, as a later version of it can.
    fn requires(&self, world: &World, record: &Record, required: &Entry) -> bool {
        let entries = record.values.iter().map(|value| &self.schema.entries[value.rank]);
        // A game can take away a rule that its own component came with.
        let entries = entries.filter(|it| it.role != Role::Game || required.role == Role::Game);
        let mut infos = entries.filter_map(|it| world.components().get_info(it.component));
        infos.any(|it| it.required_components().iter_ids().any(|id| id == required.component))
    }

    /// Puts a relationship's list in its saved order, as a board's layers must be.
    fn sort_sources(&self, world: &mut World, target: Entity, list: &Value) -> Option<()> {
        let entry = &self.schema.entries[list.rank];
        let relationship = entry.list_of?;
        let link = &self.schema.entries.iter().find(|it| it.component == relationship)?.reflect;
        let live = entry.reflect.reflect(world.get_entity(target).ok()?)?;
        (live.reflect_partial_eq(list.data.as_partial_reflect()) != Some(true)).then_some(())?;
        for source in entry.references(self.schema.copy(list.data.as_ref())?.as_mut()) {
            if let Ok(mut source) = world.get_entity_mut(source)
                && let Some(value) = link.reflect(source.as_readonly())
                && let Some(value) = self.schema.copy(value)
            {
                link.insert(&mut source, value.as_partial_reflect(), &self.schema.registry.read());
            }
        }
        Some(())
    }
}
