//! Plans the orders that are due, and gives them their routes.

use std::cmp::Reverse;

use bevy::{
    prelude::*,
    tasks::{ComputeTaskPool, ParallelSliceMut, TaskPool},
};

use super::{
    background::Background,
    budget::due_orders,
    progress::{Conditions, Progress},
    request::{GroupPlanner, Plan, Request},
};
use crate::{
    board::{Nav, navigator},
    orders::{MoveOutcome, MoveStarted, Order, Routing, Sequence, conclude, set_route},
};

/// It is the turn of an order to swap. That has no plan of its own, since its two units set off together.
#[derive(Event)]
pub struct SwapDue(pub [Entity; 2]);

pub fn plan_routes(world: &mut World) {
    let (mut due, has_backlog) = world.run_system_cached(due_orders).unwrap_or_default();
    if let Some(&GroupPlanner { prepare, approach }) = world.get_resource() {
        for request in due.iter_mut().filter(|request| request.approach.is_some()) {
            prepare(world, request.unit);
            request.approach = approach(world, request.unit);
        }
    }
    let mut plans = Background::collect(world, &due);
    world.resource_mut::<Background>().has_backlog = has_backlog;
    search_all(world, &due, &mut plans);
    // An observer of one unit can change what the next was planned under.
    let conditions: Vec<_> = due.iter().map(|it| Conditions::of(world, it.unit)).collect();
    for ((Request { unit, sequence, routing, .. }, plan), checked) in
        due.into_iter().zip(plans).zip(conditions)
    {
        match (routing, plan) {
            (Routing::Swap(partner), _) => world.trigger(SwapDue([unit, partner])),
            (_, Some(plan)) => adopt(world, (unit, sequence), plan, checked),
            (_, None) => {}
        }
        world.flush();
    }
}

/// Fills in the plans that are missing, on all threads.
fn search_all(world: &World, due: &[Request], plans: &mut [Option<Result<Plan, MoveOutcome>>]) {
    let (nav, searchers) = (navigator(world), &world.resource::<Nav>().searchers);
    let missing =
        due.iter().zip(plans).filter(|(it, plan)| plan.is_none() && !it.routing.is_swap());
    let mut missing: Vec<_> = missing.collect();
    let search = |_, batch: &mut [(&Request, &mut Option<_>)]| {
        searchers.with(|searcher| {
            batch.iter_mut().for_each(|(request, plan)| **plan = Some(request.plan(nav, searcher)));
        });
    };
    match missing.len() {
        0 => {}
        1 => search(0, &mut missing),
        count => {
            // The longest first, so that no thread is left with one at the end.
            missing.sort_by_cached_key(|(request, _)| Reverse(request.work(nav)));
            let pool = ComputeTaskPool::get_or_init(TaskPool::new);
            missing.par_chunk_map_mut(pool, count.div_ceil(16 * (pool.thread_num() + 1)), search);
        }
    }
}

/// Gives a unit a new route, outside the tick's budget.
pub fn plan_now(world: &mut World, unit: Entity) {
    let Some(request) = Request::of(world, unit) else { return };
    let plan = world.resource::<Nav>().searchers.with(|it| request.plan(navigator(world), it));
    adopt(world, (unit, request.sequence), plan, Conditions::of(world, unit));
}

/// Gives an order its route or ends it, unless an observer has changed the order meanwhile.
pub fn adopt(
    world: &mut World,
    (unit, sequence): (Entity, Sequence),
    plan: Result<Plan, MoveOutcome>,
    checked: Option<Conditions>,
) {
    let Some(mut order) = world.get_mut::<Order>(unit).filter(|it| it.is_still(sequence)) else {
        return;
    };
    let goal = order.own_goal();
    order.stop_waiting();
    let Plan { route, cost, is_queuing } = match plan {
        Ok(plan) => plan,
        Err(outcome) => return conclude(world, unit, outcome),
    };
    if let Some(mut progress) = world.get_mut::<Progress>(unit) {
        (progress.checked, progress.is_jammed, progress.is_queuing) = (checked, false, is_queuing);
        if !sequence.is_return() {
            progress.timer = default();
        }
    }
    if set_route(world, unit, route) {
        world.trigger(MoveStarted { entity: unit, goal, cost });
    }
}
