//! Writes a save's values into a world.
//!
//! Bevy's own writer merges a value into the one that is there, leaves a relationship's list as it
//! was, and panics if an observer despawns an entity.

use std::collections::BTreeSet;

use bevy::{
    ecs::{
        entity::{EntityHashMap, SceneEntityMapper},
        entity_disabling::Disabled,
        relationship::RelationshipHookMode,
    },
    prelude::*,
    reflect::ReflectFromReflect,
    world_serialization::DynamicEntity,
};

use super::schema::{Entry, Role, Schema};
use crate::interaction::PlayerSide;

/// The saved entities that are not to be spawned.
pub type Cast = EntityHashMap<Part>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// This entity stays, and takes the saved state.
    Kept(Entity),
    /// This entity stays as it is.
    Outsider(Entity),
    /// An outsider that was not found.
    Lost,
}

struct Value {
    rank: usize,
    data: Box<dyn Reflect>,
    /// Which of its references, by position, are to entities that are [lost](Part::Lost).
    lost: Vec<usize>,
}

struct Record {
    entity: Entity,
    part: Option<Part>,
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
    records: Vec<Record>,
    resources: Vec<Value>,
}

/// The parent of each saved entity that has one.
pub fn parents(saved: &DynamicWorld) -> EntityHashMap<Entity> {
    let parent = |it: &DynamicEntity| {
        let child_of = it.components.iter().find_map(|value| value.try_downcast_ref::<ChildOf>());
        Some((it.entity, child_of?.parent()))
    };
    saved.entities.iter().filter_map(parent).collect()
}

impl<'a> Writer<'a> {
    /// Spawns the new entities, empty as yet.
    pub fn new(
        world: &mut World,
        schema: &'a Schema,
        saved: &DynamicWorld,
        cast: Cast,
        is_wanted: impl Fn(&Entry) -> bool,
    ) -> Self {
        let is_lost = |entity: &Entity| cast.get(entity) == Some(&Part::Lost);
        let found = || saved.entities.iter().filter(|it| !is_lost(&it.entity));
        let mut live = EntityHashMap::from([(Entity::PLACEHOLDER, Entity::PLACEHOLDER)]);
        live.extend(found().map(|it| match cast.get(&it.entity) {
            Some(&(Part::Kept(entity) | Part::Outsider(entity))) => (it.entity, entity),
            _ => (it.entity, world.spawn_empty().id()),
        }));
        let entities: Vec<_> = found().map(|it| live[&it.entity]).collect();
        let parents = parents(saved);

        SceneEntityMapper::world_scope(&mut live, world, |world, mapper| {
            let mut value = |saved: &dyn PartialReflect, part: Option<Part>| {
                let rank = schema.rank(saved).filter(|&rank| is_wanted(&schema.entries[rank]))?;
                let (entry, mut data) = (&schema.entries[rank], copy(schema, saved)?);
                let references = entry.references(data.as_mut());
                let lost = (0..references.len()).filter(|&at| is_lost(&references[at])).collect();
                let is_taken = if let Some(ChildOf(parent)) = data.downcast_mut() {
                    while is_lost(parent) {
                        *parent = *parents.get(parent)?;
                    }
                    // What stays keeps its parent, unless that is replaced.
                    part.is_none() || !cast.contains_key(parent)
                } else {
                    part.is_none()
                        || takes(part, entry)
                        || entry.listed_relationship(world).is_some()
                };
                entry.reflect.map_entities(data.as_mut(), mapper);
                is_taken.then_some(Value { rank, data, lost })
            };
            let mut values = |saved: &[Box<dyn PartialReflect>], part| -> Vec<_> {
                saved.iter().filter_map(|it| value(it.as_ref(), part)).collect()
            };
            let record = |(saved, entity): (&DynamicEntity, _)| {
                let part = cast.get(&saved.entity).copied();
                Record { entity, part, values: values(&saved.components, part) }
            };
            let records = found().zip(entities).map(record).collect();
            Self { schema, records, resources: values(&saved.resources, None) }
        })
    }

    /// In the order of the save.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.records.iter().map(|record| record.entity)
    }

    pub fn new_entities(&self) -> impl Iterator<Item = Entity> {
        self.records.iter().filter(|it| it.part.is_none()).map(|record| record.entity)
    }

    /// Ends the saved relationships of the entities that stay, so that none goes with its target.
    pub fn unlink(&self, world: &mut World) {
        let links: Vec<_> =
            self.schema.entries.iter().filter(|it| it.is_relationship(world)).collect();
        for record in self.records.iter().filter(|it| it.part.is_some()) {
            for link in links.iter().filter(|link| takes(record.part, link)) {
                _ = world
                    .get_entity_mut(record.entity)
                    .map(|mut it| _ = it.remove_by_id(link.component));
            }
        }
    }

    /// Writes the resources, then this crate's components and then the game's, so that an observer of
    /// one of those finds the rest of the game in place.
    pub fn write(&self, world: &mut World) {
        self.write_resources(world);
        self.write_components(world, Pass::Write, |it| {
            it.role != Role::Game && !it.is::<Disabled>()
        });
        self.write_components(world, Pass::Write, |it| it.role == Role::Game);
    }

    /// Undoes whatever observers have done to the saved types, and disables what was disabled.
    pub fn restore(&self, world: &mut World) {
        self.write_components(world, Pass::Restore, |_| true);
        for record in &self.records {
            record.values.iter().for_each(|list| _ = self.sort_sources(world, record.entity, list));
        }
        for (rank, entry) in self.schema.entries.iter().enumerate() {
            let is_optional = entry.role == Role::Game || entry.is::<PlayerSide>();
            if is_optional && self.resources.iter().all(|value| value.rank != rank) {
                world.remove_resource_by_id(entry.component);
            }
        }
        self.write_resources(world);
    }

    fn write_resources(&self, world: &mut World) {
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
        let is_written =
            |it: &Entry| is_due(it) && !it.is_resource && it.listed_relationship(world).is_none();
        let entries = self.schema.entries.iter().enumerate();
        let entries: Vec<_> = entries.filter(|(_, entry)| is_written(entry)).collect();
        for record in &self.records {
            let Ok(mut entity) = world.get_entity_mut(record.entity) else { continue };
            for &(rank, entry) in &entries {
                match record.values.iter().find(|value| value.rank == rank) {
                    _ if entity.is_despawned() => break,
                    Some(value) => {
                        // What an entity that stays has at first is the replaced game's.
                        let is_from_an_observer = record.part.is_none() || pass == Pass::Restore;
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
                        && takes(record.part, entry)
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
        let mut live = copy(self.schema, entry.reflect.reflect(entity)?.as_partial_reflect())?;
        let mut data = copy(self.schema, value.data.as_partial_reflect())?;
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
        let relationship = entry.listed_relationship(world)?;
        let link = &self.schema.entries.iter().find(|it| it.component == relationship)?.reflect;
        let live = entry.reflect.reflect(world.get_entity(target).ok()?)?;
        (live.reflect_partial_eq(list.data.as_partial_reflect()) != Some(true)).then_some(())?;
        for source in entry.references(copy(self.schema, list.data.as_partial_reflect())?.as_mut())
        {
            if let Ok(mut source) = world.get_entity_mut(source)
                && let Some(value) = link.reflect(source.as_readonly())
                && let Some(value) = copy(self.schema, value.as_partial_reflect())
            {
                link.insert(&mut source, value.as_partial_reflect(), &self.schema.registry.read());
            }
        }
        Some(())
    }
}

/// Whether an entity is to have a component just as the save has it, or lacks it.
fn takes(part: Option<Part>, entry: &Entry) -> bool {
    matches!(entry.role, Role::State | Role::Game) && !matches!(part, Some(Part::Outsider(_)))
}

fn copy(schema: &Schema, value: &dyn PartialReflect) -> Option<Box<dyn Reflect>> {
    value.reflect_clone().ok().or_else(|| {
        let id = value.get_represented_type_info()?.type_id();
        schema.registry.read().get_type_data::<ReflectFromReflect>(id)?.from_reflect(value)
    })
}
