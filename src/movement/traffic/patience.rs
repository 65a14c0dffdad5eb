//! When a walker stops waiting.

use std::time::Duration;

use bevy::{ecs::entity::MapEntities, prelude::*};

use crate::{
    movement::{Speed, Step, step::Clock},
    pathfinder::Route,
    search::Cost,
};

/// How a walker is getting on. Times are those of the walking clock.
#[derive(Clone, Copy, Debug, Default, Reflect, MapEntities)]
#[type_path = "bevy_tactical_movement"]
pub struct Patience {
    /// The least that has been left of its route, in cost and then in steps.
    closest: Option<(Cost, u32)>,
    /// The most that has been left since.
    furthest: Cost,
    /// When it, or anyone in its way, last got nearer. `None` if its own last step did.
    stalled_since: Option<Duration>,
    #[entities]
    pub wait: Option<Wait>,
}

/// A walker does not look again until this unit moves, or the time comes.
#[derive(Clone, Copy, Debug, Reflect, MapEntities)]
#[type_path = "bevy_tactical_movement"]
pub struct Wait {
    #[entities]
    pub on: Entity,
    pub until: Duration,
}

impl Patience {
    /// How long a jam may last in which nobody gets nearer.
    const LIMIT: Duration = Duration::from_secs(5);
    /// A unit whose steps take longer is not worth waiting for.
    const LONGEST_STEP: Duration = Duration::from_secs(60);
    /// How long it lasts before a whole queue is asked to move.
    const JAM: Duration = Duration::from_secs(1);
    pub(super) const LOOK_AGAIN: Duration = Duration::from_millis(250);

    /// Notes what is left of a route once a step has begun. Returns whether it is the least yet.
    pub fn note(&mut self, route: &Route) -> bool {
        let left = (route.cost(), route.steps().len() as u32);
        let is_closer = self.closest.is_none_or(|closest| left < closest);
        if is_closer {
            self.closest = Some(left);
        }
        self.furthest = if is_closer { left.0 } else { self.furthest.max(left.0) };
        self.wait = None;
        is_closer
    }

    pub fn renew(&mut self) {
        self.stalled_since = None;
    }

    /// Notes that the walker is held up, by units that last got on at `stirred`.
    pub fn stall(&mut self, now: Duration, stirred: Duration) {
        self.stalled_since = Some(self.stalled_since.unwrap_or(now).max(stirred));
    }

    /// A unit that makes way is as patient as the one that asked it to, and no more, so that idle
    /// units cannot keep each other moving for ever.
    pub fn borrowed(since: Duration) -> Self {
        Self { stalled_since: Some(since), ..default() }
    }

    /// When this walker last got on, for one that waits for it. A step with no end in sight is no
    /// reason to wait.
    pub fn stirred(&self, now: Duration, step: Option<&Step>) -> Duration {
        let is_brisk = |step: &Step| step.clock == Clock::Timed && step.left() <= Self::LIMIT;
        if step.is_none_or(is_brisk) { self.stalled_since.unwrap_or(now) } else { Duration::ZERO }
    }

    /// It allows for backing off, coming back, and as much again, and for three steps of the unit in
    /// its way.
    pub fn is_exhausted(&self, now: Duration, speed: Speed, its_step: Option<Duration>) -> bool {
        let its_step = its_step.filter(|&step| step <= Self::LONGEST_STEP).unwrap_or_default();
        let lost = self.furthest - self.closest.unwrap_or_default().0;
        let allowance = speed.duration(lost).unwrap_or_default().saturating_mul(3);
        self.stalled_for(now) > Self::LIMIT.max(3 * its_step).saturating_add(allowance)
    }

    pub fn is_in_a_jam(&self, now: Duration) -> bool {
        self.stalled_for(now) >= Self::JAM
    }

    fn stalled_for(&self, now: Duration) -> Duration {
        now.saturating_sub(self.stalled_since.unwrap_or(now))
    }

    pub fn wait_on(&mut self, unit: Entity, now: Duration) {
        self.wait = Some(Wait { on: unit, until: now.saturating_add(Self::LOOK_AGAIN) });
    }
}
