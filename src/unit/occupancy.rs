//! Tells each board's mirror which tiles its units hold.

use bevy::{
    ecs::{
        component::component_clone_ignore, entity::EntityHashMap, entity_disabling::Disabled,
        query::QueryData, system::SystemParam,
    },
    prelude::*,
};
use smallvec::SmallVec;

use super::{Fallback, Footprint, OnTile, Provisional, UnitLayer, UnitOf, ZoneOfControl};
use crate::{
    board::{Changes, Hold, Holder, Mirror, Place, Rebuilt, Side},
    movement::{Motion, MotionMarks},
    search::Cell,
};

/// What an [`Occupant`] is made of, besides its reservation and its motion.
type Holds = (UnitOf, OnTile, Footprint, Provisional, Fallback, Side, UnitLayer, ZoneOfControl);

pub fn plugin(app: &mut App) {
    app.init_resource::<Held>()
        .add_observer(|insert: On<Insert<(Holds, Reserved)>>, mut occupancy: Occupancy| {
            occupancy.refresh(insert.entity)
        })
        .add_observer(|add: On<Add<MotionMarks>>, mut occupancy: Occupancy| {
            occupancy.refresh(add.entity)
        })
        .add_observer(
            |remove: On<Remove<Reserved>>, units: Query<Footing>, mut commands: Commands| {
                // After a step that was completed, the unit already holds nothing but its new tile.
                if !units.get(remove.entity).is_ok_and(|footing| {
                    footing.place() == footing.origin()
                        && footing.reserved.is_some_and(|it| it.kept != it.landing)
                }) {
                    commands.run_system_cached_with(refresh, remove.entity);
                }
            },
        )
        .add_observer(
            |remove: On<Remove<(Holds, MotionMarks)>>, held: Res<Held>, mut commands: Commands| {
                // The component is still there, so the unit is read again once it has gone.
                if held.0.contains_key(&remove.entity) {
                    commands.run_system_cached_with(refresh, remove.entity);
                }
            },
        )
        .add_observer(|rebuilt: On<Rebuilt>, mut occupancy: Occupancy| {
            let on_board = |unit: &OccupantItem| {
                unit.footing.holds().any(|(place, _)| place.board == rebuilt.0)
            };
            let units: Vec<_> =
                occupancy.units.iter().filter(on_board).map(|unit| unit.entity).collect();
            for unit in units {
                // The old cells mean nothing on the new grid.
                occupancy.held.0.entry(unit).or_default().retain(|(board, _)| *board != rebuilt.0);
                occupancy.refresh(unit);
            }
        });
}

fn refresh(In(unit): In<Entity>, mut occupancy: Occupancy) {
    occupancy.refresh(unit);
}

/// On a unit with a leg. It holds both ends of that until it has landed.
#[derive(Component, Clone, Reflect)]
#[component(immutable, clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Reserved {
    #[entities]
    pub kept: Place,
    #[entities]
    pub landing: Place,
    /// The tiles of the allies that it passes, or of the one that it swaps with.
    #[entities]
    pub passing: Vec<Place>,
}

/// Where a unit is.
#[derive(QueryData)]
pub struct Footing {
    board: Option<&'static UnitOf>,
    on: &'static OnTile,
    reserved: Option<&'static Reserved>,
    provisional: Option<&'static Provisional>,
    fallback: Option<&'static Fallback>,
    disabled: Has<Disabled>,
}

impl FootingItem<'_, '_> {
    pub fn place(&self) -> Option<Place> {
        Some(Place::new(self.board?.0, self.on.0))
    }

    /// Where a new order would start.
    pub fn start(&self) -> Option<Place> {
        self.origin().map(|origin| self.fallback.and_then(Fallback::home).unwrap_or(origin))
    }

    /// Where the unit will next land, or where it is.
    pub fn origin(&self) -> Option<Place> {
        self.place().map(|place| self.reserved.map_or(place, |reserved| reserved.landing))
    }

    fn holds(&self) -> impl Iterator<Item = (Place, Hold)> {
        let place = self.place();
        let has_landed = |reserved: &&Reserved| place == Some(reserved.landing);
        let reserved = self.reserved.filter(|it| place.is_some() && !has_landed(it));
        let leaves = reserved.is_some_and(|reserved| reserved.passing.is_empty()) && !self.disabled;
        let own = place.map(|place| (place, if leaves { Hold::Leaves } else { Hold::Stands }));
        let way = reserved.into_iter().flat_map(move |it| {
            let kept = Some(&it.kept).filter(|&&kept| Some(kept) != place);
            it.passing.iter().chain(kept).chain([&it.landing]).map(|&on| (on, Hold::Reserves))
        });
        let origin = self.provisional.map(|record| (record.origin, Hold::Keeps));
        let fallback = self.fallback.map(|fallback| (fallback.place(), Hold::Fallback));
        let returns = origin.into_iter().chain(fallback).filter(move |_| place.is_some());
        own.into_iter().chain(way).chain(returns)
    }
}

/// The cells that each unit was last recorded on, each with its board.
#[derive(Resource, Default)]
struct Held(EntityHashMap<SmallVec<[(Entity, Cell); 2]>>);

#[derive(QueryData)]
struct Occupant {
    entity: Entity,
    footing: Footing,
    footprint: Option<&'static Footprint>,
    layer: Option<&'static UnitLayer>,
    side: Option<&'static Side>,
    has_zone: Has<ZoneOfControl>,
    motion: Motion,
}

#[derive(SystemParam)]
struct Occupancy<'w, 's> {
    units: Query<'w, 's, Occupant>,
    boards: Query<'w, 's, &'static mut Mirror, Allow<Disabled>>,
    held: ResMut<'w, Held>,
    changes: ResMut<'w, Changes>,
}

/// A unit's holds, in the order of their boards and cells.
type Claims = SmallVec<[((Entity, Cell), Holder); 2]>;

impl Occupancy<'_, '_> {
    fn refresh(&mut self, unit: Entity) {
        self.changes.set_changed();
        let claims = self.stake_claims(unit);
        let mut set_holds = |(board, cell), holds: &[(_, Holder)]| {
            if let Ok(Ok(grid)) = self.boards.get_mut(board).map(|it| &mut **it.into_inner()) {
                grid.set_holds(cell, unit, holds.iter().map(|&(_, holder)| holder));
            }
        };
        let held = self.held.0.entry(unit).or_default();
        for old in held.iter() {
            if claims.binary_search_by_key(old, |&(site, _)| site).is_err() {
                set_holds(*old, &[]);
            }
        }
        held.clear();
        for holds in claims.chunk_by(|a, b| a.0 == b.0) {
            set_holds(holds[0].0, holds);
            held.push(holds[0].0);
        }
        if held.is_empty() {
            self.held.0.remove(&unit);
        }
    }

    fn stake_claims(&mut self, unit: Entity) -> Claims {
        let mut claims = Claims::new();
        let Ok(it) = self.units.get(unit) else {
            return claims;
        };
        let layer = |unit: &OccupantItem| unit.layer.copied().unwrap_or_default();
        let is_landing = |other: &Holder| {
            other.hold == Hold::Reserves
                && other.unit != unit
                && self.units.get(other.unit).is_ok_and(|other| layer(&other) == layer(&it))
        };
        let rank = it.footing.origin().map_or(0, |at| at.tile.y << 16 | at.tile.x & 0xffff);
        it.footing.holds().for_each(|(place, hold)| {
            let Ok(Ok(grid)) = self.boards.get(place.board).map(Mirror::grid) else { return };
            let Some(anchor) = grid.cell(place.tile) else { return };
            let is_home = it.footing.fallback.and_then(Fallback::home) == Some(place);
            let comes_back = hold == Hold::Keeps || hold == Hold::Fallback && is_home;
            let is_traffic = it.motion.is_traffic() && !comes_back;
            let holder = Holder {
                unit,
                hold,
                is_traffic,
                side: it.side.copied(),
                has_zone: it.has_zone,
                rank,
            };
            for cell in it.footprint.unwrap_or(&Footprint::ONE).cells(&grid.topology, anchor) {
                // The game has put this unit where another is about to land.
                if hold == Hold::Stands && grid.holders(cell).iter().any(is_landing) {
                    self.changes.revise();
                }
                claims.push(((place.board, cell), holder));
            }
        });
        claims.sort_unstable_by_key(|&(site, _)| site);
        claims
    }
}
