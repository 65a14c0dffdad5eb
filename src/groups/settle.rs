//! The end of a group's way, where each unit finds its own tile.

use bevy::prelude::*;

use super::{
    claims::Claims,
    formation::Formation,
    group::Groups,
    matching::{Member, best_tile},
    trade::{find_cut_off, find_ring, trade_tiles},
};
use crate::{
    board::{Nav, NavReader, navigator},
    nav::rules::Search,
    orders::{MoveOutcome, Order, Routing, Slot, conclude},
    planning::plan_now,
    stepping::{Next, StepHook, Stepper},
    unit::Fallback,
};

/// Within so many steps of its group's formation, a unit that is held up makes for its own tile.
const NEAR: usize = 32;

pub struct Settling;

impl StepHook for Settling {
    fn at_rest(&self, me: &mut Stepper) -> Option<Next> {
        let order = me.order().filter(|order| order.routing().group().is_some())?;
        let has_come = me.route()?.steps().is_empty();
        match order.routing() {
            // Units that take no time would otherwise settle one by one, and wall the later ones out.
            Routing::Gather(_) if has_come || order.is_instant() => choose_tile(me),
            // On the fallback of another unit, it stops short.
            Routing::Settle(_) if has_come && me.world.get::<Fallback>(me.unit).is_none() => {
                settle(me)
            }
            _ => None,
        }
    }

    fn when_blocked(&self, me: &mut Stepper, other: Entity) -> Option<Next> {
        match me.order()?.routing() {
            // Routes down a flow field run together, and the whole group would queue for one tile.
            Routing::Gather(_) if me.route()?.steps().len() <= NEAR => choose_tile(me),
            Routing::Settle(_) => trade_tiles(me, &find_ring(me.world, [me.unit, other])?),
            _ => None,
        }
    }
}

/// Sends a unit that is near its group's formation on to a tile of its own.
fn choose_tile(me: &mut Stepper) -> Option<Next> {
    let slot = me.world.run_system_cached_with(take_slot, me.unit).ok().flatten();
    me.world.get_mut::<Order>(me.unit)?.reroute(slot.map_or(Routing::Nearest, Routing::Settle));
    me.progress_mut()?.forget_setbacks();
    // At once, so that no other settles on its way for want of knowing it.
    plan_now(me.world, me.unit);
    Some(Next::Continue)
}

/// Ends the order of a unit that has come to its tile, unless it has to give that to another.
fn settle(me: &mut Stepper) -> Option<Next> {
    let (unit, order) = (me.unit, me.order()?);
    let outcome = if me.route()?.falls_short() {
        let search = Search::unit(unit)
            .with_points(None)
            .ignoring_units()
            .limit(order.routing().slot()?.radius);
        let way_in = me.world.resource::<Nav>().searchers.with(|searcher| {
            navigator(me.world).run(searcher, search, |it, searcher| {
                it.route_to(searcher, order.resolve(order.own_goal()))
            })
        });
        if way_in.is_ok() { MoveOutcome::Arrived } else { MoveOutcome::StoppedShort }
    } else if let Ok(Some(other)) = me.world.run_system_cached_with(find_cut_off, unit) {
        return trade_tiles(me, &[unit, other]);
    } else {
        MoveOutcome::Arrived
    };
    conclude(me.world, unit, outcome);
    Some(Next::Stop)
}

fn take_slot(
    In(unit): In<Entity>,
    (members, claims): (Query<Member>, Claims),
    mut groups: ResMut<Groups>,
    reader: NavReader,
) -> Option<Slot> {
    let (me, nav) = (members.get(unit).ok()?, reader.get());
    let id = me.order.routing().group()?;
    let in_order = || {
        let mut all: Vec<_> =
            members.iter().filter(|it| it.order.routing() == me.order.routing()).collect();
        all.sort_unstable_by_key(|it| it.order.sequence());
        all
    };
    let search = Search::walking(unit).behind_friends();
    let router = nav.router(search).ok();
    let slot = groups.get_mut(id).zip(router.as_ref()).and_then(|(group, router)| {
        let formation = group.formation.as_mut()?;
        // Laying out a large formation again for each tile that it loses would take too long.
        if group.size_error > group.members / 16 {
            let anew = claims.formation(&reader, search, group.goal, claims.wanted(id));
            anew.into_iter().for_each(|anew| *formation = anew);
            group.size_error = 0;
        }
        let radius = formation.radius;
        let matched = formation.take_of_few(|tiles| {
            let mut others = in_order();
            others.retain(|it| it.entity != unit);
            reader.nav.searchers.with(|it| best_tile((&me, &others), (tiles, radius), (nav, it)))
        });
        let tile = matched.or_else(|| {
            if !formation.is_divided() {
                let entrances: Vec<_> = in_order().iter().map(|it| it.route.end()).collect();
                formation.divide(router, &entrances);
            }
            formation.take(router)
        });
        let tile = tile.unwrap_or(group.goal.or_on(router.floors[0].board));
        let reach = Formation::reach(radius, me.route.cost());
        Some(Slot { group: id, tile, radius, reach, traded: Vec::new() })
    });
    if let (Some(router), Some(slot)) = (&router, &slot) {
        groups.claim(id, router, slot.tile);
    }
    groups.count_out(id);
    slot
}
