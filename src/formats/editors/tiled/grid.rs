//! Where Tiled shows a map's cells, in its own pixels, whose y points down.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tiled::{
    ChunkData, Layer, Map, Orientation, StaggerAxis, StaggerIndex, TileLayer,
};

/// Layers in place of their groups, lowest first, each with its whole offset.
pub fn flatten(map: &Map) -> Vec<(Layer<'_>, Vec2)> {
    fn leaves(layer: Layer, origin: Vec2) -> Vec<(Layer, Vec2)> {
        let offset = origin + vec2(layer.offset_x, layer.offset_y);
        match layer.as_group_layer() {
            Some(group) => group.layers().flat_map(|layer| leaves(layer, offset)).collect(),
            None => vec![(layer, offset)],
        }
    }
    map.layers().flat_map(|layer| leaves(layer, Vec2::ZERO)).collect()
}

/// The loader starts an infinite map at the first chunk of any layer that is in no group.
pub fn top_left_cell(map: &Map) -> IVec2 {
    let first_chunk = |layer: Layer| match layer.as_tile_layer()? {
        TileLayer::Infinite(layer) => layer.chunks().map(|(at, _)| at.into()).reduce(IVec2::min),
        TileLayer::Finite(_) => None,
    };
    let chunk = map.layers().filter_map(first_chunk).reduce(IVec2::min).unwrap_or_default();
    chunk * uvec2(ChunkData::WIDTH, ChunkData::HEIGHT).as_ivec2()
}

/// Objects on an isometric map are placed along its two axes, in cells as long as a tile is high.
/// This takes an offset along those to one on the screen.
pub fn projection(map: &Map) -> Mat2 {
    let across = map.tile_width as f32 / map.tile_height as f32;
    match map.orientation {
        Orientation::Isometric => Mat2::from_cols(vec2(across, 1.0), vec2(-across, 1.0)) * 0.5,
        _ => Mat2::IDENTITY,
    }
}

/// The cell at a point that is given as an object's position is.
pub fn cell_at(map: &Map, point: Vec2) -> IVec2 {
    let cell = uvec2(map.tile_width, map.tile_height).as_vec2();
    match map.orientation {
        Orientation::Hexagonal => Hexes::of(map).nearest(point),
        Orientation::Isometric => (point / cell.y).floor().as_ivec2(),
        _ => (point / cell).floor().as_ivec2(),
    }
}

/// How many cells a layer's tiles lie from their own, if it is drawn this far from the ground.
///
/// There is no such number where hexes fall on rows that are staggered the other way.
pub fn cells_moved(map: &Map, offset: Vec2) -> Option<IVec2> {
    // A layer that is exactly half a cell away, as for a dual grid, stays.
    let offset = offset * (1.0 - 1e-5);
    match map.orientation {
        Orientation::Hexagonal => {
            let hexes = Hexes::of(map);
            let [even, odd] = [IVec2::ZERO, IVec2::ONE]
                .map(|cell| hexes.nearest(hexes.center(cell) + offset) - cell);
            (even == odd).then_some(even)
        }
        // Straight up or down is how an isometric map shows height.
        Orientation::Isometric if offset.x == 0.0 => Some(IVec2::ZERO),
        _ => {
            let cell = uvec2(map.tile_width, map.tile_height).as_vec2();
            let cell = if map.orientation == Orientation::Isometric { cell.yy() } else { cell };
            Some((projection(map).inverse() * offset / cell).round().as_ivec2())
        }
    }
}

/// Measured as if in staggered rows. Staggered columns are the same with x and y swapped.
struct Hexes {
    are_columns: bool,
    indents_odd: bool,
    size: Vec2,
    pitch: Vec2,
}

impl Hexes {
    fn of(map: &Map) -> Self {
        let are_columns = map.stagger_axis == StaggerAxis::X;
        let tile = uvec2(map.tile_width, map.tile_height).as_ivec2();
        let tile = if are_columns { tile.yx() } else { tile };
        let side = ivec2(0, map.hex_side_length.unwrap_or_default());
        // Tiled rounds the slanted parts down to whole pixels.
        let slant = (tile - side) / 2;
        let size = (2 * slant + side).max(IVec2::ONE).as_vec2();
        let pitch = size.with_y((slant.y + side.y).max(1) as f32);
        Self { are_columns, indents_odd: map.stagger_index == StaggerIndex::Odd, size, pitch }
    }

    fn swapped(&self, point: Vec2) -> Vec2 {
        if self.are_columns { point.yx() } else { point }
    }

    fn indent(&self, row: f32) -> Vec2 {
        if (row % 2.0 != 0.0) == self.indents_odd { Vec2::X / 2.0 } else { Vec2::ZERO }
    }

    fn center(&self, cell: IVec2) -> Vec2 {
        let cell = self.swapped(cell.as_vec2());
        self.swapped((cell + self.indent(cell.y)) * self.pitch + self.size / 2.0)
    }

    fn nearest(&self, point: Vec2) -> IVec2 {
        let from_first = (self.swapped(point) - self.size / 2.0) / self.pitch;
        let [above, below] = [0.0, 1.0].map(|step| {
            let row = from_first.y.floor() + step;
            let along = from_first - self.indent(row);
            let hex = vec2(along.x.round(), row);
            (hex, ((along - hex) * self.pitch).length_squared())
        });
        self.swapped(if above.1 <= below.1 { above.0 } else { below.0 }).as_ivec2()
    }
}
