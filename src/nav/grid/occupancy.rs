//! Which units hold each cell.

use bevy::{platform::collections::HashMap, prelude::*};
use smallvec::SmallVec;

use super::palette::Histogram;
use crate::{
    model::Side,
    nav::{
        search::{Cell, Topology},
        storage::{PagedVec, Pages},
    },
};

/// A unit's hold on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holder {
    pub unit: Entity,
    pub hold: Hold,
    pub stay: Stay,
    pub side: Option<Side>,
    pub has_zone: bool,
    /// Whether every other unit sees it and is blocked by it, and it has just this one tile.
    pub is_plain: bool,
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

/// How long a unit needs a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stay {
    /// It is walking.
    Brief,
    /// It will move on, as when its next turn comes.
    Delayed,
    Indefinite,
}

impl Holder {
    pub fn stands(&self) -> bool {
        matches!(self.hold, Hold::Stands | Hold::Leaves)
    }
}

/// What a search has to know of the units at a cell. Looking them up costs as much as expanding
/// several tiles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CellFlags(u8);

impl CellFlags {
    pub const NONE: Self = Self(0);
    pub const HELD: Self = Self(1);
    /// By a unit that is not walking.
    pub const HELD_FOR_LONG: Self = Self(2);
    pub const BESIDE_ZONE: Self = Self(4);
    /// The high bits count the held cells around it.
    pub const BESIDE_HELD: Self = Self(0xf0);
    const ONE_NEIGHBOR: i8 = 0x10;

    #[inline(always)]
    pub fn are_on(self, flags: Pages<u8>, cell: Cell) -> bool {
        self != Self::NONE && flags.at(cell.index()) & self.0 != 0
    }
}

/// How many holds there are of each sort, so that a search can skip the rules that none needs.
#[derive(Clone, Default)]
pub struct HoldCounts {
    pub walking_sides: Histogram<u8>,
    pub zones: usize,
    pub delayed: usize,
    pub not_plain: usize,
}

impl HoldCounts {
    fn count(&mut self, holder: &Holder, change: isize) {
        let walking_side = holder.side.filter(|_| holder.stay == Stay::Brief);
        self.walking_sides.count(walking_side.map(|side| side.0), change);
        for (count, applies) in [
            (&mut self.zones, holder.has_zone),
            (&mut self.delayed, holder.stay == Stay::Delayed),
            (&mut self.not_plain, !holder.is_plain),
        ] {
            *count = count.saturating_add_signed(change * isize::from(applies));
        }
    }
}

#[derive(Clone, Default)]
pub struct Occupancy {
    holders: HashMap<Cell, SmallVec<[Holder; 1]>>,
    flags: PagedVec<u8>,
    pub counts: HoldCounts,
}

impl Occupancy {
    pub fn new(topology: &Topology) -> Self {
        Self { flags: PagedVec::filled(0, topology.cell_count()), ..default() }
    }

    #[inline]
    pub fn holders(&self, cell: Cell) -> &[Holder] {
        self.holders.get(&cell).map_or(&[], |holders| holders)
    }

    /// In no particular order.
    pub fn all_holders(&self) -> impl Iterator<Item = &Holder> {
        self.holders.values().flatten()
    }

    pub fn is_empty(&self) -> bool {
        self.holders.is_empty()
    }

    #[inline(always)]
    pub fn has(&self, cell: Cell, flags: CellFlags) -> bool {
        flags.are_on(self.flags(), cell)
    }

    #[inline(always)]
    pub fn flags(&self) -> Pages<'_, u8> {
        self.flags.pages()
    }

    /// Replaces a unit's holds on a cell.
    pub fn set_holds(
        &mut self,
        (topology, cell): (&Topology, Cell),
        unit: Entity,
        new: impl IntoIterator<Item = Holder>,
    ) {
        let holders = self.holders.entry(cell).or_default();
        let had_zone = casts_zone(holders);
        holders.iter().filter(|it| it.unit == unit).for_each(|it| self.counts.count(it, -1));
        holders.retain(|it| it.unit != unit);
        for holder in new {
            self.counts.count(&holder, 1);
            // In an order that does not depend on who came first, which a save does not know.
            let key = |it: &Holder| (it.hold, it.rank);
            holders.insert(holders.partition_point(|other| key(other) <= key(&holder)), holder);
        }
        let (is_held, has_zone) = (!holders.is_empty(), casts_zone(holders));
        let is_held_for_long = holders.iter().any(|it| it.stay != Stay::Brief);
        if !is_held {
            self.holders.remove(&cell);
        }
        if is_held != self.has(cell, CellFlags::HELD) {
            self.set(cell, CellFlags::HELD, is_held);
            let change = if is_held { CellFlags::ONE_NEIGHBOR } else { -CellFlags::ONE_NEIGHBOR };
            for link in topology.steps(cell) {
                let flags = &mut self.flags[link.hop(cell).to.index()];
                *flags = flags.wrapping_add_signed(change);
            }
        }
        self.set(cell, CellFlags::HELD_FOR_LONG, is_held_for_long);
        if had_zone != has_zone {
            let is_on_the_map = |&cell: &Cell| topology.cell(topology.tile(cell)).is_some();
            for next in around(topology, cell).filter(is_on_the_map) {
                let casts = |at| self.has(at, CellFlags::HELD) && casts_zone(self.holders(at));
                self.set(
                    next,
                    CellFlags::BESIDE_ZONE,
                    has_zone || around(topology, next).any(casts),
                );
            }
        }
    }

    fn set(&mut self, cell: Cell, flag: CellFlags, is_on: bool) {
        if self.has(cell, flag) != is_on {
            self.flags[cell.index()] ^= flag.0;
        }
    }
}

fn casts_zone(holders: &[Holder]) -> bool {
    holders.iter().any(|holder| holder.has_zone && holder.stands())
}

fn around(topology: &Topology, cell: Cell) -> impl Iterator<Item = Cell> {
    topology.around(cell).iter().map(move |link| topology.wrap(link.hop(cell).to))
}
