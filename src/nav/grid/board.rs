use std::sync::Arc;

use super::{nav_grid::NavGrid, occupancy::Occupancy};
use crate::model::{BoardError, KnownEmptyCells, Terrain};

/// All that searches know of one board. Cloning it copies none of its cells.
#[derive(Clone)]
pub struct NavBoard {
    pub grid: Result<Arc<NavGrid>, BoardError>,
    pub occupancy: Arc<Occupancy>,
    /// What an unexplored tile is taken to be.
    pub fog: Option<Terrain>,
    pub known_empty_cells: Option<Arc<KnownEmptyCells>>,
    pub charges_tile_left: bool,
    pub is_loading: bool,
    pub is_disabled: bool,
    /// How many of its units are under way.
    pub walkers: usize,
}

impl Default for NavBoard {
    fn default() -> Self {
        Self {
            grid: Err(BoardError::NoSize),
            occupancy: Arc::default(),
            fog: None,
            known_empty_cells: None,
            charges_tile_left: false,
            is_loading: false,
            is_disabled: false,
            walkers: 0,
        }
    }
}

impl NavBoard {
    #[inline]
    pub fn grid(&self) -> Result<&NavGrid, BoardError> {
        self.grid.as_deref().map_err(|&error| error)
    }

    pub fn grid_mut(&mut self) -> Option<&mut NavGrid> {
        self.grid.as_mut().ok().map(Arc::make_mut)
    }

    /// Whether its units stand still whatever their orders, even in mid-step.
    pub fn is_frozen(&self) -> bool {
        self.is_loading || self.is_disabled
    }
}
