use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use thiserror::Error;

use crate::board::BoardError;

/// Why a query or an order has no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error, Reflect)]
#[non_exhaustive]
pub enum RouteError {
    /// The entity is gone, or has no [`OnTile`](crate::unit::OnTile).
    #[error("the unit is gone, or has no `OnTile`")]
    NotAUnit,
    /// The unit has no [`UnitOf`](crate::unit::UnitOf), as after its map is despawned.
    #[error("the unit is on no board")]
    NoBoard,
    /// The board cannot be walked on.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// The start lies outside the map.
    #[error("the start is off the map")]
    StartOffMap(TilePos),
    /// The goal lies outside the map.
    #[error("the goal is off the map")]
    GoalOffMap(TilePos),
    /// The goal's terrain cannot be entered.
    #[error("the goal is impassable")]
    GoalImpassable,
    /// This unit holds the goal, or a tile that every route needs.
    #[error("another unit is in the way")]
    Blocked(Entity),
    /// No route leads to the goal, wherever the units stand.
    #[error("the goal is cut off")]
    CutOff,
    /// There is no route within the search's limit. There may be one beyond it.
    #[error("there is no route within the limit")]
    LimitReached,
}
