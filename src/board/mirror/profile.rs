//! The dense arrays that the search reads.

use std::sync::Arc;

use super::{
    Grid, Tables,
    palette::{Census, Spot},
};
use crate::{
    board::{MovementClass, Slant, Terrain},
    search::{Cell, Cheapest, Cost, Topology},
};

/// Who holds a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Units {
    None,
    Walking,
    Staying,
}

/// Which units can matter to a search. Looking one up costs as much as claiming several tiles.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Heed {
    Nobody = 0,
    AllButWalkers = Square::HELD_FOR_LONG,
    Everyone = Square::HELD,
}

/// A cell's cost and state in one word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Square(u32);

impl Square {
    const WALL: u32 = 1 << 31;
    const HELD: u32 = 1 << 30;
    const BESIDE_ZONE: u32 = 1 << 29;
    const HELD_FOR_LONG: u32 = 1 << 28;
    const UNITS: u32 = Self::HELD | Self::BESIDE_ZONE | Self::HELD_FOR_LONG;
    const COST: u32 = Self::HELD_FOR_LONG - 1;

    pub fn new(cost: Option<Cost>) -> Self {
        let max = Cost::new(Terrain::MAX_COST.into());
        Self(cost.map_or(Self::WALL, |cost| cost.min(max).0 as u32))
    }

    /// Whether a unit stands on it or has reserved it.
    #[inline]
    pub fn is_held(self) -> bool {
        self.0 & Self::HELD != 0
    }

    /// Whether a search has to look at the units on it.
    #[inline]
    pub fn concerns(self, heed: Heed) -> bool {
        self.0 & heed as u32 != 0
    }

    /// Whether it touches a unit that has a zone of control.
    #[inline]
    pub fn is_beside_zone(self) -> bool {
        self.0 & Self::BESIDE_ZONE != 0
    }

    #[inline]
    pub fn is_wall(self) -> bool {
        self.0 >= Self::WALL
    }

    #[inline]
    pub fn cost(self) -> Option<Cost> {
        (!self.is_wall()).then_some(self.open_cost())
    }

    #[inline]
    pub fn open_cost(self) -> Cost {
        Cost(u64::from(self.0 & Self::COST))
    }

    fn set(&mut self, flag: u32, on: bool) {
        self.0 = self.0 & !flag | if on { flag } else { 0 };
    }
}

/// A board as one class finds it. Units that move alike share one.
pub struct Profile {
    pub class: MovementClass,
    pub topology: Arc<Topology>,
    pub slant: Slant,
    pub squares: Vec<Square>,
    /// For each cell, a bit for each direction in which the terrain allows a step.
    pub exits: Vec<u8>,
    pub(super) costs: Census<Cost>,
    pub tables: Tables,
}

impl Profile {
    pub(super) fn new(class: MovementClass, grid: &Grid) -> Self {
        let costs = grid.palette.costs(&class);
        let price = |(spot, _): &(Spot, usize)| Square::new(spot.cost(&class));
        let by_spot: Vec<_> = grid.palette.spots.iter().map(price).collect();
        let mut profile = Self {
            class,
            topology: grid.topology.clone(),
            slant: grid.slant,
            squares: grid.cells.iter().map(|id| by_spot[id.0 as usize]).collect(),
            exits: vec![0; grid.cells.len()],
            costs,
            tables: Tables::default(),
        };
        grid.topology.cells().for_each(|cell| profile.find_exits(cell));
        grid.holders.mark_all(&mut profile);
        profile
    }

    /// A copy of the terrain, for another thread.
    pub(super) fn snapshot(&self) -> Self {
        Self {
            class: self.class.clone(),
            topology: self.topology.clone(),
            slant: self.slant,
            squares: self.squares.clone(),
            exits: self.exits.clone(),
            costs: self.costs.clone(),
            tables: Tables::default(),
        }
    }

    /// The steps onto ground of this cost.
    pub fn steps_onto(&self, straight: Cost) -> Cheapest {
        Cheapest { straight, diagonal: self.slant.price(straight) }
    }

    /// The size of a [`Self::snapshot`].
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.squares) + size_of_val(&*self.exits)
    }

    fn find_exits(&mut self, cell: Cell) {
        let is_wall = |cell: Cell| self.squares[cell.index()].is_wall();
        let links = if is_wall(cell) { &[] } else { self.topology.steps(cell) };
        self.exits[cell.index()] = links.iter().fold(0, |exits, link| {
            let hop = link.hop(cell);
            exits
                | (u8::from(!is_wall(hop.to) && self.slant.allows(hop, is_wall))
                    * link.direction.bit())
        });
    }

    pub(super) fn set_spot(&mut self, cell: Cell, spot: &Spot) {
        let old = self.squares[cell.index()];
        let new = Square(Square::new(spot.cost(&self.class)).0 | old.0 & Square::UNITS);
        if new == old {
            return;
        }
        self.squares[cell.index()] = new;
        self.costs.count(old.cost(), -1);
        self.costs.count(new.cost(), 1);
        if new.is_wall() != old.is_wall() {
            let topology = self.topology.clone();
            let around = topology.around(cell).iter().map(|link| link.hop(cell).to);
            around.chain([cell]).for_each(|cell| self.find_exits(cell));
        }
        let mut tables = std::mem::take(&mut self.tables);
        // A wall's word is higher than any cost's.
        tables.note_edit(&self.bare(()), cell, new.0 < old.0);
        self.tables = tables;
    }

    pub(super) fn set_units(&mut self, cell: Cell, units: Units) {
        let square = &mut self.squares[cell.index()];
        square.set(Square::HELD, units != Units::None);
        square.set(Square::HELD_FOR_LONG, units == Units::Staying);
    }

    /// Flags the cells around one whose unit has a zone of control.
    pub(super) fn mark_zone(&mut self, cell: Cell) {
        for next in around(&self.topology, cell) {
            self.squares[next.index()].set(Square::BESIDE_ZONE, true);
        }
    }

    /// Undoes [`Self::mark_zone`], except beside other cells that cast one.
    pub(super) fn unmark_zone(&mut self, cell: Cell, casts_zone: impl Fn(Cell) -> bool) {
        let (topology, squares) = (&*self.topology, &mut self.squares);
        let is_on_the_map = |&cell: &Cell| topology.cell(topology.tile(cell)).is_some();
        for next in around(topology, cell).filter(is_on_the_map) {
            let is_beside =
                around(topology, next).any(|at| squares[at.index()].is_held() && casts_zone(at));
            squares[next.index()].set(Square::BESIDE_ZONE, is_beside);
        }
    }
}

fn around(topology: &Topology, cell: Cell) -> impl Iterator<Item = Cell> {
    topology.around(cell).iter().map(move |link| topology.wrap(link.hop(cell).to))
}
