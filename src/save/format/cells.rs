//! A tilemap's cells as rows of text. Each cell is its index in the palette, in base 64.

use bevy_ecs_tilemap::prelude::*;

const DIGITS: &[u8; 64] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/";
/// It fills a cell that has no tile.
const EMPTY: u8 = b'.';

/// How many digits each cell has.
fn width(palette: usize) -> usize {
    palette.saturating_sub(1).max(1).ilog(DIGITS.len()) as usize + 1
}

/// The rows are at least `size`.
pub fn write(
    cells: impl Iterator<Item = (TilePos, usize)>,
    palette: usize,
    size: [u32; 2],
) -> Vec<String> {
    let width = width(palette);
    let mut rows = vec![vec![EMPTY; size[0] as usize * width]; size[1] as usize];
    for (at, mut index) in cells {
        let (start, y) = (at.x as usize * width, at.y as usize);
        rows.resize(rows.len().max(y + 1), Vec::new());
        let row = &mut rows[y];
        row.resize(row.len().max(start + width), EMPTY);
        for digit in row[start..start + width].iter_mut().rev() {
            (*digit, index) = (DIGITS[index % DIGITS.len()], index / DIGITS.len());
        }
    }
    rows.into_iter().map(|row| row.into_iter().map(char::from).collect()).collect()
}

/// Each cell that has a tile, with its entry in the palette. The error is a row that is damaged.
pub fn read<'a, T>(
    rows: &'a [String],
    palette: &'a [T],
) -> impl Iterator<Item = Result<(TilePos, &'a T), &'a str>> {
    let width = width(palette.len());
    let add_digit = |index: usize, digit: &u8| {
        Some(index * DIGITS.len() + DIGITS.iter().position(|it| it == digit)?)
    };
    rows.iter().zip(0..).flat_map(move |(row, y)| {
        let cells = row.as_bytes().chunks(width).zip(0..);
        cells.filter(|(cell, _)| cell.iter().any(|&it| it != EMPTY)).map(move |(cell, x)| {
            let index = cell.iter().try_fold(0, add_digit).filter(|_| cell.len() == width);
            Ok((TilePos::new(x, y), index.and_then(|it| palette.get(it)).ok_or(row.as_str())?))
        })
    })
}
