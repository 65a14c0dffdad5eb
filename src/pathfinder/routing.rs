//! Queries that give a route.

use bevy::platform::collections::HashMap;

use super::{Goal, Outlook, Pathfinder, Route, RouteError, Search};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    rules::{Manner, Others},
    search::{Budget, Cell, Cost, Halt, Purse, Searcher},
};

impl Pathfinder<'_, '_> {
    /// A cheapest route from the search's tile to `goal`. For a unit with [`MovementPoints`], one
    /// that takes the fewest turns and then leaves the most points.
    ///
    /// Of equally good routes it takes the one that, at each tile, keeps its heading, else steps
    /// most directly towards the goal, else takes the first direction clockwise from north.
    pub fn route<'a>(
        &mut self,
        search: impl Into<Search<'a>>,
        goal: impl Into<Goal>,
    ) -> Result<Route, RouteError> {
        self.run(search.into(), |outlook, searcher| {
            let goal = outlook.open_goal(goal.into())?;
            Ok(outlook.route(searcher, goal)?.0)
        })
    }

    /// The best route that visits each of `waypoints` in order, on one running budget. The last is
    /// the goal. Each must be a tile that the unit could stop on.
    pub fn route_via<'a>(
        &mut self,
        search: impl Into<Search<'a>>,
        waypoints: impl IntoIterator<Item: Into<Goal>>,
    ) -> Result<Route, RouteError> {
        self.run(search.into(), |outlook, searcher| {
            let (origin, budget) = (outlook.origin, outlook.budget);
            let mut cells = Vec::new();
            for waypoint in waypoints {
                let goal = outlook.open_goal(waypoint.into())?;
                let (part, purse) = outlook.route(searcher, goal)?;
                cells.extend(part.steps().iter().filter_map(|step| outlook.cell(step.to)));
                outlook.origin = goal;
                outlook.budget =
                    budget.map(|budget| Budget { held: Purse { turn: 0, ..purse }, ..budget });
            }
            (outlook.origin, outlook.budget) = (origin, budget);
            outlook.follow(cells)
        })
    }

    /// The route to whichever of `goals` is reached soonest. Of equals, the first listed wins.
    ///
    /// If none can be reached, the error is that of the first.
    pub fn route_to_any<'a>(
        &mut self,
        search: impl Into<Search<'a>>,
        goals: impl IntoIterator<Item: Into<Goal>>,
    ) -> Result<Route, RouteError> {
        self.run(search.into(), |outlook, searcher| {
            let goals: Vec<_> =
                goals.into_iter().map(|goal| outlook.open_goal(goal.into())).collect();
            let first = *goals.first().ok_or(RouteError::CutOff)?;
            let ranked =
                goals.iter().enumerate().rev().filter_map(|(rank, goal)| Some((goal.ok()?, rank)));
            let ranks: HashMap<_, _> = ranked.collect();
            outlook
                .spread(searcher, u32::MAX, |cell| ranks.is_empty() || ranks.contains_key(&cell));
            let nearest = searcher
                .stops()
                .filter_map(|(cell, _)| Some((ranks.get(&cell)?, cell)))
                .min_by_key(|&(rank, _)| rank);
            let goal = nearest.map_or(first, |(_, cell)| Ok(cell))?;
            Ok(outlook.route(searcher, goal)?.0)
        })
    }

    /// The route to `goal`, or failing that to the tile that is fewest steps from it over open
    /// ground, and of those the soonest reached. [`Route::falls_short`] says which it is.
    pub fn route_toward<'a>(
        &mut self,
        search: impl Into<Search<'a>>,
        goal: impl Into<Goal>,
    ) -> Result<Route, RouteError> {
        self.run(search.into(), |outlook, searcher| {
            let goal = goal.into();
            let error = match outlook.open_goal(goal).and_then(|goal| outlook.route(searcher, goal))
            {
                Ok((route, _)) => return Ok(route),
                Err(error) => error,
            };
            let (floor, goal) = outlook.find(outlook.goal(goal)?);
            outlook.spread(searcher, u32::MAX, |_| false);
            let on_its_floor =
                searcher.stops().filter(|&(cell, _)| outlook.find(cell).0.board == floor.board);
            let nearest = on_its_floor.min_by_key(|&(cell, time)| {
                let here = outlook.find(cell).1;
                (floor.topology.distance(here, goal), time, floor.place(here).tile)
            });
            let (route, _) = outlook.route(searcher, nearest.ok_or(error)?.0)?;
            Ok(route.fallen_short())
        })
    }

    /// The route through exactly these tiles, each a step from the one before, with its costs and
    /// turns. It fails on the first step that the rules do not allow.
    pub fn follow<'a>(
        &self,
        search: impl Into<Search<'a>>,
        tiles: impl IntoIterator<Item: Into<Goal>>,
    ) -> Result<Route, RouteError> {
        let outlook = self.survey.outlook(search.into())?;
        let cells: Result<Vec<_>, _> =
            tiles.into_iter().map(|tile| outlook.goal(tile.into())).collect();
        outlook.follow(cells?)
    }

    /// An arrow that follows the cursor, as in Fire Emblem: what `arrow` becomes when the cursor
    /// moves to `tile`. It always ends this turn.
    ///
    /// A tile on the arrow cuts it back. Another extends it, if the points allow and it does not
    /// cross itself, and otherwise gives the cheapest route. For a tile out of range this fails, and
    /// the arrow should stay as it is.
    pub fn steer<'a>(
        &mut self,
        search: impl Into<Search<'a>>,
        arrow: &Route,
        tile: impl Into<Goal>,
    ) -> Result<Route, RouteError> {
        let search = search.into().turns(1);
        let cheapest = self.route(search, tile)?;
        let goal = cheapest.end();
        let mut places: Vec<_> = arrow.places().collect();
        if let Some(index) = places.iter().position(|&place| place == goal) {
            places.truncate(index + 1);
        } else if self.follow(search, places.iter().copied().chain([goal])).is_ok() {
            places.push(goal);
        } else if let Ok(rest) = self.route(search.at(arrow.end()), goal)
            && rest.places().skip(1).all(|place| !places.contains(&place))
        {
            places.extend(rest.places());
        } else {
            return Ok(cheapest);
        }
        let steered =
            self.follow(search, places).ok().filter(|_| arrow.start() == cheapest.start());
        Ok(steered.unwrap_or(cheapest))
    }
}

impl Outlook<'_> {
    /// The best route to a goal that the mover could stop on, and the purse on arrival.
    fn route(&mut self, searcher: &mut Searcher, goal: Cell) -> Result<(Route, Purse), RouteError> {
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
        let others = self.crowd.others;
        let meets_units = others != Others::Ignored
            && self.floors.iter().any(|floor| floor.grid.is_held_by_other_than(self.crowd.mover));
        if self.budget.is_none() && !meets_units {
            return RouteError::CutOff;
        }
        self.crowd.others = if meets_units { Others::LastResort } else { others };
        let trail = self.trail(searcher, goal, None, Cost::UNLIMITED);
        self.crowd.others = others;
        match trail {
            Ok(trail) => self
                .follow(trail.iter().map(|stride| stride.cell))
                .err()
                .unwrap_or(RouteError::OverBudget),
            Err(_) => RouteError::CutOff,
        }
    }
}
