use bevy::prelude::*;

use super::{
    MoveOutcome, Order,
    edit::{insert, remove},
    order::conclude,
};
use crate::{
    board::Side,
    unit::{Hidden, MovementPoints, Provisional},
};

/// Reveals the hidden units, and ends the move and the turn of the unit that met them.
///
/// `announce` runs once the outcome is fixed, so that no observer can cancel or undo its way out of
/// it, and before the order ends, which can move the unit.
pub(super) fn ambush(
    world: &mut World,
    unit: Entity,
    lurkers: &[Entity],
    announce: impl FnOnce(&mut World),
) {
    for &lurker in lurkers {
        match (world.get::<Side>(unit), world.get::<Hidden>(lurker)) {
            (Some(&side), Some(hidden)) => {
                insert(world, lurker, Hidden { seen_by: hidden.seen_by.with(side) })
            }
            _ => remove::<Hidden>(world, lurker),
        }
    }
    let Some(outcome) = lurkers.first().copied().map(MoveOutcome::Ambushed) else {
        return announce(world);
    };
    if let Some(&points) = world.get::<MovementPoints>(unit) {
        insert(world, unit, points.exhausted());
    }
    remove::<Provisional>(world, unit);
    if let Some(mut order) = world.get_mut::<Order>(unit).filter(|order| !order.routing.is_forced())
    {
        order.outcome = Some(outcome);
    }
    announce(world);
    if world.get::<Order>(unit).is_some_and(|order| order.outcome == Some(outcome)) {
        conclude(world, unit, outcome);
    }
}
