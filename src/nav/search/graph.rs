//! All that the search knows of a game's rules.

use bevy::reflect::Reflect;

use super::topology::{Cell, Direction};
use crate::model::Cost;

/// What a step takes from the unit that makes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[type_path = "bevy_tactical_movement"]
pub struct Toll {
    /// The step's price.
    pub cost: Cost,
    /// Whether the step also takes every point that is left. A unit with no points ignores this.
    pub ends_turn: bool,
}

impl From<Cost> for Toll {
    #[inline]
    fn from(cost: Cost) -> Self {
        Self { cost, ends_turn: false }
    }
}

/// Whether a wave goes the way that the walker will.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// From the walker outwards.
    Outward,
    /// From the goal, against the walker's steps.
    Inward,
}

/// A step that the rules allow, seen from one of its ends.
#[derive(Clone, Copy)]
pub struct GraphEdge {
    /// The other end.
    pub cell: Cell,
    /// The way to the other end. A portal has none.
    pub direction: Option<Direction>,
    pub toll: Toll,
}

/// The world as one walker finds it. Every rule comes down to three things: what a step costs,
/// whether it ends the turn, and whether the walker may stop where it leads.
pub trait Graph {
    fn cell_count(&self) -> usize;

    /// No step costs less.
    fn least_price(&self) -> Cost {
        Cost::ZERO
    }

    /// Visits the steps out of a cell, or into it: clockwise from north, then portals.
    ///
    /// Given the way that a wave arrived, it may skip steps that cannot be the cheapest way on.
    fn edges(
        &self,
        cell: Cell,
        flow: Flow,
        arrival: Option<Direction>,
        visit: impl FnMut(GraphEdge),
    );

    fn may_stop(&self, cell: Cell) -> bool;

    /// How directly a step leads towards `goal`. Higher is more direct.
    fn directness(&self, from: Cell, direction: Direction, goal: Cell) -> i64;
}
