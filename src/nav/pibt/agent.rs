//! One unit of a chain, and the ways that it could go.

use bevy::prelude::*;

use super::{
    congestion::CongestionGraph,
    look_ahead::{Awareness, LookAhead},
    oncoming::Oncoming,
    walker::Walker,
};
use crate::{
    model::{Cost, Place, RouteError, Speed},
    nav::{
        queries::{Route, RouteStep, Router},
        rules::{Others, StepKind, on_graph},
        search::{Alternative, Cell, Cheapest, Flow, Graph, GridHeuristic, Searcher},
    },
};

/// A unit at rest.
pub(super) struct PibtAgent<'a> {
    pub unit: Entity,
    /// An idle unit has none.
    pub order: Option<Walker<'a>>,
    pub steps: &'a [RouteStep],
    pub speed: Speed,
    pub router: Router<'a>,
    /// The same with no fog, where there is any.
    pub truth: Option<Box<Router<'a>>>,
}

/// Which steps a unit will consider.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detours {
    /// Those that lose less than waiting for one step would.
    Onward,
    Any,
}

impl PibtAgent<'_> {
    pub fn place(&self) -> Place {
        self.router.place(self.router.origin)
    }

    /// Where it means to end up.
    pub fn goal(&self) -> Place {
        self.steps.last().map_or(self.place(), |step| step.to)
    }

    pub fn next(&self) -> Option<Place> {
        Some(self.steps.first()?.to)
    }

    pub fn soon_enters(&self, place: Place) -> bool {
        let cells = self.steps.iter().take(3).filter_map(|step| self.router.cell(step.to));
        cells.flat_map(|cell| self.router.places_under(cell)).any(|under| under == place)
    }

    /// Whether it is right behind another of its group, whose way it soon shares.
    pub fn follows_in_file(&self, leader: &Self) -> bool {
        const SOON: usize = 3;
        let [group, its] = [self, leader].map(|unit| unit.order?.group);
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
        let under = |cell| self.router.places_under(cell);
        under(cell).filter(move |&place| under(self.router.origin).all(|at| at != place))
    }

    pub fn has_a_free_exit(&self) -> bool {
        let is_free = |cell| self.router.in_the_way(cell).is_empty();
        self.router.exits(self.router.origin).into_iter().any(is_free)
    }

    /// How many of its steps another way replaces. That way rejoins the route in this turn, on a
    /// tile that is open, and skips no waypoint.
    pub fn window(&self, most: usize) -> usize {
        let waypoint = self.order.and_then(|it| it.waypoint);
        let steps = self.steps.iter().take(most).take_while(|step| step.turn == 1);
        let end = steps.clone().position(|step| Some(step.to) == waypoint);
        let steps = &self.steps[..end.map_or(steps.count(), |end| end + 1)];
        let is_open = |step: &RouteStep| {
            self.router.cell(step.to).is_some_and(|cell| self.router.may_cross(cell))
        };
        steps.iter().rposition(is_open).map_or(0, |last| last + 1)
    }

    /// Whether most of the tiles just ahead are held, on a map whose roads draw everyone together.
    /// On even ground, lanes form by themselves.
    pub fn faces_a_dense_crowd(&self) -> bool {
        const AHEAD: usize = 8;
        let is_held = |&cell: &Cell| self.router.meets_a_unit(cell);
        let cells = self.steps.iter().take(AHEAD).filter_map(|step| self.router.cell(step.to));
        self.router.has_roads() && cells.filter(is_held).count() > AHEAD / 2
    }

    /// The usual window, or as many more steps as lead out of a dense crowd, if it can go round that.
    pub fn past_the_dense_crowd(&self, look_ahead: LookAhead) -> usize {
        /// Far enough to go round a lake whose causeway is choked.
        const FURTHEST: usize = 80;
        const FREE_STEPS: usize = 3;
        let is_crowded = |cell| look_ahead.keeps_away_from(&self.router, cell);
        let window = look_ahead.window;
        let ends_in_it = |&count: &usize| {
            let mut last = self.steps.iter().take(count).rev().take(FREE_STEPS);
            last.any(|step| self.router.cell(step.to).is_some_and(is_crowded))
        };
        if ends_in_it(&window) && !self.router.exits(self.router.origin).into_iter().all(is_crowded)
        {
            (window..FURTHEST).find(|count| !ends_in_it(count)).unwrap_or(FURTHEST)
        } else {
            window
        }
    }

    /// Each way to the end of the window, for each first step.
    pub fn ways(
        &self,
        window: usize,
        detours: Detours,
        (searcher, oncoming, look_ahead): (&mut Searcher, &Oncoming, LookAhead),
    ) -> Vec<Alternative> {
        /// No way is worth taking that costs this many times the present one.
        const MOST_EXPENSIVE: u64 = 8;
        /// A unit in a dense crowd is worth a detour of this many steps.
        const CROWDING: u64 = 3;
        let steps = &self.steps[..window];
        let goal = steps.last().map_or(Some(self.router.origin), |end| self.router.cell(end.to));
        let Some(goal) = goal.filter(|_| window > 0 || self.steps.is_empty()) else {
            return Vec::new();
        };
        let weighing = self
            .router
            .has_penalties()
            .then(|| self.router.with(|it| it.step_kind = StepKind::WeighingPenalties));
        let (agent, origin, speed) =
            (&weighing.as_ref().unwrap_or(&self.router).agent, self.router.origin, self.speed);
        let (topology, is_dense) =
            (&agent.floors[0].topology, look_ahead.awareness == Awareness::DenseCrowd);
        let least = if is_dense { agent.cheapest_off_road() } else { Cheapest::default() };
        let diagonals = topology.compass(origin).diagonals();
        let forbids = |ends| !self.is_fit_for_a_sidestep(steps, ends);
        let has_surprises = !agent.has_only_plain_units
            || self.truth.is_some()
            || agent.floors.iter().any(|floor| floor.edges.is_some());
        let forbids = has_surprises.then_some(&forbids as &dyn Fn(_) -> _);
        on_graph!(agent, |graph| {
            let crowding =
                Cost(costliest(graph, origin, Flow::Outward).max(least.straight).0 * CROWDING);
            let congested = CongestionGraph {
                graph,
                agent,
                oncoming,
                look_ahead,
                speed,
                crowding,
                least,
                diagonals,
                goal,
                forbids,
            };
            let [out, back] =
                [Flow::Outward, Flow::Inward].map(|flow| costliest(&congested, origin, flow));
            let slack = match (detours, steps.first()) {
                (Detours::Onward, Some(step)) => step.cost - Cost(1),
                _ => out + back,
            };
            let present: Cost = steps.iter().map(|step| step.cost).sum();
            let limit = Cost((present + out).0.saturating_mul(MOST_EXPENSIVE));
            let heuristic = match is_dense {
                true => GridHeuristic::new(topology, origin, least),
                false => agent.heuristic(origin, limit),
            };
            searcher.ways(&congested, [origin, goal], [limit, slack], heuristic)
        })
    }

    /// The player did not choose a sidestep, so it springs no ambush, opens no door, and finds no
    /// unexplored tile other than it was thought to be. The unit's own steps can do all of those.
    fn is_fit_for_a_sidestep(&self, own: &[RouteStep], [from, to]: [Cell; 2]) -> bool {
        let router = &self.router;
        let mut own_tiles = [self.place()].into_iter().chain(own.iter().map(|step| step.to));
        let index = own_tiles.clone().position(|tile| tile == router.place(to));
        let before = index.and_then(|index| own_tiles.nth(index.checked_sub(1)?));
        let is_safe = || router.hidden_on(to).is_empty() && router.ambushers_beside(to).is_empty();
        let is_as_it_seems = || {
            let toll =
                |it: &Router| Some(it.step(from, to).ok().filter(|it| it.doors.is_empty())?.toll);
            let seen = toll(router);
            seen.is_some() && self.truth.as_ref().is_none_or(|truth| toll(truth) == seen)
        };
        before == Some(router.place(from)) || (index.is_some() || is_safe()) && is_as_it_seems()
    }

    fn begins_with(&self, window: usize, way: &Alternative) -> bool {
        let places = way.cells.iter().map(|&cell| self.router.place(cell));
        places.eq(self.steps[..window].iter().map(|step| step.to))
    }

    /// Whether the unit can pay for a way now, and still carry out its order. Unless it has to get out
    /// of another's way, it waits rather than pay more.
    pub fn can_afford(&self, window: usize, way: &Alternative, detours: Detours) -> bool {
        if self.router.budget.is_none() || self.begins_with(window, way) {
            return true;
        }
        let Some((_, route)) = self.detour(window, way) else { return false };
        let (sidesteps, rest) = route.steps().split_at(way.cells.len().min(route.steps().len()));
        let cost = |steps: &[RouteStep]| steps.iter().map(|step| step.cost).sum::<Cost>();
        match detours {
            Detours::Any => sidesteps.first().is_some_and(|step| step.turn == 1),
            Detours::Onward => {
                sidesteps.iter().all(|step| step.turn == 1)
                    && cost(sidesteps) <= cost(&self.steps[..window])
                    && rest == &self.steps[window..]
            }
        }
    }

    /// How many steps of its route a way replaces and with what, unless the route begins with it anyway.
    pub fn detour(&self, window: usize, way: &Alternative) -> Option<(usize, Route)> {
        if self.begins_with(window, way) {
            return None;
        } else if self.router.budget.is_none() {
            return Some((window, self.router.follow_part(way.cells.iter().copied()).ok()?));
        }
        // What the way costs can move the end of every turn.
        let rest = self.steps[window..].iter().filter_map(|step| self.router.cell(step.to));
        let cells: Vec<_> = way.cells.iter().copied().chain(rest).collect();
        let mut route = self.router.follow(cells.iter().copied());
        // A unit further on may have gone by then.
        if let Err(RouteError::Blocked(_)) = route {
            route = self.router.among(Others::Ignored).follow(cells);
        }
        Some((self.steps.len(), route.ok()?))
    }
}

fn costliest(graph: &impl Graph, cell: Cell, flow: Flow) -> Cost {
    let mut most = Cost::ZERO;
    graph.edges(cell, flow, None, |edge| most = most.max(edge.toll.cost));
    most
}
