//! Puts a unit on the way that a chain has chosen for it.

use std::time::Duration;

use bevy::prelude::*;

use super::{Move, Patience};
use crate::{
    movement::{MoveTo, Order, edit::insert, move_to::Routing, order::give},
    pathfinder::Route,
    unit::{Facing, MovementPoints},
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

/// The unit is given what the new way costs more, so it arrives with the points that it was quoted.
fn splice(world: &mut World, unit: Entity, window: usize, way: &Route) {
    let pays = world.get::<Order>(unit).is_some_and(|order| !order.routing.is_free());
    let Some(mut route) = world.get_mut::<Route>(unit) else {
        return;
    };
    // An observer of an earlier move can have given it another.
    let rejoins = route.places().nth(window) == Some(way.end());
    if route.start() != way.start() || !rejoins {
        return;
    }
    let replaced = route.replace_start(window, way);
    if let Some(&points) = world.get::<MovementPoints>(unit).filter(|_| pays)
        && let Some(mut order) = world.get_mut::<Order>(unit)
    {
        order.allowance = order.allowance + way.cost() - replaced;
        let given = points.holding(points.left() + way.cost() - replaced);
        // The route fits them as it did the old ones. A review could drop it, and leave it the points.
        if let Some((_, checked)) = order.checked.as_mut().filter(|it| it.1 == Some(points)) {
            *checked = Some(given);
        }
        insert(world, unit, given);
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
        insert(world, unit, way);
    }
}
