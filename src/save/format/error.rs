use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use thiserror::Error;

use crate::{model::RouteError, save::data::VERSION};

/// Why a game cannot be saved or loaded. The world is then as it was.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The text does not begin as a save does.
    #[error("this is not a saved game: its first line does not name a format")]
    NotASave,
    /// The save is from a later version of the plugin.
    #[error(
        "the save is in format {0}, and this version of the plugin reads up to format {VERSION}"
    )]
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
    /// An observer has asked for this in the middle of a load, when there is only part of a game.
    #[error("a game is being loaded")]
    LoadUnderWay,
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
    /// This board is drawn, but was not given as a map, and no one board of the save is like it.
    #[error("board {0} is drawn, so a load cannot replace it: give it as a map, or despawn it")]
    MapLeftOut(Entity),
    /// This map is from another file than the one that was saved, or has other levels of it.
    #[error("the game was saved on {saved}, and map {map} is {given}")]
    OtherFile {
        /// The map.
        map: Entity,
        /// The file and the levels that the game was saved on.
        saved: String,
        /// Those that the map has.
        given: String,
    },
    /// This map has another size, type or drawn layers than the one that was saved. Or it has other
    /// tiles, and only one of the two names a file.
    #[error(
        "map {0} is not the one that the game was saved on: its size, type, layers or tiles differ"
    )]
    OtherMap(Entity),
    /// The boards that the load would have to make, with their layers, have more cells between them
    /// than four of the largest size. Boards that are given as maps do not count. Or the tiles'
    /// terrain names come to more than a gigabyte.
    #[error("the save's boards would take too much memory")]
    TooLarge,
    /// The save is damaged: an entity is its own ancestor.
    #[error("an entity of the save is its own ancestor")]
    CircularHierarchy,
    /// The save is damaged: a unit has no board, or is taking a step that no game could have begun.
    #[error("the unit on {},{} makes no sense: {error}", tile.x, tile.y)]
    UnsoundUnit {
        /// Its tile.
        tile: TilePos,
        /// What is wrong with it.
        error: RouteError,
    },
}
