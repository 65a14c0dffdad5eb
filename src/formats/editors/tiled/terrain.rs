//! Reads terrain from the class and the cost property of each tile in a tileset.

use std::collections::BTreeSet;

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_ecs_tiled::prelude::{
    tiled::{Properties, PropertyValue, Tile},
    *,
};

use super::layers::Tilemap;
use crate::{
    board::{EmptyCells, Layers},
    formats::{FileFault, TerrainName, editors::BoardBuilder, price::Price, rule_file::OwnCost},
    model::{Terrain, fold},
};

/// On a tile that has no terrain and nothing under it, above the lowest layer. A board would take it
/// for ground, so it has the terrain of a cell with no tile.
#[derive(Component, Clone)]
pub struct OverHole;

#[derive(SystemParam)]
pub struct SpawnedTiles<'w, 's> {
    tiles: Query<'w, 's, (Entity, &'static TiledTileId, &'static TilePos)>,
    children: Query<'w, 's, &'static Children>,
    empty_cells: Query<'w, 's, &'static EmptyCells>,
}

impl SpawnedTiles<'_, '_> {
    pub(super) fn paint(
        &self,
        builder: &mut BoardBuilder,
        asset: &TiledMapAsset,
        tilemaps: &[Tilemap],
        property: Option<&str>,
    ) {
        let key = fold(property.unwrap_or("cost"));
        let mut every_tile = asset.map.tilesets().iter().flat_map(|tileset| tileset.tiles());
        if let Some(property) = property
            && !every_tile.any(|(_, tile)| find(&tile.properties, &key).is_some())
        {
            builder.report(FileFault::UnknownProperty(property.into()));
        }

        let (size, hole) = (asset.tilemap_size, hole(self.empty_cells.get(builder.board).ok()));
        let mut is_covered = vec![false; size.count()];
        let mut kinds = HashMap::new();
        let mut off_hexes = BTreeSet::new();
        for tilemap in tilemaps {
            let tiles = self.children.relationship_sources::<Children>(tilemap.entity);
            for (entity, &TiledTileId(id), position) in self.tiles.iter_many(tiles).matched() {
                let kind = kinds.entry((tilemap.tileset, id)).or_insert_with(|| {
                    let tile = tile_from_map(&asset.map, tilemap.tileset, id);
                    tile.map(|tile| read(builder, &tile, id, &key)).unwrap_or_default()
                });
                if tilemap.offset.is_none() && *kind != (None, None) {
                    off_hexes.insert(&tilemap.layer_name);
                }
                let cell = UVec2::from(position)
                    .as_ivec2()
                    .saturating_add(tilemap.offset.unwrap_or_default());
                let is_lowest = TilePos::from_i32_pair(cell.x, cell.y, &size).is_some_and(|cell| {
                    !std::mem::replace(&mut is_covered[cell.to_index(&size)], true)
                });
                let mut tile = builder.commands.entity(entity);
                match kind.clone() {
                    (Some(name), Some(cost)) => tile.try_insert((name, OwnCost(cost))),
                    (Some(name), None) => tile.try_insert(name),
                    (None, Some(cost)) => tile.try_insert(cost),
                    _ if is_lowest && !tilemap.is_ground => tile.try_insert((OverHole, hole)),
                    _ => continue,
                };
            }
        }

        off_hexes
            .into_iter()
            .for_each(|name| builder.report(FileFault::LayerOffHexes(name.clone())));
        if !kinds.values().any(|(name, cost)| name.is_some() && cost.is_some()) {
            let names = kinds.into_values().filter_map(|(name, _)| Some(name?.0.into_owned()));
            builder.expect_prices(names.collect());
        }
    }
}

fn read(
    builder: &mut BoardBuilder,
    tile: &Tile,
    id: u32,
    key: &str,
) -> (Option<TerrainName>, Option<Terrain>) {
    let cost = find(&tile.properties, key).map(|value| {
        let of = format!("{} tile {id}", tile.tileset().name);
        price(value).terrain(&of).unwrap_or_else(|fault| {
            builder.report(fault);
            Terrain::IMPASSABLE
        })
    });
    ((!tile.user_type.is_empty()).then(|| TerrainName::new(tile.user_type.clone())), cost)
}

fn hole(empty_cells: Option<&EmptyCells>) -> Terrain {
    empty_cells.map_or(Terrain::IMPASSABLE, |empty| empty.0)
}

/// An observer: a hole that has a picture over it is still one of the [`EmptyCells`].
pub fn refill_holes<E: EventPattern<Event: EntityEvent>>(change: On<E>, mut commands: Commands) {
    let refill = |In(board): In<Entity>,
                  boards: Query<(&Layers, Option<&EmptyCells>), Allow<Disabled>>,
                  tiles: Query<(Entity, &TilemapId), (With<OverHole>, Allow<Disabled>)>,
                  mut commands: Commands| {
        let Ok((layers, empty_cells)) = boards.get(board) else { return };
        for (tile, _) in tiles.iter().filter(|(_, map)| layers.iter().any(|it| it == map.0)) {
            commands.entity(tile).try_insert(hole(empty_cells));
        }
    };
    commands.run_system_cached_with(refill, change.event_target());
}

/// A property by its folded name, or else such a member of a class property.
fn find<'a>(properties: &'a Properties, key: &str) -> Option<&'a PropertyValue> {
    // Properties come in no order, and every run must choose the same one.
    let found = properties.iter().filter_map(|(name, value)| match value {
        PropertyValue::ClassValue { properties, .. } => Some((true, name, find(properties, key)?)),
        _ => (fold(name) == key).then_some((false, name, value)),
    });
    found.min_by_key(|&(is_nested, name, _)| (is_nested, name)).map(|(.., value)| value)
}

fn price(value: &PropertyValue) -> Price {
    match value {
        PropertyValue::IntValue(points) => Price::Number((*points).into()),
        PropertyValue::FloatValue(points) => Price::Number((*points).into()),
        PropertyValue::StringValue(word) => Price::Word(word.clone()),
        other => Price::Word(format!("{other:?}")),
    }
}
