//! Makes references between entities survive Bevy's world serialization.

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

use crate::{
    formats::Placed,
    groups::Groups,
    model::Alliances,
    orders::Endings,
    unit::{UnitOf, Units},
};

pub fn plugin(app: &mut App) {
    // These two can map their entities, but do not do so as components.
    map_as_component::<TilemapId>(app);
    map_as_component::<TileStorage>(app);
    // A board's list is made anew from its units, so that they can be loaded without it.
    load_with::<UnitOf>(app, |entity, saved, _, mapper, _| {
        let Some(UnitOf(board)) = UnitOf::from_reflect(saved) else { return };
        let board = mapper.get_mapped(board);
        // Bevy's hook panics on a board that is not in the save.
        let is_there = entity.world().get_entity(board).is_ok();
        let hooks = if is_there { RelationshipHookMode::Run } else { RelationshipHookMode::Skip };
        entity.insert_with_relationship_hook_mode(UnitOf(board), hooks);
    });
    load_with::<Units>(app, |_, _, _, _, _| {});
    // By default, a saved list is merged into the one that is there.
    load_with::<Alliances>(app, load_whole::<Alliances>);
    load_with::<Endings>(app, load_whole::<Endings>);
    load_with::<Groups>(app, load_whole::<Groups>);
    load_with::<Placed>(app, load_whole::<Placed>);
}

type Load = fn(
    &mut EntityWorldMut,
    &dyn PartialReflect,
    &TypeRegistry,
    &mut dyn EntityMapper,
    RelationshipHookMode,
);

fn load_with<C: Component + FromReflect + TypePath + GetTypeRegistration>(
    app: &mut App,
    load: Load,
) {
    let usual = ReflectComponentFns::new::<C>();
    register::<C>(app, ReflectComponentFns { apply_or_insert_mapped: load, ..usual });
}

fn map_as_component<C: Component + FromReflect + TypePath + GetTypeRegistration + MapEntities>(
    app: &mut App,
) {
    let functions = ReflectComponentFns {
        apply_or_insert_mapped: |entity, saved, _, mut mapper, _| {
            replace(entity, saved, |component: &mut C| {
                MapEntities::map_entities(component, &mut mapper)
            });
        },
        map_entities: |value, mut mapper| {
            if let Some(component) = value.downcast_mut::<C>() {
                MapEntities::map_entities(component, &mut mapper);
            }
        },
        ..ReflectComponentFns::new::<C>()
    };
    register::<C>(app, functions);
}

fn register<C: GetTypeRegistration>(app: &mut App, functions: ReflectComponentFns) {
    let mut registration = C::get_type_registration();
    registration.insert(ReflectComponent::new(functions));
    app.register_type::<C>();
    app.world().resource::<AppTypeRegistry>().write().overwrite_registration(registration);
}

fn load_whole<C: Component + FromReflect>(
    entity: &mut EntityWorldMut,
    saved: &dyn PartialReflect,
    _: &TypeRegistry,
    mut mapper: &mut dyn EntityMapper,
    _: RelationshipHookMode,
) {
    replace(entity, saved, |component| C::map_entities(component, &mut mapper));
}

fn replace<C: Component + FromReflect>(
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
