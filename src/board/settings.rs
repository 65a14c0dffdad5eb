//! Rules of a whole board. Each is off while its component is absent.

use bevy::{platform::collections::HashMap, prelude::*};

use super::marker::Board;
use crate::model::Terrain;
#[cfg(doc)]
use crate::prelude::*;

/// On a board or a layer: the terrain of each texture index, for tiles with no [`Terrain`].
///
/// `TileTextureIndex` can be edited in place, so while any map has this table, every tile is
/// checked for such edits once a tick.
///
/// ```
/// # use bevy_tactical_movement::prelude::*;
/// let table = TerrainByTexture::new([(2, Terrain::new(3)), (5, Terrain::IMPASSABLE)]);
/// ```
#[derive(Component, Clone, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct TerrainByTexture(pub(crate) HashMap<u32, Terrain>);

impl TerrainByTexture {
    /// A table from texture index to terrain. A tile whose index it leaves out has no terrain.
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
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Board)]
#[type_path = "bevy_tactical_movement"]
pub struct EmptyCells(pub Terrain);

/// On a board: a step costs the terrain of the tile that it leaves, and not of the one it enters.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Board)]
#[type_path = "bevy_tactical_movement"]
pub struct ChargeTileLeft;

/// On a board: its opposite edges are neighbours, for steps, zones and distances.
///
/// A side that wraps needs at least three tiles, and an even number where hexes are staggered along
/// it. Staggered isometric maps cannot wrap. Otherwise queries fail with [`BoardError::CannotWrap`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[require(Board)]
#[type_path = "bevy_tactical_movement"]
pub enum Wrap {
    /// The first column joins the last, as on a cylinder.
    X,
    /// The first row joins the last.
    Y,
    /// Both do, as on a torus.
    Both,
}

/// On a board: a side plans as if every tile not [`KnownTo`] it were this terrain, whatever is there.
///
/// A cell with no tile is unexplored too, until it is among the side's [`KnownEmptyCells`].
/// [`RevealTile`] reveals a cell of either kind.
///
/// A walk pays the true price, and ends as blocked where the way is truly closed. Units are hidden
/// separately, by [`Hidden`]. A unit with no [`Side`] knows every tile.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Board)]
#[type_path = "bevy_tactical_movement"]
pub struct Fog(pub Terrain);

/// On a board: how far up the map a tile is drawn for each level of its [`Height`].
///
/// Units, the overlay and picking follow it. Drawing the tiles there is the game's part.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Board)]
#[type_path = "bevy_tactical_movement"]
pub struct Lift(pub f32);
