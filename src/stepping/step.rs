use std::time::Duration;

use bevy::{ecs::component::component_clone_ignore, prelude::*};

use crate::model::Place;
#[cfg(doc)]
use crate::prelude::*;

/// On a unit, from when it sets off until it comes to rest: the step that it is taking.
///
/// Its `OnTile` is the tile that it left, until the step is over. A unit that walks straight on has its
/// `Step` replaced, and one that does not loses it before the tick ends.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[component(clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Step {
    #[entities]
    from: Place,
    #[entities]
    to: Place,
    /// Whether the two tiles are drawn side by side.
    pub(crate) slides: bool,
    pub(crate) phase: Phase,
    pub(crate) clock: Clock,
    pub(crate) duration: Duration,
    pub(crate) left: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[type_path = "bevy_tactical_movement"]
pub(crate) enum Phase {
    Onward,
    Back,
    /// The unit is on the last tile of its segment.
    Over,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[type_path = "bevy_tactical_movement"]
pub(crate) enum Clock {
    /// The step ends when its time is up.
    Timed,
    /// The step ends when the game says so.
    Manual,
}

impl Step {
    pub(crate) fn new(
        [from, to]: [Place; 2],
        slides: bool,
        duration: Duration,
        clock: Clock,
    ) -> Self {
        Self { from, to, slides, phase: Phase::Onward, clock, duration, left: duration }
    }

    /// The tile that the unit left.
    pub fn from(&self) -> Place {
        self.from
    }

    /// The tile that it set off for.
    pub fn to(&self) -> Place {
        self.to
    }

    /// How far it is along the way, from 0 to 1. It falls if the unit has turned back.
    #[inline]
    pub fn fraction(&self) -> f32 {
        let left = match self.duration {
            Duration::ZERO => 0.0,
            duration => self.left.div_duration_f32(duration),
        };
        match self.phase {
            Phase::Onward | Phase::Over => 1.0 - left,
            Phase::Back => left,
        }
    }

    /// Whether the unit has landed. Only an observer, such as one of [`TileEntered`], finds it so.
    pub fn is_over(&self) -> bool {
        self.phase == Phase::Over
    }

    #[inline]
    pub(crate) fn ends_within(&self, time: Duration) -> bool {
        self.clock == Clock::Timed && self.left <= time
    }

    /// Spends time on the step, and returns what it did not need.
    #[inline]
    pub(crate) fn spend(&mut self, time: Duration) -> Duration {
        let spare = time.saturating_sub(self.left);
        self.left = self.left.saturating_sub(time);
        spare
    }

    pub(crate) fn finish(&mut self) {
        self.clock = Clock::Timed;
        self.left = Duration::ZERO;
    }

    /// Returns how long the way back takes.
    pub(crate) fn turn_back(&mut self) -> Duration {
        self.phase = Phase::Back;
        self.left = self.duration.saturating_sub(self.left);
        self.left
    }
}
