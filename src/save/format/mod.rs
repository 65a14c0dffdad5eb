//! [`SaveFormat`].
//!
//! A load does all that can fail before it changes anything: it reads the text, decodes and checks
//! the values, and pairs the saved maps with the game's.

mod cells;
mod check;
mod decode;
mod error;
mod externals;
mod extract;
mod format_1;
mod maps;
mod replace;
mod schema;
mod text;
mod tiles;
mod writer;

use bevy::{ecs::entity::EntityHashMap, prelude::*, reflect::GetTypeRegistration};

use super::{
    data::{self, Save},
    registry::{Role, SavedType},
};
use crate::board::{Board, Loading, scan_now};
use decode::Decoder;
use schema::Schema;

pub use error::SaveError;

/// Saves a game as text, and loads it. A loaded game goes on step for step as if never saved.
///
/// A save has every board, tile, edge and unit, with this crate's components, `Name`, `Transform`,
/// `ChildOf` and `Disabled`. [`Self::with`] adds the game's own types. Nothing else is saved, so give a
/// unit its sprite from an observer.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// #[derive(Component, Reflect)]
/// #[reflect(Component)]
/// struct Health(u32);
///
/// # fn both(world: &mut World, map: Entity) -> Result {
/// let format = SaveFormat::default().with::<Health>();
/// let text = format.save(world, &[map])?;
/// format.load(world, &[map], &text)?;
/// # Ok(()) }
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct SaveFormat {
    games: Vec<SavedType>,
    skipped: Vec<String>,
}

/// It is in the world while a load runs the game's observers.
#[derive(Resource)]
struct LoadUnderWay;

impl SaveFormat {
    /// The format that saves are written in. Every later version of the crate will load it.
    pub const VERSION: u32 = data::VERSION;

    /// Also saves this resource, or this component and each entity that has it.
    ///
    /// `DespawnOnExit` and Bevy's other state-scoped components are saved only on entities that a save
    /// holds anyway, so that a load does not replace a camera or a menu.
    pub fn with<T: Component + GetTypeRegistration>(mut self) -> Self {
        self.games.push(SavedType::of::<T>(Role::Game));
        self
    }

    /// Loads saves without the component or resource that had this type path, such as
    /// `"my_game::Old"`. Use it for a type that the game no longer has.
    ///
    /// An entity that was saved only because it had the component is left out too.
    pub fn skipping(mut self, type_path: impl Into<String>) -> Self {
        self.skipped.push(type_path.into());
        self
    }

    /// Saves the game, at any moment when no board is [`Loading`].
    ///
    /// `maps` are the boards that the game will spawn itself before it loads this, as it must any
    /// that is drawn.
    pub fn save(&self, world: &mut World, maps: &[Entity]) -> Result<String, SaveError> {
        let schema = self.prepare(world, maps)?;
        scan_now(world);
        let (save, externals) = extract::extract(world, &schema, maps)?;
        externals::remember(world, externals);
        text::write(&save)
    }

    /// Replaces the game with a saved one.
    ///
    /// `maps` stand for those given to [`Self::save`], in order. They, their tiles and their ancestors
    /// stay, and take on their saved state. Every other entity that a save would hold is despawned, and
    /// its order ends. On an error, nothing changes.
    pub fn load(&self, world: &mut World, maps: &[Entity], text: &str) -> Result<(), SaveError> {
        let schema = self.prepare(world, maps)?;
        let save = match text::version(text)? {
            1 => format_1::migrate(text)?,
            Self::VERSION => text::read(text)?,
            version => return Err(SaveError::UnknownVersion(version)),
        };
        self.load_save(world, &schema, maps, (&save, text)).map(drop)
    }

    /// Replaces the game with one that release 0.1.0 of this crate ran, and that the game saved as RON
    /// with a `DynamicWorld` of its own. Bevy cannot load that, since private types have changed.
    ///
    /// It works as [`Self::load`] does with no maps, except that every entity of the text is spawned,
    /// and every registered type is loaded without being named in [`Self::with`]. It returns the
    /// loaded entity for each saved one.
    pub fn migrate_dynamic_world(
        &self,
        world: &mut World,
        text: &str,
    ) -> Result<EntityHashMap<Entity>, SaveError> {
        let mut schema = self.prepare(world, &[])?;
        let save = format_1::migrate(text)?;
        let paths = save.entities.iter().flat_map(|it| it.game.keys());
        let paths = paths.chain(save.game_resources.keys());
        schema.open_to(world, paths.filter(|path| !self.skipped.contains(path)))?;
        self.load_save(world, &schema, &[], (&save, text))
    }

    fn load_save(
        &self,
        world: &mut World,
        schema: &Schema,
        maps: &[Entity],
        (save, text): (&Save, &str),
    ) -> Result<EntityHashMap<Entity>, SaveError> {
        let decoder =
            Decoder { schema, text, skipped: &self.skipped, assets: world.get_resource() };
        let mut game = decoder.decode(save)?;
        check::check_hierarchy(&game)?;
        check::check_units(&game)?;
        let mut pairs = maps::pair(&mut game, world, maps)?;
        check::check_size(&game, &pairs)?;
        externals::pair(&game, world, schema, &mut pairs);

        world.insert_resource(LoadUnderWay);
        let loaded = replace::replace_game(world, schema, game, &pairs);
        world.remove_resource::<LoadUnderWay>();
        Ok(loaded)
    }

    fn prepare(&self, world: &mut World, maps: &[Entity]) -> Result<Schema, SaveError> {
        if world.contains_resource::<LoadUnderWay>() {
            return Err(SaveError::LoadUnderWay);
        }
        world.flush();
        if let Some(&map) = maps.iter().find(|&&map| world.get::<Board>(map).is_none()) {
            return Err(SaveError::NotABoard(map));
        }
        if let Some(board) = world.iter_entities().find(EntityRef::contains::<Loading>) {
            return Err(SaveError::Loading(board.id()));
        }
        Schema::new(world, &self.games)
    }
}
