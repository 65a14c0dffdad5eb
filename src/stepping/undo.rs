//! Move, menu, cancel.

use bevy::{
    ecs::{entity::MapEntities, entity_disabling::Disabled},
    prelude::*,
};
use thiserror::Error;

use super::segment::{drop_segment, put};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::NavReader,
    model::{Crossing, MovementPoints, Place},
    nav::rules::Search,
    orders::{Commitment, MoveOutcome, Order, conclude, insert, remove},
    unit::{Facing, Fallback, OpenedDoor, Provisional},
};

pub fn plugin(app: &mut App) {
    app.add_observer(|commit: On<CommitMove>, mut commands: Commands| {
        let unit = commit.entity;
        commands.queue(move |world: &mut World| {
            if let Some(mut order) = world.get_mut::<Order>(unit) {
                order.commit();
            }
            remove::<Provisional>(world, unit);
        });
    })
    .add_observer(undo);
}

/// Makes a unit's [provisional](MoveTo::provisional) move final, and frees its origin.
///
/// Trigger it too when a move shows the player something new, so that undo cannot be used to scout.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub struct CommitMove {
    /// The unit.
    #[entities]
    pub entity: Entity,
}

/// Takes back a unit's [provisional](MoveTo::provisional) move at once, even in mid-step: its tile,
/// its points, its facing and the doors that it opened. Otherwise it triggers [`UndoRefused`].
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub struct UndoMove {
    /// The unit.
    #[entities]
    pub entity: Entity,
}

/// An [`UndoMove`] changed nothing.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, MapEntities)]
#[non_exhaustive]
pub struct UndoRefused {
    /// The unit.
    #[entities]
    pub entity: Entity,
    /// Why.
    pub reason: UndoError,
}

/// Why a move cannot be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum UndoError {
    /// The unit has no provisional move, or it has been committed.
    #[error("there is no move to undo")]
    NothingToUndo,
    /// The game has put a wall or a unit on the origin, or removed it.
    #[error("the tile that the unit came from is closed")]
    OriginClosed,
}

/// Records where a unit is setting off from, or forgets an earlier record.
pub(super) fn set_off(world: &mut World, unit: Entity, origin: Place, commitment: Commitment) {
    if commitment == Commitment::Final {
        remove::<Provisional>(world, unit);
    } else if world.get::<Provisional>(unit).is_none() {
        let origin = world.get::<Fallback>(unit).map_or(origin, |fallback| fallback.place());
        let points = world.get::<MovementPoints>(unit).copied();
        let facing = world.get::<Facing>(unit).copied().unwrap_or_default();
        insert(world, unit, Provisional { origin, points, facing, doors: Vec::new() });
    }
}

fn undo(
    undo: On<UndoMove>,
    records: Query<&Provisional, Allow<Disabled>>,
    nav: NavReader,
    mut commands: Commands,
) {
    let unit = undo.entity;
    let Ok(record) = records.get(unit).cloned() else {
        return commands.trigger(UndoRefused { entity: unit, reason: UndoError::NothingToUndo });
    };
    let search = Search::unit(unit).at(record.origin).all_knowing();
    if !nav.get().router(search).is_ok_and(|router| router.check_stop(router.origin).is_ok()) {
        return commands.trigger(UndoRefused { entity: unit, reason: UndoError::OriginClosed });
    }
    commands.queue(move |world: &mut World| {
        drop_segment(world, unit);
        conclude(world, unit, MoveOutcome::Undone);
        put(world, unit, record.origin);
        remove::<Provisional>(world, unit);
        insert(world, unit, record.facing);
        record.points.into_iter().for_each(|points| insert(world, unit, points));
        for OpenedDoor { door, was } in record.doors {
            if world.get(door) == Some(&Crossing::OpenDoor) {
                insert(world, door, was);
            }
        }
    });
}
