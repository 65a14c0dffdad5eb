use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::{Route, RouteError};
use crate::search::{Cell, Cost, Distances, Halt, Slope};

/// Each tile's distance to one goal: Lee's wave, with weights. Any number of units can share it.
///
/// It is a picture of the board when it was made, and later edits do not reach it. A tile that a
/// unit held has a distance, so that the unit can leave, but no route passes through it.
#[derive(Clone, Debug)]
pub struct Field {
    board: Entity,
    distances: Distances,
    halt: Halt,
}

impl Field {
    pub(super) fn new(board: Entity, distances: Distances, halt: Halt) -> Self {
        Self { board, distances, halt }
    }

    fn slope(&self, tile: TilePos) -> Result<(Cell, Slope), RouteError> {
        let cell =
            self.distances.topology.cell(tile.into()).ok_or(RouteError::StartOffMap(tile))?;
        let slope = self.distances.slopes.get(tile.into()).ok_or(match self.halt {
            Halt::Limit => RouteError::LimitReached,
            _ => RouteError::CutOff,
        })?;
        Ok((cell, slope))
    }

    /// What it costs to walk from a tile to the goal.
    ///
    /// A tile that the wave did not reach gives [`RouteError::LimitReached`] if the wave stopped
    /// early, and [`RouteError::CutOff`] if it did not.
    pub fn distance(&self, tile: TilePos) -> Result<Cost, RouteError> {
        Ok(self.slope(tile)?.1.distance)
    }

    /// The route from a tile down to the goal: the one that [`Pathfinder::route`](super::Pathfinder::route)
    /// would give. It fails as [`Self::distance`] does.
    pub fn route_from(&self, tile: TilePos) -> Result<Route, RouteError> {
        let trail = self.distances.trail(self.slope(tile)?.0);
        Ok(Route::new(self.board, &self.distances.topology, &trail))
    }

    /// The neighbour from which the wave arrived at a tile, which is a step along a cheapest route.
    /// The goal has none.
    pub fn reached_from(&self, tile: TilePos) -> Option<TilePos> {
        let (cell, slope) = self.slope(tile).ok()?;
        let topology = &self.distances.topology;
        Some(topology.tile(topology.behind(cell, slope.arrival?)).into())
    }

    /// Each tile with its distance, in an order that depends only on which tiles they are.
    pub fn iter(&self) -> impl Iterator<Item = (TilePos, Cost)> {
        self.distances.slopes.iter().map(|(tile, slope)| (tile.into(), slope.distance))
    }
}
