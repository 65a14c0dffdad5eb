//! Brings the units that are about to act into the cache.
//!
//! In a throng, a unit has not been read since its last step, and each thing that it needs is a trip
//! to memory. Made in turn, the trips add up. In a tight loop they overlap, which saves about a
//! fifteenth of a frame of 10,000 walkers.

use std::hint::black_box;

use bevy::prelude::*;

use super::decide::Guide;

impl Guide<'_, '_> {
    pub(super) fn prefetch(&self, units: impl Iterator<Item = Entity>) {
        let walks = units.filter_map(|unit| {
            let walker = self.walkers.get(unit).ok()?;
            Some((self.legs.get(unit).ok(), walker.order, walker.route?))
        });
        let mut places = Vec::new();
        for (leg, order, route) in walks.collect::<Vec<_>>() {
            black_box(leg.map(|leg| (leg.bounds, leg.checked, leg.steps.first().map(|it| it.to))));
            black_box((order.routing.is_forced(), order.checked, order.patience, order.commitment));
            places.extend(leg.map(|leg| leg.at).into_iter().chain(route.places().take(2)));
        }
        for on_a_board in places.chunk_by(|a, b| a.board == b.board) {
            let Some(grid) = self.charter.survey.grid(on_a_board[0].board) else { continue };
            for cell in on_a_board.iter().filter_map(|place| grid.cell(place.tile)) {
                black_box(grid.holders(cell).first().copied());
            }
        }
    }
}
