use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use thiserror::Error;

use super::SaveFormat;
use crate::pathfinder::RouteError;

/// Why a game cannot be saved or loaded. The world is then as it was.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The text does not begin as a save does.
    #[error("this is not a saved game: its first line does not name a format")]
    NotASave,
    /// The save is from a later version of the plugin.
    #[error("the save is in format {0}, and this version of the plugin reads format {known}", known = SaveFormat::VERSION)]
    UnknownVersion(u32),
    /// The text is not RON, or names a type or a field that the game does not have.
    #[error("line {line}: {message}")]
    Syntax {
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        message: String,
    },
    /// A saved value of this type lacks a field.
    #[error("a saved `{0}` is incomplete: it lacks a field")]
    Incomplete(String),
    /// This type is not one that the format saves, or lacks `#[reflect(Component)]` or
    /// `#[reflect(Resource)]`.
    #[error(
        "`{0}` is not a saved type: it needs `SaveFormat::with`, and `#[reflect(Component)]` or `#[reflect(Resource)]`"
    )]
    NotSaved(String),
    /// A value cannot be written as text, for this reason.
    #[error("the game cannot be written: {0}")]
    Unwritable(String),
    /// This board is still [`Loading`](crate::board::Loading).
    #[error("board {0} is still loading")]
    Loading(Entity),
    /// This entity was given as a map, but is no board.
    #[error("{0} is not a board")]
    NotABoard(Entity),
    /// The game was saved with another number of maps.
    #[error("the game was saved with {saved} maps, and {given} were given")]
    MapCount {
        /// How many were given to `save`.
        saved: usize,
        /// How many were given to `load`.
        given: usize,
    },
    /// This map has another size, type, layers or tiles than the one that was saved.
    #[error(
        "map {0} is not the one that the game was saved on: its size, type, layers or tiles differ"
    )]
    OtherMap(Entity),
    /// A unit is off its board, or its walk leads where none can.
    #[error("the unit on {},{} makes no sense: {error}", tile.x, tile.y)]
    UnsoundUnit {
        /// Its tile.
        tile: TilePos,
        /// What is wrong with it.
        error: RouteError,
    },
}
