//! One tick of walking.
//!
//! Time passes in a plain system. What happens on a tile's edge is done one unit after another, so
//! that each sees the reservations, and the observers' work, of those before it.

use std::time::Duration;

use bevy::{ecs::system::NonSendMarker, prelude::*};

use super::{
    advance::come_to_rest,
    queue::Stage,
    segment::Segment,
    step::Step,
    stepper::{Permission, Stepper, Tick, WalkingClock},
};
use crate::{
    board::{Changes, Nav},
    nav::queries::Route,
    orders::{AwaitingTurn, Order},
};

type AtRest = (Or<(With<Segment>, With<Order>)>, Without<Step>, Without<AwaitingTurn>);

/// It runs on the main thread, as what follows does, so that both find the units in one cache.
pub fn pass_time(
    (time, mut changes, nav, _): (Res<Time>, ResMut<Changes>, Res<Nav>, NonSendMarker),
    (mut clock, mut tick): (ResMut<WalkingClock>, ResMut<Tick>),
    mut stepping: Query<(Entity, &mut Step, &Segment, Option<&Order>)>,
    resting: Query<(Entity, Option<&Segment>, Option<&Order>, Has<Route>), AtRest>,
    mut commands: Commands,
) {
    let time = time.delta();
    clock.0 = clock.0.saturating_add(time);
    let affected = changes.take_affected();
    let any_frozen = nav.boards().any(|(_, board)| board.is_frozen());
    let is_frozen = |unit| any_frozen && nav.is_frozen(unit);
    let Tick { queue, landed, .. } = &mut *tick;
    queue.clear();
    // Most units are in mid-step, and nothing but that step need be read.
    for (unit, mut step, segment, order) in stepping.iter_mut().filter(|it| !is_frozen(it.0)) {
        let may_be_closed =
            (affected.contains(unit) || step.is_added()) && !segment.is_checked(&changes);
        if may_be_closed || step.ends_within(time) {
            // It comes from a save that an observer made in mid-tick.
            landed.extend(step.is_over().then_some(unit));
            queue.keep_time(unit, time);
            queue.add(Stage::Land, order.map_or(segment.sequence, Order::sequence), unit);
        } else {
            step.spend(time);
        }
    }
    for (unit, segment, order, has_route) in resting.iter().filter(|it| !is_frozen(it.0)) {
        let is_unplanned =
            segment.is_none() && !has_route && order.is_some_and(|it| it.outcome().is_none());
        let sequence = order.map(Order::sequence).or(segment.map(|it| it.sequence));
        let Some(sequence) = sequence.filter(|_| !is_unplanned) else { continue };
        match order.and_then(Order::wait) {
            Some((other, until)) if until > clock.0 => queue.wait(sequence, unit, other),
            wait => {
                // One that was waiting has spent this tick on that.
                queue.keep_time(unit, if wait.is_some() { Duration::ZERO } else { time });
                queue.add(Stage::Land, sequence, unit);
            }
        }
    }
    if !queue.is_empty() {
        commands.queue(walk_units);
    }
}

fn walk_units(world: &mut World) {
    world.try_resource_scope(|world, tick: Mut<Tick>| {
        let (tick, mut have_all_landed) = (tick.into_inner(), false);
        while let Some((stage, unit)) = tick.queue.pop() {
            if stage == Stage::SetOff && !std::mem::replace(&mut have_all_landed, true) {
                tick.hooks.iter().for_each(|hook| hook.before_set_offs(world));
            }
            let permission = match stage {
                Stage::Land => Permission::Land,
                Stage::SetOff if tick.queue.may_negotiate(unit) => Permission::Negotiate,
                Stage::SetOff => Permission::KeepToRoute,
            };
            Stepper::new(world, tick, unit, permission).run();
        }
        tick.landed.drain(..).for_each(|unit| come_to_rest(world, unit));
    });
}
