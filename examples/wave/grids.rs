//! One small map, on each kind of grid.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{Target, common, numbers::Number};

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

    /// The map's type, and the size of a cell on screen.
    fn looks(self) -> (TilemapType, Vec2) {
        match self {
            Self::FourWay | Self::EightWay => (TilemapType::Square, vec2(62.0, 62.0)),
            Self::Hex => (TextMap::HEX, vec2(68.0, 59.0)),
            Self::Isometric => (TilemapType::Isometric(IsoCoordSystem::Diamond), vec2(98.0, 51.0)),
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
    let (map_type, cell) = grid.looks();
    let (board, _) = common::spawn_map(&mut commands, &assets, &map, map_type, cell);
    map.tiles().for_each(|(tile, _)| _ = commands.spawn(Number::bundle(tile)));
    if *grid == Grid::EightWay {
        commands.entity(board).insert(Diagonals::default());
    }

    let (start, goal) = map.start().zip(map.goal()).ok_or("the map needs an A and a B")?;
    commands.spawn((
        common::soldier(&assets, Side(0)),
        UnitOf(board),
        OnTile(start),
        Speed(2.5),
        Selected,
    ));
    commands.insert_resource(Target(goal));
    Ok(())
}
