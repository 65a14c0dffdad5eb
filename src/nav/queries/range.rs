use std::sync::OnceLock;

use bevy::{platform::collections::HashMap, prelude::*};

use super::router::Router;
use crate::{
    model::{Cost, Goal, Place},
    nav::{
        rules::on_graph,
        search::{Budget, Cell, Halt, Searcher, Sorting, countdown},
    },
};

/// The tiles where a unit can stop, its own included, each with the least that it is charged.
#[derive(Clone, Debug, Reflect)]
#[type_path = "bevy_tactical_movement"]
pub struct MoveRange {
    stops: Vec<(Place, Cost)>,
    /// Made by the first look-up, since many callers only iterate.
    #[reflect(ignore, clone)]
    index: OnceLock<HashMap<Place, Cost>>,
    limit_reached: bool,
}

impl MoveRange {
    /// What it costs to reach a tile, if it is in the range. For a tile of a later turn, points left
    /// unspent before then count too.
    pub fn cost(&self, tile: impl Into<Goal>) -> Option<Cost> {
        let place = tile.into().or_on(self.stops.first()?.0.board);
        self.index.get_or_init(|| self.iter().collect()).get(&place).copied()
    }

    /// Whether a tile is in the range.
    pub fn contains(&self, tile: impl Into<Goal>) -> bool {
        self.cost(tile).is_some()
    }

    /// Each tile with its cost, in an order that is the same on every run.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Place, Cost)> {
        self.stops.iter().copied()
    }

    /// Whether more tiles lie beyond the search's limit or turns.
    pub fn limit_reached(&self) -> bool {
        self.limit_reached
    }
}

impl PartialEq for MoveRange {
    fn eq(&self, other: &Self) -> bool {
        self.stops == other.stops && self.limit_reached == other.limit_reached
    }
}

impl Router<'_> {
    pub fn range(&self, searcher: &mut Searcher) -> MoveRange {
        let (stops, halt) = self.stops(searcher);
        let stops = stops.map(|(cell, cost)| (self.place(cell), cost)).collect();
        MoveRange { stops, index: OnceLock::new(), limit_reached: halt == Halt::Limit }
    }

    /// Each cell of the range, with its cost.
    pub(super) fn stops<'s>(
        &self,
        searcher: &'s mut Searcher,
    ) -> (impl Iterator<Item = (Cell, Cost)> + use<'s>, Halt) {
        let (budget, halt) = self.spread(searcher, (1, Sorting::Coarse), |_| false);
        (searcher.stops().map(move |(cell, time)| (cell, budget.spent(budget.balance(time)))), halt)
    }

    /// What the way to each tile costs a mover with no points, if it can stop there.
    pub fn costs_to(&self, searcher: &mut Searcher, tiles: &[Place]) -> Vec<Option<Cost>> {
        let cells = tiles.iter().zip(0..).filter_map(|(&tile, at)| Some((self.cell(tile)?, at)));
        let indices: HashMap<Cell, usize> = cells.collect();
        let is_last = countdown(indices.len().saturating_sub(1));
        self.spread(searcher, (1, Sorting::Coarse), |cell| {
            indices.contains_key(&cell) && is_last()
        });
        let mut costs = vec![None; tiles.len()];
        for (cell, cost) in searcher.stops() {
            indices.get(&cell).inspect(|&&index| costs[index] = Some(cost));
        }
        costs
    }

    /// Spreads from the origin for so many turns, unless the search says how many.
    pub(super) fn spread(
        &self,
        searcher: &mut Searcher,
        (turns, sorting): (u32, Sorting),
        is_target: impl Fn(Cell) -> bool,
    ) -> (Budget, Halt) {
        let (budget, limit) = self.clock(turns);
        (
            budget,
            on_graph!(&self.agent, |graph| searcher.flood(
                graph,
                (budget, self.origin),
                (limit, sorting),
                is_target
            )),
        )
    }
}
