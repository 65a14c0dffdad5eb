//! Keeps a route true to the rules while it is walked.

use bevy::prelude::*;

use crate::{
    board::navigator,
    model::RouteError,
    nav::queries::Route,
    orders::{MoveOutcome, Order, end_now},
    planning::{Conditions, Progress, replan},
};

/// Prices the rest of a route again if the rules or the unit's points have changed. If it no longer
/// costs what was planned, this drops the route or ends the order, and returns false.
pub(super) fn review(world: &mut World, unit: Entity) -> bool {
    let now = Conditions::of(world, unit);
    let Some(mut progress) = world.get_mut::<Progress>(unit).filter(|it| it.checked != now) else {
        return true;
    };
    progress.checked = now;
    let is_queuing = progress.is_queuing;
    let (Some(order), Some(route)) = (world.get::<Order>(unit), world.get::<Route>(unit)) else {
        return true;
    };
    let (routing, has_points) = (order.routing(), now.is_some_and(|now| now.points.is_some()));
    if routing.is_forced() || route.steps().is_empty() {
        return true;
    }
    let search =
        if is_queuing { routing.search(unit).behind_friends() } else { routing.search(unit) };
    // Units further on may have gone by then. They matter only for where turns end.
    let search = if has_points && !routing.is_free() { search } else { search.ignoring_units() };
    let again = match navigator(world).router(search) {
        Ok(router) if router.budget.is_none() && router.is_unchanged(route) => return true,
        router => router.and_then(|router| {
            let cell = |place| router.cell(place).ok_or(RouteError::StepForbidden(place));
            router.follow(route.places().map(cell).collect::<Result<Vec<_>, _>>()?)
        }),
    };
    let costs = |route: &Route| route.steps().iter().map(|it| (it.to, it.cost)).collect::<Vec<_>>();
    match again.map_err(MoveOutcome::from) {
        Ok(again) if !routing.reroutes() || costs(&again) == costs(route) => {
            let count = route.steps().len();
            world
                .get_mut::<Route>(unit)
                .into_iter()
                .for_each(|mut it| it.replace_start(count, &again));
            return true;
        }
        Err(MoveOutcome::Blocked(blocker)) => replan(world, unit, Some(blocker)),
        Err(outcome) if !routing.reroutes() => end_now(world, unit, outcome),
        _ => replan(world, unit, None),
    }
    false
}
