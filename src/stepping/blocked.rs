//! What a walker does about a unit on its next tile, short of asking it to move.

use std::time::Duration;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{
    step::{Clock, Step},
    stepper::{Next, Stepper},
};
use crate::{
    board::{Loading, navigator},
    model::Cost,
    nav::queries::Route,
    orders::{AwaitingTurn, Blocker, MoveOutcome, Order, OrderState},
    planning::{Progress, StuckTimer, replan},
    unit::Units,
};

/// How often a walker that is waiting looks again, if the unit in its way has not moved.
pub const LOOK_AGAIN: Duration = Duration::from_millis(250);

/// A unit on a walker's next tile.
#[derive(Clone, Copy)]
pub struct Obstruction {
    pub unit: Entity,
    /// Whether it is worth waiting for.
    pub will_move: bool,
}

impl Stepper<'_> {
    pub(super) fn meet(&mut self, other: Entity) -> Option<Next> {
        if self.order()?.routing().is_one_step() {
            replan(self.world, self.unit, Some(Blocker::Unit(other)));
            return Some(Next::Stop);
        } else if let Some(next) = self.ask_hooks(|hook, it| hook.when_blocked(it, other)) {
            return Some(next);
        }
        // With no avoidance, the later of two that meet head-on has to go round the earlier.
        let (here, sequence) = (self.route()?.start(), self.order()?.sequence());
        let its_next = self.world.get::<Route>(other).and_then(|route| route.steps().first());
        let must_go_round = its_next.is_some_and(|step| step.to == here)
            && self.world.get::<Order>(other).is_some_and(|its| its.sequence() < sequence);
        let it = self.obstruction(other)?;
        if let Some(next) = self.queue_behind(it) {
            return Some(next);
        } else if must_go_round || self.is_stuck(it, StuckTimer::PATIENCE, Duration::ZERO) {
            return self.go_round(it);
        }
        self.wait_or_replan(it)
    }

    /// A unit will move if it is in mid-step, or is a friend that is walking.
    pub fn obstruction(&self, other: Entity) -> Option<Obstruction> {
        let (nav, search) = (navigator(self.world), self.order()?.routing().search(self.unit));
        let body = &nav.unit(other)?.body;
        let will_move = body.is_in_mid_step() && !nav.is_frozen(other)
            || body.mobility.is_walking() && nav.router(search).ok()?.crowd.is_a_friend(other);
        Some(Obstruction { unit: other, will_move })
    }

    /// Whether the walker pays for its steps.
    pub fn has_points(&self) -> bool {
        self.validator().points(self.unit).is_some()
            && self.order().is_some_and(|it| !it.routing().is_free())
    }

    /// Ends the walker's turn, if it could not go on in this one anyway.
    pub fn queue_behind(&mut self, it: Obstruction) -> Option<Next> {
        let is_out_of_points = self.route()?.steps().first()?.turn > 1;
        let is_in_a_queue = self.progress()?.is_queuing
            && self.has_points()
            && self.world.get(it.unit).and_then(Order::wait).is_some();
        (it.will_move && is_out_of_points || is_in_a_queue).then(|| self.end_turn(None))?
    }

    /// Notes that the walker is held up, by units that last got nearer at `their_progress`, and says
    /// whether that has gone on for too long.
    pub fn is_stuck(
        &mut self,
        it: Obstruction,
        patience: Duration,
        their_progress: Duration,
    ) -> bool {
        let (now, validator) = (self.now(), self.validator());
        let its_step = match self.world.get::<Step>(it.unit) {
            _ if !it.will_move => None,
            Some(step) => (step.clock == Clock::Timed).then_some(step.duration),
            None => validator.speed(it.unit).duration(Cost::new(1)),
        };
        let speed = validator.speed(self.unit);
        self.progress_mut().is_some_and(|mut progress| {
            progress.timer.stall(now, their_progress);
            progress.timer.stuck_for(now) > progress.timer.limit(patience, speed, its_step)
        })
    }

    /// Gives up waiting, and plans a route round every unit as it stands now.
    pub fn go_round(&mut self, it: Obstruction) -> Option<Next> {
        debug!("{} gives up waiting for {}", self.unit, it.unit);
        self.progress_mut()?.is_jammed = true;
        if self.order()?.routing().is_return() {
            return self.end(MoveOutcome::Blocked(Blocker::Unit(it.unit)));
        }
        replan(self.world, self.unit, Some(Blocker::Unit(it.unit)));
        Some(Next::Stop)
    }

    pub fn wait_or_replan(&mut self, it: Obstruction) -> Option<Next> {
        let (blocker, progress) = (Blocker::Unit(it.unit), self.progress()?);
        let found_no_other_way = progress.obstacle == Some(blocker) || progress.is_queuing;
        if it.will_move {
            self.wait_for(it.unit)
        } else if found_no_other_way
            && self.has_points()
            && self.world.get::<AwaitingTurn>(it.unit).is_some()
        {
            self.end_turn(Some(blocker))
        } else {
            replan(self.world, self.unit, Some(blocker));
            Some(Next::Stop)
        }
    }

    pub(super) fn wait_for(&mut self, other: Entity) -> Option<Next> {
        let until = self.now().saturating_add(LOOK_AGAIN);
        let mut order = self.world.get_mut::<Order>(self.unit)?;
        if order.state() != OrderState::Waiting(other) {
            debug!("{} waits for {other}", self.unit);
        }
        order.wait_for(other, until);
        self.tick.queue.wait(order.sequence(), self.unit, other);
        Some(Next::Stop)
    }
}

/// The time that a unit or its board was frozen for is no time spent waiting.
pub(super) fn restart_waits(
    thawed: On<Remove<(Disabled, Loading)>>,
    boards: Query<&Units, Allow<Disabled>>,
    mut walkers: Query<(&mut Order, &mut Progress), Allow<Disabled>>,
) {
    let on_board = boards.get(thawed.entity).into_iter().flat_map(|units| units.iter());
    for unit in on_board.chain([thawed.entity]) {
        if let Ok((mut order, mut progress)) = walkers.get_mut(unit) {
            order.stop_waiting();
            progress.timer.renew();
        }
    }
}
