//! What each side knows of the cells of a board with [`Fog`].

use std::sync::Arc;

use bevy::{ecs::entity::MapEntities, prelude::*};

use super::{nav::Nav, settings::Fog};
use crate::{
    model::{KnownEmptyCells, KnownTo, Place, Side, Sides},
    nav::{
        grid::{NavBoard, NavGrid},
        search::Cell,
    },
};

pub fn plugin(app: &mut App) {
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
        .filter(|&(grid, cell)| grid.data(cell).is_empty)
        .map(|(grid, cell)| grid.known_to(cell, world.get(place.board)));
    let Some(sides) = known.map(change).filter(|&sides| Some(sides) != known) else {
        return false;
    };
    let set = |cells: &mut KnownEmptyCells| cells.set(place.tile, sides);
    if let Some(NavBoard { known_empty_cells: Some(copy), .. }) =
        world.resource_mut::<Nav>().edit().board_mut(place.board)
    {
        set(Arc::make_mut(copy));
    }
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

fn find(world: &World, place: Place) -> Option<(&NavGrid, Cell)> {
    let grid = world.get_resource::<Nav>()?.grid(place.board)?;
    Some((grid, grid.cell(place.tile)?))
}
