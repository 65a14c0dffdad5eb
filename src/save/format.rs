use std::any::TypeId;

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        resource::IS_RESOURCE,
    },
    prelude::*,
    reflect::{GetTypeRegistration, TypeRegistry},
    world_serialization::{DynamicEntity, WorldFilter},
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    SaveError,
    maps::{self, GivenMap, type_of},
    text,
    types::{SHAPE, STATE, SavedType},
};
use crate::{
    board::scan_now,
    movement::{find_unsound_unit, report_endings},
    prelude::*,
};

/// Saves a game as text, and loads it. A loaded game goes on step for step as if never saved.
///
/// A save has every board, tile, edge and unit, with this crate's components, `Name` and
/// `Transform`. [`Self::with`] adds the game's own types. Nothing else is saved, so give a unit its
/// sprite from an observer.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// #[derive(Component, Reflect)]
/// #[reflect(Component)]
/// struct Health(u32);
///
/// # fn both(world: &mut World, map: Entity) -> Result {
/// let format = SaveFormat::default().with::<Health>();
/// let text = format.save(world, &[map])?;
/// format.load(world, &[map], &text)?;
/// # Ok(()) }
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct SaveFormat {
    games: Vec<SavedType>,
}

impl SaveFormat {
    /// The format that saves are written in. Every later version of the crate will load it.
    pub const VERSION: u32 = 1;

    /// Also saves this resource, or this component and each entity that has it.
    pub fn with<T: Component + GetTypeRegistration>(mut self) -> Self {
        self.games.push(SavedType::of::<T>());
        self
    }

    /// Saves the game, at any moment.
    ///
    /// `maps` are the boards that the game will spawn itself before it loads this, as it must any
    /// that is drawn.
    pub fn save(&self, world: &mut World, maps: &[Entity]) -> Result<String, SaveError> {
        let registry = self.prepare(world, maps)?;
        scan_now(world);
        check_units(world)?;
        let (registry, entities) = (registry.read(), self.entities(world));
        let filter = WorldFilter::Allowlist(self.types().collect());
        let mut saved = DynamicWorldBuilder::from_world(world, &registry)
            .with_component_filter(filter.clone())
            .with_resource_filter(filter)
            .extract_entities(entities.into_iter())
            .extract_resources()
            .build();
        for DynamicEntity { entity, components } in &mut saved.entities {
            let index = maps.iter().position(|map| map == entity);
            components.extend(index.map(|index| Box::new(GivenMap(index as u32)) as _));
        }
        text::write(&saved, &registry)
    }

    /// Replaces the game with a saved one.
    ///
    /// `maps` stand for those given to [`Self::save`], in order. They and their tiles stay, and take
    /// on their saved state. Every other entity that a save would hold is despawned, and its order
    /// ends. On an error, nothing changes.
    pub fn load(&self, world: &mut World, maps: &[Entity], text: &str) -> Result<(), SaveError> {
        let registry = self.prepare(world, maps)?;
        let mut saved = text::read(text, &registry.read(), world.get_resource())?;
        self.put_in_order(&mut saved, &registry.read())?;
        let (mut copy, in_copy) = rehearse(&saved, &self.games)?;
        let pairs = maps::pair(&mut copy, world, maps)?;
        let live = |(&saved, copied)| Some((saved, *pairs.get(copied)?));
        let mut kept: EntityHashMap<_> = in_copy.iter().filter_map(live).collect();

        let stays: EntityHashSet = kept.values().copied().collect();
        for entity in self.entities(world).into_iter().filter(|entity| !stays.contains(entity)) {
            // It can have gone with its parent.
            _ = world.try_despawn(entity);
        }
        _ = world.run_system_cached(report_endings);
        // Or else a saved list would be merged into the one that is there.
        for id in self.games.iter().map(|saved| saved.id).chain([TypeId::of::<PlayerSide>()]) {
            world.components().get_id(id).map(|id| world.remove_resource_by_id(id));
        }
        let state: Vec<_> = (self.types().skip(SHAPE.len()))
            .filter_map(|id| {
                Some((id, registry.read().get_type_data::<ReflectComponent>(id)?.clone()))
            })
            .collect();
        for DynamicEntity { entity, components } in &mut saved.entities {
            if let Some(mut live) =
                kept.get(entity).and_then(|&live| world.get_entity_mut(live).ok())
            {
                let differed = maps::strip(&mut live, components, &state);
                let is_state = |id| state.iter().any(|(state, _)| Some(*state) == id);
                components.retain(|value| differed && is_state(type_of(value.as_ref())));
            }
        }
        saved
            .write_to_world(world, &mut kept)
            .map_err(|error| SaveError::NotSaved(error.to_string()))
    }

    fn types(&self) -> impl Iterator<Item = TypeId> {
        SHAPE.iter().chain(STATE).chain(&self.games).map(|saved| saved.id)
    }

    fn prepare(&self, world: &mut World, maps: &[Entity]) -> Result<AppTypeRegistry, SaveError> {
        world.flush();
        maps::check_ready(world, maps)?;
        let shared = world.get_resource_or_init::<AppTypeRegistry>().clone();
        let mut registry = shared.write();
        registry.register::<GivenMap>();
        for saved in &self.games {
            (saved.register)(&mut registry);
            if let Some(it) = registry.get(saved.id).filter(|it| !it.contains::<ReflectComponent>())
            {
                return Err(SaveError::NotSaved(it.type_info().type_path().into()));
            }
        }
        drop(registry);
        Ok(shared)
    }

    /// The entities that a save holds.
    fn entities(&self, world: &World) -> Vec<Entity> {
        let ours = [
            TypeId::of::<Board>(),
            TypeId::of::<LayerOf>(),
            TypeId::of::<OnTile>(),
            TypeId::of::<Edge>(),
        ];
        let marks = ours.into_iter().chain(self.games.iter().map(|saved| saved.id));
        let marks: Vec<_> = marks.filter_map(|id| world.components().get_id(id)).collect();
        let is_walked_on =
            |map| world.get::<Board>(map).is_some() || world.get::<LayerOf>(map).is_some();
        let is_saved = |entity: &EntityRef| {
            marks.iter().any(|&mark| entity.contains_id(mark))
                || entity.get::<TilemapId>().is_some_and(|map| is_walked_on(map.0))
        };
        let entities = world.iter_entities().filter(|entity| !entity.contains_id(IS_RESOURCE));
        entities.filter(is_saved).map(|entity| entity.id()).collect()
    }

    /// Sorts each entity's components into the order of loading, and checks that Bevy can load them.
    fn put_in_order(
        &self,
        saved: &mut DynamicWorld,
        registry: &TypeRegistry,
    ) -> Result<(), SaveError> {
        let types: Vec<_> = self.types().chain([TypeId::of::<GivenMap>()]).collect();
        let rank =
            |value: &dyn PartialReflect| types.iter().position(|&id| Some(id) == type_of(value));
        let lists = saved.entities.iter_mut().map(|entity| (&mut entity.components, false));
        for (values, are_resources) in lists.chain([(&mut saved.resources, true)]) {
            for value in values.iter().map(Box::as_ref) {
                let name =
                    || value.get_represented_type_info().map_or("", |it| it.type_path()).into();
                let is_resource = type_of(value)
                    .is_some_and(|id| registry.get_type_data::<ReflectResource>(id).is_some());
                if rank(value).is_none() || is_resource != are_resources {
                    return Err(SaveError::NotSaved(name()));
                } else if value.is_dynamic() {
                    return Err(SaveError::Incomplete(name()));
                }
            }
            values.sort_by_cached_key(|value| rank(value.as_ref()));
        }
        Ok(())
    }
}

/// Loads all but the game's own types into a world of its own, and checks it there.
fn rehearse(
    saved: &DynamicWorld,
    games: &[SavedType],
) -> Result<(World, EntityHashMap<Entity>), SaveError> {
    let mut app = App::empty();
    app.init_resource::<AppTypeRegistry>()
        .register_type::<GivenMap>()
        .add_plugins(MovementPlugin::default());
    let is_ours =
        |value: &&dyn PartialReflect| games.iter().all(|game| Some(game.id) != type_of(*value));
    let ours = |values: &[Box<dyn PartialReflect>]| {
        let values = values.iter().map(Box::as_ref).filter(is_ours);
        values.map(PartialReflect::to_dynamic).collect()
    };
    let entity = |saved: &DynamicEntity| DynamicEntity {
        entity: saved.entity,
        components: ours(&saved.components),
    };
    let copy = DynamicWorld {
        resources: ours(&saved.resources),
        entities: saved.entities.iter().map(entity).collect(),
    };
    let (mut world, mut entities) = (std::mem::take(app.world_mut()), EntityHashMap::new());
    copy.write_to_world(&mut world, &mut entities)
        .map_err(|error| SaveError::NotSaved(error.to_string()))?;
    check_units(&mut world)?;
    Ok((world, entities))
}

fn check_units(world: &mut World) -> Result<(), SaveError> {
    match world.run_system_cached(find_unsound_unit) {
        Ok(Some((tile, error))) => Err(SaveError::UnsoundUnit { tile, error }),
        _ => Ok(()),
    }
}
