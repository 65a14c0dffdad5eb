//! A board's private copy of its tiles and units.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_ecs_tilemap::prelude::*;
use smallvec::SmallVec;

use super::{BoardError, Grid, Terrain};
use crate::search::{Cell, Topology};

#[derive(Component)]
pub struct Mirror {
    grid: Result<Grid, BoardError>,
    /// The tile that counts in each cell.
    tiles: Vec<Option<Entity>>,
    /// Earlier tiles in cells that have more than one, as while a game replaces a tile.
    covered: HashMap<Cell, Vec<Entity>>,
    /// The units on each tile, or entering it. They outlast the grid.
    holders: HashMap<TilePos, SmallVec<[Entity; 1]>>,
    revision: Revision,
}

/// Changes whenever a board's terrain does. No board is ever at the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision(u64);

impl Default for Mirror {
    fn default() -> Self {
        Self {
            grid: Err(BoardError::NoSize),
            tiles: Vec::new(),
            covered: HashMap::new(),
            holders: HashMap::new(),
            revision: Revision(1),
        }
    }
}

impl Mirror {
    pub fn grid(&self) -> Result<&Grid, BoardError> {
        self.grid.as_ref().map_err(|&error| error)
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn cell(&self, tile: TilePos) -> Option<Cell> {
        self.grid().ok()?.topology().cell(tile.into())
    }

    /// Forgets every tile.
    pub fn reset(&mut self, topology: Result<Topology, BoardError>, empty: Terrain) {
        self.tiles = vec![None; topology.as_ref().map_or(0, Topology::cell_count)];
        self.covered.clear();
        self.revision.0 += 1;
        self.grid = topology.map(|topology| {
            let mut grid = Grid::new(topology, empty);
            for tile in self.holders.keys() {
                if let Some(cell) = grid.topology().cell(tile.into()) {
                    grid.hold(cell);
                }
            }
            grid
        });
    }

    pub fn set_terrain(&mut self, cell: Cell, terrain: Terrain) {
        if let Ok(grid) = &mut self.grid {
            self.revision.0 += u64::from(grid.set_terrain(cell, terrain));
        }
    }

    pub fn tile(&self, cell: Cell) -> Option<Entity> {
        self.tiles[cell.index()]
    }

    pub fn has_tile(&self, cell: Cell, tile: Entity) -> bool {
        self.tile(cell) == Some(tile)
            || self.covered.get(&cell).is_some_and(|under| under.contains(&tile))
    }

    pub fn add_tile(&mut self, cell: Cell, tile: Entity) {
        if let Some(under) = self.tiles[cell.index()].replace(tile) {
            self.covered.entry(cell).or_default().push(under);
        }
    }

    pub fn remove_tile(&mut self, cell: Cell, tile: Entity) {
        let mut stack = self.covered.remove(&cell).unwrap_or_default();
        stack.extend(self.tile(cell).filter(|&top| top != tile));
        stack.retain(|&other| other != tile);
        self.tiles[cell.index()] = stack.pop();
        if !stack.is_empty() {
            self.covered.insert(cell, stack);
        }
    }

    pub fn holders(&self, tile: TilePos) -> &[Entity] {
        self.holders.get(&tile).map_or(&[], |units| units)
    }

    pub fn held_tiles(&self) -> usize {
        self.holders.len()
    }

    pub fn hold(&mut self, tile: TilePos, unit: Entity) {
        self.holders.entry(tile).or_default().push(unit);
        if let (Some(cell), Ok(grid)) = (self.cell(tile), &mut self.grid) {
            grid.hold(cell);
        }
    }

    pub fn release(&mut self, tile: TilePos, unit: Entity) {
        let units = self.holders.entry(tile).or_default();
        if let Some(index) = units.iter().position(|&holder| holder == unit) {
            units.remove(index);
        }
        if units.is_empty() {
            self.holders.remove(&tile);
            if let (Some(cell), Ok(grid)) = (self.cell(tile), &mut self.grid) {
                grid.release(cell);
            }
        }
    }
}
