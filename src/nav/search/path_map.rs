//! What the wave has learned about each cell.

use std::hint::select_unpredictable;

use super::topology::{Cell, Direction};
use crate::model::Cost;

const DIRECTION: u64 = 0b111;
const HAS_DIRECTION: u64 = 1 << 3;
const CLOSED: u64 = 1 << 4;
const WALKED: u64 = 1 << 5;
/// Leaves 58 bits for the cost: the largest map has 2^26 tiles, and no step takes more than 2^32.
const FLAG_BITS: u32 = 6;
const FLAGS: u64 = (1 << FLAG_BITS) - 1;

/// The best arrival at a cell so far.
///
/// The cost is stored inverted, so that zeroed memory reads as "not reached", and the pages of a
/// large map that no search touches are never committed.
#[derive(Clone, Copy, Debug)]
pub struct Arrival(u64);

impl Arrival {
    pub const NONE: Self = Self(0);

    /// Itself, if it is final.
    #[inline]
    pub fn expanded(self) -> Option<Self> {
        (self.0 & CLOSED != 0).then_some(self)
    }

    #[inline]
    pub fn cost(self) -> Cost {
        Cost(!self.0 >> FLAG_BITS)
    }

    /// The way that the wave was going. The cell where it began has none.
    #[inline]
    pub fn direction(self) -> Option<Direction> {
        (self.0 & HAS_DIRECTION != 0).then_some(Direction((self.0 & DIRECTION) as u8))
    }
}

/// An arrival for each cell, and a log of the cells written, so that a reset costs no more than
/// the search before it.
#[derive(Default)]
pub struct PathMap {
    arrivals: Vec<u64>,
    /// Only the first `logged` count. The rest is room to write before deciding to keep.
    log: Vec<Cell>,
    logged: usize,
}

impl PathMap {
    pub fn reset(&mut self, cell_count: usize) {
        for cell in &self.log[..std::mem::take(&mut self.logged)] {
            self.arrivals[cell.index()] = 0;
        }
        if self.arrivals.len() < cell_count {
            self.arrivals = vec![0; cell_count];
        }
    }

    /// Makes room for a cell beyond the count given at the reset.
    pub fn extend_to(&mut self, cell: Cell) {
        if self.arrivals.len() <= cell.index() {
            self.arrivals.resize(cell.index() + 1, 0);
        }
    }

    /// Records an arrival if it is the cheapest so far.
    ///
    /// Whether it is cannot be predicted, so this takes no branch on it.
    #[inline(always)]
    pub fn offer(&mut self, cell: Cell, cost: Cost, direction: Option<Direction>) {
        let best = &mut self.arrivals[cell.index()];
        let offered = !cost.0 << FLAG_BITS;
        let cheaper = offered > *best | FLAGS;
        let way = direction.map_or(0, |way| HAS_DIRECTION | u64::from(way.0));
        *best = select_unpredictable(cheaper, offered | way, *best);
        self.write_down(cell, cheaper);
    }

    #[inline(always)]
    fn write_down(&mut self, cell: Cell, keep: bool) {
        match self.log.get_mut(self.logged) {
            Some(entry) => *entry = cell,
            None => self.log.push(cell),
        }
        self.logged += usize::from(keep);
    }

    /// The cell of each offer that was the cheapest when it was made, in order.
    #[inline]
    pub fn log(&self) -> &[Cell] {
        &self.log[..self.logged]
    }

    #[inline]
    pub fn best(&self, cell: Cell) -> Arrival {
        Arrival(self.arrivals[cell.index()])
    }

    /// Makes a cell's arrival final. Only the first expand succeeds.
    #[inline]
    pub fn close(&mut self, cell: Cell) -> Option<Arrival> {
        let arrival = &mut self.arrivals[cell.index()];
        let fresh = *arrival & CLOSED == 0;
        *arrival |= CLOSED;
        fresh.then_some(Arrival(*arrival))
    }

    /// A cell's final arrival.
    #[inline]
    pub fn expanded(&self, cell: Cell) -> Option<Arrival> {
        self.best(cell).expanded()
    }

    /// Notes that the route has tried a cell.
    #[inline]
    pub fn walk(&mut self, cell: Cell) {
        self.write_down(cell, self.arrivals[cell.index()] == 0);
        self.arrivals[cell.index()] |= WALKED;
    }

    #[inline]
    pub fn is_walked(&self, cell: Cell) -> bool {
        self.arrivals[cell.index()] & WALKED != 0
    }
}
