//! Makes one board of the levels that `bevy_ecs_ldtk` spawns.
//!
//! The loader has no tile for an empty cell, and respawns a level over several frames. So the board
//! has tiles of its own, which are not drawn, and are replaced between two ticks.

mod level;
mod world;

use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*};
use bevy_ecs_ldtk::{assets::LdtkProjectData, ldtk::Level, prelude::*};

use super::{Draft, excess_height};
use crate::{
    formats::loading::{Awaiting, Files, Progress, name_of, stop_waiting},
    prelude::*,
};
use world::Chart;

pub fn plugin(app: &mut App) {
    app.add_observer(stop_waiting::<LdtkBoard>).add_systems(
        PostUpdate,
        // The loader has chosen the levels by now.
        (
            respawn_on_level_edit.run_if(resource_exists::<Assets<LdtkExternalLevel>>),
            make_boards,
            lower_levels,
        )
            .chain()
            .before(MovementSystems::Glide)
            .before(TransformSystems::Propagate),
    );
}

/// Beside an `LdtkWorldBundle`: makes that entity a [`Board`] of its spawned levels.
///
/// The name of a cell's IntGrid value is its [`TerrainName`], or the number is where the value has
/// no name. The topmost value counts, and a cell with none costs 1. A tile keeps its coordinates as
/// levels come and go.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_ecs_ldtk::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// fn setup(mut commands: Commands, assets: Res<AssetServer>) {
///     let world = LdtkWorldBundle { ldtk_handle: assets.load("keep.ldtk").into(), ..default() };
///     commands.spawn((world, LdtkBoard::default().with_units("Units")));
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Board, Awaiting<LdtkBoard>, LevelTiles)]
#[must_use]
#[type_path = "bevy_tactical_movement"]
pub struct LdtkBoard {
    terrain_layers: Vec<String>,
    unit_layer: Option<String>,
    depth: i32,
}

impl LdtkBoard {
    /// Reads terrain from this IntGrid layer, and any others so named. By default they all count.
    pub fn with_terrain(mut self, layer: impl Into<String>) -> Self {
        self.terrain_layers.push(layer.into());
        self
    }

    /// Makes a unit of each entity on this layer, when its level first spawns: see [`UnitPlaced`].
    pub fn with_units(self, layer: impl Into<String>) -> Self {
        Self { unit_layer: Some(layer.into()), ..self }
    }

    /// Is made of the levels at this world depth, and not of those at 0.
    pub fn at_depth(self, depth: i32) -> Self {
        Self { depth, ..self }
    }
}

/// On a board: the tiles that it has.
#[derive(Component, Default)]
struct LevelTiles {
    /// The parent of each level's tiles, by the level's iid.
    parents: HashMap<String, Entity>,
    /// They are to be made anew, as soon as the project is ready.
    are_stale: bool,
}

#[derive(SystemParam)]
struct Levels<'w> {
    external: Option<Res<'w, Assets<LdtkExternalLevel>>>,
}

impl Levels<'_> {
    fn of<'a>(&'a self, project: &'a LdtkProject) -> Vec<&'a Level> {
        match (project.data(), &self.external) {
            (LdtkProjectData::Parent(parent), Some(files)) => {
                parent.iter_external_levels(files).map(|level| level.raw()).collect()
            }
            _ => project.iter_raw_levels().collect(),
        }
    }
}

fn make_boards(
    mut boards: Query<(
        Entity,
        &LdtkBoard,
        &mut LevelTiles,
        Option<Ref<LdtkProjectHandle>>,
        Option<Ref<LevelSet>>,
        Has<Awaiting<LdtkBoard>>,
        Option<Ref<Respawn>>,
    )>,
    files: Files<LdtkBoard, LdtkProject>,
    (levels, loader): (Levels, Option<Res<LdtkSettings>>),
    mut commands: Commands,
) {
    for (board, settings, mut tiles, file, selected, waits, respawn) in &mut boards {
        let is_replaced = file.as_ref().is_some_and(Ref::is_changed);
        tiles.are_stale |=
            waits || is_replaced || respawn.is_some_and(|respawn| respawn.is_changed());
        let file = file.map(|file| file.handle.clone()).unwrap_or_default();
        let project = match files.check(board, &file, &mut commands) {
            Progress::Ready(project) => project,
            Progress::Pending if tiles.are_stale => {
                commands.entity(board).try_insert(Awaiting::<LdtkBoard>::default());
                continue;
            }
            _ => continue,
        };
        let is_stale = std::mem::take(&mut tiles.are_stale);
        if !is_stale && !selected.as_ref().is_some_and(Ref::is_changed) {
            continue;
        }

        let mut draft = Draft { board, file: name_of(&file), commands: &mut commands };
        let behavior =
            loader.as_ref().map(|loader| loader.level_spawn_behavior).unwrap_or_default();
        let chart = Chart::new(&mut draft, project.json_data(), settings, behavior);
        let selected = selected.as_deref().cloned().unwrap_or_default();
        let (shape, sites) = chart.lay_out(&mut draft, &levels.of(project), &selected);

        // A level that stays keeps its tiles, with whatever the game has done to them.
        let stays = |iid: &String| !is_stale && sites.iter().any(|site| site.level.iid == *iid);
        for (_, parent) in tiles.parents.extract_if(|iid, _| !stays(iid)) {
            draft.commands.entity(parent).try_despawn();
        }
        draft.commands.entity(board).try_insert(shape);
        for site in &sites {
            tiles
                .parents
                .entry(site.level.iid.clone())
                .or_insert_with(|| site.spawn(&mut draft, &chart));
        }
        commands.entity(board).try_remove::<Awaiting<LdtkBoard>>();
    }
}

/// The loader watches the project's file, but not a level's own.
fn respawn_on_level_edit(
    mut edits: MessageReader<AssetEvent<LdtkExternalLevel>>,
    boards: Query<(Entity, &LdtkProjectHandle), With<LdtkBoard>>,
    projects: Res<Assets<LdtkProject>>,
    mut commands: Commands,
) {
    for edit in edits.read() {
        for (board, file) in &boards {
            if let Some(LdtkProjectData::Parent(project)) =
                projects.get(file).map(LdtkProject::data)
                && project
                    .level_map()
                    .values()
                    .any(|level| edit.is_modified(level.external_handle()))
            {
                commands.entity(board).try_insert(Respawn);
            }
        }
    }
}

fn lower_levels(
    mut levels: Query<(&mut Transform, &ChildOf, Ref<Children>), With<LevelIid>>,
    layers: Query<&Transform, Without<LevelIid>>,
    boards: Query<Ref<LdtkBoard>>,
) {
    for (mut transform, parent, children) in &mut levels {
        if boards.get(parent.0).is_ok_and(|board| board.is_added() || children.is_changed()) {
            let heights = layers.iter_many(children.iter()).map(|layer| layer.translation.z);
            transform.translation.z = -excess_height(heights);
        }
    }
}
