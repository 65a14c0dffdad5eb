//! What makes a unit stand still and keep its order.

use bevy::{
    ecs::{component::component_clone_ignore, entity_disabling::Disabled},
    prelude::*,
};

use super::order::{Order, OrderState};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    model::MovementPoints,
    nav::{
        queries::Route,
        world::{Column, NavUnit},
    },
    unit::copy_column,
};

pub fn plugin(app: &mut App) {
    copy_column::<Paused>(app);
    copy_column::<AwaitingTurn>(app);
    app.add_observer(wake_on_new_points)
        .add_observer(
            |halted: On<Add<AwaitingTurn>>, mut orders: Query<&mut Order, Allow<Disabled>>| {
                debug!("{} has gone as far as it can this turn", halted.entity);
                _ = orders
                    .get_mut(halted.entity)
                    .map(|mut order| order.state = OrderState::AwaitingTurn);
            },
        )
        .add_observer(
            |woken: On<Remove<AwaitingTurn>>,
             mut orders: Query<(&mut Order, Has<Route>), Allow<Disabled>>| {
                if let Ok((mut order, has_route)) = orders.get_mut(woken.entity) {
                    order.state = if has_route { OrderState::Moving } else { OrderState::Planning };
                }
            },
        );
}

/// On a unit: it halts on the next tile where it can stop, and keeps its order until this is removed.
///
/// Insert it from [`TileEntered`] for a trap, a shot or a dialogue.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Paused;

/// On a unit whose order has gone as far as it can this turn. New points wake it.
///
/// Observe `Add` for it to hear of that, and trigger [`CancelMove`] there if
/// orders should not carry over.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct AwaitingTurn;

/// The points that a unit is loaded with replace none, so they do not wake it.
fn wake_on_new_points(
    old: On<Discard<MovementPoints>>,
    waiting: Query<(), (With<AwaitingTurn>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if waiting.contains(old.entity) {
        commands.entity(old.entity).queue_silenced(|mut unit: EntityWorldMut| {
            if MovementPoints::wake(unit.get().copied()) {
                unit.remove::<AwaitingTurn>();
            }
        });
    }
}

impl Column for Paused {
    fn write(unit: &mut NavUnit, value: Option<&Self>) {
        unit.body.mobility.is_paused = value.is_some();
    }
}

impl Column for AwaitingTurn {
    fn write(unit: &mut NavUnit, value: Option<&Self>) {
        unit.body.mobility.awaits_turn = value.is_some();
    }
}
