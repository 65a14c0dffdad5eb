//! Maps and rules written as files.
//!
//! A [`TextMap`] is read at once. A rule file or an editor's map is an asset: one component on a
//! board names it, the board is [`Loading`](crate::board::Loading) until it is there, and whatever
//! is wrong with it comes as a [`FileError`].

#[cfg(any(feature = "tiled", feature = "ldtk"))]
mod editors;
mod error;
mod limits;
mod loading;
mod placed;
mod price;
mod rule_file;
mod text_map;

use bevy::prelude::*;

#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub use editors::*;
pub use error::{FileError, FileFault};
pub use limits::FileLimit;
pub use placed::PlacedBy;
pub use rule_file::{BoardRules, ClassName, MovementRules, TerrainName};
pub use text_map::{TextMap, TextMapError, TextMapFault};

pub(crate) use placed::Placed;
pub(crate) use rule_file::OwnCost;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(rule_file::RuleFilePlugin).add_observer(placed::despawn_with_board);
    #[cfg(any(feature = "tiled", feature = "ldtk"))]
    app.add_plugins(editors::EditorsPlugin);
}
