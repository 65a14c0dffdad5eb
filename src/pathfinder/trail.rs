//! Runs one route search, with the best bound that is valid for it.

use super::{Outlook, search::Guidance};
use crate::{
    board::Tables,
    rules::on_ground,
    search::{Bound, Budget, Cell, Cost, Flow, Halt, Searcher, Stride},
};

impl Outlook<'_> {
    pub(super) fn trail<'s>(
        &self,
        searcher: &'s mut Searcher,
        goal: Cell,
        budget: Option<Budget>,
        limit: Cost,
    ) -> Result<&'s [Stride], Halt> {
        let cap = match self.guidance {
            Guidance::Plain => Cost::ZERO,
            Guidance::Bounded => budget.unwrap_or(Budget::ENDLESS).surest_step(),
        };
        let (flow, target) = match budget {
            Some(_) => (Flow::Outward, goal),
            None => (Flow::Inward, self.origin),
        };
        let tables = self
            .tables()
            .filter(|_| self.guidance == Guidance::Bounded && !self.starts_in_a_wall());
        let landmarks = tables.and_then(Tables::ready);
        let is_limited = limit != Cost::UNLIMITED;
        if !is_limited && landmarks.is_some_and(|landmarks| !landmarks.may_join(self.origin, goal))
        {
            return Err(Halt::Exhausted);
        }

        let claimed = searcher.claimed();
        let grid = self.bound(target, cap);
        let sharper = landmarks.filter(|_| cap == Cost::UNLIMITED).and_then(|landmarks| {
            landmarks.sharper_than(grid, &self.floors[0].topology, [self.origin, goal], flow)
        });
        let found = match sharper {
            Some(bound) => match self.search(searcher, goal, budget, limit, bound) {
                // Whether a wave meets its limit before it runs dry depends on its bound, and no
                // answer may depend on the tables.
                Err(_) if is_limited => self.search(searcher, goal, budget, limit, grid),
                found => found,
            },
            None => match self.search(searcher, goal, budget, limit, grid) {
                // Nor may one depend on unexplored ground, which can lower the grid's bound.
                Err(_) if is_limited && self.floors[0].fog.is_some() => {
                    self.search(searcher, goal, budget, limit, self.bound(target, Cost::ZERO))
                }
                found => found,
            },
        };
        tables.inspect(|tables| tables.note_work(searcher.claimed() - claimed));
        found.map(|()| searcher.trail())
    }

    fn search(
        &self,
        searcher: &mut Searcher,
        goal: Cell,
        budget: Option<Budget>,
        limit: Cost,
        bound: impl Bound,
    ) -> Result<(), Halt> {
        let ends = [self.origin, goal];
        on_ground!(&self.scene, |ground| match budget {
            Some(budget) => searcher.journey(ground, budget, ends, limit, bound),
            None => searcher.route(ground, ends, limit, bound),
        })
    }
}
