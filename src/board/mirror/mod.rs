//! A board's private copy of its tiles and units. It is never saved.

mod atlas;
mod bare;
mod holders;
mod palette;
mod prices;
mod profile;
mod source;
mod sync;
mod tables;
mod tiles;

use std::sync::{Arc, atomic::AtomicUsize};

use bevy::{
    platform::sync::{PoisonError, RwLock},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{BoardError, Slant};
use crate::search::{Cell, Topology};
use holders::Holders;
use palette::{Census, Palette, SpotId};
use tiles::LayerTiles;

pub use atlas::Atlas;
pub use bare::Occupants;
pub use holders::{Hold, Holder};
pub use palette::Spot;
pub use prices::Prices;
pub use profile::{Heed, Profile, Square};
#[cfg(feature = "serialize")]
pub use sync::scan_now;
pub use sync::{Rebuilt, plugin};
pub use tables::{TableMemory, Tables};

#[derive(Component, Deref, DerefMut)]
pub struct Mirror(Result<Grid, BoardError>);

impl Default for Mirror {
    fn default() -> Self {
        Self(Err(BoardError::NoSize))
    }
}

impl Mirror {
    pub fn grid(&self) -> Result<&Grid, BoardError> {
        self.as_ref().map_err(|&error| error)
    }
}

pub struct Grid {
    pub topology: Arc<Topology>,
    slant: Slant,
    pub palette: Palette,
    cells: Vec<SpotId>,
    layers: Vec<LayerTiles>,
    holders: Holders,
    /// How many holds each side's walkers have.
    walkers: Census<u8>,
    /// A class's profile is made by its first query, and from then on kept up to date.
    profiles: RwLock<Vec<Arc<Profile>>>,
    /// How many cells have been priced without a profile since one was last replaced.
    look_ups: AtomicUsize,
}

impl Grid {
    fn new(topology: Topology, slant: Slant, empty: &Spot) -> Self {
        let mut palette = Palette::default();
        let area = topology.size().element_product() as usize;
        let margin = palette.add(&Spot::margin(), topology.cell_count() - area);
        let mut cells = vec![margin; topology.cell_count()];
        let inside = palette.add(empty, area);
        topology.cells().for_each(|cell| cells[cell.index()] = inside);
        Self {
            topology: Arc::new(topology),
            slant,
            palette,
            cells,
            layers: Vec::new(),
            holders: default(),
            walkers: default(),
            profiles: default(),
            look_ups: default(),
        }
    }

    #[inline]
    pub fn cell(&self, tile: TilePos) -> Option<Cell> {
        self.topology.cell(tile.into())
    }

    #[inline]
    pub fn spot(&self, cell: Cell) -> &Spot {
        self.palette.get(self.cells[cell.index()])
    }

    /// The tiles in a cell, topmost first.
    pub fn tiles(&self, cell: Cell) -> impl Iterator<Item = Entity> {
        self.layers.iter().rev().filter_map(move |layer| layer.get(cell))
    }

    /// For an edit of many cells, after which each profile is quicker to make again than to mend.
    fn drop_profiles(&mut self) {
        self.profiles.get_mut().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// Says whether anything changed.
    fn set_spot(&mut self, cell: Cell, spot: &Spot) -> bool {
        if self.spot(cell) == spot {
            return false;
        }
        let old = std::mem::replace(&mut self.cells[cell.index()], self.palette.add(spot, 1));
        self.palette.remove(old);

        profiles_mut(&mut self.profiles).for_each(|profile| profile.set_spot(cell, spot));
        true
    }
}

fn profiles_mut(profiles: &mut RwLock<Vec<Arc<Profile>>>) -> impl Iterator<Item = &mut Profile> {
    // A query lets go of its profiles before it returns, so each is ours alone.
    profiles.get_mut().unwrap_or_else(PoisonError::into_inner).iter_mut().filter_map(Arc::get_mut)
}
