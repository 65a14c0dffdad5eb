use std::time::Duration;

use bevy::prelude::*;

use crate::board::Place;

/// On a unit, while it is between two tiles. Its `OnTile` is still the tile that it left.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[component(storage = "SparseSet")]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Step {
    #[entities]
    from: Place,
    #[entities]
    to: Place,
    /// Whether the two tiles are drawn side by side.
    pub(super) slides: bool,
    pub(super) way: Way,
    pub(super) clock: Clock,
    duration: Duration,
    left: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[type_path = "bevy_tactical_movement"]
pub(super) enum Way {
    Onward,
    Back,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[type_path = "bevy_tactical_movement"]
pub(super) enum Clock {
    /// The step ends when its time is up.
    Timed,
    /// The step ends when the game says so.
    Manual,
}

impl Step {
    pub(super) fn new(
        [from, to]: [Place; 2],
        slides: bool,
        duration: Duration,
        clock: Clock,
    ) -> Self {
        Self { from, to, slides, way: Way::Onward, clock, duration, left: duration }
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
    pub fn fraction(&self) -> f32 {
        let left = match self.duration {
            Duration::ZERO => 0.0,
            duration => self.left.div_duration_f32(duration),
        };
        match self.way {
            Way::Onward => 1.0 - left,
            Way::Back => left,
        }
    }

    pub(super) fn left(&self) -> Duration {
        self.left
    }

    pub(super) fn ends_within(&self, time: Duration) -> bool {
        self.clock == Clock::Timed && self.left <= time
    }

    /// Spends time on the step, and returns what it did not need.
    pub(super) fn spend(&mut self, time: Duration) -> Duration {
        let spent = time.min(self.left);
        self.left -= spent;
        time - spent
    }

    pub(super) fn finish(&mut self) {
        self.clock = Clock::Timed;
        self.left = Duration::ZERO;
    }

    /// Returns how long the way back takes.
    pub(super) fn turn_back(&mut self) -> Duration {
        self.way = Way::Back;
        self.left = self.duration.saturating_sub(self.left);
        self.left
    }
}
