use bevy::{platform::collections::HashMap, prelude::*};

use super::Board;
use crate::search::{Cost, CostError};

/// What it costs to enter a tile. A tile with no terrain costs 1.
///
/// The component is immutable: insert a new one to change a tile.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// const FOREST: Terrain = Terrain::new(3);
/// let road = Terrain::fractional(0.5)?;
/// # let mut world = World::new();
/// # let tile = world.spawn_empty().id();
/// # let mut commands = world.commands();
/// commands.entity(tile).insert(FOREST);
/// # Ok::<(), CostError>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[component(immutable)]
#[reflect(Component, Default)]
pub struct Terrain {
    cost: Option<Cost>,
}

impl Terrain {
    /// A tile that no unit enters.
    pub const IMPASSABLE: Self = Self { cost: None };

    /// The most that a tile can cost.
    pub const MAX_COST: u16 = u16::MAX;

    /// A tile that costs a whole number of points. Zero is allowed.
    pub const fn new(cost: u16) -> Self {
        Self { cost: Some(Cost::new(cost as u32)) }
    }

    /// A tile that costs any number of points from zero to [`Self::MAX_COST`].
    pub const fn fractional(cost: f64) -> Result<Self, CostError> {
        match Cost::rounded(cost, Self::MAX_COST as u32) {
            Ok(cost) => Ok(Self { cost: Some(cost) }),
            Err(error) => Err(error),
        }
    }

    /// The cost of a straight step onto the tile, unless it is impassable.
    pub const fn cost(self) -> Option<Cost> {
        self.cost
    }
}

impl Default for Terrain {
    fn default() -> Self {
        Self::new(1)
    }
}

/// On a board: the terrain of each texture index, for tiles with no [`Terrain`] of their own.
///
/// `TileTextureIndex` can be edited in place, so while any board has this table, every tile is
/// checked for such edits once a tick.
///
/// ```
/// # use bevy_tactical_movement::prelude::*;
/// let table = TerrainByTexture::new([(2, Terrain::new(3)), (5, Terrain::IMPASSABLE)]);
/// ```
#[derive(Component, Clone, Debug, Default, Reflect)]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Board)]
pub struct TerrainByTexture(HashMap<u32, Terrain>);

impl TerrainByTexture {
    /// A table from texture index to terrain. An index that it leaves out costs 1.
    pub fn new(table: impl IntoIterator<Item = (u32, Terrain)>) -> Self {
        Self(table.into_iter().collect())
    }

    /// The terrain listed for a texture index.
    pub fn get(&self, index: u32) -> Option<Terrain> {
        self.0.get(&index).copied()
    }
}

/// On a board: the terrain of cells that have no tile, which can then be clicked too.
///
/// Without it, they are impassable.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Board)]
pub struct EmptyCells(pub Terrain);
