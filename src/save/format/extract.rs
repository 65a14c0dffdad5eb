//! Reads a game into a `DynamicWorld`.

use bevy::{
    ecs::entity::EntityHashSet,
    platform::collections::HashSet,
    prelude::*,
    world_serialization::{DynamicEntity, WorldFilter},
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    notes::{Drawn, GivenMap, MapFile, Outsider},
    outsiders,
    schema::Schema,
};
use crate::board::{Board, LayerOf, LayerOffset, Nav};

pub fn extract(world: &mut World, schema: &Schema, maps: &[Entity]) -> DynamicWorld {
    let filter = WorldFilter::Allowlist(schema.entries.iter().map(|entry| entry.id).collect());
    let held = schema.entities(world);
    let mut saved = DynamicWorldBuilder::from_world(world, &schema.registry.read())
        .with_component_filter(filter.clone())
        .with_resource_filter(filter)
        .extract_entities(held.iter().copied())
        .extract_resources()
        .build();
    for DynamicEntity { entity, components } in &mut saved.entities {
        components.retain(|value| !is_usual_look(value.as_ref()));
        let given = maps.iter().position(|map| map == entity).map(|index| GivenMap(index as u32));
        let notes =
            [boxed(given), boxed(MapFile::of(world, *entity)), boxed(Drawn::of(world, *entity))];
        components.extend(notes.into_iter().flatten());
    }
    let covering = covering_tiles(world, &held);
    saved.entities.sort_by_cached_key(|&DynamicEntity { entity, .. }| {
        (Stage::of(world.entity(entity), &covering), entity.index_u32())
    });
    let outsiders = find_outsiders(world, schema, &mut saved);
    outsiders::remember(world, outsiders.iter().map(|it| it.entity));
    saved.entities.extend(outsiders);
    saved
}

fn boxed(value: Option<impl PartialReflect>) -> Option<Box<dyn PartialReflect>> {
    Some(Box::new(value?))
}

/// Every drawn tile has these, and they would double a save.
fn is_usual_look(value: &dyn PartialReflect) -> bool {
    value.try_downcast_ref() == Some(&TileFlip::default())
        || value.try_downcast_ref() == Some(&TileVisible::default())
        || value.try_downcast_ref().is_some_and(|it: &TileColor| it.0 == TileColor::default().0)
}

/// The order of a save's entities, which is that of loading. A board reads all its tiles at once.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Tiles,
    Tilemaps,
    Rest,
}

impl Stage {
    fn of(entity: EntityRef, covering: &EntityHashSet) -> Self {
        if entity.contains::<Board>() || entity.contains::<LayerOf>() {
            Self::Tilemaps
        } else if entity.contains::<TilemapId>() && !covering.contains(&entity.id()) {
            Self::Tiles
        } else {
            Self::Rest
        }
    }
}

/// The tiles that count in cells where their tilemap has several. Each must be loaded last.
fn covering_tiles(world: &World, held: &[Entity]) -> EntityHashSet {
    let site =
        |&tile: &Entity| Some((world.get::<TilemapId>(tile)?.0, *world.get::<TilePos>(tile)?));
    let counting = |(map, at): (Entity, TilePos)| {
        let board = world.get::<LayerOf>(map).map_or(map, |of| of.0);
        let offset = world.get::<LayerOffset>(map).filter(|_| board != map).copied();
        let grid = world.resource::<Nav>().grid(board)?;
        let cell =
            grid.cell(UVec2::from(at).checked_add_signed(offset.unwrap_or_default().0)?.into())?;
        grid.tiles(cell).find(|tile| site(tile) == Some((map, at)))
    };
    let mut seen = HashSet::new();
    held.iter().filter_map(site).filter(|&site| !seen.insert(site)).filter_map(counting).collect()
}

/// The living entities that a save refers to and does not hold, with their ancestors.
fn find_outsiders(world: &World, schema: &Schema, saved: &mut DynamicWorld) -> Vec<DynamicEntity> {
    let mut seen: EntityHashSet = saved.entities.iter().map(|it| it.entity).collect();
    let values = saved.entities.iter_mut().flat_map(|it| &mut it.components);
    let references = values.chain(&mut saved.resources).filter_map(|value| {
        let entry = &schema.entries[schema.rank(value.as_ref())?];
        Some(entry.references(value.try_as_reflect_mut()?))
    });
    let mut outsiders = Vec::new();
    for referred in references.flatten() {
        let mut next = Some(referred);
        while let Some(entity) = next.filter(|&it| seen.insert(it) && world.get_entity(it).is_ok())
        {
            let (name, parent) = (world.get::<Name>(entity), world.get::<ChildOf>(entity));
            let components = [boxed(Some(Outsider)), boxed(name.cloned()), boxed(parent.cloned())];
            outsiders.push(DynamicEntity {
                entity,
                components: components.into_iter().flatten().collect(),
            });
            next = parent.map(ChildOf::parent);
        }
    }
    outsiders.sort_by_key(|it| it.entity.index_u32());
    outsiders
}
