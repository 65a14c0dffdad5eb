//! Changes to a unit that may be gone.

use bevy::prelude::*;

/// Any change to a unit can run an observer that despawns it, so each one looks it up afresh.
pub(crate) fn remove<B: Bundle>(world: &mut World, unit: Entity) {
    if let Ok(mut unit) = world.get_entity_mut(unit) {
        unit.remove::<B>();
    }
}

/// See [`remove`].
pub(crate) fn insert(world: &mut World, unit: Entity, bundle: impl Bundle) {
    if let Ok(mut unit) = world.get_entity_mut(unit) {
        unit.insert(bundle);
    }
}
