//! The weighted frontier loop, which every query runs.

use super::{
    frontier::Frontier,
    graph::{Flow, Graph},
    heuristic::Heuristic,
    path_map::{Arrival, PathMap},
    topology::Cell,
};
use crate::model::Cost;

/// What a wave spreads through.
pub trait Expander {
    /// Whether its heuristic is ever above zero.
    const STEERS: bool;

    /// Offers the path map every arrival that follows from this one.
    fn expand(&mut self, cell: Cell, arrival: Arrival, map: &mut PathMap);

    fn heuristic(&self, cell: Cell) -> Cost;
}

/// Spreads plain cost over a graph.
pub struct Spread<'a, G, B> {
    pub graph: &'a G,
    pub flow: Flow,
    pub heuristic: B,
}

impl<G: Graph, B: Heuristic> Expander for Spread<'_, G, B> {
    const STEERS: bool = B::STEERS;

    #[inline(always)]
    fn expand(&mut self, cell: Cell, arrival: Arrival, map: &mut PathMap) {
        self.graph.edges(
            cell,
            self.flow,
            arrival.direction(),
            #[inline(always)]
            |edge| {
                map.offer(edge.cell, Cost(arrival.cost().0 + edge.toll.cost.0), edge.direction);
            },
        );
    }

    #[inline(always)]
    fn heuristic(&self, cell: Cell) -> Cost {
        self.heuristic.at(cell)
    }
}

/// The order in which a wave with no heuristic expands cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sorting {
    /// Cheapest first, so that it stops exactly at a target.
    Exact,
    /// To within a step, which is quicker.
    Coarse,
}

/// Why a wave stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It expanded a target, at this cost.
    Reached(Cost),
    /// All that is left costs more than the limit.
    Limit,
    /// Nothing is left.
    Exhausted,
}

/// The working memory of a search, kept from one to the next.
#[derive(Default)]
pub struct Wave {
    frontier: Frontier,
    pub map: PathMap,
    /// The cells expanded, in order.
    pub closed: Vec<Cell>,
    /// How much of the path map's log has been through the frontier.
    queued: usize,
    /// How many low bits of a cost the frontier ignores.
    grain: u32,
}

impl Wave {
    pub fn begin(&mut self, cell_count: usize, origin: Cell, cost: Cost) {
        self.frontier.clear();
        self.closed.clear();
        (self.queued, self.grain) = (0, 0);
        self.map.reset(cell_count);
        self.map.offer(origin, cost, None);
    }

    /// Lets a wave with no heuristic expand cells in any order that lie less than the cheapest step apart.
    /// None of them can be reached through another, so each still gets its least cost (Dinitz).
    pub fn use_coarse_buckets(&mut self, cheapest_step: Cost) {
        self.grain = cheapest_step.0.checked_ilog2().unwrap_or_default();
    }

    /// Expands cells in order of cost plus heuristic. After [`Halt::Reached`] it can be resumed.
    #[inline(always)]
    pub fn spread<M: Expander>(
        &mut self,
        expander: &mut M,
        limit: Cost,
        is_target: impl Fn(Cell) -> bool,
    ) -> Halt {
        let grain = if M::STEERS { 0 } else { self.grain };
        let last_key = Cost(limit.0 >> grain);
        loop {
            for &cell in &self.map.log()[self.queued..] {
                let key = Cost(self.map.best(cell).cost().0 + expander.heuristic(cell).0);
                if key <= limit {
                    self.frontier.push(Cost(key.0 >> grain), cell);
                }
            }
            self.queued = self.map.log().len();

            let Some(bucket) = self.frontier.first().filter(|bucket| bucket.key <= last_key) else {
                let is_open = |&cell| self.map.expanded(cell).is_none();
                return if limit != Cost::UNLIMITED && self.map.log().iter().rev().any(is_open) {
                    Halt::Limit
                } else {
                    Halt::Exhausted
                };
            };
            // A steered wave follows its newest arrival. A plain one has no use for that, and empties
            // the bucket first, so that the processor can overlap the work.
            while let Some(cell) = self.frontier.pop(bucket) {
                let Some(arrival) = self.map.close(cell) else {
                    continue;
                };
                self.closed.push(cell);
                expander.expand(cell, arrival, &mut self.map);
                if is_target(cell) {
                    return Halt::Reached(arrival.cost());
                } else if M::STEERS {
                    break;
                }
            }
        }
    }

    /// Whether the frontier still has an entry at the key of the cell last expanded.
    pub fn has_more_at(&self, key: Cost) -> bool {
        self.frontier.holds(key)
    }

    /// Like [`Self::spread`], but goes on to expand every cell that ties with the first target.
    #[inline(always)]
    pub fn spread_through_ties(
        &mut self,
        expander: &mut impl Expander,
        mut limit: Cost,
        is_target: impl Fn(Cell) -> bool,
    ) -> Halt {
        loop {
            match self.spread(expander, limit, &is_target) {
                Halt::Reached(cost) => limit = cost,
                halt => return halt,
            }
        }
    }
}
