use std::time::Duration;

use bevy::prelude::*;

use super::cost::Cost;
#[cfg(doc)]
use crate::prelude::*;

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
    pub(crate) fn duration(self, cost: Cost) -> Option<Duration> {
        let seconds = cost.as_f64().max(0.25) / f64::from(self.0);
        (self.0 > 0.0).then(|| Duration::try_from_secs_f64(seconds).ok())?
    }
}
