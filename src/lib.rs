#![doc = include_str!("../README.md")]

mod avoidance;
pub mod board;
pub mod formats;
mod groups;
pub mod interaction;
mod model;
pub mod movement;
mod nav;
mod orders;
pub mod pathfinder;
mod planning;
mod plugins;
mod presentation;
pub mod rules;
pub mod save;
mod schedule;
mod stepping;
pub mod unit;

pub use model::{Cost, CostError};
pub use plugins::{MovementPlugin, TacticalMovementPlugins};
pub use schedule::MovementSystems;

/// The manual's code, compiled as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/boards.md")]
#[doc = include_str!("../docs/orders.md")]
#[doc = include_str!("../docs/rules.md")]
#[doc = include_str!("../docs/games.md")]
#[doc = include_str!("../docs/queries.md")]
#[doc = include_str!("../docs/player.md")]
#[doc = include_str!("../docs/crowds.md")]
#[cfg_attr(feature = "serialize", doc = include_str!("../docs/saves.md"))]
#[doc = include_str!("../docs/rule-files.md")]
#[cfg_attr(all(feature = "tiled", feature = "ldtk"), doc = include_str!("../docs/editors.md"))]
mod manual {}

/// Everything that a game uses.
pub mod prelude {
    #[cfg(feature = "serialize")]
    #[doc(no_inline)]
    pub use crate::save::*;
    #[doc(no_inline)]
    pub use crate::{
        Cost, CostError, MovementPlugin, MovementSystems, TacticalMovementPlugins, board::*,
        formats::*, interaction::*, movement::*, pathfinder::*, rules::*, unit::*,
    };
}
