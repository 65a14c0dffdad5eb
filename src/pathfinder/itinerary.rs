//! Turns a list of tiles into a [`Route`]: what each step is charged, and in which turn.

use bevy::prelude::*;

use super::{Goal, Outlook, Route, RouteError, RouteStep};
use crate::{
    board::Place,
    rules::Obstacle,
    search::{Budget, Cell, Purse, Stride},
};

impl Outlook<'_> {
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
        let mut trail = self.tolls(cells)?;
        trail.iter_mut().for_each(|stride| stride.toll.ends_turn = false);
        Ok(self.schedule(&trail, None)?.0)
    }

    /// Like [`Self::follow`], for a route that was found with no regard to units or points.
    pub fn recheck(&self, route: Route) -> Result<Route, RouteError> {
        let (floor, heed) = (&self.floors[0], self.heed());
        let is_open = |step: &RouteStep| {
            floor.grid.cell(step.to.tile).is_some_and(|cell| {
                !floor.profile.squares[cell.index()].concerns(heed) || self.may_cross(cell)
            })
        };
        // Pricing it again takes longer than finding it did.
        if self.budget.is_none() && !self.has_rules() && route.steps().iter().all(is_open) {
            return Ok(route);
        }
        self.follow(route.steps().iter().filter_map(|step| self.cell(step.to)))
    }

    fn tolls(&self, cells: impl IntoIterator<Item = Cell>) -> Result<Vec<Stride>, RouteError> {
        let mut trail = vec![Stride::new(self.origin, default())];
        let mut opened = Vec::new();
        let mut from = self.origin;
        for to in cells {
            if to == from {
                continue;
            }
            let mut step = self.step(from, to).map_err(|obstacle| self.snag(to, obstacle))?;
            for (door, cost) in step.doors {
                if opened.contains(&door) {
                    step.toll.cost = step.toll.cost - cost;
                }
                opened.push(door);
            }
            trail.push(Stride::new(to, step.toll));
            from = to;
        }
        Ok(trail)
    }

    pub(super) fn price(
        &self,
        cells: impl IntoIterator<Item = Cell>,
    ) -> Result<(Route, Purse), RouteError> {
        let trail = self.tolls(cells)?;
        if let [_, .., last] = trail[..] {
            self.check_stop(last.cell).map_err(|obstacle| self.snag(last.cell, obstacle))?;
        }
        let (route, purse) = self.schedule(&trail, self.budget)?;
        let (budget, limit) = self.clock(u32::MAX);
        if budget.time(purse) <= limit { Ok((route, purse)) } else { Err(RouteError::LimitReached) }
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
    pub fn snag(&self, to: Cell, obstacle: Obstacle) -> RouteError {
        match obstacle {
            Obstacle::Unit(unit) => RouteError::Blocked(unit),
            Obstacle::Terrain => RouteError::StepForbidden(self.place(to)),
            Obstacle::Distance => RouteError::NotANeighbor(self.place(to)),
        }
    }

    /// Spreads a trail over turns, going as far as it can in each, and gives the purse at its end.
    pub(super) fn schedule(
        &self,
        trail: &[Stride],
        budget: Option<Budget>,
    ) -> Result<(Route, Purse), RouteError> {
        let mut steps = Vec::with_capacity(trail.len() - 1);
        let (payer, mut purse) =
            budget.map_or((Budget::ENDLESS, Budget::ENDLESS.held), |budget| (budget, budget.held));
        // Steps through allies are taken in one go, so the turn can end only between such legs.
        for leg in trail[1..]
            .split_inclusive(|stride| budget.is_none() || self.check_stop(stride.cell).is_ok())
        {
            if payer.pay_all(purse, leg.iter().map(|stride| stride.toll)).is_none() {
                purse = payer.refill(purse).ok_or(RouteError::OverBudget)?;
            }
            for stride in leg {
                let cost = payer.charge(&mut purse, stride.toll).ok_or(RouteError::OverBudget)?;
                steps.push(RouteStep { to: self.place(stride.cell), cost, turn: purse.turn + 1 });
            }
        }
        Ok((Route::new(self.place(trail[0].cell), steps, budget.map(|_| purse.left)), purse))
    }
}
