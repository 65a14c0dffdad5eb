use bevy::{
    ecs::{component::component_clone_ignore, entity::MapEntities},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use crate::{
    model::{Cost, Place},
    nav::search::{Cell, PathNode},
};

/// One step of a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[type_path = "bevy_tactical_movement"]
pub struct RouteStep {
    /// The tile that it enters.
    #[entities]
    pub to: Place,
    /// What it is charged: all the points left if it ends the turn or is taken on credit, and
    /// otherwise its price.
    pub cost: Cost,
    /// The turn in which it is taken. The present one is 1.
    pub turn: u32,
}

/// A way from one tile to another.
///
/// On a unit with an order, it holds the steps that the unit is not yet committed to.
#[derive(Component, Clone, Debug, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(storage = "SparseSet", clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Route {
    #[entities]
    start: Place,
    #[entities]
    steps: Vec<RouteStep>,
    begun: usize,
    cost: Cost,
    points_left: Option<Cost>,
    falls_short: bool,
}

impl Route {
    pub(crate) fn new(start: Place, steps: Vec<RouteStep>, points_left: Option<Cost>) -> Self {
        let cost = steps.iter().map(|step| step.cost).sum();
        Self { start, steps, begun: 0, cost, points_left, falls_short: false }
    }

    /// A path, for a unit with no points.
    pub(super) fn in_one_turn(path: &[PathNode], place: impl Fn(Cell) -> Place) -> Self {
        let step =
            |node: &PathNode| RouteStep { to: place(node.cell), cost: node.toll.cost, turn: 1 };
        Self::new(place(path[0].cell), path[1..].iter().map(step).collect(), None)
    }

    pub(crate) fn fallen_short(self) -> Self {
        Self { falls_short: true, ..self }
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

    /// The start, then each place that a step enters.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        std::iter::once(self.start).chain(self.steps().iter().map(|step| step.to))
    }

    /// What all the steps are charged.
    pub fn cost(&self) -> Cost {
        self.cost
    }

    /// The turn in which it arrives. The present one is 1.
    pub fn turns(&self) -> u32 {
        self.steps().last().map_or(1, |step| step.turn)
    }

    /// Where each turn ends, the goal last. The first is the start if no step is affordable now.
    pub fn stops(&self) -> impl Iterator<Item = Place> {
        let turns = std::iter::once(1).chain(self.steps().iter().map(|step| step.turn));
        let next_turns = self.steps().iter().map(|step| step.turn).chain([u32::MAX]);
        self.places()
            .zip(turns.zip(next_turns))
            .filter_map(|(place, (turn, next))| (next > turn).then_some(place))
    }

    /// The points in hand on arrival, for a unit that has any.
    pub fn points_left(&self) -> Option<Cost> {
        self.points_left
    }

    /// Whether it ends at the nearest tile to a goal that could not be reached.
    pub fn falls_short(&self) -> bool {
        self.falls_short
    }

    pub(crate) fn truncate(&mut self, count: usize) {
        self.cost = self.cost - self.steps().iter().skip(count).map(|step| step.cost).sum();
        self.steps.truncate(self.begun.saturating_add(count));
    }

    /// Puts another way in place of its first steps. That way ends where they did.
    pub(crate) fn replace_start(&mut self, count: usize, way: &Self) {
        let replaced: Cost = self.steps()[..count].iter().map(|step| step.cost).sum();
        // The room of steps that have been taken is used first, which seldom moves the rest.
        let end = self.begun + count;
        self.begun = end.saturating_sub(way.steps().len());
        self.steps.splice(self.begun..end, way.steps().iter().copied());
        self.cost = self.cost + way.cost - replaced;
        self.points_left = way.points_left.or(self.points_left);
    }

    /// Takes back the steps that have been begun since it was last at `start`.
    pub(crate) fn rewind(&mut self, start: Place) {
        let mut begun = self.steps.iter().take(self.begun);
        self.begun = begun.rposition(|step| step.to == start).map_or(0, |last| last + 1);
        self.start = start;
        self.cost = self.steps().iter().map(|step| step.cost).sum();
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
        let summary = |route: &Self| (route.start, route.points_left, route.falls_short);
        summary(self) == summary(other) && self.steps() == other.steps()
    }
}
