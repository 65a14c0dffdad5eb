//! What a walker does about the units in its way.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    steer::take_sidesteps,
    traffic::{BoardTraffic, Traffic, gather_traffic},
};
use crate::{
    board::{Nav, navigator},
    model::Speed,
    nav::{
        pibt::{Awareness, Oncoming, Pibt, PibtInput, PibtOutput, Sidestep, Walker, Walkers},
        queries::Route,
    },
    orders::{Order, Sequence},
    planning::Progress,
    stepping::{LOOK_AGAIN, Next, Permission, StepHook, Stepper},
};

/// How long nobody has to get on before a whole queue is asked to move.
const JAM: Duration = Duration::from_secs(1);

pub struct Avoid;

impl StepHook for Avoid {
    fn before_set_offs(&self, world: &mut World) {
        _ = world.run_system_cached(gather_traffic);
    }

    /// Looks for a better way on, if other walkers lie ahead.
    fn before_step(&self, me: &mut Stepper) -> Option<Next> {
        let BoardTraffic { settings, look_ahead, .. } =
            traffic(me).filter(|it| it.look_ahead.signalled() > 0)?;
        let (order, timer, speed) =
            (me.order()?, me.progress()?.timer, me.validator().speed(me.unit));
        let is_stuck = timer.stuck_for(me.now()) > timer.limit(settings.patience, speed, None);
        (order.steers() && !order.routing().is_return() && !is_stuck).then_some(())?;
        let (oncoming, search) =
            (&me.world.resource::<Traffic>().oncoming, order.routing().search(me.unit));
        let is_hindered = oncoming.hinders(
            &navigator(me.world).router(search).ok()?.agent,
            speed,
            me.route()?,
            look_ahead,
        );
        let sidesteps = is_hindered.then(|| negotiate(me))??;
        take_sidesteps(me, sidesteps)
    }

    fn when_blocked(&self, me: &mut Stepper, other: Entity) -> Option<Next> {
        let (BoardTraffic { settings, look_ahead, .. }, mut it) =
            (traffic(me)?, me.obstruction(other)?);
        it.will_move = it.will_move || would_make_way(me, other).unwrap_or_default();
        if let Some(next) = me.queue_behind(it) {
            return Some(next);
        }
        // Waiting for a walker that is about to go on beats any way round.
        let is_passing = look_ahead.awareness == Awareness::DenseCrowd
            && is_passing(me, other).unwrap_or_default();
        let seeks_a_way = match look_ahead.awareness {
            Awareness::Alone => it.will_move,
            _ if is_passing || me.has_points() && me.progress()?.is_queuing => false,
            // Round a unit that stays, a whole new route is the exact one, but too slow for a crowd.
            _ => it.will_move || !me.has_points(),
        };
        let sidesteps =
            (me.permission == Permission::Negotiate && seeks_a_way).then(|| negotiate(me));
        let its_progress = is_passing.then(|| last_progress(me, other)).flatten();
        match sidesteps.flatten() {
            _ if me.is_stuck(it, settings.patience, its_progress.unwrap_or_default()) => {
                me.go_round(it)
            }
            Some(sidesteps) => take_sidesteps(me, sidesteps),
            None => me.wait_or_replan(it),
        }
    }
}

fn traffic(me: &Stepper) -> Option<BoardTraffic> {
    Some(me.world.resource::<Traffic>().on(me.route()?.start().board))
}

/// An idle unit makes way for those who pass, and not for one who would stay.
fn would_make_way(me: &Stepper, other: Entity) -> Option<bool> {
    let router = navigator(me.world).router(me.order()?.routing().search(me.unit)).ok()?;
    Some(me.route()?.steps().len() != 1 && router.crowd.can_ask_aside(other))
}

fn is_passing(me: &Stepper, other: Entity) -> Option<bool> {
    let is_about_to_land = me.validator().step(other)?.ends_within(LOOK_AGAIN);
    Some(
        is_about_to_land
            && me.world.get::<Route>(other)?.steps().first()?.to != me.route()?.start(),
    )
}

/// When another walker last got nearer. A step with no end in sight is no reason to wait, and neither
/// is a swap whose partner may never come.
fn last_progress(me: &Stepper, other: Entity) -> Option<Duration> {
    let is_worth_waiting_for = match me.validator().step(other) {
        Some(step) => step.ends_within(traffic(me)?.settings.patience),
        None => !me.world.get::<Order>(other)?.routing().is_swap(),
    };
    Some(
        me.world
            .get::<Progress>(other)
            .filter(|_| is_worth_waiting_for)?
            .timer
            .last_progress(me.now()),
    )
}

/// The steps that let a walker go on, if there are any.
fn negotiate(me: &mut Stepper) -> Option<Vec<Sidestep>> {
    let (world, now, board) = (&*me.world, me.now(), traffic(me)?);
    // Those of other boards would only slow the search.
    let (signals, none) = (&world.resource::<Traffic>().oncoming, Oncoming::default());
    let input = PibtInput {
        nav: navigator(world),
        walkers: &OrdersIn(world),
        oncoming: if board.look_ahead.signalled() > 0 { signals } else { &none },
        look_ahead: board.look_ahead,
        jam: (me.progress()?.timer.stuck_for(now) >= JAM).then_some(board.spare_links),
    };
    let PibtOutput { moves, in_the_way, extra } =
        world.resource::<Nav>().searchers.with(|searcher| Pibt::solve(input, searcher, me.unit));
    let their_progress = in_the_way.into_iter().filter_map(|it| last_progress(me, it)).max();
    let board = me.route()?.start().board;
    me.world.resource_mut::<Traffic>().spend_links(board, extra);
    me.progress_mut()?.timer.stall(now, their_progress.unwrap_or_default());
    (!moves.is_empty()).then_some(moves)
}

struct OrdersIn<'w>(&'w World);

impl Walkers for OrdersIn<'_> {
    fn walker(&self, unit: Entity) -> Option<Walker<'_>> {
        let order = self.0.get::<Order>(unit)?;
        let route = self.0.get::<Route>(unit).filter(|_| order.outcome().is_none());
        Some(Walker {
            search: order.routing().search(unit),
            steps: route.map_or_default(Route::steps),
            priority: order.sequence().rank(),
            steers: order.steers(),
            is_making_way: order.routing().is_return(),
            waypoint: order.next_waypoint(),
            group: order.routing().group().map(Sequence::rank),
        })
    }

    fn speed(&self, unit: Entity) -> Speed {
        self.0.get(unit).copied().unwrap_or_default()
    }
}
