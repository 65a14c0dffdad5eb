//! Tells whoever holds an answer that it may be out of date.

use bevy::prelude::*;

/// Marked as changed by anything that can change a query's answer.
#[derive(Resource, Default, Reflect)]
#[reflect(Resource)]
#[type_path = "bevy_tactical_movement"]
pub struct Changes {
    rules: u64,
    bystanders: u64,
}

/// Moves on with each edit that can close a step or change its price, which a walk's own progress
/// does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[type_path = "bevy_tactical_movement"]
pub struct Revision(u64);

impl Changes {
    pub fn revise(&mut self) {
        self.rules = self.rules.wrapping_add(1);
    }

    /// Notes a change to a unit that is not walking. It can move the end of another's turn, but a
    /// walker with no turns finds out soon enough by meeting it.
    pub fn revise_bystanders(&mut self) {
        self.bystanders = self.bystanders.wrapping_add(1);
    }

    pub fn revision(&self) -> Revision {
        Revision(self.rules)
    }

    /// The revision that a walker's route has to fit.
    pub fn revision_for<P>(&self, points: Option<P>) -> (Revision, Option<P>) {
        let bystanders = if points.is_some() { self.bystanders } else { 0 };
        (Revision(self.rules.wrapping_add(bystanders)), points)
    }

    /// Revises whenever any of these components is inserted or removed.
    pub fn watch<B: Bundle>(app: &mut App) {
        app.add_observer(|_: On<Insert<B>>, mut changes: ResMut<Self>| changes.revise())
            .add_observer(|_: On<Remove<B>>, mut changes: ResMut<Self>| changes.revise());
    }
}
