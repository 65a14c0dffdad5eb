use std::sync::OnceLock;

use bevy::{platform::collections::HashMap, prelude::*};

use super::{Goal, Outlook, Pathfinder, RouteError, Search};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::Place,
    rules::on_ground,
    search::{Cell, Cost, Halt, Searcher},
};

/// The tiles where a unit can stop, its own included, each with the least that it is charged.
#[derive(Clone, Debug)]
pub struct Range {
    stops: Vec<(Place, Cost)>,
    /// Made by the first look-up, since many callers only iterate.
    index: OnceLock<HashMap<Place, Cost>>,
    halt: Halt,
}

impl Range {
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

    /// Each tile with its cost, cheapest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Place, Cost)> {
        self.stops.iter().copied()
    }

    /// Whether more tiles lie beyond the search's limit or turns.
    pub fn limit_reached(&self) -> bool {
        self.halt == Halt::Limit
    }
}

impl PartialEq for Range {
    fn eq(&self, other: &Self) -> bool {
        self.stops == other.stops && self.halt == other.halt
    }
}

impl Pathfinder<'_, '_> {
    /// Every tile where the unit can stop this turn. Without [`MovementPoints`] or a
    /// [`Search::limit`], that is every tile that it can reach at all.
    pub fn range<'a>(&mut self, search: impl Into<Search<'a>>) -> Result<Range, RouteError> {
        self.run(search.into(), |outlook, searcher| {
            let (stops, halt) =
                outlook.stops(searcher, |cell, cost| Some((outlook.place(cell), cost)));
            Ok(Range { stops, index: OnceLock::new(), halt })
        })
    }
}

impl Outlook<'_> {
    /// Lists something for each cell of the range, given its cost.
    pub(super) fn stops<T>(
        &self,
        searcher: &mut Searcher,
        item: impl Fn(Cell, Cost) -> Option<T>,
    ) -> (Vec<T>, Halt) {
        let (budget, limit) = self.clock(1);
        on_ground!(&self.scene, |ground| {
            let (stops, halt) = searcher.reach(ground, budget, self.origin, limit, |_| false);
            let mut items = Vec::with_capacity(stops.size_hint().1.unwrap_or_default());
            items.extend(stops.filter_map(|(cell, purse)| item(cell, budget.spent(purse))));
            (items, halt)
        })
    }
}
