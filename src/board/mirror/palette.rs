//! Each distinct thing that a cell can be, stored once.

use std::collections::BTreeMap;

use bevy::platform::collections::HashMap;
use smallvec::SmallVec;

use super::Square;
use crate::{
    board::{Blend, MovementClass, Sides, Terrain},
    search::Cost,
};

/// All that a cell's tiles say.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spot {
    /// Lowest first. With none, the cell is impassable for every class.
    pub terrains: SmallVec<[(Terrain, Blend); 1]>,
    pub road: Option<Cost>,
    pub height: i8,
    pub penalty: Cost,
    pub known_to: Sides,
    /// Whether the cell has no tile. The board then says who knows it.
    pub is_empty: bool,
}

impl Spot {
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
        layers.fold(ground, |below, (above, blend)| blend.apply(below, above))
    }
}

/// How many there are of each value, so that the least and the greatest are known after any edit.
#[derive(Clone, Default)]
pub struct Census<T>(BTreeMap<T, usize>);

impl<T: Ord + Copy> Census<T> {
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
pub struct SpotId(pub u32);

#[derive(Default)]
pub struct Palette {
    /// Each spot, and how many cells have it.
    pub spots: Vec<(Spot, usize)>,
    ids: HashMap<Spot, SpotId>,
    unused: Vec<SpotId>,
    pub roads: Census<Cost>,
    pub penalties: Census<Cost>,
    /// Level 0 is left out.
    pub heights: Census<i8>,
}

impl Palette {
    #[inline]
    pub fn get(&self, id: SpotId) -> &Spot {
        &self.spots[id.0 as usize].0
    }

    /// How many cells cost a class each amount.
    pub fn costs(&self, class: &MovementClass) -> Census<Cost> {
        let mut costs = Census::default();
        for (spot, cells) in &self.spots {
            costs.count(Square::new(spot.cost(class)).cost(), *cells as isize);
        }
        costs
    }

    pub fn add(&mut self, spot: &Spot, cells: usize) -> SpotId {
        let id = self.ids.get(spot).copied().unwrap_or_else(|| {
            let id = self.unused.pop().unwrap_or_else(|| {
                self.spots.push(Default::default());
                SpotId(self.spots.len() as u32 - 1)
            });
            self.spots[id.0 as usize].0 = spot.clone();
            self.ids.insert(spot.clone(), id);
            self.count(id, 1);
            id
        });
        self.spots[id.0 as usize].1 += cells;
        id
    }

    pub fn remove(&mut self, id: SpotId) {
        let (spot, cells) = &mut self.spots[id.0 as usize];
        *cells -= 1;
        if *cells == 0 {
            self.ids.remove(spot);
            self.unused.push(id);
            self.count(id, -1);
        }
    }

    fn count(&mut self, id: SpotId, change: isize) {
        let Spot { road, penalty, height, .. } = *self.get(id);
        self.roads.count(road, change);
        self.penalties.count(Some(penalty).filter(|&penalty| penalty > Cost::ZERO), change);
        self.heights.count(Some(height).filter(|&height| height != 0), change);
    }
}
