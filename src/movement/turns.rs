//! New turns, and orders that wait for one.

use bevy::prelude::*;

use crate::{
    board::Side,
    unit::{MovementPoints, Provisional},
};

pub fn plugin(app: &mut App) {
    app.add_observer(refill)
        .add_observer(refill_side)
        .add_observer(wake::<Insert>)
        .add_observer(wake::<Remove>);
}

/// Starts a unit's turn: its points are full, its provisional move is final, and its order goes on.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Refill {
    /// The unit.
    pub entity: Entity,
}

/// Triggers [`Refill`] for every unit of a side.
#[derive(Event, Clone, Copy, Debug, PartialEq, Reflect)]
pub struct RefillSide(pub Side);

/// On a unit whose order has gone as far as it can this turn. New points wake it.
///
/// Observe `Add` for it to hear of that, and trigger [`CancelMove`](super::CancelMove) there if
/// orders should not carry over.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct AwaitingTurn;

fn refill(refill: On<Refill>, points: Query<Option<&MovementPoints>>, mut commands: Commands) {
    if let Ok(points) = points.get(refill.entity) {
        let mut unit = commands.entity(refill.entity);
        unit.try_remove::<Provisional>();
        if let Some(points) = points {
            unit.try_insert(points.refilled());
        }
    }
}

fn refill_side(refill: On<RefillSide>, units: Query<(Entity, &Side)>, mut commands: Commands) {
    for (entity, _) in units.iter().filter(|&(_, &side)| side == refill.0) {
        commands.trigger(Refill { entity });
    }
}

fn wake<E: EntityEvent>(
    change: On<E, MovementPoints>,
    waiting: Query<(), With<AwaitingTurn>>,
    mut commands: Commands,
) {
    if waiting.contains(change.event_target()) {
        commands.entity(change.event_target()).try_remove::<AwaitingTurn>();
    }
}
