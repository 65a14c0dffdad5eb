//! Makes one board of the levels that `bevy_ecs_ldtk` spawns.
//!
//! The loader has no tile for an empty cell, and respawns a level over several frames. So the board
//! has tiles of its own, which are not drawn, and are replaced between two ticks.

mod checks;
mod drawing;
mod level;
mod loader;
mod world;

use std::collections::BTreeSet;

use bevy::{
    asset::AssetTrackingSystems,
    ecs::{entity_disabling::Disabled, system::SystemParam},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_ecs_ldtk::{
    assets::LdtkProjectData, ldtk::Level, prelude::*, systems::process_ldtk_levels,
};

use super::BoardBuilder;
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::Board,
    formats::{
        FileFault,
        loading::{Awaiting, Files, Progress, name_of, stop_waiting},
    },
    schedule::MovementSystems,
};
use checks::LevelChecks;
use level::{LevelParent, instance};
use world::Chart;

pub(super) use loader::install as install_guards;

pub fn plugin(app: &mut App) {
    let has_loader = || resource_exists::<Assets<LdtkProject>>;
    app.add_observer(stop_waiting::<LdtkBoard>)
        .add_observer(mark_stale)
        .add_observer(despawn_copied_tiles)
        .add_systems(
            PreUpdate,
            drawing::hold_back_levels
                .run_if(has_loader())
                .after(AssetTrackingSystems)
                .before(process_ldtk_levels),
        )
        .add_systems(
            PostUpdate,
            // The loader has chosen the levels by now.
            (
                respawn_on_level_edit.run_if(resource_exists::<Assets<LdtkExternalLevel>>),
                make_boards,
                drawing::align_layers.run_if(has_loader()),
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
    /// What they were made from. Change detection would miss an edit to a disabled board.
    source: Option<(AssetId<LdtkProject>, LevelSet)>,
    /// They are to be made anew, as soon as the project is ready.
    are_stale: bool,
}

#[derive(SystemParam)]
struct Levels<'w> {
    external: Option<Res<'w, Assets<LdtkExternalLevel>>>,
    settings: Option<Res<'w, LdtkSettings>>,
}

impl Levels<'_> {
    fn settings(&self) -> LdtkSettings {
        self.settings.as_deref().cloned().unwrap_or_default()
    }

    fn of<'a>(&'a self, project: &'a LdtkProject) -> Vec<&'a Level> {
        match (project.data(), &self.external) {
            (LdtkProjectData::Parent(parent), Some(files)) => {
                parent.iter_external_levels(files).map(|level| level.raw()).collect()
            }
            _ => project.iter_raw_levels().collect(),
        }
    }
}

fn mark_stale(world: On<Insert<Respawn>>, mut boards: Query<&mut LevelTiles, Allow<Disabled>>) {
    if let Ok(mut tiles) = boards.get_mut(world.entity) {
        tiles.are_stale = true;
    }
}

/// A board that was cloned with its children makes tiles of its own.
fn despawn_copied_tiles(
    board: On<Remove<Awaiting<LdtkBoard>>>,
    boards: Query<(&LevelTiles, &Children)>,
    parents: Query<(), (With<LevelParent>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    let Ok((tiles, children)) = boards.get(board.entity) else { return };
    for child in children.iter().filter(|&child| parents.contains(child)) {
        if !tiles.parents.values().any(|&own| own == child) {
            commands.entity(child).try_despawn();
        }
    }
}

fn make_boards(
    mut boards: Query<(
        Entity,
        &LdtkBoard,
        &mut LevelTiles,
        Option<&LdtkProjectHandle>,
        Option<&LevelSet>,
        Has<Awaiting<LdtkBoard>>,
    )>,
    files: Files<LdtkBoard, LdtkProject>,
    levels: Levels,
    mut commands: Commands,
) {
    let no_levels = LevelSet::default();
    for (board, settings, mut tiles, file, selected, waits) in &mut boards {
        let file = file.map(|file| file.handle.clone()).unwrap_or_default();
        let selected = selected.unwrap_or(&no_levels);
        let is_replaced = tiles.source.as_ref().is_some_and(|(old, _)| *old != file.id());
        let project = match files.check(board, &file, &mut commands) {
            Progress::Ready(project) => project,
            Progress::Pending if tiles.are_stale || is_replaced => {
                commands.entity(board).try_insert(Awaiting::<LdtkBoard>::default());
                continue;
            }
            _ => {
                tiles.are_stale |= waits;
                continue;
            }
        };
        tiles.are_stale |= waits || is_replaced;
        if !tiles.are_stale && tiles.source.as_ref().is_some_and(|(_, old)| old == selected) {
            continue;
        }
        tiles.source = Some((file.id(), selected.clone()));

        let mut builder = BoardBuilder { board, file: name_of(&file), commands: &mut commands };
        if is_replaced {
            builder.keep_units_of(Vec::new());
            // A copy of a project has the same iids, and the loader would keep the old levels.
            if selected.iids.iter().any(|iid| tiles.parents.contains_key(iid.get())) {
                builder.commands.entity(board).try_insert(Respawn);
            }
        }
        tiles.remake(&mut builder, settings, project, &levels, selected);
    }
}

impl LevelTiles {
    fn remake(
        &mut self,
        builder: &mut BoardBuilder,
        settings: &LdtkBoard,
        project: &LdtkProject,
        levels: &Levels,
        selected: &LevelSet,
    ) {
        let (loader, levels) = (levels.settings(), levels.of(project));
        let chart = Chart::new(builder, project.json_data(), settings, loader.level_spawn_behavior);
        let mut admitted = levels.clone();
        admitted.retain(|level| selected.iids.contains(&LevelIid::new(&level.iid)));
        if !admitted.iter().any(|level| level.world_depth == settings.depth) {
            builder.report(FileFault::NoLevel(settings.depth));
        }
        let mut checks = LevelChecks::new(project, &loader);
        admitted
            .retain(|it| checks.admit(it).map_err(|fault| builder.refuse_level(it, fault)).is_ok());
        let plan = chart.lay_out(builder, &levels, &admitted);

        let in_place =
            levels.iter().filter(|it| it.world_depth == settings.depth && !plan.has_replaced(it));
        builder.keep_units_of(in_place.map(|level| level.iid.clone()).collect());
        // A level that stays keeps its tiles, with whatever the game has done to them.
        let is_stale = std::mem::take(&mut self.are_stale);
        let stays =
            |iid: &String| !is_stale && plan.shown.iter().any(|site| site.level.iid == *iid);
        for (_, parent) in self.parents.extract_if(|iid, _| !stays(iid)) {
            builder.commands.entity(parent).try_despawn();
        }
        builder.commands.entity(builder.board).try_insert(plan.shape());
        let mut names = BTreeSet::new();
        for site in &plan.shown {
            (self.parents.entry(site.level.iid.clone())).or_insert_with(|| {
                site.spawn_tiles(builder, &chart.terrain, &plan.sites, &mut names)
            });
        }
        builder.expect_prices(names);
        if let Some(origin) = plan.origin {
            builder.set_origin(origin);
        }
        // An entity can stand on a cell of the next level.
        for site in &plan.shown {
            if let Some(layer) = chart.units.and_then(|layer| instance(site.level, layer)) {
                builder.place(site.level.iid.clone(), site.spawns(layer));
            }
        }
        builder.commands.entity(builder.board).try_remove::<Awaiting<LdtkBoard>>();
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
