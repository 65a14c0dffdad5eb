//! The units that a map placed go with it, and a board survives Bevy's own ways.

use bevy::ecs::entity_disabling::Disabled;
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tiled::prelude::{TiledLayer, TiledMap};

use super::{
    ldtk::{self, ROOMS},
    studio::*,
    tiled::{UNITS, plain},
    tiled_loader::loaded,
};

fn field() -> Studio {
    loaded(&plain(UNITS), TiledBoard::default().with_units("Units"))
}

/// The west room, at zero translation.
fn room() -> Studio {
    let mut studio = Studio::new();
    studio.write("rooms.ldtk", ROOMS);
    let settings = (LdtkBoard::default().with_units("Units"), studio.rules());
    ldtk::open(&mut studio, "rooms.ldtk", LevelSet::from_iids(["west"]), settings);
    studio
}

fn select(studio: &mut Studio, level: &str) {
    studio.configure(LevelSet::from_iids([level]));
    studio.ticks(3);
}

fn names(studio: &Studio) -> Vec<&str> {
    studio.units().into_iter().map(|(name, _)| name).collect()
}

#[test]
fn a_levels_units_go_when_another_takes_its_place() {
    let mut studio = room();
    let (rider, own) = (studio.first_unit(), studio.unit_at(TilePos::new(0, 0)));
    studio.insert(own, Name::new("Own"));
    studio.trigger(MoveTo::new(rider, TilePos::new(2, 1)));
    select(&mut studio, "east");
    assert_eq!(
        (names(&studio), studio.outcomes(rider)),
        (vec!["Own", "Soldier"], vec![MoveOutcome::Despawned])
    );

    let soldier = studio.get::<Units>(studio.board).unwrap().iter().nth(1).unwrap();
    studio.remove::<PlacedBy>(soldier);
    select(&mut studio, "west");
    assert_eq!(names(&studio), ["Own", "Soldier", "Rider"]);
}

#[test]
fn loaded_units_go_with_their_level_too() {
    let (mut studio, format) = (room(), SaveFormat::default());
    let maps = [studio.board];
    let text = format.save(studio.world_mut(), &maps).unwrap();
    format.load(studio.world_mut(), &maps, &text).unwrap();
    select(&mut studio, "east");
    assert_eq!(names(&studio), ["Soldier"]);
}

#[test]
fn another_file_brings_its_own_units() {
    let mut studio = field();
    studio.write("other.tmx", plain(&UNITS.replace("Ada", "Bo")));
    let map = TiledMap(studio.load("other.tmx"));
    studio.configure(map);
    studio.finish_loading();
    assert_eq!(names(&studio), ["Bo", "Rider"]);

    let mut studio = room();
    studio.write("copy.ldtk", ROOMS.replace("Rider", "Eagle"));
    let project = LdtkProjectHandle::from(studio.load("copy.ldtk"));
    studio.configure(project);
    studio.update();
    studio.finish_loading();
    studio.ticks(3);
    let mut drawn = studio.world_mut().query::<&EntityInstance>();
    let drawn: Vec<_> = drawn.iter(studio.world()).map(|entity| &*entity.identifier).collect();
    assert_eq!((names(&studio), drawn), (vec!["Eagle"], vec!["Eagle"]));
}

#[test]
fn a_maps_units_are_despawned_with_it_even_if_disabled() {
    for mut studio in [field(), room()] {
        let (board, placed) = (studio.board, studio.first_unit());
        let own = studio.unit_at(TilePos::new(2, 1));
        studio.insert(placed, Disabled);
        studio.configure(Disabled);
        studio.despawn(board);
        let mut units =
            studio.world_mut().query_filtered::<Entity, (With<OnTile>, Allow<Disabled>)>();
        assert_eq!(units.iter(studio.world()).collect::<Vec<_>>(), [own]);
    }
}

#[test]
fn a_level_that_was_chosen_while_the_board_was_disabled_comes_with_it() {
    let mut studio = room();
    let board = studio.board;
    studio.configure(Disabled);
    select(&mut studio, "east");
    studio.remove::<Disabled>(board);
    studio.ticks(3);
    assert_eq!((studio.errors(), names(&studio)), (vec![], vec!["Soldier"]));
}

#[test]
fn a_cloned_map_is_a_board_of_its_own() {
    let mut studio = field();
    let original = studio.board;
    let copy = studio.world_mut().entity_mut(original).clone_and_spawn();
    studio.world_mut().flush();
    studio.ticks(3);
    for board in [original, copy] {
        studio.board = board;
        assert_eq!(
            (studio.price([2, 0], [5, 0]), names(&studio)),
            (Some(3.0), vec!["Ada", "Rider"])
        );
    }
    assert_eq!(studio.world_mut().query::<&TiledLayer>().iter(studio.world()).count(), 4);
}
