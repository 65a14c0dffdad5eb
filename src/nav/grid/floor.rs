//! One of the boards that a search can reach.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;

use super::{
    board::NavBoard,
    cost_grid::CostGrid,
    edges::{BoardEdges, EdgeEnd},
    nav_grid::NavGrid,
    occupancy::{CellFlags, Occupancy},
    palette::{CellData, Histogram},
};
use crate::{
    model::{BoardError, Cost, KnownEmptyCells, MovementClass, Place, Side, Terrain},
    nav::search::{Cell, Direction, Topology},
};

/// A board's share of a search's cells. Boards that portals link are numbered one after another.
#[derive(Clone, Debug)]
pub struct CellNumbering {
    pub board: Entity,
    pub first: u32,
    pub topology: Arc<Topology>,
}

impl CellNumbering {
    /// The numbering that has a cell, and the cell's number on its own board.
    #[inline]
    pub fn find<S: AsRef<Self>>(numberings: &[S], cell: Cell) -> (&S, Cell) {
        if let [only] = numberings {
            return (only, cell);
        }
        let numbering = &numberings
            [numberings.partition_point(|numbering| numbering.as_ref().first <= cell.0) - 1];
        (numbering, Cell(cell.0 - numbering.as_ref().first))
    }

    #[inline]
    pub fn global(&self, cell: Cell) -> Cell {
        Cell(cell.0 + self.first)
    }

    #[inline]
    pub fn place(&self, cell: Cell) -> Place {
        Place::new(self.board, self.topology.tile(cell).into())
    }

    /// No step is more direct than another towards a goal on another board.
    pub fn directness(
        numberings: &[impl AsRef<Self>],
        from: Cell,
        direction: Direction,
        goal: Cell,
    ) -> i64 {
        let [(here, from), (there, goal)] = [from, goal].map(|cell| Self::find(numberings, cell));
        let here = here.as_ref();
        if here.board == there.as_ref().board {
            here.topology.directness(from, direction, goal)
        } else {
            0
        }
    }
}

impl AsRef<Self> for CellNumbering {
    fn as_ref(&self) -> &Self {
        self
    }
}

#[derive(Clone, Deref)]
pub struct Floor<'a> {
    #[deref]
    pub numbering: CellNumbering,
    pub grid: &'a NavGrid,
    pub occupancy: &'a Occupancy,
    class: &'a MovementClass,
    /// Without it, each cell is priced from the palette when it is asked for.
    pub cost_grid: Option<Arc<CostGrid>>,
    palette_costs: OnceLock<Histogram<Cost>>,
    pub edges: Option<&'a BoardEdges>,
    pub charges_tile_left: bool,
    /// The side whose knowledge counts, and what it takes an unknown tile to cost.
    pub fog: Option<(Side, Option<Cost>)>,
    known_empty_cells: Option<&'a KnownEmptyCells>,
    /// See [`Floors::is_known`].
    is_known: OnceLock<bool>,
}

impl AsRef<CellNumbering> for Floor<'_> {
    #[inline]
    fn as_ref(&self) -> &CellNumbering {
        &self.numbering
    }
}

impl<'a> Floor<'a> {
    pub fn new(
        (board, first): (Entity, u32),
        rules: &'a NavBoard,
        edges: Option<&'a BoardEdges>,
        class: &'a MovementClass,
        viewer: Option<Side>,
    ) -> Result<Self, BoardError> {
        if rules.is_loading {
            return Err(BoardError::Loading);
        }
        let grid = rules.grid()?;
        Ok(Self {
            numbering: CellNumbering { board, first, topology: grid.topology.clone() },
            grid,
            occupancy: &rules.occupancy,
            class,
            cost_grid: grid.cost_grid(class),
            palette_costs: OnceLock::new(),
            edges,
            charges_tile_left: rules.charges_tile_left,
            fog: viewer.zip(rules.fog.map(|fog| class.cost(fog).map(Terrain::capped))),
            known_empty_cells: rules.known_empty_cells.as_deref(),
            is_known: OnceLock::new(),
        })
    }

    /// What lies in a cell, unless fog hides it.
    #[inline]
    pub fn known(&self, cell: Cell) -> Option<&'a CellData> {
        (!self.is_fogged(cell)).then(|| self.grid.data(cell))
    }

    #[inline]
    pub fn is_fogged(&self, cell: Cell) -> bool {
        self.fog.is_some_and(|(side, _)| {
            !self.grid.known_to(cell, self.known_empty_cells).contains(side)
        })
    }

    /// What the mover's class pays for a cell, as far as its side knows.
    #[inline(always)]
    pub fn terrain(&self, cell: Cell) -> Option<Cost> {
        match self.fog {
            Some((_, unknown)) if self.is_fogged(cell) => unknown,
            _ => self.true_terrain(cell),
        }
    }

    /// What the mover's class pays for a cell, unless it cannot enter it.
    #[inline(always)]
    pub fn true_terrain(&self, cell: Cell) -> Option<Cost> {
        match &self.cost_grid {
            Some(costs) => costs.cells[cell.index()].cost(),
            None => self.grid.look_up(cell, self.class),
        }
    }

    /// The costs that the mover's class meets on the board.
    #[inline]
    pub fn costs(&self) -> &Histogram<Cost> {
        match &self.cost_grid {
            Some(grid) => &grid.costs,
            None => self.palette_costs.get_or_init(|| self.grid.palette.costs(self.class)),
        }
    }

    #[inline(always)]
    pub fn is_held(&self, cell: Cell) -> bool {
        self.occupancy.has(cell, CellFlags::HELD)
    }

    /// Each portal at a cell.
    #[inline]
    pub fn portals(&self, cell: Cell) -> &'a [EdgeEnd] {
        let portals = self.edges.filter(|_| !self.is_fogged(cell)).map(|edges| &edges.portals);
        portals.and_then(|portals| portals.get(self.place(cell).tile)).map_or(&[], |ends| ends)
    }
}

/// The mover's own board first, then those that portals link it to. One alone needs no allocation.
#[derive(Clone)]
pub enum Floors<'a> {
    One(Floor<'a>),
    Linked(Vec<Floor<'a>>),
}

impl<'a> Floors<'a> {
    /// The mover's own floor stands alone unless it knows of a portal there.
    pub fn linked(mut floors: Vec<Floor<'a>>) -> Self {
        let has_portal = beyond_portals(&floors, &floors[0]).next().is_some();
        if has_portal { Self::Linked(floors) } else { Self::One(floors.swap_remove(0)) }
    }

    pub fn have_fog(&self) -> bool {
        self.iter().any(|floor| floor.fog.is_some())
    }

    /// Whether a floor is the mover's own, or linked to that by portals that the mover knows of.
    pub fn is_known(&self, floor: &Floor) -> bool {
        floor.first == 0 || *floor.is_known.get_or_init(|| self.lead_to(floor.board))
    }

    fn lead_to(&self, board: Entity) -> bool {
        let (mut reached, mut next) = (vec![&self[0]], 0);
        while let Some(&floor) = reached.get(next) {
            for far in beyond_portals(self, floor) {
                if far.board == board {
                    return true;
                } else if reached.iter().all(|floor| floor.board != far.board) {
                    reached.push(far);
                }
            }
            next += 1;
        }
        false
    }
}

/// The floor at the far end of each portal of a floor, unless fog hides either end.
fn beyond_portals<'s, 'a>(
    floors: &'s [Floor<'a>],
    floor: &'s Floor<'a>,
) -> impl Iterator<Item = &'s Floor<'a>> {
    let shows = |floor: &Floor, tile| floor.grid.cell(tile).is_some_and(|at| !floor.is_fogged(at));
    let portals = floor.edges.into_iter().flat_map(|edges| edges.portals.iter());
    let ends = portals.filter(move |&(tile, _)| shows(floor, tile)).flat_map(|(_, ends)| ends);
    ends.filter_map(move |&EdgeEnd { other, .. }| {
        floors.iter().find(|far| far.board == other.board).filter(|far| shows(far, other.tile))
    })
}

impl<'a> std::ops::Deref for Floors<'a> {
    type Target = [Floor<'a>];

    #[inline]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::One(floor) => std::slice::from_ref(floor),
            Self::Linked(floors) => floors,
        }
    }
}
