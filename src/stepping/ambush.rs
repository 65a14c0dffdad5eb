use bevy::prelude::*;

use crate::{
    model::{Hidden, MovementPoints, Side},
    orders::{MoveOutcome, Order, conclude, insert, remove},
    unit::Provisional,
};

/// Reveals the hidden units, and ends the move and the turn of the unit that met them.
pub(super) fn ambush(world: &mut World, unit: Entity, ambushers: &[Entity]) {
    spring_ambush(world, unit, ambushers);
    end_ambushed_order(world, unit, ambushers);
}

/// The first half of an ambush. After it, no observer can cancel or undo its way out.
pub(super) fn spring_ambush(world: &mut World, unit: Entity, ambushers: &[Entity]) {
    let Some(&first) = ambushers.first() else { return };
    for &ambusher in ambushers {
        match (world.get::<Side>(unit), world.get::<Hidden>(ambusher)) {
            (Some(&side), Some(hidden)) => {
                insert(world, ambusher, Hidden { seen_by: hidden.seen_by.with(side) })
            }
            _ => remove::<Hidden>(world, ambusher),
        }
    }
    if let Some(&points) = world.get::<MovementPoints>(unit) {
        insert(world, unit, points.exhausted());
    }
    remove::<Provisional>(world, unit);
    if let Some(mut order) =
        world.get_mut::<Order>(unit).filter(|order| !order.routing().is_forced())
    {
        order.overrule(MoveOutcome::Ambushed(first));
    }
}

/// The second half. Ending the order can move the unit, so this comes after its `TileEntered`.
pub(super) fn end_ambushed_order(world: &mut World, unit: Entity, ambushers: &[Entity]) {
    if let Some(outcome) = ambushers.first().copied().map(MoveOutcome::Ambushed)
        && world.get::<Order>(unit).is_some_and(|order| order.outcome() == Some(outcome))
    {
        conclude(world, unit, outcome);
    }
}
