//! A profile as a ground, for searches with no rule but terrain and the unit on the tile entered.

use super::{Heed, Profile, Square};
use crate::{
    board::Slant,
    search::{Cell, Cost, Direction, Edge, Flow, Ground, Topology},
};

/// What the units on held cells mean to a search.
pub trait Occupants {
    fn heed(&self) -> Heed;

    /// What a step onto the cell costs, where its terrain makes it `cost`, unless they forbid it.
    fn price(&self, cell: Cell, cost: Cost) -> Option<Cost>;

    fn allow_stop(&self, cell: Cell) -> bool;
}

/// Takes no notice of units.
impl Occupants for () {
    fn heed(&self) -> Heed {
        Heed::Nobody
    }

    fn price(&self, _: Cell, cost: Cost) -> Option<Cost> {
        Some(cost)
    }

    fn allow_stop(&self, _: Cell) -> bool {
        true
    }
}

/// Here a straight step's price depends only on the tile entered, so a wave can skip the neighbours
/// of the tile that it came from.
#[derive(Clone, Copy)]
pub struct Bare<'a, O> {
    pub topology: &'a Topology,
    pub squares: &'a [Square],
    pub exits: &'a [u8],
    pub slant: Slant,
    pub least_price: Cost,
    pub heed: Heed,
    pub occupants: O,
}

impl Profile {
    pub fn bare<O: Occupants>(&self, occupants: O) -> Bare<'_, O> {
        Bare {
            topology: &self.topology,
            squares: &self.squares,
            exits: &self.exits,
            slant: self.slant,
            least_price: self.costs.least().unwrap_or_default(),
            heed: occupants.heed(),
            occupants,
        }
    }
}

impl<O: Occupants> Bare<'_, O> {
    /// The price of a straight step onto an open cell.
    #[inline(always)]
    fn entry(&self, cell: Cell) -> Option<Cost> {
        let square = self.squares[cell.index()];
        if square.concerns(self.heed) {
            self.occupants.price(cell, square.open_cost())
        } else {
            Some(square.open_cost())
        }
    }
}

impl<O: Occupants> Ground for Bare<'_, O> {
    fn cell_count(&self) -> usize {
        self.squares.len()
    }

    fn least_price(&self) -> Cost {
        self.least_price
    }

    #[inline(always)]
    fn edges(
        &self,
        cell: Cell,
        flow: Flow,
        arrival: Option<Direction>,
        mut visit: impl FnMut(Edge),
    ) {
        let compass = self.topology.compass(cell);
        let ways = self.exits[cell.index()] & compass.ahead(arrival);
        let mut step = |direction, cell, cost: Cost| {
            visit(Edge { cell, direction: Some(direction), toll: cost.into() })
        };
        match flow {
            Flow::Inward => {
                let Some(straight) = self.entry(cell) else { return };
                let prices = [straight, self.slant.price(straight)];
                for (direction, next, is_diagonal) in compass.each(cell, ways) {
                    step(direction, next, prices[usize::from(is_diagonal)]);
                }
            }
            Flow::Outward => {
                for (direction, next, is_diagonal) in compass.each(cell, ways) {
                    if let Some(straight) = self.entry(next) {
                        step(
                            direction,
                            next,
                            if is_diagonal { self.slant.price(straight) } else { straight },
                        );
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn may_stop(&self, cell: Cell) -> bool {
        let square = self.squares[cell.index()];
        !square.is_wall() && (!square.concerns(self.heed) || self.occupants.allow_stop(cell))
    }

    #[inline]
    fn directness(&self, from: Cell, direction: Direction, goal: Cell) -> i64 {
        self.topology.directness(from, direction, goal)
    }
}
