//! Queries that give a route.

use bevy::{ecs::entity::Entity, platform::collections::HashMap};

use super::{Goal, Outlook, Pathfinder, Route, RouteError, Search};
#[cfg(doc)]
use crate::prelude::*;
use crate::search::Sorting;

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
        self.run(search.into(), |outlook, searcher| outlook.route_to(searcher, goal.into()))
    }

    /// The route that [`MoveTo::new`] would give a unit now. It is [`Self::route`], except that it
    /// leads through units that have orders if they close every other way.
    pub fn preview(&mut self, unit: Entity, goal: impl Into<Goal>) -> Result<Route, RouteError> {
        let goal = goal.into();
        let query = |outlook: &mut Outlook, searcher: &mut _| outlook.route_to(searcher, goal);
        self.survey.run_behind_walkers(&mut self.searcher, unit, unit.into(), query)
    }

    /// The best route that visits each of `waypoints` in order, on one running budget. The last is
    /// the goal. Each must be a tile that the unit could stop on.
    pub fn route_via<'a>(
        &mut self,
        search: impl Into<Search<'a>>,
        waypoints: impl IntoIterator<Item: Into<Goal>>,
    ) -> Result<Route, RouteError> {
        self.run(search.into(), |outlook, searcher| {
            outlook.route_via(searcher, waypoints.into_iter().map(Into::into))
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
            outlook.spread(searcher, (u32::MAX, Sorting::Exact), |cell| {
                ranks.is_empty() || ranks.contains_key(&cell)
            });
            let nearest = searcher
                .stops()
                .filter_map(|(cell, _)| Some((ranks.get(&cell)?, cell)))
                .min_by_key(|&(rank, _)| rank);
            let goal = nearest.map_or(first, |(_, cell)| Ok(cell))?;
            Ok(outlook.route(searcher, goal)?.0)
        })
    }

    /// The route to `goal`, or failing that to the tile that is fewest steps from it over open
    /// ground, and of those the soonest reached. [`Route::falls_short`] says which it is. A big
    /// unit is measured from its nearest tile, and does not fall short of a goal that it covers.
    ///
    /// A unit with [`OneTurnOrders`] gets this turn's part of the whole way.
    pub fn route_toward<'a>(
        &mut self,
        search: impl Into<Search<'a>>,
        goal: impl Into<Goal>,
    ) -> Result<Route, RouteError> {
        self.run(search.into(), |outlook, searcher| outlook.route_toward(searcher, goal.into()))
    }

    /// The route through exactly these tiles, each a step from the one before, with its costs and
    /// turns. It fails on the first step that the rules do not allow.
    pub fn follow<'a>(
        &self,
        search: impl Into<Search<'a>>,
        tiles: impl IntoIterator<Item: Into<Goal>>,
    ) -> Result<Route, RouteError> {
        self.survey.outlook(search.into())?.follow_goals(tiles.into_iter().map(Into::into))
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
