//! What a unit with an order does between two segments.

use bevy::prelude::*;

use super::{
    advance::begin_segment,
    ambush::ambush,
    fallback::fall_back,
    holes::discover_holes,
    queue::Stage,
    review::review,
    stepper::{Next, Permission, Stepper},
    undo::set_off,
    validator::{StepError, ValidSegment},
};
use crate::{
    board::Nav,
    model::{OneTurnOrders, Place},
    orders::{
        AwaitingTurn, Blocker, MoveOutcome, Order, Routing, conclude, end_now, insert, remove,
    },
    planning::replan,
    unit::{Fallback, Provisional},
};

impl Stepper<'_> {
    pub(super) fn at_rest(&mut self) -> Option<Next> {
        let unit = self.unit;
        // The unit whose fallback this one is on, and so may not stop on.
        let mut owner = None;
        if let Some(Fallback::LastStop { .. }) = self.world.get(unit) {
            owner = self.validator().fallback_owner(unit);
            if owner.is_none() {
                remove::<Fallback>(self.world, unit);
                self.tick.queue.wake(unit);
                return Some(Next::Continue);
            }
        }
        let order = self.order()?;
        let (outcome, sequence) = (order.outcome(), order.sequence());
        let mobility =
            self.world.resource::<Nav>().unit(unit).map_or_default(|it| it.body.mobility);
        // Told to stop where it may not, it goes on if it can.
        if owner.is_some()
            && (outcome.is_some() || mobility.is_paused)
            && let Some(Ok(segment)) = self.next_segment()
        {
            return self.set_off_on(segment);
        } else if let Some(outcome) = outcome {
            return self.end(outcome);
        } else if mobility.awaits_turn || mobility.is_paused && !order.routing().is_forced() {
            self.progress_mut()?.timer = default();
            self.world.get_mut::<Order>(unit)?.stop_waiting();
            return Some(Next::Stop);
        }
        let start = self.route()?.start();
        if !review(self.world, unit) {
            return Some(Next::Stop);
        } else if let Some(commitment) = self.world.get_mut::<Order>(unit)?.take_commitment() {
            set_off(self.world, unit, start, commitment);
            return Some(Next::Continue);
        } else if let Some(next) = self.ask_hooks(|hook, it| hook.at_rest(it)) {
            return Some(next);
        } else if self.route()?.steps().is_empty() {
            return self.end(self.outcome_at_the_end(owner)?);
        } else if self.permission == Permission::Land {
            self.tick.queue.keep_time(unit, self.time);
            self.tick.queue.add(Stage::SetOff, sequence, unit);
            return Some(Next::Stop);
        }
        match self.next_segment()? {
            Ok(segment) if self.permission == Permission::Negotiate => {
                self.ask_hooks(|hook, it| hook.before_step(it)).or_else(|| self.set_off_on(segment))
            }
            Ok(segment) => self.set_off_on(segment),
            Err(error) => self.cannot_set_off(error),
        }
    }

    fn next_segment(&self) -> Option<Result<ValidSegment, StepError>> {
        Some(self.validator().next_segment(self.unit, self.order()?, self.route()?, self.time))
    }

    fn outcome_at_the_end(&self, owner: Option<Entity>) -> Option<MoveOutcome> {
        Some(match (self.order()?.routing(), owner) {
            (Routing::Settle(_) | Routing::Nearest, Some(_)) => MoveOutcome::StoppedShort,
            (_, Some(owner)) => MoveOutcome::Blocked(Blocker::Unit(owner)),
            _ if self.route()?.falls_short() => MoveOutcome::StoppedShort,
            _ => MoveOutcome::Arrived,
        })
    }

    fn set_off_on(
        &mut self,
        ValidSegment { segment, enters_fog, fallback }: ValidSegment,
    ) -> Option<Next> {
        if enters_fog {
            remove::<Provisional>(self.world, self.unit);
        }
        fallback.into_iter().for_each(|fallback| insert(self.world, self.unit, fallback));
        begin_segment(self.world, self.unit, segment);
        self.tick.queue.wake(self.unit);
        Some(Next::Continue)
    }

    fn cannot_set_off(&mut self, error: StepError) -> Option<Next> {
        let unit = self.unit;
        match error {
            StepError::Closed(Blocker::Unit(other)) => return self.meet(other),
            StepError::Closed(blocker) => replan(self.world, unit, Some(blocker)),
            StepError::OnAFallback(owner) => replan(self.world, unit, Some(Blocker::Unit(owner))),
            StepError::BeingPassed(by) => return self.wait_for(by),
            StepError::Unexplored(place) => self.meet_the_unexplored(place),
            StepError::Ambushed(ambushers) => ambush(self.world, unit, &ambushers),
            StepError::Failed(outcome) => return self.end(outcome),
            StepError::Points { ever, cause } => {
                // Units that have moved since the plan can be why, and may leave a better way. A plan
                // that was made just now, for that reason, stands.
                let mut progress = self.progress_mut()?;
                progress.checked = progress.checked.filter(|_| progress.obstacle.is_some());
                let is_queuing = progress.is_queuing;
                let has_more_turns = self.world.get::<OneTurnOrders>(unit).is_none();
                match cause {
                    _ if !review(self.world, unit) => {}
                    _ if ever && has_more_turns || is_queuing => return self.end_turn(None),
                    Some(Blocker::Terrain(place)) => self.meet_the_unexplored(place),
                    ally => replan(self.world, unit, ally),
                }
            }
        }
        Some(Next::Stop)
    }

    /// Fog of war hid that the way is closed. That ends the order, unless it is a hole.
    fn meet_the_unexplored(&mut self, place: Place) {
        remove::<Provisional>(self.world, self.unit);
        if discover_holes(self.world, self.unit, place) {
            replan(self.world, self.unit, Some(Blocker::Terrain(place)));
        } else {
            conclude(self.world, self.unit, MoveOutcome::Blocked(Blocker::Terrain(place)));
        }
    }

    pub(super) fn end(&mut self, outcome: MoveOutcome) -> Option<Next> {
        end_now(self.world, self.unit, outcome);
        Some(Next::Stop)
    }

    /// With a blocker, the next turn begins with a new route.
    pub(super) fn end_turn(&mut self, blocker: Option<Blocker>) -> Option<Next> {
        let (unit, sequence) = (self.unit, self.order()?.sequence());
        if blocker.is_some() {
            replan(self.world, unit, blocker);
        }
        fall_back(self.world, unit);
        // An observer of that can have ended the order, or given another.
        if self.order().is_some_and(|order| order.is_still(sequence)) {
            let mut progress = self.progress_mut()?;
            (progress.timer, progress.is_queuing) = default();
            insert(self.world, unit, AwaitingTurn);
        }
        self.tick.queue.wake(unit);
        Some(Next::Stop)
    }
}
