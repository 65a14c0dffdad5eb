//! What a walking unit does next.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    AwaitingTurn, Blocker, Commitment, MoveOutcome, Order, Paused, Routing, Step,
    chart::{Charted, Charter, Snag},
    leg::Leg,
    step::Way,
};
use crate::{
    board::Place,
    pathfinder::{Route, RouteError},
    rules::Others,
    unit::OneTurnOrders,
};

/// How long a unit stands waiting for walkers to clear its way, before it looks for another.
const PATIENCE: Duration = Duration::from_secs(2);

pub(super) enum Action {
    SetOff(Place, Commitment),
    BeginLeg(Charted),
    BeginStep,
    KeepStepping,
    /// With the hidden enemies that wait there.
    CompleteStep(Way, Vec<Entity>),
    TurnBack(Blocker),
    Ambushed(Vec<Entity>),
    /// Stops for good where fog hid that the way is closed.
    Surprised(Place),
    AwaitTurn(Option<Blocker>),
    Replan(Option<Blocker>),
    End(MoveOutcome),
}

pub(super) fn next_action(
    In((unit, time)): In<(Entity, Duration)>,
    mut legs: Query<(&mut Leg, Option<&Step>)>,
    mut orders: Query<(&mut Order, Option<&mut Route>, Has<Paused>, Has<OneTurnOrders>)>,
    waiting: Query<(), With<AwaitingTurn>>,
    charter: Charter,
) -> Option<Action> {
    let partner = legs.get(unit).ok().and_then(|(leg, _)| legs.get(leg.partner?).ok());
    let partner_lands = partner
        .filter(|(leg, _)| leg.partner == Some(unit))
        .map(|(leg, step)| leg.steps.len() == 1 && step.is_some_and(|step| step.ends_within(time)));
    if let Ok((mut leg, step)) = legs.get_mut(unit) {
        // The game has taken the partner out of the swap, and it now blocks like any other unit.
        if partner_lands.is_none() && !leg.sealed && leg.partner.take().is_some() {
            leg.checked = None;
        }
        return Some(match on_a_leg(unit, &mut leg, step, time, &charter) {
            Action::CompleteStep(..) if leg.steps.len() == 1 && partner_lands == Some(false) => {
                Action::KeepStepping
            }
            action => action,
        });
    }
    let (mut order, route, paused, one_turn) = orders.get_mut(unit).ok()?;
    if let Some(outcome) = order.outcome {
        return Some(Action::End(outcome));
    }
    let mut route = route.filter(|_| !paused || order.routing.is_forced())?;
    if let Some(action) = review(unit, &mut order, &mut route, &charter) {
        return Some(action);
    }
    if let Some(commitment) = order.commitment.take() {
        return Some(Action::SetOff(route.start(), commitment));
    }
    if route.steps().is_empty() {
        return Some(Action::End(if route.falls_short() {
            MoveOutcome::StoppedShort
        } else {
            MoveOutcome::Arrived
        }));
    }

    Some(match charter.next_leg(unit, &order, &route) {
        Ok(charted) => Action::BeginLeg(charted),
        Err(Snag::Closed(blocker @ Blocker::Unit(other))) => {
            let is_one_step =
                order.routing.is_forced() || order.routing == Routing::Exactly(Vec::new());
            if !is_one_step && legs.contains(other) && order.waited < PATIENCE {
                order.waited += time;
                return None;
            }
            let found_no_other_way = order.obstacle == Some(blocker);
            if found_no_other_way && waiting.contains(other) && charter.points(unit).is_some() {
                Action::AwaitTurn(Some(blocker))
            } else {
                Action::Replan(Some(blocker))
            }
        }
        Err(Snag::Closed(blocker)) => Action::Replan(Some(blocker)),
        Err(Snag::Surprised(place)) => Action::Surprised(place),
        Err(Snag::Ambushed(lurkers)) => Action::Ambushed(lurkers),
        Err(Snag::Points { ever }) => {
            // Units that have moved since the plan can be why, and may leave a better way. A plan
            // that was made just now, for that reason, stands.
            order.checked = order.checked.filter(|_| order.obstacle.is_some());
            match review(unit, &mut order, &mut route, &charter) {
                Some(action) => action,
                None if ever && !one_turn => Action::AwaitTurn(None),
                None => Action::Surprised(route.steps().first()?.to),
            }
        }
        Err(Snag::Failed(outcome)) => Action::End(outcome),
    })
}

fn on_a_leg(
    unit: Entity,
    leg: &mut Leg,
    step: Option<&Step>,
    time: Duration,
    charter: &Charter,
) -> Action {
    let revision = charter.survey.changes.revision();
    if leg.checked.replace(revision) != Some(revision)
        && !leg.sealed
        && step.is_none_or(|step| step.way == Way::Onward)
        && let Some(blocker) = charter.closed(unit, leg)
    {
        return Action::TurnBack(blocker);
    }
    match step {
        None => Action::BeginStep,
        Some(step) if step.ends_within(time) => {
            let lands = step.way == Way::Onward && leg.steps.len() == 1 && !leg.forced;
            Action::CompleteStep(
                step.way,
                if lands { charter.waiting_at_landing(unit) } else { Vec::new() },
            )
        }
        Some(_) => Action::KeepStepping,
    }
}

/// Prices the rest of a route again if the rules or the unit's points have changed, and says what
/// to do if it no longer costs what was planned.
fn review(unit: Entity, order: &mut Order, route: &mut Route, charter: &Charter) -> Option<Action> {
    let now = (charter.survey.changes.revision(), charter.points(unit));
    if order.checked.replace(now) == Some(now)
        || order.routing.is_forced()
        || route.steps().is_empty()
    {
        return None;
    }
    let mut search = order.search(unit);
    // Units further on may have gone by then. They matter only for where turns end.
    if now.1.is_none() {
        search.others = Others::Ignored;
    }
    let again = charter.survey.outlook(search).and_then(|outlook| {
        let cell = |place| outlook.cell(place).ok_or(RouteError::StepForbidden(place));
        outlook.follow(route.places().map(cell).collect::<Result<Vec<_>, _>>()?)
    });
    let costs =
        |route: &Route| route.steps().iter().map(|step| (step.to, step.cost)).collect::<Vec<_>>();
    match again {
        Ok(again) if !order.routing.reroutes() || costs(&again) == costs(route) => {
            *route = if route.falls_short() { again.fallen_short() } else { again };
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
