use bevy::prelude::*;

#[cfg(doc)]
use crate::prelude::*;

/// Which button does what. One button can do several things, and `None` unbinds one.
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct ClickBindings {
    /// Selects the [`Selectable`] unit under the pointer. By default, the primary button.
    pub select: Option<PointerButton>,
    /// Orders the selected unit to the tile under the pointer. By default, the primary button.
    pub order: Option<PointerButton>,
    /// Deselects, if the click did nothing else. By default, the secondary button.
    pub deselect: Option<PointerButton>,
    /// With one of these held, selecting is a [`ToggleSelection`]. By default, either shift key.
    pub add: Vec<KeyCode>,
    /// A press is a drag, and no click, once the pointer or the ground around it has been
    /// further than this many logical pixels from where it began.
    pub drag_threshold: f32,
}

impl Default for ClickBindings {
    fn default() -> Self {
        Self {
            select: Some(PointerButton::Primary),
            order: Some(PointerButton::Primary),
            deselect: Some(PointerButton::Secondary),
            add: vec![KeyCode::ShiftLeft, KeyCode::ShiftRight],
            drag_threshold: 16.0,
        }
    }
}
