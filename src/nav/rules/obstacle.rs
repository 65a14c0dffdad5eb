use bevy::prelude::*;

/// What forbids a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Terrain,
    Unit(Entity),
    /// There is no such step to forbid.
    Distance,
}
