//! Tells each board's mirror which tiles its units hold.

use std::ops::Deref;

use bevy::{ecs::query::QueryData, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use super::{OnTile, UnitOf};
use crate::board::{Mirror, Place};

pub fn plugin(app: &mut App) {
    app.add_observer(hold_earlier_units)
        .add_observer(hold::<OnTile>)
        .add_observer(hold::<Entering>)
        .add_observer(release::<OnTile>)
        .add_observer(release::<Entering>);
}

/// The tile that a unit has reserved for the step under way.
#[derive(Component, Clone, Copy, Deref, Reflect)]
#[component(immutable, storage = "SparseSet")]
#[reflect(Component)]
pub struct Entering(pub TilePos);

/// The tiles that a unit holds.
#[derive(QueryData)]
pub struct Footing {
    pub board: Option<&'static UnitOf>,
    pub on: &'static OnTile,
    pub entering: Option<&'static Entering>,
}

impl FootingItem<'_, '_> {
    pub fn held(&self) -> impl Iterator<Item = TilePos> + use<> {
        std::iter::once(self.on.0).chain(self.entering.map(|entering| entering.0))
    }

    /// Where the unit's next step would start.
    pub fn origin(&self) -> Option<Place> {
        Some(Place::new(self.board?.0, self.held().last()?))
    }
}

/// A tilemap becomes a board only after its first units have been spawned.
fn hold_earlier_units(
    add: On<Add, Mirror>,
    units: Query<(Entity, Footing)>,
    mut boards: Query<&mut Mirror>,
) {
    if let Ok(mut mirror) = boards.get_mut(add.entity) {
        let here = units.iter().filter(|(_, footing)| footing.board == Some(&UnitOf(add.entity)));
        for (unit, footing) in here {
            footing.held().for_each(|tile| mirror.hold(tile, unit));
        }
    }
}

fn hold<T: Component + Deref<Target = TilePos>>(
    insert: On<Insert, (UnitOf, T)>,
    units: Query<(&UnitOf, &T)>,
    mut boards: Query<&mut Mirror>,
) {
    if let Ok((board, tile)) = units.get(insert.entity)
        && let Ok(mut mirror) = boards.get_mut(board.0)
    {
        mirror.hold(**tile, insert.entity);
    }
}

fn release<T: Component + Deref<Target = TilePos>>(
    discard: On<Discard, (UnitOf, T)>,
    units: Query<(&UnitOf, &T)>,
    mut boards: Query<&mut Mirror>,
) {
    if let Ok((board, tile)) = units.get(discard.entity)
        && let Ok(mut mirror) = boards.get_mut(board.0)
    {
        mirror.release(**tile, discard.entity);
    }
}
