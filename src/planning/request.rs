//! The search for one order's route. It reads only plain data, and so runs on any thread.

use std::{cell::Cell as Shared, sync::Arc};

use bevy::prelude::*;

use super::progress::Progress;
use crate::{
    model::{Cost, Goal, RouteError},
    nav::{
        queries::{Blame, Field, Navigator, Route, RouteStep, Router},
        rules::{Others, Turn},
        search::Searcher,
    },
    orders::{Blocker, MoveOutcome, Order, Routing, Sequence, Slot},
};

/// All that an order's next route depends on, besides the boards and the units.
#[derive(PartialEq)]
pub struct Request {
    pub unit: Entity,
    pub sequence: Sequence,
    pub routing: Routing,
    pub destination: Goal,
    pub approach: Option<Approach>,
    /// The board where its first route started, which is that of any waypoint that names none.
    home: Option<Entity>,
    is_jammed: bool,
    obstacle: Option<Blocker>,
}

/// A unit's way to the edge of its group's formation.
pub struct Approach {
    pub goal: Goal,
    /// What the way to the goal costs from that edge.
    pub radius: Cost,
    /// How many units share a flow field, if this one does.
    pub sharers: Option<u32>,
    pub field: Option<Result<Arc<Field>, RouteError>>,
}

impl PartialEq for Approach {
    fn eq(&self, other: &Self) -> bool {
        let key = |it: &Self| {
            (it.goal, it.radius, it.field.clone().map(|it| it.map(|it| Arc::as_ptr(&it))))
        };
        key(self) == key(other)
    }
}

/// How planning asks the plugin for groups about an order that is [`Routing::Gather`].
#[derive(Resource, Clone, Copy)]
pub struct GroupPlanner {
    /// Lays out the formation and makes the flow field, unless another unit's order has.
    pub prepare: fn(&mut World, Entity),
    pub approach: fn(&World, Entity) -> Option<Approach>,
}

pub struct Plan {
    pub route: Route,
    /// What the whole route costs, even once the unit is committed to some of it.
    pub cost: Cost,
    pub is_queuing: bool,
}

impl Request {
    pub fn of(world: &World, unit: Entity) -> Option<Self> {
        let (order, progress) = (world.get::<Order>(unit)?, world.get::<Progress>(unit)?);
        let groups = world.get_resource::<GroupPlanner>();
        Some(Self {
            unit,
            sequence: order.sequence(),
            routing: order.routing().clone(),
            destination: order.destination(),
            approach: groups.and_then(|groups| (groups.approach)(world, unit)),
            home: order.first_board(),
            is_jammed: progress.is_jammed,
            obstacle: progress.obstacle,
        })
    }

    pub fn plan(&self, nav: Navigator, searcher: &mut Searcher) -> Result<Plan, MoveOutcome> {
        let search = self.routing.search(self.unit);
        let search = if self.is_jammed { search.among(Others::Present) } else { search };
        let turn = Shared::new(Turn::This);
        let query = |router: &Router, searcher: &mut _| {
            turn.set(router.crowd.turn);
            self.find_route(router, searcher)
        };
        let route = if self.routing.reroutes() && !self.is_jammed {
            nav.run_behind_walkers(searcher, search, query)
        } else {
            nav.run(searcher, search, query)
        };
        // A unit that others or a new wall keep from its group makes the best of where it can get.
        let is_kept_away = |error| {
            matches!(error, RouteError::Blocked(_))
                || error == RouteError::GoalImpassable && self.home.is_some()
        };
        let route = route.or_else(|error| match self.routing {
            Routing::Gather(_) if is_kept_away(error) => nav.router(search)?.follow([]),
            Routing::Settle(Slot { tile, reach, .. }) => {
                nav.run(searcher, search, |it, searcher| {
                    it.route_near(searcher, tile.into(), reach, error)
                })
            }
            _ => Err(error),
        });
        let route = route.map_err(|error| self.outcome(error))?;
        Ok(Plan { cost: route.cost(), route, is_queuing: turn.get() == Turn::Next })
    }

    fn outcome(&self, error: RouteError) -> MoveOutcome {
        use RouteError::*;
        match (error, self.obstacle) {
            (CutOff | GoalImpassable, Some(wall @ Blocker::Terrain(_))) => {
                MoveOutcome::Blocked(wall)
            }
            (Blocked(_), Some(unit @ Blocker::Unit(_))) if self.is_jammed => {
                MoveOutcome::Blocked(unit)
            }
            // It had a route, and cannot afford the way round what has closed that.
            (LimitReached | OverBudget, Some(blocker)) => MoveOutcome::Blocked(blocker),
            _ => error.into(),
        }
    }

    fn find_route(&self, router: &Router, searcher: &mut Searcher) -> Result<Route, RouteError> {
        let goal = self.destination;
        let to_goal = |tiles: &[Goal]| {
            let tiles = tiles.iter().map(|&tile| Goal { board: tile.board.or(self.home), ..tile });
            tiles.chain([goal]).collect::<Vec<_>>()
        };
        // A jammed unit knows who holds it up, and one of a group settles nearby whoever it is.
        let has_nobody_to_wait_for = self.routing.group().is_some()
            && !router.has_walking_enemies
            && router.floors.iter().all(|floor| floor.occupancy.counts.delayed == 0);
        let blame =
            if self.is_jammed || has_nobody_to_wait_for { Blame::FirstMet } else { router.blame };
        let router = &router.with(|it| it.blame = blame);
        match (&self.routing, &self.approach) {
            (_, Some(approach)) => approach.route(router, searcher),
            (Routing::Via(via), _) if !via.is_empty() => {
                router.route_via(searcher, to_goal(via).into_iter())
            }
            (Routing::Nearest, _) => router.route_toward(searcher, goal),
            (Routing::Exactly(tiles), _) => router.follow_goals(to_goal(tiles)),
            (routing, _) if routing.reroutes() => router.route_to(searcher, goal),
            _ => router.follow_goals([goal]),
        }
    }
}

impl Approach {
    /// It has no steps if the unit is there.
    fn route(&self, router: &Router, searcher: &mut Searcher) -> Result<Route, RouteError> {
        if let Some(field) = self.field.clone().filter(|_| !router.starts_in_a_wall()) {
            let route = field?.route_from(router.place(router.origin))?;
            // A flow field knows nothing of units, points or penalties.
            if let Ok(route) = self.shorten(route, router)
                && router.penalty_of(&route) == Cost::ZERO
            {
                return Ok(route);
            }
        }
        let goal = router.goal(self.goal)?;
        self.shorten(
            router.with(|it| it.open_goal = Some(goal)).route_to(searcher, self.goal)?,
            router,
        )
    }

    /// A route to the goal, as far as the last free tile of those that lead into the formation.
    fn shorten(&self, mut route: Route, router: &Router) -> Result<Route, RouteError> {
        let mut left = Cost::ZERO;
        let starts_outside = |step: &RouteStep| {
            left = left + step.cost;
            left > self.radius
        };
        let outside = route.steps().iter().rposition(starts_outside).map_or(0, |last| last + 1);
        let is_free =
            |step: &RouteStep| router.cell(step.to).is_some_and(|it| router.check_stop(it).is_ok());
        route.truncate(
            route.steps()[..outside].iter().rposition(is_free).map_or(0, |last| last + 1),
        );
        router.recheck(route)
    }
}
