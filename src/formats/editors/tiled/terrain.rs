//! Reads terrain from the class and the cost property of each tile in a tileset.

use bevy_ecs_tiled::prelude::{
    tiled::{Map, Properties, PropertyValue},
    *,
};

use crate::{
    board::{Terrain, fold},
    formats::{FileFault, TerrainName, editors::Draft, price::Price, rule_file::OwnCost},
};

pub(super) fn paint(
    draft: &mut Draft,
    map: &Map,
    storage: &TiledMapStorage,
    property: Option<&str>,
) {
    let key = fold(property.unwrap_or("cost"));
    let mut every_tile = map.tilesets().iter().flat_map(|tileset| tileset.tiles());
    if let Some(property) = property
        && !every_tile.any(|(_, tile)| find(&tile.properties, &key).is_some())
    {
        draft.report(FileFault::UnknownProperty(property.into()));
    }

    for (&(tileset, id), entities) in storage.tiles() {
        let Some(tile) = get_tile_from_map(map, tileset, id) else { continue };
        let cost = find(&tile.properties, &key).map(|value| {
            let of = format!("{} tile {id}", tile.tileset().name);
            price(value).terrain(&of).unwrap_or_else(|fault| {
                draft.report(fault);
                Terrain::IMPASSABLE
            })
        });
        let name = (!tile.user_type.is_empty()).then(|| TerrainName::new(tile.user_type.clone()));
        for &entity in entities {
            let mut tile = draft.commands.entity(entity);
            match (name.clone(), cost) {
                (Some(name), Some(cost)) => tile.try_insert((name, OwnCost(cost))),
                (Some(name), None) => tile.try_insert(name),
                (None, Some(cost)) => tile.try_insert(cost),
                (None, None) => break,
            };
        }
    }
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
