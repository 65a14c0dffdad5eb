//! Whether a unit that makes way has room to, so that no route counts on one that is boxed in.

use bevy::prelude::*;

use super::{Outlook, Search, Survey};
use crate::{
    board::Place,
    rules::{Others, Room, Scene},
    search::Cell,
};

/// A unit that can go to so many tiles is taken to have room.
const ENOUGH: usize = 64;

impl Room for Survey<'_, '_> {
    fn can_clear(&self, unit: Entity, tile: Place, mover: &Scene) -> bool {
        let search = Search::unit(unit).unpaid().ignoring(mover.crowd.mover.as_slice());
        let search = mover.crowd.viewer.map_or(search, |side| search.seen_by(side));
        let Ok(mut its) = self.outlook(search) else { return false };
        its.crowd.others = Others::Yielding;
        if mover.budget.is_some()
            && !mover.mover.footprint.is_big()
            && !its.mover.footprint.is_big()
        {
            its.has_a_passing_place(mover)
        } else {
            its.can_leave(tile)
        }
    }
}

impl Outlook<'_> {
    fn can_leave(&self, tile: Place) -> bool {
        let mut reached = vec![self.origin];
        for index in 0..ENOUGH {
            let Some(&cell) = reached.get(index) else { return false };
            if self.places_under(cell).all(|under| under != tile) {
                break;
            }
            let mut exits = self.exits(cell);
            exits.retain(|exit| !reached.contains(exit));
            reached.extend(exits);
        }
        true
    }

    /// Whether the unit can get out of the way on whichever side the mover leaves its tile. A mover
    /// with points would have to pay for backing out of a dead end.
    fn has_a_passing_place(&self, mover: &Scene) -> bool {
        let is_off_the_way = |cell| {
            mover
                .cell(self.place(cell))
                .is_none_or(|cell| mover.check_ground(mover.find(cell)).is_err())
        };
        let exits = self.exits(self.origin);
        if exits.len() > 2 || exits.iter().any(|&exit| is_off_the_way(exit)) {
            return true;
        }
        let start = mover.place(mover.origin);
        let [Some(&a), Some(&b)] = [exits.first(), exits.get(1)] else { return false };
        let [a, b] = [a, b].map(|first| self.passage([self.origin, first], ENOUGH));
        let has_the_mover = |cells: &[Cell]| cells.iter().any(|&cell| self.place(cell) == start);
        [(&a, &b), (&b, &a)]
            .iter()
            .any(|(behind, ahead)| ahead.1 && (behind.1 || has_the_mover(&behind.0)))
    }

    /// The cells of a passage one tile wide that a step enters, and whether it leads to a fork or past
    /// so many cells.
    pub fn passage(&self, [mut from, mut at]: [Cell; 2], most: usize) -> (Vec<Cell>, bool) {
        let mut cells = vec![at];
        while cells.len() < most {
            let mut exits = self.exits(at);
            exits.retain(|exit| *exit != from);
            let [only] = exits[..] else { return (cells, !exits.is_empty()) };
            (from, at) = (at, only);
            cells.push(at);
        }
        (cells, true)
    }
}
