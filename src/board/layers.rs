//! Several tilemaps that make up one board.

use bevy::prelude::*;

use super::marker::Board;

/// On a tilemap: its tiles lie on top of another board's, and of the layers added before it.
///
/// The board's size decides: a layer's tiles beyond it are ignored, and a smaller layer covers
/// part of it. The board need have no tiles of its own.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[relationship(relationship_target = Layers)]
#[type_path = "bevy_tactical_movement"]
pub struct LayerOf(pub Entity);

/// A board's layers, lowest first.
#[derive(Component, Debug, Default, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = LayerOf)]
#[require(Board)]
#[type_path = "bevy_tactical_movement"]
pub struct Layers(Vec<Entity>);

/// On a layer: where its tile 0,0 lies on the board.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct LayerOffset(pub IVec2);
