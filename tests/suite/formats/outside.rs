//! Other people's maps. They are not part of the project, so these run only when asked:
//! `MAP_DATA=folder cargo test -- --ignored`, where the folder has a `tiled/` and an `ldtk/`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use bevy_ecs_ldtk::{ldtk::Type, prelude::*};
use bevy_ecs_tiled::prelude::{TiledMap, TiledMapAsset};

use super::{
    drawn::{Drawn, Tilemap, tiles_at},
    ldtk,
    studio::*,
};

/// The maps that `bevy_ecs_tiled` cannot load, and a word of the reason that the game is given.
const REFUSED: [(&str, &str); 5] = [
    ("tiled_base64_zstandard", "zstd"),
    ("isometric_staggered_grass_and_water", "staggered"),
    ("hexagonal-mini", "Missing attribute"),
    ("perspective_walls", "tilecount"),
    ("sewers", "Missing attribute"),
];

fn data() -> PathBuf {
    std::env::var_os("MAP_DATA").expect("MAP_DATA is not set").into()
}

/// The files with this in their names, at any depth of a folder of the data.
fn find(path: &Path, pattern: &str) -> Vec<String> {
    let mut files = match data().join(path).read_dir() {
        Ok(folder) => {
            folder.flat_map(|entry| find(&path.join(entry.unwrap().file_name()), pattern)).collect()
        }
        Err(_) => vec![path.to_str().unwrap().to_owned()],
    };
    files.retain(|file| file.contains(pattern));
    files.sort();
    files
}

fn with_maps(editor: &str, extension: &str) -> (Studio, Vec<String>) {
    let mut files = find(Path::new(editor), extension);
    files.retain(|file| file.ends_with(extension));
    (Studio::in_folder(data()), files)
}

#[test]
#[ignore = "needs outside maps"]
fn each_tiled_map_is_a_true_board_or_is_refused() {
    let (mut studio, files) = with_maps("tiled", ".tmx");
    assert_eq!(files.len(), 25);
    for file in files {
        let map = studio.load::<TiledMapAsset>(&file);
        studio.open((TiledMap(map.clone()), TilemapAnchor::Center, TiledBoard::default()));
        studio.finish_loading();
        let errors = studio.errors();
        println!("{file}: {errors:?}");
        if let Some((_, word)) =
            REFUSED.iter().find(|(name, _)| file.ends_with(&format!("/{name}.tmx")))
        {
            assert!(
                matches!(&errors[..], [error] if error.file == file && error.fault.to_string().contains(word))
            );
            continue;
        }
        // One tileset has a class, which no rule file prices here.
        let unpriced = FileFault::UnpricedTerrain(vec!["TileComponent".into()]);
        assert!(
            errors.len() <= 1 && errors.iter().all(|error| error.fault == unpriced),
            "{errors:?}"
        );
        let assets = studio.world().resource::<Assets<TiledMapAsset>>();
        let tileset = &assets.get(&map).unwrap().map.tilesets()[0];
        let offset = ivec2(tileset.offset_x, -tileset.offset_y).as_vec2();
        Drawn::tiled(&mut studio, offset).check(&mut studio);
    }
}

#[test]
#[ignore = "needs outside maps"]
fn costs_nested_in_a_real_tileset_are_read() {
    let mut studio = Studio::in_folder(data());
    let map =
        TiledMap(studio.load("tiled/bevy_ecs_tiled/maps/hexagonal/finite_pointy_top_odd.tmx"));
    studio.open((map, TiledBoard::default().with_cost_property("move_cost")));
    studio.finish_loading();
    let mut tiles = studio.world_mut().query::<&Terrain>();
    let mut costs: Vec<_> =
        tiles.iter(studio.world()).filter_map(|terrain| terrain.cost()).collect();
    costs.sort();
    costs.dedup();
    assert_eq!(costs, [1, 2, 3, 99].map(Cost::new));
}

#[test]
#[ignore = "needs outside maps"]
fn each_ldtk_project_is_a_true_board() {
    let (mut studio, files) = with_maps("ldtk", ".ldtk");
    assert_eq!(files.len(), 9);
    studio.insert_resource(LdtkSettings { level_spawn_behavior: ldtk::SIDE_BY_SIDE, ..default() });
    for file in files {
        let handle = studio.load::<LdtkProject>(&file);
        studio
            .wait_for(|studio| studio.world().resource::<Assets<LdtkProject>>().contains(&handle));
        let assets = studio.world().resource::<Assets<LdtkProject>>();
        let project = assets.get(&handle).unwrap().json_data().clone();
        let layers =
            |kind| project.defs.layers.iter().filter(move |layer| layer.purple_type == kind);

        // Levels in a row have no place in the world, so each is a board by itself.
        let mut boards: Vec<Vec<_>> = Vec::new();
        for level in &project.levels {
            let is_with = |board: &&mut Vec<&bevy_ecs_ldtk::ldtk::Level>| {
                level.world_x != -1 && board[0].world_depth == level.world_depth
            };
            match boards.iter_mut().find(is_with) {
                Some(board) => board.push(level),
                None => boards.push(vec![level]),
            }
        }
        for (levels, layer) in
            boards.iter().flat_map(|board| layers(Type::IntGrid).map(move |layer| (board, layer)))
        {
            let set = LevelSet::from_iids(levels.iter().map(|level| &level.iid));
            let mut settings = LdtkBoard::default()
                .with_terrain(&layer.identifier)
                .at_depth(levels[0].world_depth);
            if let Some(units) = layers(Type::Entities).next() {
                settings = settings.with_units(&units.identifier);
            }
            ldtk::open(&mut studio, &file, set, settings);
            let faults = studio.faults();
            println!(
                "{file}, {} levels, {}, {} units: {faults:?}",
                levels.len(),
                layer.identifier,
                studio.units().len()
            );
            // These projects come with no rule file.
            assert!(matches!(faults[..], [] | [FileFault::UnpricedTerrain(_)]));
            check_values(&mut studio, layer);
            check_units(&mut studio, layer.grid_size);
            Drawn::ldtk(&mut studio, &layer.identifier).check(&mut studio);
        }
    }
}

/// The tile under each of the loader's cells is named for its value, and no other tile is named.
fn check_values(studio: &mut Studio, layer: &bevy_ecs_ldtk::ldtk::LayerDefinition) {
    let mut cells = studio.world_mut().query::<(&IntGridCell, &TilePos, &TilemapId)>();
    let mut maps = studio.world_mut().query::<(Tilemap, &LayerMetadata)>();
    let (centers, values): (Vec<_>, Vec<_>) = (cells.iter(studio.world()))
        .filter_map(|(cell, &tile, map)| {
            let (map, metadata) = maps.get(studio.world(), map.0).unwrap();
            (metadata.layer_def_uid == layer.uid).then(|| (map.center(tile), cell.value))
        })
        .unzip();
    assert_eq!(
        studio.world_mut().query::<&TerrainName>().iter(studio.world()).count(),
        values.len()
    );
    for (tile, value) in tiles_at(studio, &centers).into_iter().zip(values) {
        let definition = layer.int_grid_values.iter().find(|it| it.value == value).unwrap();
        let name = definition.identifier.clone().unwrap_or(value.to_string());
        let tile = studio.tile_entity(tile.unwrap());
        assert_eq!(studio.get::<Terrain>(tile).unwrap().kind(), Some(&*name));
    }
}

/// Each unit stands on a cell that its entity, as the loader places it, covers. Then it is removed.
fn check_units(studio: &mut Studio, cell: i32) {
    let mut entities = studio.world_mut().query::<(&EntityInstance, &GlobalTransform)>();
    let units: Vec<_> =
        studio.get::<Units>(studio.board).into_iter().flat_map(Units::iter).collect();
    for unit in units {
        let (name, position) = (studio.get::<Name>(unit).unwrap(), studio.position(unit));
        let covers = |(entity, at): (&EntityInstance, &GlobalTransform)| {
            let reach = (ivec2(entity.width, entity.height) + cell).as_vec2() / 2.0;
            entity.identifier == name.as_str()
                && (at.translation().xy() - position).abs().cmplt(reach).all()
        };
        assert!(entities.iter(studio.world()).any(covers), "{name} at {position}");
        studio.despawn(unit);
    }
}

#[test]
#[ignore = "needs outside maps"]
fn an_edit_to_a_level_in_its_own_file_reaches_the_board() {
    let mut studio = Studio::new();
    let files = find(Path::new("ldtk"), "SeparateLevelFiles");
    files.iter().for_each(|file| studio.write(file, fs::read(data().join(file)).unwrap()));
    studio.insert_resource(LevelSelection::index(0));
    ldtk::open(&mut studio, "ldtk/ldtk/SeparateLevelFiles.ldtk", default(), LdtkBoard::default());
    let walls = |studio: &mut Studio| {
        studio.world_mut().query::<&TerrainName>().iter(studio.world()).count()
    };
    let before = walls(&mut studio);

    let file = files.iter().find(|file| file.ends_with(".ldtkl")).unwrap();
    let text = fs::read_to_string(data().join(file)).unwrap();
    let (head, cells) = text.split_once("intGridCsv").unwrap();
    studio.edit(file, format!("{head}intGridCsv{}", cells.replacen('1', "0", 1)));
    studio.wait_for(|studio| walls(studio) == before - 1);
}
