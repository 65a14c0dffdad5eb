//! Which cell lies next to which.

use bevy::math::{BVec2, IVec2, UVec2, Vec2, ivec2, uvec2};

use super::shape::{Shape, Shear};
use crate::model::Footprint;

/// The margin of cells around a map, so that no step needs a bounds check. A staggered map's
/// diagonal spans two rows.
const MARGIN: UVec2 = uvec2(1, 2);

/// A tile's index in the dense arrays that cover a map and its margin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(pub u32);

impl Cell {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    fn plus(self, by: i32) -> Self {
        Self(self.0.wrapping_add_signed(by))
    }
}

/// One of a topology's directions, numbered clockwise from north.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Direction(pub(super) u8);

impl Direction {
    #[inline]
    pub fn bit(self) -> u8 {
        1 << self.0
    }

    /// The direction of each bit.
    #[inline(always)]
    pub fn each(bits: u8) -> impl Iterator<Item = Self> {
        let mut bits = u32::from(bits);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let way = (bits != 0).then(|| bits.trailing_zeros() % 8)?;
                bits &= bits - 1;
                Some(Self(way as u8))
            },
        )
    }
}

/// The steps that a topology has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moves {
    Four,
    Six,
    Eight,
}

impl Moves {
    /// An offset's length in steps along its longest axis, and along its shortest.
    #[inline]
    pub fn legs(self, IVec2 { x, y }: IVec2) -> (u32, u32) {
        let third = if self == Self::Six { x + y } else { 0 };
        let [x, y, third] = [x, y, third].map(i32::unsigned_abs);
        (x.max(y).max(third), x.min(y))
    }

    /// How many steps an offset takes on open ground.
    pub fn distance(self, offset: IVec2) -> u32 {
        let (long, short) = self.legs(offset);
        if self == Self::Four { long + short } else { long }
    }
}

/// A step from one cell to its neighbour.
#[derive(Clone, Copy, Debug)]
pub struct Hop {
    pub from: Cell,
    pub to: Cell,
    /// The two cells that a diagonal passes between.
    pub sides: Option<[Cell; 2]>,
}

impl Hop {
    #[inline]
    pub fn reversed(self) -> Self {
        let Self { from, to, sides } = self;
        Self { from: to, to: from, sides }
    }

    #[inline]
    pub fn map(self, change: impl Fn(Cell) -> Cell) -> Self {
        let sides = self.sides.map(|sides| sides.map(&change));
        Self { from: change(self.from), to: change(self.to), sides }
    }
}

/// The way from any cell of one parity to its neighbour in one direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub direction: Direction,
    pub offset: IVec2,
    to: i32,
    sides: Option<[i32; 2]>,
}

impl Link {
    /// It can end in the margin: see [`Topology::wrap`].
    #[inline]
    pub fn hop(&self, from: Cell) -> Hop {
        let sides = self.sides.map(|sides| sides.map(|by| from.plus(by)));
        Hop { from, to: from.plus(self.to), sides }
    }
}

/// The ways out of the cells of one parity.
#[derive(Clone, Debug, PartialEq)]
pub struct Compass {
    /// To every tile that touches, whether or not units step that way.
    around: Vec<Link>,
    steps: Vec<Link>,
    /// Each step's `to`, and a bit for each that is a diagonal.
    shifts: [i32; 8],
    diagonals: u8,
    ahead: [u8; 8],
}

impl Compass {
    fn new(around: Vec<Link>, steps: Vec<Link>) -> Self {
        let count = steps.len();
        let bits =
            |links: &mut dyn Iterator<Item = &Link>| links.map(|link| link.direction.bit()).sum();
        Self {
            shifts: std::array::from_fn(|way| steps.get(way).map_or(0, |link| link.to)),
            diagonals: bits(&mut steps.iter().filter(|link| link.sides.is_some())),
            ahead: std::array::from_fn(|way| {
                bits(
                    &mut steps.iter().cycle().skip(way + count - count / 4).take(count / 4 * 2 + 1),
                )
            }),
            around,
            steps,
        }
    }

    /// A bit for each step that is a diagonal.
    pub fn diagonals(&self) -> u8 {
        self.diagonals
    }

    /// A bit for each step worth testing after an arrival: five of eight, three of six or four.
    ///
    /// The others lead back, or to a tile that shares an edge with the tile just left. Skipping
    /// them is exact only where a straight step's price depends on nothing but the tile entered.
    #[inline(always)]
    pub fn ahead(&self, arrival: Option<Direction>) -> u8 {
        arrival.map_or(u8::MAX, |way| self.ahead[usize::from(way.0) % 8])
    }

    /// For each bit of `ways`: its direction, where it leads, and whether it is a diagonal.
    #[inline(always)]
    pub fn each(&self, from: Cell, ways: u8) -> impl Iterator<Item = (Direction, Cell, bool)> {
        Direction::each(ways).map(
            #[inline(always)]
            move |way| {
                (
                    way,
                    from.plus(self.shifts[usize::from(way.0) % 8]),
                    self.diagonals & way.bit() != 0,
                )
            },
        )
    }
}

/// A map's size, shape and steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Topology {
    shape: Shape,
    shear: Shear,
    moves: Moves,
    size: UVec2,
    wraps: BVec2,
    stride: u32,
    /// Multiplying by this divides by the stride, exactly for any cell of the largest map.
    reciprocal: u64,
    /// A hex's neighbours depend on whether its row or column is even or odd.
    compasses: [Compass; 2],
}

const RECIPROCAL_BITS: u32 = 41;

impl Topology {
    pub fn new(shape: Shape, size: UVec2, diagonals: bool, wraps: BVec2) -> Self {
        let stride = size.x + 2 * MARGIN.x;
        let mut offsets = shape.around();
        offsets.retain(|&offset| diagonals || !shape.is_diagonal(offset));
        let (count, shear) = (offsets.len(), shape.shear());
        let compass = |tile: IVec2| {
            let shift = |offset| {
                (shear.tile(shear.point(tile) + offset) - tile).dot(ivec2(1, stride as i32))
            };
            let link = |(direction, &offset): (u8, &IVec2)| Link {
                direction: Direction(direction),
                offset,
                to: shift(offset),
                sides: shape
                    .is_diagonal(offset)
                    .then(|| [shift(offset.with_y(0)), shift(offset.with_x(0))]),
            };
            Compass::new(
                (0..).zip(&shape.around()).map(link).collect(),
                (0..).zip(&offsets).map(link).collect(),
            )
        };
        Self {
            shape,
            shear,
            moves: match count {
                4 => Moves::Four,
                6 => Moves::Six,
                _ => Moves::Eight,
            },
            size,
            wraps,
            stride,
            reciprocal: (1u64 << RECIPROCAL_BITS).div_ceil(stride.into()),
            compasses: [compass(IVec2::ZERO), compass(IVec2::ONE)],
        }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    #[inline]
    pub fn moves(&self) -> Moves {
        self.moves
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    #[inline]
    pub fn wraps(&self) -> bool {
        self.wraps.any()
    }

    /// The length of an array with an item for every cell.
    pub fn cell_count(&self) -> usize {
        (self.stride * (self.size.y + 2 * MARGIN.y)) as usize
    }

    /// The cell of a tile, unless it is off the map.
    #[inline]
    pub fn cell(&self, tile: UVec2) -> Option<Cell> {
        let on_map = tile.cmplt(self.size).all();
        on_map.then(|| Cell((tile.y + MARGIN.y) * self.stride + tile.x + MARGIN.x))
    }

    /// The tile of a cell. A cell of the margin gives a tile off the map.
    #[inline]
    pub fn tile(&self, cell: Cell) -> UVec2 {
        let row = (u64::from(cell.0).wrapping_mul(self.reciprocal) >> RECIPROCAL_BITS) as u32;
        uvec2(cell.0.wrapping_sub(row.wrapping_mul(self.stride)), row).wrapping_sub(MARGIN)
    }

    /// A cell's place on the lattice.
    #[inline]
    pub fn point(&self, cell: Cell) -> IVec2 {
        self.shear.point(self.tile(cell).as_ivec2())
    }

    /// Every cell of the map.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let tiles = (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| uvec2(x, y)));
        tiles.filter_map(|tile| self.cell(tile))
    }

    #[inline]
    pub fn compass(&self, cell: Cell) -> &Compass {
        &self.compasses[self.shear.parity(|| self.tile(cell).as_ivec2())]
    }

    /// The steps out of a cell, clockwise from north.
    #[inline]
    pub fn steps(&self, cell: Cell) -> &[Link] {
        &self.compass(cell).steps
    }

    /// The links to every tile that touches a cell, at an edge or a corner.
    #[inline]
    pub fn around(&self, cell: Cell) -> &[Link] {
        &self.compass(cell).around
    }

    /// Where a cell of the margin is found on the far side of a wrapping map.
    #[inline]
    pub fn wrap(&self, cell: Cell) -> Cell {
        if self.wraps() { self.shifted(cell, IVec2::ZERO).unwrap_or(cell) } else { cell }
    }

    #[inline(always)]
    pub fn wrapped(&self, hop: Hop) -> Hop {
        if self.wraps() { hop.map(|cell| self.wrap(cell)) } else { hop }
    }

    /// The cell at an offset on the lattice, unless it is off the map.
    #[inline]
    pub fn shifted(&self, cell: Cell, offset: IVec2) -> Option<Cell> {
        let mut tile = self.shear.tile(self.point(cell) + offset);
        if self.wraps() {
            tile = IVec2::select(self.wraps, tile.rem_euclid(self.size.as_ivec2()), tile);
        }
        self.cell(tile.as_uvec2())
    }

    /// The cells of the map that are under a unit which stands on one.
    #[inline]
    pub fn cells_under(&self, footprint: Footprint, anchor: Cell) -> impl Iterator<Item = Cell> {
        footprint.offsets().filter_map(move |offset| match offset {
            IVec2::ZERO => Some(anchor),
            _ => self.shifted(anchor, offset),
        })
    }

    /// The offset on the lattice from a cell to a tile, the short way round a wrapping map.
    #[inline]
    pub fn offset(&self, from: Cell, to: Cell) -> IVec2 {
        let (from, to) = (self.point(from), self.tile(to).as_ivec2());
        if !self.wraps() {
            return self.shear.point(to) - from;
        }
        let lap = IVec2::select(self.wraps, self.size.as_ivec2(), IVec2::ZERO);
        let laps = [0, 1, -1].into_iter().flat_map(|x| [0, 1, -1].map(|y| ivec2(x, y) * lap));
        let offsets = laps.map(|laps| self.shear.point(to + laps) - from);
        offsets.min_by_key(|&offset| self.moves.distance(offset)).unwrap_or_default()
    }

    /// How many steps apart two cells are on open ground.
    pub fn distance(&self, from: Cell, to: Cell) -> u32 {
        self.moves.distance(self.offset(from, to))
    }

    /// How directly a step from `from` leads towards `goal`. Higher is more direct.
    #[inline]
    pub fn directness(&self, from: Cell, direction: Direction, goal: Cell) -> i64 {
        self.shape.directness(self.link(from, direction).offset, self.offset(from, goal))
    }

    #[inline]
    pub fn link(&self, from: Cell, direction: Direction) -> &Link {
        &self.steps(from)[usize::from(direction.0)]
    }

    /// The neighbour that lies most nearly along `aim` as drawn, unless it is off the map.
    pub fn toward(&self, from: Cell, aim: Vec2) -> Option<Cell> {
        let alignment = |link: &Link| self.shape.drawn(link.offset).normalize().dot(aim);
        let link = self.steps(from).iter().max_by(|a, b| alignment(a).total_cmp(&alignment(b)))?;
        self.shifted(from, link.offset)
    }
}
