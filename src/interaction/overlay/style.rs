use bevy::prelude::*;

/// How the overlay looks. `Color::NONE` leaves a mark out.
///
/// No two marks differ by colour alone, so that colour-blind players can tell them apart: the range
/// is a tint, the reach is brackets, and danger is stripes.
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct OverlayStyle {
    /// Set it to `Visibility::Hidden` to switch the overlay off.
    pub visibility: Visibility,
    /// The frame around the selected unit's tile.
    pub selected: Color,
    /// The frame around the hovered tile.
    pub hovered: Color,
    /// The arrow of the previewed route.
    pub route: Color,
    /// The arrow of the selected unit's order, while it waits for its next turn.
    pub standing_order: Color,
    /// The cross on a tile that has no route.
    pub no_route: Color,
    /// The tint on the move range.
    pub range: Color,
    /// The line around the move range.
    pub range_border: Color,
    /// The brackets on what can be hit beyond the move range.
    pub reach: Color,
    /// The stripes on the danger zone.
    pub danger: Color,
    /// The thin edge around every mark.
    pub edge: Color,
    /// The width of the arrow, as a share of a tile.
    pub line_width: f32,
    /// How far above its map the overlay is drawn. Layers should be lower, and units higher.
    pub z: f32,
}

impl Default for OverlayStyle {
    fn default() -> Self {
        Self {
            visibility: Visibility::Inherited,
            selected: Color::srgb_u8(255, 221, 87),
            hovered: Color::WHITE,
            route: Color::srgb_u8(255, 221, 87),
            standing_order: Color::srgb_u8(225, 228, 238),
            no_route: Color::srgb_u8(240, 80, 50),
            range: Color::srgba_u8(190, 225, 255, 58),
            range_border: Color::srgb_u8(30, 90, 235),
            reach: Color::srgb_u8(255, 130, 30),
            danger: Color::srgba_u8(110, 10, 50, 215),
            edge: Color::srgb_u8(24, 20, 37),
            line_width: 0.14,
            z: 0.5,
        }
    }
}
