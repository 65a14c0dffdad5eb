//! What can be wrong with a rule file or an editor's map.

use bevy::prelude::*;
use thiserror::Error;

use super::{FileLimit, MovementRules};
use crate::model::{BoardError, CostError};

/// A board's rule file or map has a fault. It is logged as an error too.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// # let mut app = App::new();
/// app.add_observer(|error: On<FileError>| {
///     if let FileFault::UnknownTerrain(name) = &error.fault {
///         println!("add {name} to {}", error.file);
///     }
/// });
/// ```
#[derive(EntityEvent, Clone, Debug, PartialEq, Error)]
#[error("{file}{}{fault}", if file.is_empty() { "" } else { ": " })]
pub struct FileError {
    /// The board.
    pub entity: Entity,
    /// The file's asset path. It is empty where the fault is that the board has no file.
    pub file: String,
    /// What is wrong.
    pub fault: FileFault,
}

impl FileError {
    pub(super) fn report(commands: &mut Commands, board: Entity, file: &str, fault: FileFault) {
        let error = Self { entity: board, file: file.into(), fault };
        error!("{error}");
        commands.trigger(error);
    }
}

/// What is wrong with a rule file or an editor's map.
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum FileFault {
    /// The file, or one that it needs, is missing or its loader failed, for this reason.
    #[error("it cannot be loaded: {0}")]
    Unreadable(String),
    /// The file has too much of something.
    #[error("it is past the limit of {0}")]
    OverLimit(FileLimit),
    /// The map is empty, or too large for a board.
    #[error(transparent)]
    Size(#[from] BoardError),
    /// The rule file is not RON, or a value in it has the wrong form.
    #[error("line {line}: {message}")]
    Syntax {
        /// The line, from 1.
        line: usize,
        /// What was found there, and what was expected.
        message: String,
    },
    /// The rule file is in another format than [`MovementRules::VERSION`].
    #[error(
        "it is in format {0}, and this version of the plugin reads format {known}",
        known = MovementRules::VERSION
    )]
    UnknownVersion(u32),
    /// The rule file has a field that the format does not.
    #[error("line {line}: there is no field called `{field}`")]
    UnknownField {
        /// The line, from 1.
        line: usize,
        /// The field, as written.
        field: String,
    },
    /// A class or a tile names a terrain that the rule file lacks. Such a tile is impassable.
    #[error("there is no terrain called `{0}`")]
    UnknownTerrain(String),
    /// A unit names a class that the rule file lacks. It can enter no tile.
    #[error("there is no class called `{0}`")]
    UnknownClass(String),
    /// A unit names a class, but has no `MovementClass` and its board no rule file. It can enter no
    /// tile.
    #[error("nothing defines the class `{0}`: add `BoardRules` or a `MovementClass`")]
    UndefinedClass(String),
    /// An editor's map names this terrain, and no rule file, cost in the map or class of a unit on
    /// the board prices any of it. Each such tile costs 1.
    #[error("nothing prices the terrain `{}`, so it all costs 1: add `BoardRules`", .0.join("`, `"))]
    UnpricedTerrain(Vec<String>),
    /// One list in the rule file has a name twice, in any letter case.
    #[error("`{0}` is listed twice")]
    Duplicate(String),
    /// A cost is not a number. A tile with such a cost is impassable.
    #[error("the cost of `{of}` is `{word}`, which is neither a number nor \"impassable\"")]
    UnknownCost {
        /// The terrain, class or tile.
        of: String,
        /// What stands in place of its cost.
        word: String,
    },
    /// A cost is out of range. A tile with such a cost is impassable.
    #[error("the cost of `{of}` is wrong: {error}")]
    BadCost {
        /// The terrain, class or tile.
        of: String,
        /// What is wrong with the number.
        error: CostError,
    },
    /// The map has no layer of this name, of the kind that was asked for.
    #[error("there is no layer of the right kind called `{0}`")]
    UnknownLayer(String),
    /// No tile of a Tiled map has the property that was named as the cost.
    #[error("no tile has a property called `{0}`")]
    UnknownProperty(String),
    /// The loader left out this Tiled tileset's tiles, so the board lacks them too.
    #[error(
        "the tiles of `{0}` are left out: a tileset's pictures must all be one size and format"
    )]
    TilesetLeftOut(String),
    /// A Tiled layer has a tile that its tileset lacks. It is left out, as are any others like it.
    #[error("layer `{layer}` has a tile at {},{} that is in no tileset", cell.x, cell.y)]
    UnknownTile {
        /// The layer's name.
        layer: String,
        /// The first such cell, as Tiled numbers it.
        cell: IVec2,
    },
    /// A Tiled layer has a hex that the loader cannot draw. It is left out, as are any others like it.
    #[error(
        "layer `{layer}` has a hex at {},{} that is turned by 120 degrees, and is left out",
        cell.x, cell.y
    )]
    TurnedHex {
        /// The layer's name.
        layer: String,
        /// The first such cell, as Tiled numbers it.
        cell: IVec2,
    },
    /// This object of the units' layer is not over a tile, so it was not placed.
    #[error("`{0}` is not over a tile, so it was not placed")]
    OffTheMap(String),
    /// None of the selected LDtk levels is at the board's depth, so the board has no tiles.
    #[error("no level at depth {0} is selected")]
    NoLevel(i32),
    /// This IntGrid layer's cells are not the size of the lowest one's, so it is left out.
    #[error("layer `{0}` has cells of another size than the lowest IntGrid layer, and is left out")]
    LayerOffGrid(String),
    /// This Tiled layer's offset puts its hexes on rows or columns that are staggered the other way.
    /// Its terrain counts as if it had no offset.
    #[error(
        "layer `{0}` is moved by an odd number of rows or columns, and its terrain cannot follow"
    )]
    LayerOffHexes(String),
    /// An LDtk level is damaged or too large, so it is left out.
    #[error("level `{level}` is left out: {fault}")]
    LevelRefused {
        /// The level's name.
        level: String,
        /// What is wrong with it.
        fault: Box<FileFault>,
    },
    /// This LDtk level's cells do not line up with the first level's, so it is left out.
    #[error("level `{0}` does not line up with the other levels' cells, and is left out")]
    LevelOffGrid(String),
    /// This LDtk level is drawn over another of its depth, so it is left out.
    #[error("level `{0}` is drawn over another, and is left out")]
    LevelOverlaps(String),
}
