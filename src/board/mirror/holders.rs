//! Which units hold each cell.

use bevy::prelude::*;

use super::{Grid, profile::Units};
use crate::{board::Side, search::Cell};

/// A unit's hold on a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holder {
    pub unit: Entity,
    pub hold: Hold,
    /// Whether the unit is on its way somewhere, and will not need the tile for long.
    pub is_traffic: bool,
    pub side: Option<Side>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    Stands,
    /// It is stepping off, and another can follow.
    Leaves,
    /// It is stepping onto the tile or through it, or may yet turn back to it.
    Reserves,
    /// An undo would put it there.
    Keeps,
}

impl Holder {
    fn walking_side(&self) -> Option<u8> {
        self.side.filter(|_| self.is_traffic).map(|side| side.0)
    }

    pub fn stands(&self) -> bool {
        matches!(self.hold, Hold::Stands | Hold::Leaves)
    }
}

impl Grid {
    #[inline]
    pub fn holders(&self, cell: Cell) -> &[Holder] {
        self.holders.get(&cell).map_or(&[], |holders| holders)
    }

    pub fn is_held_by_other_than(&self, unit: Option<Entity>) -> bool {
        self.holders.values().flatten().any(|holder| Some(holder.unit) != unit)
    }

    /// The sides that have walkers here.
    pub fn walking_sides(&self) -> impl Iterator<Item = Side> {
        self.walkers.values().map(Side)
    }

    /// Searches see it once the cell is [marked](Self::mark).
    pub fn hold(&mut self, cell: Cell, holder: Holder) {
        self.walkers.count(holder.walking_side(), 1);
        // In an order that does not depend on who came first, which a save does not know.
        let holders = self.holders.entry(cell).or_default();
        holders.insert(holders.partition_point(|other| other.hold <= holder.hold), holder);
    }

    pub fn release(&mut self, cell: Cell, unit: Entity) {
        let Some(holders) = self.holders.get_mut(&cell) else {
            return;
        };
        holders.retain(|holder| {
            self.walkers.count(holder.walking_side().filter(|_| holder.unit == unit), -1);
            holder.unit != unit
        });
    }

    pub(super) fn units_on(&self, cell: Cell) -> Units {
        match self.holders(cell) {
            [] => Units::None,
            holders if holders.iter().all(|holder| holder.is_traffic) => Units::Walking,
            _ => Units::Staying,
        }
    }

    /// Brings the profiles up to date with a cell's holders.
    pub fn mark(&mut self, cell: Cell) {
        let units = self.units_on(cell);
        if units == Units::None {
            self.holders.remove(&cell);
        }
        self.profiles_mut().for_each(|profile| profile.set_units(cell, units));
    }
}
