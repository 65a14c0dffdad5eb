use bevy::prelude::*;

use super::cost::Cost;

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
    /// The more expensive counts, as for a forest on a hill.
    Worse,
    /// The cheaper counts, as for a bridge over the sea.
    Better,
    /// Both are paid, as for rubble on a floor.
    Sum,
}

impl Blend {
    pub(crate) fn apply(self, below: Option<Cost>, above: Option<Cost>) -> Option<Cost> {
        match self {
            Self::Top => above,
            Self::Worse => Some(below?.max(above?)),
            Self::Better => below.into_iter().chain(above).min(),
            Self::Sum => Some(below? + above?),
        }
    }
}
