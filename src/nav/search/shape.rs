//! The nine kinds of tilemap, reduced to two lattices.
//!
//! A lattice point is a tile's position in coordinates where a direction is the same offset
//! everywhere: plain rows and columns for squares and diamonds, axial coordinates for hexes.

use bevy::math::{BVec2, IVec2, UVec2, Vec2, bvec2, ivec2, vec2};

/// How tile coordinates lie on the plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Square,
    Diamond,
    Staggered,
    HexRows(Stagger),
    HexColumns(Stagger),
}

/// Which lines of hexes are pushed half a tile further along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stagger {
    /// Each line further than the last: the coordinates are axial already.
    Every,
    Even,
    Odd,
}

/// Takes tile coordinates to the lattice and back, as arithmetic with no branch on the shape.
///
/// It moves one axis by an amount that depends only on the other, so it is easy to undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shear {
    /// In half tiles, for each line of the other axis.
    slope: IVec2,
    start: IVec2,
}

impl Shear {
    #[inline]
    fn at(self, at: IVec2) -> IVec2 {
        (ivec2(at.y, at.x) * self.slope + self.start) >> 1
    }

    #[inline]
    pub fn point(self, tile: IVec2) -> IVec2 {
        tile - self.at(tile)
    }

    #[inline]
    pub fn tile(self, point: IVec2) -> IVec2 {
        point + self.at(point)
    }

    /// Which of two sets of neighbours a tile has, which is always the first unless lines alternate.
    #[inline]
    pub fn parity(self, tile: impl FnOnce() -> IVec2) -> usize {
        let odd = self.slope & 1;
        if odd == IVec2::ZERO { 0 } else { (tile().dot(ivec2(odd.y, odd.x)) & 1) as usize }
    }
}

const AROUND_SQUARE: [IVec2; 8] = [
    ivec2(0, 1),
    ivec2(1, 1),
    ivec2(1, 0),
    ivec2(1, -1),
    ivec2(0, -1),
    ivec2(-1, -1),
    ivec2(-1, 0),
    ivec2(-1, 1),
];

const AROUND_HEX: [IVec2; 6] =
    [ivec2(0, 1), ivec2(1, 0), ivec2(1, -1), ivec2(0, -1), ivec2(-1, 0), ivec2(-1, 1)];

impl Shape {
    #[inline]
    pub fn is_hex(self) -> bool {
        matches!(self, Self::HexRows(_) | Self::HexColumns(_))
    }

    pub fn shear(self) -> Shear {
        let (axis, slope, start) = match self {
            Self::Staggered => (IVec2::Y, -2, 0),
            Self::HexRows(Stagger::Even) => (IVec2::X, 1, 1),
            Self::HexRows(Stagger::Odd) => (IVec2::X, 1, 0),
            Self::HexColumns(Stagger::Even) => (IVec2::Y, 1, 1),
            Self::HexColumns(Stagger::Odd) => (IVec2::Y, 1, 0),
            _ => (IVec2::ZERO, 0, 0),
        };
        Shear { slope: axis * slope, start: axis * start }
    }

    /// Whether a map of this shape can join up along each axis: every seam must match.
    pub fn can_wrap(self, size: UVec2) -> BVec2 {
        let even = (size % 2).cmpeq(UVec2::ZERO);
        let matches = match self {
            Self::Staggered => BVec2::FALSE,
            Self::HexRows(Stagger::Even | Stagger::Odd) => bvec2(true, even.y),
            Self::HexColumns(Stagger::Even | Stagger::Odd) => bvec2(even.x, true),
            _ => BVec2::TRUE,
        };
        matches & size.cmpge(UVec2::splat(3))
    }

    /// The offsets to every tile that touches a tile, clockwise from north as drawn.
    pub fn around(self) -> Vec<IVec2> {
        match self {
            Self::Square => AROUND_SQUARE.to_vec(),
            Self::Diamond | Self::Staggered => {
                let mut around = AROUND_SQUARE.to_vec();
                around.rotate_right(1);
                around
            }
            Self::HexRows(_) | Self::HexColumns(_) => AROUND_HEX.to_vec(),
        }
    }

    /// Whether an offset leads to a tile that shares only a corner.
    pub fn is_diagonal(self, offset: IVec2) -> bool {
        !self.is_hex() && offset.x != 0 && offset.y != 0
    }

    /// Where an offset points when tiles are drawn as regular polygons.
    pub fn drawn(self, offset: IVec2) -> Vec2 {
        const ROW_HEIGHT: f32 = 0.866_025_4;
        let Vec2 { x, y } = offset.as_vec2();
        match self {
            Self::Square => vec2(x, y),
            Self::Diamond | Self::Staggered => vec2(y + x, y - x),
            Self::HexRows(_) => vec2(x + y / 2.0, y * ROW_HEIGHT),
            Self::HexColumns(_) => vec2(x * ROW_HEIGHT, y + x / 2.0),
        }
    }

    /// Ranks steps by how directly they point along `aim`: the signed square of the cosine, scaled
    /// to a whole number so that every machine agrees on a tie.
    #[inline]
    pub fn directness(self, step: IVec2, aim: IVec2) -> i64 {
        let dot = i64::from(step.dot(aim));
        if self.is_hex() {
            2 * dot + i64::from(step.x * aim.y + step.y * aim.x)
        } else if self.is_diagonal(step) {
            dot * dot.abs()
        } else {
            2 * dot * dot.abs()
        }
    }
}
