//! A short skirmish of movement. Click a unit, then click where it should go.

mod battlefield;
mod enemy;
mod hud;
mod legend;
mod saves;
mod troops;
mod turns;

use bevy::{camera::ScalingMode, prelude::*};
use bevy_tactical_movement::prelude::*;

/// The window that the demo is laid out for. It scales to any other.
const WINDOW: Vec2 = vec2(1280.0, 720.0);
/// Screen pixels to a pixel of art.
const ZOOM: f32 = 3.0;

fn main() {
    let window = Window { title: "bevy_tactical_movement".into(), ..default() };
    App::new()
        .add_plugins((
            DefaultPlugins
                .set(ImagePlugin::default_nearest())
                .set(WindowPlugin { primary_window: Some(window), ..default() }),
            TacticalMovementPlugins::default(),
            battlefield::plugin,
            troops::plugin,
            turns::plugin,
            enemy::plugin,
            legend::plugin,
            hud::plugin,
        ))
        .insert_resource(ClearColor(Color::srgb_u8(24, 20, 37)))
        .add_systems(Startup, (spawn_camera, battlefield::spawn.pipe(troops::spawn)))
        .run();
}

fn spawn_camera(mut commands: Commands) {
    let Vec2 { x: min_width, y: min_height } = WINDOW / ZOOM;
    commands.spawn((
        Camera2d,
        Projection::from(OrthographicProjection {
            scaling_mode: ScalingMode::AutoMin { min_width, min_height },
            ..OrthographicProjection::default_2d()
        }),
        // The map sits to the left of the panel.
        Transform::from_xyz(hud::PANEL_WIDTH / 2.0 / ZOOM, 0.0, 0.0),
    ));
}
