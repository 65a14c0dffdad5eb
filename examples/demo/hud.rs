//! The legend, the help and the status line.

use bevy::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{
    WINDOW,
    battlefield::{GROUNDS, TILE, VARIANTS},
};

pub const PANEL_WIDTH: f32 = 240.0;
const INK: Color = Color::srgb(0.93, 0.91, 0.86);
const FAINT: Color = Color::srgb(0.62, 0.62, 0.72);
const ALERT: Color = Color::srgb(1.0, 0.5, 0.38);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, (scale_to_window, show_preview))
        .add_observer(log_ending);
}

#[derive(Component)]
struct Status;

fn label(text: impl Into<String>, size: f32, color: Color) -> impl Bundle {
    (Text::new(text), TextFont::from_font_size(size), TextColor(color))
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let line = |top, bottom| Node {
        position_type: PositionType::Absolute,
        left: px(16),
        top,
        bottom,
        ..default()
    };
    commands.spawn((Status, label("Choose a unit", 22.0, INK), line(px(11), auto())));
    let help = "Click a unit, then click a tile. Right-click to deselect.";
    commands.spawn((label(help, 18.0, FAINT), line(auto(), px(13))));

    let panel = Node {
        width: px(PANEL_WIDTH),
        height: percent(100),
        margin: UiRect::left(auto()),
        padding: UiRect::axes(px(20), px(12)),
        row_gap: px(14),
        flex_direction: FlexDirection::Column,
        ..default()
    };
    let layout =
        assets.add(TextureAtlasLayout::from_grid(UVec2::splat(TILE), VARIANTS, 10, None, None));
    commands.spawn((panel, BackgroundColor(Color::srgb_u8(38, 34, 56)))).with_children(|panel| {
        panel.spawn(label("Cost to enter", 22.0, INK));
        for (row, ground) in GROUNDS.iter().enumerate() {
            let atlas =
                TextureAtlas { layout: layout.clone(), index: row * VARIANTS as usize + 10 };
            let cost = ground.terrain.cost().map_or("no".into(), |cost| cost.to_string());
            panel.spawn((
                Node { column_gap: px(14), align_items: AlignItems::Center, ..default() },
                children![
                    (
                        ImageNode::from_atlas_image(assets.load("terrain.png"), atlas),
                        Node { width: px(48), ..default() }
                    ),
                    (label(ground.name, 20.0, INK), Node { flex_grow: 1.0, ..default() }),
                    label(cost, 20.0, INK),
                ],
            ));
        }
    });
}

fn scale_to_window(window: Single<&Window, Changed<Window>>, mut scale: ResMut<UiScale>) {
    scale.0 = (window.size() / WINDOW).min_element();
}

fn show_preview(
    unit: Option<Single<(&Name, Option<&RoutePreview>), With<Selected>>>,
    status: Single<(&mut Text, &mut TextColor), With<Status>>,
) {
    let (line, color) = match unit.map(Single::into_inner) {
        None => ("Choose a unit".into(), INK),
        Some((name, None)) => (format!("{name}: choose a tile"), INK),
        Some((name, Some(preview))) => match &preview.route {
            Ok(route) => (format!("{name}: cost {}", route.cost()), INK),
            Err(error) => (format!("{name}: no route, {error}"), ALERT),
        },
    };
    let (mut text, mut text_color) = status.into_inner();
    text.set_if_neq(Text(line));
    text_color.set_if_neq(TextColor(color));
}

fn log_ending(ended: On<MoveEnded>, units: Query<(&Name, &OnTile)>) {
    if let Ok((name, tile)) = units.get(ended.entity) {
        info!("{name} at {},{}: {}", tile.x, tile.y, ended.outcome);
    }
}
