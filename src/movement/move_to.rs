//! The order that a game gives.

use bevy::{ecs::entity::MapEntities, prelude::*};

use super::sequence::Sequence;
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::Place,
    pathfinder::{Goal, Route},
    search::Cost,
    unit::Facing,
};

/// Orders a unit to a tile. It replaces any order that the unit has, once the step under way is done.
///
/// Of the methods that choose a way, from [`Self::through`] to [`Self::teleport`], the last called counts.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_ecs_tilemap::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// # fn orders(mut commands: Commands, knight: Entity, rogue: Entity) {
/// commands.trigger(MoveTo::new(knight, TilePos::new(9, 4)));
/// commands.trigger(MoveTo::new(rogue, TilePos::new(3, 2)).single_step().instant());
/// # }
/// ```
#[derive(EntityEvent, Clone, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an order does nothing until it is triggered"]
#[type_path = "bevy_tactical_movement"]
pub struct MoveTo {
    /// The unit.
    #[entities]
    pub entity: Entity,
    /// Where to go.
    #[entities]
    pub goal: Goal,
    pub(crate) commitment: Commitment,
    #[entities]
    pub(crate) routing: Routing,
    pub(crate) timing: Timing,
}

impl MoveTo {
    /// Walks by the best route, and finds another if that one closes.
    pub fn new(unit: Entity, goal: impl Into<Goal>) -> Self {
        Self {
            entity: unit,
            goal: goal.into(),
            routing: Routing::Via(Vec::new()),
            timing: Timing::Walked,
            commitment: Commitment::Final,
        }
    }

    /// Walks exactly this route, such as a steered arrow or a replay, or ends as blocked.
    pub fn along(unit: Entity, route: &Route) -> Self {
        Self::new(unit, route.end()).through(route.places().skip(1))
    }

    /// Walks through exactly these tiles and then onto the goal, each a step from the one before.
    ///
    /// Every step is checked and paid for like any other, so the tiles can come from another player.
    pub fn through(self, tiles: impl IntoIterator<Item: Into<Goal>>) -> Self {
        Self { routing: Routing::Exactly(tiles.into_iter().map(Into::into).collect()), ..self }
    }

    /// Steps straight onto a neighbouring tile or ends as blocked, as in a roguelike.
    pub fn single_step(self) -> Self {
        Self { routing: Routing::Exactly(Vec::new()), ..self }
    }

    /// Visits these tiles first, in order.
    pub fn via(self, waypoints: impl IntoIterator<Item: Into<Goal>>) -> Self {
        Self { routing: Routing::Via(waypoints.into_iter().map(Into::into).collect()), ..self }
    }

    /// If the goal cannot be reached, goes as near as it can, and ends as
    /// [`MoveOutcome::StoppedShort`]. See [`Pathfinder::route_toward`].
    pub fn or_nearest(self) -> Self {
        Self { routing: Routing::Nearest, ..self }
    }

    /// Pushes the unit onto a neighbouring tile. It pays nothing, keeps its facing and ignores
    /// zones, but terrain, closed doors and units block it.
    pub fn shove(self) -> Self {
        Self { routing: Routing::Shove, ..self }
    }

    /// Puts the unit on any tile of its board that it could stop on, in no time and for nothing.
    pub fn teleport(self) -> Self {
        Self { routing: Routing::Teleport, timing: Timing::Instant, ..self }
    }

    /// Takes every step that the unit can pay for within one tick, with all the usual events.
    pub fn instant(self) -> Self {
        Self { timing: Timing::Instant, ..self }
    }

    /// Leaves the unit [`Provisional`], holding its origin, until [`CommitMove`] or [`UndoMove`].
    ///
    /// Provisional moves in a row are undone as one. A final order, a [`Refill`], an ambush or a
    /// step into fog commits them.
    pub fn provisional(self) -> Self {
        Self { commitment: Commitment::Provisional, ..self }
    }

    /// Which way the order takes. A server can refuse a player's order by it.
    pub fn kind(&self) -> MoveKind {
        match &self.routing {
            Routing::Via(waypoints) if !waypoints.is_empty() => MoveKind::Via,
            Routing::Nearest => MoveKind::OrNearest,
            Routing::Exactly(tiles) if tiles.is_empty() => MoveKind::SingleStep,
            Routing::Exactly(_) => MoveKind::Through,
            Routing::Shove => MoveKind::Shove,
            Routing::Teleport => MoveKind::Teleport,
            _ => MoveKind::Walk,
        }
    }

    /// Whether it is [`Self::instant`], as a teleport always is.
    pub fn is_instant(&self) -> bool {
        self.timing == Timing::Instant
    }

    /// Whether it is [`Self::provisional`].
    pub fn is_provisional(&self) -> bool {
        self.commitment == Commitment::Provisional
    }

    /// The order as [`Self::kind`] describes it. One that came over a network can claim a routing that
    /// only the plugin gives, some of which are free.
    pub(super) fn as_described(&self) -> Self {
        match self.kind() {
            MoveKind::Walk => Self { routing: Routing::Via(Vec::new()), ..*self },
            _ => self.clone(),
        }
    }
}

/// Which way a [`MoveTo`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[type_path = "bevy_tactical_movement"]
pub enum MoveKind {
    /// By the best route: [`MoveTo::new`].
    Walk,
    /// By waypoints: [`MoveTo::via`].
    Via,
    /// As near as it can: [`MoveTo::or_nearest`].
    OrNearest,
    /// By given tiles: [`MoveTo::through`] and [`MoveTo::along`].
    Through,
    /// Onto a neighbour: [`MoveTo::single_step`].
    SingleStep,
    /// Pushed, for no points: [`MoveTo::shove`].
    Shove,
    /// To any tile, for no points: [`MoveTo::teleport`].
    Teleport,
}

/// Which way an order takes.
#[derive(Clone, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub(crate) enum Routing {
    /// See [`MoveTo::new`] and [`MoveTo::via`].
    Via(#[entities] Vec<Goal>),
    /// See [`MoveTo::or_nearest`].
    Nearest,
    /// See [`MoveTo::through`] and [`MoveTo::single_step`].
    Exactly(#[entities] Vec<Goal>),
    /// See [`MoveTo::shove`].
    Shove,
    /// See [`MoveTo::teleport`].
    Teleport,
    /// See [`SwapPlaces`].
    Swap(#[entities] Entity),
    /// On its way to where a [`MoveGroup`] gathers.
    Gather(Sequence),
    /// To its own tile there. The radius is what the way to the goal costs from the ground's edge.
    Settle {
        group: Sequence,
        #[entities]
        tile: Place,
        radius: Cost,
        /// How far from that edge the unit was when it chose a tile.
        #[reflect(default)]
        approach: Cost,
    },
    /// It has stepped aside, and goes back to face this way: see [`MakesWay`].
    Return(Facing),
}

impl Routing {
    pub(super) fn reroutes(&self) -> bool {
        !matches!(self, Self::Exactly(_) | Self::Shove | Self::Teleport | Self::Swap(_))
    }

    pub(super) fn is_return(&self) -> bool {
        matches!(self, Self::Return(_))
    }

    pub(super) fn is_swap(&self) -> bool {
        matches!(self, Self::Swap(_))
    }

    pub(super) fn is_free(&self) -> bool {
        self.is_forced() || self.is_return()
    }

    /// Whether it happens at once or not at all.
    pub(super) fn is_one_step(&self) -> bool {
        self.is_forced() || *self == Self::Exactly(Vec::new())
    }

    /// Whether it is done to the unit, and not by it.
    pub(super) fn is_forced(&self) -> bool {
        matches!(self, Self::Shove | Self::Teleport)
    }
}

/// How long an order's steps take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub(crate) enum Timing {
    /// As long as the unit's pace says.
    Walked,
    /// No time.
    Instant,
}

/// Whether a move can be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub(crate) enum Commitment {
    /// It cannot.
    Final,
    /// See [`MoveTo::provisional`].
    Provisional,
}
