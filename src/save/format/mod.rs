//! [`SaveFormat`].
//!
//! A load does all that can fail before it changes anything: it reads the text, rehearses the save in
//! a world of its own, and pairs that world's maps with the game's.

mod error;
mod extract;
mod maps;
mod notes;
mod outsiders;
mod rehearsal;
mod replace;
mod schema;
mod text;
mod writer;

use bevy::{prelude::*, reflect::GetTypeRegistration};

use super::types::SavedType;
use crate::board::{Board, Loading, scan_now};
use rehearsal::Rehearsal;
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
}

/// It is in the world while a load runs the game's observers.
#[derive(Resource)]
struct LoadUnderWay;

impl SaveFormat {
    /// The format that saves are written in. Every later version of the crate will load it.
    pub const VERSION: u32 = 1;

    /// Also saves this resource, or this component and each entity that has it.
    ///
    /// `DespawnOnExit` and Bevy's other state-scoped components are saved only on entities that a save
    /// holds anyway, so that a load does not replace a camera or a menu.
    pub fn with<T: Component + GetTypeRegistration>(mut self) -> Self {
        self.games.push(SavedType::of::<T>());
        self
    }

    /// Saves the game, at any moment when no board is [`Loading`].
    ///
    /// `maps` are the boards that the game will spawn itself before it loads this, as it must any
    /// that is drawn.
    pub fn save(&self, world: &mut World, maps: &[Entity]) -> Result<String, SaveError> {
        let schema = self.prepare(world, maps)?;
        scan_now(world);
        let saved = extract::extract(world, &schema, maps);
        text::write(&saved, &schema.registry.read())
    }

    /// Replaces the game with a saved one.
    ///
    /// `maps` stand for those given to [`Self::save`], in order. They, their tiles and their ancestors
    /// stay, and take on their saved state. Every other entity that a save would hold is despawned, and
    /// its order ends. On an error, nothing changes.
    pub fn load(&self, world: &mut World, maps: &[Entity], text: &str) -> Result<(), SaveError> {
        let schema = self.prepare(world, maps)?;
        let saved = text::read(text, &schema.registry.read(), world.get_resource())?;
        schema.check(&saved)?;
        let rehearsal = Rehearsal::of(&saved)?;
        let mut pairs = maps::pair(&rehearsal.world, world, maps)?;
        outsiders::pair(&rehearsal, world, &schema, &mut pairs);
        let cast = rehearsal.cast(&pairs);

        world.insert_resource(LoadUnderWay);
        replace::replace_game(world, &schema, &saved, cast);
        world.remove_resource::<LoadUnderWay>();
        Ok(())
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
