//! Checks a board against the tilemaps that its loader draws, knowing nothing of how it was made.

use bevy::{
    camera::RenderTarget,
    ecs::system::RunSystemOnce,
    picking::pointer::{Location, PointerAction, PointerId, PointerInput},
    platform::collections::HashMap,
    window::{PrimaryWindow, WindowRef},
};
use bevy_ecs_ldtk::{ldtk::Type, prelude::LayerMetadata};
use bevy_ecs_tiled::prelude::TiledTilemap;

use super::studio::*;

/// How many cells of a map get a real click, and have their neighbours counted.
const CLICKS: usize = 12;
const SURVEYS: usize = 400;

#[derive(Resource, Default)]
struct Clicked(Option<Place>);

/// The centres of the cells that are drawn, in the world.
pub struct Drawn {
    pub centers: Vec<Vec2>,
    cell: Vec2,
    kind: TilemapType,
}

#[derive(bevy::ecs::query::QueryData)]
pub struct Tilemap {
    pub storage: &'static TileStorage,
    size: &'static TilemapSize,
    cell: &'static TilemapGridSize,
    tile: &'static TilemapTileSize,
    kind: &'static TilemapType,
    anchor: &'static TilemapAnchor,
    transform: &'static GlobalTransform,
}

impl TilemapItem<'_, '_> {
    /// The middle of a tile's picture.
    pub fn center(&self, tile: TilePos) -> Vec2 {
        let local = tile.center_in_world(self.size, self.cell, self.tile, self.kind, self.anchor);
        self.transform.transform_point(local.extend(0.0)).xy()
    }
}

impl Drawn {
    /// In Tiled, a picture's bottom left corner is its cell's, once its tileset's offset is undone.
    /// Above the lowest layer, a picture with no class is only decoration.
    pub fn tiled(studio: &mut Studio, tileset_offset: Vec2) -> Self {
        let mut maps = studio.world_mut().query_filtered::<Tilemap, With<TiledTilemap>>();
        let world = studio.world();
        let depth = |map: &TilemapItem| map.transform.translation().z;
        let drawn = maps.iter(world).filter(|map| map.storage.iter().any(Option::is_some));
        let ground = drawn.map(|map| depth(&map)).fold(f32::INFINITY, f32::min);
        Self::of(maps.iter(world), |map, tile| {
            let overhang = (Vec2::from(*map.tile) - Vec2::from(*map.cell)) / 2.0;
            let counts =
                |&it: &Entity| depth(map) == ground || world.get::<TerrainName>(it).is_some();
            map.storage
                .get(&tile)
                .filter(counts)
                .map(|_| map.center(tile) - overhang - tileset_offset)
        })
    }

    /// Every cell of an IntGrid layer is on the board, with a tile or without.
    pub fn ldtk(studio: &mut Studio, layer: &str) -> Self {
        let mut maps = studio.world_mut().query::<(Tilemap, &LayerMetadata)>();
        let maps = maps.iter(studio.world()).filter(|(_, metadata)| {
            metadata.layer_instance_type == Type::IntGrid && metadata.identifier == layer
        });
        Self::of(maps.map(|(map, _)| map), |map, tile| Some(map.center(tile)))
    }

    fn of<'w, 's>(
        maps: impl Iterator<Item = TilemapItem<'w, 's>>,
        center: impl Fn(&TilemapItem, TilePos) -> Option<Vec2>,
    ) -> Self {
        let maps: Vec<_> = maps.collect();
        let mut centers: Vec<_> = (maps.iter())
            .flat_map(|map| every_tile(*map.size).filter_map(|tile| center(map, tile)))
            .collect();
        centers.sort_by_key(|&center| key(center));
        centers.dedup_by_key(|center| key(*center));
        Self { centers, cell: (*maps[0].cell).into(), kind: *maps[0].kind }
    }

    /// The board's tiles must all cost 1.
    pub fn check(&self, studio: &mut Studio) {
        let tiles: HashMap<_, _> = (self.centers.iter().zip(tiles_at(studio, &self.centers)))
            .map(|(&center, tile)| (key(center), tile.expect("a drawn cell has no tile")))
            .collect();
        let sample = |count| self.centers.iter().step_by(self.centers.len().div_ceil(count));

        for &center in sample(SURVEYS) {
            let tile = tiles[&key(center)];
            assert!(studio.center(tile).distance(center) < 0.01, "{tile:?} is off its picture");
            let beside = self.sides().filter_map(|side| tiles.get(&key(center + side)).copied());
            let search = Search::on(studio.board, tile).with_points(Some(MovementPoints::new(1)));
            let range = studio.ask(|paths| paths.range(search).unwrap());
            let reached = range.iter().map(|(place, _)| place.tile).filter(|&other| other != tile);
            assert_eq!(sorted(reached), sorted(beside), "the neighbours of {tile:?}");
        }

        studio.init_resource::<Clicked>().add_observer(
            |click: On<PointerClick>, mut clicked: ResMut<Clicked>| {
                clicked.0 = click.hit.extra_as::<Place>().copied();
            },
        );
        for (&center, side) in sample(CLICKS).zip(self.sides().collect::<Vec<_>>().iter().cycle()) {
            let expected = studio.place(tiles[&key(center)]);
            assert_eq!(click(studio, center + side * 0.45), Some(expected));
        }
    }

    /// The way to each cell that shares an edge with another.
    fn sides(&self) -> impl Iterator<Item = Vec2> {
        use HexCoordSystem::*;
        let half = match self.kind {
            TilemapType::Square => vec![Vec2::X, Vec2::Y],
            TilemapType::Isometric(_) => vec![vec2(0.5, 0.5), vec2(0.5, -0.5)],
            TilemapType::Hexagon(Row | RowEven | RowOdd) => {
                vec![Vec2::X, vec2(0.5, 0.75), vec2(0.5, -0.75)]
            }
            TilemapType::Hexagon(_) => vec![Vec2::Y, vec2(0.75, 0.5), vec2(-0.75, 0.5)],
        };
        half.into_iter().flat_map(|side| [side * self.cell, -side * self.cell])
    }
}

/// The board's tile at each point of the world.
pub fn tiles_at(studio: &mut Studio, points: &[Vec2]) -> Vec<Option<TilePos>> {
    let (board, points) = (studio.board, points.to_vec());
    let pick = move |geometry: BoardGeometry| {
        let layout = geometry.layout(board).unwrap();
        let tile = |point: &Vec2| layout.hit(Ray3d::new(point.extend(500.0), Dir3::NEG_Z));
        let exists = |tile: &TilePos| geometry.tile_entity(Place::new(board, *tile)).is_some();
        points.iter().map(|point| Some(tile(point)?.0).filter(exists)).collect::<Vec<_>>()
    };
    studio.world_mut().run_system_once(pick).unwrap()
}

fn click(studio: &mut Studio, point: Vec2) -> Option<Place> {
    let camera = studio.camera;
    studio.insert(camera, Transform::from_translation((point + vec2(100.0, 50.0)).extend(0.0)));
    studio.update();
    let mut windows = studio.world_mut().query_filtered::<Entity, With<PrimaryWindow>>();
    let window = windows.single(studio.world()).ok();
    let target = RenderTarget::Window(WindowRef::Primary).normalize(window).unwrap();
    let location = Location { target, position: vec2(640.0 - 100.0, 360.0 + 50.0) };
    let button = PointerButton::Primary;
    let moved = PointerAction::Move { delta: Vec2::ONE };
    for action in [moved, PointerAction::Press(button), PointerAction::Release(button)] {
        studio.world_mut().write_message(PointerInput::new(
            PointerId::Mouse,
            location.clone(),
            action,
        ));
        studio.update();
    }
    studio.world_mut().resource_mut::<Clicked>().0.take()
}

fn key(point: Vec2) -> [i32; 2] {
    (point * 8.0).round().as_ivec2().to_array()
}

fn sorted(tiles: impl Iterator<Item = TilePos>) -> Vec<TilePos> {
    let mut tiles: Vec<_> = tiles.collect();
    tiles.sort();
    tiles
}
