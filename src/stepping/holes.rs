//! A walker learns of a hole in fog by meeting it, since a game that reveals tiles has none there.

use bevy::prelude::*;

use crate::{
    board::{Nav, reveal_empty_cell},
    model::{Footprint, Place, Side},
    nav::queries::Route,
};

/// Reveals the cells with no tile that a unit's step onto a place of its route would touch, and
/// says whether its side has learned anything.
pub(super) fn discover_holes(world: &mut World, unit: Entity, to: Place) -> bool {
    let Some((&side, touched)) = world.get::<Side>(unit).zip(touched(world, unit, to)) else {
        return false;
    };
    touched.into_iter().filter(|&place| reveal_empty_cell(world, place, side)).count() > 0
}

/// The places under the unit after the step, and the corners that a diagonal step passes.
fn touched(world: &World, unit: Entity, to: Place) -> Option<Vec<Place>> {
    let grid = world.resource::<Nav>().grid(to.board)?;
    let (topology, end) = (&*grid.topology, grid.cell(to.tile)?);
    let corners = || {
        let from = world.get::<Route>(unit)?.places().take_while(|&place| place != to).last()?;
        let from = grid.cell(from.tile).filter(|_| from.board == to.board)?;
        let mut hops = topology.steps(from).iter().map(|link| topology.wrapped(link.hop(from)));
        hops.find(|hop| hop.to == end)?.sides
    };
    let footprint = world.get::<Footprint>(unit).copied().unwrap_or_default();
    let anchors = corners().into_iter().flatten().chain([end]);
    let cells = anchors.flat_map(|anchor| topology.cells_under(footprint, anchor));
    Some(cells.map(|cell| Place::new(to.board, topology.tile(cell).into())).collect())
}
