//! The end of a group's way, where each unit finds its own tile.

use bevy::prelude::*;

use super::{
    Gatherings,
    claims::Claims,
    ground::Ground,
    matching::{Member, best_tile},
    trade::find_cut_off,
};
use crate::{
    movement::{MoveOutcome, Order, move_to::Routing, order::conclude, plan::plan_now},
    pathfinder::{Pathfinder, Route, Search, Survey},
    search::{Cost, Searcher},
};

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

/// Ends the order of a unit that has come to its tile, unless it has to give that to another.
pub fn settle(world: &mut World, unit: Entity) -> Option<Entity> {
    if world.get::<Route>(unit).is_some_and(Route::falls_short) {
        let is_there = world.run_system_cached_with(is_on_the_ground, unit).unwrap_or_default();
        conclude(
            world,
            unit,
            if is_there { MoveOutcome::Arrived } else { MoveOutcome::StoppedShort },
        );
        return None;
    }
    let cut_off = world.run_system_cached_with(find_cut_off, unit).ok().flatten();
    if cut_off.is_none() {
        conclude(world, unit, MoveOutcome::Arrived);
    }
    cut_off
}

fn take_tile(
    In((unit, most_matched)): In<(Entity, usize)>,
    (members, claims): (Query<Member>, Claims),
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
    let search = me.order.search(unit).behind_friends();
    let outlook = survey.outlook(search).ok();
    let choice = gatherings.get_mut(group).and_then(|gathering| {
        let (ground, outlook) = (gathering.ground.as_mut()?, outlook.as_ref()?);
        // Laying out a large ground again for each tile that it loses would take too long.
        if gathering.misfit > gathering.members / 16 {
            let wanted = (claims.wanted(group), &claims.chosen(outlook));
            let anew = survey.run(&mut searcher, search.with_points(None), |outlook, searcher| {
                Ground::around(gathering.goal, wanted, outlook, searcher)
            });
            anew.into_iter().for_each(|anew| *ground = anew);
            gathering.misfit = 0;
        }
        let radius = ground.radius;
        let matched = ground.take_of_few(most_matched, |tiles| {
            let mut others = in_order();
            others.retain(|it| it.entity != unit);
            best_tile((&me, &others), (tiles, radius), (&survey, &mut searcher))
        });
        let tile = matched.or_else(|| {
            if !ground.is_divided() {
                let entrances: Vec<_> = in_order().iter().map(|it| it.route.end()).collect();
                ground.divide(outlook, &entrances);
            }
            ground.take(outlook)
        });
        let tile = tile.unwrap_or(gathering.goal.or_on(outlook.floors[0].board));
        Some(Routing::Settle { group, tile, radius, approach: me.route.cost() })
    });
    if let (Some(outlook), Some(Routing::Settle { tile, .. })) = (&outlook, &choice) {
        gatherings.claim(group, outlook, *tile);
    }
    gatherings.count_out(group);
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
