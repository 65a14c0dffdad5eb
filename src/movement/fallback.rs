//! Nobody gains a step by making way.
//!
//! A unit with points steps aside for nothing, so it must end where it began. It keeps that tile as
//! its [`Fallback`], and whoever steps onto a fallback keeps the tile before as its own. Nearly always
//! they all walk on. If one has to stop instead, it is put back, with any that are in its way.

use bevy::prelude::*;

use super::{
    Blocker, Order,
    edit::remove,
    leg::{Leg, put_back, restart_from},
    plan::replan,
};
use crate::{
    board::Hold,
    pathfinder::{Search, Survey},
    unit::{Fallback, Footing},
};

/// Lets a unit rest, if it has no order and no step under way.
pub(super) fn settle_up(world: &mut World, unit: Entity) {
    if world.get::<Fallback>(unit).is_some()
        && world.get::<Order>(unit).is_none()
        && !world.get(unit).is_some_and(Leg::is_under_way)
    {
        fall_back(world, unit);
    }
}

/// Leaves a unit on a tile where it may rest, with no fallback.
pub(super) fn fall_back(world: &mut World, unit: Entity) {
    if world.get::<Fallback>(unit).is_none() {
        return;
    }
    let units = world.run_system_cached_with(find_all_to_go_back, unit).ok().flatten();
    for other in units.unwrap_or_default().into_iter().rev() {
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
fn find_all_to_go_back(
    In(first): In<Entity>,
    units: Query<(Footing, &Fallback)>,
    survey: Survey,
) -> Option<Vec<Entity>> {
    let outlook = |unit| survey.outlook(Search::walking(unit).unpaid().all_knowing()).ok();
    let (footing, fallback) = units.get(first).ok()?;
    let may_stay = match fallback.home() {
        Some(home) => footing.place() == Some(home) && footing.origin() == Some(home),
        None => {
            outlook(first).is_none_or(|it| it.holding(it.origin, Hold::Fallback).next().is_none())
        }
    };
    let mut all = Vec::from_iter((!may_stay).then_some(first));
    for index in 0.. {
        let Some(&unit) = all.get(index) else { break };
        let outlook = outlook(unit)?;
        let fallback = units.get(unit).ok()?.1;
        let cell = outlook.cell(fallback.place())?;
        // A walker goes back as from a step that is turned back, even to a wall that it had stood in.
        if fallback.home().is_some() {
            outlook.check_ground(outlook.find(cell)).ok()?;
        }
        for holder in outlook.all_holders(cell).filter(|it| it.hold != Hold::Fallback) {
            if !all.contains(&holder.unit) {
                all.push(holder.unit);
            }
        }
    }
    Some(all)
}
