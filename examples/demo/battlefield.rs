//! The map and its rules, both from `assets/`. Edit either while the demo runs.

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_tactical_movement::prelude::*;

pub const TILE: u32 = 16;
pub const DOOR_COST: Cost = Cost::new(2);

/// The door is on the edge between these tiles.
const OUTSIDE: TilePos = TilePos::new(18, 8);
const INSIDE: TilePos = TilePos::new(18, 9);

pub fn plugin(app: &mut App) {
    app.add_plugins(TiledPlugin::default()).add_observer(dress_door).add_systems(Update, show_door);
}

pub fn spawn(mut commands: Commands, assets: Res<AssetServer>) -> Entity {
    let map = commands
        .spawn((
            TiledMap(assets.load("battlefield.tmx")),
            TilemapAnchor::Center,
            TiledBoard::default(),
            BoardRules(assets.load("skirmish.rules.ron")),
        ))
        .id();

    commands.spawn((Edge::on(map, OUTSIDE, INSIDE), Crossing::ClosedDoor(DOOR_COST)));
    map
}

fn dress_door(
    door: On<Add<Edge>>,
    assets: Res<AssetServer>,
    mut layouts: ResMut<Assets<TextureAtlasLayout>>,
    mut commands: Commands,
) {
    let layout = layouts.add(TextureAtlasLayout::from_grid(UVec2::splat(TILE), 2, 1, None, None));
    commands
        .entity(door.entity)
        .insert(Sprite::from_atlas_image(assets.load("door.png"), layout.into()));
}

/// A unit opens the door by walking through it, and an undo shuts it again.
fn show_door(
    map: Single<Entity, With<Board>>,
    door: Single<(&Crossing, &mut Sprite, &mut Transform)>,
    geometry: BoardGeometry,
) {
    let (crossing, mut sprite, mut transform) = door.into_inner();
    if let Some(center) = geometry.center(Place::new(*map, INSIDE)) {
        transform.translation = center.with_z(0.2);
    }
    if let Some(atlas) = &mut sprite.texture_atlas {
        atlas.index = usize::from(*crossing == Crossing::OpenDoor);
    }
}
