//! Saved types, and their entries in Bevy's type registry.

use std::any::TypeId;

use bevy::{
    ecs::{
        entity::{EntityMapper, MapEntities},
        reflect::ReflectComponentFns,
        relationship::RelationshipHookMode,
    },
    prelude::*,
    reflect::{GetTypeRegistration, TypeRegistry},
};
use bevy_ecs_tilemap::prelude::*;

use super::data::Builtin;
use crate::{
    formats::Placed,
    model::Alliances,
    unit::{UnitOf, Units},
};

/// How a type is saved and loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// What an entity is spawned with. Only a new entity takes it from the save, and none loses it.
    Shape,
    /// An entity has it as saved, or not at all.
    State,
    /// As `State`, but it is stored in the simulation block.
    Simulation,
    /// As `State`, and each entity that has it is saved.
    Game,
}

#[derive(Clone, Copy)]
pub struct SavedType {
    pub id: TypeId,
    pub role: Role,
    pub register: fn(&mut TypeRegistry),
    /// Reads a built-in type. Any other is saved by reflection.
    pub read: Option<fn(EntityRef, &mut dyn EntityMapper) -> Option<Builtin>>,
}

pub trait Loadable: Component + FromReflect + TypePath + GetTypeRegistration {}

impl<C: Component + FromReflect + TypePath + GetTypeRegistration> Loadable for C {}

impl SavedType {
    pub const fn of<T: GetTypeRegistration>(role: Role) -> Self {
        Self { id: TypeId::of::<T>(), role, register: TypeRegistry::register::<T>, read: None }
    }

    pub const fn simulation<T: Loadable>() -> Self {
        let register = |types: &mut TypeRegistry| match T::get_type_registration() {
            it if it.contains::<ReflectResource>() => load_whole::<T>(types),
            _ => types.register::<T>(),
        };
        Self { register, ..Self::of::<T>(Role::Simulation) }
    }
}

/// Corrects how a `DynamicWorld` loads some types.
pub fn fix_loading(types: &mut TypeRegistry) {
    // These two can map their entities, but do not do so as components.
    load_with::<TilemapId>(types, load_mapped::<TilemapId>);
    load_with::<TileStorage>(types, load_mapped::<TileStorage>);
    // A board's list is made anew from its units, so that they can be loaded without it.
    load_with::<UnitOf>(types, |entity, saved, _, mapper, _| {
        let Some(UnitOf(board)) = UnitOf::from_reflect(saved) else { return };
        let board = mapper.get_mapped(board);
        // Bevy's hook panics on a board that is not in the save.
        let is_there = entity.world().get_entity(board).is_ok();
        let hooks = if is_there { RelationshipHookMode::Run } else { RelationshipHookMode::Skip };
        entity.insert_with_relationship_hook_mode(UnitOf(board), hooks);
    });
    load_with::<Units>(types, |_, _, _, _, _| {});
    load_whole::<Alliances>(types);
    load_whole::<Placed>(types);
}

type Load = fn(
    &mut EntityWorldMut,
    &dyn PartialReflect,
    &TypeRegistry,
    &mut dyn EntityMapper,
    RelationshipHookMode,
);

fn load_with<C: Loadable>(types: &mut TypeRegistry, apply_or_insert_mapped: Load) {
    let functions =
        ReflectComponentFns { apply_or_insert_mapped, ..ReflectComponentFns::new::<C>() };
    types.register::<C>();
    if let Some(registration) = types.get_mut(TypeId::of::<C>()) {
        registration.insert(ReflectComponent::new(functions));
    }
}

/// By default, a saved list is merged into the one that is there.
fn load_whole<C: Loadable>(types: &mut TypeRegistry) {
    load_with::<C>(types, |entity, saved, _, mut mapper, _| {
        replace(entity, saved, |it| C::map_entities(it, &mut mapper));
    });
}

fn load_mapped<C: Loadable + MapEntities>(
    entity: &mut EntityWorldMut,
    saved: &dyn PartialReflect,
    _: &TypeRegistry,
    mut mapper: &mut dyn EntityMapper,
    _: RelationshipHookMode,
) {
    replace(entity, saved, |it: &mut C| MapEntities::map_entities(it, &mut mapper));
}

fn replace<C: Loadable>(
    entity: &mut EntityWorldMut,
    saved: &dyn PartialReflect,
    map_entities: impl FnOnce(&mut C),
) {
    let Some(mut component) = C::from_reflect(saved) else {
        return error!("a saved `{}` is incomplete, and was left out", saved.reflect_type_path());
    };
    map_entities(&mut component);
    entity.insert(component);
}
