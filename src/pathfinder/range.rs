use bevy_ecs_tilemap::prelude::*;

use crate::search::{Cost, Halt, TileTable};

/// The tiles that can be reached from a start, the start included, each with its least cost.
#[derive(Clone, Debug)]
pub struct Range {
    costs: TileTable<Cost>,
    halt: Halt,
}

impl Range {
    pub(super) fn new(costs: TileTable<Cost>, halt: Halt) -> Self {
        Self { costs, halt }
    }

    /// What it costs to reach a tile, if it is in the range.
    pub fn cost(&self, tile: TilePos) -> Option<Cost> {
        self.costs.get(tile.into())
    }

    /// Whether a tile is in the range.
    pub fn contains(&self, tile: TilePos) -> bool {
        self.cost(tile).is_some()
    }

    /// Each tile with its cost, in an order that depends only on which tiles they are.
    pub fn iter(&self) -> impl Iterator<Item = (TilePos, Cost)> {
        self.costs.iter().map(|(tile, cost)| (tile.into(), cost))
    }

    /// How many tiles there are.
    pub fn tile_count(&self) -> usize {
        self.costs.len()
    }

    /// Whether a higher limit would reach more tiles.
    pub fn limit_reached(&self) -> bool {
        self.halt == Halt::Limit
    }
}
