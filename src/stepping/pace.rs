//! How long a step takes.

use bevy::{
    ecs::{entity::MapEntities, entity_disabling::Disabled},
    prelude::*,
};

use super::step::Step;
#[cfg(doc)]
use crate::prelude::*;

/// On a unit: each of its steps lasts until the game triggers [`FinishStep`].
///
/// Start an animation on [`StepStarted`] and finish the step when it ends. Add [`NoGlide`] if the
/// animation moves the unit's `Transform`.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct ManualPace;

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
