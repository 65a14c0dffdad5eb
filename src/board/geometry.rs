//! Where tiles are drawn.

use bevy::{
    ecs::{entity_disabling::Disabled, query::QueryData, system::SystemParam},
    math::{Affine3A, Mat3A},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    nav::Nav,
    settings::{Fog, Lift},
};
use crate::{
    model::{BoardError, KnownEmptyCells, Place, Sides},
    nav::{
        grid::NavGrid,
        search::{Shape, Shear, Stagger},
    },
};

/// No map has such a tile, and `center_in_world` overflows not far past it.
const MAX_COORDINATE: u32 = 1 << 24;

/// Looks up where boards draw their tiles.
///
/// It reads `GlobalTransform`, never `Transform`, so a system can use it to move things.
#[derive(SystemParam)]
pub struct BoardGeometry<'w, 's> {
    maps: Query<'w, 's, LayoutData, Allow<Disabled>>,
    nav: Option<Res<'w, Nav>>,
}

impl BoardGeometry<'_, '_> {
    /// A map's layout, unless it is gone, empty or too large.
    pub fn layout(&self, board: Entity) -> Option<Layout<'_>> {
        Layout::new(self.maps.get(board).ok()?, self.nav.as_ref().and_then(|nav| nav.grid(board)))
    }

    /// The entity of the topmost tile at a place. Unlike `TileStorage`, this is never out of date.
    pub fn tile_entity(&self, place: Place) -> Option<Entity> {
        let grid = self.layout(place.board)?.grid?;
        grid.tiles(grid.cell(place.tile)?).next()
    }

    /// A tile's centre in the world.
    pub fn center(&self, place: Place) -> Option<Vec3> {
        let layout = self.layout(place.board)?;
        Some(layout.transform.transform_point(layout.center(place.tile).extend(0.0)))
    }
}

#[derive(QueryData)]
struct LayoutData {
    size: &'static TilemapSize,
    cell: Option<&'static TilemapGridSize>,
    tile: Option<&'static TilemapTileSize>,
    kind: Option<&'static TilemapType>,
    anchor: Option<&'static TilemapAnchor>,
    shift: Option<&'static Shift>,
    transform: Option<&'static GlobalTransform>,
    lift: Option<&'static Lift>,

    has_fog: Has<Fog>,
    known_empty_cells: Option<&'static KnownEmptyCells>,
}

/// On a board whose tiles other entities draw: how far they are from where its anchor puts them.
#[derive(Component, Clone)]
struct Shift(Vec2);

/// How one map lies. Points are in the map's own space, before its transform.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    size: TilemapSize,
    cell: TilemapGridSize,
    tile: TilemapTileSize,
    kind: TilemapType,
    anchor: TilemapAnchor,
    shift: Vec2,
    transform: GlobalTransform,
    lift: f32,
    grid: Option<&'a NavGrid>,
    has_fog: bool,
    known_empty_cells: Option<&'a KnownEmptyCells>,
    /// The sides whose knowledge counts, where there is fog.
    viewers: Option<Sides>,
}

impl<'a> Layout<'a> {
    fn new(map: LayoutDataItem<'a, '_>, grid: Option<&'a NavGrid>) -> Option<Self> {
        BoardError::check((*map.size).into()).ok()?;
        let cell = map.cell.copied().unwrap_or(TilemapGridSize::new(1.0, 1.0));
        Some(Layout {
            size: *map.size,
            cell,
            tile: map.tile.copied().unwrap_or(TilemapTileSize::new(cell.x, cell.y)),
            kind: map.kind.copied().unwrap_or_default(),
            anchor: map.anchor.copied().unwrap_or_default(),
            shift: map.shift.map_or(Vec2::ZERO, |shift| shift.0),
            transform: map.transform.copied().unwrap_or_default(),
            lift: map.lift.map_or(0.0, |lift| lift.0),
            grid,
            has_fog: map.has_fog,
            known_empty_cells: map.known_empty_cells,
            viewers: None,
        })
    }

    pub(crate) fn of(world: &'a World, board: Entity) -> Option<Self> {
        let map = world.get_entity(board).ok()?.get_components::<LayoutData>().ok()?;
        Self::new(map, world.resource::<Nav>().grid(board))
    }

    /// Moves a board's cells within its own space, where its `Transform` is the game's to set.
    #[cfg(any(feature = "tiled", feature = "ldtk"))]
    pub(crate) fn shifted_by(shift: Vec2) -> impl Component {
        Shift(shift)
    }

    /// The map as these sides know it between them. Under [`Fog`], a tile that none of them has
    /// explored lies at level 0, whatever its height.
    #[must_use]
    pub fn seen_by(self, sides: impl Into<Sides>) -> Self {
        Self { viewers: self.has_fog.then(|| sides.into()), ..self }
    }

    /// Whether [`Fog`] hides a tile from all the sides given to [`Self::seen_by`].
    pub fn is_unexplored(&self, tile: TilePos) -> bool {
        self.viewers.zip(self.grid).is_some_and(|(viewers, grid)| {
            let known_to = grid.cell(tile).map(|cell| grid.known_to(cell, self.known_empty_cells));
            known_to.is_some_and(|sides| !sides.intersects(viewers))
        })
    }

    /// A tile's centre, raised by the board's [`Lift`].
    pub fn center(&self, tile: TilePos) -> Vec2 {
        self.foot(tile) + Vec2::Y * self.lift * f32::from(self.height(tile))
    }

    /// Where a tile's centre would be at level 0. The lower this is, the nearer the viewer.
    pub fn foot(&self, tile: TilePos) -> Vec2 {
        let tile = TilePos::from(UVec2::from(tile).min(UVec2::splat(MAX_COORDINATE)));
        tile.center_in_world(&self.size, &self.cell, &self.tile, &self.kind, &self.anchor)
            + self.shift
    }

    pub(crate) fn lattice(&self) -> Lattice<'a> {
        let [x, y] = IVec2::AXES.map(|axis| self.span(axis * 32) / 32.0);
        let [x, y, z, origin] = [x, y, Vec2::Y * self.lift, self.foot(TilePos::default())]
            .map(|column| column.extend(0.0).into());
        Lattice {
            shear: shape(self.kind).shear(),
            relief: self.relief(),
            to_map: Affine3A::from_cols(x, y, z, origin),
        }
    }

    fn relief(&self) -> Option<&'a NavGrid> {
        self.grid.filter(|_| self.lift != 0.0)
    }

    fn height(&self, tile: TilePos) -> i8 {
        self.relief().filter(|_| !self.is_unexplored(tile)).map_or(0, |grid| height(grid, tile))
    }

    /// The corners of any tile's outline, relative to its centre, counter-clockwise.
    pub fn corners(&self) -> Vec<Vec2> {
        let half: &[Vec2] = match shape(self.kind) {
            Shape::Square => &[vec2(0.5, -0.5), vec2(0.5, 0.5)],
            Shape::Diamond | Shape::Staggered => &[vec2(0.5, 0.0), vec2(0.0, 0.5)],
            Shape::HexRows(_) => &[vec2(0.5, -0.25), vec2(0.5, 0.25), vec2(0.0, 0.5)],
            Shape::HexColumns(_) => &[vec2(0.5, 0.0), vec2(0.25, 0.5), vec2(-0.25, 0.5)],
        };
        let cell = Vec2::from(self.cell);
        [cell, -cell]
            .iter()
            .flat_map(|scale| half.iter().map(move |corner| corner * scale))
            .collect()
    }

    /// The tile that is seen at a point. The face of a cliff counts as the tile on top of it.
    pub fn tile_at(&self, point: Vec2) -> Option<TilePos> {
        /// How finely the face of a cliff is followed from one level to the next.
        const SLICES: i32 = 8;
        let heights = self.relief().map(|grid| &grid.palette.heights);
        let lowest = heights.and_then(|heights| heights.least()).unwrap_or_default().min(0);
        let highest = heights.and_then(|heights| heights.greatest()).unwrap_or_default().max(0);
        let mut was_over_the_map = false;
        for slice in (i32::from(lowest) * SLICES..=i32::from(highest) * SLICES).rev() {
            let tile =
                self.tile_with_foot_at(point - Vec2::Y * self.lift * slice as f32 / SLICES as f32);
            let is_at_the_rim = !std::mem::replace(&mut was_over_the_map, tile.is_some());
            let Some(tile) = tile else { continue };
            let top = i32::from(self.height(tile)) * SLICES;
            if top >= slice {
                // The map's rim has no face below level 0, or a pit anywhere would lengthen it.
                return (!is_at_the_rim || slice >= top.min(0)).then_some(tile);
            }
        }
        None
    }

    /// The tile whose foot is at an offset from another's.
    pub fn beside(&self, tile: TilePos, offset: Vec2) -> Option<TilePos> {
        self.tile_with_foot_at(self.foot(tile) + offset)
    }

    fn tile_with_foot_at(&self, point: Vec2) -> Option<TilePos> {
        // `from_world_pos` takes NaN for the first tile, and overflows on far points.
        let cells_away = (point - self.foot(TilePos::default())) / Vec2::from(self.cell);
        let near = cells_away.abs().cmple(Vec2::splat(2.0 * (self.size.x + self.size.y) as f32));
        near.all().then(|| {
            TilePos::from_world_pos(
                &(point - self.shift),
                &self.size,
                &self.cell,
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

    /// How far an offset on the lattice goes on the map.
    pub(crate) fn span(&self, offset: IVec2) -> Vec2 {
        // Any tile will do that is far enough from the edge for the other to have coordinates.
        let (shear, from) = (shape(self.kind).shear(), IVec2::splat(64));
        let to = shear.tile(shear.point(from) + offset);
        // Far from its origin, an anchored map has lost digits.
        let plain = Self { anchor: TilemapAnchor::None, shift: Vec2::ZERO, ..*self };
        plain.foot(to.as_uvec2().into()) - plain.foot(from.as_uvec2().into())
    }

    /// Which way an offset on the lattice goes in the world.
    pub(crate) fn direction(&self, offset: IVec2) -> Option<Dir2> {
        Dir2::new(self.transform.affine().transform_vector3(self.span(offset).extend(0.0)).xy())
            .ok()
    }
}

/// A layout as a space in which neighbours and levels are one apart. For many tiles, it is far quicker.
pub struct Lattice<'a> {
    shear: Shear,
    relief: Option<&'a NavGrid>,
    pub to_map: Affine3A,
}

impl Lattice<'_> {
    /// Its z is the tile's level.
    #[inline(always)]
    pub fn point(&self, tile: TilePos) -> Vec3A {
        let point =
            self.shear.point(UVec2::from(tile).min(UVec2::splat(MAX_COORDINATE)).as_ivec2());
        point.extend(self.relief.map_or(0, |grid| height(grid, tile)).into()).as_vec3a()
    }
}

fn height(grid: &NavGrid, tile: TilePos) -> i8 {
    grid.cell(tile).map_or(0, |cell| grid.data(cell).height)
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
