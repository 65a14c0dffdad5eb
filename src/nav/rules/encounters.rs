//! The units that a step would run into.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{agent_graph::AgentGraph, crowd::Access};
use crate::{
    model::Place,
    nav::{
        grid::{Floor, Hold, Holder},
        search::Cell,
    },
};

impl AgentGraph<'_> {
    pub fn places_under(&self, cell: Cell) -> impl Iterator<Item = Place> {
        let (floor, cells) = self.covered(cell);
        cells.map(|cell| floor.place(cell))
    }

    /// Whether units let a route lead over a cell.
    pub fn may_cross(&self, cell: Cell) -> bool {
        !matches!(self.access(self.find(cell)), Access::Blocked(_))
    }

    fn held_under(&self, cell: Cell) -> (&Floor<'_>, impl Iterator<Item = Cell>) {
        let (floor, cells) = self.covered(cell);
        (floor, cells.filter(|cell| floor.is_held(*cell)))
    }

    /// The other units, of those that the mover knows, that hold a tile under it on a cell.
    pub fn holding(&self, cell: Cell, hold: Hold) -> impl Iterator<Item = Entity> {
        let (floor, held) = self.held_under(cell);
        held.flat_map(|cell| self.crowd.met(floor, cell))
            .filter_map(move |(unit, its)| (its == hold).then_some(unit))
    }

    /// The other units that hold a tile under the mover on a cell, whether or not it knows of them.
    pub fn all_holders(&self, cell: Cell) -> impl Iterator<Item = Holder> {
        let (floor, held) = self.held_under(cell);
        held.flat_map(|cell| self.crowd.holders(floor, cell)).map(|(_, holder)| holder)
    }

    /// Whether the mover knows of another unit on a cell.
    #[inline(always)]
    pub fn meets_a_unit(&self, cell: Cell) -> bool {
        let (floor, here) = self.find(cell);
        floor.is_held(here)
            && if self.has_only_plain_units {
                cell != self.origin
            } else {
                self.crowd.met(floor, here).next().is_some()
            }
    }

    /// The units that must move before the mover can step from its origin onto a cell.
    pub fn in_the_way(&self, cell: Cell) -> SmallVec<[Entity; 2]> {
        let (floor, held) = self.held_under(cell);
        let mut units: SmallVec<_> = self.crossing(self.origin, cell).into_iter().collect();
        for cell in held {
            // Those that cannot be asked to move come first.
            for (unit, hold) in self.crowd.met(floor, cell) {
                match hold {
                    Hold::Reserves | Hold::Keeps => units.insert(0, unit),
                    Hold::Stands => units.push(unit),
                    Hold::Leaves | Hold::Fallback => {}
                }
            }
        }
        units
    }

    /// A unit that is stepping across a diagonal step's way.
    pub fn crossing(&self, from: Cell, to: Cell) -> Option<Entity> {
        let (floor, cell) = self.find(from);
        let hops = floor.topology.steps(cell).iter().map(|link| link.hop(cell));
        let mut diagonals =
            hops.filter(|hop| hop.sides.is_some()).map(|hop| floor.topology.wrapped(hop));
        let hop = diagonals.find(|hop| floor.global(hop.to) == to)?;
        self.mover.footprint.offsets().find_map(|offset| {
            let [left, right] = floor.shifted(hop, offset).sides?;
            self.crowd.met(floor, left).find_map(|(unit, hold)| {
                let is_stepping = |its| hold != its && [hold, its].contains(&Hold::Reserves);
                let mut opposite = self.crowd.met(floor, right);
                opposite.any(|(other, its)| other == unit && is_stepping(its)).then_some(unit)
            })
        })
    }

    /// The unseen units that the mover would bump into on a cell.
    pub fn hidden_on(&self, cell: Cell) -> Vec<Entity> {
        let (floor, held) = self.held_under(cell);
        held.flat_map(|cell| self.crowd.hidden_on(floor, cell)).collect()
    }

    /// The unseen enemies that would ambush the mover once it is on a cell.
    pub fn ambushers_beside(&self, cell: Cell) -> Vec<Entity> {
        let (floor, cells) = self.covered(cell);
        cells.flat_map(|cell| self.crowd.ambushers_beside(floor, cell)).collect()
    }
}
