//! Each distinct thing that a cell can be, stored once.

use std::collections::BTreeMap;

use bevy::platform::collections::HashMap;
use smallvec::SmallVec;

use crate::model::{Blend, Cost, MovementClass, Sides, Terrain};

/// All that a cell's tiles say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CellData {
    /// Lowest first. With none, the cell is impassable for every class.
    pub terrains: SmallVec<[(Terrain, Blend); 1]>,
    pub road: Option<Cost>,
    pub height: i8,
    pub penalty: Cost,
    pub known_to: Sides,
    /// Whether the cell has no tile. The board then says who knows it.
    pub is_empty: bool,
}

impl CellData {
    /// A cell beyond the edge. The size of a map is no secret, even in fog.
    pub fn margin() -> Self {
        Self { known_to: Sides::ALL, ..Self::default() }
    }

    /// A cell with no tile.
    pub fn empty(terrain: Option<Terrain>) -> Self {
        let terrains = terrain.map(|terrain| (terrain, Blend::Top)).into_iter().collect();
        Self { terrains, is_empty: true, ..Self::default() }
    }

    pub fn cost(&self, class: &MovementClass) -> Option<Cost> {
        let mut layers = self.terrains.iter().map(|&(terrain, blend)| (class.cost(terrain), blend));
        let ground = layers.next()?.0;
        layers.fold(ground, |below, (above, blend)| blend.apply(below, above)).map(Terrain::capped)
    }
}

/// How many there are of each value, so that the least and the greatest are known after any edit.
#[derive(Clone, Default)]
pub struct Histogram<T>(BTreeMap<T, usize>);

impl<T: Ord + Copy> Histogram<T> {
    pub fn count(&mut self, value: Option<T>, change: isize) {
        if let Some(value) = value {
            let count = self.0.entry(value).or_default();
            *count = count.saturating_add_signed(change);
            if *count == 0 {
                self.0.remove(&value);
            }
        }
    }

    #[inline]
    pub fn least(&self) -> Option<T> {
        self.0.keys().next().copied()
    }

    pub fn values(&self) -> impl Iterator<Item = T> {
        self.0.keys().copied()
    }

    pub fn greatest(&self) -> Option<T> {
        self.0.keys().next_back().copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PaletteIndex(pub u32);

#[derive(Clone, Default)]
pub struct Palette {
    /// Each entry, and how many cells have it.
    pub entries: Vec<(CellData, usize)>,
    ids: HashMap<CellData, PaletteIndex>,
    unused: Vec<PaletteIndex>,
    pub roads: Histogram<Cost>,
    pub penalties: Histogram<Cost>,
    /// Level 0 is left out.
    pub heights: Histogram<i8>,
}

impl Palette {
    #[inline]
    pub fn get(&self, id: PaletteIndex) -> &CellData {
        &self.entries[id.0 as usize].0
    }

    /// How many cells cost a class each amount.
    pub fn costs(&self, class: &MovementClass) -> Histogram<Cost> {
        let mut costs = Histogram::default();
        for (data, cells) in &self.entries {
            costs.count(data.cost(class), *cells as isize);
        }
        costs
    }

    pub fn add(&mut self, data: &CellData, cells: usize) -> PaletteIndex {
        let id = self.ids.get(data).copied().unwrap_or_else(|| {
            let id = self.unused.pop().unwrap_or_else(|| {
                self.entries.push(Default::default());
                PaletteIndex(self.entries.len() as u32 - 1)
            });
            self.entries[id.0 as usize].0 = data.clone();
            self.ids.insert(data.clone(), id);
            self.count(id, 1);
            id
        });
        self.entries[id.0 as usize].1 += cells;
        id
    }

    pub fn remove(&mut self, id: PaletteIndex) {
        let (data, cells) = &mut self.entries[id.0 as usize];
        *cells -= 1;
        if *cells == 0 {
            self.ids.remove(data);
            self.unused.push(id);
            self.count(id, -1);
        }
    }

    fn count(&mut self, id: PaletteIndex, change: isize) {
        let CellData { road, penalty, height, .. } = *self.get(id);
        self.roads.count(road, change);
        self.penalties.count(Some(penalty).filter(|&penalty| penalty > Cost::ZERO), change);
        self.heights.count(Some(height).filter(|&height| height != 0), change);
    }
}
