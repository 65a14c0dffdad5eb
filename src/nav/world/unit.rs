//! One row of the table of units.

use bevy::{ecs::entity::MapEntities, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use crate::{
    model::{
        Alliances, Ambush, Climbing, Footprint, Hidden, MakesWay, MovementClass, MovementPoints,
        OneTurnOrders, PassesAllies, Place, Side, Skirmisher, UnitLayer, Weapon, ZoneOfControl,
    },
    nav::grid::{Hold, Holder, Stay},
};

/// All that searches know of a unit.
#[derive(Clone, Default)]
pub struct NavUnit {
    pub body: Body,
    pub class: Option<MovementClass>,
    pub points: Option<MovementPoints>,
    pub climbing: Option<Climbing>,
    pub ambush: Option<Ambush>,
    pub weapon: Option<Weapon>,
    pub passes_allies: bool,
    pub ignores_zones: bool,
    pub has_one_turn: bool,
    pub makes_way: bool,
}

/// The part of a unit that decides which cells it holds, and how.
#[derive(Clone, Default, PartialEq)]
pub struct Body {
    pub board: Option<Entity>,
    pub tile: TilePos,
    pub mobility: Mobility,
    /// It has one exactly while it is in mid-step.
    pub reservation: Option<Reservation>,
    /// Where an undo would put it.
    pub undo_origin: Option<Place>,
    /// Where it goes back to if it cannot come to rest where it is.
    pub fallback: Option<Place>,
    /// It has left that fallback only to make way.
    pub is_away: bool,
    pub footprint: Footprint,
    pub side: Option<Side>,
    pub layer: UnitLayer,
    pub zone: Option<ZoneOfControl>,
    pub hidden: Option<Hidden>,
}

/// Whether a unit is going anywhere.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mobility {
    pub has_order: bool,
    pub is_paused: bool,
    pub awaits_turn: bool,
    pub is_disabled: bool,
}

impl Mobility {
    pub fn is_walking(self) -> bool {
        self.has_order && !(self.is_paused || self.awaits_turn || self.is_disabled)
    }
}

/// The tiles that a unit in mid-step holds until it has landed.
#[derive(Clone, Debug, PartialEq, Reflect, MapEntities)]
#[type_path = "bevy_tactical_movement"]
pub struct Reservation {
    /// The tile that it would turn back to.
    #[entities]
    pub start: Place,
    #[entities]
    pub landing: Place,
    /// The tiles of the allies that it passes, or of the one that it swaps with.
    #[entities]
    pub passing: Vec<Place>,
}

impl Body {
    pub fn place(&self) -> Option<Place> {
        Some(Place::new(self.board?, self.tile))
    }

    /// Where the unit will next land, or where it is.
    pub fn landing(&self) -> Option<Place> {
        self.place().map(|place| self.reservation.as_ref().map_or(place, |it| it.landing))
    }

    /// Where a new order would start.
    pub fn start(&self) -> Option<Place> {
        self.landing().map(|landing| self.fallback.filter(|_| self.is_away).unwrap_or(landing))
    }

    pub fn is_in_mid_step(&self) -> bool {
        self.reservation.is_some()
    }

    /// Whether it has an order or a step to finish, however long that takes.
    pub fn is_busy(&self) -> bool {
        self.mobility.has_order || self.is_in_mid_step()
    }

    /// Whether it is on its way to somewhere else.
    pub fn will_move_on(&self) -> bool {
        self.is_busy() && !self.is_away
    }

    /// Whether it counts among its board's walkers.
    pub(super) fn is_a_walker(&self) -> bool {
        self.is_busy() && !self.mobility.awaits_turn && !self.mobility.is_disabled
    }

    pub fn is_seen_by(&self, viewer: Option<Side>, alliances: &Alliances) -> bool {
        let sees = |hidden: Hidden, viewer| {
            hidden.seen_by.contains(viewer)
                || self.side.is_some_and(|side| alliances.are_allied(side, viewer))
        };
        self.hidden.is_none_or(|hidden| viewer.is_some_and(|viewer| sees(hidden, viewer)))
    }

    /// Each tile that the unit holds, by its top left corner if it is big.
    pub(super) fn for_each_hold(&self, unit: Entity, mut visit: impl FnMut(Place, Holder)) {
        let (Some(place), Some(landing)) = (self.place(), self.landing()) else { return };
        let mut add = |at, hold| {
            let comes_back = hold == Hold::Keeps || hold == Hold::Fallback && self.is_away;
            let stay = match self.mobility.is_walking() {
                true if !comes_back => Stay::Brief,
                _ if self.is_busy() => Stay::Delayed,
                _ => Stay::Indefinite,
            };
            let is_plain = self.hidden.is_none()
                && self.layer == UnitLayer(0)
                && !self.footprint.is_big()
                && hold != Hold::Keeps;
            let (side, has_zone) = (self.side, self.zone.is_some());
            let rank = landing.tile.y << 16 | landing.tile.x & 0xffff;
            visit(at, Holder { unit, hold, stay, side, has_zone, is_plain, rank });
        };
        let ahead = self.reservation.as_ref().filter(|it| it.landing != place);
        let leaves = ahead.is_some_and(|it| it.passing.is_empty()) && !self.mobility.is_disabled;
        add(place, if leaves { Hold::Leaves } else { Hold::Stands });
        if let Some(Reservation { start, landing, passing }) = ahead {
            let behind = Some(start).filter(|&&start| start != place);
            passing.iter().chain(behind).chain([landing]).for_each(|&at| add(at, Hold::Reserves));
        }
        self.undo_origin.into_iter().for_each(|at| add(at, Hold::Keeps));
        self.fallback.into_iter().for_each(|at| add(at, Hold::Fallback));
    }
}

impl NavUnit {
    /// Whether it is idle, and would make way for a friend.
    pub fn steps_aside(&self) -> bool {
        let Body { mobility, undo_origin, .. } = self.body;
        let is_fixed = mobility.is_paused || mobility.is_disabled || undo_origin.is_some();
        self.makes_way && !self.body.is_busy() && !is_fixed
    }
}

/// A component that the table of units has a copy of.
pub trait Column {
    fn write(unit: &mut NavUnit, value: Option<&Self>);
}

/// A component that bears on a unit's moves or on those of others, and so one that a
/// [`Snapshot`](crate::pathfinder::Snapshot) can give to a unit. Only this crate implements it.
pub trait UnitRule: Column + 'static {}

macro_rules! unit_rules {
    ($($component:ty: |$unit:ident, $value:ident| $write:expr,)*) => {$(
        impl UnitRule for $component {}

        impl Column for $component {
            fn write($unit: &mut NavUnit, $value: Option<&Self>) {
                $write
            }
        }
    )*};
}

unit_rules! {
    Ambush: |unit, value| unit.ambush = value.copied(),
    Climbing: |unit, value| unit.climbing = value.copied(),
    Footprint: |unit, value| unit.body.footprint = value.copied().unwrap_or_default(),
    Hidden: |unit, value| unit.body.hidden = value.copied(),
    MakesWay: |unit, value| unit.makes_way = value.is_some(),
    MovementClass: |unit, value| unit.class = value.cloned(),
    MovementPoints: |unit, value| unit.points = value.copied(),
    OneTurnOrders: |unit, value| unit.has_one_turn = value.is_some(),
    PassesAllies: |unit, value| unit.passes_allies = value.is_some(),
    Side: |unit, value| unit.body.side = value.copied(),
    Skirmisher: |unit, value| unit.ignores_zones = value.is_some(),
    UnitLayer: |unit, value| unit.body.layer = value.copied().unwrap_or_default(),
    Weapon: |unit, value| unit.weapon = value.copied(),
    ZoneOfControl: |unit, value| unit.body.zone = value.copied(),
}
