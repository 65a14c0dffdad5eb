//! Waves that go the walker's way and keep its time, in points and turns.

use bevy::platform::collections::HashMap;
use smallvec::SmallVec;

use super::{
    budget::{Balance, Budget},
    graph::{Flow, Graph, GraphEdge},
    heuristic::Heuristic,
    path_map::{Arrival, PathMap},
    topology::{Cell, Direction},
    wave::Expander,
};
use crate::model::{Cost, Spending};

/// Extra cells, numbered after the graph's own, for tiles that can be crossed but not stopped on.
///
/// A walker cannot wait there, so an early arrival is no substitute for a later one with more
/// points in hand. Such a tile is a separate cell in each turn after the first.
#[derive(Default)]
pub struct PassThroughNodes {
    first: u32,
    tiles: Vec<Cell>,
    by_tile: HashMap<Cell, SmallVec<[(u32, Cell); 2]>>,
}

impl PassThroughNodes {
    pub fn reset(&mut self, cell_count: usize) {
        self.first = cell_count as u32;
        if !self.tiles.is_empty() {
            self.tiles.clear();
            self.by_tile.clear();
        }
    }

    /// The graph's cell that a cell stands for.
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
pub struct TurnSearch<'a, G, B> {
    pub graph: &'a G,
    pub heuristic: B,
    pub budget: Budget,
    pub start: Cell,
    /// Across turns a wave must test every neighbour: the tile just left may be no place to wait.
    pub within_one_turn: bool,
    pub pass_through: &'a mut PassThroughNodes,
}

impl<G: Graph, B> TurnSearch<'_, G, B> {
    /// The balance with which the walker could leave a cell next turn instead.
    #[inline(always)]
    fn after_waiting(&self, cell: Cell, balance: Balance) -> Option<Balance> {
        let may_wait = || cell == self.start || self.graph.may_stop(self.pass_through.tile(cell));
        self.budget.refill(balance).filter(|_| may_wait())
    }
}

impl<G: Graph, B: Heuristic> Expander for TurnSearch<'_, G, B> {
    const STEERS: bool = B::STEERS;

    #[inline(always)]
    fn expand(&mut self, cell: Cell, arrival: Arrival, map: &mut PathMap) {
        let (graph, budget) = (self.graph, self.budget);
        if self.within_one_turn && budget.spending == Spending::Strict {
            // The commonest search of all, where time is just the points spent.
            return graph.edges(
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
        let now = budget.balance(arrival.cost());
        let later = self.after_waiting(cell, now);
        let heading = arrival.direction().filter(|_| self.within_one_turn);
        graph.edges(
            self.pass_through.tile(cell),
            Flow::Outward,
            heading,
            #[inline(always)]
            |edge| {
                let [now, later] =
                    [Some(now), later].map(|balance| budget.pay(balance?, edge.toll));
                if self.within_one_turn || edge.cell == self.start || graph.may_stop(edge.cell) {
                    if let Some(balance) = now.or(later) {
                        map.offer(edge.cell, budget.time(balance), edge.direction);
                    }
                } else {
                    for balance in now.into_iter().chain(later) {
                        let cell = if balance.turn == 0 {
                            edge.cell
                        } else {
                            self.pass_through.cell(edge.cell, balance.turn)
                        };
                        map.extend_to(cell);
                        map.offer(cell, budget.time(balance), edge.direction);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn heuristic(&self, cell: Cell) -> Cost {
        self.heuristic.at(self.pass_through.tile(cell))
    }
}

/// Only the steps of a finished search by turns that lose no time.
///
/// Many routes arrive at the same moment, since points left over at the end of a turn are lost
/// anyway. A search of this graph picks the cheapest and straightest of them.
pub struct OnTime<'a, G, B> {
    pub turn_search: &'a TurnSearch<'a, G, B>,
    pub times: &'a PathMap,
}

impl<G: Graph, B> OnTime<'_, G, B> {
    fn loses_no_time(&self, from: Cell, to: Cell, edge: GraphEdge) -> bool {
        let (Some(left_at), Some(arrived_at)) =
            (self.times.expanded(from), self.times.expanded(to))
        else {
            return false;
        };
        let budget = self.turn_search.budget;
        let now = budget.balance(left_at.cost());
        let on_time = |balance| {
            budget
                .pay(balance, edge.toll)
                .is_some_and(|paid| budget.time(paid) == arrived_at.cost())
        };
        on_time(now) || self.turn_search.after_waiting(from, now).is_some_and(on_time)
    }
}

impl<G: Graph, B> Graph for OnTime<'_, G, B> {
    fn cell_count(&self) -> usize {
        self.turn_search.graph.cell_count() + self.turn_search.pass_through.tiles.len()
    }

    fn edges(
        &self,
        cell: Cell,
        flow: Flow,
        _: Option<Direction>,
        mut visit: impl FnMut(GraphEdge),
    ) {
        let TurnSearch { graph, pass_through, .. } = self.turn_search;
        graph.edges(pass_through.tile(cell), flow, None, |edge| {
            for other in pass_through.cells(edge.cell) {
                let (from, to) = if flow == Flow::Outward { (cell, other) } else { (other, cell) };
                if self.loses_no_time(from, to, edge) {
                    visit(GraphEdge { cell: other, ..edge });
                }
            }
        });
    }

    fn may_stop(&self, cell: Cell) -> bool {
        self.turn_search.graph.may_stop(self.turn_search.pass_through.tile(cell))
    }

    fn directness(&self, from: Cell, direction: Direction, goal: Cell) -> i64 {
        self.turn_search.graph.directness(self.turn_search.pass_through.tile(from), direction, goal)
    }
}
