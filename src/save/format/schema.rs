//! The types that one [`SaveFormat`](super::SaveFormat) saves, and the entities that have them.

use std::any::TypeId;

use bevy::{
    ecs::{
        component::ComponentId, entity::EntityMapper, entity_disabling::Disabled,
        relationship::RelationshipAccessor, resource::IS_RESOURCE,
    },
    prelude::*,
    reflect::TypeRegistration,
    utils::TypeIdHashMap,
};
use bevy_ecs_tilemap::prelude::*;

use super::{SaveError, notes::NOTES};
use crate::{
    board::{Board, LayerOf},
    model::Edge,
    save::types::{SHAPE, STATE, SavedType},
    unit::{OnTile, Units},
};

/// How a type is loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Only a new entity takes it from the save, and none loses it.
    Shape,
    /// An entity has it as saved, or not at all.
    State,
    /// As `State`, and each entity that has it is saved.
    Game,
    /// See [`notes`](super::notes).
    Note,
}

pub struct Entry {
    pub id: TypeId,
    pub component: ComponentId,
    pub reflect: ReflectComponent,
    pub role: Role,
    pub is_resource: bool,
}

pub struct Schema {
    pub registry: AppTypeRegistry,
    /// In the order of loading. `Disabled` is last, so that observers find what they dress.
    pub entries: Vec<Entry>,
    ranks: TypeIdHashMap<usize>,
    /// The game's components that bring an entity into a save.
    marks: Vec<ComponentId>,
}

impl Schema {
    pub fn new(world: &mut World, games: &[SavedType]) -> Result<Self, SaveError> {
        let shared = world.get_resource_or_init::<AppTypeRegistry>().clone();
        let lists = [
            (SHAPE, Role::Shape),
            (STATE, Role::State),
            (NOTES, Role::Note),
            (games, Role::Game),
            (&[SavedType::of::<Disabled>()], Role::State),
        ];
        let (mut entries, mut ranks) = (Vec::new(), TypeIdHashMap::default());
        let mut registry = shared.write();
        for (list, role) in lists {
            for saved in list {
                (saved.register)(&mut registry);
                let is_new = !ranks.contains_key(&saved.id);
                let Some(registration) = registry.get(saved.id).filter(|_| is_new) else {
                    continue;
                };
                ranks.insert(saved.id, entries.len());
                entries.push(Entry::new(world, registration, role)?);
            }
        }
        drop(registry);
        let marks = entries.iter().filter(|it| it.role == Role::Game).map(|it| it.component);
        Ok(Self { registry: shared, marks: marks.collect(), entries, ranks })
    }

    /// The index of a value's type in `entries`.
    pub fn rank(&self, value: &dyn PartialReflect) -> Option<usize> {
        self.ranks.get(&value.get_represented_type_info()?.type_id()).copied()
    }

    /// Checks that each value of a save can be loaded.
    pub fn check(&self, saved: &DynamicWorld) -> Result<(), SaveError> {
        let lists = saved.entities.iter().map(|entity| (&entity.components, false));
        for (values, are_resources) in lists.chain([(&saved.resources, true)]) {
            for value in values.iter().map(Box::as_ref) {
                let name =
                    || value.get_represented_type_info().map_or("", |it| it.type_path()).into();
                if self.rank(value).is_none_or(|it| self.entries[it].is_resource != are_resources) {
                    return Err(SaveError::NotSaved(name()));
                } else if value.is_dynamic() {
                    return Err(SaveError::Incomplete(name()));
                }
            }
        }
        Ok(())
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

/// Whether an entity is a board, a layer, a tile, an edge or a unit.
pub fn is_ours(world: &World, entity: EntityRef) -> bool {
    let is_walked_on = |map: EntityRef| {
        map.contains::<Board>() || map.contains::<Units>() || map.contains::<LayerOf>()
    };
    is_walked_on(entity)
        || entity.contains::<OnTile>()
        || entity.contains::<Edge>()
        || entity
            .get::<TilemapId>()
            .is_some_and(|map| world.get_entity(map.0).is_ok_and(is_walked_on))
}

impl Entry {
    fn new(world: &mut World, of: &TypeRegistration, role: Role) -> Result<Self, SaveError> {
        let path = of.type_info().type_path();
        let reflect =
            of.data::<ReflectComponent>().ok_or_else(|| SaveError::NotSaved(path.into()))?;
        // They are generic over the game's states, so only their module tells them.
        let is_state_scoped = path.starts_with("bevy_state::state_scoped::");
        Ok(Self {
            id: of.type_id(),
            component: reflect.register_component(world),
            reflect: reflect.clone(),
            role: if is_state_scoped { Role::Shape } else { role },
            is_resource: of.contains::<ReflectResource>(),
        })
    }

    pub fn is<T: 'static>(&self) -> bool {
        self.id == TypeId::of::<T>()
    }

    pub fn is_relationship(&self, world: &World) -> bool {
        matches!(self.accessor(world), Some(RelationshipAccessor::Relationship { .. }))
    }

    /// If this is the list that Bevy keeps of a relationship's sources: that relationship.
    pub fn listed_relationship(&self, world: &World) -> Option<ComponentId> {
        match self.accessor(world)? {
            RelationshipAccessor::RelationshipTarget { relationship, .. } => Some(*relationship),
            RelationshipAccessor::Relationship { .. } => None,
        }
    }

    fn accessor<'w>(&self, world: &'w World) -> Option<&'w RelationshipAccessor> {
        world.components().get_info(self.component)?.relationship_accessor()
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
