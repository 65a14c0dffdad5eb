//! Every good way on from one tile, for a walker that may have to leave its best.

use smallvec::SmallVec;

use super::{
    descent::{PathNode, descend},
    graph::{Flow, Graph, GraphEdge},
    heuristic::Heuristic,
    topology::Cell,
    wave::{Halt, Spread, Wave},
};
use crate::model::Cost;

/// The preferred route among those that begin with one particular step.
pub struct Alternative {
    /// Without the start. There is at least one.
    pub cells: Vec<Cell>,
    pub first_step: Cost,
    pub cost: Cost,
}

/// The ways from `start` to `goal` that cost no more than `slack` over the best, if that is within
/// `limit`. The heuristic is on the way from the start.
pub(super) fn find_alternatives(
    (wave, path): (&mut Wave, &mut Vec<PathNode>),
    graph: &impl Graph,
    [start, goal]: [Cell; 2],
    [limit, slack]: [Cost; 2],
    heuristic: impl Heuristic,
) -> Vec<Alternative> {
    let mut spread = Spread { graph, flow: Flow::Inward, heuristic };
    wave.begin(graph.cell_count(), goal, Cost::ZERO);
    let Halt::Reached(least) = wave.spread(&mut spread, limit + slack, |cell| cell == start) else {
        return Vec::new();
    };
    let most = least.min(limit) + slack;
    wave.spread(&mut spread, most, |_| false);
    let left = |cell| wave.map.expanded(cell).map_or(Cost::UNLIMITED, |arrival| arrival.cost());

    let mut first_steps = SmallVec::<[GraphEdge; 8]>::new();
    graph.edges(start, Flow::Outward, None, |edge| first_steps.push(edge));
    first_steps.retain(|edge| edge.toll.cost + left(edge.cell) <= most);
    let way = |first: GraphEdge| {
        // Only free steps can lead round in a circle.
        let mut tried = Vec::new();
        descend(
            [first.cell, goal],
            path,
            |from, way| graph.directness(from, way, goal),
            |choice| {
                let from = choice.from.cell;
                graph.edges(from, Flow::Outward, None, |edge| {
                    if edge.toll.cost + left(edge.cell) == left(from) {
                        tried.extend((edge.toll.cost == Cost::ZERO).then_some(from));
                        if !tried.contains(&edge.cell) {
                            choice.consider(edge);
                        }
                    }
                });
            },
        );
        Alternative {
            cells: path.iter().map(|node| node.cell).collect(),
            first_step: first.toll.cost,
            cost: first.toll.cost + left(first.cell),
        }
    };
    first_steps.into_iter().map(way).filter(|way| !way.cells.is_empty()).collect()
}
