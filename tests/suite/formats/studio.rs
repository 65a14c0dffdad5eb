//! A game with Bevy's default plugins and both loaders, but no GPU. Its files are in memory,
//! or in a folder.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use bevy::{
    app::PluginGroupBuilder,
    asset::io::{
        AssetSourceBuilder, AssetSourceId, ErasedAssetReader,
        file::FileAssetReader,
        memory::{Dir, MemoryAssetReader},
    },
    diagnostic::FrameCountPlugin,
    ecs::system::RunSystemOnce,
    extract::sync_world::SyncWorldPlugin,
    log::LogPlugin,
    render::{RenderApp, RenderPlugin, settings::WgpuSettings},
    time::TimePlugin,
    winit::WinitPlugin,
};
use bevy_ecs_ldtk::LdtkPlugin;
use bevy_ecs_tiled::prelude::TiledPlugin;

pub use crate::game::*;

pub const RULES: &str = include_str!("../../fixtures/format-1.rules.ron");

#[derive(Resource, Default)]
struct Errors(Vec<FileError>);

#[derive(Deref, DerefMut)]
pub struct Studio {
    #[deref]
    game: Game,
    files: Dir,
    pub camera: Entity,
}

impl Studio {
    pub fn new() -> Self {
        let files = Dir::default();
        let reader = MemoryAssetReader { root: files.clone() };
        let studio = Self { files, ..Self::reading(move || Box::new(reader.clone())) };
        studio.write("game.rules.ron", RULES);
        studio.write("terrain.png", include_bytes!("../../../assets/terrain.png"));
        studio
    }

    pub fn in_folder(folder: PathBuf) -> Self {
        Self::reading(move || Box::new(FileAssetReader::new(&folder)))
    }

    fn reading(reader: impl Source) -> Self {
        let mut game = Game::empty(plugins(reader), TilemapSize::new(1, 1));
        game.init_resource::<Errors>().add_observer(
            |error: On<FileError>, mut errors: ResMut<Errors>| errors.0.push(error.event().clone()),
        );
        game.finish();
        game.cleanup();
        let camera = game.spawn(Camera2d);
        Self { game, files: default(), camera }
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        self.files.insert_asset(Path::new(path), contents.as_ref().to_vec());
    }

    /// Does what the file watcher does when a file is saved.
    pub fn edit(&self, path: &str, contents: impl AsRef<[u8]>) {
        self.write(path, contents);
        self.world().resource::<AssetServer>().reload(path.to_owned());
    }

    pub fn load<A: Asset>(&self, path: &str) -> Handle<A> {
        self.world().resource::<AssetServer>().load(path.to_owned())
    }

    pub fn rules(&self) -> BoardRules {
        BoardRules(self.load("game.rules.ron"))
    }

    /// Replaces the board.
    pub fn open(&mut self, board: impl Bundle) {
        let old = self.board;
        self.world_mut().try_despawn(old).ok();
        self.board = self.spawn(board);
        assert!(self.get::<Loading>(self.board).is_some());
    }

    pub fn finish_loading(&mut self) {
        self.wait_for(|studio| studio.get::<Loading>(studio.board).is_none());
        // LDtk's loader draws a level a frame after it is chosen.
        self.ticks(3);
    }

    /// Files load on other threads. No game time passes meanwhile, so a slow machine changes nothing.
    pub fn wait_for(&mut self, done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        let pace = self.world_mut().remove_resource::<bevy::time::TimeUpdateStrategy>().unwrap();
        self.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        while !done(self) {
            assert!(Instant::now() < deadline, "it never happened: {:?}", self.errors());
            self.update();
        }
        self.insert_resource(pace);
    }

    /// Those since the last call.
    pub fn errors(&mut self) -> Vec<FileError> {
        std::mem::take(&mut self.world_mut().resource_mut::<Errors>().0)
    }

    pub fn faults(&mut self) -> Vec<FileFault> {
        self.errors().into_iter().map(|error| error.fault).collect()
    }

    pub fn wait_for_error(&mut self) {
        self.wait_for(|studio| !studio.world().resource::<Errors>().0.is_empty());
    }

    /// Each unit's name and tile, in the order of their placing.
    pub fn units(&self) -> Vec<(&str, [u32; 2])> {
        let units = self.get::<Units>(self.board).into_iter().flat_map(Units::iter);
        let entry = |unit| {
            (self.get::<Name>(unit).unwrap().as_str(), UVec2::from(self.tile_of(unit)).to_array())
        };
        units.map(entry).collect()
    }

    pub fn first_unit(&self) -> Entity {
        self.get::<Units>(self.board).unwrap().iter().next().unwrap()
    }

    /// The cost of a route for a unit with no class.
    pub fn price(&mut self, [x, y]: [u32; 2], [to_x, to_y]: [u32; 2]) -> Option<f64> {
        let search = Search::on(self.board, TilePos::new(x, y));
        self.ask(|paths| Some(paths.route(search, TilePos::new(to_x, to_y)).ok()?.cost().as_f64()))
    }

    pub fn center(&mut self, tile: TilePos) -> Vec2 {
        let place = self.place(tile);
        let center = move |geometry: BoardGeometry| geometry.center(place);
        self.world_mut().run_system_once(center).unwrap().unwrap().xy()
    }
}

trait Source: Fn() -> Box<dyn ErasedAssetReader> + Clone + Send + Sync + 'static {}
impl<F: Fn() -> Box<dyn ErasedAssetReader> + Clone + Send + Sync + 'static> Source for F {}

/// All but what `Game` has already.
fn plugins(reader: impl Source) -> PluginGroupBuilder {
    let source = move |app: &mut App| {
        app.register_asset_source(AssetSourceId::Default, AssetSourceBuilder::new(reader.clone()));
    };
    let render_creation = WgpuSettings { backends: None, ..default() }.into();
    DefaultPlugins
        .set(RenderPlugin { render_creation, ..default() })
        .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
        .disable::<TaskPoolPlugin>()
        .disable::<FrameCountPlugin>()
        .disable::<TimePlugin>()
        .disable::<TransformPlugin>()
        .disable::<LogPlugin>()
        .disable::<WinitPlugin>()
        .add_before::<AssetPlugin>(source)
        .add(loaders)
        .add_group(TacticalMovementPlugins::default())
}

fn loaders(app: &mut App) {
    // `TilemapPlugin` needs a render app, even one that never runs.
    app.insert_sub_app(RenderApp, SubApp::new());
    app.add_plugins(TilemapPlugin).remove_sub_app(RenderApp);
    app.add_plugins((SyncWorldPlugin::<RenderApp>::default(), TiledPlugin::default(), LdtkPlugin));
}
