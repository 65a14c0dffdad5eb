//! A cost grid as a graph, for searches with no rule but terrain and the unit on the tile entered.

use super::{cell_cost::CellCost, diagonals::DiagonalRule};
use crate::{
    model::Cost,
    nav::{
        search::{Cell, Direction, Flow, Graph, GraphEdge, Topology},
        storage::Pages,
    },
};

/// What the units on held cells mean to a search.
pub trait Occupants {
    /// Whether the search may have to ask about a neighbour of a cell.
    fn are_near(&self, cell: Cell) -> bool;

    /// Whether the search has to ask about a cell.
    fn concern(&self, cell: Cell) -> bool;

    /// What a step onto the cell costs, where its terrain makes it `cost`, unless they forbid it.
    fn price(&self, cell: Cell, cost: Cost) -> Option<Cost>;

    fn allow_stop(&self, cell: Cell) -> bool;
}

/// Takes no notice of units.
impl Occupants for () {
    fn are_near(&self, _: Cell) -> bool {
        false
    }

    fn concern(&self, _: Cell) -> bool {
        false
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
pub struct TerrainGraph<'a, O> {
    pub topology: &'a Topology,
    pub cells: Pages<'a, CellCost>,
    pub exits: Pages<'a, u8>,
    pub diagonal_rule: DiagonalRule,
    pub least_price: Cost,

    pub occupants: O,
}

impl<O: Occupants> TerrainGraph<'_, O> {
    /// The price of a straight step onto an open cell.
    #[inline(always)]
    fn entry(&self, cell: Cell, may_be_held: bool) -> Option<Cost> {
        let cost = self.cells.at(cell.index()).open_cost();
        if may_be_held && self.occupants.concern(cell) {
            self.occupants.price(cell, cost)
        } else {
            Some(cost)
        }
    }
}

impl<O: Occupants> Graph for TerrainGraph<'_, O> {
    fn cell_count(&self) -> usize {
        self.topology.cell_count()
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
        mut visit: impl FnMut(GraphEdge),
    ) {
        let compass = self.topology.compass(cell);
        let ways = self.exits.at(cell.index()) & compass.ahead(arrival);
        let mut step = |direction, cell, cost: Cost| {
            visit(GraphEdge { cell, direction: Some(direction), toll: cost.into() })
        };
        match flow {
            Flow::Inward => {
                let Some(straight) = self.entry(cell, true) else { return };
                let prices = [straight, self.diagonal_rule.price(straight)];
                for (direction, next, is_diagonal) in compass.each(cell, ways) {
                    step(direction, next, prices[usize::from(is_diagonal)]);
                }
            }
            Flow::Outward => {
                let has_units_near = self.occupants.are_near(cell);
                for (direction, next, is_diagonal) in compass.each(cell, ways) {
                    if let Some(straight) = self.entry(next, has_units_near) {
                        step(
                            direction,
                            next,
                            if is_diagonal { self.diagonal_rule.price(straight) } else { straight },
                        );
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn may_stop(&self, cell: Cell) -> bool {
        !self.cells.at(cell.index()).is_wall()
            && (!self.occupants.concern(cell) || self.occupants.allow_stop(cell))
    }

    #[inline]
    fn directness(&self, from: Cell, direction: Direction, goal: Cell) -> i64 {
        self.topology.directness(from, direction, goal)
    }
}
