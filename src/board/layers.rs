//! Several tilemaps that make up one board.

use bevy::prelude::*;

use super::Board;
use crate::search::Cost;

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

/// On a layer, or on one of its tiles: how its terrain combines with what lies below, for each class.
///
/// A tile with no terrain changes nothing, unless it is the lowest in its cell.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub enum Blend {
    /// It replaces it.
    #[default]
    Top,
    /// The dearer counts, as for a forest on a hill.
    Worse,
    /// The cheaper counts, as for a bridge over the sea.
    Better,
    /// Both are paid, as for rubble on a floor.
    Sum,
}

impl Blend {
    pub(super) fn apply(self, below: Option<Cost>, above: Option<Cost>) -> Option<Cost> {
        match self {
            Self::Top => above,
            Self::Worse => Some(below?.max(above?)),
            Self::Better => below.into_iter().chain(above).min(),
            Self::Sum => Some(below? + above?),
        }
    }
}
