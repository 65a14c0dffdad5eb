//! Boards and units from map editors. The editors' own crates load and draw the maps.

#[cfg(feature = "ldtk")]
mod ldtk;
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

pub(super) fn plugin(app: &mut App) {
    #[cfg(feature = "ldtk")]
    app.add_plugins(ldtk::plugin);
    #[cfg(feature = "tiled")]
    app.add_plugins(tiled::plugin);
}

/// A board that is being made from a map.
struct Draft<'a, 'w, 's> {
    board: Entity,
    file: String,
    commands: &'a mut Commands<'w, 's>,
}

impl Draft<'_, '_, '_> {
    fn report(&mut self, fault: FileFault) {
        FileError::report(self.commands, self.board, &self.file, fault);
    }
}

/// How far to move a map's layers down so that none hides the overlay or the units, which are just
/// above z 0.
fn excess_height(layers: impl Iterator<Item = f32>) -> f32 {
    layers.fold(0.0, f32::max)
}
