//! Takes a unit back from a segment that it cannot finish.

use bevy::prelude::*;

use super::{
    fallback::{put_back, restart_from},
    refund::give_back,
    segment::Segment,
    step::Step,
};
use crate::{
    nav::world::{Column, Reservation},
    orders::{Blocker, MoveOutcome, Order, StepTurnedBack, conclude},
    planning::replan,
    unit::{Facing, edit_row},
};

/// Gives up a segment that has been closed, or that the unit can no longer pay for.
pub(super) fn turn_back(world: &mut World, unit: Entity, blocker: Option<Blocker>) {
    let partner = partner_of(world, unit);
    retreat(world, unit, blocker);
    partner.into_iter().for_each(|partner| retreat(world, partner, None));
}

/// The other unit of a swap, unless the game has taken it out of that.
pub(super) fn partner_of(world: &World, unit: Entity) -> Option<Entity> {
    let partner = |unit| world.get::<Segment>(unit).filter(|it| it.is_under_way())?.partner;
    partner(unit).filter(|&other| partner(other) == Some(unit))
}

fn retreat(world: &mut World, unit: Entity, blocker: Option<Blocker>) {
    let Some(&Segment { reservation: Some(Reservation { start, .. }), refund, sequence, .. }) =
        world.get(unit)
    else {
        return;
    };
    debug!("{unit} turns back to {:?}", start.tile);
    // The unit can have been given another order, whose route starts where it was going to land.
    let order = world.get::<Order>(unit).filter(|order| order.sequence() == sequence);
    match (order.map(|order| order.routing().is_swap()), blocker) {
        (None, _) => replan(world, unit, None),
        (_, Some(_)) => replan(world, unit, blocker),
        (Some(true), None) => conclude(world, unit, MoveOutcome::SwapFailed),
        (Some(false), None) => restart_from(world, unit, start),
    }
    let step = world.get_mut::<Step>(unit).filter(|step| step.from() == start && !step.is_over());
    let Some(duration) = step.map(|mut step| step.turn_back()) else {
        return put_back(world, unit, start, refund);
    };
    if let Some(mut facing) = world.get_mut::<Facing>(unit) {
        facing.0 = -facing.0;
    }
    if let Some(mut segment) = world.get_mut::<Segment>(unit) {
        segment.partner = None;
        segment.reservation = Some(Reservation { start, landing: start, passing: Vec::new() });
        edit_row(&mut world.into(), unit, |unit, row| Segment::write(row, unit.get()));
    }
    give_back(world, unit, refund);
    world.trigger(StepTurnedBack { entity: unit, to: start, duration });
}
