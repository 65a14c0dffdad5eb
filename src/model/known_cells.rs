use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::side::{Side, Sides};
#[cfg(doc)]
use crate::prelude::*;

/// On a board with [`Fog`]: the sides that know each cell that has no tile to carry a [`KnownTo`].
///
/// A side learns of such a cell from [`RevealTile`], when one of its units meets it, or when a tile
/// that it knew there is despawned. Remove this to make every side forget them all.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct KnownEmptyCells(
    /// For each side, for each row, a bit for each column.
    pub(crate) Vec<(Side, Vec<Vec<u64>>)>,
);

impl KnownEmptyCells {
    /// The sides that know the cell. It means nothing while the cell has a tile.
    pub fn known_to(&self, tile: TilePos) -> Sides {
        let (row, word, bit) = Self::address(tile);
        let has_bit = |rows: &[Vec<u64>]| Some(rows.get(row)?.get(word)? & bit != 0);
        self.0
            .iter()
            .filter(|(_, rows)| has_bit(rows) == Some(true))
            .map(|&(side, _)| side)
            .collect()
    }

    fn address(tile: TilePos) -> (usize, usize, u64) {
        (tile.y as usize, (tile.x / u64::BITS) as usize, 1 << (tile.x % u64::BITS))
    }

    pub(crate) fn set(&mut self, tile: TilePos, sides: Sides) {
        for side in sides.iter() {
            if let Err(index) = self.0.binary_search_by_key(&side.0, |(side, _)| side.0) {
                self.0.insert(index, (side, Vec::new()));
            }
        }
        let (row, word, bit) = Self::address(tile);
        for (side, rows) in &mut self.0 {
            if sides.contains(*side) {
                *grown_to(grown_to(rows, row), word) |= bit;
            } else if let Some(word) = rows.get_mut(row).and_then(|row| row.get_mut(word)) {
                *word &= !bit;
            }
        }
    }
}

fn grown_to<T: Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    list.resize_with(list.len().max(index + 1), T::default);
    &mut list[index]
}
