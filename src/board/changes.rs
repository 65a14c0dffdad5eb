//! Tells whoever holds an answer that it may be out of date.

use bevy::prelude::*;

/// Marked as changed by anything that can change a query's answer.
#[derive(Resource, Default, Reflect)]
#[reflect(Resource)]
#[type_path = "bevy_tactical_movement"]
pub struct Changes(Revision);

/// Moves on with each edit that can close a step or change its price, which a walk's own progress
/// does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[type_path = "bevy_tactical_movement"]
pub struct Revision(u64);

impl Changes {
    pub fn revise(&mut self) {
        self.0.0 += 1;
    }

    pub fn revision(&self) -> Revision {
        self.0
    }

    /// Revises whenever any of these components is inserted or removed.
    pub fn watch<B: Bundle>(app: &mut App) {
        app.add_observer(|_: On<Insert, B>, mut changes: ResMut<Self>| changes.revise())
            .add_observer(|_: On<Remove, B>, mut changes: ResMut<Self>| changes.revise());
    }
}
