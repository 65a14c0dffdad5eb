//! New turns, and orders that wait for one.

use bevy::{
    ecs::{component::component_clone_ignore, entity::MapEntities, entity_disabling::Disabled},
    prelude::*,
};

use super::{
    edit::{insert, remove},
    refund::forfeit,
};
use crate::{
    board::Side,
    search::Cost,
    unit::{MovementPoints, OnTile, Provisional, UnitLayer},
};

pub fn plugin(app: &mut App) {
    app.add_observer(refill).add_observer(refill_side).add_observer(wake_on_new_points);
}

/// Starts a unit's turn: its points are full, its provisional move is final, and its order goes on.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub struct Refill {
    /// The unit.
    #[entities]
    pub entity: Entity,
}

/// Triggers [`Refill`] for every unit of a side.
#[derive(Event, Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub struct RefillSide(pub Side);

/// On a unit whose order has gone as far as it can this turn. New points wake it.
///
/// Observe `Add` for it to hear of that, and trigger [`CancelMove`](super::CancelMove) there if
/// orders should not carry over.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct AwaitingTurn;

fn refill(refill: On<Refill>, mut commands: Commands) {
    let unit = refill.entity;
    commands.queue(move |world: &mut World| {
        forfeit(world, unit);
        remove::<Provisional>(world, unit);
        if let Some(&points) = world.get::<MovementPoints>(unit) {
            insert(world, unit, points.refilled());
        }
    });
}

fn refill_side(
    refill: On<RefillSide>,
    units: Query<(Entity, &Side, Option<&OnTile>, Option<&UnitLayer>), Allow<Disabled>>,
    mut commands: Commands,
) {
    // In an order that is the same on every run, since an observer can give orders.
    let mut units: Vec<_> = units.iter().filter(|&(_, &side, ..)| side == refill.0).collect();
    units.sort_by_key(|&(.., tile, layer)| (tile.map(|tile| tile.0), layer.map(|layer| layer.0)));
    units.into_iter().for_each(|(entity, ..)| commands.trigger(Refill { entity }));
}

/// The points that a unit is loaded with replace none, so they do not wake it.
fn wake_on_new_points(
    old: On<Discard<MovementPoints>>,
    waiting: Query<(), (With<AwaitingTurn>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if waiting.contains(old.entity) {
        commands.entity(old.entity).queue_silenced(|mut unit: EntityWorldMut| {
            // Without points, a unit walks for free.
            if unit.get::<MovementPoints>().is_none_or(|points| points.left() > Cost::ZERO) {
                unit.remove::<AwaitingTurn>();
            }
        });
    }
}
