//! What the player does and sees: picking, selection and the overlay.
//!
//! ```text
//! pointer ─▶ ChooseTile ─▶ Select, or MoveIntent ─▶ MoveTo
//!    └─────▶ HoveredTile ─▶ RoutePreview ─▶ overlay
//! ```
//!
//! Each stage is a plugin that uses only the crate's public API, so a game can swap any of them. A
//! keyboard cursor, for one, sets [`HoveredTile`] and triggers [`ChooseTile`].

#[cfg(feature = "picking")]
mod bindings;
#[cfg(feature = "picking")]
mod clicks;
#[cfg(feature = "picking")]
mod gestures;
mod intent;
#[cfg(feature = "overlay")]
mod overlay;
#[cfg(feature = "picking")]
mod picking;
mod preview;
mod selection;

use bevy::prelude::*;

#[cfg(feature = "picking")]
pub use bindings::ClickBindings;
#[cfg(feature = "picking")]
pub use clicks::ClickPlugin;
pub use intent::{ChooseTile, MoveIntent};
#[cfg(feature = "overlay")]
pub use overlay::{OverlayPlugin, OverlayStyle};
#[cfg(feature = "picking")]
pub use picking::TilePickingPlugin;
pub use preview::{DangerZone, RangePreview, RoutePreview, SteeredArrow};
pub use selection::{
    Deselect, HoveredTile, PlayerSide, Select, Selectable, Selected, ToggleSelection,
};

/// Keeps the selection and its previews, and turns a chosen tile into an order.
#[derive(Default)]
pub struct SelectionPlugin;

impl Plugin for SelectionPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((selection::plugin, preview::plugin)).add_observer(intent::choose_tile);
    }
}
