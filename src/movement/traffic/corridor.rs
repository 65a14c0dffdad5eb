//! Passages one tile wide, where pushing gets nobody past anybody.

use smallvec::SmallVec;

use super::traveller::Traveller;
use crate::search::{Cell, Flow, Ground};

/// How far along a passage a unit looks.
const SIGHT: usize = 256;

impl Traveller<'_> {
    pub fn exits(&self, cell: Cell) -> SmallVec<[Cell; 8]> {
        let mut exits = SmallVec::new();
        self.outlook.edges(cell, Flow::Outward, None, |edge| exits.push(edge.cell));
        exits
    }

    /// Whether `other`, which is on its next tile, has to get behind it, and could not step aside
    /// anywhere further along its route.
    pub fn would_trap(&self, other: &Traveller) -> bool {
        let is_narrow =
            |place| self.outlook.cell(place).is_some_and(|cell| self.exits(cell).len() <= 2);
        let places = || self.steps.iter().map(|step| step.to);
        self.steps.len() <= SIGHT
            && places().skip(1).all(is_narrow)
            && (other.next() == Some(self.place()) || places().any(|place| place == other.goal()))
    }

    /// Whether backing away from its next tile leads to a fork.
    pub fn can_back_off(&self) -> bool {
        let Some(mut from) = self.next().and_then(|next| self.outlook.cell(next)) else {
            return false;
        };
        let mut at = self.outlook.origin;
        for _ in 0..SIGHT {
            let mut exits = self.exits(at);
            exits.retain(|exit| *exit != from);
            match exits[..] {
                [only] => (from, at) = (at, only),
                _ => return !exits.is_empty(),
            }
        }
        false
    }
}
