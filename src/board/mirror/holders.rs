//! Which units hold each cell.

use bevy::{platform::collections::HashMap, prelude::*};
use smallvec::SmallVec;

use super::{Grid, Profile, profile::Units, profiles_mut};
use crate::{board::Side, search::Cell};

/// A unit's hold on a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holder {
    pub unit: Entity,
    pub hold: Hold,
    /// Whether the unit is on its way somewhere, and will not need the tile for long.
    pub is_traffic: bool,
    pub side: Option<Side>,
    pub has_zone: bool,
    /// Orders holds of one kind, as of two units that swap. It follows from where the unit will land.
    pub rank: u32,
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
    /// It goes back there if it cannot come to rest where it is. Friends may cross meanwhile.
    Fallback,
}

impl Holder {
    fn key(&self) -> (Hold, u32) {
        (self.hold, self.rank)
    }

    fn walking_side(&self) -> Option<u8> {
        self.side.filter(|_| self.is_traffic).map(|side| side.0)
    }

    pub fn stands(&self) -> bool {
        matches!(self.hold, Hold::Stands | Hold::Leaves)
    }
}

/// The holders of each cell that has any.
#[derive(Default)]
pub(super) struct Holders(HashMap<Cell, SmallVec<[Holder; 1]>>);

impl Holders {
    #[inline]
    fn of(&self, cell: Cell) -> &[Holder] {
        self.0.get(&cell).map_or(&[], |holders| holders)
    }

    /// Flags the units in a profile that has none yet.
    pub fn mark_all(&self, profile: &mut Profile) {
        for (&cell, holders) in &self.0 {
            profile.set_units(cell, Units::of(holders));
            if casts_zone(holders) {
                profile.mark_zone(cell);
            }
        }
    }
}

impl Units {
    fn of(holders: &[Holder]) -> Self {
        match holders {
            [] => Self::None,
            _ if holders.iter().all(|holder| holder.is_traffic) => Self::Walking,
            _ => Self::Staying,
        }
    }
}

fn casts_zone(holders: &[Holder]) -> bool {
    holders.iter().any(|holder| holder.has_zone && holder.stands())
}

impl Grid {
    #[inline]
    pub fn holders(&self, cell: Cell) -> &[Holder] {
        self.holders.of(cell)
    }

    pub fn is_held_by_other_than(&self, unit: Option<Entity>) -> bool {
        self.holders.0.values().flatten().any(|holder| Some(holder.unit) != unit)
    }

    /// The sides that have walkers here.
    pub fn walking_sides(&self) -> impl Iterator<Item = Side> {
        self.walkers.values().map(Side)
    }

    /// Replaces a unit's holds on a cell.
    pub fn set_holds(&mut self, cell: Cell, unit: Entity, new: impl IntoIterator<Item = Holder>) {
        let holders = self.holders.0.entry(cell).or_default();
        let (units_before, had_zone) = (Units::of(holders), casts_zone(holders));
        holders.retain(|holder| {
            self.walkers.count(holder.walking_side().filter(|_| holder.unit == unit), -1);
            holder.unit != unit
        });
        for holder in new {
            self.walkers.count(holder.walking_side(), 1);
            // In an order that does not depend on who came first, which a save does not know.
            holders.insert(holders.partition_point(|other| other.key() <= holder.key()), holder);
        }

        let (units, has_zone) = (Units::of(holders), casts_zone(holders));
        if units == Units::None {
            self.holders.0.remove(&cell);
        }
        if (units, has_zone) == (units_before, had_zone) {
            return;
        }
        for profile in profiles_mut(&mut self.profiles) {
            profile.set_units(cell, units);
            match (had_zone, has_zone) {
                (false, true) => profile.mark_zone(cell),
                (true, false) => profile.unmark_zone(cell, |at| casts_zone(self.holders.of(at))),
                _ => {}
            }
        }
    }
}
