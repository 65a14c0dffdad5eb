use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_ecs_tilemap::prelude::*;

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

/// A tile that a query or an order names. A `TilePos` or a [`Place`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub struct Goal {
    /// The board, or `None` for the one that the route starts on.
    #[entities]
    pub board: Option<Entity>,
    /// The tile.
    pub tile: TilePos,
}

impl Goal {
    pub(crate) fn or_on(self, board: Entity) -> Place {
        Place::new(self.board.unwrap_or(board), self.tile)
    }
}

impl From<TilePos> for Goal {
    fn from(tile: TilePos) -> Self {
        Self { board: None, tile }
    }
}

impl From<Place> for Goal {
    fn from(Place { board, tile }: Place) -> Self {
        Self { board: Some(board), tile }
    }
}
