//! The end of a group's way, where each unit finds its own tile.

use bevy::prelude::*;

use super::Gatherings;
use crate::{
    movement::{MoveOutcome, Order, move_to::Routing, order::conclude, plan::plan_now},
    pathfinder::{Pathfinder, Route, Search, Survey},
    search::Cost,
};

/// Sends a unit that has come to its group's ground on to a tile of its own.
pub fn choose_tile(world: &mut World, unit: Entity) {
    match world.run_system_cached_with(take_tile, unit) {
        // At once, so that no other settles on its way for want of knowing it.
        Ok(()) => plan_now(world, unit),
        Err(_) => conclude(world, unit, MoveOutcome::StoppedShort),
    }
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
    In(unit): In<Entity>,
    mut orders: Query<(&mut Order, Option<&Route>)>,
    mut gatherings: ResMut<Gatherings>,
    survey: Survey,
) {
    let Ok((order @ &Order { routing: Routing::Gather(group), .. }, _)) = orders.get(unit) else {
        return;
    };
    let choice = gatherings.get_mut(group).and_then(|gathering| {
        let (ground, outlook) =
            (gathering.ground.as_mut()?, survey.outlook(order.search(unit)).ok()?);
        if !ground.is_divided() {
            let members = orders.iter().filter(|(other, _)| other.routing == order.routing);
            let mut ends: Vec<_> =
                members.filter_map(|(order, route)| Some((order.sequence, route?.end()))).collect();
            ends.sort_unstable_by_key(|&(sequence, _)| sequence);
            ground.divide(&outlook, &ends.into_iter().map(|(_, end)| end).collect::<Vec<_>>());
        }
        let tile = ground.take(&outlook).unwrap_or(gathering.goal.or_on(outlook.floors[0].board));
        Some(Routing::Settle { group, tile, radius: ground.radius })
    });
    gatherings.leave(group);
    if let Ok((mut order, _)) = orders.get_mut(unit) {
        order.routing = choice.unwrap_or(Routing::Nearest);
        (order.closest, order.setbacks) = (Cost::UNLIMITED, 0);
    }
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
    std::mem::swap(&mut mine.1.routing, &mut its.1.routing);
    Some(other)
}
