//! The dense arrays that the search reads.

use std::sync::Arc;

use super::{
    cell_cost::CellCost,
    diagonals::DiagonalRule,
    index::LandmarkIndex,
    palette::{CellData, Histogram, Palette, PaletteIndex},
    terrain_graph::{Occupants, TerrainGraph},
};
use crate::{
    model::{Cost, MovementClass},
    nav::{
        search::{Cell, Landmarks, Topology},
        storage::PagedVec,
    },
};

/// A board's terrain as one class finds it. Units that move alike share one.
#[derive(Clone)]
pub struct CostGrid {
    pub class: MovementClass,
    pub topology: Arc<Topology>,
    pub diagonal_rule: DiagonalRule,
    pub cells: PagedVec<CellCost>,
    /// For each cell, a bit for each direction in which the terrain allows a step.
    pub exits: PagedVec<u8>,
    pub costs: Histogram<Cost>,
    pub index: LandmarkIndex,
}

impl CostGrid {
    pub(super) fn new(
        class: MovementClass,
        topology: Arc<Topology>,
        diagonal_rule: DiagonalRule,
        palette: &Palette,
        cells: &PagedVec<PaletteIndex>,
    ) -> Self {
        let prices: Vec<_> =
            palette.entries.iter().map(|it| CellCost::new(it.0.cost(&class))).collect();
        let mut exits = PagedVec::filled(0, topology.cell_count());
        let mut grid = Self {
            costs: palette.costs(&class),
            class,
            topology,
            diagonal_rule,
            cells: cells.map(|id| prices[id.0 as usize]),
            exits: PagedVec::default(),
            index: LandmarkIndex::default(),
        };
        for (cell, exits) in (0..grid.topology.cell_count() as u32).zip(exits.iter_mut()) {
            *exits = grid.find_exits(Cell(cell));
        }
        grid.exits = exits;
        grid
    }

    fn find_exits(&self, cell: Cell) -> u8 {
        let is_wall = |cell: Cell| self.cells[cell.index()].is_wall();
        let links = if is_wall(cell) { &[] } else { self.topology.steps(cell) };
        links.iter().fold(0, |exits, link| {
            let hop = link.hop(cell);
            let is_open = !is_wall(hop.to) && self.diagonal_rule.allows(hop, is_wall);
            exits | (u8::from(is_open) * link.direction.bit())
        })
    }

    pub(super) fn update(this: &mut Arc<Self>, cell: Cell, data: &CellData) {
        let (old, new) = (this.cells[cell.index()], CellCost::new(data.cost(&this.class)));
        if new == old {
            return;
        }
        let this = Arc::make_mut(this);
        this.cells[cell.index()] = new;
        this.costs.count(old.cost(), -1);
        this.costs.count(new.cost(), 1);
        if new.is_wall() != old.is_wall() {
            let topology = this.topology.clone();
            for cell in topology.around(cell).iter().map(|link| link.hop(cell).to).chain([cell]) {
                this.exits[cell.index()] = this.find_exits(cell);
            }
        }
        let mut index = std::mem::take(&mut this.index);
        index.note_edit(&this.graph(()), cell, new < old);
        this.index = index;
    }

    pub fn graph<O: Occupants>(&self, occupants: O) -> TerrainGraph<'_, O> {
        TerrainGraph {
            topology: &self.topology,
            cells: self.cells.pages(),
            exits: self.exits.pages(),
            diagonal_rule: self.diagonal_rule,
            least_price: self.costs.least().unwrap_or_default(),
            occupants,
        }
    }

    /// Takes in the landmarks that have been built since the last frame.
    pub fn finish_index(&mut self) {
        let mut index = std::mem::take(&mut self.index);
        index.finish_build(&self.graph(()));
        self.index = index;
    }

    /// Starts to build landmarks if they would pay, and fit in the bytes that are left.
    pub fn start_index(&mut self, room: &mut usize) {
        if self.index.wants_build(&self.topology, *room) {
            let terrain = Self { index: LandmarkIndex::default(), ..self.clone() };
            let build = move || Landmarks::new(&terrain.graph(()), &terrain.topology);
            self.index.start_build(build, Landmarks::bytes(&self.topology), room);
        }
    }
}
