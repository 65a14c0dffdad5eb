//! Choosing one route among equally cheap ones.

use std::cmp::Reverse;

use super::{
    graph::{GraphEdge, Toll},
    topology::{Cell, Direction},
};
use crate::model::Cost;

/// A tile on a route.
#[derive(Clone, Copy)]
pub struct PathNode {
    pub cell: Cell,
    /// For the step onto it.
    pub toll: Toll,
    /// The cost from the start to here.
    pub spent: Cost,
    heading: Option<Direction>,
}

impl PathNode {
    pub fn new(cell: Cell, toll: Toll) -> Self {
        Self { cell, toll, spent: Cost::ZERO, heading: None }
    }
}

/// The preferred of the steps that it is shown: the one that keeps the heading, else the most
/// direct, else the first clockwise from north, else the first portal.
///
/// That depends only on the map, never on the order in which a wave happened to expand it.
pub struct Choice<D> {
    pub from: PathNode,
    directness: D,
    best: Option<GraphEdge>,
}

impl<D: Fn(Cell, Direction) -> i64> Choice<D> {
    #[inline(always)]
    pub fn prefers(&self, edge: GraphEdge) -> bool {
        let rank = |edge: GraphEdge| {
            let way = edge.direction?;
            let directness = if edge.direction == self.from.heading {
                i64::MAX
            } else {
                (self.directness)(self.from.cell, way)
            };
            Some((directness, Reverse(way.0)))
        };
        self.best.is_none_or(|best| rank(edge) > rank(best))
    }

    #[inline(always)]
    pub fn consider(&mut self, edge: GraphEdge) {
        if self.prefers(edge) {
            self.best = Some(edge);
        }
    }

    pub fn heading(&self) -> Option<Direction> {
        self.from.heading
    }

    /// If so, no other step can be preferred.
    #[inline(always)]
    pub fn keeps_heading(&self) -> bool {
        self.from.heading.is_some()
            && self.best.is_some_and(|best| best.direction == self.from.heading)
    }
}

/// Fills `path` with the preferred route from `start` to `goal`, both included.
///
/// `offer` shows a choice each step that may lie on a cheapest route and leads to a tile not yet
/// tried. Where such a step leads nowhere, as on a plateau of free tiles, the walk backs up.
#[inline(always)]
pub fn descend<D: Fn(Cell, Direction) -> i64 + Copy>(
    [start, goal]: [Cell; 2],
    path: &mut Vec<PathNode>,
    directness: D,
    mut offer: impl FnMut(&mut Choice<D>),
) {
    path.clear();
    path.push(PathNode::new(start, Toll::default()));
    while let Some(&from) = path.last().filter(|here| here.cell != goal) {
        let mut choice = Choice { from, directness, best: None };
        offer(&mut choice);
        match choice.best {
            Some(GraphEdge { cell, direction, toll }) => {
                path.push(PathNode {
                    cell,
                    toll,
                    spent: from.spent + toll.cost,
                    heading: direction,
                });
            }
            None => _ = path.pop(),
        }
    }
}
