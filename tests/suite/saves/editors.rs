//! Saves of maps that come from files, and are drawn.

use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tiled::prelude::{RespawnTiledMap, TiledMap};

use super::{format_1::read, *};
use crate::formats::studio::Studio;

/// The fixture `field.tmx`, under this name.
pub fn tiled_map(file: &str) -> Studio {
    let mut studio = Studio::new();
    studio.write(file, read("field.tmx"));
    let settings = (TiledBoard::default().with_units("Units"), studio.rules());
    let map = TiledMap(studio.load(file));
    studio.open((map, settings));
    studio.finish_loading();
    studio
}

pub fn ldtk_map(levels: &[&str]) -> Studio {
    let mut studio = Studio::new();
    let level_spawn_behavior =
        LevelSpawnBehavior::UseWorldTranslation { load_level_neighbors: false };
    studio.insert_resource(LdtkSettings { level_spawn_behavior, ..default() });
    studio.write("rooms.ldtk", read("../rooms.ldtk"));
    let settings = (LdtkBoard::default().with_units("Units"), studio.rules());
    let ldtk_handle = studio.load("rooms.ldtk").into();
    let level_set = LevelSet::from_iids(levels.iter().copied());
    studio.open((LdtkWorldBundle { ldtk_handle, level_set, ..default() }, settings));
    studio.finish_loading();
    studio
}

#[test]
fn a_save_is_refused_on_another_file_of_the_same_size() {
    let text = tiled_map("field.tmx").save_with(&format());
    let mut other = tiled_map("meadow.tmx");
    let before = other.save_with(&format());
    let (map, saved, given) = (other.board, "field.tmx".into(), "meadow.tmx".into());
    assert_eq!(other.load_with(&format(), &text), Err(SaveError::OtherFile { map, saved, given }));
    assert_eq!(other.save_with(&format()), before);
}

#[test]
fn a_save_is_refused_on_other_levels_of_its_project() {
    let text = ldtk_map(&["west", "east"]).save_with(&format());
    let error = ldtk_map(&["east"]).load_with(&format(), &text).unwrap_err();
    assert!(error.to_string().starts_with("the game was saved on rooms.ldtk (east, west), and"));
}

#[test]
fn a_save_that_names_no_file_needs_the_same_tiles() {
    let mut studio = tiled_map("field.tmx");
    let tile = studio.tile_entity(TilePos::new(4, 1));
    studio.despawn(tile);
    let refusal = Err(SaveError::OtherMap(studio.board));
    assert_eq!(studio.load_with(&format(), &read("tiled.save.ron")), refusal);
}

#[test]
fn a_despawned_tile_comes_back_drawn_and_goes_with_its_map() {
    let (mut studio, at) = (tiled_map("field.tmx"), TilePos::new(1, 1));
    let (tile, flip) = (studio.tile_entity(at), TileFlip { x: true, ..default() });
    let (&TilemapId(tilemap), tiles) = (studio.get(tile).unwrap(), count::<TilePos>(&studio));
    studio.insert(tile, flip);
    let whole = studio.save_with(&format());
    studio.despawn(tile);
    let holed = studio.save_with(&format());

    for mut studio in [tiled_map("field.tmx"), studio] {
        studio.load_with(&format(), &holed).unwrap();
        assert_eq!(studio.price([1, 0], [1, 1]), None);
        studio.load_with(&format(), &whole).unwrap();
        studio.ticks(2);
        assert_eq!(studio.price([1, 0], [1, 1]), Some(2.0));
        let tile = studio.tile_entity(at);
        assert_eq!((studio.get(tile), studio.get(tile)), (Some(&flip), Some(&TileVisible(true))));
        assert_eq!(studio.get(tile), Some(&TileTextureIndex(1)));
        assert_eq!(studio.get::<TileStorage>(tilemap).unwrap().get(&at), Some(tile));
        studio.configure(RespawnTiledMap);
        studio.finish_loading();
        assert_eq!(count::<TilePos>(&studio), tiles);
    }
}

#[test]
fn a_despawned_tile_comes_back_in_its_own_level() {
    let mut studio = ldtk_map(&["west", "east"]);
    let (text, at) = (studio.save_with(&format()), TilePos::new(2, 2));
    let tile = studio.tile_entity(at);
    let parent = studio.get::<ChildOf>(tile).cloned();
    studio.despawn(tile);
    studio.load_with(&format(), &text).unwrap();
    let tile = studio.tile_entity(at);
    assert_eq!(studio.get(tile), parent.as_ref());
}

#[test]
fn a_drawn_map_that_is_left_out_is_kept_or_the_load_is_refused() {
    let mut studio = tiled_map("field.tmx");
    let (map, text) = (studio.board, save(&mut studio));
    studio.paint(TilePos::new(1, 1), Terrain::new(9));
    format().load(studio.world_mut(), &[], &text).unwrap();
    assert_eq!((only::<TiledMap>(&mut studio), count::<Board>(&studio)), (map, 1));
    assert_eq!((studio.price([1, 0], [1, 1]), studio.units().len()), (Some(2.0), 2));

    let (other, before) = (save(&mut Game::new("...")), save(&mut studio));
    assert_eq!(format().load(studio.world_mut(), &[], &other), Err(SaveError::MapLeftOut(map)));
    assert_eq!(save(&mut studio), before);
}

#[test]
fn a_drawn_layer_can_go_but_cannot_come_back() {
    let mut studio = tiled_map("field.tmx");
    let with_road = studio.save_with(&format());
    let road = studio.get::<Layers>(studio.board).unwrap().iter().next_back().unwrap();
    studio.despawn(road);
    let without = studio.save_with(&format());
    assert_eq!(studio.load_with(&format(), &with_road), Err(SaveError::OtherMap(studio.board)));

    let mut fresh = tiled_map("field.tmx");
    assert_eq!(fresh.price([1, 0], [2, 0]), Some(0.5));
    fresh.load_with(&format(), &without).unwrap();
    assert_eq!(fresh.price([1, 0], [2, 0]), Some(1.0));
}
