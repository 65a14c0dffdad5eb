//! The queries that [`Pathfinder`] and [`Snapshot`] share.
//!
//! A trait would do, but a game would have to import it to call them.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::{live::Pathfinder, snapshot::Snapshot};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    model::{Cost, Goal, Place, RouteError, Side, Weapon},
    nav::{
        queries::{Area, Field, MoveRange, Route, Router},
        rules::Search,
        search::Searcher,
    },
};

/// Each type has a `navigator` and a `search`. It passes `mut` if its `search` takes `&mut self`.
macro_rules! queries {
    ($name:ty $(, $mut:ident)?) => { impl $name {
        /// A cheapest route from the search's tile to `goal`. For a unit with [`MovementPoints`], one
        /// that takes the fewest turns and then leaves the most points.
        ///
        /// Of equally good routes it takes the one that, at each tile, keeps its heading, else steps
        /// most directly towards the goal, else takes the first direction clockwise from north.
        #[doc(alias("a_star", "find_path"))]
        pub fn route<'a>(
            &$($mut)? self,
            search: impl Into<Search<'a>>,
            goal: impl Into<Goal>,
        ) -> Result<Route, RouteError> {
            self.run(search.into(), |it, searcher| it.route_to(searcher, goal.into()))
        }

        /// The route that [`MoveTo::new`] would give a unit now. It is [`Self::route`], except that it
        /// leads through units that have orders if they close every other way.
        pub fn preview(
            &$($mut)? self,
            unit: Entity,
            goal: impl Into<Goal>,
        ) -> Result<Route, RouteError> {
            let goal = goal.into();
            let query = |it: &Router, searcher: &mut _| it.route_to(searcher, goal);
            self.search(|nav, searcher| nav.run_behind_walkers(searcher, unit.into(), query))
        }

        /// The best route that visits each of `waypoints` in order, on one running budget. The last is
        /// the goal. Each must be a tile that the unit could stop on.
        pub fn route_via<'a>(
            &$($mut)? self,
            search: impl Into<Search<'a>>,
            waypoints: impl IntoIterator<Item: Into<Goal>>,
        ) -> Result<Route, RouteError> {
            let waypoints = waypoints.into_iter().map(Into::into);
            self.run(search.into(), |it, searcher| it.route_via(searcher, waypoints))
        }

        /// The route to whichever of `goals` is reached soonest. Of equals, the first listed wins.
        ///
        /// If none can be reached, the error is that of the first.
        pub fn route_to_any<'a>(
            &$($mut)? self,
            search: impl Into<Search<'a>>,
            goals: impl IntoIterator<Item: Into<Goal>>,
        ) -> Result<Route, RouteError> {
            let goals = goals.into_iter().map(Into::into);
            self.run(search.into(), |it, searcher| it.route_to_any(searcher, goals))
        }

        /// The route to `goal`, or failing that to the tile that is fewest steps from it over open
        /// ground, and of those the soonest reached. [`Route::falls_short`] says which it is. A big
        /// unit is measured from its nearest tile, and does not fall short of a goal that it covers.
        ///
        /// A unit with [`OneTurnOrders`] gets this turn's part of the whole way.
        pub fn route_toward<'a>(
            &$($mut)? self,
            search: impl Into<Search<'a>>,
            goal: impl Into<Goal>,
        ) -> Result<Route, RouteError> {
            self.run(search.into(), |it, searcher| it.route_toward(searcher, goal.into()))
        }

        /// The route through exactly these tiles, each a step from the one before, with its costs and
        /// turns. It fails on the first step that the rules do not allow.
        pub fn follow<'a>(
            &self,
            search: impl Into<Search<'a>>,
            tiles: impl IntoIterator<Item: Into<Goal>>,
        ) -> Result<Route, RouteError> {
            self.navigator().router(search.into())?.follow_goals(tiles.into_iter().map(Into::into))
        }

        /// An arrow that follows the cursor, as in Fire Emblem: what `arrow` becomes when the cursor
        /// moves to `tile`. It always ends this turn.
        ///
        /// A tile on the arrow cuts it back. Another extends it, if the points allow and it does not
        /// cross itself, and otherwise gives the cheapest route. For a tile out of range this fails, and
        /// the arrow should stay as it is.
        pub fn steer<'a>(
            &$($mut)? self,
            search: impl Into<Search<'a>>,
            arrow: &Route,
            tile: impl Into<Goal>,
        ) -> Result<Route, RouteError> {
            self.search(|nav, searcher| nav.steer(searcher, search.into(), arrow, tile.into()))
        }

        /// Every tile where the unit can stop this turn. Without [`MovementPoints`] or a
        /// [`Search::limit`], that is every tile that it can reach at all.
        pub fn range<'a>(
            &$($mut)? self,
            search: impl Into<Search<'a>>,
        ) -> Result<MoveRange, RouteError> {
            self.run(search.into(), |it, searcher| Ok(it.range(searcher)))
        }

        /// A flow field: the distance from every tile *to* the search's tile, within its limit.
        ///
        /// A unit on that tile does not block it, so `paths.field(hero)` leads to the hero.
        #[doc(alias("flow_field", "dijkstra_map"))]
        pub fn field<'a>(
            &$($mut)? self,
            search: impl Into<Search<'a>>,
        ) -> Result<Field, RouteError> {
            self.search(|nav, searcher| nav.field(searcher, search.into(), None))
        }

        /// Like [`Self::field`], but stops at the distance of `tile`.
        pub fn field_until<'a>(
            &$($mut)? self,
            search: impl Into<Search<'a>>,
            tile: impl Into<Goal>,
        ) -> Result<Field, RouteError> {
            self.search(|nav, searcher| nav.field(searcher, search.into(), Some(tile.into())))
        }

        /// The tiles of the range from which a weapon hits `target`, with their costs, cheapest first.
        pub fn attack_positions<'a>(
            &$($mut)? self,
            search: impl Into<Search<'a>>,
            weapon: Weapon,
            target: impl Into<Goal>,
        ) -> Result<Vec<(Place, Cost)>, RouteError> {
            let target = target.into();
            self.run(search.into(), |it, searcher| it.attack_positions(searcher, weapon, target))
        }

        /// The attack range: every tile that a weapon hits from some tile of the move range.
        #[doc(alias = "attack_range")]
        pub fn reach<'a>(
            &$($mut)? self,
            search: impl Into<Search<'a>>,
            weapon: Weapon,
        ) -> Result<Area, RouteError> {
            self.search(|nav, searcher| nav.attack_range(searcher, [(search.into(), weapon)]))
        }

        /// Every tile that an enemy of `side` can hit next turn with its [`Weapon`], on its full points.
        ///
        /// It uses only what that side knows: nothing of a [`Hidden`] unit or a tile in [`Fog`] shows.
        /// A disabled unit threatens nothing.
        #[doc(alias = "threat_range")]
        pub fn danger_zone(&$($mut)? self, side: Side) -> Area {
            self.search(|nav, searcher| nav.danger_zone(searcher, side))
        }

        /// The tile one step from the search's tile that lies most nearly in `direction`, as the map is
        /// drawn before its own transform. It may be impassable. Ties go clockwise.
        ///
        /// This turns a key or a stick into a tile, on any kind of map.
        pub fn neighbor<'a>(
            &self,
            search: impl Into<Search<'a>>,
            direction: Dir2,
        ) -> Option<TilePos> {
            let it = self.navigator().router(search.into()).ok()?;
            let next = it.floors[0].topology.toward(it.origin, Rot2::degrees(-1.0) * *direction)?;
            Some(it.place(next).tile)
        }

        /// How many steps apart two tiles of one board are over open ground.
        pub fn distance(&self, a: Place, b: Place) -> Option<u32> {
            self.navigator().distance(a, b)
        }

        /// The units that stand on a tile, hidden or not.
        pub fn units_at(&self, place: Place) -> impl Iterator<Item = Entity> {
            self.navigator().units_at(place)
        }

        /// Whether a side knows where a unit is: see [`Hidden`].
        pub fn is_seen_by(&self, unit: Entity, side: Side) -> bool {
            self.navigator().is_seen_by(unit, side)
        }

        fn run<T>(
            &$($mut)? self,
            search: Search,
            query: impl FnOnce(&Router, &mut Searcher) -> Result<T, RouteError>,
        ) -> Result<T, RouteError> {
            self.search(|nav, searcher| nav.run(searcher, search, query))
        }
    }};
}

queries!(Pathfinder<'_, '_>, mut);
queries!(Snapshot);
