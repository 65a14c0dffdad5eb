//! The end of a group's way, where each unit finds its own tile.

use bevy::prelude::*;

use super::{
    Gatherings,
    matching::{Member, best_tile},
};
use crate::{
    movement::{MoveOutcome, Order, move_to::Routing, order::conclude, plan::plan_now},
    pathfinder::{Pathfinder, Route, Search, Survey},
    search::{Cost, Searcher},
};

/// Units that push each other back and forth would otherwise trade for ever.
const MOST_TRADES_ON_A_TILE: usize = 2;

/// Sends a unit that is near its group's ground on to a tile of its own.
pub fn choose_tile(world: &mut World, unit: Entity, most_matched: usize) {
    let Ok(Some(routing)) = world.run_system_cached_with(take_tile, (unit, most_matched)) else {
        return conclude(world, unit, MoveOutcome::StoppedShort);
    };
    if let Some(mut order) = world.get_mut::<Order>(unit) {
        (order.routing, order.closest, order.setbacks) = (routing, Cost::UNLIMITED, 0);
    }
    // At once, so that no other settles on its way for want of knowing it.
    plan_now(world, unit);
}

/// Ends the order of a unit that has come to its tile, unless it has to give that up.
pub fn settle(world: &mut World, unit: Entity) {
    if world.get::<Route>(unit).is_some_and(Route::falls_short) {
        let is_there = world.run_system_cached_with(is_on_the_ground, unit).unwrap_or_default();
        return conclude(
            world,
            unit,
            if is_there { MoveOutcome::Arrived } else { MoveOutcome::StoppedShort },
        );
    }
    match world.run_system_cached_with(trade_tiles, unit) {
        Ok(Some(other)) => [other, unit].into_iter().for_each(|unit| plan_now(world, unit)),
        _ => conclude(world, unit, MoveOutcome::Arrived),
    }
}

fn take_tile(
    In((unit, most_matched)): In<(Entity, usize)>,
    members: Query<Member>,
    mut gatherings: ResMut<Gatherings>,
    (survey, mut searcher): (Survey, Local<Searcher>),
) -> Option<Routing> {
    let me = members.get(unit).ok()?;
    let Routing::Gather(group) = me.order.routing else { return None };
    let in_order = || {
        let mut all: Vec<_> =
            members.iter().filter(|it| it.order.routing == me.order.routing).collect();
        all.sort_unstable_by_key(|it| it.order.sequence);
        all
    };
    let choice = gatherings.get_mut(group).and_then(|gathering| {
        let (ground, outlook) =
            (gathering.ground.as_mut()?, survey.outlook(me.order.search(unit)).ok()?);
        let radius = ground.radius;
        let matched = ground.take_of_few(most_matched, |tiles| {
            let mut others = in_order();
            others.retain(|it| it.entity != unit);
            best_tile((&me, &others), (tiles, radius), (&survey, &mut searcher))
        });
        let tile = matched.or_else(|| {
            if !ground.is_divided() {
                let entrances: Vec<_> = in_order().iter().map(|it| it.route.end()).collect();
                ground.divide(&outlook, &entrances);
            }
            ground.take(&outlook)
        });
        let tile = tile.unwrap_or(gathering.goal.or_on(outlook.floors[0].board));
        Some(Routing::Settle { group, tile, radius, approach: me.route.cost() })
    });
    gatherings.leave(group);
    Some(choice.unwrap_or(Routing::Nearest))
}

fn is_on_the_ground(In(unit): In<Entity>, orders: Query<&Order>, mut paths: Pathfinder) -> bool {
    let Ok(order @ &Order { routing: Routing::Settle { radius, .. }, .. }) = orders.get(unit)
    else {
        return false;
    };
    let search = Search::unit(unit).with_points(None).ignoring_units().limit(radius);
    paths.route(search, order.resolve(order.goal)).is_ok()
}

/// A unit that would settle on another's way goes on to that one's tile, and leaves it its own.
fn trade_tiles(
    In(unit): In<Entity>,
    mut orders: Query<(Entity, &mut Order, &Route)>,
    survey: Survey,
) -> Option<Entity> {
    let (_, order, route) = orders.get(unit).ok()?;
    let Routing::Settle { group, .. } = order.routing else { return None };
    let (mine, here) = (survey.outlook(order.search(unit)).ok()?, route.end());
    (order.traded.iter().filter(|&&tile| tile == here).count() < MOST_TRADES_ON_A_TILE)
        .then_some(())?;
    let would_be_cut_off = |&(other, order, route): &(Entity, &Order, &Route)| {
        let Routing::Settle { group: its, tile, .. } = order.routing else { return false };
        its == group
            && tile != here
            && !route.falls_short()
            && mine.lies_on(route, tile)
            && survey
                .outlook(order.search(other))
                .is_ok_and(|its| its.mover.footprint == mine.mover.footprint)
            && mine
                .follow_goals(route.places().skip_while(|&at| at != here).map(Into::into))
                .is_ok()
    };
    let (other, ..) =
        orders.iter().filter(would_be_cut_off).min_by_key(|(_, order, _)| order.sequence)?;
    let [mut mine, mut its] = orders.get_many_mut([unit, other]).ok()?;
    if let [Routing::Settle { tile: mine, .. }, Routing::Settle { tile: its, .. }] =
        [&mut mine.1.routing, &mut its.1.routing]
    {
        std::mem::swap(mine, its);
    }
    mine.1.traded.push(here);
    Some(other)
}
