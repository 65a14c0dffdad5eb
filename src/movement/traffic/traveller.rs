//! One unit of a chain, and the ways that it could go.

use bevy::prelude::*;

use super::{Horizon, Makeup, Oncoming, Sight, busy::Busy};
use crate::{
    board::Place,
    movement::{Order, Speed},
    pathfinder::{Outlook, Route, RouteError, RouteStep},
    rules::{Manner, Others, on_ground},
    search::{Cell, Cheapest, Cost, Flow, GridBound, Ground, Searcher, Way},
};

/// A unit at rest.
pub(super) struct Traveller<'a> {
    pub unit: Entity,
    /// An idle unit has none.
    pub order: Option<&'a Order>,
    pub steps: &'a [RouteStep],
    pub speed: Speed,
    pub outlook: Outlook<'a>,
    /// The same with no fog, where there is any.
    pub truth: Option<Box<Outlook<'a>>>,
}

/// Which steps a unit will consider.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Latitude {
    /// Those that lose less than waiting for one step would.
    Onward,
    Any,
}

impl Traveller<'_> {
    pub fn place(&self) -> Place {
        self.outlook.place(self.outlook.origin)
    }

    /// Where it means to end up.
    pub fn goal(&self) -> Place {
        self.steps.last().map_or(self.place(), |step| step.to)
    }

    pub fn next(&self) -> Option<Place> {
        Some(self.steps.first()?.to)
    }

    pub fn soon_enters(&self, place: Place) -> bool {
        let cells = self.steps.iter().take(3).filter_map(|step| self.outlook.cell(step.to));
        cells.flat_map(|cell| self.outlook.places_under(cell)).any(|under| under == place)
    }

    /// Whether it is right behind another of its group, whose way it soon shares.
    pub fn follows_in_file(&self, leader: &Self) -> bool {
        const SOON: usize = 3;
        let [group, its] = [self, leader].map(|unit| unit.order.and_then(Order::group));
        let is_shared = |its: &RouteStep| {
            self.steps.iter().skip(1).take(SOON + 1).any(|step| step.to == its.to)
        };
        group.is_some()
            && group == its
            && self.next() == Some(leader.place())
            && leader.steps.iter().take(SOON).any(is_shared)
            && !leader.soon_enters(self.place())
    }

    /// The tiles that a step onto a cell would add to those under it.
    pub fn newly_covered(&self, cell: Cell) -> impl Iterator<Item = Place> {
        let under = |cell| self.outlook.places_under(cell);
        under(cell).filter(move |&place| under(self.outlook.origin).all(|at| at != place))
    }

    pub fn has_a_free_exit(&self) -> bool {
        let is_free = |cell| self.outlook.in_the_way(cell).is_empty();
        self.outlook.exits(self.outlook.origin).into_iter().any(is_free)
    }

    /// How many of its steps another way replaces. That way rejoins the route in this turn, on a
    /// tile that is open, and skips no waypoint.
    pub fn window(&self, most: usize) -> usize {
        let waypoint = self.order.and_then(Order::next_waypoint);
        let steps = self.steps.iter().take(most).take_while(|step| step.turn == 1);
        let end = steps.clone().position(|step| Some(step.to) == waypoint);
        let steps = &self.steps[..end.map_or(steps.count(), |end| end + 1)];
        let is_open = |step: &RouteStep| {
            self.outlook.cell(step.to).is_some_and(|cell| self.outlook.may_cross(cell))
        };
        steps.iter().rposition(is_open).map_or(0, |last| last + 1)
    }

    /// Whether most of the tiles just ahead are held, on a map whose roads draw everyone together.
    /// On even ground, lanes form by themselves.
    pub fn faces_a_throng(&self) -> bool {
        const AHEAD: usize = 8;
        let is_held = |&cell: &Cell| {
            let (floor, cell) = self.outlook.find(cell);
            floor.profile.squares[cell.index()].is_held()
                && self.outlook.crowd.met(floor, cell).next().is_some()
        };
        let cells = self.steps.iter().take(AHEAD).filter_map(|step| self.outlook.cell(step.to));
        self.outlook.has_roads() && cells.filter(is_held).count() > AHEAD / 2
    }

    /// The horizon's window, or as many more steps as lead out of a throng, if it can go round that.
    pub fn past_the_throng(&self, horizon: Horizon) -> usize {
        /// Far enough to go round a lake whose causeway is choked.
        const FURTHEST: usize = 80;
        const FREE_STEPS: usize = 3;
        let is_shunned = |cell| horizon.shuns(&self.outlook, cell);
        let window = horizon.window;
        let ends_in_it = |&count: &usize| {
            let mut last = self.steps.iter().take(count).rev().take(FREE_STEPS);
            last.any(|step| self.outlook.cell(step.to).is_some_and(is_shunned))
        };
        if ends_in_it(&window)
            && !self.outlook.exits(self.outlook.origin).into_iter().all(is_shunned)
        {
            (window..FURTHEST).find(|count| !ends_in_it(count)).unwrap_or(FURTHEST)
        } else {
            window
        }
    }

    /// Each way to the end of the window, for each first step.
    pub fn ways(
        &mut self,
        window: usize,
        latitude: Latitude,
        (searcher, oncoming, horizon): (&mut Searcher, &Oncoming, Horizon),
    ) -> Vec<Way> {
        /// No way is worth taking that costs this many times the present one.
        const DEAREST: u64 = 8;
        /// A unit in a throng is worth a detour of this many steps.
        const JOSTLE: u64 = 3;
        let steps = &self.steps[..window];
        let goal = steps.last().map_or(Some(self.outlook.origin), |end| self.outlook.cell(end.to));
        let Some(goal) = goal.filter(|_| window > 0 || self.steps.is_empty()) else {
            return Vec::new();
        };
        if self.outlook.has_penalties() {
            self.outlook.manner = Manner::WeighingPenalties;
        }
        let (scene, origin, speed) = (&self.outlook.scene, self.outlook.origin, self.speed);
        let (topology, is_thronged) = (&scene.floors[0].topology, horizon.sight == Sight::Throng);
        let least = if is_thronged { scene.cheapest_off_road() } else { Cheapest::default() };
        let diagonals = topology.compass(origin).diagonals();
        let forbids = |ends| !self.is_fit_for_a_sidestep(steps, ends);
        let has_surprises = horizon.makeup == Makeup::Mixed
            || self.truth.is_some()
            || scene.floors.iter().any(|floor| floor.edges.is_some());
        let forbids = has_surprises.then_some(&forbids as &dyn Fn(_) -> _);
        let ways = on_ground!(scene, |ground| {
            let jostle =
                Cost(dearest(ground, origin, Flow::Outward).max(least.straight).0 * JOSTLE);
            let busy = Busy {
                ground,
                scene,
                oncoming,
                horizon,
                speed,
                jostle,
                least,
                diagonals,
                goal,
                forbids,
            };
            let [out, back] =
                [Flow::Outward, Flow::Inward].map(|flow| dearest(&busy, origin, flow));
            let slack = match (latitude, steps.first()) {
                (Latitude::Onward, Some(step)) => step.cost - Cost(1),
                _ => out + back,
            };
            let present: Cost = steps.iter().map(|step| step.cost).sum();
            let limit = Cost((present + out).0.saturating_mul(DEAREST));
            let bound = match is_thronged {
                true => GridBound::new(topology, origin, least),
                false => scene.bound(origin, limit),
            };
            searcher.ways(&busy, [origin, goal], [limit, slack], bound)
        });
        self.outlook.manner = Manner::Walking;
        ways
    }

    /// The player did not choose a sidestep, so it springs no ambush, opens no door, and finds no
    /// unexplored tile other than it was thought to be. The unit's own steps can do all of those.
    fn is_fit_for_a_sidestep(&self, own: &[RouteStep], [from, to]: [Cell; 2]) -> bool {
        let outlook = &self.outlook;
        let mut own_tiles = [self.place()].into_iter().chain(own.iter().map(|step| step.to));
        let index = own_tiles.clone().position(|tile| tile == outlook.place(to));
        let before = index.and_then(|index| own_tiles.nth(index.checked_sub(1)?));
        let is_safe = || outlook.lurking_on(to).is_empty() && outlook.lurking_beside(to).is_empty();
        let is_as_it_seems = || {
            let toll =
                |it: &Outlook| Some(it.step(from, to).ok().filter(|it| it.doors.is_empty())?.toll);
            let seen = toll(outlook);
            seen.is_some() && self.truth.as_ref().is_none_or(|truth| toll(truth) == seen)
        };
        before == Some(outlook.place(from)) || (index.is_some() || is_safe()) && is_as_it_seems()
    }

    fn begins_with(&self, window: usize, way: &Way) -> bool {
        let places = way.cells.iter().map(|&cell| self.outlook.place(cell));
        places.eq(self.steps[..window].iter().map(|step| step.to))
    }

    /// Whether the unit can pay for a way now, and still carry out its order. Unless it has to get out
    /// of another's way, it waits rather than pay more.
    pub fn can_afford(&mut self, window: usize, way: &Way, latitude: Latitude) -> bool {
        if self.outlook.budget.is_none() || self.begins_with(window, way) {
            return true;
        }
        let Some((_, route)) = self.detour(window, way) else { return false };
        let (sidesteps, rest) = route.steps().split_at(way.cells.len().min(route.steps().len()));
        let cost = |steps: &[RouteStep]| steps.iter().map(|step| step.cost).sum::<Cost>();
        match latitude {
            Latitude::Any => sidesteps.first().is_some_and(|step| step.turn == 1),
            Latitude::Onward => {
                sidesteps.iter().all(|step| step.turn == 1)
                    && cost(sidesteps) <= cost(&self.steps[..window])
                    && rest == &self.steps[window..]
            }
        }
    }

    /// How many steps of its route a way replaces and with what, unless the route begins with it anyway.
    pub fn detour(&mut self, window: usize, way: &Way) -> Option<(usize, Route)> {
        if self.begins_with(window, way) {
            return None;
        } else if self.outlook.budget.is_none() {
            return Some((window, self.outlook.follow_part(way.cells.iter().copied()).ok()?));
        }
        // What the way costs can move the end of every turn.
        let rest = self.steps[window..].iter().filter_map(|step| self.outlook.cell(step.to));
        let cells: Vec<_> = way.cells.iter().copied().chain(rest).collect();
        let mut route = self.outlook.follow(cells.iter().copied());
        // A unit further on may have gone by then.
        if let Err(RouteError::Blocked(_)) = route {
            let others = std::mem::replace(&mut self.outlook.crowd.others, Others::Ignored);
            route = self.outlook.follow(cells);
            self.outlook.crowd.others = others;
        }
        Some((self.steps.len(), route.ok()?))
    }
}

fn dearest(ground: &impl Ground, cell: Cell, flow: Flow) -> Cost {
    let mut most = Cost::ZERO;
    ground.edges(cell, flow, None, |edge| most = most.max(edge.toll.cost));
    most
}
