//! The dense array that the search reads.

use super::{
    palette::{Census, Palette, Spot, SpotId},
    tables::{Bare, Tables},
};
use crate::{
    board::{MovementClass, Slant, Terrain},
    search::{Cell, Cost, Topology},
};

/// A cell's cost and state in one word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Square(u32);

impl Square {
    const WALL: u32 = 1 << 31;
    const HELD: u32 = 1 << 30;

    pub fn new(cost: Option<Cost>) -> Self {
        let max = Cost::new(Terrain::MAX_COST.into());
        Self(cost.map_or(Self::WALL, |cost| cost.min(max).0 as u32))
    }

    /// Whether a unit stands on it or has reserved it.
    #[inline]
    pub fn is_held(self) -> bool {
        self.0 & Self::HELD != 0
    }

    #[inline]
    pub fn is_wall(self) -> bool {
        self.0 >= Self::WALL
    }

    #[inline]
    pub fn cost(self) -> Option<Cost> {
        (!self.is_wall()).then_some(Cost(u64::from(self.0 % Self::HELD)))
    }

    fn held(self, held: bool) -> Self {
        Self(self.0 & !Self::HELD | if held { Self::HELD } else { 0 })
    }
}

/// A board as one class finds it. Units that move alike share one.
pub struct Profile {
    pub class: MovementClass,
    pub squares: Vec<Square>,
    pub costs: Census<Cost>,
    pub tables: Tables,
}

impl Profile {
    pub(super) fn new(class: MovementClass, palette: &Palette, cells: &[SpotId]) -> Self {
        let mut costs = Census::default();
        let price = |(spot, cells): &(Spot, usize)| {
            let square = Square::new(spot.cost(&class));
            costs.count(square.cost(), *cells as isize);
            square
        };
        let by_spot: Vec<_> = palette.spots.iter().map(price).collect();
        Self {
            class,
            squares: cells.iter().map(|id| by_spot[id.0 as usize]).collect(),
            costs,
            tables: Tables::default(),
        }
    }

    pub(super) fn set_spot(&mut self, cell: Cell, spot: &Spot, topology: &Topology, slant: Slant) {
        let old = self.squares[cell.index()];
        let new = Square::new(spot.cost(&self.class)).held(old.is_held());
        if new != old {
            self.squares[cell.index()] = new;
            self.costs.count(old.cost(), -1);
            self.costs.count(new.cost(), 1);
            // A wall's word is higher than any cost's.
            self.tables.note_edit(
                &Bare { topology, squares: &self.squares, slant },
                cell,
                new.0 < old.0,
            );
        }
    }

    pub(super) fn set_held(&mut self, cell: Cell, held: bool) {
        self.squares[cell.index()] = self.squares[cell.index()].held(held);
    }
}
