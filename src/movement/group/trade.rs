//! Units of a group trade tiles, where one would be in the other's way.

use bevy::prelude::*;

use crate::{
    movement::{Order, move_to::Routing, plan::plan_now},
    pathfinder::{Outlook, Route, Survey},
};

/// Units that push each other back and forth would otherwise trade for ever. In a group of hundreds, a
/// unit can rightly give up one tile several times, and walls another out if it may not.
const MOST_ON_A_TILE: usize = 16;

pub type Settler<'a> = (Entity, &'a Order, &'a Route);

/// Whether a unit stands on another's way to its tile, and could walk the rest of that itself.
fn can_take_over((order, mine): (&Order, &Outlook), other: Settler, survey: &Survey) -> bool {
    let (other, its_order, route) = other;
    let (&Routing::Settle { group, .. }, &Routing::Settle { group: its, tile, .. }) =
        (&order.routing, &its_order.routing)
    else {
        return false;
    };
    let here = mine.place(mine.origin);
    let is_sent_there_too = || {
        order.resolve(order.goal) == its_order.resolve(its_order.goal)
            && mine.crowd.shares_road_with(other)
    };
    (its == group || is_sent_there_too())
        && !route.falls_short()
        && mine.lies_on(route, tile)
        && order.traded.iter().filter(|&&tile| tile == here).count() < MOST_ON_A_TILE
        && survey
            .outlook(its_order.search(other))
            .is_ok_and(|its| its.mover.footprint == mine.mover.footprint)
        && mine.follow_goals(route.places().skip_while(|&at| at != here).map(Into::into)).is_ok()
}

/// The first of those that a unit would cut off from their tiles, if it settled where it is.
pub(super) fn find_cut_off(
    In(unit): In<Entity>,
    orders: Query<(Entity, &Order, &Route)>,
    survey: Survey,
) -> Option<Entity> {
    let (_, order, route) = orders.get(unit).ok()?;
    let mine = survey.outlook(order.search(unit)).ok()?;
    let would_be_cut_off = |&other: &Settler| {
        can_take_over((order, &mine), other, &survey) && other.2.end() != route.end()
    };
    Some(orders.iter().filter(would_be_cut_off).min_by_key(|(_, order, _)| order.sequence)?.0)
}

/// Whether each unit of a ring could go on to the tile of the one before it.
pub fn can_trade(ring: &[Settler], survey: &Survey) -> bool {
    ring.iter().zip(ring.iter().cycle().skip(1)).all(|(&behind, &(unit, order, _))| {
        let mine = survey.outlook(order.search(unit).ignoring_units());
        mine.is_ok_and(|mine| can_take_over((order, &mine), behind, survey))
    })
}

/// Gives each unit of a ring the tile of the one before it. It counts against the first.
pub fn trade_tiles(world: &mut World, ring: &[Entity]) {
    let Some((&first, others)) = ring.split_first() else { return };
    let here = world.get::<Route>(first).map(Route::start);
    if let Some(mut order) = world.get_mut::<Order>(first) {
        order.traded.extend(here);
    }
    others.iter().for_each(|&other| _ = swap_tiles(world, [first, other]));
    ring.iter().rev().for_each(|&unit| plan_now(world, unit));
}

fn swap_tiles(world: &mut World, units: [Entity; 2]) -> Option<()> {
    let [mut a, mut b] = world.get_entity_mut(units).ok()?;
    let [mut a, mut b] = [a.get_mut::<Order>()?, b.get_mut::<Order>()?];
    if let [Routing::Settle { tile: a, .. }, Routing::Settle { tile: b, .. }] =
        [&mut a.routing, &mut b.routing]
    {
        std::mem::swap(a, b);
    }
    Some(())
}
