//! Builds each board's landmarks in the background.

use bevy::prelude::*;

use super::nav::Nav;
use crate::nav::search::Landmarks;

/// The most memory, in bytes, that the index (landmarks for A*) may take over all boards and classes.
///
/// The index takes about 260 bytes a tile, or 135 on a map of more than 300,000 tiles. A board gets it
/// for a class once its routes have done about as much work as covering it twice, if it fits. It
/// never changes an answer. By default the cap is 256 MiB, and 0 turns it off. An app without
/// Bevy's `multi_threaded` feature has none.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct TableMemory(pub usize);

impl Default for TableMemory {
    fn default() -> Self {
        Self(256 << 20)
    }
}

/// Takes in finished builds, and starts those that would pay.
pub fn update_indexes(nav: Res<Nav>, memory: Res<TableMemory>) {
    let grids = || nav.boards().filter_map(|(_, board)| board.grid().ok());
    let mut room = memory.0;
    for grid in grids() {
        grid.for_each_cost_grid(|costs| {
            costs.finish_index();
            match room.checked_sub(Landmarks::bytes(&costs.topology) * costs.index.sets()) {
                Some(left) => room = left,
                None => costs.index = default(),
            }
        });
    }
    grids().for_each(|grid| grid.for_each_cost_grid(|costs| costs.start_index(&mut room)));
}
