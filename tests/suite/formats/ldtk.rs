//! A small LDtk project. `R` and `S` are its entities, and the cellar lies under the east room.
//!
//! ```text
//! West . f .
//!      R . . . . f .  East
//!      . # 3 . = # .
//!            . . . S
//! ```

use bevy_ecs_ldtk::prelude::*;
use serde_json::Value;

use super::{drawn::Drawn, studio::*};

pub const ROOMS: &str = include_str!("../../fixtures/rooms.ldtk");

pub const SIDE_BY_SIDE: LevelSpawnBehavior =
    LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: false };

pub fn open(studio: &mut Studio, file: &str, level_set: LevelSet, settings: impl Bundle) {
    let (ldtk_handle, transform) =
        (studio.load(file).into(), Transform::from_xyz(33.0, -70.0, 0.0));
    studio.open((LdtkWorldBundle { ldtk_handle, level_set, transform, ..default() }, settings));
    studio.finish_loading();
}

fn rooms(text: &str, levels: &[&str], settings: LdtkBoard) -> Studio {
    let mut studio = Studio::new();
    studio.insert_resource(LdtkSettings { level_spawn_behavior: SIDE_BY_SIDE, ..default() });
    studio.write("rooms.ldtk", text);
    let settings = (settings, studio.rules());
    open(&mut studio, "rooms.ldtk", LevelSet::from_iids(levels.iter().copied()), settings);
    studio
}

fn both_rooms() -> Studio {
    rooms(ROOMS, &["west", "east"], LdtkBoard::default().with_units("Units"))
}

#[test]
fn adjoining_levels_are_one_board() {
    let mut studio = both_rooms();
    assert_eq!(studio.units(), [("Rider", [0, 2]), ("Soldier", [6, 0])]);
    let steps = [
        ([2, 2], [3, 2]),
        ([1, 2], [1, 3]),
        ([1, 2], [1, 1]),
        ([2, 2], [2, 1]),
        ([3, 1], [4, 1]),
        ([3, 0], [2, 0]),
    ];
    let prices = steps.map(|(from, to)| studio.price(from, to));
    assert_eq!(prices, [Some(1.0), Some(2.0), None, Some(7.0), Some(0.5), None]);
    assert_eq!(studio.errors(), []);

    let mut layers = studio.world_mut().query_filtered::<&GlobalTransform, With<LayerMetadata>>();
    let top = layers.iter(studio.world()).map(|layer| layer.translation().z).reduce(f32::max);
    assert_eq!(top, Some(0.0), "no layer hides the overlay");
}

#[test]
fn the_board_lies_where_the_levels_are_drawn() {
    let mut studio = rooms(ROOMS, &[], default());
    open(&mut studio, "rooms.ldtk", LevelSet::from_iids(["west", "east"]), LdtkBoard::default());
    Drawn::ldtk(&mut studio, "Terrain").check(&mut studio);

    studio.insert_resource(LdtkSettings::default()).insert_resource(LevelSelection::index(1));
    open(&mut studio, "rooms.ldtk", default(), LdtkBoard::default());
    Drawn::ldtk(&mut studio, "Terrain").check(&mut studio);
}

#[test]
fn the_game_chooses_layers_and_a_depth() {
    let mut studio = rooms(ROOMS, &["east"], LdtkBoard::default().with_terrain("terrain"));
    assert_eq!(studio.price([3, 1], [4, 1]), None);
    let mut studio = rooms(ROOMS, &["east", "cellar"], LdtkBoard::default().at_depth(-1));
    assert_eq!((studio.price([0, 0], [1, 1]), studio.price([0, 0], [1, 0])), (Some(2.0), None));
    assert_eq!(studio.errors(), []);
}

#[test]
fn a_level_brings_its_units_once_and_moves_nobody() {
    let mut studio = rooms(ROOMS, &["east"], LdtkBoard::default().with_units("Units"));
    let soldier = studio.first_unit();
    let position = studio.position(soldier);
    studio.paint(TilePos::new(3, 0), Terrain::new(9));
    for (levels, price) in
        [(&["east", "west"][..], Some(1.0)), (&["east"], None), (&["east", "west"], Some(1.0))]
    {
        studio.configure(LevelSet::from_iids(levels.iter().copied()));
        studio.ticks(3);
        assert_eq!(studio.units(), [("Soldier", [6, 0]), ("Rider", [0, 2])]);
        assert_eq!((studio.position(soldier), studio.price([3, 2], [2, 2])), (position, price));
        assert_eq!(studio.price([4, 0], [3, 0]), Some(9.0), "the game's edit stays");
    }
}

#[test]
fn a_unit_walks_on_through_a_hot_reload() {
    let mut studio = both_rooms();
    let rider = studio.first_unit();
    studio.trigger(MoveTo::new(rider, TilePos::new(6, 2)));
    studio.ticks(STEP + STEP / 2);
    studio.edit("rooms.ldtk", ROOMS.replace("[0,0,2,0,0,1,1,0,", "[0,0,1,0,0,1,1,0,"));
    studio.wait_for(|studio| studio.price([4, 2], [5, 2]).is_none());
    let soldier = studio.get::<Units>(studio.board).unwrap().iter().nth(1).unwrap();
    studio.despawn(soldier);
    studio.settle();
    assert_eq!(studio.outcomes(rider), [MoveOutcome::Arrived]);
    assert!(studio.entered(rider).contains(&TilePos::new(5, 0)), "it goes round the new wall");
    assert_eq!((studio.errors(), studio.units()), (vec![], vec![("Rider", [6, 2])]));
}

#[test]
fn a_project_that_failed_becomes_a_board_once_it_is_mended() {
    let mut studio = rooms("{", &["west"], LdtkBoard::default().with_units("Units"));
    assert_eq!(studio.errors().len(), 1);
    studio.edit("rooms.ldtk", ROOMS);
    studio.wait_for(|studio| studio.price([1, 2], [1, 3]) == Some(2.0));
    assert_eq!(studio.units(), [("Rider", [0, 2])]);
}

#[test]
fn each_fault_of_a_project_is_named() {
    use FileFault::*;
    let faults = |from: &str, to: &str, settings| {
        assert!(ROOMS.contains(from));
        rooms(&ROOMS.replacen(from, to, 1), &["west", "east"], settings).faults()
    };
    let misspelt = LdtkBoard::default().with_units("Unit").with_terrain("Units");
    assert_eq!(
        faults("", "", misspelt),
        [UnknownLayer("Unit".into()), UnknownLayer("Units".into())]
    );
    assert_eq!(faults("", "", LdtkBoard::default().at_depth(1)), [NoLevel(1)]);
    assert_eq!(faults("\"Forest\"", "\"Wood\"", default()), [UnknownTerrain("Wood".into())]);
    assert_eq!(
        faults("\"worldX\":-48", "\"worldX\":-50", default()),
        [LevelOffGrid("East".into())]
    );
    assert_eq!(
        faults("\"worldX\":-48", "\"worldX\":-32", default()),
        [LevelOverlaps("East".into())]
    );
    assert_eq!(
        faults("3,\"gridSize\":16", "3,\"gridSize\":8", default()),
        [LayerOffGrid("Cover".into())]
    );
    assert!(
        matches!(&faults("\"defs\"", "\"deaf\"", default())[..], [Unreadable(why)] if why.contains("defs"))
    );
}

/// Changes a level of the project.
fn edited(level: usize, change: impl Fn(&mut Value)) -> String {
    let mut project: Value = serde_json::from_str(ROOMS).unwrap();
    change(&mut project["levels"][level]);
    project.to_string()
}

/// What LDtk writes when a level's left or top edge is dragged in by part of a cell.
fn drag(level: &mut Value, [x, y]: [i32; 2], [width, height]: [usize; 2], terrain: &[i32]) {
    for layer in level["layerInstances"].as_array_mut().unwrap() {
        for (key, value) in
            [("pxOffsetX", x), ("pxOffsetY", y), ("__pxTotalOffsetX", x), ("__pxTotalOffsetY", y)]
        {
            layer[key] = value.into();
        }
        (layer["__cWid"], layer["__cHei"]) = (width.into(), height.into());
        match layer["__identifier"].as_str() {
            Some("Terrain") => layer["intGridCsv"] = terrain.into(),
            Some("Cover") => layer["intGridCsv"] = vec![0; width * height].into(),
            _ => {}
        }
    }
}

/// The middle of each wall of the board, on the map.
fn walls(studio: &mut Studio) -> Vec<[i32; 2]> {
    let mut tiles = studio.world_mut().query::<(&TilePos, &TerrainName)>();
    let tiles = tiles.iter(studio.world()).filter(|(_, name)| name.0 == "Wall");
    let tiles: Vec<_> = tiles.map(|(&tile, _)| tile).collect();
    let on_map = |tile| (studio.center(tile) - vec2(33.0, -70.0)).as_ivec2().to_array();
    let mut walls: Vec<_> = tiles.into_iter().map(on_map).collect();
    walls.sort();
    walls
}

#[test]
fn terrain_lies_under_a_layer_whose_level_was_resized() {
    let mut studio = Studio::new();
    let down_the_side = [1, 0, 0, 0].repeat(4);
    studio.write("rooms.ldtk", edited(0, |level| drag(level, [-4, -4], [4, 4], &down_the_side)));
    open(
        &mut studio,
        "rooms.ldtk",
        LevelSet::from_iids(["west"]),
        LdtkBoard::default().with_units("Units"),
    );
    assert_eq!(walls(&mut studio), [[4, -4], [4, 12], [4, 28], [4, 44]]);
    assert_eq!(studio.units(), [("Rider", [0, 2])]);
    assert_eq!(studio.faults(), [FileFault::UnpricedTerrain(vec!["Wall".into()])]);
    let rider = studio.first_unit();
    studio.despawn(rider);
    Drawn::ldtk(&mut studio, "Terrain").check(&mut studio);
}

#[test]
fn each_layer_has_its_own_offset() {
    let text = edited(1, |level| level["layerInstances"][1]["__pxTotalOffsetX"] = (-14).into());
    let mut studio = rooms(&text, &["west", "east"], default());
    assert_eq!([studio.price([3, 0], [3, 1]), studio.price([4, 0], [4, 1])], [Some(0.5), None]);
}

#[test]
fn levels_that_meet_inside_a_cell_share_it() {
    let mut project: Value = serde_json::from_str(ROOMS).unwrap();
    let [west, east, _] = &mut project["levels"].as_array_mut().unwrap()[..] else { panic!() };
    west["pxWid"] = 52.into();
    drag(west, [0, 0], [4, 3], &[0, 0, 0, 1].repeat(3));
    (east["worldX"], east["pxWid"]) = (4.into(), 60.into());
    drag(east, [-4, 0], [4, 3], &[2, 0, 0, 0].repeat(3));
    let mut studio = rooms(&project.to_string(), &["west", "east"], default());
    assert_eq!((studio.price([2, 2], [4, 2]), studio.errors()), (Some(3.0), vec![]));
}

#[test]
fn with_no_int_grid_the_cells_are_those_of_the_lowest_layer() {
    let text = ROOMS
        .replace("\"IntGrid\"", "\"Tiles\"")
        .replace("\"defaultGridSize\":16", "\"defaultGridSize\":8");
    let studio = rooms(&text, &["west", "east"], LdtkBoard::default().with_units("Units"));
    assert_eq!(studio.get(studio.board), Some(&TilemapGridSize::new(16.0, 16.0)));
    assert_eq!(studio.units(), [("Rider", [0, 2]), ("Soldier", [6, 0])]);
}

#[test]
fn units_stay_where_they_are_when_an_edit_widens_the_world() {
    let mut studio = both_rooms();
    let rider = studio.first_unit();
    let position = studio.position(rider);
    let cellar =
        |level: &mut Value| (level["worldDepth"], level["worldX"]) = (0.into(), (-96).into());
    studio.edit("rooms.ldtk", edited(2, cellar));
    studio.wait_for(|studio| studio.tile_of(rider).x == 3);
    studio.ticks(3);
    assert_eq!(studio.position(rider), position);
}
