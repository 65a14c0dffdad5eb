//! New turns.

use bevy::{
    ecs::{entity::MapEntities, entity_disabling::Disabled},
    prelude::*,
};

use super::refund::forfeit;
use crate::{
    model::{MovementPoints, Side, UnitLayer},
    orders::{insert, remove},
    unit::{OnTile, Provisional},
};

pub fn plugin(app: &mut App) {
    app.add_observer(refill).add_observer(refill_side);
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
