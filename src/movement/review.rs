//! Keeps a route true to the rules while it is walked.

use bevy::prelude::*;

use super::{MoveOutcome, Order, chart::Charter, decide::Action};
use crate::{
    pathfinder::{Outlook, Route, RouteError},
    rules::{Others, on_ground},
    search::{Flow, Ground},
};

/// Prices the rest of a route again if the rules or the unit's points have changed, and says what
/// to do if it no longer costs what was planned.
pub(super) fn review(
    unit: Entity,
    order: &mut Order,
    route: &mut Route,
    charter: &Charter,
) -> Option<Action> {
    let now = charter.survey.changes.revision_for(charter.points(unit));
    if order.checked.replace(now) == Some(now)
        || order.routing.is_forced()
        || route.steps().is_empty()
    {
        return None;
    }
    let mut search = order.search(unit);
    if order.is_queuing() {
        search = search.behind_friends();
    }
    // Units further on may have gone by then. They matter only for where turns end.
    if now.1.is_none() || order.routing.is_free() {
        search.others = Others::Ignored;
    }
    let outlook = charter.survey.outlook(search);
    if outlook
        .as_ref()
        .is_ok_and(|outlook| outlook.budget.is_none() && is_unchanged(route, outlook))
    {
        return None;
    }
    let again = outlook.and_then(|outlook| {
        let cell = |place| outlook.cell(place).ok_or(RouteError::StepForbidden(place));
        outlook.follow(route.places().map(cell).collect::<Result<Vec<_>, _>>()?)
    });
    let costs =
        |route: &Route| route.steps().iter().map(|step| (step.to, step.cost)).collect::<Vec<_>>();
    match again {
        Ok(again) if !order.routing.reroutes() || costs(&again) == costs(route) => {
            route.replace_start(route.steps().len(), &again);
            None
        }
        Ok(_) => Some(Action::Replan(None)),
        Err(error) => Some(match error.into() {
            MoveOutcome::Blocked(blocker) => Action::Replan(Some(blocker)),
            _ if order.routing.reroutes() => Action::Replan(None),
            outcome => Action::End(outcome),
        }),
    }
}

/// Nearly every edit is somewhere else, and this finds that out far sooner than a new route would.
fn is_unchanged(route: &Route, outlook: &Outlook) -> bool {
    let mut from = outlook.origin;
    on_ground!(&outlook.scene, |ground| route.steps().iter().all(|step| {
        let Some(to) = outlook.cell(step.to) else { return false };
        let mut is_there = false;
        ground.edges(std::mem::replace(&mut from, to), Flow::Outward, None, |edge| {
            is_there |= edge.cell == to && edge.toll.cost == step.cost;
        });
        is_there
    }))
}
