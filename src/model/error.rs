use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_ecs_tilemap::prelude::*;
use thiserror::Error;

use super::{name::InternedName, place::Place};
#[cfg(doc)]
use crate::prelude::*;

/// Why a query or an order has no route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[type_path = "bevy_tactical_movement"]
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
    /// This unit holds the goal, or closes every route with its body or its zone.
    #[error("another unit is in the way")]
    Blocked(#[entities] Entity),
    /// No route leads to the goal, wherever the units stand.
    #[error("the goal is cut off")]
    CutOff,
    /// There is no route within the search's limit or turns. There may be one beyond it.
    #[error("there is no route within the limit")]
    LimitReached,
    /// There is a way, but it has a step, or a run of allies, that no turn's points can pay for.
    #[error("a step on the way costs more than a whole turn")]
    OverBudget,
    /// Of the given tiles, this one is more than a step from the one before.
    #[error("a tile is more than a step from the one before")]
    NotANeighbor(#[entities] Place),
    /// Of the given tiles, the rules forbid the step onto this one.
    #[error("a step is forbidden")]
    StepForbidden(#[entities] Place),
    /// The unit's [`Footprint`](crate::unit::Footprint) is empty, too large, or on a hex map.
    #[error("the unit's footprint is empty, too large, or on a hex map")]
    BadFootprint,
    /// The unit's points are past [`MovementPoints::MAX`](crate::unit::MovementPoints::MAX).
    #[error("the unit has more than a million movement points")]
    TooManyPoints,
    /// The unit has this [`ClassName`](crate::formats::ClassName), which its board's rule file does
    /// not define.
    #[error("no rule file defines the class `{0}`")]
    UnknownClass(InternedName),
}

pub(crate) const MAX_BOARD_SIDE: u32 = 8192;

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
    #[error("the map is {}x{}, past the limit of {max}x{max}", .0.x, .0.y, max = MAX_BOARD_SIDE)]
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
        } else if size.max_element() > MAX_BOARD_SIDE {
            Err(Self::TooLarge(size))
        } else {
            Ok(size)
        }
    }
}
