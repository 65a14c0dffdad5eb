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
mod clicks;
#[cfg(feature = "picking")]
mod gestures;
#[cfg(feature = "overlay")]
mod overlay;
#[cfg(feature = "picking")]
mod picking;
mod preview;
mod selection;

#[cfg(feature = "picking")]
pub use clicks::{ClickBindings, ClickPlugin};
#[cfg(feature = "overlay")]
pub use overlay::{OverlayPlugin, OverlayStyle};
#[cfg(feature = "picking")]
pub use picking::TilePickingPlugin;
pub use preview::{DangerZone, RangePreview, RoutePreview, SteeredArrow};
pub use selection::{
    ChooseTile, Deselect, HoveredTile, MoveIntent, PlayerSide, Select, Selectable, Selected,
    SelectionPlugin, ToggleSelection,
};
