//! Which cell lies next to which.

use bevy::math::{IVec2, UVec2, Vec2, ivec2, uvec2};

use super::Shape;

/// The margin of cells around a map, so that no step needs a bounds check. A staggered map's
/// diagonal spans two rows.
const MARGIN: UVec2 = uvec2(1, 2);

/// A tile's index in the dense arrays that cover a map and its margin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell(u32);

impl Cell {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    fn shifted(self, by: i32) -> Self {
        Self(self.0.wrapping_add_signed(by))
    }
}

/// One of a topology's directions, numbered clockwise from north.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Direction(pub(super) u8);

/// The steps that a topology has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moves {
    Four,
    Six,
    Eight,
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
    #[inline]
    pub fn hop(&self, from: Cell) -> Hop {
        Hop {
            from,
            to: from.shifted(self.to),
            sides: self.sides.map(|sides| sides.map(|by| from.shifted(by))),
        }
    }
}

/// A cell's place on the lattice, and the ways out of it.
pub struct Site<'a> {
    pub point: IVec2,
    /// Every link twice over, so that each arc of the compass is one slice.
    ring: &'a [Link],
}

impl<'a> Site<'a> {
    /// Every link, clockwise from north.
    #[inline]
    pub fn links(&self) -> &'a [Link] {
        &self.ring[..self.ring.len() / 2]
    }

    /// The links worth testing after an arrival: five of eight, three of six, three of four.
    ///
    /// The others lead back, or to a tile that shares an edge with the tile just left.
    #[inline]
    pub fn ahead(&self, arrival: Direction) -> &'a [Link] {
        let count = self.ring.len() / 2;
        let to_each_side = count / 4;
        let first = (usize::from(arrival.0) + count - to_each_side) % count;
        &self.ring[first..=first + 2 * to_each_side]
    }
}

/// A map's size, shape and steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Topology {
    shape: Shape,
    moves: Moves,
    size: UVec2,
    stride: u32,
    /// A hex's neighbours depend on whether its row or column is even or odd.
    rings: [Vec<Link>; 2],
}

impl Topology {
    pub fn new(shape: Shape, size: UVec2, diagonals: bool) -> Self {
        let stride = size.x + 2 * MARGIN.x;
        let mut offsets = shape.around();
        offsets.retain(|&offset| diagonals || !shape.is_diagonal(offset));
        let ring = |tile: IVec2| {
            let shift = |offset| {
                (shape.tile(shape.point(tile) + offset) - tile).dot(ivec2(1, stride as i32))
            };
            let links = (0..).zip(&offsets).map(|(direction, &offset)| Link {
                direction: Direction(direction),
                offset,
                to: shift(offset),
                sides: shape
                    .is_diagonal(offset)
                    .then(|| [shift(offset.with_y(0)), shift(offset.with_x(0))]),
            });
            links.collect::<Vec<_>>().repeat(2)
        };
        Self {
            shape,
            moves: match offsets.len() {
                4 => Moves::Four,
                6 => Moves::Six,
                _ => Moves::Eight,
            },
            size,
            stride,
            rings: [ring(IVec2::ZERO), ring(IVec2::ONE)],
        }
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn moves(&self) -> Moves {
        self.moves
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
        uvec2(cell.0 % self.stride, cell.0 / self.stride).wrapping_sub(MARGIN)
    }

    /// Every cell of the map.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let tiles = (0..self.size.y).flat_map(|y| (0..self.size.x).map(move |x| uvec2(x, y)));
        tiles.filter_map(|tile| self.cell(tile))
    }

    #[inline]
    pub fn site(&self, cell: Cell) -> Site<'_> {
        let tile = self.tile(cell).as_ivec2();
        let line = match self.shape {
            Shape::HexRows(_) => tile.y,
            Shape::HexColumns(_) => tile.x,
            _ => 0,
        };
        Site { point: self.shape.point(tile), ring: &self.rings[(line & 1) as usize] }
    }

    /// The neighbour that lies most nearly along `aim` as drawn, unless it is off the map.
    pub fn toward(&self, from: Cell, aim: Vec2) -> Option<Cell> {
        let alignment = |link: &Link| self.shape.drawn(link.offset).normalize().dot(aim);
        let links = self.site(from).links().iter();
        let link = links.max_by(|a, b| alignment(a).total_cmp(&alignment(b)))?;
        self.cell(self.tile(link.hop(from).to))
    }

    /// The cell that a step in `direction` came from.
    pub fn behind(&self, cell: Cell, direction: Direction) -> Cell {
        let site = self.site(cell);
        site.ring[usize::from(direction.0) + site.links().len() / 2].hop(cell).to
    }

    /// The step between two cells, if they are neighbours.
    pub fn hop(&self, from: Cell, to: Cell) -> Option<Hop> {
        let mut hops = self.site(from).links().iter().map(|link| link.hop(from));
        hops.find(|hop| hop.to == to)
    }
}
