//! Saving and loading.
//!
//! Everything that decides a unit's next step is a reflected component or resource, so Bevy's own
//! world serialization keeps it. With the `serialize` feature, `SaveFormat` does that for a game
//! whose maps come from assets, and checks what it loads.

#[cfg(feature = "serialize")]
mod format;
mod references;
mod types;

#[cfg(feature = "serialize")]
pub use format::{SaveError, SaveFormat};

pub(crate) fn plugin(app: &mut bevy::app::App) {
    app.add_plugins((types::plugin, references::plugin));
}
