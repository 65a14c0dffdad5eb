//! Tells each board's mirror which tiles its units hold.

use bevy::{
    ecs::{entity::EntityHashMap, query::QueryData, system::SystemParam},
    prelude::*,
};
use smallvec::SmallVec;

use super::{Footprint, OnTile, Provisional, UnitLayer, UnitOf};
use crate::{
    board::{Changes, Grid, Hold, Holder, Mirror, Place, Rebuilt, Side},
    movement::{AwaitingTurn, Order, Paused},
    search::Cell,
};

type Holds = (UnitOf, OnTile, Footprint, Reserved, Provisional, Side, UnitLayer);
/// These say whether a unit is on its way somewhere.
type Motion = (Order, Paused, AwaitingTurn);

pub fn plugin(app: &mut App) {
    app.init_resource::<Held>()
        .add_observer(|insert: On<Insert, Holds>, mut occupancy: Occupancy| {
            occupancy.refresh(insert.entity)
        })
        .add_observer(|add: On<Add, Motion>, mut occupancy: Occupancy| {
            occupancy.refresh(add.entity)
        })
        .add_observer(
            |remove: On<Remove, Reserved>, units: Query<Footing>, mut commands: Commands| {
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
            |remove: On<
                Remove,
                (UnitOf, OnTile, Footprint, Provisional, Side, UnitLayer, Motion),
            >,
             mut commands: Commands| {
                // The component is still there, so the unit is read again once it has gone.
                commands.run_system_cached_with(refresh, remove.entity);
            },
        )
        .add_observer(|rebuilt: On<Rebuilt>, mut occupancy: Occupancy| {
            let on_board = |(_, footing, ..): &(_, FootingItem, _, _)| {
                footing.holds().any(|(place, _)| place.board == rebuilt.0)
            };
            let units: Vec<_> =
                occupancy.units.iter().filter(on_board).map(|(unit, ..)| unit).collect();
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

/// On a unit between two tiles that it can stop on. It holds both until it is on one or the other.
#[derive(Component, Clone, Reflect)]
#[component(immutable, storage = "SparseSet")]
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
}

impl FootingItem<'_, '_> {
    pub fn place(&self) -> Option<Place> {
        Some(Place::new(self.board?.0, self.on.0))
    }

    /// Where the unit will next be at rest, and so where a new order would start.
    pub fn origin(&self) -> Option<Place> {
        self.place().map(|place| self.reserved.map_or(place, |reserved| reserved.landing))
    }

    fn holds(&self) -> impl Iterator<Item = (Place, Hold)> {
        let place = self.place();
        let has_landed = |reserved: &&Reserved| place == Some(reserved.landing);
        let reserved = self.reserved.filter(|it| place.is_some() && !has_landed(it));
        let is_one_step = reserved.is_some_and(|reserved| reserved.passing.is_empty());
        let own = place.map(|place| (place, if is_one_step { Hold::Leaves } else { Hold::Stands }));
        let way = reserved.into_iter().flat_map(move |it| {
            let kept = Some(&it.kept).filter(|&&kept| Some(kept) != place);
            it.passing.iter().chain(kept).chain([&it.landing]).map(|&on| (on, Hold::Reserves))
        });
        let origin = self.provisional.filter(|_| place.is_some());
        own.into_iter().chain(way).chain(origin.map(|record| (record.origin, Hold::Keeps)))
    }
}

/// Each with its board.
type Cells = SmallVec<[(Entity, Cell); 2]>;

/// The cells that each unit was last recorded on.
#[derive(Resource, Default)]
struct Held(EntityHashMap<Cells>);

#[derive(SystemParam)]
struct Occupancy<'w, 's> {
    units: Query<'w, 's, (Entity, Footing, Option<&'static Footprint>, Option<&'static UnitLayer>)>,
    walking: Query<'w, 's, (), (With<Order>, Without<Paused>, Without<AwaitingTurn>)>,
    sides: Query<'w, 's, &'static Side>,
    boards: Query<'w, 's, &'static mut Mirror>,
    held: ResMut<'w, Held>,
    changes: ResMut<'w, Changes>,
}

impl Occupancy<'_, '_> {
    fn refresh(&mut self, unit: Entity) {
        self.changes.set_changed();
        let old = self.held.0.get(&unit).cloned().unwrap_or_default();
        self.edit(&old, |grid, cell| grid.release(cell, unit));
        let new = self.hold(unit);
        // Only now, so that a cell which the unit keeps is not freed in between.
        let left = old.into_iter().filter(|cell| !new.contains(cell));
        self.edit(&left.chain(new.iter().copied()).collect(), Grid::mark);
        _ = if new.is_empty() { self.held.0.remove(&unit) } else { self.held.0.insert(unit, new) };
    }

    fn edit(&mut self, cells: &Cells, change: impl Fn(&mut Grid, Cell)) {
        for &(board, cell) in cells {
            if let Ok(Ok(grid)) = self.boards.get_mut(board).map(|it| &mut **it.into_inner()) {
                change(grid, cell);
            }
        }
    }

    fn hold(&mut self, unit: Entity) -> Cells {
        let mut cells = Cells::new();
        let Ok((_, footing, footprint, layer)) = self.units.get(unit) else {
            return cells;
        };
        let (is_walking, side) = (self.walking.contains(unit), self.sides.get(unit).ok().copied());
        for (place, hold) in footing.holds() {
            let Ok(Ok(grid)) =
                self.boards.get_mut(place.board).map(|mirror| &mut **mirror.into_inner())
            else {
                continue;
            };
            for offset in footprint.unwrap_or(&Footprint::ONE).offsets() {
                let Some(cell) =
                    grid.cell(place.tile).and_then(|cell| grid.topology.shifted(cell, offset))
                else {
                    continue;
                };
                // The game has put this unit where another is about to land.
                let is_landing = |other: &Holder| {
                    other.hold == Hold::Reserves
                        && other.unit != unit
                        && self.units.get(other.unit).is_ok_and(|(.., its)| {
                            its.unwrap_or(&default()) == layer.unwrap_or(&default())
                        })
                };
                if hold == Hold::Stands && grid.holders(cell).iter().any(is_landing) {
                    self.changes.revise();
                }
                grid.hold(
                    cell,
                    Holder { unit, hold, is_traffic: is_walking && hold != Hold::Keeps, side },
                );
                cells.push((place.board, cell));
            }
        }
        cells
    }
}
