//! The window and the looks that the small examples share. Nothing here is a rule.

#![allow(dead_code, reason = "each example uses a part")]

use bevy::{
    camera::ScalingMode,
    image::{ImageLoaderSettings, ImageSampler},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

/// The side of each picture in `shapes.png`, and of a cell in a map's own space.
pub const CELL: f32 = 64.0;

/// An app with a camera and a line of help, in which Space starts a new turn.
pub fn app(help: &'static str) -> App {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, TilemapPlugin, TacticalMovementPlugins::default()))
        .insert_resource(ClearColor(Color::srgb_u8(24, 20, 37)))
        .add_systems(Startup, move |mut commands: Commands| {
            let scaling_mode = ScalingMode::AutoMin { min_width: 1280.0, min_height: 720.0 };
            commands.spawn((
                Camera2d,
                Projection::from(OrthographicProjection {
                    scaling_mode,
                    ..OrthographicProjection::default_2d()
                }),
            ));
            commands.spawn((Text::new(help), TextFont::from_font_size(18.0), line(auto(), px(10))));
        })
        .add_systems(Update, new_turn);
    app
}

pub fn line(top: Val, bottom: Val) -> Node {
    Node { position_type: PositionType::Absolute, left: px(16), top, bottom, ..default() }
}

fn new_turn(
    keys: Res<ButtonInput<KeyCode>>,
    units: Query<Entity, With<MovementPoints>>,
    mut commands: Commands,
) {
    if keys.just_pressed(KeyCode::Space) {
        units.iter().for_each(|entity| commands.trigger(Refill { entity }));
    }
}

/// Olive for plain ground, greener as it gets dearer, and dark for a wall.
pub fn tint(terrain: Terrain) -> Color {
    let shade = |cost: Cost| {
        Color::srgb(0.62, 0.66, 0.52)
            .mix(&Color::srgb(0.26, 0.5, 0.3), (cost.as_f64() as f32 - 1.0).min(2.0) / 2.0)
    };
    terrain.cost().map_or(Color::srgb(0.25, 0.24, 0.34), shade)
}

/// Draws a text map as tinted shapes, each `size` pixels large. Returns the map and its tiles.
pub fn spawn_map(
    commands: &mut Commands,
    assets: &AssetServer,
    text: &TextMap,
    map_type: TilemapType,
    size: Vec2,
) -> (Entity, TileStorage) {
    let map = commands.spawn_empty().id();
    let mut storage = TileStorage::empty(text.size());
    let texture_index = TileTextureIndex(match map_type {
        TilemapType::Square => 0,
        TilemapType::Hexagon(_) => 1,
        TilemapType::Isometric(_) => 2,
    });
    for (position, terrain) in text.tiles() {
        let tile = TileBundle {
            position,
            texture_index,
            color: tint(terrain).into(),
            tilemap_id: TilemapId(map),
            ..default()
        };
        storage.set(&position, commands.spawn((tile, terrain, ChildOf(map))).id());
    }
    commands.entity(map).insert(TilemapBundle {
        map_type,
        size: text.size(),
        storage: storage.clone(),
        texture: TilemapTexture::Single(assets.load("shapes.png")),
        tile_size: Vec2::splat(CELL).into(),
        grid_size: Vec2::splat(CELL).into(),
        anchor: TilemapAnchor::Center,
        transform: Transform::from_scale((size / CELL).extend(1.0)),
        ..default()
    });
    (map, storage)
}

/// A soldier in blue, or in red for any side but 0.
pub fn soldier(assets: &AssetServer, side: Side) -> impl Bundle + use<> {
    let transform = Transform::from_xyz(0.0, 0.0, 2.0).with_scale(Vec3::splat(3.0));
    (soldier_sprite(assets, side), transform, side, Selectable)
}

pub fn soldier_sprite(assets: &AssetServer, side: Side) -> Sprite {
    let crisp = |settings: &mut ImageLoaderSettings| settings.sampler = ImageSampler::nearest();
    let top = if side == Side(0) { 0.0 } else { 64.0 };
    Sprite {
        image: assets.load_builder().with_settings(crisp).load("units.png"),
        rect: Some(Rect::new(0.0, top, 16.0, top + 16.0)),
        ..default()
    }
}
