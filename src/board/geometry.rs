//! Where tiles are drawn.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    math::{Affine3A, Mat3A},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{BoardError, Mirror, Place};
use crate::search::{Shape, Stagger};

/// Looks up where boards draw their tiles.
///
/// It reads `GlobalTransform`, never `Transform`, so a system can use it to move things.
#[derive(SystemParam)]
pub struct BoardGeometry<'w, 's> {
    maps: Query<'w, 's, LayoutData>,
    mirrors: Query<'w, 's, &'static Mirror>,
}

impl BoardGeometry<'_, '_> {
    /// A map's layout, unless it is gone, empty or too large.
    pub fn layout(&self, board: Entity) -> Option<Layout> {
        self.maps.get(board).ok()?.layout()
    }

    /// The entity of the tile at a place. Unlike `TileStorage`, this is never out of date.
    pub fn tile_entity(&self, place: Place) -> Option<Entity> {
        let mirror = self.mirrors.get(place.board).ok()?;
        mirror.tile(mirror.cell(place.tile)?)
    }

    /// A tile's centre in the world.
    pub fn center(&self, place: Place) -> Option<Vec3> {
        let layout = self.layout(place.board)?;
        Some(layout.transform.transform_point(layout.center(place.tile).extend(0.0)))
    }
}

#[derive(QueryData)]
pub struct LayoutData {
    size: &'static TilemapSize,
    grid: Option<&'static TilemapGridSize>,
    tile: Option<&'static TilemapTileSize>,
    kind: Option<&'static TilemapType>,
    anchor: Option<&'static TilemapAnchor>,
    transform: Option<&'static GlobalTransform>,
}

impl LayoutDataItem<'_, '_> {
    pub fn layout(&self) -> Option<Layout> {
        BoardError::check((*self.size).into()).ok()?;
        let grid = self.grid.copied().unwrap_or(TilemapGridSize::new(1.0, 1.0));
        Some(Layout {
            size: *self.size,
            grid,
            tile: self.tile.copied().unwrap_or(TilemapTileSize::new(grid.x, grid.y)),
            kind: self.kind.copied().unwrap_or_default(),
            anchor: self.anchor.copied().unwrap_or_default(),
            transform: self.transform.copied().unwrap_or_default(),
        })
    }
}

/// How one map lies. Points are in the map's own space, before its transform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    size: TilemapSize,
    grid: TilemapGridSize,
    tile: TilemapTileSize,
    kind: TilemapType,
    anchor: TilemapAnchor,
    transform: GlobalTransform,
}

impl Layout {
    /// A tile's centre.
    pub fn center(&self, tile: TilePos) -> Vec2 {
        // `center_in_world` overflows on coordinates that no map has.
        let tile = TilePos::from(UVec2::from(tile).min(UVec2::splat(1 << 24)));
        tile.center_in_world(&self.size, &self.grid, &self.tile, &self.kind, &self.anchor)
    }

    /// The corners of any tile's outline, relative to its centre, counter-clockwise.
    pub fn corners(&self) -> Vec<Vec2> {
        let half: &[Vec2] = match shape(self.kind) {
            Shape::Square => &[vec2(0.5, -0.5), vec2(0.5, 0.5)],
            Shape::Diamond | Shape::Staggered => &[vec2(0.5, 0.0), vec2(0.0, 0.5)],
            Shape::HexRows(_) => &[vec2(0.5, -0.25), vec2(0.5, 0.25), vec2(0.0, 0.5)],
            Shape::HexColumns(_) => &[vec2(0.5, 0.0), vec2(0.25, 0.5), vec2(-0.25, 0.5)],
        };
        let grid = Vec2::from(self.grid);
        [grid, -grid]
            .iter()
            .flat_map(|scale| half.iter().map(move |corner| corner * scale))
            .collect()
    }

    /// The tile that covers a point.
    pub fn tile_at(&self, point: Vec2) -> Option<TilePos> {
        // `from_world_pos` takes NaN for the first tile, and overflows on far points.
        let cells_away = (point - self.center(TilePos::default())) / Vec2::from(self.grid);
        let near = cells_away.abs().cmple(Vec2::splat(2.0 * (self.size.x + self.size.y) as f32));
        near.all().then(|| {
            TilePos::from_world_pos(
                &point,
                &self.size,
                &self.grid,
                &self.tile,
                &self.kind,
                &self.anchor,
            )
        })?
    }

    /// Where a ray in the world meets the map's plane: the tile, and the distance along the ray.
    pub fn hit(&self, ray: Ray3d) -> Option<(TilePos, f32)> {
        let to_map = plane_inverse(&self.transform)?;
        let origin = to_map.transform_point3(ray.origin);
        let direction = to_map.transform_vector3(*ray.direction);
        let distance = Some(-origin.z / direction.z).filter(|&distance| distance >= 0.0)?;
        Some((self.tile_at((origin + direction * distance).xy())?, distance))
    }

    /// Which way a step goes in the world.
    pub(crate) fn direction(&self, from: TilePos, to: TilePos) -> Option<Dir2> {
        let step = (self.center(to) - self.center(from)).extend(0.0);
        Dir2::new(self.transform.affine().transform_vector3(step).xy()).ok()
    }
}

/// Inverts a transform by its x and y axes alone, since 2D games often scale z by zero.
pub fn plane_inverse(transform: &GlobalTransform) -> Option<Affine3A> {
    let Affine3A { matrix3, translation } = transform.affine();
    let Mat3A { x_axis, y_axis, .. } = matrix3;
    let matrix3 = Mat3A::from_cols(x_axis, y_axis, x_axis.cross(y_axis).try_normalize()?);
    Some(Affine3A { matrix3, translation }.inverse())
}

pub fn shape(kind: TilemapType) -> Shape {
    match kind {
        TilemapType::Square => Shape::Square,
        TilemapType::Isometric(IsoCoordSystem::Diamond) => Shape::Diamond,
        TilemapType::Isometric(IsoCoordSystem::Staggered) => Shape::Staggered,
        TilemapType::Hexagon(HexCoordSystem::Row) => Shape::HexRows(Stagger::Every),
        TilemapType::Hexagon(HexCoordSystem::RowEven) => Shape::HexRows(Stagger::Even),
        TilemapType::Hexagon(HexCoordSystem::RowOdd) => Shape::HexRows(Stagger::Odd),
        TilemapType::Hexagon(HexCoordSystem::Column) => Shape::HexColumns(Stagger::Every),
        TilemapType::Hexagon(HexCoordSystem::ColumnEven) => Shape::HexColumns(Stagger::Even),
        TilemapType::Hexagon(HexCoordSystem::ColumnOdd) => Shape::HexColumns(Stagger::Odd),
    }
}
