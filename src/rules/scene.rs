//! The world as one unit finds it.

use std::cell::RefCell;

use bevy::{platform::collections::HashMap, prelude::*};
use smallvec::SmallVec;

use super::{
    Crowd, CustomRules, Floor, Floors, Obstacle, Others, Sheet, barriers::Doors, crowd::Access,
};
use crate::{
    board::{Heed, Place, Tables},
    search::{Budget, Cell, Cheapest, Cost, Flow, GridBound, Ground, Toll},
    unit::{Climbing, Footprint},
};

/// What about a unit decides what the ground costs it, besides its class.
#[derive(Clone, Copy)]
pub struct Mover {
    pub footprint: Footprint,
    pub climbing: Option<Climbing>,
    pub uses_roads: bool,
    pub opens_doors: bool,
}

/// Judges another unit's moves by that unit's own rules.
pub trait Room {
    /// Whether an idle unit could get off one of its tiles, to let the mover by.
    fn can_clear(&self, unit: Entity, tile: Place, mover: &Scene) -> bool;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Manner {
    #[default]
    Walking,
    /// Penalties count as cost.
    WeighingPenalties,
    /// A step that the rules allow is free.
    Shoved,
    /// Any two tiles are a free step apart.
    Teleporting,
}

pub struct Scene<'a> {
    pub floors: Floors<'a>,
    pub mover: Mover,
    pub crowd: Crowd<'a>,
    pub custom: &'a CustomRules,
    pub budget: Option<Budget>,
    pub origin: Cell,
    /// A cell that can be entered whoever holds it.
    pub open_goal: Option<Cell>,
    pub manner: Manner,
    pub heeds_zones: bool,
    pub has_walking_enemies: bool,
    /// Whether roads or heights matter.
    pub reads_spots: bool,
    pub room: &'a dyn Room,
    /// What `room` has said so far. A search asks about a tile from each side.
    pub known_room: RefCell<HashMap<(Entity, Cell), bool>>,
}

/// A step that the rules allow.
pub struct Move {
    pub toll: Toll,
    /// Its direction on the lattice. A portal has none.
    pub offset: Option<IVec2>,
    pub doors: Doors,
}

impl<'a> Scene<'a> {
    #[inline]
    pub fn find(&self, cell: Cell) -> (&Floor<'a>, Cell) {
        Sheet::find(&self.floors, cell)
    }

    #[inline]
    pub fn place(&self, cell: Cell) -> Place {
        let (floor, cell) = self.find(cell);
        floor.place(cell)
    }

    pub fn floor(&self, board: Entity) -> Option<&Floor<'a>> {
        self.floors.iter().find(|floor| floor.board == board)
    }

    pub fn cell(&self, place: Place) -> Option<Cell> {
        let floor = self.floor(place.board)?;
        Some(floor.global(floor.grid.cell(place.tile)?))
    }

    /// Whether any step's price can depend on more than the tile that it enters.
    pub fn has_rules(&self) -> bool {
        let home = &self.floors[0];
        home.edges.is_some()
            || home.fog.is_some()
            || home.charges_tile_left
            || home.topology.wraps()
            || !home.profile.has_own_profile()
            || self.starts_in_a_wall()
            || self.reads_spots
            || self.heeds_zones
            || self.mover.footprint.is_big()
            || self.manner != Manner::Walking
            || !self.custom.is_empty()
    }

    #[inline]
    pub fn heed(&self) -> Heed {
        match self.crowd.others {
            Others::Ignored => Heed::Nobody,
            Others::Seen if !self.has_walking_enemies => Heed::AllButWalkers,
            _ => Heed::Everyone,
        }
    }

    /// Bare terrain has no way out of a wall.
    pub fn starts_in_a_wall(&self) -> bool {
        let (floor, cell) = self.find(self.origin);
        floor.profile.of(cell).is_none()
    }

    pub fn has_penalties(&self) -> bool {
        self.floors.iter().any(|floor| floor.grid.palette.penalties.least().is_some())
    }

    /// A bound on the cost between any cell and `target`, with no step counted as dearer than `cap`.
    pub fn bound(&self, target: Cell, cap: Cost) -> GridBound<'_> {
        GridBound::new(&self.floors[0].topology, target, self.cheapest(cap))
    }

    pub(super) fn cheapest(&self, cap: Cost) -> Cheapest {
        let home = &self.floors[0];
        let road = home.grid.palette.roads.least().filter(|_| self.mover.uses_roads);
        let fog = home.fog.and_then(|(_, unknown)| unknown);
        let straight = [home.profile.costs().least(), road, fog]
            .into_iter()
            .flatten()
            .min()
            .unwrap_or_default();
        let cap = if self.has_shortcuts() {
            Cost::ZERO
        } else {
            cap.min(self.custom.least_price(home.board))
        };
        Cheapest {
            straight: straight.min(cap),
            diagonal: home.profile.slant.price(straight).min(cap),
        }
    }

    /// Whether some ground is cheaper than the rest.
    pub fn has_roads(&self) -> bool {
        self.cheapest_off_road().straight > self.cheapest(Cost::UNLIMITED).straight
    }

    /// The cheapest steps, were the best ground no better than the next best, or than half as good.
    pub fn cheapest_off_road(&self) -> Cheapest {
        let (profile, least) = (&self.floors[0].profile, self.cheapest(Cost::UNLIMITED).straight);
        let next = profile.costs().values().find(|&cost| cost > least);
        profile.steps_onto(next.map_or(least, |next| next.min(least + least)))
    }

    /// The home floor's tables, unless some rule here can make a step cheaper than its bare terrain.
    pub fn tables(&self) -> Option<&Tables> {
        let home = &self.floors[0];
        let discounts = self.has_shortcuts()
            || home.fog.is_some()
            || home.charges_tile_left
            || self.mover.footprint.is_big()
            || self.mover.uses_roads && home.grid.palette.roads.least().is_some()
            || self.custom.least_price(home.board) != Cost::UNLIMITED;
        (!discounts && home.profile.has_own_profile()).then_some(&home.profile.tables)
    }

    /// A portal or a seam can make any two tiles neighbours.
    pub fn has_shortcuts(&self) -> bool {
        self.floors[0].topology.wraps() || matches!(self.floors, Floors::Linked(_))
    }

    /// Says what keeps the mover from stopping on a cell, if anything does.
    pub fn check_stop(&self, cell: Cell) -> Result<(), Obstacle> {
        self.check_ground(self.find(cell))?;
        match self.access(self.find(cell)) {
            Access::Free => Ok(()),
            Access::Ally(unit) | Access::Blocked(unit) => Err(Obstacle::Unit(unit)),
        }
    }

    /// The cheapest way to go from one cell to another in a single step.
    pub fn step(&self, from: Cell, to: Cell) -> Result<Move, Obstacle> {
        let jump = |toll| Move { toll, offset: None, doors: Doors::new() };
        if self.manner == Manner::Teleporting {
            return self.check_stop(to).map(|()| jump(Toll::default()));
        }

        let here @ (floor, cell) = self.find(from);
        let mut best: Option<Result<Move, _>> = None;
        let dearness = |way: &Result<Move, _>| {
            way.as_ref().map_or((true, Cost::UNLIMITED), |way| (way.toll.ends_turn, way.toll.cost))
        };
        let mut consider = |way| {
            if best.as_ref().is_none_or(|best| dearness(&way) < dearness(best)) {
                best = Some(way);
            }
        };
        for link in floor.topology.steps(cell) {
            let hop = floor.topology.wrapped(link.hop(cell));
            if floor.global(hop.to) == to {
                consider(self.toll(floor, hop).and_then(|toll| {
                    let doors = floor.doors(hop, self.mover.footprint)?;
                    Ok(Move { toll, offset: Some(link.offset), doors })
                }));
            }
        }
        for (far, cost) in self.portals(here, Flow::Outward) {
            if far.0.global(far.1) == to {
                consider(self.portal_toll(here, far, cost).map(jump));
            }
        }
        let step = best.unwrap_or(Err(Obstacle::Distance))?;
        Ok(if self.manner == Manner::Shoved { Move { toll: default(), ..step } } else { step })
    }

    /// The cells that are one step from a cell.
    pub fn exits(&self, cell: Cell) -> SmallVec<[Cell; 8]> {
        let mut exits = SmallVec::new();
        self.edges(cell, Flow::Outward, None, |edge| exits.push(edge.cell));
        exits
    }

    /// The cells under the mover when it stands on one, with their floor.
    pub fn covered(&self, cell: Cell) -> (&Floor<'_>, impl Iterator<Item = Cell>) {
        let site = self.find(cell);
        (site.0, self.under(site))
    }
}
