//! Steers a route round penalties, as far as that takes no more turns.

use super::{Outlook, Route};
use crate::{
    rules::{Manner, on_ground},
    search::{Cell, Cost, ParetoSearch, Purse, Searcher, Spending},
};

impl Outlook<'_> {
    /// The penalties that the mover knows of along a route.
    pub fn penalty_of(&self, route: &Route) -> Cost {
        if !self.has_penalties() {
            return Cost::ZERO;
        }
        let cells = route.steps().iter().filter_map(|step| self.cell(step.to));
        cells.map(|cell| self.penalty(self.find(cell))).sum()
    }

    /// A route with less cost plus penalty than `direct`, and no more turns.
    pub(super) fn avoid_penalties(
        &mut self,
        searcher: &mut Searcher,
        goal: Cell,
        direct: &Route,
    ) -> Option<(Route, Purse)> {
        let penalty = Some(self.penalty_of(direct)).filter(|&penalty| penalty > Cost::ZERO)?;
        let ceiling = direct.cost() + penalty;
        let is_in_time = |(route, _): &(Route, Purse)| route.turns() <= direct.turns();
        let (budget, limit) = self.clock(u32::MAX);

        // Usually the unit can afford the route that is best with no regard to points.
        let manner = std::mem::replace(&mut self.manner, Manner::WeighingPenalties);
        let trail = self.trail(searcher, goal, None, Cost::UNLIMITED);
        self.manner = manner;
        let trail = trail.ok()?;
        let is_charged_its_price =
            budget.spending == Spending::Strict && trail.iter().all(|it| !it.toll.ends_turn);
        let best = self.price(trail.iter().map(|stride| stride.cell)).ok().filter(is_in_time);
        if best.is_some() && is_charged_its_price {
            return best;
        }

        let search = ParetoSearch {
            budget,
            ends: [self.origin, goal],
            limit: limit.min(budget.end_of(direct.turns() - 1)),
            ceiling,
            bound: self.bound(goal, budget.surest_step()),
            penalty: |cell| self.penalty(self.find(cell)),
        };
        let cells = on_ground!(&self.scene, |ground| searcher.trade_off(ground, search))?;
        let is_better =
            |(route, _): &(Route, Purse)| route.cost() + self.penalty_of(route) < ceiling;
        self.price(cells).ok().filter(is_in_time).filter(is_better)
    }
}
