//! What other units add to the price of a way round.

use super::{
    look_ahead::LookAhead,
    oncoming::{Oncoming, Signals},
};
use crate::{
    model::{Cost, Speed},
    nav::{
        rules::AgentGraph,
        search::{Cell, Cheapest, Direction, Flow, Graph, GraphEdge},
    },
};

/// A graph on which steps are more expensive where they would meet other units.
pub(super) struct CongestionGraph<'a, G> {
    pub graph: &'a G,
    pub agent: &'a AgentGraph<'a>,
    pub oncoming: &'a Oncoming,
    pub look_ahead: LookAhead,
    pub speed: Speed,
    /// What it costs to get past a unit in a dense crowd.
    pub crowding: Cost,
    /// No step costs less, so that a search need not allow for a road that it may yet find.
    pub least: Cheapest,
    /// A bit for each direction that is a diagonal.
    pub diagonals: u8,
    /// The one cell where a step may end the turn.
    pub goal: Cell,
    /// Whether a step from one cell to another is ruled out, where any can be.
    pub forbids: Option<&'a dyn Fn([Cell; 2]) -> bool>,
}

impl<G: Graph> Graph for CongestionGraph<'_, G> {
    fn cell_count(&self) -> usize {
        self.graph.cell_count()
    }

    #[inline(always)]
    fn edges(
        &self,
        cell: Cell,
        flow: Flow,
        arrival: Option<Direction>,
        mut visit: impl FnMut(GraphEdge),
    ) {
        let crowding = |cell| {
            Cost(self.crowding.0 * u64::from(self.look_ahead.keeps_away_from(self.agent, cell)))
        };
        let inward_crowding = (flow == Flow::Inward).then(|| crowding(cell));
        // Signals make a price depend on where the step began.
        let has_signals = !self.oncoming.is_empty();
        let signals = |cell| match has_signals {
            true => self.oncoming.onto(self.agent.place(cell)),
            false => Signals::NONE,
        };
        let inward_signals = (flow == Flow::Inward).then(|| signals(cell));
        self.graph.edges(
            cell,
            flow,
            arrival.filter(|_| !has_signals),
            #[inline(always)]
            |mut edge| {
                let ends =
                    if flow == Flow::Outward { [cell, edge.cell] } else { [edge.cell, cell] };
                let is_diagonal = edge.direction.is_some_and(|way| way.bit() & self.diagonals != 0);
                let least = if is_diagonal { self.least.diagonal } else { self.least.straight };
                let mut cost = edge.toll.cost.max(least);
                let signals = inward_signals.unwrap_or_else(|| signals(edge.cell));
                if !signals.is_empty() {
                    let from = self.agent.place(ends[0]);
                    cost = Cost(cost.0 * (10 + signals.delay(self.agent, self.speed, from)) / 10);
                }
                cost = cost + inward_crowding.unwrap_or_else(|| crowding(edge.cell));
                edge.toll.cost = cost.min(Cost::MAX_STEP);
                if (!edge.toll.ends_turn || ends[1] == self.goal)
                    && !self.forbids.is_some_and(|forbids| forbids(ends))
                {
                    visit(edge);
                }
            },
        );
    }

    fn may_stop(&self, cell: Cell) -> bool {
        self.graph.may_stop(cell)
    }

    fn directness(&self, from: Cell, direction: Direction, goal: Cell) -> i64 {
        self.graph.directness(from, direction, goal)
    }
}
