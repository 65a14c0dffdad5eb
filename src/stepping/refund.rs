//! A unit that has to go back gets the points that it had there.
//!
//! It can go back to the start of its segment or to its [`Fallback`], so each of those keeps a refund.

use bevy::prelude::*;

use super::segment::{Refund, Segment};
use crate::{
    model::{Cost, MovementPoints},
    orders::insert,
    unit::Fallback,
};

/// Takes what a unit pays for steps.
pub(super) fn pay(world: &mut World, unit: Entity, left: MovementPoints) {
    let held = world.get::<MovementPoints>(unit).copied();
    edit_refunds(world, unit, |refund| match refund[1] {
        after if after == held => refund[1] = Some(left),
        // A new segment already counts this payment.
        after if after == Some(left) => {}
        _ => *refund = [None; 2],
    });
    insert(world, unit, left);
}

/// A door stays open, and so stays paid for.
pub(super) fn keep_paid(world: &mut World, unit: Entity, price: Cost) {
    edit_refunds(world, unit, |refund| {
        if let [Some(before), Some(after)] = refund {
            *before = before.spend(price.min(before.left() - after.left()));
        }
    });
}

/// The points of one turn are not returned in the next.
pub(super) fn forfeit(world: &mut World, unit: Entity) {
    edit_refunds(world, unit, |refund| *refund = [None; 2]);
}

pub(super) fn give_back(world: &mut World, unit: Entity, [before, after]: Refund) {
    if let Some(before) = before.filter(|_| world.get(unit).copied() == after) {
        pay(world, unit, before);
    }
}

fn edit_refunds(world: &mut World, unit: Entity, edit: impl Fn(&mut Refund)) {
    if let Some(mut segment) = world.get_mut::<Segment>(unit) {
        edit(&mut segment.refund);
    }
    if let Some(&Fallback::LastStop { place, mut refund }) = world.get(unit) {
        edit(&mut refund);
        insert(world, unit, Fallback::LastStop { place, refund });
    }
}
