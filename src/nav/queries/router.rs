use bevy::prelude::*;

use crate::{
    model::{Alliances, Cost, Goal, Place, RouteError},
    nav::{
        rules::{AgentGraph, Algorithm, Obstacle, Others, Search},
        search::{Budget, Cell},
        world::NavWorld,
    },
};

/// The unit that an error names, when units close every route.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blame {
    /// The first on the route that crosses the fewest units. If both ends are shut in, finding it
    /// takes a search of the whole map.
    Unavoidable,
    /// The first on the route that ignores them.
    FirstMet,
}

/// A unit's graph, with how far to search it.
#[derive(Clone, Deref, DerefMut)]
pub struct Router<'a> {
    #[deref]
    pub agent: AgentGraph<'a>,
    pub(super) limit: Cost,
    turns: Option<u32>,
    /// The unit has `OneTurnOrders`, and the search does not say how many turns.
    pub(super) has_one_turn: bool,
    pub(super) algorithm: Algorithm,
    pub blame: Blame,
}

impl<'a> Router<'a> {
    #[inline]
    pub fn new(
        world: &'a NavWorld,
        alliances: &'a Alliances,
        search: Search<'a>,
    ) -> Result<Self, RouteError> {
        let Search { unit, limit, turns, algorithm, .. } = search;
        let has_one_turn =
            turns.is_none() && unit.and_then(|it| world.unit(it)).is_some_and(|it| it.has_one_turn);
        let agent = AgentGraph::new(world, alliances, &search)?;
        Ok(Self { agent, limit, turns, has_one_turn, algorithm, blame: Blame::Unavoidable })
    }

    /// A copy with other options. A router is never changed once it is made.
    pub fn with(&self, options: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        options(&mut copy);
        copy
    }

    /// A copy with another rule for which units are in the way.
    pub fn among(&self, others: Others) -> Self {
        self.with(|it| it.crowd.others = others)
    }

    pub fn goal(&self, goal: Goal) -> Result<Cell, RouteError> {
        let board = goal.board.unwrap_or(self.floors[0].board);
        self.floor(board).filter(|floor| self.floors.is_known(floor)).ok_or(RouteError::CutOff)?;
        self.cell(Place::new(board, goal.tile)).ok_or(RouteError::GoalOffMap(goal.tile))
    }

    /// A goal that the mover could stop on.
    pub fn open_goal(&self, goal: Goal) -> Result<Cell, RouteError> {
        let goal = self.goal(goal)?;
        match self.check_stop(goal) {
            Err(Obstacle::Unit(unit)) if goal != self.origin => Err(RouteError::Blocked(unit)),
            Err(_) if goal != self.origin => Err(RouteError::GoalImpassable),
            _ => Ok(goal),
        }
    }

    /// How many turns a route may take.
    pub(super) fn turns(&self) -> Option<u32> {
        self.turns.or(self.has_one_turn.then_some(1))
    }

    /// How the mover pays, and the time at which a search stops unless told how many turns it has.
    pub(super) fn clock(&self, default_turns: u32) -> (Budget, Cost) {
        match self.budget {
            Some(budget) => {
                let last_turn = self.turns().unwrap_or(default_turns).saturating_sub(1);
                (budget, budget.end_of(last_turn).min(budget.after_spending(self.limit)))
            }
            None => (Budget::ENDLESS, self.limit.min(Budget::ENDLESS.end_of(0))),
        }
    }
}
