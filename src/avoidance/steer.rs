//! Puts units on the ways that PIBT has chosen for them.

use std::time::Duration;

use bevy::prelude::*;

use super::traffic::Traffic;
use crate::{
    model::MovementPoints,
    nav::{pibt::Sidestep, queries::Route},
    orders::{MoveTo, Order, Routing, give, insert, set_route},
    planning::Progress,
    stepping::{Next, Permission, Stepper},
    unit::Fallback,
};

pub fn take_sidesteps(me: &mut Stepper, sidesteps: Vec<Sidestep>) -> Option<Next> {
    let now = me.now();
    let since = me.progress()?.timer.last_progress(now);
    me.tick.queue.keep_time(me.unit, me.time);
    for Sidestep { unit, detour } in sidesteps {
        Traffic::resignal(me.world, unit, |world| steer(world, unit, detour, [now, since]));
        me.world.flush();
        Stepper::new(me.world, me.tick, unit, Permission::KeepToRoute).run();
    }
    Some(Next::Stop)
}

/// `since` is when the first unit of the chain last got nearer.
fn steer(
    world: &mut World,
    unit: Entity,
    detour: Option<(usize, Route)>,
    [now, since]: [Duration; 2],
) {
    let is_idle = world.get::<Order>(unit).is_none();
    match detour {
        Some((_, way)) if is_idle => send_aside(world, unit, way),
        Some((window, way)) => splice(world, unit, window, &way),
        None => {}
    }
    // A unit that makes way is as patient as the one that asked it to, and no more, so that idle units
    // cannot keep each other moving for ever.
    if world.get::<Order>(unit).is_some()
        && let Some(mut progress) = world.get_mut::<Progress>(unit)
    {
        progress.timer.stall(if is_idle { since } else { now }, since);
    }
}

fn splice(world: &mut World, unit: Entity, window: usize, way: &Route) {
    // An observer of an earlier move can have given it another route.
    if let Some(mut route) = world.get_mut::<Route>(unit)
        && route.start() == way.start()
        && route.places().nth(window) == Some(way.end())
    {
        route.replace_start(window, way);
    }
}

/// An idle unit gets an order of its own, to step aside and come back.
fn send_aside(world: &mut World, unit: Entity, way: Route) {
    let (facing, home) = (world.get(unit).copied().unwrap_or_default(), way.start());
    give(world, MoveTo { routing: Routing::Return(facing), ..MoveTo::new(unit, way.end()) });
    if world.get::<Order>(unit).is_some_and(|order| order.routing().is_return()) {
        debug!("{unit} makes way");
        set_route(world, unit, way);
        if world.get::<MovementPoints>(unit).is_some() {
            insert(world, unit, Fallback::Home(home));
        }
    }
}
