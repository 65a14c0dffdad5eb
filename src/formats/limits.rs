//! How much a file may ask for.

use std::fmt;

use super::FileFault;

/// Something of which a file can have only so many, so that loading it cannot exhaust memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileLimit {
    /// The length of any one file.
    Bytes,
    /// The XML elements of one of Tiled's files.
    Elements,
    /// How deeply Tiled's elements are nested, or LDtk's tiles stacked in one cell of a layer.
    Depth,
    /// The cells of a board, or of all a Tiled map's layers together.
    Cells,
    /// The tiles of a Tiled map, or of the selected LDtk levels. Each is an entity.
    Tiles,
    /// The tilemaps that draw a Tiled map: one for each tile layer and tileset.
    Tilemaps,
    /// The cells of all the tilemaps that draw a map, with a tile or without.
    TilemapCells,
    /// The tiles in all a Tiled map's tilesets.
    TilesetTiles,
    /// A rule file's kinds of terrain, times its classes.
    Prices,
}

impl FileLimit {
    /// The most that is allowed.
    pub const fn max(self) -> u64 {
        match self {
            Self::Depth => 64,
            Self::Tilemaps => 1 << 14,
            Self::TilesetTiles => 1 << 19,
            Self::Elements => 1 << 20,
            Self::Tiles | Self::Prices => 1 << 22,
            Self::Cells => 1 << 25,
            Self::Bytes | Self::TilemapCells => 1 << 27,
        }
    }

    pub(super) fn check(self, count: impl TryInto<u64>) -> Result<(), FileFault> {
        match count.try_into() {
            Ok(count) if count <= self.max() => Ok(()),
            _ => Err(FileFault::OverLimit(self)),
        }
    }
}

impl fmt::Display for FileLimit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let unit = match self {
            Self::Bytes => "bytes",
            Self::Elements => "XML elements",
            Self::Depth => "nested elements or stacked tiles",
            Self::Cells => "cells",
            Self::Tiles => "tiles",
            Self::Tilemaps => "tilemaps (tile layers times tilesets)",
            Self::TilemapCells => "cells in all its tilemaps",
            Self::TilesetTiles => "tiles in its tilesets",
            Self::Prices => "prices (kinds of terrain times classes)",
        };
        write!(formatter, "{} {unit}", self.max())
    }
}
