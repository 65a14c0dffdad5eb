//! Finds the tile under each object.
//!
//! This works in Tiled's own pixels, whose y points down. Where the loader puts an object depends on
//! the size of the map's largest picture, and misses the cell on some maps.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{
    TiledMapAsset, tile_size,
    tiled::{Map, Object, ObjectAlignment, ObjectData, ObjectShape, Orientation},
};

use super::grid::{cell_at, flatten, projection, top_left_cell};
use crate::{formats::editors::units::UnitSpawn, model::is_same_name};

/// The objects of every object layer of this name, unless there is no such layer. The board lies
/// under a layer whose offset is `ground`.
pub fn spawns(
    asset: &TiledMapAsset,
    name: &str,
    ground: Vec2,
) -> Option<Vec<UnitSpawn<ObjectData>>> {
    let (map, corner) = (&asset.map, top_left_cell(&asset.map));
    let from_screen = projection(map).inverse();
    let mut spawns = None;
    for (layer, offset) in flatten(map).iter().filter(|(layer, _)| is_same_name(&layer.name, name))
    {
        let Some(layer) = layer.as_object_layer() else { continue };
        spawns.get_or_insert_with(Vec::new).extend(layer.objects().map(|object| {
            let on_screen = Rot2::degrees(object.rotation) * foot(map, &object) + offset - ground;
            let point = vec2(object.x, object.y) + from_screen * on_screen;
            let cell = if point.is_finite() { cell_at(map, point) } else { IVec2::MIN };
            let cell = cell.saturating_sub(corner);
            let tile = ivec2(cell.x, (asset.tilemap_size.y as i32 - 1).saturating_sub(cell.y));
            let object = with_its_tile(&object);
            let name = if object.name.is_empty() { &object.user_type } else { &object.name };
            UnitSpawn { name: name.clone(), tile, object }
        }));
    }
    spawns
}

/// Tiled shows a tile's class and properties on each object made from it, but does not save them there.
fn with_its_tile(object: &Object) -> ObjectData {
    let mut data = ObjectData::clone(object);
    if let Some(tile) = object.get_tile().and_then(|tile| tile.get_tile()) {
        data.properties = tile.properties.clone().into_iter().chain(data.properties).collect();
        if data.user_type.is_empty() {
            data.user_type.clone_from(&tile.user_type);
        }
    }
    data
}

/// Where an object stands, on the screen and from its position, before it is turned: the middle of a
/// shape, or half a cell above the bottom of a picture.
fn foot(map: &Map, object: &Object) -> Vec2 {
    let middle = match object.shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height } => vec2(width, height) / 2.0,
        // Text is upright even on an isometric map.
        ObjectShape::Text { width, height, .. } => return vec2(width, height) / 2.0,
        ObjectShape::Polygon { ref points } | ObjectShape::Polyline { ref points } => {
            points.iter().fold(Rect::EMPTY, |bounds, &it| bounds.union_point(it.into())).center()
        }
        ObjectShape::Point(..) => Vec2::ZERO,
    };
    let Some(tile) = object.get_tile().and_then(|tile| tile.get_tile()) else {
        return projection(map) * middle;
    };
    let (tileset, unscaled) = (tile.tileset(), Vec2::from(tile_size(&tile)));
    let size = Vec2::select(middle.cmpeq(Vec2::ZERO), unscaled, 2.0 * middle);
    let drawing_offset = ivec2(tileset.offset_x, tileset.offset_y).as_vec2() * size / unscaled;
    let foot = vec2(size.x / 2.0, size.y - size.y.min(map.tile_height as f32) / 2.0);
    foot + drawing_offset - size * pivot(map, tileset.object_alignment)
}

/// The point of a picture that an object's position names, from 0,0 at the top left to 1,1.
fn pivot(map: &Map, alignment: ObjectAlignment) -> Vec2 {
    use ObjectAlignment::*;
    match alignment {
        TopLeft => vec2(0.0, 0.0),
        Top => vec2(0.5, 0.0),
        TopRight => vec2(1.0, 0.0),
        Left => vec2(0.0, 0.5),
        Center => vec2(0.5, 0.5),
        Right => vec2(1.0, 0.5),
        Bottom => vec2(0.5, 1.0),
        Unspecified if map.orientation == Orientation::Isometric => vec2(0.5, 1.0),
        Unspecified | BottomLeft => vec2(0.0, 1.0),
        BottomRight => vec2(1.0, 1.0),
    }
}
