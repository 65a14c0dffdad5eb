//! The weighted frontier loop, which every query runs.

use super::{Arrival, Bound, Cell, Cost, Flow, Frontier, Ground, PathMap};

/// What a wave spreads through.
pub trait Medium {
    /// Offers the path map every arrival that follows from this one.
    fn expand(&mut self, cell: Cell, arrival: Arrival, map: &mut PathMap);

    fn bound(&self, cell: Cell) -> Cost;
}

/// Spreads cost from a goal, against the walker's steps.
pub struct Inward<'a, G, B>(pub &'a G, pub B);

impl<G: Ground, B: Bound> Medium for Inward<'_, G, B> {
    #[inline(always)]
    fn expand(&mut self, cell: Cell, arrival: Arrival, map: &mut PathMap) {
        self.0.edges(
            cell,
            Flow::Inward,
            arrival.direction(),
            #[inline(always)]
            |edge| {
                map.offer(edge.cell, Cost(arrival.cost().0 + edge.toll.cost.0), edge.direction);
            },
        );
    }

    #[inline(always)]
    fn bound(&self, cell: Cell) -> Cost {
        self.1.at(cell)
    }
}

/// Why a wave stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It claimed a target, at this cost.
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
    /// The cells claimed, in order.
    pub claims: Vec<Cell>,
    /// How much of the path map's log has been through the frontier.
    queued: usize,
}

impl Wave {
    pub fn begin(&mut self, cell_count: usize, origin: Cell, cost: Cost) {
        self.frontier.clear();
        self.claims.clear();
        self.queued = 0;
        self.map.reset(cell_count);
        self.map.offer(origin, cost, None);
    }

    /// Claims cells in order of cost plus bound. After [`Halt::Reached`] it can be resumed.
    #[inline(always)]
    pub fn spread(
        &mut self,
        medium: &mut impl Medium,
        limit: Cost,
        is_target: impl Fn(Cell) -> bool,
    ) -> Halt {
        loop {
            for &cell in &self.map.log()[self.queued..] {
                let key = Cost(self.map.best(cell).cost().0 + medium.bound(cell).0);
                if key <= limit {
                    self.frontier.push(key, cell);
                }
            }
            self.queued = self.map.log().len();

            let Some((_, cell)) = self.frontier.pop().filter(|&(key, _)| key <= limit) else {
                let unclaimed = |&cell| self.map.claimed(cell).is_none();
                return if self.map.log().iter().rev().any(unclaimed) {
                    Halt::Limit
                } else {
                    Halt::Exhausted
                };
            };
            if let Some(arrival) = self.map.claim(cell) {
                self.claims.push(cell);
                medium.expand(cell, arrival, &mut self.map);
                if is_target(cell) {
                    return Halt::Reached(arrival.cost());
                }
            }
        }
    }

    /// Like [`Self::spread`], but goes on to claim every cell that ties with the first target.
    #[inline(always)]
    pub fn spread_through_ties(
        &mut self,
        medium: &mut impl Medium,
        mut limit: Cost,
        is_target: impl Fn(Cell) -> bool,
    ) -> Halt {
        loop {
            match self.spread(medium, limit, &is_target) {
                Halt::Reached(cost) => limit = cost,
                halt => return halt,
            }
        }
    }
}
