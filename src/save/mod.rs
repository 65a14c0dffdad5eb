//! Saving and loading.
//!
//! With the `serialize` feature, `SaveFormat` saves a game as text that every later version loads.
//! All that decides a unit's next step is reflected too, so Bevy's own world serialization keeps it.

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
pub(crate) fn plugin(app: &mut App) {
    let mut types = app.world().resource::<AppTypeRegistry>().write();
    builtins::BUILTINS.iter().chain(walks::SIMULATION).for_each(|it| (it.register)(&mut types));
    registry::fix_loading(&mut types);
}
