//! The pathfinding system, which turns orders into routes.

use std::cmp::Reverse;

use bevy::{
    ecs::{query::QueryData, system::NonSendMarker},
    prelude::*,
    tasks::{ComputeTaskPool, ParallelSlice, TaskPool},
    utils::Parallel,
};

use super::{
    AwaitingTurn, Blocker, MoveOutcome, MoveStarted, Order,
    edit::{insert, remove},
    group::Muster,
    move_to::Routing,
    order::conclude,
    sequence::{OrdersGiven, Sequence},
    share::Share,
    swap,
};
use crate::{
    board::{BoardError, Revision},
    pathfinder::{Goal, Outlook, Route, RouteError, Survey},
    rules::{Manner, on_ground},
    search::{Cost, Searcher},
    unit::MovementPoints,
};

/// How often other units may close an order's route without its getting any nearer. Two walkers can
/// mirror each other's detours for ever.
const MAX_SETBACKS: u8 = 8;
/// How far round its group a unit looks for a place, past the width of the group's ground.
const GROUP_MARGIN: Cost = Cost::new(16);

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

#[derive(QueryData)]
pub struct Pending {
    pub entity: Entity,
    pub order: &'static Order,
    points: Option<&'static MovementPoints>,
}

/// It runs on the main thread, which then plans too. With two cores, the pool has only one.
pub fn plan_routes(
    orders: Query<Pending, (Without<Route>, Without<AwaitingTurn>)>,
    survey: Survey,
    (mut muster, mut given, _): (Muster, ResMut<OrdersGiven>, NonSendMarker),
    searchers: Local<Parallel<Searcher>>,
    mut commands: Commands,
) {
    if given.take_rush() {
        return;
    }
    let mut pending: Vec<_> = orders.iter().filter(|it| it.order.outcome.is_none()).collect();
    pending.sort_by_cached_key(|it| it.order.sequence);
    muster.forget_stale_fields(&survey, &pending);

    let (mut due, mut room, mut is_spreading) = (Vec::new(), Share::TICK, false);
    for it in &pending {
        if is_spreading && muster.is_waiting(it.order) {
            continue;
        }
        let outlook = survey.outlook(it.order.search(it.entity));
        if matches!(outlook, Err(RouteError::Board(BoardError::Loading))) {
            continue;
        }
        let (share, is_first) =
            (Share::of(it.order, outlook.as_ref().ok(), &muster), room == Share::TICK);
        if !room.spend(share) && !is_first {
            break;
        }
        muster.prepare(it, &pending, &survey, &mut searchers.borrow_local_mut());
        if muster.is_waiting(it.order) {
            is_spreading = true;
        } else {
            due.push((share, it));
        }
    }
    // The longest first, so that no thread is left with one at the end.
    due.sort_by_key(|&(share, _)| Reverse(share));

    let plan_all = |_, batch: &[(Share, &PendingItem)]| -> Vec<_> {
        let searcher = &mut searchers.borrow_local_mut();
        batch.iter().map(|(_, it)| plan(it, (&survey, searcher), &muster)).collect()
    };
    let plans = if due.len() > 1 {
        let pool = ComputeTaskPool::get_or_init(TaskPool::new);
        due.par_chunk_map(pool, due.len().div_ceil(16 * (pool.thread_num() + 1)), plan_all)
    } else {
        vec![plan_all(0, &due)]
    };
    let mut plans: Vec<_> =
        due.into_iter().map(|(_, it)| it).zip(plans.into_iter().flatten()).collect();
    plans.sort_by_key(|(it, _)| it.order.sequence);
    for (it, plan) in plans {
        let (unit, sequence) = (it.entity, it.order.sequence);
        match (&it.order.routing, plan) {
            (_, Some(plan)) => {
                commands.queue(move |world: &mut World| adopt(world, unit, sequence, plan));
            }
            (&Routing::Swap(partner), None) => {
                commands.queue(move |world: &mut World| swap::try_to_begin(world, [unit, partner]));
            }
            _ => {}
        }
    }
}

/// Gives a unit a new route, outside the tick's share.
pub(super) fn plan_now(world: &mut World, unit: Entity) {
    fn plan_one(
        In(unit): In<Entity>,
        orders: Query<Pending>,
        (survey, muster): (Survey, Muster),
        mut searcher: Local<Searcher>,
    ) -> Option<(Sequence, Result<Plan, MoveOutcome>)> {
        let it = orders.get(unit).ok()?;
        Some((it.order.sequence, plan(&it, (&survey, &mut searcher), &muster)?))
    }
    if let Ok(Some((sequence, plan))) = world.run_system_cached_with(plan_one, unit) {
        adopt(world, unit, sequence, plan);
    }
}

/// A swap has no plan of its own, since its two units set off together.
fn plan(
    &PendingItem { entity: unit, order, points }: &PendingItem,
    (survey, searcher): (&Survey, &mut Searcher),
    muster: &Muster,
) -> Option<Result<Plan, MoveOutcome>> {
    if let Routing::Swap(_) = order.routing {
        return None;
    }
    let search = order.search(unit);
    let search = if order.jammed { search.among_present_units() } else { search };
    let query = |outlook: &mut Outlook, searcher: &mut _| {
        find_route(outlook, searcher, (unit, order), muster)
    };
    let route = if order.routing.reroutes() && !order.jammed {
        survey.run_behind_walkers(searcher, unit, search, query)
    } else {
        survey.run(searcher, search, query)
    };
    // A unit that others keep from its group makes the best of where it can get.
    let route = match (route, &order.routing) {
        (Err(RouteError::Blocked(_)), Routing::Gather(_)) => {
            survey.outlook(search).and_then(|it| it.follow([]))
        }
        (Err(_), &Routing::Settle { tile, radius, .. }) => {
            survey.run(searcher, search, |outlook, searcher| {
                outlook.route_toward(searcher, tile.into(), radius + radius + GROUP_MARGIN)
            })
        }
        (route, _) => route,
    };
    let checked = survey.changes.revision_for(points.copied());
    Some(route.map(|route| Plan::new(route, checked)).map_err(|error| {
        match (error, order.obstacle) {
            (RouteError::CutOff | RouteError::GoalImpassable, Some(wall @ Blocker::Terrain(_))) => {
                MoveOutcome::Blocked(wall)
            }
            _ => error.into(),
        }
    }))
}

fn find_route(
    outlook: &mut Outlook,
    searcher: &mut Searcher,
    (unit, order): (Entity, &Order),
    muster: &Muster,
) -> Result<Route, RouteError> {
    let goal = order.resolve(order.goal);
    if let Some(Blocker::Unit(other)) = order.obstacle.filter(|_| order.jammed)
        && let Ok(goal) = outlook.goal(goal)
        && on_ground!(&outlook.scene, |ground| searcher.is_shut_in(
            ground,
            [outlook.origin, goal],
            1000
        ))
    {
        return Err(RouteError::Blocked(other));
    }
    let to_goal = |tiles: &[Goal]| {
        tiles.iter().map(|&tile| order.resolve(tile)).chain([goal]).collect::<Vec<_>>()
    };
    match &order.routing {
        Routing::Via(waypoints) if !waypoints.is_empty() => {
            outlook.route_via(searcher, to_goal(waypoints).into_iter())
        }
        Routing::Via(_) | Routing::Return(_) => outlook.route_to(searcher, goal),
        Routing::Nearest => outlook.route_toward(searcher, goal, Cost::UNLIMITED),
        &Routing::Gather(group) => muster.route(group, (unit, order), outlook, searcher),
        &Routing::Settle { tile, .. } => outlook.route_to(searcher, tile.into()),
        Routing::Exactly(tiles) => outlook.follow_goals(to_goal(tiles)),
        Routing::Shove | Routing::Swap(_) => outlook.follow_goals([goal]),
        Routing::Teleport => {
            outlook.manner = Manner::Teleporting;
            outlook.follow_goals([goal])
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
            (order.checked, order.jammed) = (Some(checked), false);
            if !order.routing.is_return() {
                order.patience = default();
            }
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
