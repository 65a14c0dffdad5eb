use bevy::prelude::*;

use super::marker::Board;
use crate::{model::Cost, nav::grid::DiagonalRule};

/// On a square or isometric board: lets units step eight ways, not four. Hex boards ignore it.
///
/// By default a diagonal costs √2 times the tile entered, and never cuts a corner.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Board)]
#[type_path = "bevy_tactical_movement"]
pub struct Diagonals {
    /// What a diagonal costs.
    pub cost: DiagonalCost,
    /// Which corners it may cut.
    pub corners: CornerCutting,
}

/// What a diagonal step multiplies the tile's cost by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub enum DiagonalCost {
    /// 1, like a king in chess.
    One,
    /// √2, the step's true length.
    #[default]
    Sqrt2,
    /// 1.5.
    OneAndAHalf,
}

/// What a diagonal step needs of the two tiles that it passes between. Units on them never matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub enum CornerCutting {
    /// Both must be passable.
    #[default]
    Never,
    /// One must be passable.
    OneSide,
    /// Neither need be.
    Always,
}

impl From<Diagonals> for DiagonalRule {
    fn from(diagonals: Diagonals) -> Self {
        Self {
            multiplier: match diagonals.cost {
                DiagonalCost::One => Cost::new(1),
                DiagonalCost::Sqrt2 => Cost(5770),
                DiagonalCost::OneAndAHalf => Cost(Cost::SCALE * 3 / 2),
            },
            walls_allowed: match diagonals.corners {
                CornerCutting::Never => 0,
                CornerCutting::OneSide => 1,
                CornerCutting::Always => 2,
            },
        }
    }
}
