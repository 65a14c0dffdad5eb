use std::sync::{
    Arc, PoisonError, RwLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::{
    cost_grid::CostGrid,
    diagonals::DiagonalRule,
    palette::{CellData, Palette, PaletteIndex},
    tiles::LayerTiles,
};
use crate::{
    model::{Cost, KnownEmptyCells, MovementClass, Sides},
    nav::{
        search::{Cell, Topology},
        storage::PagedVec,
    },
};

/// How many cells a board's cost grids may cover between them, at 5 bytes each.
const MAX_PRICED_CELLS: usize = 1 << 26;
/// Each edit of a tile updates every cost grid.
const MAX_COST_GRIDS: usize = 64;
/// How many look-ups for each cell of the board justify making a cost grid in place of another.
const WORTH_REPLACING: usize = 2;

/// The terrain of a board.
#[derive(Clone)]
pub struct NavGrid {
    pub topology: Arc<Topology>,
    pub diagonal_rule: DiagonalRule,
    pub palette: Arc<Palette>,
    cells: PagedVec<PaletteIndex>,
    pub layers: Vec<LayerTiles>,
    cache: CostGridCache,
    /// In a snapshot: the game's own grid, and the cells that have been edited since.
    original: Option<(Arc<Self>, Vec<Cell>)>,
}

/// A class's cost grid is made by its first query, and from then on kept up to date.
#[derive(Default)]
struct CostGridCache {
    grids: RwLock<Vec<Arc<CostGrid>>>,
    /// How many cells have been priced without one since one was last replaced.
    look_ups: AtomicUsize,
}

impl Clone for CostGridCache {
    fn clone(&self) -> Self {
        let grids = self.grids.read().unwrap_or_else(PoisonError::into_inner).clone();
        Self { grids: grids.into(), look_ups: default() }
    }
}

impl NavGrid {
    pub fn new(topology: Topology, diagonal_rule: DiagonalRule, empty: &CellData) -> Self {
        let mut palette = Palette::default();
        let area = topology.size().element_product() as usize;
        let margin = palette.add(&CellData::margin(), topology.cell_count() - area);
        let mut cells = PagedVec::filled(margin, topology.cell_count());
        let inside = palette.add(empty, area);
        topology.cells().for_each(|cell| cells[cell.index()] = inside);
        let (topology, palette) = (Arc::new(topology), Arc::new(palette));
        Self {
            topology,
            diagonal_rule,
            palette,
            cells,
            layers: Vec::new(),
            cache: default(),
            original: None,
        }
    }

    #[inline]
    pub fn cell(&self, tile: TilePos) -> Option<Cell> {
        self.topology.cell(tile.into())
    }

    #[inline]
    pub fn data(&self, cell: Cell) -> &CellData {
        self.palette.get(self.cells[cell.index()])
    }

    /// The sides that know a cell, if the board has fog of war.
    #[inline]
    pub fn known_to(&self, cell: Cell, empty_cells: Option<&KnownEmptyCells>) -> Sides {
        let data = self.data(cell);
        match empty_cells {
            Some(known) if data.is_empty => known.known_to(self.topology.tile(cell).into()),
            _ => data.known_to,
        }
    }

    /// The tiles in a cell, topmost first.
    pub fn tiles(&self, cell: Cell) -> impl Iterator<Item = Entity> {
        self.layers.iter().rev().filter_map(move |layer| layer.get(cell))
    }

    pub fn set_data(&mut self, cell: Cell, data: &CellData) {
        let palette = Arc::make_mut(&mut self.palette);
        let old = std::mem::replace(&mut self.cells[cell.index()], palette.add(data, 1));
        palette.remove(old);
        for costs in self.cache.grids.get_mut().unwrap_or_else(PoisonError::into_inner) {
            CostGrid::update(costs, cell, data);
        }
    }

    /// Edits a snapshot's grid. A class that it has yet to price starts from the game's own cost
    /// grid, or each of an AI's many snapshots would price the whole map.
    pub fn set_in_snapshot(this: &mut Arc<Self>, cell: Cell, data: &CellData) {
        let original = this.original.is_none().then(|| (this.clone(), Vec::new()));
        let this = Arc::make_mut(this);
        this.original = this.original.take().or(original);
        this.original.iter_mut().for_each(|(_, edited)| edited.push(cell));
        this.set_data(cell, data);
    }

    /// For an edit of many cells, after which each is quicker to make again than to update.
    pub fn drop_cost_grids(&mut self) {
        self.cache = default();
    }

    /// Their indexes change no answer, so snapshots that share this grid can share those too.
    pub fn for_each_cost_grid(&self, visit: impl FnMut(&mut CostGrid)) {
        let mut grids = self.cache.grids.write().unwrap_or_else(PoisonError::into_inner);
        grids.iter_mut().map(Arc::make_mut).for_each(visit);
    }

    /// A class's cost grid, unless there is no room for it.
    pub fn cost_grid(&self, class: &MovementClass) -> Option<Arc<CostGrid>> {
        let find = |grids: &[Arc<CostGrid>]| grids.iter().find(|it| it.class == *class).cloned();
        let cached = find(&self.cache.grids.read().unwrap_or_else(PoisonError::into_inner));
        cached.or_else(|| {
            let new = self.make_room().then(|| self.price(class))??;
            let mut grids = self.cache.grids.write().unwrap_or_else(PoisonError::into_inner);
            // Another thread may have been first.
            Some(find(&grids).unwrap_or_else(|| grids.push_mut(new).clone()))
        })
    }

    fn price(&self, class: &MovementClass) -> Option<Arc<CostGrid>> {
        let Some((original, edited)) = &self.original else {
            let (topology, class) = (self.topology.clone(), class.clone());
            return Some(
                CostGrid::new(class, topology, self.diagonal_rule, &self.palette, &self.cells)
                    .into(),
            );
        };
        let mut costs = original.cost_grid(class)?;
        edited.iter().for_each(|&cell| CostGrid::update(&mut costs, cell, self.data(cell)));
        Some(costs)
    }

    /// What a class that has no cost grid pays for a cell.
    #[cold]
    pub fn look_up(&self, cell: Cell, class: &MovementClass) -> Option<Cost> {
        self.cache.look_ups.fetch_add(1, Relaxed);
        self.data(cell).cost(class)
    }

    /// Says whether another cost grid fits. The oldest is dropped only once going without has cost as
    /// much as replacing it, or classes that take turns would each make one for every query.
    fn make_room(&self) -> bool {
        let (CostGridCache { grids, look_ups }, cells) = (&self.cache, self.topology.cell_count());
        let most = (MAX_PRICED_CELLS / cells).clamp(4, MAX_COST_GRIDS);
        let mut grids = grids.write().unwrap_or_else(PoisonError::into_inner);
        if grids.len() >= most && look_ups.load(Relaxed) >= WORTH_REPLACING * cells {
            look_ups.store(0, Relaxed);
            let excess = grids.len() - most;
            grids.drain(..=excess);
        }
        grids.len() < most
    }
}
