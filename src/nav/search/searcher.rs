//! The queries, each a wave with its own origin, expander and stop.

use std::sync::{Arc, Mutex, PoisonError};

use super::{
    alternatives::{Alternative, find_alternatives},
    budget::Budget,
    descent::{PathNode, descend},
    field::Distances,
    graph::{Flow, Graph},
    heuristic::{Heuristic, NoHeuristic},
    pareto::ParetoSearch,
    path_map::Arrival,
    probe::Probe,
    topology::Cell,
    turn_search::{OnTime, PassThroughNodes, TurnSearch},
    wave::{Halt, Sorting, Spread, Wave},
};
use crate::model::{Cost, Spending};

/// Answers queries. Once warm, it allocates only their results.
#[derive(Default)]
pub struct Searcher {
    outward: Wave,
    inward: Wave,
    pass_through: PassThroughNodes,
    path: Vec<PathNode>,
    expanded: usize,
}

impl Searcher {
    /// Finds the preferred cheapest route. The heuristic is on the way from the start.
    pub fn route(
        &mut self,
        graph: &impl Graph,
        ends: [Cell; 2],
        limit: Cost,
        heuristic: impl Heuristic,
    ) -> Result<(), Halt> {
        let [start, goal] = ends;
        // From the goal, so that the walk from the start knows what lies beyond each step.
        self.inward.begin(graph.cell_count(), goal, Cost::ZERO);
        let mut probe = Probe::new(&mut self.outward, graph, Flow::Outward, [start, goal]);
        let mut spread = Spread { graph, flow: Flow::Inward, heuristic };
        let halt = probe.accompany(&mut self.inward, &mut spread, limit);
        self.expanded += self.inward.closed.len() + probe.expanded();
        let Halt::Reached(total) = halt else { return Err(halt) };
        prefer(&mut self.inward, &mut self.path, graph, ends, total, heuristic);
        Ok(())
    }

    /// Finds the preferred route of those that arrive soonest. The heuristic is on the way to the goal.
    pub fn route_by_turns(
        &mut self,
        graph: &impl Graph,
        budget: Budget,
        [start, goal]: [Cell; 2],
        limit: Cost,
        heuristic: impl Heuristic,
    ) -> Result<(), Halt> {
        let mut turn_search = set_out(
            &mut self.outward,
            &mut self.pass_through,
            graph,
            budget,
            start,
            limit,
            heuristic,
        );
        let mut probe = Probe::new(&mut self.inward, graph, Flow::Inward, [goal, start]);
        let halt = probe.accompany(&mut self.outward, &mut turn_search, limit);
        if let Halt::Reached(time) = halt {
            // Those that tie with the goal can lie on the preferred route.
            self.outward.spread(&mut turn_search, time, |_| false);
        }
        self.expanded += self.outward.closed.len() + probe.expanded();
        self.outward.map.expanded(goal).ok_or(halt)?;

        let graph = &OnTime { turn_search: &turn_search, times: &self.outward.map };
        self.inward.begin(graph.cell_count(), goal, Cost::ZERO);
        let mut spread = Spread { graph, flow: Flow::Inward, heuristic: NoHeuristic };
        let halt = self.inward.spread(&mut spread, Cost::UNLIMITED, |cell| cell == start);
        let Halt::Reached(total) = halt else { return Err(halt) };
        prefer(&mut self.inward, &mut self.path, graph, [start, goal], total, NoHeuristic);
        self.path.iter_mut().for_each(|node| node.cell = self.pass_through.tile(node.cell));
        Ok(())
    }

    /// A way for each first step that loses no more than a slack, given after the limit.
    pub fn ways(
        &mut self,
        graph: &impl Graph,
        ends: [Cell; 2],
        limits: [Cost; 2],
        heuristic: impl Heuristic,
    ) -> Vec<Alternative> {
        let ways =
            find_alternatives((&mut self.inward, &mut self.path), graph, ends, limits, heuristic);
        self.expanded += self.inward.closed.len();
        ways
    }

    /// The cells of the route that a trade-off finds, with both its ends.
    pub fn trade_off(
        &mut self,
        graph: &impl Graph,
        search: ParetoSearch<impl Heuristic, impl Fn(Cell) -> Cost>,
    ) -> Option<Vec<Cell>> {
        let (cells, expanded) = search.run(graph);
        self.expanded += expanded;
        cells
    }

    /// The route last found, with both its ends.
    pub fn path(&self) -> &[PathNode] {
        &self.path
    }

    /// Spreads from `start` until the limit, or the time of the first target.
    pub fn flood(
        &mut self,
        graph: &impl Graph,
        (budget, start): (Budget, Cell),
        (limit, sorting): (Cost, Sorting),
        is_target: impl Fn(Cell) -> bool,
    ) -> Halt {
        let mut turn_search = set_out(
            &mut self.outward,
            &mut self.pass_through,
            graph,
            budget,
            start,
            limit,
            NoHeuristic,
        );
        // On credit, a step takes less time than its price.
        if sorting == Sorting::Coarse && budget.spending == Spending::Strict {
            self.outward.use_coarse_buckets(graph.least_price());
        }
        let halt = self.outward.spread_through_ties(&mut turn_search, limit, is_target);
        self.expanded += self.outward.closed.len();
        self.outward
            .closed
            .retain(|&cell| cell == start || graph.may_stop(self.pass_through.tile(cell)));
        halt
    }

    /// The cells that the last [`Self::flood`] found to stop on, with their times. Any other search
    /// can overwrite them.
    pub fn stops(&self) -> impl ExactSizeIterator<Item = (Cell, Cost)> {
        self.outward.closed.iter().map(|&cell| (cell, self.outward.map.best(cell).cost()))
    }

    /// The distance to `goal` from each tile that is within `limit`, and no further than the first
    /// that `is_last`.
    pub fn field(
        &mut self,
        graph: &impl Graph,
        goal: Cell,
        (limit, sorting): (Cost, Sorting),
        is_last: impl Fn(Cell) -> bool,
    ) -> (Distances, Halt) {
        self.inward.begin(graph.cell_count(), goal, Cost::ZERO);
        if sorting == Sorting::Coarse {
            self.inward.use_coarse_buckets(graph.least_price());
        }
        // Tiles as far away as the last can lie on its preferred route, if some steps are free.
        let halt = self.inward.spread_through_ties(
            &mut Spread { graph, flow: Flow::Inward, heuristic: NoHeuristic },
            limit,
            is_last,
        );
        self.expanded += self.inward.closed.len();
        (Distances::new(graph, &self.inward), halt)
    }

    /// Whether a goal is cut off from a start, if that shows within so many cells of the start.
    pub fn is_shut_in(&mut self, graph: &impl Graph, ends: [Cell; 2], cells: usize) -> bool {
        let mut probe = Probe::new(&mut self.outward, graph, Flow::Outward, ends);
        let is_shut_in = probe.runs_dry(cells);
        self.expanded += probe.expanded();
        is_shut_in
    }

    pub fn clear_marks(&mut self, cell_count: usize) {
        self.inward.map.reset(cell_count);
    }

    /// Whether a cell is new since [`Self::clear_marks`]. Only [`Self::flood`] may run in between.
    #[inline]
    pub fn mark(&mut self, cell: Cell) -> bool {
        let is_first = !self.inward.map.is_walked(cell);
        self.inward.map.walk(cell);
        is_first
    }

    /// How many cells all the searches so far have expanded.
    pub fn expanded(&self) -> usize {
        self.expanded
    }
}

fn set_out<'a, G: Graph, B>(
    wave: &mut Wave,
    pass_through: &'a mut PassThroughNodes,
    graph: &'a G,
    budget: Budget,
    start: Cell,
    limit: Cost,
    heuristic: B,
) -> TurnSearch<'a, G, B> {
    wave.begin(graph.cell_count(), start, budget.time(budget.held));
    pass_through.reset(graph.cell_count());
    let within_one_turn = limit <= budget.end_of(0);
    TurnSearch { graph, heuristic, budget, start, within_one_turn, pass_through }
}

/// Walks the preferred route, once a wave from the goal has reached the start at a cost of `total`.
fn prefer(
    wave: &mut Wave,
    path: &mut Vec<PathNode>,
    graph: &impl Graph,
    [start, goal]: [Cell; 2],
    total: Cost,
    heuristic: impl Heuristic,
) {
    let has_ties = wave.has_more_at(total);
    let map = &mut wave.map;
    descend(
        [start, goal],
        path,
        |from, way| graph.directness(from, way, goal),
        |choice| {
            let PathNode { cell, spent, .. } = choice.from;
            map.walk(cell);
            graph.edges(
                cell,
                Flow::Outward,
                None,
                #[inline(always)]
                |edge| {
                    let left = map.expanded(edge.cell).map_or(Cost::UNLIMITED, Arrival::cost);
                    if spent + edge.toll.cost + left <= total && !map.is_walked(edge.cell) {
                        choice.consider(edge);
                    }
                },
            );
            if !has_ties || choice.keeps_heading() {
                return;
            }
            // The wave stopped among ties. It would have expanded any cell whose cost plus heuristic is below
            // the total, so an unexpanded one can be on the route only if its heuristic is exact.
            graph.edges(
                cell,
                Flow::Outward,
                None,
                #[inline(always)]
                |edge| {
                    let spent = spent + edge.toll.cost;
                    if map.expanded(edge.cell).is_none()
                        && !map.is_walked(edge.cell)
                        && choice.prefers(edge)
                        && spent <= heuristic.at(edge.cell)
                        && spent + heuristic.between(edge.cell, goal) <= total
                    {
                        choice.consider(edge);
                    }
                },
            );
        },
    );
}

/// Searchers that threads share, since a warm one is far quicker than a new one.
#[derive(Clone, Default)]
pub struct SearcherPool(Arc<Mutex<Vec<Searcher>>>);

impl SearcherPool {
    pub fn with<T>(&self, search: impl FnOnce(&mut Searcher) -> T) -> T {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let searcher = idle().pop();
        let mut searcher = searcher.unwrap_or_default();
        let answer = search(&mut searcher);
        idle().push(searcher);
        answer
    }
}
