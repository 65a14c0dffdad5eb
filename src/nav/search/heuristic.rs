//! A* heuristics, which steer the wave and never change its answer.

use bevy::math::IVec2;

use super::topology::{Cell, Moves, Topology};
use crate::model::Cost;

/// The least that the way between a cell and the wave's target can cost.
///
/// A heuristic must be consistent: across one step it changes by no more than that step's price.
pub trait Heuristic: Copy {
    /// Whether it is ever above zero.
    const STEERS: bool = true;

    fn at(&self, cell: Cell) -> Cost;

    /// The least that the way from one cell to another can cost.
    fn between(&self, from: Cell, to: Cell) -> Cost;
}

/// The plain wave's heuristic.
#[derive(Clone, Copy)]
pub struct NoHeuristic;

impl Heuristic for NoHeuristic {
    const STEERS: bool = false;

    #[inline]
    fn at(&self, _: Cell) -> Cost {
        Cost::ZERO
    }

    fn between(&self, _: Cell, _: Cell) -> Cost {
        Cost::ZERO
    }
}

/// The least that a step costs anywhere on a map. A diagonal is one to two straight steps.
#[derive(Clone, Copy, Default)]
pub struct Cheapest {
    pub straight: Cost,
    pub diagonal: Cost,
}

/// The grid distance, at the price of the cheapest steps on the map.
#[derive(Clone, Copy)]
pub struct GridHeuristic<'a> {
    topology: &'a Topology,
    target: IVec2,
    /// The price of a step along the longer axis, and what it adds to gain on the shorter too.
    long: u64,
    short: u64,
}

impl<'a> GridHeuristic<'a> {
    pub fn new(topology: &'a Topology, target: Cell, cheapest: Cheapest) -> Self {
        let short = match topology.moves() {
            Moves::Four => cheapest.straight,
            Moves::Six => Cost::ZERO,
            Moves::Eight => cheapest.diagonal - cheapest.straight,
        };
        Self { topology, target: topology.point(target), long: cheapest.straight.0, short: short.0 }
    }
}

impl Heuristic for GridHeuristic<'_> {
    #[inline]
    fn between(&self, from: Cell, to: Cell) -> Cost {
        Self { target: self.topology.point(to), ..*self }.at(from)
    }

    #[inline(always)]
    fn at(&self, cell: Cell) -> Cost {
        let (long, short) = self.topology.moves().legs(self.topology.point(cell) - self.target);
        Cost(u64::from(long) * self.long + u64::from(short) * self.short)
    }
}
