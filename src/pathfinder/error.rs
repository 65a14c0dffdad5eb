use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_ecs_tilemap::prelude::*;
use thiserror::Error;

use crate::board::{BoardError, InternedName, Place};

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
