//! Chooses a route: by the rules, then by penalties, and says why if there is none.

use super::{Goal, Outlook, Route, RouteError};
use crate::{
    rules::{Manner, Others, on_ground},
    search::{Budget, Cell, Cost, Halt, Purse, Searcher, Sorting},
};

/// The unit that an error names, when units close every route.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blame {
    /// The first on the route that crosses the fewest units. If both ends are shut in, finding it
    /// takes a search of the whole map.
    Unavoidable,
    /// The first on the route that ignores them.
    FirstMet,
}

impl Outlook<'_> {
    pub fn route_to(&mut self, searcher: &mut Searcher, goal: Goal) -> Result<Route, RouteError> {
        let goal = self.open_goal(goal)?;
        Ok(self.route(searcher, goal)?.0)
    }

    pub fn route_via(
        &mut self,
        searcher: &mut Searcher,
        waypoints: impl Iterator<Item = Goal>,
    ) -> Result<Route, RouteError> {
        let (origin, budget) = (self.origin, self.budget);
        let mut cells = Vec::new();
        for waypoint in waypoints {
            let goal = self.open_goal(waypoint)?;
            let (part, purse) = self.route(searcher, goal)?;
            cells.extend(part.steps().iter().filter_map(|step| self.cell(step.to)));
            self.origin = goal;
            self.budget =
                budget.map(|budget| Budget { held: Purse { turn: 0, ..purse }, ..budget });
        }
        (self.origin, self.budget) = (origin, budget);
        self.follow(cells)
    }

    pub fn route_toward(
        &mut self,
        searcher: &mut Searcher,
        goal: Goal,
    ) -> Result<Route, RouteError> {
        self.route_to(searcher, goal)
            .or_else(|error| self.route_near(searcher, goal, Cost::UNLIMITED, error))
    }

    /// For a goal that had this error: the route to the nearest tile to it, of those within `reach`.
    pub fn route_near(
        &mut self,
        searcher: &mut Searcher,
        goal: Goal,
        reach: Cost,
        error: RouteError,
    ) -> Result<Route, RouteError> {
        self.limit = self.limit.min(reach);
        let (floor, goal) = self.find(self.goal(goal)?);
        self.spread(searcher, (u32::MAX, Sorting::Rough), |_| false);
        let on_its_floor =
            searcher.stops().filter(|&(cell, _)| self.find(cell).0.board == floor.board);
        let nearest = on_its_floor.min_by_key(|&(cell, time)| {
            let here = self.find(cell).1;
            (floor.topology.distance(here, goal), time, floor.place(here).tile)
        });
        let (route, _) = self.route(searcher, nearest.ok_or(error)?.0)?;
        Ok(route.fallen_short())
    }

    /// The best route to a goal that the mover could stop on, and the purse on arrival.
    pub(super) fn route(
        &mut self,
        searcher: &mut Searcher,
        goal: Cell,
    ) -> Result<(Route, Purse), RouteError> {
        let is_limited =
            self.limit != Cost::UNLIMITED || self.turns.is_some() && self.budget.is_some();
        let limit = if is_limited { self.clock(u32::MAX).1 } else { Cost::UNLIMITED };
        let best = match self.trail(searcher, goal, self.budget, limit) {
            Ok(trail) => self.schedule(trail, self.budget)?,
            Err(Halt::Limit) => return Err(RouteError::LimitReached),
            Err(_) => return Err(self.explain(searcher, goal)),
        };
        Ok(if self.has_penalties() {
            self.detour(searcher, goal, &best.0).unwrap_or(best)
        } else {
            best
        })
    }

    /// The route of least cost plus penalty, if it takes no more turns than `direct`.
    fn detour(
        &mut self,
        searcher: &mut Searcher,
        goal: Cell,
        direct: &Route,
    ) -> Option<(Route, Purse)> {
        self.manner = Manner::WeighingPenalties;
        let trail = self.trail(searcher, goal, None, Cost::UNLIMITED);
        self.manner = Manner::Walking;
        let detour = self.price(trail.ok()?.iter().map(|stride| stride.cell)).ok()?;
        (detour.0.turns() <= direct.turns()).then_some(detour)
    }

    /// Why there is no route, found by lifting one rule after another.
    fn explain(&mut self, searcher: &mut Searcher, goal: Cell) -> RouteError {
        /// The most cells in a pocket that is searched from within.
        const POCKET: usize = 1000;
        let (others, ends) = (self.crowd.others, [self.origin, goal]);
        let meets_units = others != Others::Ignored
            && self.floors.iter().any(|floor| floor.grid.is_held_by_other_than(self.crowd.mover));
        if self.budget.is_none() && !meets_units {
            return RouteError::CutOff;
        }
        let weighs_units = meets_units && self.blame == Blame::Unavoidable;
        // A wave from the goal would cover the map before it paid to get in.
        let is_shut_in = weighs_units
            && on_ground!(&self.scene, |ground| searcher.is_shut_in(ground, ends, POCKET));
        // With no budget, no step ends the turn, of which an endless one has no second.
        let budget = self.budget.take();
        self.crowd.others = if weighs_units { Others::LastResort } else { Others::Ignored };
        let from_within = is_shut_in.then_some(Budget::ENDLESS);
        let trail = self.trail(searcher, goal, from_within, Cost::UNLIMITED);
        (self.crowd.others, self.budget) = (others, budget);
        match trail {
            Ok(trail) => self
                .follow(trail.iter().map(|stride| stride.cell))
                .err()
                .unwrap_or(RouteError::OverBudget),
            Err(_) => RouteError::CutOff,
        }
    }
}
