//! What the plugin tells the game. Each event targets the unit.

use std::{fmt, time::Duration};

use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::model::{Cost, Goal, Place, RouteError};
#[cfg(doc)]
use crate::prelude::*;

/// An order has found its [`Route`], which is now on the unit. A later reroute does not repeat this.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[type_path = "bevy_tactical_movement"]
pub struct MoveStarted {
    /// The unit.
    #[entities]
    pub entity: Entity,
    /// Where it is going.
    #[entities]
    pub goal: Goal,
    /// What the route costs.
    pub cost: Cost,
}

/// A unit has reserved its next tile, turned to face it, and set off.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[type_path = "bevy_tactical_movement"]
pub struct StepStarted {
    /// The unit.
    #[entities]
    pub entity: Entity,
    /// The tile that it is leaving.
    #[entities]
    pub from: Place,
    /// The tile that it is entering.
    #[entities]
    pub to: Place,
    /// The way that it goes on screen: on the map as drawn, after the map's transform. Through a
    /// portal, the way that it was facing.
    pub direction: Dir2,
    /// How long the step takes at the unit's [`Speed`].
    pub duration: Duration,
    /// What the step is charged.
    pub cost: Cost,
}

/// A unit can neither go on nor stop where it is, so it is going back.
///
/// Usually the game has closed the tile that it was stepping onto. That step has no [`TileEntered`],
/// and its points are returned, but for a door that it has opened. A unit that was passing allies goes back at once to its last free
/// tile, and so does one that has to stop on the tile of a unit that [made way](MakesWay) for it.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[type_path = "bevy_tactical_movement"]
pub struct StepTurnedBack {
    /// The unit.
    #[entities]
    pub entity: Entity,
    /// The tile that it set off from, and still holds.
    #[entities]
    pub to: Place,
    /// How long the way back takes.
    pub duration: Duration,
}

/// A step is complete, and the unit's [`OnTile`] is its new tile. No tile is ever skipped.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[type_path = "bevy_tactical_movement"]
pub struct TileEntered {
    /// The unit.
    #[entities]
    pub entity: Entity,
    /// Where it now stands.
    #[entities]
    pub at: Place,
    /// What the step was charged.
    pub cost: Cost,
}

/// An order is over. Every [`MoveTo`] gets exactly one of these, during a tick.
///
/// The unit is at rest, unless the game replaced or removed its order. If it has been despawned, only global
/// observers hear this.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[type_path = "bevy_tactical_movement"]
pub struct MoveEnded {
    /// The unit.
    #[entities]
    pub entity: Entity,
    /// Where it had been sent.
    #[entities]
    pub goal: Goal,
    /// Why the order ended.
    #[entities]
    pub outcome: MoveOutcome,
}

/// Why an order ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[type_path = "bevy_tactical_movement"]
pub enum MoveOutcome {
    /// The unit stands on its goal, or covers it, or is on its own tile of a [`MoveGroup`].
    Arrived,
    /// The unit stands as near to its goal as it can get: see [`MoveTo::or_nearest`] and
    /// [`MoveGroup`].
    StoppedShort,
    /// The game triggered [`CancelMove`], or removed the [`Order`].
    Cancelled,
    /// The unit was given another order.
    Replaced,
    /// The game put the unit on another tile or board.
    Displaced,
    /// The unit was despawned.
    Despawned,
    /// The way is closed, and there is no other, or [`Fog`] hid that it is closed.
    Blocked(#[entities] Blocker),
    /// No route could be found. Where a unit is the cause, the outcome is [`Self::Blocked`] instead.
    NoRoute(#[entities] RouteError),
    /// This hidden unit stopped it, and is now seen. The unit has no points left.
    Ambushed(#[entities] Entity),
    /// The game triggered [`UndoMove`].
    Undone,
    /// The other unit of a [`SwapPlaces`] is no ally of the same size, or could not move.
    SwapFailed,
    /// The unit's [`Speed`] is not a positive number.
    InvalidSpeed,
}

/// What closed a unit's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub enum Blocker {
    /// Another unit.
    Unit(#[entities] Entity),
    /// Terrain, which forbids the step onto this tile.
    Terrain(#[entities] Place),
}

impl From<RouteError> for MoveOutcome {
    fn from(error: RouteError) -> Self {
        match error {
            RouteError::Blocked(unit) => Self::Blocked(Blocker::Unit(unit)),
            RouteError::StepForbidden(place) => Self::Blocked(Blocker::Terrain(place)),
            error => Self::NoRoute(error),
        }
    }
}

impl fmt::Display for MoveOutcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Arrived => "arrived",
            Self::Cancelled => "cancelled",
            Self::Replaced => "replaced by another order",
            Self::Displaced => "the unit was put somewhere else",
            Self::Despawned => "the unit was despawned",
            Self::Blocked(Blocker::Unit(_)) => "blocked by another unit",
            Self::Blocked(Blocker::Terrain(_)) => "blocked by terrain",
            Self::NoRoute(error) => return write!(f, "no route: {error}"),
            Self::Ambushed(_) => "ambushed",
            Self::Undone => "undone",
            Self::SwapFailed => "the other unit cannot swap",
            Self::StoppedShort => "stopped short of the goal",
            Self::InvalidSpeed => "the unit's speed is not a positive number",
        })
    }
}
