//! The method made visible: the plain wave spreads from the goal, and the unit walks down it.

#[path = "../common/mod.rs"]
mod common;
mod grids;
mod numbers;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

use grids::Grid;

const HELP: &str = "Left click: send the unit   Right drag: paint   B: next brush   Tab: next grid";
const BRUSHES: [(&str, Terrain); 3] = [
    ("wall", Terrain::IMPASSABLE),
    ("forest, cost 3", Terrain::new(3)),
    ("plain, cost 1", Terrain::new(1)),
];

#[derive(Resource, Default)]
struct Brush(usize);

/// Where the wave spreads from.
#[derive(Resource)]
struct Target(TilePos);

fn main() {
    common::app(HELP)
        .add_plugins((grids::plugin, numbers::plugin))
        .insert_resource(ClickBindings { deselect: None, ..default() })
        .insert_resource(OverlayStyle { route: Color::NONE, selected: Color::NONE, ..default() })
        .init_resource::<Brush>()
        .add_systems(Startup, setup)
        .add_systems(Update, (press_keys, paint, show_status))
        .add_observer(retarget)
        .run();
}

#[derive(Component)]
struct Status;

fn setup(mut commands: Commands) {
    commands.spawn((Status, Text::default(), common::line(px(10), auto())));
}

/// Holds the order back until the wave has reached the unit.
fn retarget(mut intent: On<MoveIntent>, mut commands: Commands) {
    intent.veto();
    commands.trigger(CancelMove { entity: intent.entity });
    commands.insert_resource(Target(intent.order.goal.tile));
}

fn press_keys(keys: Res<ButtonInput<KeyCode>>, mut brush: ResMut<Brush>, mut grid: ResMut<Grid>) {
    if keys.just_pressed(KeyCode::KeyB) {
        brush.0 = (brush.0 + 1) % BRUSHES.len();
    }
    if keys.just_pressed(KeyCode::Tab) {
        *grid = grid.next();
    }
}

/// Inserting the terrain is all there is to it: a walking unit reroutes by itself.
fn paint(
    buttons: Res<ButtonInput<MouseButton>>,
    brush: Res<Brush>,
    hovered: Res<HoveredTile>,
    geometry: BoardGeometry,
    mut commands: Commands,
) {
    if (buttons.pressed(MouseButton::Right) || buttons.just_released(MouseButton::Right))
        && let Some(tile) = hovered.and_then(|place| geometry.tile_entity(place))
    {
        commands.entity(tile).try_insert(BRUSHES[brush.0].1);
    }
}

fn show_status(
    grid: Res<Grid>,
    brush: Res<Brush>,
    wave: Res<numbers::Wave>,
    mut text: Single<&mut Text, With<Status>>,
) {
    text.set_if_neq(Text(format!(
        "Grid: {}   Brush: {}   {}",
        grid.name(),
        BRUSHES[brush.0].0,
        wave.news
    )));
}
