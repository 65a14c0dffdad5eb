//! Chooses a route: by the rules, then by penalties, and says why if there is none.

use bevy::math::ivec2;

use super::{
    route::Route,
    router::{Blame, Router},
};
use crate::{
    model::{Cost, Goal, RouteError},
    nav::{
        rules::{Others, on_graph},
        search::{Balance, Budget, Cell, Graph, Halt, Searcher, Sorting},
    },
};

impl Router<'_> {
    pub fn route_to(&self, searcher: &mut Searcher, goal: Goal) -> Result<Route, RouteError> {
        let goal = self.open_goal(goal)?;
        Ok(self.route(searcher, goal)?.0)
    }

    pub fn route_via(
        &self,
        searcher: &mut Searcher,
        waypoints: impl Iterator<Item = Goal>,
    ) -> Result<Route, RouteError> {
        let goals = waypoints.map(|goal| self.open_goal(goal)).collect::<Result<Vec<_>, _>>()?;
        let direct =
            self.join(searcher, &goals, |it, searcher, goal, _| it.soonest(searcher, goal))?;
        if self.penalty_of(&direct) == Cost::ZERO {
            return Ok(direct);
        }
        // Points that one part spends on a detour can cost a later part a turn.
        for may_spend_more in [true, false] {
            let detour = self.join(searcher, &goals, |it, searcher, goal, is_last| {
                let (part, balance) = it.soonest(searcher, goal)?;
                let limit = if may_spend_more || is_last {
                    it.limit
                } else {
                    it.clock(u32::MAX).0.spent(balance)
                };
                let detour = it.with(|it| it.limit = limit).avoid_penalties(searcher, goal, &part);
                Ok(detour.unwrap_or((part, balance)))
            });
            if let Some(detour) = detour.ok().filter(|detour| detour.turns() <= direct.turns()) {
                return Ok(detour);
            }
        }
        Ok(direct)
    }

    /// The routes from each goal to the next, on one running budget. `find` is told which is the last.
    fn join(
        &self,
        searcher: &mut Searcher,
        goals: &[Cell],
        find: impl Fn(&Self, &mut Searcher, Cell, bool) -> Result<(Route, Balance), RouteError>,
    ) -> Result<Route, RouteError> {
        let (mut cells, mut router) = (Vec::new(), self.clone());
        for (&goal, count) in goals.iter().zip(1..) {
            let (part, balance) = find(&router, searcher, goal, count == goals.len())?;
            cells.extend(part.steps().iter().filter_map(|step| self.cell(step.to)));
            let budget =
                self.budget.map(|it| Budget { held: Balance { turn: 0, ..balance }, ..it });
            router = self.with(|it| (it.origin, it.budget) = (goal, budget));
        }
        self.follow(cells)
    }

    pub fn route_toward(&self, searcher: &mut Searcher, goal: Goal) -> Result<Route, RouteError> {
        self.route_to(searcher, goal)
            .or_else(|error| self.route_near(searcher, goal, Cost::UNLIMITED, error))
    }

    /// For a goal that had this error: the route to the nearest tile to it, of those within `reach`.
    ///
    /// A unit whose orders have one turn takes the first turn of it, or it would never go round a wall.
    pub fn route_near(
        &self,
        searcher: &mut Searcher,
        goal: Goal,
        reach: Cost,
        error: RouteError,
    ) -> Result<Route, RouteError> {
        let unhurried =
            self.with(|it| (it.limit, it.has_one_turn) = (self.limit.min(reach), false));
        let mut route = unhurried.route_to_nearest(searcher, goal, error)?;
        if self.has_one_turn && route.turns() > 1 {
            let steps = route.steps().iter().take_while(|step| step.turn == 1);
            route = self.follow_goals(steps.map(|step| step.to.into()))?;
        }
        let goal = self.place(self.goal(goal)?);
        let covers_the_goal =
            self.places_under(self.goal(route.end().into())?).any(|at| at == goal);
        Ok(if covers_the_goal { route } else { route.fallen_short() })
    }

    fn route_to_nearest(
        &self,
        searcher: &mut Searcher,
        goal: Goal,
        error: RouteError,
    ) -> Result<Route, RouteError> {
        let (there, goal) = self.find(self.goal(goal)?);
        let gap = |cell| {
            let (floor, under) = self.covered(cell);
            let distances = under.map(|cell| floor.topology.distance(cell, goal));
            distances.filter(|_| floor.board == there.board).min()
        };
        // No tile can be nearer than this, so the search stops at the first.
        let least = [1, 2, 4, 8].into_iter().find_map(|radius: i32| {
            let side = radius + self.mover.footprint.far_corner().abs().max_element();
            let square = (-side..=side).flat_map(|y| (-side..=side).map(move |x| ivec2(x, y)));
            let cells =
                square.filter_map(|it| Some(there.global(there.topology.shifted(goal, it)?)));
            let stops = cells.filter(|&cell| cell == self.origin || self.check_stop(cell).is_ok());
            stops.filter_map(gap).min().filter(|&least| least <= radius as u32)
        });
        self.spread(searcher, (u32::MAX, Sorting::Exact), |cell| {
            let is_a_stop =
                cell == self.origin || cell.index() < self.cell_count() && self.may_stop(cell);
            is_a_stop && least.is_some() && gap(cell) == least
        });
        let stops = searcher.stops();
        let nearest = stops
            .filter_map(|(cell, time)| Some((gap(cell)?, time, self.place(cell).tile, cell)))
            .min();
        Ok(self.route(searcher, nearest.ok_or(error)?.3)?.0)
    }

    /// The best route to a goal that the mover could stop on, and the balance on arrival.
    pub(super) fn route(
        &self,
        searcher: &mut Searcher,
        goal: Cell,
    ) -> Result<(Route, Balance), RouteError> {
        let direct = self.soonest(searcher, goal)?;
        Ok(self.avoid_penalties(searcher, goal, &direct.0).unwrap_or(direct))
    }

    /// The same, with no regard to penalties.
    fn soonest(&self, searcher: &mut Searcher, goal: Cell) -> Result<(Route, Balance), RouteError> {
        let is_limited =
            self.limit != Cost::UNLIMITED || self.turns().is_some() && self.budget.is_some();
        let limit = if is_limited { self.clock(u32::MAX).1 } else { Cost::UNLIMITED };
        match self.path(searcher, goal, self.budget, limit) {
            Ok(path) => self.schedule(path, self.budget),
            Err(Halt::Limit) => Err(RouteError::LimitReached),
            Err(_) => Err(self.explain(searcher, goal)),
        }
    }

    /// Why there is no route, found by lifting one rule after another.
    fn explain(&self, searcher: &mut Searcher, goal: Cell) -> RouteError {
        /// The most cells in a pocket that is searched from within.
        const POCKET: usize = 1000;
        let (others, ends) = (self.crowd.others, [self.origin, goal]);
        let meets_units = others != Others::Ignored
            && self.floors.iter().any(|floor| {
                floor.occupancy.all_holders().any(|it| Some(it.unit) != self.crowd.mover)
            });
        if self.budget.is_none() && !meets_units {
            return RouteError::CutOff;
        }
        let weighs_units = meets_units && self.blame == Blame::Unavoidable;
        // A wave from the goal would cover the map before it paid to get in.
        let is_shut_in = weighs_units
            && on_graph!(&self.agent, |graph| searcher.is_shut_in(graph, ends, POCKET));
        // With no budget, no step ends the turn, of which an endless one has no second.
        let others = if weighs_units { Others::LastResort } else { Others::Ignored };
        let lifted = self.with(|it| (it.budget, it.crowd.others) = (None, others));
        let path =
            lifted.path(searcher, goal, is_shut_in.then_some(Budget::ENDLESS), Cost::UNLIMITED);
        match path {
            Ok(path) => self
                .follow(path.iter().map(|node| node.cell))
                .err()
                .unwrap_or(RouteError::OverBudget),
            Err(_) => RouteError::CutOff,
        }
    }
}
