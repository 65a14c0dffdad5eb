//! Boards: tilemaps that units walk on.
//!
//! Tiles are the only truth. A tile is an entity with a `TilePos` and a `TilemapId`, and its
//! [`Terrain`] says what it costs to enter. Each board keeps a private, dense copy for the search.
//!
//! Spawning or despawning a tile, and inserting or removing a component on a tile or a board, counts
//! at once. `bevy_ecs_tilemap`'s own components can also be edited in place, which no observer sees.
//! Such an edit counts from the next [`MovementSystems::Sync`]. A tile moved in place is noticed
//! when its map's `TileStorage` is updated too, so that an idle frame never scans the tiles.

mod changes;
mod class;
mod diagonals;
mod edge;
mod fog;
mod geometry;
mod layers;
mod mirror;
mod name;
mod settings;
mod side;
mod terrain;

use bevy::{
    ecs::{entity::MapEntities, schedule::InternedScheduleLabel},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;
use thiserror::Error;

pub use class::MovementClass;
pub use diagonals::{CornerCutting, DiagonalCost, Diagonals};
pub use edge::{Crossing, Edge};
pub use fog::{KnownEmptyCells, RevealTile};
pub use geometry::{BoardGeometry, Layout};
pub use layers::{Blend, LayerOf, LayerOffset, Layers};
pub use mirror::TableMemory;
pub use name::InternedName;
pub use settings::{ChargeTileLeft, EmptyCells, Fog, Lift, TerrainByTexture, Wrap};
pub use side::{Alliances, Side, Sides};
pub use terrain::{Height, KnownTo, Penalty, Road, Terrain};

pub(crate) use changes::{Changes, Revision};
pub(crate) use edge::{BoardEdges, EdgeEnd, Edges};
pub(crate) use fog::reveal_empty_cell;
pub(crate) use geometry::{Lattice, plane_inverse};
#[cfg(feature = "serialize")]
pub(crate) use mirror::scan_now;
pub(crate) use mirror::{
    Atlas, Grid, Heed, Hold, Holder, Mirror, Occupants, Prices, Rebuilt, Spot, Square, Tables,
};
pub(crate) use name::{fold, is_same_name};

use diagonals::Slant;

#[cfg(doc)]
use crate::prelude::*;

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    app.init_resource::<Changes>()
        .init_resource::<Alliances>()
        .add_plugins((edge::plugin, fog::plugin));
    Changes::watch::<(ChargeTileLeft, Fog, Loading)>(app);
    mirror::plugin(app, schedule);
}

/// Marks a tilemap as one that units walk on and that pointers can pick.
///
/// A tilemap gets this by itself with its first unit. Add it by hand to query or pick a map that has
/// none. All that a board needs of the tilemap is its `TilemapSize`.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Mirror)]
#[type_path = "bevy_tactical_movement"]
pub struct Board;

impl Board {
    /// The most tiles that a board can have along either side.
    pub const MAX_SIDE: u32 = 8192;
}

/// On a board, while its map or its rules are being loaded. Its units and their orders wait.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Loading;

/// A tile of a particular board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub struct Place {
    /// The board's entity.
    #[entities]
    pub board: Entity,
    /// The tile's position on it.
    pub tile: TilePos,
}

impl Place {
    /// The place at `tile` on `board`.
    pub const fn new(board: Entity, tile: TilePos) -> Self {
        Self { board, tile }
    }
}

/// Why an entity cannot be walked on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub enum BoardError {
    /// The entity is gone, or has neither a unit nor a [`Board`].
    #[error("the map is gone, or has neither a unit nor a `Board` component")]
    NotABoard,
    /// The board is [`Loading`].
    #[error("the board is still loading")]
    Loading,
    /// The entity has no `TilemapSize`.
    #[error("the board has no `TilemapSize`")]
    NoSize,
    /// The width or the height is zero.
    #[error("the map is empty")]
    Empty,
    /// A side is longer than [`Board::MAX_SIDE`].
    #[error("the map is {}x{}, past the limit of {max}x{max}", .0.x, .0.y, max = Board::MAX_SIDE)]
    TooLarge(UVec2),
    /// The map's edges do not fit together: see [`Wrap`].
    #[error("the map cannot wrap: its opposite edges do not fit together")]
    CannotWrap,
    /// Portals link boards that together have more tiles than the largest board.
    #[error("the boards that portals link have too many tiles between them")]
    TooManyLinked,
}

impl BoardError {
    pub(crate) fn check(size: UVec2) -> Result<UVec2, Self> {
        if size.min_element() == 0 {
            Err(Self::Empty)
        } else if size.max_element() > Board::MAX_SIDE {
            Err(Self::TooLarge(size))
        } else {
            Ok(size)
        }
    }
}
