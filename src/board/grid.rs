//! The dense array that the search reads.

use std::collections::BTreeMap;

use super::Terrain;
use crate::search::{Cell, Cost, Topology};

/// A cell's cost and state in one word, so that a plain cell takes one comparison.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Square(u32);

impl Square {
    const WALL: u32 = 1 << 31;
    const HELD: u32 = 1 << 30;

    fn new(terrain: Terrain) -> Self {
        // Reflection can build a terrain past the limit.
        let max = Cost::new(Terrain::MAX_COST.into());
        Self(terrain.cost().map_or(Self::WALL, |cost| cost.min(max).0 as u32))
    }

    /// Neither a wall nor held by a unit.
    #[inline]
    pub fn is_clear(self) -> bool {
        self.0 < Self::HELD
    }

    #[inline]
    pub fn is_wall(self) -> bool {
        self.0 >= Self::WALL
    }

    #[inline]
    pub fn cost(self) -> Cost {
        Cost(u64::from(self.0 % Self::HELD))
    }
}

/// The cost of each cell of a board, and whether a unit holds it.
pub struct Grid {
    topology: Topology,
    squares: Vec<Square>,
    /// How many open cells have each cost, so that the least is known after any edit.
    census: BTreeMap<Cost, u32>,
}

impl Grid {
    pub fn new(topology: Topology, fill: Terrain) -> Self {
        let mut grid = Self {
            squares: vec![Square(Square::WALL); topology.cell_count()],
            census: BTreeMap::new(),
            topology: topology.clone(),
        };
        if fill != Terrain::IMPASSABLE {
            for cell in topology.cells() {
                grid.set_terrain(cell, fill);
            }
        }
        grid
    }

    #[inline]
    pub fn topology(&self) -> &Topology {
        &self.topology
    }

    #[inline]
    pub fn square(&self, cell: Cell) -> Square {
        self.squares[cell.index()]
    }

    pub fn least_cost(&self) -> Cost {
        self.census.keys().next().copied().unwrap_or_default()
    }

    /// Says whether anything changed.
    pub fn set_terrain(&mut self, cell: Cell, terrain: Terrain) -> bool {
        let old = self.square(cell);
        let new = Square(Square::new(terrain).0 | old.0 & Square::HELD);
        if !new.is_wall() {
            *self.census.entry(new.cost()).or_default() += 1;
        }
        if !old.is_wall()
            && let Some(count) = self.census.get_mut(&old.cost())
        {
            *count -= 1;
            if *count == 0 {
                self.census.remove(&old.cost());
            }
        }
        self.squares[cell.index()] = new;
        new != old
    }

    pub fn hold(&mut self, cell: Cell) {
        self.squares[cell.index()].0 |= Square::HELD;
    }

    pub fn release(&mut self, cell: Cell) {
        self.squares[cell.index()].0 &= !Square::HELD;
    }
}
