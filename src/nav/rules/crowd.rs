//! Other units: who blocks, who can be passed, and who casts a zone.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    obstacle::Obstacle,
    search::{Others, Turn},
};
use crate::{
    model::{Adjacency, Alliances, Side, UnitLayer, ZoneRule},
    nav::{
        grid::{Floor, Hold, Holder, Stay},
        search::Cell,
        world::{NavUnit, NavWorld},
    },
};

/// The other units, as the mover finds them.
#[derive(Clone, Copy)]
pub struct Crowd<'a> {
    pub world: &'a NavWorld,
    pub alliances: &'a Alliances,
    pub mover: Option<Entity>,
    pub side: Option<Side>,
    pub layer: UnitLayer,
    pub passes_allies: bool,
    /// A second side that must see a unit for it to count.
    pub viewer: Option<Side>,
    pub others: Others,
    pub turn: Turn,
    pub ignored: &'a [Entity],
}

/// Whether a walker can use a tile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Free,
    /// It can cross, but not stop.
    Ally(Entity),
    Blocked(Entity),
}

impl Access {
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Free, _) | (Self::Ally(_), Self::Blocked(_)) => other,
            _ => self,
        }
    }
}

type Zones = SmallVec<[(Entity, ZoneRule); 4]>;

impl Crowd<'_> {
    /// The units that hold a cell, of those that the mover could meet.
    pub(super) fn holders(
        &self,
        floor: &Floor,
        cell: Cell,
    ) -> impl Iterator<Item = (&NavUnit, Holder)> {
        self.look_up(floor.occupancy.holders(cell).iter().copied())
    }

    fn look_up(
        &self,
        holders: impl Iterator<Item = Holder>,
    ) -> impl Iterator<Item = (&NavUnit, Holder)> {
        let others = holders.filter(|holder| {
            self.others != Others::Ignored
                && Some(holder.unit) != self.mover
                && !self.ignored.contains(&holder.unit)
        });
        let others = others.filter_map(|holder| Some((self.world.unit(holder.unit)?, holder)));
        others.filter(|(unit, _)| unit.body.layer == self.layer)
    }

    fn sees(&self, unit: &NavUnit) -> bool {
        let seen_by = |side| unit.body.is_seen_by(side, self.alliances);
        self.others == Others::All
            || seen_by(self.side.or(self.viewer)) && seen_by(self.viewer.or(self.side))
    }

    /// The other units on a cell that the mover knows of.
    pub fn met(&self, floor: &Floor, cell: Cell) -> impl Iterator<Item = (Entity, Hold)> {
        let seen = self.holders(floor, cell).filter(|(unit, _)| self.sees(unit));
        seen.map(|(_, holder)| (holder.unit, holder.hold))
    }

    /// Whether another unit is in the mover's layer, known to it, and no enemy.
    pub fn is_a_friend(&self, other: Entity) -> bool {
        Some(other) != self.mover
            && self.world.unit(other).is_some_and(|unit| {
                unit.body.layer == self.layer
                    && self.sees(unit)
                    && !self.alliances.are_enemies(unit.body.side, self.side)
            })
    }

    /// Whether another unit is idle, and would make way for the mover.
    pub fn can_ask_aside(&self, other: Entity) -> bool {
        self.is_a_friend(other) && self.world.unit(other).is_some_and(NavUnit::steps_aside)
    }

    pub fn allows_stop(&self, floor: &Floor, cell: Cell) -> bool {
        self.access(floor, cell, |_| false) == Access::Free
    }

    /// `has_room` says whether a unit that makes way could get off the cell.
    #[cold]
    pub fn access(&self, floor: &Floor, cell: Cell, has_room: impl Fn(Entity) -> bool) -> Access {
        let seen = self.holders(floor, cell).filter(|(unit, _)| self.sees(unit));
        seen.fold(Access::Free, |access, (unit, holder)| {
            access.and(self.access_past(unit, holder, &has_room))
        })
    }

    fn access_past(
        &self,
        other: &NavUnit,
        Holder { unit, hold, stay, side, .. }: Holder,
        has_room: impl Fn(Entity) -> bool,
    ) -> Access {
        let is_friend = !self.alliances.are_enemies(side, self.side);
        let is_walking = stay == Stay::Brief;
        let is_ally = is_friend && side.and(self.side).is_some();
        let is_passed = self.passes_allies && is_ally && !other.body.is_in_mid_step();
        let has_gone = is_friend && other.body.mobility.awaits_turn && self.turn == Turn::Next;
        let has_made_way = is_friend && hold == Hold::Fallback;
        match self.others {
            Others::Seen | Others::Yielding if is_friend && is_walking => Access::Free,
            Others::Seen | Others::LastResort if has_gone => Access::Free,
            Others::Seen | Others::Yielding if has_made_way => Access::Ally(unit),
            Others::Yielding if is_friend && other.steps_aside() => Access::Ally(unit),
            Others::Seen if is_friend && other.steps_aside() && has_room(unit) => {
                Access::Ally(unit)
            }
            Others::Following | Others::All if has_made_way => Access::Free,
            Others::Following | Others::All if hold == Hold::Leaves => Access::Free,
            Others::Present | Others::Following if is_walking => Access::Blocked(unit),
            _ if is_passed => Access::Ally(unit),
            _ => Access::Blocked(unit),
        }
    }

    /// Visits each enemy that stands next to a cell, with whether it touches only a corner.
    #[inline]
    fn enemies_around(
        &self,
        floor: &Floor,
        cell: Cell,
        mut visit: impl FnMut(Entity, &NavUnit, Adjacency),
    ) {
        for link in floor.topology.around(cell) {
            let hop = link.hop(cell);
            let next = floor.topology.wrap(hop.to);
            if floor.is_held(next) {
                let needed = if hop.sides.is_some() { Adjacency::Around } else { Adjacency::Edges };
                let enemies = floor.occupancy.holders(next).iter().copied().filter(|holder| {
                    holder.stands() && self.alliances.are_enemies(holder.side, self.side)
                });
                self.look_up(enemies).for_each(|(it, holder)| visit(holder.unit, it, needed));
            }
        }
    }

    #[inline]
    fn zones(&self, floor: &Floor, cells: impl Iterator<Item = Cell>) -> Zones {
        let mut zones = Zones::new();
        for cell in cells {
            self.enemies_around(floor, cell, |unit, it, needed| {
                let zone = it.body.zone.filter(|zone| zone.shape.includes(needed) && self.sees(it));
                zones.extend(zone.map(|zone| (unit, zone.rule)));
            });
        }
        zones
    }

    /// Whether zones of control make a step end the turn, unless they forbid it.
    #[inline]
    pub fn ends_turn<Cells: Iterator<Item = Cell>>(
        &self,
        [from, to]: [(&Floor, Cells); 2],
    ) -> Result<bool, Obstacle> {
        let entered = self.zones(to.0, to.1);
        if entered.iter().all(|&(_, rule)| rule == ZoneRule::StopOnEntry) {
            return Ok(!entered.is_empty());
        }
        let left = self.zones(from.0, from.1);
        entered.iter().try_fold(false, |ends, zone| match zone.1 {
            ZoneRule::StopOnEntry => Ok(true),
            ZoneRule::SlidingEndsTurn => Ok(ends || left.contains(zone)),
            ZoneRule::NoSliding if left.iter().any(|other| other.1 == zone.1) => {
                Err(Obstacle::Unit(zone.0))
            }
            ZoneRule::NoSliding => Ok(ends),
        })
    }

    /// The unseen units on a cell.
    pub fn hidden_on(&self, floor: &Floor, cell: Cell) -> impl Iterator<Item = Entity> {
        self.holders(floor, cell).filter(|(unit, _)| !self.sees(unit)).map(|(_, it)| it.unit)
    }

    /// The unseen enemies that ambush whoever enters a cell.
    pub fn ambushers_beside(&self, floor: &Floor, cell: Cell) -> Vec<Entity> {
        let mut found = Vec::new();
        self.enemies_around(floor, cell, |unit, it, needed| {
            let springs =
                it.ambush.is_some_and(|ambush| ambush.0.includes(needed)) && !self.sees(it);
            found.extend(springs.then_some(unit));
        });
        found
    }
}
