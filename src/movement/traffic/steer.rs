//! Puts a unit on the way that a chain has chosen for it.

use std::time::Duration;

use bevy::prelude::*;

use super::{Move, Patience};
use crate::{
    movement::{MoveTo, Order, edit::insert, move_to::Routing, order::give},
    pathfinder::Route,
    unit::{Facing, Fallback, MovementPoints},
};

/// `stirred` is when the chain's first unit last got on.
pub fn steer(world: &mut World, Move { unit, detour }: Move, [now, stirred]: [Duration; 2]) {
    if let Some(mut order) = world.get_mut::<Order>(unit) {
        order.patience.stall(now, stirred);
        detour.into_iter().for_each(|(window, way)| splice(world, unit, window, &way));
    } else if let Some((_, way)) = detour {
        send_aside(world, unit, way, stirred);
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
fn send_aside(world: &mut World, unit: Entity, way: Route, stirred: Duration) {
    let facing = world.get::<Facing>(unit).copied().unwrap_or_default();
    give(world, MoveTo { routing: Routing::Return(facing), ..MoveTo::new(unit, way.end()) });
    if let Some(mut order) = world.get_mut::<Order>(unit).filter(|order| order.routing.is_return())
    {
        order.began_on = Some(way.start().board);
        order.patience = Patience::borrowed(stirred);
        let home = Fallback::Home(way.start());
        insert(world, unit, way);
        if world.get::<MovementPoints>(unit).is_some() {
            insert(world, unit, home);
        }
    }
}
