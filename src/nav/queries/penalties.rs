//! Steers a route round penalties, as far as that takes no more turns.

use super::{route::Route, router::Router};
use crate::{
    model::{Cost, Spending},
    nav::{
        rules::{StepKind, on_graph},
        search::{Balance, Cell, ParetoSearch, Searcher},
    },
};

impl Router<'_> {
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
        &self,
        searcher: &mut Searcher,
        goal: Cell,
        direct: &Route,
    ) -> Option<(Route, Balance)> {
        let penalty = Some(self.penalty_of(direct)).filter(|&penalty| penalty > Cost::ZERO)?;
        let ceiling = direct.cost() + penalty;
        let is_in_time = |(route, _): &(Route, Balance)| route.turns() <= direct.turns();
        let (budget, limit) = self.clock(u32::MAX);

        // Usually the unit can afford the route that is best with no regard to points.
        let weighing = self.with(|it| it.step_kind = StepKind::WeighingPenalties);
        let path = weighing.path(searcher, goal, None, Cost::UNLIMITED).ok()?;
        let is_charged_its_price =
            budget.spending == Spending::Strict && path.iter().all(|it| !it.toll.ends_turn);
        let best = self.price(path.iter().map(|node| node.cell)).ok().filter(is_in_time);
        if best.is_some() && is_charged_its_price {
            return best;
        }

        let search = ParetoSearch {
            budget,
            ends: [self.origin, goal],
            limit: limit.min(budget.end_of(direct.turns() - 1)),
            ceiling,
            heuristic: self.heuristic(goal, budget.surest_step()),
            penalty: |cell| self.penalty(self.find(cell)),
        };
        let cells = on_graph!(&self.agent, |graph| searcher.trade_off(graph, search))?;
        let is_better =
            |(route, _): &(Route, Balance)| route.cost() + self.penalty_of(route) < ceiling;
        self.price(cells).ok().filter(is_in_time).filter(is_better)
    }
}
