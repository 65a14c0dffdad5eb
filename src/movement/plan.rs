//! The pathfinding system, which turns orders into routes.

use bevy::prelude::*;

use super::{
    AwaitingTurn, Blocker, MoveOutcome, MoveStarted, Order, Routing,
    leg::Leg,
    order::{Sequence, conclude, insert, remove},
    swap,
};
use crate::{
    board::Revision,
    pathfinder::{Goal, Pathfinder, Route, RouteError, Search},
    rules::Manner,
    search::Cost,
    unit::{MovementPoints, OneTurnOrders},
};

/// How often other units may close an order's route without its getting any nearer. Two walkers can
/// mirror each other's detours for ever.
const MAX_SETBACKS: u8 = 8;
/// How many walkers a route may count on to be out of its way by the time that it gets there.
const MAX_WALKERS_AHEAD: usize = 8;

pub(super) struct Plan {
    pub route: Route,
    /// What the whole route costs, even once the unit is committed to some of it.
    cost: Cost,
    checked: (Revision, Option<MovementPoints>),
}

impl Plan {
    pub fn new(route: Route, checked: (Revision, Option<MovementPoints>)) -> Self {
        Self { cost: route.cost(), route, checked }
    }
}

pub fn plan_routes(
    orders: Query<
        (Entity, &Order, Option<&MovementPoints>, Has<OneTurnOrders>),
        (Without<Route>, Without<AwaitingTurn>),
    >,
    walkers: Query<(), Or<(With<Order>, With<Leg>)>>,
    mut paths: Pathfinder,
    mut commands: Commands,
) {
    let mut orders: Vec<_> =
        orders.iter().filter(|(_, order, ..)| order.outcome.is_none()).collect();
    orders.sort_unstable_by_key(|(_, order, ..)| order.sequence);
    for (unit, order, points, one_turn) in orders {
        if let Routing::Swap(partner) = order.routing {
            commands.queue(move |world: &mut World| swap::try_to_begin(world, [unit, partner]));
            continue;
        }
        // Where only walkers are in the way, the unit sets off behind them. One that has a single
        // turn would risk its points.
        let mut ahead = Vec::new();
        let route = loop {
            match find_route(&mut paths, order.search(unit).ignoring(&ahead), order) {
                Err(RouteError::Blocked(by))
                    if order.routing.reroutes()
                        && !one_turn
                        && walkers.contains(by)
                        && ahead.len() < MAX_WALKERS_AHEAD =>
                {
                    ahead.push(by);
                }
                route => break route,
            }
        };
        if route == Err(crate::board::BoardError::Loading.into()) {
            continue;
        }
        let checked = (paths.survey.changes.revision(), points.copied());
        let plan = route.map(|route| Plan::new(route, checked)).map_err(|error| {
            match (error, order.obstacle) {
                (
                    RouteError::CutOff | RouteError::GoalImpassable,
                    Some(wall @ Blocker::Terrain(_)),
                ) => MoveOutcome::Blocked(wall),
                _ => error.into(),
            }
        });
        let sequence = order.sequence;
        commands.queue(move |world: &mut World| adopt(world, unit, sequence, plan));
    }
}

fn find_route(paths: &mut Pathfinder, search: Search, order: &Order) -> Result<Route, RouteError> {
    let goal = order.resolve(order.goal);
    let to_goal = |tiles: &[Goal]| {
        tiles.iter().map(|&tile| order.resolve(tile)).chain([goal]).collect::<Vec<_>>()
    };
    match &order.routing {
        Routing::Via(waypoints) if waypoints.is_empty() => paths.route(search, goal),
        Routing::Via(waypoints) => paths.route_via(search, to_goal(waypoints)),
        Routing::Nearest => paths.route_toward(search, goal),
        Routing::Exactly(tiles) => paths.follow(search, to_goal(tiles)),
        Routing::Shove | Routing::Swap(_) => paths.follow(search, [goal]),
        Routing::Teleport => {
            let mut outlook = paths.survey.outlook(search)?;
            outlook.manner = Manner::Teleporting;
            outlook.follow([outlook.goal(goal)?])
        }
    }
}

pub(super) fn adopt(
    world: &mut World,
    unit: Entity,
    sequence: Sequence,
    plan: Result<Plan, MoveOutcome>,
) {
    // An observer of an earlier unit can have changed this one's order.
    let current = |order: &Mut<Order>| order.sequence == sequence && order.outcome.is_none();
    let Some(mut order) = world.get_mut::<Order>(unit).filter(current) else {
        return;
    };
    match plan {
        Ok(Plan { route, cost, checked }) => {
            let started = MoveStarted { entity: unit, goal: order.goal, cost };
            order.checked = Some(checked);
            let first_route = order.began_on.is_none();
            order.began_on.get_or_insert(route.start().board);
            order.reach(route.start());
            insert(world, unit, route);
            if first_route {
                world.trigger(started);
            }
        }
        Err(outcome) => conclude(world, unit, outcome),
    }
}

/// Drops a unit's route, so that the next tick plans another, or gives up on its order.
pub(super) fn replan(world: &mut World, unit: Entity, obstacle: Option<Blocker>) {
    let left = world.get::<Route>(unit).map(Route::cost);
    let Some(mut order) = world.get_mut::<Order>(unit) else {
        return;
    };
    order.obstacle = obstacle;
    if let (Some(Blocker::Unit(_)), Some(left)) = (obstacle, left) {
        order.setbacks = if left < order.closest { 0 } else { order.setbacks + 1 };
        order.closest = order.closest.min(left);
    }
    let gives_up = order.began_on.is_some()
        && (!order.routing.reroutes() && order.routing != Routing::Teleport
            || order.setbacks > MAX_SETBACKS);
    match obstacle {
        Some(blocker) if gives_up => conclude(world, unit, MoveOutcome::Blocked(blocker)),
        _ => remove::<Route>(world, unit),
    }
}
