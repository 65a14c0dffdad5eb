//! How long a step takes.

use std::time::Duration;

use bevy::{
    ecs::{entity::MapEntities, entity_disabling::Disabled},
    prelude::*,
};

use super::Step;
#[cfg(doc)]
use crate::prelude::*;
use crate::search::Cost;

/// How many points of cost a unit walks in a second: tiles a second, on ground that costs 1.
///
/// A unit without it walks at 4. A step that is taken on credit lasts as long as what it is charged,
/// and a shove as long as a step that costs 1. A step that costs less than a quarter takes as long as one that
/// costs a quarter, so that a free railway is ridden and not skipped. Unless the speed is above
/// zero, an order ends as [`MoveOutcome::InvalidSpeed`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Speed(pub f32);

impl Default for Speed {
    fn default() -> Self {
        Self(4.0)
    }
}

impl Speed {
    pub(super) fn duration(self, cost: Cost) -> Option<Duration> {
        let seconds = cost.as_f64().max(0.25) / f64::from(self.0);
        (self.0 > 0.0).then(|| Duration::try_from_secs_f64(seconds).ok())?
    }
}

/// On a unit: each of its steps lasts until the game triggers [`FinishStep`].
///
/// Start an animation on [`StepStarted`] and finish the step when it ends. Add [`NoGlide`] if the
/// animation moves the unit's `Transform`.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct ManualPace;

/// On a unit: it halts on the next tile where it can stop, and keeps its order until this is removed.
///
/// Insert it from [`TileEntered`] for a trap, a shot or a dialogue.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Paused;

/// Completes a unit's step on the next tick. A unit at rest ignores it.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub struct FinishStep {
    /// The unit.
    #[entities]
    pub entity: Entity,
}

pub(super) fn finish_step(finish: On<FinishStep>, mut steps: Query<&mut Step, Allow<Disabled>>) {
    if let Ok(mut step) = steps.get_mut(finish.entity) {
        step.finish();
    }
}
