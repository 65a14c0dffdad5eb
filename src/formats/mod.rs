//! Maps and rules written as files.
//!
//! A [`TextMap`] is read at once. A rule file or an editor's map is an asset: one component on a
//! board names it, the board is [`Loading`](crate::board::Loading) until it is there, and whatever
//! is wrong with it comes as a [`FileError`].

#[cfg(any(feature = "tiled", feature = "ldtk"))]
mod editors;
mod error;
mod loading;
mod price;
mod rule_file;
mod text_map;

use bevy::prelude::*;

#[cfg(any(feature = "tiled", feature = "ldtk"))]
pub use editors::*;
pub use error::{FileError, FileFault};
pub use rule_file::{BoardRules, ClassName, MovementRules, TerrainName};
pub use text_map::{TextMap, TextMapError, TextMapFault};

pub(crate) use rule_file::OwnCost;

/// On a board: the editor's maps or levels whose units have been placed. It is there with any
/// features, so that a server can load a player's save.
#[derive(Component, Default, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub(crate) struct Placed(Vec<String>);

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins(rule_file::RuleFilePlugin);
    #[cfg(any(feature = "tiled", feature = "ldtk"))]
    app.add_plugins(editors::plugin);
}
