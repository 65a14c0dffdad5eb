use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use crate::board::Board;

/// The board that a unit is on: the entity of its tilemap.
///
/// Remove it to take the unit off the board, even in mid-step. Despawning the board does so too, and
/// leaves the unit.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[relationship(relationship_target = Units)]
#[type_path = "bevy_tactical_movement"]
pub struct UnitOf(pub Entity);

/// The units on a board.
#[derive(Component, Debug, Default, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = UnitOf)]
#[require(Board)]
#[type_path = "bevy_tactical_movement"]
pub struct Units(Vec<Entity>);

/// The tile that a unit stands on. It changes when a step is complete.
///
/// Insert it to place a unit, or to teleport one, which ends the walk that it was on. The plugin
/// does not check the tile: a unit put in a wall, or on another unit, may walk off it. For a
/// checked move, see [`MoveTo::teleport`](crate::movement::MoveTo::teleport).
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Deref, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Facing)]
#[type_path = "bevy_tactical_movement"]
pub struct OnTile(pub TilePos);

impl OnTile {
    /// On the tile at `x`, `y`.
    pub const fn new(x: u32, y: u32) -> Self {
        Self(TilePos::new(x, y))
    }
}

/// The way that a unit last stepped, as a direction in the world. At first it faces down the screen.
///
/// `CompassQuadrant::from` and `CompassOctant::from` turn it into a choice of sprite.
#[derive(Component, Clone, Copy, Debug, PartialEq, Deref, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Facing(pub Dir2);

impl Default for Facing {
    fn default() -> Self {
        Self(Dir2::NEG_Y)
    }
}
