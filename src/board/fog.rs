//! What each side knows of the cells of a board with [`Fog`].

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use super::{Changes, Fog, Grid, KnownTo, Mirror, Place, Side, Sides};
use crate::search::Cell;

pub fn plugin(app: &mut App) {
    Changes::watch::<KnownEmptyCells>(app);
    app.add_observer(|reveal: On<RevealTile>, mut commands: Commands| {
        let RevealTile { place, side } = *reveal;
        commands.queue(move |world: &mut World| _ = reveal_cell(world, place, side));
    });
}

/// Lets a side know what lies at a place, whether or not there is a tile.
///
/// It adds the side to the [`KnownTo`] of each tile there, or else to the board's
/// [`KnownEmptyCells`]. For a place that is on no board, it does nothing.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub struct RevealTile {
    /// What is revealed.
    #[entities]
    pub place: Place,
    /// Who learns of it.
    pub side: Side,
}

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

    fn set(&mut self, tile: TilePos, sides: Sides) {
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

impl Grid {
    /// The sides that know a cell, if the board has fog.
    #[inline]
    pub fn known_to(&self, cell: Cell, empty_cells: Option<&KnownEmptyCells>) -> Sides {
        let spot = self.spot(cell);
        match empty_cells {
            Some(known) if spot.is_empty => known.known_to(self.topology.tile(cell).into()),
            _ => spot.known_to,
        }
    }
}

/// Reveals a cell in fog that has no tile, and says whether the side has learned anything by it.
pub fn reveal_empty_cell(world: &mut World, place: Place, side: Side) -> bool {
    world.get::<Fog>(place.board).is_some()
        && edit_empty_cell(world, place, |known| known.with(side))
}

/// Changes who knows a cell, if it has no tile, and says whether that made a difference.
pub(super) fn edit_empty_cell(
    world: &mut World,
    place: Place,
    change: impl FnOnce(Sides) -> Sides,
) -> bool {
    let known = find(world, place)
        .filter(|&(grid, cell)| grid.spot(cell).is_empty)
        .map(|(grid, cell)| grid.known_to(cell, world.get(place.board)));
    let Some(sides) = known.map(change).filter(|&sides| Some(sides) != known) else {
        return false;
    };
    let set = |cells: &mut KnownEmptyCells| cells.set(place.tile, sides);
    if let Ok(None) = world.modify_component(place.board, set) {
        let mut cells = KnownEmptyCells::default();
        set(&mut cells);
        world.entity_mut(place.board).insert(cells);
    }
    true
}

fn reveal_cell(world: &mut World, place: Place, side: Side) -> Option<()> {
    edit_empty_cell(world, place, |known| known.with(side));
    let (grid, cell) = find(world, place)?;
    for tile in grid.tiles(cell).collect::<Vec<_>>() {
        // An observer of one tile can despawn the next.
        let Ok(mut tile) = world.get_entity_mut(tile) else { continue };
        let KnownTo(known) = tile.get().copied().unwrap_or_default();
        if !known.contains(side) {
            tile.insert(KnownTo(known.with(side)));
        }
    }
    Some(())
}

fn find(world: &World, place: Place) -> Option<(&Grid, Cell)> {
    let grid = world.get::<Mirror>(place.board)?.grid().ok()?;
    Some((grid, grid.cell(place.tile)?))
}
