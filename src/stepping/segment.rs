//! A segment: the steps from one tile where a unit can stop to the next.
//!
//! It is nearly always one step, and more only through allies. A unit pays for the whole segment and
//! reserves its end before it sets off, so it never comes to rest on another.
//!
//! A segment that is over stays on its unit until the tick ends. Most units have begun the next by then,
//! and so a long walk changes a unit's archetype only twice.

use std::time::Duration;

use bevy::{
    ecs::{component::component_clone_ignore, entity::MapEntities},
    prelude::*,
};
use smallvec::SmallVec;

use super::step::{Clock, Step};
use crate::{
    board::{Audience, Changes, Revision},
    model::{Cost, MovementPoints, Place},
    nav::{
        search::Toll,
        world::{Column, NavUnit, Reservation},
    },
    orders::{Sequence, insert, remove},
    unit::{OnTile, UnitOf},
};

#[derive(Component, Clone, Debug, Reflect)]
#[component(clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Segment {
    /// The step under way, if any, and those after it.
    #[entities]
    pub steps: SmallVec<[SegmentStep; 1]>,
    /// The tile that the first of those starts from.
    #[entities]
    pub at: Place,
    /// The tiles that it holds, until it has landed.
    #[entities]
    pub reservation: Option<Reservation>,
    /// The unit's points before it, and once it is paid for.
    pub refund: Refund,
    /// The other unit of a swap. The two land together, or go back together.
    #[entities]
    pub partner: Option<Entity>,
    pub clock: Clock,
    pub sequence: Sequence,
    /// Nobody was on its last tile when it set off.
    pub is_clear: bool,
    /// A shoved unit does not turn, and is not ambushed.
    pub forced: bool,
    /// The rules that the steps are known to fit.
    pub checked: Option<Revision>,
}

impl Segment {
    pub fn is_under_way(&self) -> bool {
        self.reservation.is_some()
    }

    /// Whether nobody has edited its board since its steps were checked.
    pub fn is_checked(&self, changes: &Changes) -> bool {
        self.checked == Some(changes.revision(self.at.board, Audience::All))
    }
}

impl Column for Segment {
    fn write(unit: &mut NavUnit, value: Option<&Self>) {
        unit.body.reservation = value.and_then(|segment| segment.reservation.clone());
    }
}

#[derive(Clone, Debug, Reflect, MapEntities)]
#[type_path = "bevy_tactical_movement"]
pub struct SegmentStep {
    #[entities]
    pub to: Place,
    /// What it is charged.
    pub cost: Cost,
    /// Its price when it was charged.
    pub toll: Toll,
    /// It goes through a portal, or is a teleport.
    pub jumps: bool,
    pub duration: Duration,
    pub direction: Option<Dir2>,
    pub slides: bool,
    #[entities]
    pub doors: Vec<Entity>,
}

/// A unit's points on a tile, and after it last paid. If it holds any others, the game has set them
/// since, and they stand.
pub type Refund = [Option<MovementPoints>; 2];

pub(super) fn drop_segment(world: &mut World, unit: Entity) {
    remove::<(Step, Segment)>(world, unit);
}

pub(super) fn put(world: &mut World, unit: Entity, place: Place) {
    if world.get(unit) == Some(&UnitOf(place.board)) {
        insert(world, unit, OnTile(place.tile));
    } else if world.get_entity(place.board).is_err() {
        // As for the units that were on it when it was despawned.
        remove::<UnitOf>(world, unit);
    } else {
        insert(world, unit, (UnitOf(place.board), OnTile(place.tile)));
    }
}
