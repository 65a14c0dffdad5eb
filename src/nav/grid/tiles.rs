//! Which tile entities one tilemap has in each cell of a board.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::nav::{search::Cell, storage::PagedVec};

#[derive(Clone)]
pub struct LayerTiles {
    pub map: Entity,
    pub offset: IVec2,
    /// Whether any of its tiles has had a terrain, and any a road, penalty, height or `KnownTo`.
    /// Reading a cell skips the layers that cannot add to it.
    pub has_terrain: bool,
    pub has_attributes: bool,
    /// The tile that counts in each cell. It stays empty for a map that has none.
    tiles: PagedVec<Option<Entity>>,
    cell_count: usize,
    /// Earlier tiles in cells that have more than one, as while a game replaces a tile.
    covered: HashMap<Cell, Vec<Entity>>,
}

impl LayerTiles {
    pub fn new(map: Entity, offset: IVec2, cell_count: usize) -> Self {
        Self {
            map,
            offset,
            has_terrain: false,
            has_attributes: false,
            tiles: default(),
            cell_count,
            covered: HashMap::new(),
        }
    }

    pub fn get(&self, cell: Cell) -> Option<Entity> {
        self.tiles.get(cell.index())?
    }

    /// The cells that have a tile.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..).zip(self.tiles.iter()).filter_map(|(index, tile)| tile.and(Some(Cell(index))))
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.tiles.iter().flatten().chain(self.covered.values().flatten().copied())
    }

    /// The tiles that count in cells that have more than one.
    pub fn covering(&self) -> impl Iterator<Item = Entity> {
        self.covered.keys().filter_map(|&cell| self.get(cell))
    }

    /// In each cell that has more than one tile, lets the one of the highest rank count.
    pub fn settle<R: Ord>(&mut self, rank: impl Fn(Entity) -> R) {
        for (cell, stack) in &mut self.covered {
            let top = &mut self.tiles[cell.index()];
            stack.extend(*top);
            stack.sort_by_key(|&tile| rank(tile));
            *top = stack.pop();
        }
    }

    pub fn has(&self, cell: Cell, tile: Entity) -> bool {
        self.get(cell) == Some(tile)
            || self.covered.get(&cell).is_some_and(|under| under.contains(&tile))
    }

    pub fn add(&mut self, cell: Cell, tile: Entity) {
        if self.tiles.is_empty() {
            self.tiles = PagedVec::filled(None, self.cell_count);
        }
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
