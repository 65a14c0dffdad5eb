//! Waves that go the walker's way and keep its time, in points and turns.

use bevy::platform::collections::HashMap;
use smallvec::SmallVec;

use super::{
    Arrival, Bound, Budget, Cell, Cost, Direction, Edge, Flow, Ground, Medium, PathMap, Purse,
    Spending,
};

/// Extra cells, numbered after the ground's own, for tiles that can be crossed but not stopped on.
///
/// A walker cannot wait there, so an early arrival is no substitute for a later one with more
/// points in hand. Such a tile is a separate cell in each turn after the first.
#[derive(Default)]
pub struct Layovers {
    first: u32,
    tiles: Vec<Cell>,
    by_tile: HashMap<Cell, SmallVec<[(u32, Cell); 2]>>,
}

impl Layovers {
    pub fn reset(&mut self, cell_count: usize) {
        self.first = cell_count as u32;
        if !self.tiles.is_empty() {
            self.tiles.clear();
            self.by_tile.clear();
        }
    }

    /// The ground's cell that a cell stands for.
    #[inline]
    pub fn tile(&self, cell: Cell) -> Cell {
        cell.0.checked_sub(self.first).map_or(cell, |extra| self.tiles[extra as usize])
    }

    fn cell(&mut self, tile: Cell, turn: u32) -> Cell {
        let turns = self.by_tile.entry(tile).or_default();
        let known = turns.iter().find_map(|&(other, cell)| (other == turn).then_some(cell));
        known.unwrap_or_else(|| {
            let cell = Cell(self.first + self.tiles.len() as u32);
            self.tiles.push(tile);
            turns.push((turn, cell));
            cell
        })
    }

    fn cells(&self, tile: Cell) -> impl Iterator<Item = Cell> {
        let extra = self.by_tile.get(&tile).into_iter().flatten();
        std::iter::once(tile).chain(extra.map(|&(_, cell)| cell))
    }
}

/// A walker with its points, setting out from `start`.
pub struct Journey<'a, G, B> {
    pub ground: &'a G,
    pub bound: B,
    pub budget: Budget,
    pub start: Cell,
    /// Across turns a wave must test every neighbour: the tile just left may be no place to wait.
    pub within_one_turn: bool,
    pub layovers: &'a mut Layovers,
}

impl<G: Ground, B> Journey<'_, G, B> {
    /// The purse with which the walker could leave a cell next turn instead.
    #[inline(always)]
    fn after_waiting(&self, cell: Cell, purse: Purse) -> Option<Purse> {
        let may_wait = || cell == self.start || self.ground.may_stop(self.layovers.tile(cell));
        self.budget.refill(purse).filter(|_| may_wait())
    }
}

impl<G: Ground, B: Bound> Medium for Journey<'_, G, B> {
    const STEERS: bool = B::STEERS;

    #[inline(always)]
    fn expand(&mut self, cell: Cell, arrival: Arrival, map: &mut PathMap) {
        let (ground, budget) = (self.ground, self.budget);
        if self.within_one_turn && budget.spending == Spending::Strict {
            // The commonest search of all, where time is just the points spent.
            return ground.edges(
                cell,
                Flow::Outward,
                arrival.direction(),
                #[inline(always)]
                |edge| {
                    map.offer(
                        edge.cell,
                        budget.time_after(arrival.cost(), edge.toll),
                        edge.direction,
                    );
                },
            );
        }
        let now = budget.purse(arrival.cost());
        let later = self.after_waiting(cell, now);
        let heading = arrival.direction().filter(|_| self.within_one_turn);
        ground.edges(
            self.layovers.tile(cell),
            Flow::Outward,
            heading,
            #[inline(always)]
            |edge| {
                let [now, later] = [Some(now), later].map(|purse| budget.pay(purse?, edge.toll));
                if self.within_one_turn || edge.cell == self.start || ground.may_stop(edge.cell) {
                    if let Some(purse) = now.or(later) {
                        map.offer(edge.cell, budget.time(purse), edge.direction);
                    }
                } else {
                    for purse in now.into_iter().chain(later) {
                        let cell = if purse.turn == 0 {
                            edge.cell
                        } else {
                            self.layovers.cell(edge.cell, purse.turn)
                        };
                        map.extend_to(cell);
                        map.offer(cell, budget.time(purse), edge.direction);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn bound(&self, cell: Cell) -> Cost {
        self.bound.at(self.layovers.tile(cell))
    }
}

/// Only the steps of a finished journey's wave that lose no time.
///
/// Many routes arrive at the same moment, since points left over at the end of a turn are lost
/// anyway. A search of this ground picks the cheapest and straightest of them.
pub struct OnTime<'a, G, B> {
    pub journey: &'a Journey<'a, G, B>,
    pub times: &'a PathMap,
}

impl<G: Ground, B> OnTime<'_, G, B> {
    fn loses_no_time(&self, from: Cell, to: Cell, edge: Edge) -> bool {
        let (Some(left_at), Some(arrived_at)) = (self.times.claimed(from), self.times.claimed(to))
        else {
            return false;
        };
        let budget = self.journey.budget;
        let now = budget.purse(left_at.cost());
        let on_time = |purse| {
            budget.pay(purse, edge.toll).is_some_and(|paid| budget.time(paid) == arrived_at.cost())
        };
        on_time(now) || self.journey.after_waiting(from, now).is_some_and(on_time)
    }
}

impl<G: Ground, B> Ground for OnTime<'_, G, B> {
    fn cell_count(&self) -> usize {
        self.journey.ground.cell_count() + self.journey.layovers.tiles.len()
    }

    fn edges(&self, cell: Cell, flow: Flow, _: Option<Direction>, mut visit: impl FnMut(Edge)) {
        let Journey { ground, layovers, .. } = self.journey;
        ground.edges(layovers.tile(cell), flow, None, |edge| {
            for other in layovers.cells(edge.cell) {
                let (from, to) = if flow == Flow::Outward { (cell, other) } else { (other, cell) };
                if self.loses_no_time(from, to, edge) {
                    visit(Edge { cell: other, ..edge });
                }
            }
        });
    }

    fn may_stop(&self, cell: Cell) -> bool {
        self.journey.ground.may_stop(self.journey.layovers.tile(cell))
    }

    fn directness(&self, from: Cell, direction: Direction, goal: Cell) -> i64 {
        self.journey.ground.directness(self.journey.layovers.tile(from), direction, goal)
    }
}
