//! Makes one board of the tilemaps that `bevy_ecs_tiled` spawns.

mod grid;
mod layers;
mod loader;
mod objects;
mod pictures;
mod terrain;

use bevy::{asset::AssetTrackingSystems, ecs::entity_disabling::Disabled, prelude::*};
use bevy_ecs_tiled::prelude::*;

use super::BoardBuilder;
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::{Board, EmptyCells},
    formats::{
        FileFault,
        loading::{Awaiting, Files, name_of, stop_waiting},
    },
    model::BoardError,
};
use layers::SpawnedLayers;
use terrain::SpawnedTiles;

pub(super) use loader::install as install_guard;

pub fn plugin(app: &mut App) {
    app.add_observer(stop_waiting::<TiledBoard>)
        .add_observer(respawn)
        .add_observer(unmake_board)
        .add_observer(make_board)
        .add_observer(terrain::refill_holes::<Insert<EmptyCells>>)
        .add_observer(terrain::refill_holes::<Remove<EmptyCells>>)
        .add_systems(
            PreUpdate,
            // The loader despawns a map that fails.
            report_failures
                .after(AssetTrackingSystems)
                .before(TiledPreUpdateSystems::ProcessLoadedMaps),
        );
}

/// Beside a `TiledMap`: makes that entity a [`Board`] of all the map's tile layers.
///
/// A tile's class is its [`TerrainName`], and its `cost` property is its cost. A tile with neither
/// costs 1 on the lowest layer and changes nothing on the others.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_ecs_tiled::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// fn setup(mut commands: Commands, assets: Res<AssetServer>) {
///     let board = TiledBoard::default().with_units("Units");
///     commands.spawn((TiledMap(assets.load("island.tmx")), board));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Board, Awaiting<TiledBoard>)]
#[must_use]
#[type_path = "bevy_tactical_movement"]
pub struct TiledBoard {
    cost_property: Option<String>,
    unit_layer: Option<String>,
}

impl TiledBoard {
    /// Reads costs from this property, and not from `cost`. It can be a member of a class property.
    pub fn with_cost_property(self, name: impl Into<String>) -> Self {
        Self { cost_property: Some(name.into()), ..self }
    }

    /// Hides the object layers of this name, and makes a unit of each object: see [`UnitPlaced`].
    pub fn with_units(self, layer: impl Into<String>) -> Self {
        Self { unit_layer: Some(layer.into()), ..self }
    }
}

fn report_failures(
    maps: Query<(Entity, Option<&TiledMap>), With<TiledBoard>>,
    files: Files<TiledBoard, TiledMapAsset>,
    mut commands: Commands,
) {
    for (board, map) in &maps {
        files.check(board, map.map_or(&default(), |map| &map.0), &mut commands);
    }
}

/// The map may have been spawned already, with other settings or none.
fn respawn(
    board: On<Insert<(TiledBoard, TiledMap)>>,
    maps: Query<&TiledMapStorage, (With<TiledBoard>, With<TiledMap>, Allow<Disabled>)>,
    owners: Query<&TiledMapReference, Allow<Disabled>>,
    mut commands: Commands,
) {
    let Ok(storage) = maps.get(board.entity) else { return };
    let mut map = commands.entity(board.entity);
    // A clone lists the original's layers, which the loader would despawn.
    if owners
        .iter_many(storage.layers().map(|(_, layer)| layer))
        .matched()
        .any(|it| it.0 != board.entity)
    {
        map.try_insert(TiledMapStorage::default());
    }
    map.try_insert(RespawnTiledMap);
}

/// With no size, the board is not read afresh for each layer that goes.
fn unmake_board(
    map: On<Add<RespawnTiledMap>>,
    boards: Query<(), (With<TiledBoard>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if boards.contains(map.entity) {
        let wait = Awaiting::<TiledBoard>::default();
        commands.entity(map.entity).try_insert(wait).try_remove::<TilemapSize>();
    }
}

fn make_board(
    created: On<TiledEvent<MapCreated>>,
    maps: Query<(&TiledBoard, &TiledMap, &TiledMapStorage, &TilemapAnchor, &TiledMapLayerZOffset)>,
    assets: Res<Assets<TiledMapAsset>>,
    (mut layers, tiles): (SpawnedLayers, SpawnedTiles),
    mut commands: Commands,
) {
    let board = created.origin;
    let Ok((settings, TiledMap(file), storage, anchor, spacing)) = maps.get(board) else { return };
    // The event goes on to each of the map's ancestors.
    let Some(asset) = assets.get(file).filter(|_| created.entity == board) else { return };
    let mut builder = BoardBuilder { board, file: name_of(file), commands: &mut commands };
    builder.keep_units_of(vec![builder.file.clone()]);

    // The size comes last, so that the board reads its tiles once.
    builder.commands.entity(board).try_remove::<TilemapSize>();
    layers.despawn_strays(&mut builder, storage);
    layers.stack(asset, storage, *spacing);
    let joined = layers.join(&mut builder, asset, storage, *anchor);
    tiles.paint(&mut builder, asset, &joined.tilemaps, settings.cost_property.as_deref());
    builder.commands.entity(board).try_insert(joined.shape);
    // A finite map does not record on which side it has grown.
    if asset.map.infinite() {
        let corner = grid::top_left_cell(&asset.map);
        builder.set_origin(ivec2(corner.x, -corner.y - asset.tilemap_size.y as i32));
    }
    builder.commands.entity(board).try_remove::<Awaiting<TiledBoard>>();

    if let Err(error) = BoardError::check(asset.tilemap_size.into()) {
        builder.report(error.into());
    } else if let Some(name) = &settings.unit_layer {
        layers.hide_objects(&mut builder, storage, name);
        match objects::spawns(asset, name, joined.ground_offset) {
            Some(spawns) => builder.place(builder.file.clone(), spawns),
            None => builder.report(FileFault::UnknownLayer(name.clone())),
        }
    }
}
