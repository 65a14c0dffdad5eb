//! What the wave has learned about each cell.

use super::{Cell, Cost, Direction};

const DIRECTION: u64 = 0b111;
const HAS_DIRECTION: u64 = 1 << 3;
const CLAIMED: u64 = 1 << 4;
const WALKED: u64 = 1 << 5;
/// Leaves 58 bits for the cost: the largest map has 2^26 tiles and a step costs less than 2^30.
const FLAG_BITS: u32 = 6;

/// The best arrival at a cell so far.
///
/// The cost is stored inverted, so that zeroed memory reads as "not reached", and the pages of a
/// large map that no search touches are never committed.
#[derive(Clone, Copy)]
pub struct Arrival(u64);

impl Arrival {
    #[inline]
    fn new(cost: Cost, direction: Option<Direction>) -> Self {
        Self(!cost.0 << FLAG_BITS | direction.map_or(0, |way| HAS_DIRECTION | u64::from(way.0)))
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

/// An arrival for each cell, and a list of those in use, so that a reset costs no more than the
/// search before it.
#[derive(Default)]
pub struct PathMap {
    arrivals: Vec<u64>,
    touched: Vec<Cell>,
}

impl PathMap {
    pub fn reset(&mut self, cell_count: usize) {
        for cell in self.touched.drain(..) {
            self.arrivals[cell.index()] = 0;
        }
        if self.arrivals.len() < cell_count {
            self.arrivals = vec![0; cell_count];
        }
    }

    /// Records an arrival if it is the cheapest so far, and says whether it was.
    #[inline]
    pub fn offer(&mut self, cell: Cell, cost: Cost, direction: Option<Direction>) -> bool {
        let best = &mut self.arrivals[cell.index()];
        let cheaper = cost < Arrival(*best).cost();
        if cheaper {
            if *best == 0 {
                self.touched.push(cell);
            }
            *best = Arrival::new(cost, direction).0;
        }
        cheaper
    }

    /// Makes a cell's arrival final. Only the first claim succeeds.
    #[inline]
    pub fn claim(&mut self, cell: Cell) -> Option<Arrival> {
        self.mark(cell, CLAIMED)
    }

    /// Notes that the route has tried a cell, and says whether this was the first time.
    pub fn walk(&mut self, cell: Cell) -> bool {
        if self.arrivals[cell.index()] == 0 {
            self.touched.push(cell);
        }
        self.mark(cell, WALKED).is_some()
    }

    #[inline]
    fn mark(&mut self, cell: Cell, flag: u64) -> Option<Arrival> {
        let arrival = &mut self.arrivals[cell.index()];
        let fresh = *arrival & flag == 0;
        *arrival |= flag;
        fresh.then_some(Arrival(*arrival))
    }

    /// A cell's final arrival.
    #[inline]
    pub fn claimed(&self, cell: Cell) -> Option<Arrival> {
        let arrival = self.arrivals[cell.index()];
        (arrival & CLAIMED != 0).then_some(Arrival(arrival))
    }

    /// Every final arrival.
    pub fn claims(&self) -> impl Iterator<Item = (Cell, Arrival)> + Clone {
        let cells = self.touched.iter();
        cells.filter_map(|&cell| Some((cell, self.claimed(cell)?)))
    }

    /// How many cells the search has looked at.
    pub fn touched(&self) -> usize {
        self.touched.len()
    }
}
