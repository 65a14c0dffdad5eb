//! The types that one [`SaveFormat`](super::SaveFormat) saves, and the entities that have them.

use std::{any::TypeId, cell::RefCell, rc::Rc};

use bevy::{
    ecs::{
        archetype::ArchetypeId, component::ComponentId, entity::EntityMapper,
        entity_disabling::Disabled, relationship::RelationshipAccessor, resource::IS_RESOURCE,
    },
    platform::collections::HashMap,
    prelude::*,
    reflect::{ReflectFromReflect, TypeRegistration},
    utils::TypeIdHashMap,
};
use bevy_ecs_tilemap::prelude::*;

use super::error::SaveError;
use crate::{
    board::{Board, LayerOf},
    model::Edge,
    save::{
        builtins::{BUILTINS, IN_PALETTE},
        data::Builtin,
        registry::{Role, SavedType},
        walks::SIMULATION,
    },
    unit::{OnTile, Units},
};

pub struct Entry {
    pub id: TypeId,
    pub path: &'static str,
    pub component: ComponentId,
    pub reflect: ReflectComponent,
    pub read: Option<fn(EntityRef, &mut dyn EntityMapper) -> Option<Builtin>>,
    pub role: Role,
    pub is_in_palette: bool,
    pub is_resource: bool,
    pub is_relationship: bool,
    /// If this is the list that Bevy keeps of a relationship's sources: that relationship.
    pub list_of: Option<ComponentId>,
}

#[derive(Default)]
pub struct Schema {
    pub registry: AppTypeRegistry,
    /// In the order of loading. A type's index here is its rank.
    pub entries: Vec<Entry>,
    ranks: TypeIdHashMap<usize>,
    /// The ranks of each archetype's saved types, once they have been asked for.
    archetypes: RefCell<HashMap<ArchetypeId, Rc<[usize]>>>,
    /// The further components that bring an entity into a save.
    pub marks: Vec<ComponentId>,
    /// Every saved entity is loaded, even one that a save would not hold.
    pub is_open: bool,
}

impl Schema {
    pub fn new(world: &mut World, games: &[SavedType]) -> Result<Self, SaveError> {
        let shared = world.get_resource_or_init::<AppTypeRegistry>().clone();
        let mut schema = Self { registry: shared.clone(), ..default() };
        let mut types = [BUILTINS, SIMULATION, games].concat();
        // It goes last, so that observers find the entities that they add to.
        types.sort_by_key(|it| it.id == TypeId::of::<Disabled>());
        let mut registry = shared.write();
        for saved in types {
            (saved.register)(&mut registry);
            if let Some(registration) = registry.get(saved.id) {
                schema.add(world, registration, saved)?;
            }
        }
        Ok(schema)
    }

    /// Also loads whichever of these types are registered, and whatever entities have them.
    pub fn open_to<'a>(
        &mut self,
        world: &mut World,
        paths: impl Iterator<Item = &'a String>,
    ) -> Result<(), SaveError> {
        self.is_open = true;
        let shared = self.registry.clone();
        let registry = shared.read();
        paths
            .filter_map(|path| registry.get_with_type_path(path))
            .try_for_each(|it| self.add(world, it, SavedType::of::<()>(Role::Shape)))
    }

    fn add(
        &mut self,
        world: &mut World,
        of: &TypeRegistration,
        SavedType { role, read, .. }: SavedType,
    ) -> Result<(), SaveError> {
        let (id, path) = (of.type_id(), of.type_info().type_path());
        if self.ranks.contains_key(&id) {
            return Ok(());
        }
        let reflect = of.data::<ReflectComponent>().cloned();
        let reflect = reflect.ok_or_else(|| SaveError::NotSaved(path.into()))?;
        let component = reflect.register_component(world);
        // They are generic over the game's states, so only their module tells them.
        let role = if path.starts_with("bevy_state::state_scoped::") { Role::Shape } else { role };
        let accessor =
            world.components().get_info(component).and_then(|it| it.relationship_accessor());
        let list_of = match accessor {
            Some(RelationshipAccessor::RelationshipTarget { relationship, .. }) => {
                Some(*relationship)
            }
            _ => None,
        };
        let is_relationship = accessor.is_some() && list_of.is_none();
        let is_resource = of.contains::<ReflectResource>();
        if role == Role::Game {
            self.marks.push(component);
        }
        self.ranks.insert(id, self.entries.len());
        let is_in_palette = IN_PALETTE.contains(&id);
        self.entries.push(Entry {
            id,
            path,
            component,
            reflect,
            read,
            role,
            is_in_palette,
            is_resource,
            is_relationship,
            list_of,
        });
        Ok(())
    }

    pub fn rank(&self, id: TypeId) -> Option<usize> {
        self.ranks.get(&id).copied()
    }

    /// The saved types that an entity has, in the order of loading.
    pub fn entries_on(&self, entity: EntityRef) -> impl Iterator<Item = &Entry> + use<'_> {
        let archetype = entity.archetype();
        let mut known = self.archetypes.borrow_mut();
        let ranks = known.entry(archetype.id()).or_insert_with(|| {
            (0..self.entries.len())
                .filter(|&it| archetype.contains(self.entries[it].component))
                .collect()
        });
        let ranks = Rc::clone(ranks);
        (0..ranks.len()).map(move |index| &self.entries[ranks[index]])
    }

    pub fn copy(&self, value: &dyn Reflect) -> Option<Box<dyn Reflect>> {
        value.reflect_clone().ok().or_else(|| {
            let (registry, id) = (self.registry.read(), value.reflect_type_info().type_id());
            registry.get_type_data::<ReflectFromReflect>(id)?.from_reflect(value)
        })
    }

    pub fn holds(&self, world: &World, entity: EntityRef) -> bool {
        let is_the_games = || self.marks.iter().any(|&mark| entity.contains_id(mark));
        !entity.contains_id(IS_RESOURCE) && (is_ours(world, entity) || is_the_games())
    }

    /// The entities that a save holds, disabled or not.
    pub fn entities(&self, world: &World) -> Vec<Entity> {
        world.iter_entities().filter(|&it| self.holds(world, it)).map(|it| it.id()).collect()
    }
}

/// Whether an entity is a board or a layer.
pub fn is_tilemap(map: EntityRef) -> bool {
    map.contains::<Board>() || map.contains::<Units>() || map.contains::<LayerOf>()
}

/// Whether an entity is a tile, a board, a layer, a unit or an edge.
pub fn is_ours(world: &World, entity: EntityRef) -> bool {
    entity.get::<TilemapId>().is_some_and(|map| world.get_entity(map.0).is_ok_and(is_tilemap))
        || is_tilemap(entity)
        || entity.contains::<OnTile>()
        || entity.contains::<Edge>()
}

impl Entry {
    pub fn is<T: 'static>(&self) -> bool {
        self.id == TypeId::of::<T>()
    }

    /// The entities that a value of this type refers to. It is left as it is.
    pub fn references(&self, value: &mut dyn Reflect) -> Vec<Entity> {
        struct Collector(Vec<Entity>);
        impl EntityMapper for Collector {
            fn get_mapped(&mut self, source: Entity) -> Entity {
                self.0.push(source);
                source
            }
            fn set_mapped(&mut self, _: Entity, _: Entity) {}
        }
        let mut collector = Collector(Vec::new());
        self.reflect.map_entities(value, &mut collector);
        collector.0
    }
}
