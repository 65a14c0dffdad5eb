//! Which tile entities one tilemap has in each cell of a board.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::search::Cell;

pub struct LayerTiles {
    pub map: Entity,
    pub offset: IVec2,
    /// The tile that counts in each cell. It stays empty for a map that has none.
    tiles: Vec<Option<Entity>>,
    cell_count: usize,
    /// Earlier tiles in cells that have more than one, as while a game replaces a tile.
    covered: HashMap<Cell, Vec<Entity>>,
}

impl LayerTiles {
    pub fn new(map: Entity, offset: IVec2, cell_count: usize) -> Self {
        Self { map, offset, tiles: Vec::new(), cell_count, covered: HashMap::new() }
    }

    pub fn get(&self, cell: Cell) -> Option<Entity> {
        *self.tiles.get(cell.index())?
    }

    pub fn has(&self, cell: Cell, tile: Entity) -> bool {
        self.get(cell) == Some(tile)
            || self.covered.get(&cell).is_some_and(|under| under.contains(&tile))
    }

    pub fn add(&mut self, cell: Cell, tile: Entity) {
        self.tiles.resize(self.cell_count, None);
        if let Some(under) = self.tiles[cell.index()].replace(tile) {
            self.covered.entry(cell).or_default().push(under);
        }
    }

    pub fn remove(&mut self, cell: Cell, tile: Entity) {
        let mut stack = self.covered.remove(&cell).unwrap_or_default();
        stack.extend(self.get(cell).filter(|&top| top != tile));
        stack.retain(|&other| other != tile);
        self.tiles[cell.index()] = stack.pop();
        if !stack.is_empty() {
            self.covered.insert(cell, stack);
        }
    }
}
