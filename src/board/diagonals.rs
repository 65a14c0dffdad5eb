use bevy::prelude::*;

use super::Board;

/// On a square or isometric board: lets units step eight ways, not four. Hex boards ignore it.
///
/// By default a diagonal costs √2 times the tile entered, and never cuts a corner.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Board)]
pub struct Diagonals {
    /// What a diagonal costs.
    pub cost: DiagonalCost,
    /// Which corners it may cut.
    pub corners: CornerCutting,
}

/// What a diagonal step multiplies the tile's cost by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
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
pub enum CornerCutting {
    /// Both must be passable.
    #[default]
    Never,
    /// One must be passable.
    OneSide,
    /// Neither need be.
    Always,
}
