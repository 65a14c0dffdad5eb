//! Which units an editor's map has placed. It is there with any features, so that a server can load
//! a player's save.

use bevy::{
    ecs::{component::component_clone_ignore, entity_disabling::Disabled},
    prelude::*,
};

use crate::unit::Units;

/// On a board: the editor's maps or levels whose units have been placed.
#[derive(Component, Default, Reflect)]
#[component(clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Placed(pub(crate) Vec<String>);

/// On a unit that an editor's map placed: the Tiled map's asset path, or the LDtk level's iid.
///
/// The unit is despawned when another map or level takes that one's place, or with the board. Remove
/// this to keep it, as for a hero who goes on to the next level.
#[derive(Component, Clone, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct PlacedBy(pub String);

pub(super) type PlacedUnits<'w, 's> = Query<'w, 's, (Entity, &'static PlacedBy), Allow<Disabled>>;

pub(super) fn despawn_placed_by(
    sources: &[String],
    on_board: &Units,
    units: &PlacedUnits,
    commands: &mut Commands,
) {
    for (unit, PlacedBy(source)) in units.iter_many(on_board.iter()).matched() {
        if sources.contains(source) {
            commands.entity(unit).try_despawn();
        }
    }
}

pub(super) fn despawn_with_board(
    board: On<Despawn<Placed>>,
    boards: Query<(&Placed, &Units), Allow<Disabled>>,
    units: PlacedUnits,
    mut commands: Commands,
) {
    if let Ok((Placed(sources), on_board)) = boards.get(board.entity) {
        despawn_placed_by(sources, on_board, &units, &mut commands);
    }
}
