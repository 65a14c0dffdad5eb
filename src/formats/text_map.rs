use std::str::FromStr;

use bevy::prelude::*;
use bevy_ecs_tilemap::{
    helpers::{hex_grid::neighbors::HexNeighbors, square_grid::neighbors::Neighbors},
    prelude::*,
};
use thiserror::Error;

use crate::{
    board::Board,
    model::{BoardError, Crossing, Edge, Terrain},
};

const WATER: &str = "water";

/// A map written as text, one character a tile and the top row first.
///
/// | Character | Tile |
/// | --- | --- |
/// | `.` `G` `S` | costs 1 |
/// | `1` to `9` | costs that much |
/// | `#` `@` `O` `T` | impassable |
/// | `W` | water, which costs 1 and is entered only from water |
/// | `A`, `B` | the start and the goal, which cost 1; at most one of each |
///
/// The rows can follow a Moving AI header: the lines `type octile`, `height H`, `width W` and `map`.
/// Letter case, a byte order mark, line endings, and blanks around rows or around the map make no difference.
///
/// ```
/// # use bevy_ecs_tilemap::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// let map: TextMap = "A.#\n.3B".parse()?;
/// assert_eq!(map.start(), Some(TilePos::new(0, 1))); // A tilemap's y points up.
/// # Ok::<(), TextMapError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextMap {
    size: UVec2,
    /// In upper case, the top row first.
    symbols: Vec<u8>,
}

/// Why a text is not a [`TextMap`].
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("line {line}: {fault}")]
pub struct TextMapError {
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub fault: TextMapFault,
}

/// What is wrong with a line of a [`TextMap`]. Columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum TextMapFault {
    /// The character stands for no tile.
    #[error("unknown character {symbol:?} in column {column}")]
    UnknownSymbol {
        /// The character.
        symbol: char,
        /// Its column.
        column: usize,
    },
    /// There is already an `A`, or a `B`.
    #[error("a second {symbol:?} in column {column}")]
    RepeatedMarker {
        /// The character.
        symbol: char,
        /// Its column.
        column: usize,
    },
    /// The row is not as long as the first, or as the header says.
    #[error("the row has {found} tiles, not {expected}")]
    RaggedRow {
        /// The map's width.
        expected: usize,
        /// The row's length.
        found: usize,
    },
    /// There are not as many rows as the header says.
    #[error("the map has {found} rows, but its header says {expected}")]
    WrongHeight {
        /// The header's height.
        expected: usize,
        /// The number of rows.
        found: usize,
    },
    /// The header has a line that it should not, or does not end with `map`.
    #[error("expected `type NAME`, `height NUMBER`, `width NUMBER` or `map` in the header")]
    BadHeader,
    /// The map is empty or too large.
    #[error(transparent)]
    Size(#[from] BoardError),
}

impl TextMapFault {
    fn on(self, line: usize) -> TextMapError {
        TextMapError { line, fault: self }
    }
}

impl TextMap {
    /// Flat-topped hexes with odd columns half a tile lower, which is how hex text maps are read.
    pub const HEX: TilemapType = TilemapType::Hexagon(HexCoordSystem::ColumnEven);

    /// The map's size.
    pub fn size(&self) -> TilemapSize {
        self.size.into()
    }

    /// The tile in a column and row of the text, counted from 0 at the top left.
    pub fn tile_at(&self, column: u32, row: u32) -> Option<TilePos> {
        (column < self.size.x && row < self.size.y)
            .then(|| TilePos::new(column, self.size.y - 1 - row))
    }

    /// The tile marked `A`.
    pub fn start(&self) -> Option<TilePos> {
        self.find('A')
    }

    /// The tile marked `B`.
    pub fn goal(&self) -> Option<TilePos> {
        self.find('B')
    }

    fn find(&self, marker: char) -> Option<TilePos> {
        self.symbols().find_map(|(tile, symbol)| (symbol == marker).then_some(tile))
    }

    /// Each tile with its character in upper case, in reading order.
    pub fn symbols(&self) -> impl Iterator<Item = (TilePos, char)> {
        let tiles =
            (0..self.size.y).rev().flat_map(|y| (0..self.size.x).map(move |x| TilePos::new(x, y)));
        tiles.zip(self.symbols.iter().map(|&symbol| symbol.into()))
    }

    /// Each tile with its terrain, in reading order. A tile alone cannot say where it is entered
    /// from, so water is impassable here. Its kind is `water`, for a boat's class to price.
    pub fn tiles(&self) -> impl Iterator<Item = (TilePos, Terrain)> {
        self.symbols().filter_map(|(tile, symbol)| Some((tile, terrain(symbol)?)))
    }

    /// A ledge from each tile of water to each neighbour that is not. On a board of [`Self::tiles`], they
    /// keep a class that prices `water` from entering it anywhere but from water.
    pub fn shores(&self, board: Entity, kind: TilemapType) -> Vec<(Edge, Crossing)> {
        let size = self.size();
        let neighbors = |tile: &TilePos| -> Vec<TilePos> {
            match kind {
                TilemapType::Hexagon(system) => {
                    HexNeighbors::get_neighboring_positions(tile, &size, &system)
                        .iter()
                        .copied()
                        .collect()
                }
                TilemapType::Isometric(IsoCoordSystem::Staggered) => {
                    Neighbors::get_staggered_neighboring_positions(tile, &size, false)
                        .iter()
                        .copied()
                        .collect()
                }
                _ => Neighbors::get_square_neighboring_positions(tile, &size, false)
                    .iter()
                    .copied()
                    .collect(),
            }
        };
        let is_water = |tile: &TilePos| {
            self.symbols[TilePos::new(tile.x, size.y - 1 - tile.y).to_index(&size)] == b'W'
        };
        let water = self.symbols().filter(|&(_, symbol)| symbol == 'W');
        let shores = water.flat_map(|(tile, _)| {
            let land = neighbors(&tile).into_iter().filter(|other| !is_water(other));
            land.map(move |land| (Edge::on(board, tile, land), Crossing::Ledge))
        });
        shores.collect()
    }

    /// Spawns the map as a board that is not drawn, with its tiles as children. So are the
    /// [`Crossing::Ledge`]s that keep units out of the water.
    ///
    /// To draw it, spawn your own tiles from [`Self::tiles`] instead, and any [`Self::shores`].
    pub fn spawn(&self, commands: &mut Commands, kind: TilemapType) -> Entity {
        let (board, size) = (commands.spawn_empty().id(), self.size());
        let open = |terrain: Terrain| match terrain.kind() {
            Some(WATER) => Terrain::new(1).named(WATER),
            _ => terrain,
        };
        let tiles: Vec<_> = self.tiles().map(|(tile, terrain)| (tile, open(terrain))).collect();
        let shores = self.shores(board, kind);
        commands.queue(move |world: &mut World| {
            let mut storage = TileStorage::empty(size);
            for (tile, terrain) in tiles {
                storage.set(
                    &tile,
                    world.spawn((tile, terrain, TilemapId(board), ChildOf(board))).id(),
                );
            }
            for shore in shores {
                world.spawn((shore, ChildOf(board)));
            }
            if let Ok(mut board) = world.get_entity_mut(board) {
                board.insert((Board, size, kind, storage));
            }
        });
        board
    }
}

fn terrain(symbol: char) -> Option<Terrain> {
    match symbol {
        '.' | 'G' | 'S' | 'A' | 'B' => Some(Terrain::new(1)),
        '1'..='9' => Some(Terrain::new(symbol as u16 - '0' as u16)),
        'W' => Some(Terrain::IMPASSABLE.named(WATER)),
        '#' | '@' | 'O' | 'T' => Some(Terrain::IMPASSABLE),
        _ => None,
    }
}

/// A line's number and its text.
type Line<'a> = (usize, &'a str);

#[derive(Default)]
struct Header {
    width: Option<usize>,
    height: Option<usize>,
}

impl Header {
    /// Splits off the header, if there is one. No row can be mistaken for it: each of its words has
    /// a letter that is no tile.
    fn split<'a, 'b>(lines: &'a [Line<'b>]) -> Result<(Self, &'a [Line<'b>]), TextMapError> {
        let mut header = Self::default();
        for (index, &(line, text)) in lines.iter().enumerate() {
            let number =
                |word: &str| word.parse().map(Some).map_err(|_| TextMapFault::BadHeader.on(line));
            match text.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
                [] | ["type", ..] => {}
                ["width", word] => header.width = number(word)?,
                ["height", word] => header.height = number(word)?,
                ["map"] => return Ok((header, &lines[index + 1..])),
                _ if index == 0 => break,
                _ => return Err(TextMapFault::BadHeader.on(line)),
            }
        }
        Ok((header, lines))
    }
}

fn without_blank_ends<'a, 'b>(lines: &'a [Line<'b>]) -> &'a [Line<'b>] {
    let filled = |(_, text): &Line| !text.trim().is_empty();
    match (lines.iter().position(filled), lines.iter().rposition(filled)) {
        (Some(first), Some(last)) => &lines[first..=last],
        _ => &[],
    }
}

impl FromStr for TextMap {
    type Err = TextMapError;

    fn from_str(text: &str) -> Result<Self, TextMapError> {
        let lines = text
            .trim_start_matches('\u{feff}')
            .lines()
            .flat_map(|line| line.trim_end().split('\r'));
        let lines: Vec<Line> = (1..).zip(lines).collect();
        let (header, rows) = Header::split(without_blank_ends(&lines))?;
        let rows = without_blank_ends(rows);

        let (first_line, first_row) = rows.first().copied().unwrap_or((lines.len().max(1), ""));
        let width = header.width.unwrap_or(first_row.trim().chars().count());
        let height = header.height.unwrap_or(rows.len());
        let size = UVec2::from([width, height].map(|side| side.try_into().unwrap_or(u32::MAX)));
        BoardError::check(size).map_err(|error| TextMapFault::from(error).on(first_line))?;

        let mut symbols = Vec::new();
        let mut markers = Vec::new();
        for &(line, text) in rows {
            let indent = text.chars().take_while(|symbol| symbol.is_whitespace()).count();
            let row_start = symbols.len();
            for (column, symbol) in (indent + 1..).zip(text.trim().chars()) {
                let upper = symbol.to_ascii_uppercase();
                terrain(upper).ok_or(TextMapFault::UnknownSymbol { symbol, column }.on(line))?;
                if markers.contains(&upper) {
                    return Err(TextMapFault::RepeatedMarker { symbol, column }.on(line));
                } else if matches!(upper, 'A' | 'B') {
                    markers.push(upper);
                }
                symbols.push(upper as u8);
            }
            let found = symbols.len() - row_start;
            if found != width {
                return Err(TextMapFault::RaggedRow { expected: width, found }.on(line));
            }
        }
        if rows.len() != height {
            let last_line = rows.last().map_or(first_line, |&(line, _)| line);
            return Err(
                TextMapFault::WrongHeight { expected: height, found: rows.len() }.on(last_line)
            );
        }
        Ok(Self { size, symbols })
    }
}
