//! Boards and units from map editors. The editors' own crates load and draw the maps.

mod guard;
#[cfg(feature = "ldtk")]
mod ldtk;
mod origin;
mod prices;
#[cfg(feature = "tiled")]
mod tiled;
mod units;

use bevy::prelude::*;

use super::{FileError, FileFault};

#[cfg(feature = "ldtk")]
pub use ldtk::LdtkBoard;
#[cfg(feature = "tiled")]
pub use tiled::TiledBoard;
pub use units::UnitPlaced;

pub(super) struct EditorsPlugin;

impl Plugin for EditorsPlugin {
    fn build(&self, app: &mut App) {
        #[cfg(feature = "ldtk")]
        app.add_plugins(ldtk::plugin);
        #[cfg(feature = "tiled")]
        app.add_plugins(tiled::plugin);
        app.add_systems(Last, prices::report_unpriced_names);
        // An editor's plugin can come before this one, after it, or not at all.
        self.finish(app);
    }

    fn finish(&self, app: &mut App) {
        #[cfg(feature = "ldtk")]
        ldtk::install_guards(app);
        #[cfg(feature = "tiled")]
        tiled::install_guard(app);
    }
}

/// A board that is being made from a map.
struct BoardBuilder<'a, 'w, 's> {
    board: Entity,
    file: String,
    commands: &'a mut Commands<'w, 's>,
}

impl BoardBuilder<'_, '_, '_> {
    fn report(&mut self, fault: FileFault) {
        FileError::report(self.commands, self.board, &self.file, fault);
    }
}
