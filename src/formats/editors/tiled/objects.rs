//! Finds the tile under each object.
//!
//! This works in Tiled's own pixels, whose y points down. Where the loader puts an object depends on
//! the size of the map's largest picture, and misses the cell on some maps.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{
    TiledMapAsset,
    tiled::{
        ChunkData, Layer, Map, Object, ObjectAlignment, ObjectData, ObjectShape, Orientation,
        StaggerAxis, StaggerIndex, TileLayer,
    },
};

use crate::{board::fold, formats::editors::units::Recruit};

/// The objects of every object layer of this name, unless there is no such layer.
pub fn recruits(asset: &TiledMapAsset, name: &str) -> Option<Vec<Recruit<ObjectData>>> {
    let (map, corner) = (&asset.map, top_left_cell(&asset.map));
    let layers = flatten(map.layers(), Vec2::ZERO);
    let ground = layers.iter().find(|(layer, _)| layer.as_tile_layer().is_some());
    let ground = ground.map_or(Vec2::ZERO, |&(_, offset)| offset);
    let mut recruits = None;
    for (layer, offset) in layers.iter().filter(|(layer, _)| fold(&layer.name) == fold(name)) {
        let Some(layer) = layer.as_object_layer() else { continue };
        recruits.get_or_insert_with(Vec::new).extend(layer.objects().map(|object| {
            let point = foot(map, &object) + unproject(map, offset - ground);
            let cell = cell_at(map, point).saturating_sub(corner);
            let tile = ivec2(cell.x, (asset.tilemap_size.y as i32 - 1).saturating_sub(cell.y));
            let object = with_its_tile(&object);
            let name = if object.name.is_empty() { &object.user_type } else { &object.name };
            Recruit { name: name.clone(), tile, object }
        }));
    }
    recruits
}

/// Layers in place of their groups, lowest first, each with its whole offset.
pub fn flatten<'a>(
    layers: impl Iterator<Item = Layer<'a>>,
    origin: Vec2,
) -> Vec<(Layer<'a>, Vec2)> {
    let leaves = |layer: Layer<'a>| {
        let offset = origin + vec2(layer.offset_x, layer.offset_y);
        match layer.as_group_layer() {
            Some(group) => flatten(group.layers(), offset),
            None => vec![(layer, offset)],
        }
    };
    layers.flat_map(leaves).collect()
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

/// The loader starts an infinite map at the first chunk of any layer that is in no group.
fn top_left_cell(map: &Map) -> IVec2 {
    let first_chunk = |layer: Layer| match layer.as_tile_layer()? {
        TileLayer::Infinite(layer) => layer.chunks().map(|(at, _)| at.into()).reduce(IVec2::min),
        TileLayer::Finite(_) => None,
    };
    let chunk = map.layers().filter_map(first_chunk).reduce(IVec2::min).unwrap_or_default();
    chunk * uvec2(ChunkData::WIDTH, ChunkData::HEIGHT).as_ivec2()
}

/// Where an object stands: the middle of a shape, or half a cell above the bottom of a picture.
fn foot(map: &Map, object: &Object) -> Vec2 {
    let size = match object.shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height } => vec2(width, height),
        _ => Vec2::ZERO,
    };
    let turn = Rot2::degrees(object.rotation);
    let from_origin = match object.get_tile() {
        Some(tile) => {
            let foot = vec2(size.x / 2.0, size.y - size.y.min(map.tile_height as f32) / 2.0);
            unproject(map, turn * (foot - size * pivot(map, tile.get_tileset().object_alignment)))
        }
        None => turn * (size / 2.0),
    };
    vec2(object.x, object.y) + from_origin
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

/// Objects on an isometric map are placed along its two axes, in cells as long as a tile is high.
fn unproject(map: &Map, on_screen: Vec2) -> Vec2 {
    let across = on_screen.x * map.tile_height as f32 / map.tile_width as f32;
    match map.orientation {
        Orientation::Isometric => vec2(on_screen.y + across, on_screen.y - across),
        _ => on_screen,
    }
}

fn cell_at(map: &Map, point: Vec2) -> IVec2 {
    let cell = uvec2(map.tile_width, map.tile_height).as_vec2();
    match (map.orientation, map.stagger_axis) {
        (Orientation::Hexagonal, StaggerAxis::Y) => nearest_hex(map, cell, point),
        (Orientation::Hexagonal, StaggerAxis::X) => nearest_hex(map, cell.yx(), point.yx()).yx(),
        (Orientation::Isometric, _) => (point / cell.y).floor().as_ivec2(),
        _ => (point / cell).floor().as_ivec2(),
    }
}

/// For staggered rows. Staggered columns are the same with x and y swapped.
fn nearest_hex(map: &Map, cell: Vec2, point: Vec2) -> IVec2 {
    let side = map.hex_side_length.map_or(cell.y / 2.0, |side| side as f32);
    let pitch = vec2(cell.x, (cell.y + side) / 2.0);
    let from_first = (point - cell / 2.0) / pitch;
    let [above, below] = [0.0, 1.0].map(|step| {
        let row = from_first.y.floor() + step;
        let is_indented = (row % 2.0 != 0.0) == (map.stagger_index == StaggerIndex::Odd);
        let along = from_first.with_x(from_first.x - if is_indented { 0.5 } else { 0.0 });
        let hex = vec2(along.x.round(), row);
        (hex.as_ivec2(), ((along - hex) * pitch).length_squared())
    });
    if above.1 <= below.1 { above.0 } else { below.0 }
}
