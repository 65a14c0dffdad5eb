//! The pathfinding system, which turns orders into routes.

use bevy::prelude::*;

use super::{
    Blocker, MoveOutcome, MoveStarted, Order, Routing,
    order::{Sequence, conclude, insert, remove},
};
use crate::{
    board::{Place, Revision},
    pathfinder::{Goal, Pathfinder, Route, RouteError, RouteStep, Scene, Survey},
    search::Ground,
};

/// How often other units may close an order's route without its getting any nearer. Two walkers can
/// mirror each other's detours for ever.
const MAX_SETBACKS: u8 = 8;

pub fn plan_routes(
    orders: Query<(Entity, &Order), Without<Route>>,
    mut paths: Pathfinder,
    survey: Survey,
    mut commands: Commands,
) {
    let mut orders: Vec<_> = orders.iter().filter(|(_, order)| order.outcome.is_none()).collect();
    orders.sort_unstable_by_key(|(_, order)| order.sequence);
    for (unit, order) in orders {
        let plan = match order.routing {
            Routing::Cheapest => {
                paths.route(unit, order.goal).map_err(|error| match (error, order.obstacle) {
                    (
                        RouteError::CutOff | RouteError::GoalImpassable,
                        Some(wall @ Blocker::Terrain(_)),
                    ) => MoveOutcome::Blocked(wall),
                    _ => error.into(),
                })
            }
            Routing::SingleStep => single_step(&survey, unit, order.goal),
        };
        let sequence = order.sequence;
        commands.queue(move |world: &mut World| adopt(world, unit, sequence, plan));
    }
}

fn single_step(survey: &Survey, unit: Entity, goal: Goal) -> Result<Route, MoveOutcome> {
    let scene = survey.scene(unit.into())?;
    let topology = scene.walker.topology();
    let place = |cell| Place::new(scene.board, topology.tile(cell).into());
    let goal = scene.goal(goal)?;
    let (from, to) = (place(scene.origin), place(goal));
    if from == to {
        return Ok(Route::from_steps(from, Vec::new()));
    }
    topology.hop(scene.origin, goal).ok_or(MoveOutcome::NotANeighbor)?;
    match scene.price(from.tile, to.tile) {
        Some(cost) => Ok(Route::from_steps(from, vec![RouteStep { to, cost }])),
        None => Err(MoveOutcome::Blocked(blocker(&scene, to))),
    }
}

/// What forbids a step onto `to`.
pub(super) fn blocker(scene: &Scene, to: Place) -> Blocker {
    match scene.goal(to.into()).and_then(|cell| scene.check_free(cell)) {
        Err(RouteError::Blocked(unit)) => Blocker::Unit(unit),
        _ => Blocker::Terrain(to),
    }
}

fn adopt(world: &mut World, unit: Entity, sequence: Sequence, plan: Result<Route, MoveOutcome>) {
    // An observer of an earlier unit can have changed this one's order.
    let current = |order: &Mut<Order>| order.sequence == sequence && order.outcome.is_none();
    let Some(mut order) = world.get_mut::<Order>(unit).filter(current) else {
        return;
    };
    match plan {
        Ok(route) => {
            let started = MoveStarted { entity: unit, goal: order.goal, cost: route.cost() };
            order.checked = Revision::default();
            let first_route = !std::mem::replace(&mut order.started, true);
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
    let gives_up = order.routing == Routing::SingleStep || order.setbacks > MAX_SETBACKS;
    match obstacle {
        Some(blocker) if gives_up && order.started => {
            conclude(world, unit, MoveOutcome::Blocked(blocker))
        }
        _ => remove::<Route>(world, unit),
    }
}
