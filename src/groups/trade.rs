//! Units of a group trade tiles, where one would be in the other's way.

use bevy::prelude::*;

use crate::{
    board::{NavReader, navigator},
    nav::{
        queries::{Navigator, Route, Router},
        rules::Search,
    },
    orders::{Order, Routing},
    planning::plan_now,
    stepping::{Next, Stage, Stepper},
    unit::is_in_mid_step,
};

/// Units that push each other back and forth would otherwise trade for ever. In a group of hundreds, a
/// unit can rightly give up one tile several times, and walls another out if it may not.
const MOST_ON_A_TILE: usize = 16;

/// The most units that trade at once.
const LONGEST_RING: usize = 8;

type Settler<'a> = (Entity, &'a Order, &'a Route);

/// Whether a unit stands on another's way to its tile, and could walk the rest of that itself.
fn can_take_over(nav: Navigator, (order, mine): (&Order, &Router), other: Settler) -> bool {
    let (other, its_order, route) = other;
    let (Some(slot), Some(its)) = (order.routing().slot(), its_order.routing().slot()) else {
        return false;
    };
    let (here, goal) = (mine.place(mine.origin), |it: &Order| it.resolve(it.own_goal()));
    (its.group == slot.group || goal(order) == goal(its_order) && mine.crowd.is_a_friend(other))
        && !route.falls_short()
        && mine.lies_on(route, its.tile)
        && slot.traded.iter().filter(|&&tile| tile == here).count() < MOST_ON_A_TILE
        && nav.unit(other).is_some_and(|it| it.body.footprint == mine.mover.footprint)
        && mine.follow_goals(route.places().skip_while(|&at| at != here).map(Into::into)).is_ok()
}

/// The first of those that a unit would cut off from their tiles, if it settled where it is.
pub(super) fn find_cut_off(
    In(unit): In<Entity>,
    orders: Query<Settler>,
    nav: NavReader,
) -> Option<Entity> {
    let ((_, order, route), nav) = (orders.get(unit).ok()?, nav.get());
    let mine = nav.router(Search::walking(unit)).ok()?;
    let would_be_cut_off = |&other: &Settler| {
        can_take_over(nav, (order, &mine), other) && other.2.end() != route.end()
    };
    Some(orders.iter().filter(would_be_cut_off).min_by_key(|it| it.1.sequence())?.0)
}

/// Units that each wait for the next, where each could go on to the tile of the one before it.
pub(super) fn find_ring(world: &World, [unit, other]: [Entity; 2]) -> Option<Vec<Entity>> {
    let settler = |unit| {
        let order = world.get::<Order>(unit).filter(|_| !is_in_mid_step(world, unit))?;
        Some((unit, order, world.get::<Route>(unit).filter(|_| order.routing().slot().is_some())?))
    };
    let (nav, first, mut last) = (navigator(world), settler(unit)?, settler(other)?);
    let mut ring = vec![first, last];
    while last.2.steps().first()?.to != first.2.start() {
        last = settler(last.1.wait().filter(|_| ring.len() < LONGEST_RING)?.0)?;
        ring.push(last);
    }
    let can_trade =
        ring.iter().zip(ring.iter().cycle().skip(1)).all(|(&behind, &(unit, order, _))| {
            let mine = nav.router(Search::walking(unit).ignoring_units());
            mine.is_ok_and(|mine| can_take_over(nav, (order, &mine), behind))
        });
    can_trade.then(|| ring.iter().map(|it| it.0).collect())
}

/// Gives each unit of a ring the tile of the one before it. It counts against the first.
pub(super) fn trade_tiles(me: &mut Stepper, ring: &[Entity]) -> Option<Next> {
    let slot = |&unit| me.world.get::<Order>(unit)?.routing().slot().cloned();
    let mut slots: Vec<_> = ring.iter().map(slot).collect::<Option<_>>()?;
    slots.first_mut()?.traded.push(me.route()?.start());
    let mut tile = slots.last()?.tile;
    for (&unit, mut slot) in ring.iter().zip(slots) {
        std::mem::swap(&mut slot.tile, &mut tile);
        me.world.get_mut::<Order>(unit)?.reroute(Routing::Settle(slot));
    }
    ring.iter().rev().for_each(|&unit| plan_now(me.world, unit));
    for &unit in ring {
        // Units with instant orders go on to their new tiles in the same tick.
        if let Some(order) = me.world.get::<Order>(unit).filter(|it| it.is_instant()) {
            me.tick.queue.add(Stage::Land, order.sequence(), unit);
        }
    }
    Some(Next::Stop)
}
