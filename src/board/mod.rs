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
mod diagonals;
mod edges;
mod fog;
mod geometry;
mod index;
mod layers;
mod marker;
mod nav;
mod rules;
mod settings;
mod source;
mod sync;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

#[cfg(doc)]
use crate::prelude::*;

pub use crate::model::{
    Alliances, Blend, BoardError, Crossing, Edge, Height, InternedName, KnownEmptyCells, KnownTo,
    MovementClass, Penalty, Place, Road, Side, Sides, Terrain,
};
pub use diagonals::{CornerCutting, DiagonalCost, Diagonals};
pub use fog::RevealTile;
pub use geometry::{BoardGeometry, Layout};
pub use index::TableMemory;
pub use layers::{LayerOf, LayerOffset, Layers};
pub use marker::{Board, Loading};
pub use settings::{ChargeTileLeft, EmptyCells, Fog, Lift, TerrainByTexture, Wrap};

pub(crate) use changes::{Audience, Changes, Revision, revise_linked};
pub(crate) use fog::reveal_empty_cell;
pub(crate) use geometry::{Lattice, plane_inverse};
pub(crate) use nav::{Nav, NavReader, navigator};
#[cfg(feature = "serialize")]
pub(crate) use sync::scan_now;

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    app.init_resource::<Nav>()
        .init_resource::<Changes>()
        .init_resource::<Alliances>()
        .add_plugins((edges::plugin, fog::plugin, rules::plugin));
    sync::plugin(app, schedule);
}
