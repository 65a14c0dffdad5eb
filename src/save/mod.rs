//! Saving and loading.
//!
//! With the `serialize` feature, `SaveFormat` saves a game as text that every later version loads.
//! [`SavePlugin`] serves a game that uses Bevy's own world serialization instead.

// Without the feature, only the lists of saved types are used.
#![cfg_attr(not(feature = "serialize"), allow(dead_code))]

mod builtins;
mod convert;
mod data;
#[cfg(feature = "serialize")]
mod format;
mod registry;
mod walks;

use bevy::prelude::*;

#[cfg(feature = "serialize")]
pub use format::{SaveError, SaveFormat};

/// Lets a game save and load this crate's state with a `DynamicWorld` of its own.
///
/// It registers each type that decides a unit's next step, and makes Bevy remap the entities in
/// `TilemapId` and `TileStorage`. `SaveFormat` works without it.
#[derive(Default)]
pub struct SavePlugin;

impl Plugin for SavePlugin {
    fn build(&self, app: &mut App) {
        let mut types = app.world().resource::<AppTypeRegistry>().write();
        let saved = builtins::BUILTINS.iter().chain(walks::SIMULATION);
        saved.for_each(|saved| (saved.register)(&mut types));
        registry::fix_loading(&mut types);
    }
}
