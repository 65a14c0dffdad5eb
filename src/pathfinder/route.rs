use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use crate::{
    board::Place,
    search::{Cost, Stride, Topology},
};

/// Where a route should end. A `TilePos` or a [`Place`] converts into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub struct Goal {
    /// The board, or `None` for the one that the route starts on.
    pub board: Option<Entity>,
    /// The tile.
    pub tile: TilePos,
}

impl From<TilePos> for Goal {
    fn from(tile: TilePos) -> Self {
        Self { board: None, tile }
    }
}

impl From<Place> for Goal {
    fn from(Place { board, tile }: Place) -> Self {
        Self { board: Some(board), tile }
    }
}

/// One step of a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub struct RouteStep {
    /// The tile that it enters.
    pub to: Place,
    /// What it costs.
    pub cost: Cost,
}

/// A way from one tile to another.
///
/// On a walking unit, it holds the steps that have not begun yet.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
pub struct Route {
    start: Place,
    steps: Vec<RouteStep>,
    begun: usize,
    cost: Cost,
}

impl Route {
    pub(crate) fn new(board: Entity, topology: &Topology, trail: &[Stride]) -> Self {
        let place = |stride: &Stride| Place::new(board, topology.tile(stride.cell).into());
        let steps = trail
            .array_windows()
            .map(|[from, to]| RouteStep { to: place(to), cost: to.spent - from.spent });
        Self::from_steps(place(&trail[0]), steps.collect())
    }

    pub(crate) fn from_steps(start: Place, steps: Vec<RouteStep>) -> Self {
        Self { start, cost: steps.iter().map(|step| step.cost).sum(), steps, begun: 0 }
    }

    /// Where the first step starts.
    pub fn start(&self) -> Place {
        self.start
    }

    /// Where the last step ends, or the start if there is none.
    pub fn end(&self) -> Place {
        self.steps().last().map_or(self.start, |step| step.to)
    }

    /// The steps, in order.
    pub fn steps(&self) -> &[RouteStep] {
        self.steps.get(self.begun..).unwrap_or_default()
    }

    /// The tiles that the steps enter, in order. The start is not among them.
    pub fn tiles(&self) -> impl DoubleEndedIterator<Item = TilePos> + ExactSizeIterator {
        self.steps().iter().map(|step| step.to.tile)
    }

    /// What all the steps cost.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    pub(crate) fn begin_step(&mut self) {
        if let Some(&step) = self.steps().first() {
            self.start = step.to;
            self.cost = self.cost - step.cost;
            self.begun += 1;
        }
    }
}

impl PartialEq for Route {
    fn eq(&self, other: &Self) -> bool {
        self.start == other.start && self.steps() == other.steps()
    }
}
