//! The buttons, the help and the status line.

use bevy::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{
    WINDOW, legend, saves,
    troops::BLUE,
    turns::{self, Turn},
};

pub const PANEL_WIDTH: f32 = 240.0;
pub const INK: Color = Color::srgb(0.93, 0.91, 0.86);
pub const FAINT: Color = Color::srgb(0.62, 0.62, 0.72);
pub const ALERT: Color = Color::srgb(1.0, 0.5, 0.38);
const BUTTON: Color = Color::srgb(0.27, 0.26, 0.42);

pub fn plugin(app: &mut App) {
    app.init_resource::<News>()
        .add_systems(Startup, spawn)
        .add_systems(Update, (scale_to_window, show_status, dim_undo))
        .add_observer(report_ending)
        .add_observer(report_typo);
}

#[derive(Component)]
struct Status;

#[derive(Component)]
struct UndoButton;

/// What last happened, its colour, and when.
#[derive(Resource, Default)]
pub struct News(pub Option<(String, Color, f32)>);

pub fn label(text: impl Into<String>, size: f32, color: Color) -> impl Bundle {
    (Text::new(text), TextFont::from_font_size(size), TextColor(color))
}

fn button(text: &'static str, color: Color) -> impl Bundle {
    let node = Node {
        height: px(40),
        flex_basis: px(0),
        flex_grow: 1.0,
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        border_radius: BorderRadius::all(px(6)),
        ..default()
    };
    (node, BackgroundColor(color), children![(label(text, 20.0, INK), Pickable::IGNORE)])
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let line = |top, bottom| Node {
        position_type: PositionType::Absolute,
        left: px(16),
        top,
        bottom,
        ..default()
    };
    commands.spawn((Status, label("", 22.0, INK), line(px(11), auto())));
    let help = "Click a blue unit, then a tile. Click a red one to see its reach. Right-click to deselect.";
    commands.spawn((label(help, 18.0, FAINT), line(auto(), px(13))));

    let panel = Node {
        width: px(PANEL_WIDTH),
        height: percent(100),
        margin: UiRect::left(auto()),
        padding: UiRect::axes(px(20), px(14)),
        row_gap: px(10),
        flex_direction: FlexDirection::Column,
        ..default()
    };
    commands.spawn((panel, BackgroundColor(Color::srgb_u8(38, 34, 56)))).with_children(|panel| {
        legend::spawn(panel, &assets);
        panel.spawn(Node { flex_grow: 1.0, ..default() });
        let row = || Node { column_gap: px(10), ..default() };
        panel.spawn(row()).with_children(|row| {
            row.spawn(button("Save", BUTTON)).observe(saves::save);
            row.spawn(button("Load", BUTTON)).observe(saves::load);
        });
        panel.spawn(row()).with_children(|row| {
            row.spawn(button("Danger zone", BUTTON)).observe(toggle_danger);
        });
        panel.spawn(row()).with_children(|row| {
            row.spawn((button("Undo", BUTTON), UndoButton)).observe(turns::undo);
        });
        panel.spawn(row()).with_children(|row| {
            row.spawn(button("End turn", Color::srgb(0.17, 0.36, 0.72))).observe(turns::end_turn);
        });
    });
}

fn toggle_danger(_: On<PointerClick>, shown: Option<Res<DangerZone>>, mut commands: Commands) {
    match shown {
        Some(_) => commands.remove_resource::<DangerZone>(),
        None => commands.init_resource::<DangerZone>(),
    }
}

fn dim_undo(
    open: Query<(), With<Provisional>>,
    button: Single<&Children, With<UndoButton>>,
    mut inks: Query<&mut TextColor>,
) {
    if let Ok(mut ink) = inks.get_mut(button[0]) {
        ink.set_if_neq(TextColor(if open.is_empty() { FAINT.with_alpha(0.5) } else { INK }));
    }
}

fn scale_to_window(window: Single<&Window, Changed<Window>>, mut scale: ResMut<UiScale>) {
    scale.0 = (window.size() / WINDOW).min_element();
}

fn show_status(
    (turn, news, time): (Res<State<Turn>>, Res<News>, Res<Time>),
    unit: Option<Single<(&Name, &Side, &MovementPoints, Option<&RoutePreview>), With<Selected>>>,
    selected: Query<(), With<Selected>>,
    status: Single<(&mut Text, &mut TextColor), With<Status>>,
) {
    let news = news.0.as_ref().filter(|(.., since)| time.elapsed_secs() - since < 2.5);
    let (line, color) = match (news, unit.map(Single::into_inner)) {
        (Some((news, color, _)), _) => (news.clone(), *color),
        _ if *turn == Turn::Enemy => ("The enemy is moving".into(), ALERT),
        (_, None) if !selected.is_empty() => {
            (format!("{} units: click where they should gather", selected.count()), INK)
        }
        (_, None) => ("Your turn: choose a unit".into(), INK),
        (_, Some((name, &side, points, _))) if side != BLUE => {
            (format!("Enemy {name}: {} points a turn", points.full()), INK)
        }
        (_, Some((name, _, points, preview))) => {
            let unit = format!("{name}, {} of {} points", points.left(), points.full());
            match preview.map(|preview| &preview.route) {
                None => (unit, INK),
                Some(Ok(route)) if route.turns() == 1 => {
                    (format!("{unit}: cost {}", route.cost()), INK)
                }
                Some(Ok(route)) => {
                    (format!("{unit}: cost {} over {} turns", route.cost(), route.turns()), INK)
                }
                Some(Err(error)) => (format!("{unit}: no route, {error}"), ALERT),
            }
        }
    };
    let (mut text, mut text_color) = status.into_inner();
    text.set_if_neq(Text(line));
    text_color.set_if_neq(TextColor(color));
}

fn report_ending(
    ended: On<MoveEnded>,
    units: Query<(&Name, &OnTile, &Side)>,
    time: Res<Time>,
    mut news: ResMut<News>,
) {
    let Ok((name, tile, side)) = units.get(ended.entity) else {
        return;
    };
    info!("{name} of side {} at {},{}: {}", side.0, tile.x, tile.y, ended.outcome);
    if matches!(ended.outcome, MoveOutcome::Ambushed(_) | MoveOutcome::Blocked(_)) {
        news.0 = Some((format!("{name}: {}!", ended.outcome), ALERT, time.elapsed_secs()));
    }
}

fn report_typo(error: On<FileError>, time: Res<Time>, mut news: ResMut<News>) {
    news.0 = Some((error.to_string(), ALERT, time.elapsed_secs()));
}
