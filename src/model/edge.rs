//! What lies between two tiles.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::{cost::Cost, place::Place};

/// On an entity of its own: the two tiles that its [`Crossing`] lies between.
///
/// An edge whose tiles do not both exist does nothing, and neither does a wall, door or ledge
/// between tiles that share no side.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_ecs_tilemap::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// # fn build(mut commands: Commands, hall: Entity, attic: Entity) {
/// let [a, b] = [TilePos::new(3, 4), TilePos::new(4, 4)];
/// commands.spawn((Edge::on(hall, a, b), Crossing::ClosedDoor(Cost::new(2))));
/// let stairs = Edge { from: Place::new(hall, a), to: Place::new(attic, a) };
/// commands.spawn((stairs, Crossing::Portal(Cost::new(3))));
/// # }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Edge {
    /// The first tile: the top of a ledge, or the entrance of a one-way portal.
    #[entities]
    pub from: Place,
    /// The second tile.
    #[entities]
    pub to: Place,
}

impl Edge {
    /// Between two tiles of one board.
    pub const fn on(board: Entity, from: TilePos, to: TilePos) -> Self {
        Self { from: Place::new(board, from), to: Place::new(board, to) }
    }
}

/// What an [`Edge`] is. Whatever stops a straight step also stops a diagonal that touches its end.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub enum Crossing {
    /// Crossed in neither direction.
    Wall,
    /// Crossed only from the first tile to the second.
    Ledge,
    /// Crossed freely.
    OpenDoor,
    /// Crossed for this much more, by a straight step, which makes it an open door.
    ClosedDoor(Cost),
    /// As good as a wall.
    LockedDoor,
    /// A step of its own between the two tiles, wherever they are, for this cost alone.
    Portal(Cost),
    /// A portal from the first tile to the second.
    OneWayPortal(Cost),
}

impl Crossing {
    pub(crate) fn is_portal(self) -> bool {
        matches!(self, Self::Portal(_) | Self::OneWayPortal(_))
    }
}
