//! Brings the units that are about to act into the cache.
//!
//! In a throng, a unit has not been read since its last step, and each thing that it needs is a trip
//! to memory. Made in turn, the trips add up. In a tight loop they overlap, which saves about a
//! twentieth of a frame of 10,000 walkers.

use std::hint::black_box;

use bevy::prelude::*;

use super::decide::Guide;

impl Guide<'_, '_> {
    pub(super) fn prefetch(&self, units: impl Iterator<Item = Entity>) {
        let walks = units.filter_map(|unit| {
            let walker = self.walkers.get(unit).ok()?;
            Some((self.legs.get(unit).ok()?, walker.order, walker.route?))
        });
        for (leg, order, route) in walks.collect::<Vec<_>>() {
            black_box((leg.at, leg.bounds, leg.checked, leg.steps.first().map(|step| step.to)));
            black_box((order.routing.is_forced(), order.checked, order.patience, order.commitment));
            black_box(route.steps().first().copied());
        }
    }
}
