use std::time::Duration;

use bevy::prelude::*;

use crate::{board::Board, planning::StuckTimer};

/// On a board: how its walkers avoid each other. A board without it has the defaults.
///
/// A walker sees the next 16 steps of the others, and leaves its route only to rejoin it within 32. It
/// can ask a chain of 24 units to move, or about a hundred once nobody has got on for a second. Where
/// costs vary and most of its next eight tiles are held, it keeps its distance, off the road if need
/// be, and rejoins within 80 steps.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Board)]
#[doc(alias("PIBT", "collision"))]
#[type_path = "bevy_tactical_movement"]
pub struct Avoidance {
    /// More walkers than this on the board are a dense crowd. By default it is 1,000.
    ///
    /// From half as many, each looks less far ahead, which limits a tick's work. In a dense crowd they
    /// react only when they meet, and always keep their distance, so that they do not choke the roads.
    pub dense_crowd: u32,
    /// How long a walker waits while neither it nor anyone in its way gets nearer. It then plans a
    /// route round them all, or ends as blocked. By default it is five seconds.
    ///
    /// It waits longer for a slow friend: three of that unit's steps, if they take no more than a minute
    /// each. If it has backed off, it adds three times as long as that took.
    pub patience: Duration,
}

impl Default for Avoidance {
    fn default() -> Self {
        Self { dense_crowd: 1000, patience: StuckTimer::PATIENCE }
    }
}
