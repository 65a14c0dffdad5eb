//! Tells each board's mirror which tiles its units hold.

use bevy::{
    ecs::{entity::EntityHashMap, query::QueryData, system::SystemParam},
    prelude::*,
};
use smallvec::SmallVec;

use super::{Facing, Footprint, MovementPoints, OnTile, UnitLayer, UnitOf};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::{Changes, Crossing, Holder, Mirror, Place, Rebuilt},
    search::Cell,
};

type Holds = (UnitOf, OnTile, Footprint, Reserved, Provisional);

pub fn plugin(app: &mut App) {
    app.init_resource::<Held>()
        .add_observer(|insert: On<Insert, Holds>, mut occupancy: Occupancy| {
            occupancy.refresh(insert.entity)
        })
        .add_observer(|remove: On<Remove, Holds>, mut commands: Commands| {
            // The component is still there, so the unit is read again once it has gone.
            commands.run_system_cached_with(
                |In(unit), mut occupancy: Occupancy| occupancy.refresh(unit),
                remove.entity,
            );
        })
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

/// On a unit between two tiles that it can stop on. It holds both until it is on one or the other.
#[derive(Component, Clone, Copy, Reflect)]
#[component(immutable, storage = "SparseSet")]
#[reflect(Component)]
pub struct Reserved {
    pub kept: Place,
    pub landing: Place,
}

/// On a unit whose move can still be undone: see [`MoveTo::provisional`].
///
/// It holds its origin, and blocks others there as if it had not left.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[component(immutable)]
#[reflect(Component)]
pub struct Provisional {
    pub(crate) origin: Place,
    pub(crate) points: Option<MovementPoints>,
    pub(crate) facing: Facing,
    /// The doors that the move opened, as they were.
    pub(crate) doors: Vec<(Entity, Crossing)>,
}

impl Provisional {
    /// Where an undo would put the unit.
    pub fn origin(&self) -> Place {
        self.origin
    }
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

    /// Each place that the unit holds, and whether it stands there.
    fn holds(&self) -> impl Iterator<Item = (Place, bool)> + use<> {
        let place = self.place();
        let reserved =
            self.reserved.map(|reserved| [reserved.kept, reserved.landing]).into_iter().flatten();
        let kept = reserved.chain(self.provisional.map(Provisional::origin));
        let kept = kept.filter(move |&kept| place.is_some_and(|place| place != kept));
        place.map(|place| (place, true)).into_iter().chain(kept.map(|place| (place, false)))
    }
}

/// The cells that each unit was last recorded on.
#[derive(Resource, Default)]
struct Held(EntityHashMap<SmallVec<[(Entity, Cell); 2]>>);

#[derive(SystemParam)]
struct Occupancy<'w, 's> {
    units: Query<'w, 's, (Entity, Footing, Option<&'static Footprint>, Option<&'static UnitLayer>)>,
    boards: Query<'w, 's, &'static mut Mirror>,
    held: ResMut<'w, Held>,
    changes: ResMut<'w, Changes>,
}

impl Occupancy<'_, '_> {
    fn refresh(&mut self, unit: Entity) {
        self.changes.set_changed();
        let mut cells = self.held.0.remove(&unit).unwrap_or_default();
        for (board, cell) in cells.drain(..) {
            if let Ok(Ok(grid)) =
                self.boards.get_mut(board).map(|mirror| &mut **mirror.into_inner())
            {
                grid.release(cell, unit);
            }
        }
        let Ok((_, footing, footprint, layer)) = self.units.get(unit) else {
            return;
        };
        for (place, stands) in footing.holds() {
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
                    let other = self.units.get(other.unit).ok().filter(|other| other.0 != unit);
                    other.is_some_and(|(_, footing, _, its)| {
                        footing.reserved.is_some()
                            && its.unwrap_or(&default()) == layer.unwrap_or(&default())
                    })
                };
                if grid.holders(cell).iter().any(is_landing) {
                    self.changes.revise();
                }
                grid.hold(cell, Holder { unit, stands });
                cells.push((place.board, cell));
            }
        }
        self.held.0.insert(unit, cells);
    }
}
