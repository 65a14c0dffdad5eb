//! One small map, on each kind of grid.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{Target, numbers::Number};

pub const FOREST: Terrain = Terrain::new(3);

const MAP: &str = "
    ......#.....33.
    ..33..#......3.
    .333..#..###...
    .33...#....#.B.
    ......#....#...
    .A.......3.#...
    .....##.333###.
    ..#...#.333....
    ..#...#..3.....
    ..#............";

#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub enum Grid {
    #[default]
    FourWay,
    EightWay,
    Hex,
    Isometric,
}

impl Grid {
    pub fn next(self) -> Self {
        match self {
            Self::FourWay => Self::EightWay,
            Self::EightWay => Self::Hex,
            Self::Hex => Self::Isometric,
            Self::Isometric => Self::FourWay,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::FourWay => "four-way",
            Self::EightWay => "eight-way",
            Self::Hex => "hex",
            Self::Isometric => "isometric",
        }
    }

    /// The map's type, its picture in `shapes.png`, and the size of a cell.
    fn looks(self) -> (TilemapType, u32, Vec2) {
        match self {
            Self::FourWay | Self::EightWay => (TilemapType::Square, 0, vec2(62.0, 62.0)),
            Self::Hex => (TextMap::HEX, 1, vec2(68.0, 59.0)),
            Self::Isometric => {
                (TilemapType::Isometric(IsoCoordSystem::Diamond), 2, vec2(98.0, 51.0))
            }
        }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Grid>().add_systems(PreUpdate, respawn.run_if(resource_changed::<Grid>));
}

fn respawn(
    grid: Res<Grid>,
    old: Query<Entity, Or<(With<Board>, With<OnTile>, With<Number>)>>,
    assets: Res<AssetServer>,
    mut commands: Commands,
) -> Result {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let map: TextMap = MAP.parse()?;
    let (map_type, shape, cell) = grid.looks();
    let board = commands.spawn_empty().id();
    let mut storage = TileStorage::empty(map.size());
    for (position, terrain) in map.tiles() {
        let texture_index = TileTextureIndex(shape);
        let tile =
            TileBundle { position, texture_index, tilemap_id: TilemapId(board), ..default() };
        storage.set(&position, commands.spawn((tile, terrain, ChildOf(board))).id());
        commands.spawn(Number::bundle(position));
    }
    commands.entity(board).insert(TilemapBundle {
        map_type,
        size: map.size(),
        storage,
        texture: TilemapTexture::Single(assets.load("shapes.png")),
        tile_size: TilemapTileSize::new(64.0, 64.0),
        grid_size: TilemapGridSize::new(64.0, 64.0),
        anchor: TilemapAnchor::Center,
        transform: Transform::from_scale((cell / 64.0).extend(1.0)),
        ..default()
    });
    if *grid == Grid::EightWay {
        commands.entity(board).insert(Diagonals::default());
    }

    let (start, goal) = map.start().zip(map.goal()).ok_or("the map needs an A and a B")?;
    let image = assets.load_builder().with_settings(nearest).load("knight.png");
    let looks = (
        Sprite::from_image(image),
        Transform::from_xyz(0.0, 0.0, 2.0).with_scale(Vec3::splat(3.0)),
    );
    commands.spawn((looks, UnitOf(board), OnTile(start), Speed(2.5), Selected));
    commands.insert_resource(Target(goal));
    Ok(())
}

fn nearest(settings: &mut bevy::image::ImageLoaderSettings) {
    settings.sampler = bevy::image::ImageSampler::nearest();
}
