//! Trades time against penalties, for a walker that cannot afford to avoid them all.
//!
//! This is bi-objective A*. Arrivals are expanded in order of time, so a later one at a cell is worth
//! keeping only if it has done better on the other objective.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::platform::collections::HashMap;

use super::{
    budget::{Balance, Budget},
    graph::{Flow, Graph},
    heuristic::Heuristic,
    topology::{Cell, Direction},
};
use crate::model::Cost;

/// How many trade-offs are kept for a cell in the present turn, where the answer must be exact.
const MAX_ARRIVALS: u32 = 256;
/// And in later turns, where a route can cross the whole map.
const MAX_LATER_ARRIVALS: u32 = 16;

#[derive(Clone, Copy)]
struct Label {
    cell: Cell,
    balance: Balance,
    charged: Cost,
    penalty: Cost,
    heading: Option<Direction>,
    bends: u32,
    parent: Option<usize>,
}

impl Label {
    /// Points in hand count too, since a step that ends the turn would be charged them all.
    fn score(&self) -> Cost {
        self.charged + self.penalty + self.balance.left
    }
}

/// The arrivals that have been expanded at a cell.
struct Expanded {
    count: u32,
    /// The turn of the latest, and the least score in that turn.
    turn: u32,
    score: Cost,
    /// The least score that any would have after waiting for a later turn.
    waited: Cost,
}

impl Expanded {
    const NONE: Self = Self { count: 0, turn: 0, score: Cost::UNLIMITED, waited: Cost::UNLIMITED };

    /// Adds an arrival, unless an earlier one is as good. `refill` is what waiting there would bring.
    fn add(&mut self, label: &Label, refill: Option<Cost>) -> bool {
        if std::mem::replace(&mut self.turn, label.balance.turn) != label.balance.turn {
            self.score = self.waited;
        }
        let is_better = label.score() < self.score;
        if is_better {
            let waited = refill.map(|full| label.charged + label.penalty + full);
            self.waited = self.waited.min(waited.unwrap_or(Cost::UNLIMITED));
            (self.score, self.count) = (label.score(), self.count + 1);
        }
        is_better
    }
}

/// A search for the route of least charge plus penalty, among those that arrive in time.
pub struct ParetoSearch<B, P> {
    pub budget: Budget,
    pub ends: [Cell; 2],
    /// The last moment to arrive.
    pub limit: Cost,
    /// What a route has to beat.
    pub ceiling: Cost,
    /// On the time to the goal.
    pub heuristic: B,
    /// For entering a cell.
    pub penalty: P,
}

impl<B: Heuristic, P: Fn(Cell) -> Cost> ParetoSearch<B, P> {
    /// The route's cells, both ends included, and how many arrivals were expanded.
    pub(super) fn run(mut self, graph: &impl Graph) -> (Option<Vec<Cell>>, usize) {
        let (budget, [start, goal]) = (self.budget, self.ends);
        let has_one_turn = self.limit <= budget.end_of(0);
        let mut labels = vec![Label {
            cell: start,
            balance: budget.held,
            charged: Cost::ZERO,
            penalty: Cost::ZERO,
            heading: None,
            bends: 0,
            parent: None,
        }];
        let mut open = BinaryHeap::from([Reverse((Cost::ZERO, Cost::ZERO, 0, 0))]);
        let (mut expanded, mut best, mut work) = (HashMap::new(), None, 0);
        while let Some(Reverse((.., index))) = open.pop() {
            let label = labels[index];
            let may_wait = label.cell == start || graph.may_stop(label.cell);
            let here = expanded.entry(label.cell).or_insert(Expanded::NONE);
            let most = if label.balance.turn == 0 { MAX_ARRIVALS } else { MAX_LATER_ARRIVALS };
            let is_full = here.count >= most && label.cell != goal;
            if is_full || !here.add(&label, may_wait.then_some(budget.full)) {
                continue;
            }
            work += 1;
            if label.cell == goal {
                if label.charged + label.penalty < self.ceiling {
                    (best, self.ceiling) = (Some(index), label.charged + label.penalty);
                }
                continue;
            }
            let later = budget.refill(label.balance).filter(|_| may_wait && !has_one_turn);
            graph.edges(label.cell, Flow::Outward, None, |edge| {
                // A walker goes as far as it can in each turn.
                let must_wait =
                    budget.pay(label.balance, edge.toll).is_none() || !graph.may_stop(edge.cell);
                for mut balance in [label.balance].into_iter().chain(later.filter(|_| must_wait)) {
                    let Some(charge) = budget.charge(&mut balance, edge.toll) else { continue };
                    let next = Label {
                        cell: edge.cell,
                        balance,
                        charged: label.charged + charge,
                        penalty: label.penalty + (self.penalty)(edge.cell),
                        heading: edge.direction,
                        bends: label.bends + u32::from(edge.direction != label.heading),
                        parent: Some(index),
                    };
                    let left = self.heuristic.at(edge.cell);
                    let arrival = budget.time(balance) + left;
                    if arrival <= self.limit && next.charged + next.penalty + left < self.ceiling {
                        open.push(Reverse((arrival, next.score(), next.bends, labels.len())));
                        labels.push(next);
                    }
                }
            });
        }
        let cells = best.map(|last| {
            let path = std::iter::successors(Some(last), |&index| labels[index].parent);
            let mut cells: Vec<_> = path.map(|index| labels[index].cell).collect();
            cells.reverse();
            cells
        });
        (cells, work)
    }
}
