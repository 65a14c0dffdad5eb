//! Runs one route search, with the best heuristic that is valid for it.

use super::router::Router;
use crate::{
    model::Cost,
    nav::{
        grid::LandmarkIndex,
        rules::{Algorithm, on_graph},
        search::{Budget, Cell, Flow, Halt, Heuristic, PathNode, Searcher},
    },
};

impl Router<'_> {
    pub(super) fn path<'s>(
        &self,
        searcher: &'s mut Searcher,
        goal: Cell,
        budget: Option<Budget>,
        limit: Cost,
    ) -> Result<&'s [PathNode], Halt> {
        let cap = match self.algorithm {
            Algorithm::Dijkstra => Cost::ZERO,
            Algorithm::AStar => budget.unwrap_or(Budget::ENDLESS).surest_step(),
        };
        let (flow, target) = match budget {
            Some(_) => (Flow::Outward, goal),
            None => (Flow::Inward, self.origin),
        };
        let index =
            self.index().filter(|_| self.algorithm == Algorithm::AStar && !self.starts_in_a_wall());
        let landmarks = index.and_then(LandmarkIndex::ready);
        let is_limited = limit != Cost::UNLIMITED;
        if !is_limited && landmarks.is_some_and(|landmarks| !landmarks.may_join(self.origin, goal))
        {
            return Err(Halt::Exhausted);
        }

        let expanded = searcher.expanded();
        let grid = self.heuristic(target, cap);
        let sharper = landmarks.filter(|_| cap == Cost::UNLIMITED).and_then(|landmarks| {
            landmarks.sharper_than(grid, &self.floors[0].topology, [self.origin, goal], flow)
        });
        let found = match sharper {
            Some(heuristic) => match self.search(searcher, goal, budget, limit, heuristic) {
                // Whether a wave meets its limit before it runs dry depends on its heuristic, and no
                // answer may depend on the index.
                Err(_) if is_limited => self.search(searcher, goal, budget, limit, grid),
                found => found,
            },
            None => match self.search(searcher, goal, budget, limit, grid) {
                // Nor may one depend on unexplored ground, which can lower the grid's heuristic.
                Err(_) if is_limited && self.floors[0].fog.is_some() => {
                    self.search(searcher, goal, budget, limit, self.heuristic(target, Cost::ZERO))
                }
                found => found,
            },
        };
        index.inspect(|index| index.note_work(searcher.expanded() - expanded));
        found.map(|()| searcher.path())
    }

    fn search(
        &self,
        searcher: &mut Searcher,
        goal: Cell,
        budget: Option<Budget>,
        limit: Cost,
        heuristic: impl Heuristic,
    ) -> Result<(), Halt> {
        let ends = [self.origin, goal];
        on_graph!(&self.agent, |graph| match budget {
            Some(budget) => searcher.route_by_turns(graph, budget, ends, limit, heuristic),
            None => searcher.route(graph, ends, limit, heuristic),
        })
    }
}
