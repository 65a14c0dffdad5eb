//! Turns an editor's objects into units, once.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use super::BoardBuilder;
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::BoardGeometry,
    formats::{
        FileError, FileFault, PlacedBy,
        placed::{Placed, PlacedUnits, despawn_placed_by},
    },
    model::Place,
    unit::{OnTile, UnitOf, Units},
};

/// An object of a map's unit layer has become a unit. Observe this to dress it.
///
/// `T` is the loader's own record, with the name, class and properties: `tiled::ObjectData` or LDtk's
/// `EntityInstance`. The unit is a new entity, which outlives the map's tilemaps. It has a `Name`,
/// [`UnitOf`], [`OnTile`], [`PlacedBy`], and a `Transform` whose z is 1 above the map's.
///
/// Each map or level places its units once, however often it is reloaded or respawned. A save remembers
/// which have. When another takes its place, its units go, and come afresh if it does.
#[derive(EntityEvent, Clone, Debug)]
pub struct UnitPlaced<T: Send + Sync + 'static> {
    /// The unit.
    pub entity: Entity,
    /// What was placed in the editor.
    pub object: T,
}

pub struct UnitSpawn<T> {
    pub name: String,
    /// On the board, or off it.
    pub tile: IVec2,
    pub object: T,
}

impl BoardBuilder<'_, '_, '_> {
    /// Places the units of the map or level called `source`, after the board has its tiles.
    pub fn place<T: Send + Sync + 'static>(&mut self, source: String, spawns: Vec<UnitSpawn<T>>) {
        let (board, file) = (self.board, self.file.clone());
        self.commands.queue(move |world: &mut World| {
            let Ok(mut map) = world.get_entity_mut(board) else { return };
            let mut placed = map.entry::<Placed>().or_default();
            if !placed.get().0.contains(&source) {
                placed.get_mut().0.push(source.clone());
                // This fails only once the app's systems are gone.
                world
                    .run_system_cached_with(spawn_units, (board, file, PlacedBy(source), spawns))
                    .ok();
            }
        });
    }

    /// Despawns the units of every map or level but these.
    pub fn keep_units_of(&mut self, sources: Vec<String>) {
        self.commands.run_system_cached_with(despawn_other_units, (self.board, sources));
    }
}

fn despawn_other_units(
    In((board, staying)): In<(Entity, Vec<String>)>,
    mut boards: Query<(&mut Placed, Option<&Units>), Allow<Disabled>>,
    units: PlacedUnits,
    mut commands: Commands,
) {
    let Ok((mut placed, on_board)) = boards.get_mut(board) else { return };
    let gone: Vec<_> = placed.0.extract_if(.., |source| !staying.contains(source)).collect();
    if let Some(on_board) = on_board {
        despawn_placed_by(&gone, on_board, &units, &mut commands);
    }
}

fn spawn_units<T: Send + Sync + 'static>(
    In((board, file, source, spawns)): In<(Entity, String, PlacedBy, Vec<UnitSpawn<T>>)>,
    geometry: BoardGeometry,
    transforms: TransformHelper,
    mut commands: Commands,
) {
    let z = transforms.compute_global_transform(board).unwrap_or_default().translation().z + 1.0;
    for UnitSpawn { name, tile, object } in spawns {
        let tile = UVec2::try_from(tile).ok().map(TilePos::from);
        match tile.filter(|&tile| geometry.tile_entity(Place::new(board, tile)).is_some()) {
            Some(tile) => {
                let transform = Transform::from_xyz(0.0, 0.0, z);
                let unit = commands.spawn((
                    Name::new(name),
                    UnitOf(board),
                    OnTile(tile),
                    source.clone(),
                    transform,
                ));
                let entity = unit.id();
                commands.trigger(UnitPlaced { entity, object });
            }
            None => FileError::report(&mut commands, board, &file, FileFault::OffTheMap(name)),
        }
    }
}
