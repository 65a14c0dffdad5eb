//! The pathfinding system, which turns orders into routes.

use std::{cell::Cell, cmp::Reverse};

use bevy::{
    ecs::{entity::EntityHashMap, query::QueryData, system::NonSendMarker},
    prelude::*,
    tasks::{ComputeTaskPool, ParallelSliceMut, TaskPool},
    utils::Parallel,
};

use super::{
    AwaitingTurn, Blocker, MoveOutcome, MoveStarted, Order,
    backlog::Backlog,
    edit::{insert, remove},
    group::{Ground, Muster},
    move_to::Routing,
    order::conclude,
    scouts::{Report, Scouts},
    sequence::{OrdersGiven, Sequence},
    swap,
};
use crate::{
    board::Revision,
    pathfinder::{Blame, Goal, Outlook, Route, RouteError, Survey},
    rules::Turn,
    search::{Cost, Searcher},
    unit::MovementPoints,
};

/// How often other units may close an order's route without its getting any nearer. Two walkers can
/// mirror each other's detours for ever.
const MAX_SETBACKS: u8 = 8 * SETBACK;
/// A unit that awaits its turn counts as only 1, since a queue can stand still for turns on end.
const SETBACK: u8 = 8;

pub(super) struct Plan {
    pub route: Route,
    /// What the whole route costs, even once the unit is committed to some of it.
    cost: Cost,
    checked: (Revision, Option<MovementPoints>),
    way_opens: Turn,
}

impl Plan {
    pub fn new(route: Route, checked: (Revision, Option<MovementPoints>)) -> Self {
        Self { cost: route.cost(), route, checked, way_opens: Turn::This }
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
    (searchers, mut scouts): (Local<Parallel<Searcher>>, Local<Scouts>),
    mut commands: Commands,
) {
    if given.take_rush() {
        return;
    }
    let pending: Vec<_> = orders.iter().filter(|it| it.order.outcome.is_none()).collect();
    let mut backlog = Backlog::new(&pending);
    let due = backlog.take_share(&survey, &mut muster, &mut searchers.borrow_local_mut());
    // A swap has no plan of its own, since its two units set off together.
    let mut searches: Vec<_> = due.iter().filter(|(_, it)| !it.order.routing.is_swap()).collect();
    // The longest first, so that no thread is left with one at the end.
    searches.sort_by_key(|(share, _)| Reverse(*share));
    let mut searches: Vec<_> =
        searches.into_iter().map(|&(_, it)| (it, scouts.call_in(it.entity))).collect();

    let plan_all = |_, batch: &mut [(&PendingItem, Option<Report>)]| -> Vec<_> {
        let searcher = &mut searchers.borrow_local_mut();
        let plan = |(it, report): &mut (&PendingItem, Option<_>)| {
            (it.entity, plan(it, report.take(), (&survey, searcher), &muster))
        };
        batch.iter_mut().map(plan).collect()
    };
    let plans = if searches.len() > 1 {
        let pool = ComputeTaskPool::get_or_init(TaskPool::new);
        let batch = searches.len().div_ceil(16 * (pool.thread_num() + 1));
        searches.par_chunk_map_mut(pool, batch, plan_all)
    } else {
        vec![plan_all(0, &mut searches)]
    };
    scouts.send(backlog, &survey, &muster);

    let mut plans: EntityHashMap<_> = plans.into_iter().flatten().collect();
    for (_, it) in due {
        let (unit, sequence) = (it.entity, it.order.sequence);
        if let Routing::Swap(partner) = it.order.routing {
            commands.queue(move |world: &mut World| swap::try_to_begin(world, [unit, partner]));
        } else if let Some(plan) = plans.remove(&unit) {
            commands.queue(move |world: &mut World| adopt(world, unit, sequence, plan));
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
        Some((it.order.sequence, plan(&it, None, (&survey, &mut searcher), &muster)))
    }
    if let Ok(Some((sequence, plan))) = world.run_system_cached_with(plan_one, unit) {
        adopt(world, unit, sequence, plan);
    }
}

fn plan(
    &PendingItem { entity: unit, order, points }: &PendingItem,
    report: Option<Report>,
    (survey, searcher): (&Survey, &mut Searcher),
    muster: &Muster,
) -> Result<Plan, MoveOutcome> {
    let search = order.search(unit);
    let search = if order.jammed { search.among_present_units() } else { search };
    let way_opens = Cell::new(Turn::This);
    let query = |outlook: &mut Outlook, searcher: &mut _| {
        way_opens.set(outlook.crowd.turn);
        find_route(outlook, searcher, (unit, order), muster)
    };
    let route = if let Some(route) = report.and_then(|it| it.confirm((unit, order), survey, muster))
    {
        Ok(route)
    } else if order.routing.reroutes() && !order.jammed {
        survey.run_behind_walkers(searcher, unit, search, query)
    } else {
        survey.run(searcher, search, query)
    };
    // A unit that others or a new wall keep from its group makes the best of where it can get.
    let is_kept_away = |error| {
        matches!(error, RouteError::Blocked(_))
            || error == RouteError::GoalImpassable && order.began_on.is_some()
    };
    let route = match (route, &order.routing) {
        (Err(error), Routing::Gather(_)) if is_kept_away(error) => {
            survey.outlook(search).and_then(|it| it.follow([]))
        }
        (Err(error), &Routing::Settle { tile, radius, approach, .. }) => {
            survey.run(searcher, search, |outlook, searcher| {
                outlook.route_near(searcher, tile.into(), Ground::reach(radius, approach), error)
            })
        }
        (route, _) => route,
    };
    let checked = survey.changes.revision_for(points.copied());
    let plan = |route| Plan { way_opens: way_opens.get(), ..Plan::new(route, checked) };
    route.map(plan).map_err(|error| match (error, order.obstacle) {
        (RouteError::CutOff | RouteError::GoalImpassable, Some(wall @ Blocker::Terrain(_))) => {
            MoveOutcome::Blocked(wall)
        }
        (RouteError::Blocked(_), Some(unit @ Blocker::Unit(_))) if order.jammed => {
            MoveOutcome::Blocked(unit)
        }
        // It had a route, and cannot afford the way round what has closed that.
        (RouteError::LimitReached | RouteError::OverBudget, Some(blocker)) => {
            MoveOutcome::Blocked(blocker)
        }
        _ => error.into(),
    })
}

fn find_route(
    outlook: &mut Outlook,
    searcher: &mut Searcher,
    (unit, order): (Entity, &Order),
    muster: &Muster,
) -> Result<Route, RouteError> {
    let goal = order.resolve(order.goal);
    let to_goal = |tiles: &[Goal]| {
        tiles.iter().map(|&tile| order.resolve(tile)).chain([goal]).collect::<Vec<_>>()
    };
    // A jammed unit knows who holds it up, and one of a group settles nearby whoever it is.
    if order.jammed || muster.has_nobody_to_wait_for(order, outlook) {
        outlook.blame = Blame::FirstMet;
    }
    match &order.routing {
        Routing::Via(waypoints) if !waypoints.is_empty() => {
            outlook.route_via(searcher, to_goal(waypoints).into_iter())
        }
        Routing::Via(_) | Routing::Return(_) | Routing::Settle { .. } => {
            outlook.route_to(searcher, order.destination())
        }
        Routing::Nearest => outlook.route_toward(searcher, goal),
        &Routing::Gather(group) => muster.route(group, (unit, order), outlook, searcher),
        Routing::Exactly(tiles) => outlook.follow_goals(to_goal(tiles)),
        Routing::Shove | Routing::Teleport | Routing::Swap(_) => outlook.follow_goals([goal]),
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
        Ok(Plan { route, cost, checked, way_opens }) => {
            let started = MoveStarted { entity: unit, goal: order.goal, cost };
            (order.checked, order.jammed, order.way_opens) = (Some(checked), false, way_opens);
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
    let setback = match obstacle {
        Some(Blocker::Unit(other)) if world.get::<AwaitingTurn>(other).is_some() => 1,
        _ => SETBACK,
    };
    let Some(mut order) = world.get_mut::<Order>(unit) else {
        return;
    };
    order.obstacle = obstacle;
    if let (Some(Blocker::Unit(_)), Some(left)) = (obstacle, left) {
        order.setbacks =
            if left < order.closest { 0 } else { order.setbacks.saturating_add(setback) };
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
