use bevy::prelude::*;

use crate::model::MAX_BOARD_SIDE;

/// Marks a tilemap as one that units walk on and that pointers can pick.
///
/// A tilemap gets this by itself with its first unit. Add it by hand to query or pick a map that has
/// none. All that a board needs of the tilemap is its `TilemapSize`.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(InNav)]
#[type_path = "bevy_tactical_movement"]
pub struct Board;

impl Board {
    /// The most tiles that a board can have along either side.
    pub const MAX_SIDE: u32 = MAX_BOARD_SIDE;
}

/// On a board, while its map or its rules are being loaded. Its units and their orders wait.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Loading;

/// On an entity that `Nav` has as a board. It stays if the game removes [`Board`] from under units.
#[derive(Component, Default)]
pub(super) struct InNav;
