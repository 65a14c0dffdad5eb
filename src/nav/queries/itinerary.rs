//! Turns a list of tiles into a [`Route`]: what each step is charged, and in which turn.

use bevy::prelude::*;

use super::{
    route::{Route, RouteStep},
    router::Router,
};
use crate::{
    model::{Goal, Place, RouteError},
    nav::{
        rules::{Obstacle, on_graph},
        search::{Balance, Budget, Cell, Flow, Graph, PathNode},
    },
};

impl Router<'_> {
    /// The route from the origin through `cells`.
    pub fn follow(&self, cells: impl IntoIterator<Item = Cell>) -> Result<Route, RouteError> {
        Ok(self.price(cells)?.0)
    }

    pub fn follow_goals(&self, tiles: impl IntoIterator<Item = Goal>) -> Result<Route, RouteError> {
        let cells: Result<Vec<_>, _> = tiles.into_iter().map(|tile| self.goal(tile)).collect();
        self.follow(cells?)
    }

    /// Like [`Self::follow`], for steps that others come after: they need not end on a free
    /// tile, and each costs its price, whatever it does to the turn.
    pub fn follow_part(&self, cells: impl IntoIterator<Item = Cell>) -> Result<Route, RouteError> {
        let mut path = self.tolls(cells)?;
        path.iter_mut().for_each(|node| node.toll.ends_turn = false);
        Ok(self.schedule(&path, None)?.0)
    }

    /// Like [`Self::follow`], for a route that was found with no regard to units or points.
    pub fn recheck(&self, route: Route) -> Result<Route, RouteError> {
        let (floor, concerns) = (&self.floors[0], self.concerns());
        let is_open = |step: &RouteStep| {
            floor
                .grid
                .cell(step.to.tile)
                .is_some_and(|cell| !floor.occupancy.has(cell, concerns) || self.may_cross(cell))
        };
        // Pricing it again takes longer than finding it did.
        if self.budget.is_none()
            && self.terrain_graph().is_some()
            && route.steps().iter().all(is_open)
        {
            return Ok(route);
        }
        self.follow(route.steps().iter().filter_map(|step| self.cell(step.to)))
    }

    fn tolls(&self, cells: impl IntoIterator<Item = Cell>) -> Result<Vec<PathNode>, RouteError> {
        let mut path = vec![PathNode::new(self.origin, default())];
        let mut opened = Vec::new();
        let mut from = self.origin;
        for to in cells {
            if to == from {
                continue;
            }
            let mut step = self.step(from, to).map_err(|obstacle| self.step_error(to, obstacle))?;
            for (door, cost) in step.doors {
                if opened.contains(&door) {
                    step.toll.cost = step.toll.cost - cost;
                }
                opened.push(door);
            }
            path.push(PathNode::new(to, step.toll));
            from = to;
        }
        Ok(path)
    }

    pub(super) fn price(
        &self,
        cells: impl IntoIterator<Item = Cell>,
    ) -> Result<(Route, Balance), RouteError> {
        let path = self.tolls(cells)?;
        if let [_, .., last] = path[..] {
            self.check_stop(last.cell).map_err(|obstacle| self.step_error(last.cell, obstacle))?;
        }
        let (route, balance) = self.schedule(&path, self.budget)?;
        let (budget, limit) = self.clock(u32::MAX);
        if budget.time(balance) <= limit {
            Ok((route, balance))
        } else {
            Err(RouteError::LimitReached)
        }
    }

    /// Whether a mover with no points can still take each step of a route at its price. Nearly every edit
    /// is somewhere else, and this finds that out far sooner than pricing the route again would.
    pub fn is_unchanged(&self, route: &Route) -> bool {
        let mut from = self.origin;
        on_graph!(&self.agent, |graph| route.steps().iter().all(|step| {
            let Some(to) = self.cell(step.to) else { return false };
            let mut is_there = false;
            graph.edges(std::mem::replace(&mut from, to), Flow::Outward, None, |edge| {
                is_there |= edge.cell == to && edge.toll.cost == step.cost;
            });
            is_there
        }))
    }

    /// Whether a route to `end` enters the origin. Most steps are too early or too late to, and are not read.
    pub fn lies_on(&self, route: &Route, end: Place) -> bool {
        let (floor, here) = (&self.floors[0], self.place(self.origin));
        let least_steps = |place: Place| {
            let cell = self.cell(place).filter(|_| !self.has_shortcuts());
            cell.map_or(0, |cell| floor.topology.distance(cell, self.origin) as usize)
        };
        let first = least_steps(route.start()).saturating_sub(1);
        let last = route.steps().len().saturating_sub(least_steps(end));
        route.steps().get(first..last).is_some_and(|steps| steps.iter().any(|step| step.to == here))
    }

    /// Why a step onto a cell is not possible.
    pub fn step_error(&self, to: Cell, obstacle: Obstacle) -> RouteError {
        match obstacle {
            Obstacle::Unit(unit) => RouteError::Blocked(unit),
            Obstacle::Terrain => RouteError::StepForbidden(self.place(to)),
            Obstacle::Distance => RouteError::NotANeighbor(self.place(to)),
        }
    }

    /// Spreads a path over turns, going as far as it can in each, and gives the balance at its end.
    pub(super) fn schedule(
        &self,
        path: &[PathNode],
        budget: Option<Budget>,
    ) -> Result<(Route, Balance), RouteError> {
        let mut steps = Vec::with_capacity(path.len() - 1);
        let (payer, mut balance) =
            budget.map_or((Budget::ENDLESS, Budget::ENDLESS.held), |budget| (budget, budget.held));
        // Steps through allies are taken in one go, so the turn can end only between such segments.
        for segment in
            path[1..].split_inclusive(|node| budget.is_none() || self.check_stop(node.cell).is_ok())
        {
            if payer.pay_all(balance, segment.iter().map(|node| node.toll)).is_none() {
                balance = payer.refill(balance).ok_or(RouteError::OverBudget)?;
            }
            for node in segment {
                let cost = payer.charge(&mut balance, node.toll).ok_or(RouteError::OverBudget)?;
                steps.push(RouteStep { to: self.place(node.cell), cost, turn: balance.turn + 1 });
            }
        }
        Ok((Route::new(self.place(path[0].cell), steps, budget.map(|_| balance.left)), balance))
    }
}
