//! What a walking unit does next.

use std::time::Duration;

use bevy::{
    ecs::{entity_disabling::Disabled, query::QueryData, system::SystemParam},
    prelude::*,
};
use smallvec::SmallVec;

use super::{
    Blocker, Commitment, Motion, MoveOutcome, Order, Step,
    chart::{Charted, Charter, Snag},
    leg::Leg,
    move_to::{Routing, Timing},
    recheck::Repriced,
    review::review,
    sequence::Sequence,
    step::Way,
    traffic::{Move, Road},
    walk::{Liberty, WalkingClock},
};
use crate::{
    board::{Board, Loading, Place, Side},
    pathfinder::Route,
    unit::{Fallback, OneTurnOrders, UnitOf},
};

pub(super) enum Action {
    SetOff(Place, Commitment),
    /// Until every other unit has landed.
    Postpone(Sequence),
    BeginLeg(Charted),
    BeginStep,
    KeepStepping,
    /// Its own first, and then that of its partner in a swap.
    CompleteStep(SmallVec<[Landing; 1]>),
    /// The unit that it follows is not yet off the tile.
    LandAfter(Sequence, Entity),
    WaitFor(Sequence, Entity),
    /// With the time now, and when the unit last got on.
    Shuffle(Vec<Move>, [Duration; 2]),
    Reprice(Repriced),
    /// With no blocker, it cannot pay for the rest of its leg.
    TurnBack(Option<Blocker>),
    /// It is on a tile where it may rest again.
    DropFallback,
    Ambushed(Vec<Entity>),
    /// Stops for good where fog hid that the way is closed.
    Surprised(Place),
    AwaitTurn(Option<Blocker>),
    Replan(Option<Blocker>),
    /// It has come to its group's ground, or is held up near it.
    ChooseTile,
    /// It has come to its own tile there.
    Settle,
    /// Each of these is in the way of the one before, and the first of the last.
    TradeTiles(Vec<Entity>),
    End(MoveOutcome),
}

/// A step whose time is up.
pub(super) struct Landing {
    pub unit: Entity,
    pub sequence: Sequence,
    pub way: Way,
    /// The hidden enemies that wait at its end.
    pub lurkers: Vec<Entity>,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Walker {
    pub entity: Entity,
    pub order: &'static mut Order,
    pub route: Option<&'static mut Route>,
    pub motion: Motion,
    pub side: Option<&'static Side>,
    one_turn: Has<OneTurnOrders>,
}

/// Finds the units that stand still whatever their orders, even in mid-step.
#[derive(SystemParam)]
pub struct Frozen<'w, 's> {
    units: Query<'w, 's, (), (With<Disabled>, With<UnitOf>)>,
    boards: Query<'w, 's, (), (With<Board>, Or<(With<Loading>, With<Disabled>)>)>,
    boards_of: Query<'w, 's, &'static UnitOf>,
}

impl Frozen<'_, '_> {
    pub fn is_empty(&self) -> bool {
        self.units.is_empty() && self.boards.is_empty()
    }

    pub fn contains(&self, unit: Entity) -> bool {
        !self.is_empty()
            && (self.units.contains(unit)
                || self.boards_of.get(unit).is_ok_and(|of| self.boards.contains(of.0)))
    }
}

#[derive(SystemParam)]
pub struct Guide<'w, 's> {
    pub legs: Query<'w, 's, &'static mut Leg, Allow<Disabled>>,
    pub frozen: Frozen<'w, 's>,
    pub walkers: Query<'w, 's, Walker>,
    pub charter: Charter<'w, 's>,
    clock: Res<'w, WalkingClock>,
}

impl Guide<'_, '_> {
    pub fn now(&self) -> Duration {
        self.clock.0
    }

    pub fn is_on_a_leg(&self, unit: Entity) -> bool {
        self.legs.get(unit).is_ok_and(Leg::is_under_way)
    }

    pub(super) fn next_action(
        &mut self,
        unit: Entity,
        time: Duration,
        liberty: Liberty,
        road: &mut Road,
    ) -> Option<Action> {
        if self.frozen.contains(unit) {
            return None;
        } else if self.is_on_a_leg(unit) {
            return self.on_a_leg(unit, time);
        }
        let mut lender = None;
        if let Ok(Fallback::LastStop { .. }) = self.charter.fallbacks.get(unit) {
            let Some(owner) = self.charter.lender(unit) else { return Some(Action::DropFallback) };
            lender = Some(Blocker::Unit(owner));
        }
        let WalkerItem { mut order, route, motion, one_turn, .. } =
            self.walkers.get_mut(unit).ok()?;
        // Told to stop where it may not, it goes on if it can.
        if lender.is_some()
            && (order.outcome.is_some() || motion.paused)
            && let Some(route) = route.as_ref()
            && let Ok(charted) = self.charter.next_leg(unit, &order, route, time)
        {
            return Some(Action::BeginLeg(charted));
        }
        if let Some(outcome) = order.outcome {
            return Some(Action::End(outcome));
        }
        if motion.awaits_turn || motion.paused && !order.routing.is_forced() {
            order.patience = default();
            return None;
        }
        let mut route = route?;
        if let Some(action) = review(unit, &mut order, &mut route, &self.charter) {
            return Some(action);
        }
        if let Some(commitment) = order.commitment.take() {
            return Some(Action::SetOff(route.start(), commitment));
        }
        // Units that take no time would otherwise settle one by one, and wall the later ones out.
        if matches!(order.routing, Routing::Gather(_)) && order.timing == Timing::Instant {
            return Some(Action::ChooseTile);
        } else if route.steps().is_empty() {
            return Some(match (&order.routing, lender) {
                (Routing::Gather(_), _) => Action::ChooseTile,
                (Routing::Settle { .. } | Routing::Nearest, Some(_)) => {
                    Action::End(MoveOutcome::StoppedShort)
                }
                (_, Some(lender)) => Action::End(MoveOutcome::Blocked(lender)),
                (Routing::Settle { .. }, _) => Action::Settle,
                _ if route.falls_short() => Action::End(MoveOutcome::StoppedShort),
                _ => Action::End(MoveOutcome::Arrived),
            });
        }
        if liberty == Liberty::Land {
            return Some(Action::Postpone(order.sequence));
        }

        Some(match self.charter.next_leg(unit, &order, &route, time) {
            Ok(charted) if liberty == Liberty::Negotiate => {
                self.dodge(unit, road).unwrap_or(Action::BeginLeg(charted))
            }
            Ok(charted) => Action::BeginLeg(charted),
            Err(Snag::Closed(Blocker::Unit(other))) => self.meet(unit, other, liberty, road)?,
            Err(Snag::Closed(blocker)) => Action::Replan(Some(blocker)),
            Err(Snag::Lent(owner)) => Action::Replan(Some(Blocker::Unit(owner))),
            Err(Snag::BeingPassed(by)) => {
                order.patience.wait_on(by, self.clock.0);
                Action::WaitFor(order.sequence, by)
            }
            Err(Snag::Surprised(place)) => Action::Surprised(place),
            Err(Snag::Ambushed(lurkers)) => Action::Ambushed(lurkers),
            Err(Snag::Points { ever, cause }) => {
                // Units that have moved since the plan can be why, and may leave a better way. A plan
                // that was made just now, for that reason, stands.
                order.checked = order.checked.filter(|_| order.obstacle.is_some());
                match (review(unit, &mut order, &mut route, &self.charter), cause) {
                    (Some(action), _) => action,
                    _ if ever && !one_turn || order.is_queuing() => Action::AwaitTurn(None),
                    (_, Some(Blocker::Terrain(place))) => Action::Surprised(place),
                    (_, ally) => Action::Replan(ally),
                }
            }
            Err(Snag::Failed(outcome)) => Action::End(outcome),
        })
    }

    fn on_a_leg(&mut self, unit: Entity, time: Duration) -> Option<Action> {
        let (charter, revision) = (&self.charter, self.charter.survey.changes.revision());
        // The two units of a swap land together, so both must be ready to.
        let partner_lands = self.legs.get(unit).ok()?.partner.and_then(|partner| {
            let leg = self
                .legs
                .get(partner)
                .ok()
                .filter(|leg| leg.partner == Some(unit) && leg.is_under_way())?;
            Some(
                leg.steps.len() == 1
                    && !self.frozen.contains(partner)
                    && charter.step(partner).is_some_and(|it| it.ends_within(Duration::ZERO))
                    && (leg.checked == Some(revision) || charter.closed(partner, leg).is_none()),
            )
        });
        let mut leg = self.legs.get_mut(unit).ok()?;
        // The game has taken the partner out of the swap, and it now blocks like any other unit.
        if partner_lands.is_none() && leg.partner.take().is_some() {
            leg.checked = None;
        }
        let step = charter.step(unit);
        let is_onward = |step: &Step| step.way == Way::Onward;
        if leg.checked.replace(revision) != Some(revision) && step.is_none_or(is_onward) {
            if let Some(blocker) = charter.closed(unit, &leg) {
                return Some(Action::TurnBack(Some(blocker)));
            }
            match step.map_or_else(|| charter.reprice(unit, &leg), |_| Ok(None)) {
                Ok(None) => {}
                Ok(Some(repriced)) => return Some(Action::Reprice(repriced)),
                Err(blocker) => return Some(Action::TurnBack(blocker)),
            }
        }
        let Some(step) = step else {
            return Some(Action::BeginStep);
        };
        let is_last = leg.steps.len() == 1;
        if !step.ends_within(time) || is_last && partner_lands == Some(false) {
            return Some(Action::KeepStepping);
        }
        let (sequence, partner) = (leg.sequence, leg.partner.filter(|_| is_last));
        let mut landings = SmallVec::new();
        for unit in [unit].into_iter().chain(partner) {
            let (leg, way) = (self.legs.get(unit).ok()?, charter.step(unit)?.way);
            let stops = leg.steps.len() == 1 && way == Way::Onward && !leg.forced;
            let lurkers = match stops.then(|| charter.landing(unit, leg)) {
                Some(Err(leader)) => return Some(Action::LandAfter(sequence, leader)),
                Some(Ok(lurkers)) if !leg.sequence.is_return() => lurkers,
                _ => Vec::new(),
            };
            landings.push(Landing { unit, sequence: leg.sequence, way, lurkers });
        }
        Some(Action::CompleteStep(landings))
    }
}
