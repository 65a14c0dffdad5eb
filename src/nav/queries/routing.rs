//! Queries that choose among several routes.

use bevy::platform::collections::HashMap;

use super::{navigator::Navigator, route::Route, router::Router};
use crate::{
    model::{Goal, Place, RouteError},
    nav::{
        rules::Search,
        search::{Searcher, Sorting},
    },
};

impl Router<'_> {
    /// The route to whichever goal is reached soonest, or else the error of the first.
    pub fn route_to_any(
        &self,
        searcher: &mut Searcher,
        goals: impl Iterator<Item = Goal>,
    ) -> Result<Route, RouteError> {
        let goals: Vec<_> = goals.map(|goal| self.open_goal(goal)).collect();
        let first = *goals.first().ok_or(RouteError::CutOff)?;
        let ranked =
            goals.iter().enumerate().rev().filter_map(|(rank, goal)| Some((goal.ok()?, rank)));
        let ranks: HashMap<_, _> = ranked.collect();
        self.spread(searcher, (u32::MAX, Sorting::Exact), |cell| {
            ranks.is_empty() || ranks.contains_key(&cell)
        });
        let reached = searcher.stops().filter_map(|(cell, _)| Some((ranks.get(&cell)?, cell)));
        let goal = reached.min().map_or(first, |(_, cell)| Ok(cell))?;
        Ok(self.route(searcher, goal)?.0)
    }
}

impl Navigator<'_> {
    /// What an arrow that follows the cursor becomes when the cursor moves to `tile`.
    pub fn steer(
        self,
        searcher: &mut Searcher,
        search: Search,
        arrow: &Route,
        tile: Goal,
    ) -> Result<Route, RouteError> {
        let search = search.turns(1);
        let mut route =
            |search, goal| self.run(searcher, search, |it, searcher| it.route_to(searcher, goal));
        let (cheapest, router) = (route(search, tile)?, self.router(search)?);
        let follow = |places: &[Place]| router.follow_goals(places.iter().map(|&it| it.into()));
        let (goal, mut places) = (cheapest.end(), Vec::from_iter(arrow.places()));
        if let Some(index) = places.iter().position(|&place| place == goal) {
            places.truncate(index + 1);
        } else if follow(&[&places[..], &[goal]].concat()).is_ok() {
            places.push(goal);
        } else if let Ok(rest) = route(search.at(arrow.end()), goal.into())
            && rest.places().skip(1).all(|place| !places.contains(&place))
        {
            places.extend(rest.places());
        } else {
            return Ok(cheapest);
        }
        Ok(follow(&places).ok().filter(|_| arrow.start() == cheapest.start()).unwrap_or(cheapest))
    }
}
