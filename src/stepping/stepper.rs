//! One unit's share of a tick, and the hooks by which other plugins join in.

use std::time::Duration;

use bevy::prelude::*;

use super::{queue::StepQueue, segment::Segment, validator::StepValidator};
use crate::{board::Nav, nav::queries::Route, orders::Order, planning::Progress};

/// How long units have been walking. It stands still while they are frozen.
#[derive(Resource, Default, Reflect)]
#[reflect(Resource)]
#[type_path = "bevy_tactical_movement"]
pub struct WalkingClock(pub Duration);

/// The working memory of a tick.
#[derive(Resource, Default)]
pub struct Tick {
    pub queue: StepQueue,
    /// The units whose segments may be over.
    pub(super) landed: Vec<Entity>,
    /// They are asked in this order.
    pub hooks: Vec<&'static dyn StepHook>,
}

/// Lets a plugin choose what a unit at rest does. Each method returns `None` to leave that to the next.
pub trait StepHook: Sync {
    /// Runs once in a tick, when every unit has landed and before any sets off.
    fn before_set_offs(&self, _: &mut World) {}

    /// The unit has a route, which can have no steps left.
    fn at_rest(&self, _: &mut Stepper) -> Option<Next> {
        None
    }

    /// Its next tile is free, and it may [negotiate](Permission::Negotiate).
    fn before_step(&self, _: &mut Stepper) -> Option<Next> {
        None
    }

    /// Another unit holds its next tile.
    fn when_blocked(&self, _: &mut Stepper, _other: Entity) -> Option<Next> {
        None
    }
}

/// Whether a unit has more to do now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Continue,
    Stop,
}

/// What a unit may do once it is at rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    /// Anything but set off.
    Land,
    KeepToRoute,
    /// Ask others to move, or take another way.
    Negotiate,
}

/// Walks one unit for as long as its time lasts.
///
/// An observer can do anything to any unit, so each is looked up afresh after every change.
pub struct Stepper<'a> {
    pub world: &'a mut World,
    pub tick: &'a mut Tick,
    pub unit: Entity,
    pub permission: Permission,
    /// What it has left of the tick.
    pub time: Duration,
}

impl<'a> Stepper<'a> {
    pub fn new(
        world: &'a mut World,
        tick: &'a mut Tick,
        unit: Entity,
        permission: Permission,
    ) -> Self {
        Self { time: tick.queue.take_time(unit), world, tick, unit, permission }
    }

    /// The loop uses up the steps of a route, and makes a new one once at most.
    pub fn run(mut self) {
        while !self.world.resource::<Nav>().is_frozen(self.unit) {
            let is_under_way = self.world.get(self.unit).is_some_and(Segment::is_under_way);
            let next = if is_under_way { self.under_way() } else { self.at_rest() };
            self.world.flush();
            if next != Some(Next::Continue) {
                return;
            }
        }
    }

    pub fn now(&self) -> Duration {
        self.world.resource::<WalkingClock>().0
    }

    pub fn validator(&self) -> StepValidator<'_> {
        StepValidator::new(self.world)
    }

    pub fn order(&self) -> Option<&Order> {
        self.world.get(self.unit)
    }

    pub fn route(&self) -> Option<&Route> {
        self.world.get(self.unit)
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.world.get(self.unit)
    }

    pub fn progress_mut(&mut self) -> Option<Mut<'_, Progress>> {
        self.world.get_mut(self.unit)
    }

    pub(super) fn ask_hooks(
        &mut self,
        ask: impl Fn(&dyn StepHook, &mut Self) -> Option<Next>,
    ) -> Option<Next> {
        (0..self.tick.hooks.len()).find_map(|index| ask(self.tick.hooks[index], self))
    }
}
