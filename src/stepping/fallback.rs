//! Nobody gains a step by making way.
//!
//! A unit with points steps aside for nothing, so it must end where it began. It keeps that tile as
//! its [`Fallback`], and whoever steps onto a fallback keeps the tile before as its own. Nearly always
//! they all walk on. If one has to stop instead, it is put back, with any that are in its way.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    refund::give_back,
    segment::{Refund, Segment, drop_segment, put},
};
use crate::{
    board::navigator,
    model::Place,
    nav::{grid::Hold, queries::Route, rules::Search},
    orders::{Blocker, NeedsRest, Order, StepTurnedBack, insert, remove, set_route},
    planning::{Progress, replan},
    unit::Fallback,
};

pub fn plugin(app: &mut App) {
    app.add_observer(|needs: On<NeedsRest>, mut commands: Commands| {
        let needs = *needs;
        commands.queue(move |world: &mut World| match needs {
            NeedsRest::Now(unit) => fall_back(world, unit),
            NeedsRest::AfterItsStep(unit) => rest_if_idle(world, unit),
        });
    });
}

/// Lets a unit rest, if it has no order and no step under way.
pub(super) fn rest_if_idle(world: &mut World, unit: Entity) {
    if world.get::<Fallback>(unit).is_some()
        && world.get::<Order>(unit).is_none()
        && !world.get(unit).is_some_and(Segment::is_under_way)
    {
        fall_back(world, unit);
    }
}

/// Leaves a unit on a tile where it may rest, with no fallback.
pub(super) fn fall_back(world: &mut World, unit: Entity) {
    if world.get::<Fallback>(unit).is_none() {
        return;
    }
    for other in find_all_to_go_back(world, unit).unwrap_or_default().into_iter().rev() {
        let Some(&fallback) = world.get::<Fallback>(other) else { continue };
        remove::<Fallback>(world, other);
        match other == unit {
            true => restart_from(world, unit, fallback.place()),
            false => replan(world, other, Some(Blocker::Unit(unit))),
        }
        match fallback {
            Fallback::LastStop { place, refund } => put_back(world, other, place, refund),
            Fallback::Home(place) => put_back(world, other, place, [None; 2]),
        }
    }
    remove::<Fallback>(world, unit);
}

/// A unit, and each that stands on the fallback of one before it. There are none if the unit can stay,
/// or the game has closed one of those tiles.
fn find_all_to_go_back(world: &World, first: Entity) -> Option<Vec<Entity>> {
    let nav = navigator(world);
    let router = |unit| nav.router(Search::walking(unit).unpaid().all_knowing()).ok();
    let (body, fallback) = (&nav.unit(first)?.body, world.get::<Fallback>(first)?);
    let may_stay = match fallback.home() {
        Some(home) => body.place() == Some(home) && body.landing() == Some(home),
        None => {
            router(first).is_none_or(|it| it.holding(it.origin, Hold::Fallback).next().is_none())
        }
    };
    let mut all = Vec::from_iter((!may_stay).then_some(first));
    for index in 0.. {
        let Some(&unit) = all.get(index) else { break };
        let router = router(unit)?;
        let fallback = world.get::<Fallback>(unit)?;
        let cell = router.cell(fallback.place())?;
        // A walker goes back as from a step that is turned back, even to a wall that it had stood in.
        if fallback.home().is_some() {
            router.check_ground(router.find(cell)).ok()?;
        }
        for holder in router.all_holders(cell).filter(|it| it.hold != Hold::Fallback) {
            if !all.contains(&holder.unit) {
                all.push(holder.unit);
            }
        }
    }
    Some(all)
}

/// Lets a unit's order go on from a tile that it has left. Given tiles cannot be planned again, so they
/// are put back on the route.
pub(super) fn restart_from(world: &mut World, unit: Entity, start: Place) {
    let Some(mut progress) = world.get_mut::<Progress>(unit) else { return };
    progress.checked = None;
    if world.get::<Order>(unit).is_none_or(|order| order.routing().reroutes()) {
        replan(world, unit, None);
    } else if let Some(mut route) = world.get_mut::<Route>(unit) {
        route.rewind(start);
    }
}

/// Takes a unit at once to a tile that it has kept.
pub(super) fn put_back(world: &mut World, unit: Entity, place: Place, refund: Refund) {
    give_back(world, unit, refund);
    // It is not the game that moves the unit, so it keeps what that would take from it.
    let Ok(mut entity) = world.get_entity_mut(unit) else { return };
    let (sequence, route) = (entity.get().map(Order::sequence), entity.take::<Route>());
    let fallback = world.get::<Fallback>(unit).copied();
    drop_segment(world, unit);
    put(world, unit, place);
    fallback.into_iter().for_each(|fallback| insert(world, unit, fallback));
    if world.get(unit).map(Order::sequence) == sequence {
        route.into_iter().for_each(|route| _ = set_route(world, unit, route));
    }
    world.trigger(StepTurnedBack { entity: unit, to: place, duration: Duration::ZERO });
    rest_if_idle(world, unit);
}
