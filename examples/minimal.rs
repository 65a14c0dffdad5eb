//! Click the knight, click a tile, and he walks there.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins.set(ImagePlugin::default_nearest()), TilemapPlugin))
        .add_plugins(TacticalMovementPlugins::default())
        .add_systems(Startup, setup)
        .add_observer(|ended: On<MoveEnded>| info!("{}", ended.outcome))
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn((Camera2d, Transform::from_scale(Vec3::splat(0.25))));

    // An ordinary tilemap: texture 0 is grass and 1 is wall.
    let size = TilemapSize::new(12, 8);
    let map = commands.spawn_empty().id();
    let mut storage = TileStorage::empty(size);
    fill_tilemap(TileTextureIndex(0), size, TilemapId(map), &mut commands, &mut storage);
    for tile in (1..7).filter_map(|y| storage.get(&TilePos::new(6, y))) {
        commands.entity(tile).insert((TileTextureIndex(1), Terrain::IMPASSABLE));
    }
    commands.entity(map).insert(TilemapBundle {
        size,
        storage,
        texture: TilemapTexture::Single(assets.load("grass_and_wall.png")),
        tile_size: TilemapTileSize::new(16.0, 16.0),
        grid_size: TilemapGridSize::new(16.0, 16.0),
        anchor: TilemapAnchor::Center,
        ..default()
    });

    commands.spawn((
        Sprite::from_image(assets.load("knight.png")),
        Transform::from_xyz(0.0, 0.0, 1.0),
        UnitOf(map),
        OnTile::new(2, 3),
        Selectable,
    ));
}
