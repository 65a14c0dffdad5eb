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
pub(super) fn ambush(world: &mut World, unit: Entity, lurkers: &[Entity]) {
    spring(world, unit, lurkers);
    halt(world, unit, lurkers);
}

/// The first half of an ambush. After it, no observer can cancel or undo its way out.
pub(super) fn spring(world: &mut World, unit: Entity, lurkers: &[Entity]) {
    let Some(&first) = lurkers.first() else { return };
    for &lurker in lurkers {
        match (world.get::<Side>(unit), world.get::<Hidden>(lurker)) {
            (Some(&side), Some(hidden)) => {
                insert(world, lurker, Hidden { seen_by: hidden.seen_by.with(side) })
            }
            _ => remove::<Hidden>(world, lurker),
        }
    }
    if let Some(&points) = world.get::<MovementPoints>(unit) {
        insert(world, unit, points.exhausted());
    }
    remove::<Provisional>(world, unit);
    if let Some(mut order) = world.get_mut::<Order>(unit).filter(|order| !order.routing.is_forced())
    {
        order.outcome = Some(MoveOutcome::Ambushed(first));
    }
}

/// The second half. Ending the order can move the unit, so this comes after its `TileEntered`.
pub(super) fn halt(world: &mut World, unit: Entity, lurkers: &[Entity]) {
    if let Some(outcome) = lurkers.first().copied().map(MoveOutcome::Ambushed)
        && world.get::<Order>(unit).is_some_and(|order| order.outcome == Some(outcome))
    {
        conclude(world, unit, outcome);
    }
}
