//! References, hierarchies, disabled entities and states.

use bevy::{
    ecs::{entity::MapEntities, entity_disabling::Disabled},
    state::app::StatesPlugin,
};

use super::*;

#[derive(Component, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[type_path = "game"]
struct Level(u32);

#[derive(Component, Reflect)]
#[reflect(Component)]
#[relationship(relationship_target = Holdings)]
#[type_path = "game"]
struct HeldBy(Entity);

#[derive(Component, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = HeldBy, linked_spawn)]
#[type_path = "game"]
struct Holdings(Vec<Entity>);

fn format() -> SaveFormat {
    SaveFormat::default().with::<Owner>().with::<Level>()
}

fn recruit(game: &mut Game, name: &'static str, x: u32, rest: impl Bundle) -> Entity {
    game.spawn((UnitOf(game.board), OnTile::new(x, 0), Name::new(name), rest))
}

fn parent(game: &Game, child: Entity) -> Option<Entity> {
    game.get(child).map(ChildOf::parent)
}

/// Three tiles, in an app whose entities are numbered differently.
fn another_run() -> Game {
    let mut game = Game::new("...");
    (0..7).for_each(|_| _ = game.spawn(()));
    game
}

#[test]
fn references_between_the_map_and_its_units_lead_to_the_loaded_entities() {
    let mut game = Game::new("...");
    let [first, last] = [0, 2].map(|x| game.tile_entity(TilePos::new(x, 0)));
    let ada = recruit(&mut game, "Ada", 0, Owner(first));
    game.insert(first, Owner(last));
    game.insert(last, Owner(ada));
    game.configure(Owner(ada));
    let text = game.save_with(&format());

    for mut game in [game, another_run()] {
        for _ in 0..2 {
            game.load_with(&format(), &text).unwrap();
            let [first, last] = [0, 2].map(|x| game.tile_entity(TilePos::new(x, 0)));
            let ada = named(&mut game, "Ada");
            let owners = [ada, first, last, game.board].map(|it| game.get::<Owner>(it).unwrap().0);
            assert_eq!(owners, [first, last, ada, ada]);
        }
    }
}

#[test]
fn a_resource_leads_to_the_loaded_unit() {
    #[derive(Resource, Reflect, MapEntities)]
    #[reflect(Resource)]
    struct Active(#[entities] Entity);

    let (mut game, format) = (Game::new("..."), format().with::<Active>());
    let ada = recruit(&mut game, "Ada", 0, ());
    game.insert_resource(Active(ada));
    let text = format.save(game.world_mut(), &[]).unwrap();
    format.load(game.world_mut(), &[], &text).unwrap();
    let ada = only::<OnTile>(&mut game);
    assert_eq!(game.world().resource::<Active>().0, ada);
}

#[test]
fn a_reference_to_an_unsaved_entity_finds_it_again() {
    let mut game = Game::new("...");
    let (player, nameless) = (game.spawn((Name::new("player"), Side(3))), game.spawn(()));
    recruit(&mut game, "Ada", 0, Owner(player));
    recruit(&mut game, "Bo", 1, Owner(nameless));
    let text = game.save_with(&format());
    let owners = |game: &mut Game| {
        game.load_with(&format(), &text).unwrap();
        let units = ["Ada", "Bo"].map(|name| named(game, name));
        units.map(|unit| game.get::<Owner>(unit).unwrap().0)
    };
    assert_eq!(owners(&mut game), [player, nameless]);
    assert_eq!(game.get(player), Some(&Side(3)));

    let mut game = another_run();
    let player = game.spawn(Name::new("player"));
    let [adas, bos] = owners(&mut game);
    assert_eq!(adas, player);
    assert!(game.world().get_entity(bos).is_err(), "it must not lead to a stranger");
}

#[test]
fn a_games_relationship_is_whole_whichever_side_is_named() {
    let one_side = SaveFormat::default().with::<HeldBy>();
    for format in [one_side.clone().with::<Holdings>(), one_side] {
        let mut game = Game::new("...");
        let tiles = [0, 2].map(|x| game.tile_entity(TilePos::new(x, 0)));
        let ada = recruit(&mut game, "Ada", 0, ());
        tiles.into_iter().for_each(|tile| game.insert(tile, HeldBy(ada)));
        let text = game.save_with(&format);
        game.load_with(&format, &text).unwrap();
        let ada = named(&mut game, "Ada");
        assert_eq!(game.get::<Holdings>(ada).unwrap().0, tiles);
    }
}

#[test]
fn a_maps_saved_parent_stays_with_its_other_children() {
    let start = |mut game: Game, number| {
        let level = game.spawn(Level(number));
        let (middle, camera) = (game.spawn(ChildOf(level)), game.spawn(ChildOf(level)));
        game.configure(ChildOf(middle));
        recruit(&mut game, "Ada", 0, ChildOf(middle));
        (game, [level, middle, camera])
    };
    let (mut game, entities) = start(Game::new("..."), 4);
    let text = game.save_with(&format());
    for (mut game, [level, middle, camera]) in [(game, entities), start(another_run(), 1)] {
        game.load_with(&format(), &text).unwrap();
        assert_eq!((game.get(level), count::<Level>(&game)), (Some(&Level(4)), 1));
        let children = [game.board, named(&mut game, "Ada"), middle, camera];
        assert_eq!(children.map(|it| parent(&game, it)), [middle, middle, level, level].map(Some));
    }
}

#[test]
fn a_map_outlives_a_parent_that_the_save_lacks() {
    let mut game = Game::new("...");
    let (text, level) = (game.save_with(&format()), game.spawn(Level(1)));
    game.configure(ChildOf(level));
    game.load_with(&format(), &text).unwrap();
    assert_eq!((count::<Level>(&game), count::<TilePos>(&game)), (0, 3));
    assert_eq!(parent(&game, game.board), None);
}

#[test]
fn a_map_that_a_unit_carries_is_the_child_of_the_loaded_unit() {
    let mut game = Game::new("...");
    let sea = game.spawn((Board, TilemapSize::new(4, 4), EmptyCells::default()));
    let ship = game.spawn((UnitOf(sea), OnTile::new(1, 1), Name::new("ship")));
    game.configure(ChildOf(ship));
    let text = game.save_with(&format());
    for mut game in [game, another_run()] {
        game.load_with(&format(), &text).unwrap();
        let ship = named(&mut game, "ship");
        assert_eq!(parent(&game, game.board), Some(ship));
    }
}

#[test]
fn units_keep_their_parents_and_their_saved_children() {
    let mut game = Game::new("...");
    let (map, army) = (ChildOf(game.board), game.spawn(Name::new("army")));
    let ada = recruit(&mut game, "Ada", 0, map);
    let bo = recruit(&mut game, "Bo", 1, ChildOf(army));
    let hand = game.spawn(ChildOf(bo));
    game.spawn((Name::new("sword"), Level(2), ChildOf(ada)));
    game.spawn((Name::new("ring"), Level(3), ChildOf(hand)));
    let text = game.save_with(&format());

    let mut other = another_run();
    other.spawn(Name::new("army"));
    for mut game in [game, other] {
        game.load_with(&format(), &text).unwrap();
        let [army, ada, bo, sword, ring] =
            ["army", "Ada", "Bo", "sword", "ring"].map(|name| named(&mut game, name));
        let parents = [ada, bo, sword, ring].map(|it| parent(&game, it));
        assert_eq!(parents, [game.board, army, ada, bo].map(Some));
        assert_eq!(game.get::<Children>(army).unwrap()[..], [bo]);
    }
}

#[test]
fn a_save_whose_hierarchy_is_a_loop_is_refused() {
    let mut game = Game::new("...");
    let root = game.spawn(Level(0));
    let ada = recruit(&mut game, "Ada", 0, ChildOf(root));
    recruit(&mut game, "Bo", 1, ChildOf(ada));
    // The board is number 2, and these three come next.
    let text = game.save_with(&format()).replace("ChildOf(3)", "ChildOf(5)");
    assert_eq!(game.load_with(&format(), &text), Err(SaveError::CircularHierarchy));
}

#[test]
fn what_is_disabled_is_saved_replaced_and_disabled_again() {
    let mut game = Game::new("S4G");
    let (ada, tile) = (recruit(&mut game, "Ada", 0, ()), game.tile_entity(TilePos::new(1, 0)));
    let edge = Edge::on(game.board, TilePos::new(1, 0), TilePos::new(2, 0));
    let door = game.spawn((edge, Crossing::ClosedDoor(Cost::new(1)), Name::new("door")));
    game.send(ada, 'G');
    game.ticks(3);
    [ada, tile, door, game.board].into_iter().for_each(|it| game.insert(it, Disabled));
    let text = game.save_with(&format());

    let mut other = another_run();
    recruit(&mut other, "Bo", 2, Disabled);
    let last = other.tile_entity(TilePos::new(2, 0));
    other.insert(last, Disabled);
    for mut game in [game, other] {
        game.load_with(&format(), &text).unwrap();
        let counts = [count::<OnTile>(&game), count::<Edge>(&game), count::<TilePos>(&game)];
        assert_eq!((counts, count::<Disabled>(&game)), ([1, 1, 3], 4));
        let [ada, door] = ["Ada", "door"].map(|name| named(&mut game, name));
        game.ticks(9 * STEP);
        assert_eq!((game.tile_of(ada).x, game.outcomes(ada)), (0, vec![]));

        [game.board, ada].into_iter().for_each(|it| game.remove::<Disabled>(it));
        game.settle();
        assert_eq!(game.outcomes(ada), [Arrived]);
        assert_eq!(game.get(door), Some(&Crossing::OpenDoor));
    }
}

#[test]
fn a_state_scoped_component_is_saved_without_bringing_the_menu_with_it() {
    #[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash, Reflect)]
    enum Screen {
        #[default]
        Battle,
        Title,
    }

    let format = SaveFormat::default().with::<DespawnOnExit<Screen>>();
    let mut game = Game::new("...");
    game.add_plugins(StatesPlugin).init_state::<Screen>();
    let menu = game.spawn(DespawnOnExit(Screen::Battle));
    recruit(&mut game, "Ada", 0, DespawnOnExit(Screen::Battle));
    let text = game.save_with(&format);
    game.load_with(&format, &text).unwrap();
    game.update();
    assert!(game.world().get_entity(menu).is_ok());
    assert_eq!((count::<OnTile>(&game), count::<DespawnOnExit<Screen>>(&game)), (1, 2));
    game.insert_resource(NextState::Pending(Screen::Title));
    game.update();
    assert_eq!(count::<OnTile>(&game), 0);
}
