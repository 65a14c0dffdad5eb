//! What other units add to the price of a way round.

use super::{Horizon, Makeup, Oncoming, Sight, oncoming::Signals};
use crate::{
    movement::Speed,
    rules::Scene,
    search::{Cell, Cheapest, Cost, Direction, Edge, Flow, Ground},
};

/// A ground on which steps are dearer where they would meet other units.
pub(super) struct Busy<'a, G> {
    pub ground: &'a G,
    pub scene: &'a Scene<'a>,
    pub oncoming: &'a Oncoming,
    pub horizon: Horizon,
    pub speed: Speed,
    /// What it costs to get past a unit in a throng.
    pub jostle: Cost,
    /// No step costs less, so that a search need not allow for a road that it may yet find.
    pub least: Cheapest,
    /// A bit for each direction that is a diagonal.
    pub diagonals: u8,
    /// The one cell where a step may end the turn.
    pub goal: Cell,
    /// Whether a step from one cell to another is ruled out, where any can be.
    pub forbids: Option<&'a dyn Fn([Cell; 2]) -> bool>,
}

impl Horizon {
    /// Whether a cell is one to keep away from.
    #[inline(always)]
    pub(super) fn shuns(self, scene: &Scene, cell: Cell) -> bool {
        let (floor, here) = scene.find(cell);
        self.sight == Sight::Throng
            && floor.profile.squares[here.index()].is_held()
            && cell != scene.origin
            && (self.makeup == Makeup::Uniform || scene.crowd.met(floor, here).next().is_some())
    }
}

impl<G: Ground> Ground for Busy<'_, G> {
    fn cell_count(&self) -> usize {
        self.ground.cell_count()
    }

    #[inline(always)]
    fn edges(
        &self,
        cell: Cell,
        flow: Flow,
        arrival: Option<Direction>,
        mut visit: impl FnMut(Edge),
    ) {
        let jostle = |cell| Cost(self.jostle.0 * u64::from(self.horizon.shuns(self.scene, cell)));
        let inward_jostle = (flow == Flow::Inward).then(|| jostle(cell));
        // Signals make a price depend on where the step began.
        let has_signals = !self.oncoming.is_empty();
        let signals = |cell| match has_signals {
            true => self.oncoming.onto(self.scene.place(cell)),
            false => Signals::NONE,
        };
        let inward_signals = (flow == Flow::Inward).then(|| signals(cell));
        self.ground.edges(
            cell,
            flow,
            arrival.filter(|_| !has_signals),
            #[inline(always)]
            |mut edge| {
                let ends =
                    if flow == Flow::Outward { [cell, edge.cell] } else { [edge.cell, cell] };
                let is_diagonal = edge.direction.is_some_and(|way| way.bit() & self.diagonals != 0);
                let least = if is_diagonal { self.least.diagonal } else { self.least.straight };
                let mut cost = edge.toll.cost.max(least);
                let signals = inward_signals.unwrap_or_else(|| signals(edge.cell));
                if !signals.is_empty() {
                    let (me, from) = ((self.speed, self.horizon.makeup), self.scene.place(ends[0]));
                    cost = Cost(cost.0 * (10 + signals.delay(self.scene, me, from)) / 10);
                }
                cost = cost + inward_jostle.unwrap_or_else(|| jostle(edge.cell));
                edge.toll.cost = cost.min(Cost::MAX_STEP);
                if (!edge.toll.ends_turn || ends[1] == self.goal)
                    && !self.forbids.is_some_and(|forbids| forbids(ends))
                {
                    visit(edge);
                }
            },
        );
    }

    fn may_stop(&self, cell: Cell) -> bool {
        self.ground.may_stop(cell)
    }

    fn directness(&self, from: Cell, direction: Direction, goal: Cell) -> i64 {
        self.ground.directness(from, direction, goal)
    }
}
