//! Rule files on a board that the game builds itself.

use super::studio::*;

/// Two rows of six: grass below, and the given kind above.
fn field(file: &str, above: &'static str) -> Studio {
    let mut studio = Studio::new();
    let (size, rules) = (TilemapSize::new(6, 2), BoardRules(studio.load(file)));
    studio.open((size, rules));
    for tile in every_tile(size) {
        studio.spawn_tile(tile, TerrainName::new(["grass", above][tile.y as usize]));
    }
    studio
}

fn recruit(studio: &mut Studio, class: &'static str, [x, y]: [u32; 2]) -> Entity {
    let unit = (UnitOf(studio.board), OnTile::new(x, y), ClassName::new(class));
    studio.spawn(unit)
}

fn error(studio: &Studio, file: &str, fault: FileFault) -> FileError {
    FileError { entity: studio.board, file: file.into(), fault }
}

#[test]
fn an_order_waits_for_the_rules_and_then_pays_by_them() {
    let mut studio = field("game.rules.ron", "Forest");
    let rider = recruit(&mut studio, "Rider", [0, 0]);
    studio.insert(rider, MovementPoints::new(5));
    let goal = TilePos::new(1, 1);
    assert_eq!(
        studio.ask(|paths| paths.route(rider, goal).err()),
        Some(BoardError::Loading.into())
    );
    studio.trigger(MoveTo::new(rider, goal));
    studio.finish_loading();
    studio.settle();
    assert_eq!((studio.tile_of(rider), studio.points(rider)), (goal, cost(1.0)));
    assert_eq!(studio.errors(), []);
}

#[test]
fn names_given_later_count_at_once() {
    let mut studio = field("game.rules.ron", "Sea");
    studio.finish_loading();
    let unit = recruit(&mut studio, "Boat", [0, 1]);
    let goal = TilePos::new(5, 1);
    let price =
        |studio: &mut Studio| studio.ask(|paths| Some(paths.route(unit, goal).ok()?.cost()));
    assert_eq!(price(&mut studio), Some(cost(5.0)));
    studio.paint(TilePos::new(3, 1), TerrainName::new("Wall"));
    assert_eq!(price(&mut studio), None);
    studio.insert(unit, ClassName::new("Eagle"));
    assert_eq!(price(&mut studio), Some(cost(7.0)));

    let layer = studio.spawn(());
    studio.spawn((TilePos::new(1, 0), TilemapId(layer), TerrainName::new("Road")));
    let board = studio.board;
    studio.insert(layer, LayerOf(board));
    assert_eq!(studio.price([0, 0], [1, 0]), Some(0.5));
}

#[test]
fn a_hot_reload_reaches_a_unit_in_mid_walk() {
    let mut studio = field("game.rules.ron", "Forest");
    studio.finish_loading();
    let rider = recruit(&mut studio, "Rider", [0, 0]);
    studio.trigger(MoveTo::new(rider, TilePos::new(5, 1)));
    studio.ticks(STEP + STEP / 2);
    let before = studio.get::<MovementClass>(rider).cloned();
    studio.edit("game.rules.ron", RULES.replace("\"Forest\": 3", "\"Grass\": \"impassable\""));
    studio.wait_for(|studio| studio.get(rider) != before.as_ref());
    studio.settle();
    assert_eq!(studio.outcomes(rider), [MoveOutcome::Arrived]);
    let on_grass = studio.entered(rider).into_iter().filter(|tile| tile.y == 0);
    assert!(on_grass.count() <= 2, "{:?}", studio.entered(rider));
}

#[test]
fn a_broken_edit_keeps_the_last_good_rules() {
    let mut studio = field("game.rules.ron", "Forest");
    studio.finish_loading();
    for typo in ["Forrest", "Frost"] {
        studio.edit("game.rules.ron", RULES.replace("\"Forest\": 3", &format!("\"{typo}\": 3")));
        studio.wait_for_error();
        studio.ticks(3);
        let expected = error(&studio, "game.rules.ron", FileFault::UnknownTerrain(typo.into()));
        assert_eq!((studio.errors(), studio.price([0, 0], [0, 1])), (vec![expected], Some(2.0)));
    }
    studio.edit("game.rules.ron", RULES.replace("\"Forest\": 2", "\"Forest\": 9"));
    studio.wait_for(|studio| studio.price([0, 0], [0, 1]) == Some(9.0));
    assert_eq!(studio.errors(), []);
}

#[test]
fn an_unknown_name_is_one_error_and_goes_nowhere() {
    let mut studio = field("game.rules.ron", "Forrest");
    let unit = recruit(&mut studio, "Ryder", [0, 0]);
    studio.finish_loading();
    let errors: Vec<_> = studio.errors().iter().map(ToString::to_string).collect();
    assert_eq!(
        errors,
        [
            "game.rules.ron: there is no terrain called `Forrest`",
            "game.rules.ron: there is no class called `Ryder`"
        ]
    );
    assert_eq!(studio.price([0, 0], [0, 1]), None);
    assert_eq!(
        studio.carry_out(MoveTo::new(unit, TilePos::new(1, 0))),
        RouteError::UnknownClass(InternedName::new("Ryder")).into()
    );
}

#[test]
fn a_missing_file_ends_the_wait_and_can_still_turn_up() {
    let mut studio = field("late.rules.ron", "Forest");
    let unit = recruit(&mut studio, "Rider", [0, 0]);
    studio.trigger(MoveTo::new(unit, TilePos::new(1, 0)));
    studio.finish_loading();
    assert_eq!(
        studio.outcomes(unit),
        [RouteError::UnknownClass(InternedName::new("Rider")).into()]
    );
    let [FileError { file, fault: FileFault::Unreadable(_), .. }] = &studio.errors()[..] else {
        panic!("not one error");
    };
    assert_eq!(file, "late.rules.ron");

    studio.edit("late.rules.ron", RULES);
    studio.wait_for(|studio| studio.price([0, 1], [1, 1]) == Some(2.0));
}

#[test]
fn removing_the_rules_ends_the_wait() {
    let mut studio = field("game.rules.ron", "Forest");
    let board = studio.board;
    studio.remove::<BoardRules>(board);
    assert!(studio.get::<Loading>(board).is_none());
}

#[test]
fn an_app_with_no_assets_has_names_but_no_files() {
    let mut game = Game::new("S.G");
    let unit = game.unit('S');
    game.insert(unit, MovementClass::default().with("Bog", 4));
    game.paint(game.mark('.'), TerrainName::new("Bog"));
    let goal = game.mark('G');
    assert_eq!(game.ask(|paths| paths.route(unit, goal).unwrap().cost()), cost(5.0));

    game.configure(BoardRules::default());
    assert_eq!(game.carry_out(MoveTo::new(unit, goal)), RouteError::CutOff.into());
}

#[test]
fn the_asset_plugin_can_come_later() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, MovementPlugin::default(), AssetPlugin::default())).finish();
    assert!(app.world().contains_resource::<Assets<MovementRules>>());
}

#[test]
fn a_class_made_in_code_matches_kinds_in_any_case() {
    let mut game = Game::new("S.G");
    let (unit, goal) = (game.unit('S'), game.mark('G'));
    game.paint(game.mark('.'), TerrainName::new("Wall"));
    let mut price = |class: MovementClass| {
        game.insert(unit, class);
        game.ask(|paths| Some(paths.route(unit, goal).ok()?.cost()))
    };
    assert_eq!(price(MovementClass::default().without("wall")), None);
    assert_eq!(price(MovementClass::default().without("Wall").with(" WALL", 3)), Some(cost(4.0)));
    let marsh = Terrain::new(1).named("Étang");
    assert_eq!(MovementClass::default().without("éTANG").cost(marsh), None);
}

#[test]
fn a_saved_class_that_prices_two_spellings_keeps_both() {
    let text = r#"(costs:{"Wall":None,"wall":Some(8160)},bans_unlisted:false,ignores_roads:false)"#;
    let class: MovementClass = ron::from_str(text).unwrap();
    let prices = ["Wall", "wall"].map(|kind| class.cost(Terrain::new(1).named(kind)));
    assert_eq!((prices, &*ron::to_string(&class).unwrap()), ([None, Some(cost(2.0))], text));
}

#[test]
fn a_class_that_nothing_defines_is_one_error_and_goes_nowhere() {
    let mut studio = field("game.rules.ron", "Forest");
    let board = studio.board;
    studio.finish_loading();
    studio.remove::<BoardRules>(board);
    let [rider, twin, scout] = [("Rider", 0), ("Rider", 2), ("Scout", 4)]
        .map(|(class, x)| recruit(&mut studio, class, [x, 0]));
    studio.insert(scout, MovementClass::default().with("forest", 7));
    studio.update();
    let errors = studio.errors();
    assert_eq!(errors, [error(&studio, "", FileFault::UndefinedClass("Rider".into()))]);
    assert!(errors[0].to_string().starts_with("nothing defines the class `Rider`"));

    let step_up = |studio: &mut Studio, unit| {
        let goal = TilePos::new(studio.tile_of(unit).x, 1);
        studio.ask(|paths| Some(paths.route(unit, goal).ok()?.cost().as_f64()))
    };
    assert_eq!([rider, scout].map(|unit| step_up(&mut studio, unit)), [None, Some(7.0)]);
    studio.remove::<ClassName>(twin);
    assert_eq!(step_up(&mut studio, twin), Some(2.0));
    studio.despawn(scout);
    let rules = studio.rules();
    studio.configure(rules);
    studio.finish_loading();
    assert_eq!((step_up(&mut studio, rider), studio.errors()), (Some(3.0), vec![]));
}

#[test]
fn rules_reach_what_is_disabled() {
    let mut studio = field("game.rules.ron", "Forest");
    let (board, rider) = (studio.board, recruit(&mut studio, "Rider", [0, 0]));
    let tile = studio.spawn((TilePos::new(0, 1), TilemapId(board), TerrainName::new("Road")));
    for entity in [board, rider, tile] {
        studio.insert(entity, bevy::ecs::entity_disabling::Disabled);
    }
    studio.finish_loading();
    let rules: MovementRules = RULES.parse().unwrap();
    assert_eq!(studio.get(rider), rules.class("Rider"));
    assert_eq!(studio.get(tile).copied(), rules.terrain("Road"));
}
