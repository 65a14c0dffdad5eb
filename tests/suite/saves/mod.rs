//! Saves and replays: rules T2 and T3.

mod any_tick;
#[cfg(all(feature = "tiled", feature = "ldtk", feature = "picking"))]
mod editors;
mod entities;
mod format_1;
mod format_2;
mod maps;
mod observers;

use std::time::Duration;

use bevy::{
    ecs::{component::ComponentCloneBehavior, entity::EntityHashMap},
    time::TimeUpdateStrategy,
    world_serialization::serde::WorldDeserializer,
};

use crate::{
    crowds::battle::{self, Chronicle, Number, Script},
    game::{MoveOutcome::*, *},
};

/// A game with every kind of component, in mid-step. It is never written again: each later version
/// has to load it as it is.
const FIXTURE: &str = include_str!("../../fixtures/format-1.save.ron");

fn format() -> SaveFormat {
    SaveFormat::default().with::<Number>().with::<Script>()
}

/// An app with no board, whose entities are numbered differently.
fn fresh() -> Game {
    let mut game = Game::open(1, 1);
    game.despawn(game.board);
    (0..7).for_each(|_| _ = game.spawn(()));
    game
}

fn save(game: &mut Game) -> String {
    format().save(game.world_mut(), &[]).unwrap()
}

fn load(text: &str) -> Result<Game, SaveError> {
    let mut game = fresh();
    format().load(game.world_mut(), &[], text)?;
    Ok(game)
}

fn only<C: Component>(game: &mut Game) -> Entity {
    game.world_mut().query_filtered::<Entity, With<C>>().single(game.world()).unwrap()
}

/// An editor's loader gives an object of its own the same name as the unit.
fn named(game: &mut Game, name: &str) -> Entity {
    let is_named = |it: &EntityRef| it.get::<Name>().is_some_and(|it| it.as_str() == name);
    let namesakes = game.world().iter_entities().filter(is_named);
    namesakes.max_by_key(EntityRef::contains::<OnTile>).expect(name).id()
}

/// How many entities have a component, disabled or not.
fn count<C: Component>(game: &Game) -> usize {
    game.world().iter_entities().filter(EntityRef::contains::<C>).count()
}

#[derive(Component, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[type_path = "game"]
struct Owner(#[entities] Entity);

#[derive(Resource, Debug, PartialEq, Reflect)]
#[reflect(Resource)]
#[type_path = "game"]
struct Round(u32);

/// A row of three tiles, with a `TileStorage`.
fn stored_map() -> Game {
    let mut game = Game::new("...");
    let mut tiles = TileStorage::empty(game.size);
    every_tile(game.size).for_each(|tile| tiles.set(&tile, game.tile_entity(tile)));
    game.configure(tiles);
    game
}

/// Saves and loads with the game's board as its one map.
trait OnItsMap {
    fn save_with(&mut self, format: &SaveFormat) -> String;
    fn load_with(&mut self, format: &SaveFormat, text: &str) -> Result<(), SaveError>;
}

impl OnItsMap for Game {
    fn save_with(&mut self, format: &SaveFormat) -> String {
        format.save(self.app.world_mut(), &[self.board]).unwrap()
    }

    fn load_with(&mut self, format: &SaveFormat, text: &str) -> Result<(), SaveError> {
        format.load(self.app.world_mut(), &[self.board], text)
    }
}

fn resume_battle(load: impl FnOnce(&mut World)) -> Vec<String> {
    let mut game = fresh();
    game.add_plugins(battle::plugin);
    load(game.world_mut());
    battle::fight(&mut game)
}

/// A battle's log, and at each of these ticks a save with the length of the log so far.
fn battle_with_saves<S>(
    seed: u64,
    ticks: impl Iterator<Item = u32>,
    save: impl Fn(&mut Game) -> S,
) -> (Vec<String>, Vec<(S, usize)>) {
    let mut game = battle::muster(seed, |_| {}, |_| {});
    let save_at = |tick| {
        game.ticks(tick - game.world().resource::<Script>().tick);
        (save(&mut game), game.world().resource::<Chronicle>().lines.len())
    };
    let saves = ticks.map(save_at).collect();
    (battle::fight(&mut game), saves)
}

#[track_caller]
fn assert_same(resumed: &[String], expected: &[String]) {
    assert_eq!(resumed.iter().zip(expected).find(|(a, b)| a != b), None);
    assert_eq!(resumed.len(), expected.len());
}

#[test]
fn a_battle_saved_at_any_tick_goes_on_step_for_step() {
    let seeds = std::env::var("SOAK_SEEDS").map_or(2, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let (log, saves) =
            battle_with_saves(seed, (seed as u32 + 40..battle::BUSY).step_by(131), save);
        for (text, done) in saves {
            assert_same(
                &resume_battle(|world| format().load(world, &[], &text).unwrap()),
                &log[done..],
            );
        }
    }
}

#[test]
fn bevys_own_serialization_keeps_a_battle_and_its_tilemap() {
    let serialize = |game: &mut Game| {
        let mut tiles = TileStorage::empty(game.size);
        every_tile(game.size).for_each(|tile| tiles.set(&tile, game.tile_entity(tile)));
        game.configure(tiles);
        let mut saved = game
            .world_mut()
            .query_filtered::<Entity, Or<(With<Board>, With<TilePos>, With<OnTile>)>>();
        let registry = game.world().resource::<AppTypeRegistry>().read();
        let builder = DynamicWorldBuilder::from_world(game.world(), &registry)
            .deny_resource::<Time<Real>>()
            .deny_resource::<Time<Virtual>>()
            .deny_resource::<Time<Fixed>>()
            .deny_resource::<Time>();
        builder
            .extract_entities(saved.iter(game.world()))
            .extract_resources()
            .build()
            .serialize(&registry)
            .unwrap()
    };
    let (log, saves) = battle_with_saves(3, [333].into_iter(), serialize);
    let resumed = resume_battle(|world| {
        load_dynamic_world(world, &saves[0].0);
        let (board, tiles) = world.query::<(Entity, &TileStorage)>().single(world).unwrap();
        assert!(tiles.iter().all(|tile| world.get(tile.unwrap()) == Some(&TilemapId(board))));
    });
    assert_same(&resumed, &log[saves[0].1..]);
}

fn load_dynamic_world(world: &mut World, text: &str) {
    let (registry, mut assets) = (world.resource::<AppTypeRegistry>().clone(), NoAssets);
    let seed = WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut assets };
    let saved = ron::Options::default().from_str_seed(text, seed).unwrap();
    saved.write_to_world(world, &mut EntityHashMap::new()).unwrap();
}

struct NoAssets;

impl bevy::asset::LoadFromPath for NoAssets {
    fn load_from_path_erased(
        &mut self,
        _: std::any::TypeId,
        path: bevy::asset::AssetPath<'static>,
    ) -> UntypedHandle {
        panic!("{path} is no part of a battle")
    }
}

#[test]
fn a_save_in_mid_move_keeps_the_tile_the_points_and_the_markers() {
    for ticks in [0, STEP, STEP + 5, 4 * STEP] {
        let mut game = Game::new("S.....G");
        let unit = game.unit('S');
        game.insert(unit, MovementPoints::new(3));
        game.send(unit, 'G');
        game.ticks(ticks);
        let state = |game: &Game, unit| {
            let markers = game
                .get::<Route>(unit)
                .map(|route| route.stops().map(|at| at.tile.x).collect::<Vec<_>>());
            (game.tile_of(unit), game.points(unit), markers)
        };
        let mut loaded = load(&save(&mut game)).unwrap();
        let entity = only::<Order>(&mut loaded);
        assert_eq!(state(&loaded, entity), state(&game, unit));
        loaded.settle();
        assert_eq!(state(&loaded, entity), (TilePos::new(3, 0), Cost::ZERO, Some(vec![3, 6])));
        loaded.trigger(Refill { entity });
        loaded.settle();
        assert_eq!((loaded.tile_of(entity).x, loaded.points(entity)), (6, Cost::ZERO));
        assert_eq!(loaded.outcomes(entity), [Arrived]);
    }
}

#[test]
fn a_record_of_steps_replays_at_its_own_cost_at_any_frame_rate() {
    for rate in [5, 64, 240] {
        let mut game = Game::new("SG. / ... / ...");
        game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / rate));
        let unit = game.unit('S');
        game.insert(unit, MovementPoints::new(4));
        let tiles = [game.at(0, 1), game.at(1, 1), game.at(1, 0)];
        let sent = ron::to_string(&MoveTo::new(unit, game.mark('G')).through(tiles)).unwrap();
        assert_eq!(game.carry_out(ron::from_str(&sent).unwrap()), Arrived);
        assert_eq!((game.entered(unit), game.points(unit)), (tiles.to_vec(), Cost::new(1)));

        let short = MoveTo::new(unit, game.at(2, 2)).through([game.at(2, 0)]);
        let end = game.place(game.at(2, 2));
        assert_eq!(game.carry_out(short), NoRoute(RouteError::NotANeighbor(end)));
    }
}

#[test]
fn a_save_in_format_1_opens_whole() {
    let mut game = load(FIXTURE).unwrap();
    format_1::assert_has_all_of(&game, FIXTURE);
    format_1::assert_has_all_of(&load(&save(&mut game)).unwrap(), FIXTURE);
    play_the_fixture(&mut game);
}

fn play_the_fixture(game: &mut Game) {
    let (hero, door) = (named(game, "Ada"), only::<Edge>(game));
    game.settle();
    assert_eq!((game.outcomes(hero), game.tile_of(hero)), (vec![Arrived], TilePos::new(5, 3)));
    assert_eq!(game.points(hero), Cost::new(3));
    let enemy = only::<Hidden>(game);
    assert_eq!(game.outcomes(enemy), [Cancelled]);

    game.trigger(UndoMove { entity: hero });
    assert_eq!((game.tile_of(hero), game.points(hero)), (TilePos::new(0, 3), Cost::new(9)));
    assert_eq!(game.get(door), Some(&Crossing::ClosedDoor(cost(1.0))));
}

#[test]
fn a_save_as_an_editor_leaves_it_loads_the_same() {
    for fixture in [FIXTURE, format_2::EVERYTHING] {
        let again = |text: &str| save(&mut load(text).unwrap());
        for text in [
            fixture.replace('\n', "\r\n"),
            format!("\u{feff}{fixture}"),
            format!("\n{}\n\n", fixture.replace('\n', " \t\n")),
            fixture.replacen("save, format", "SAVE, Format", 1),
        ] {
            assert_eq!(again(&text), again(fixture));
        }
    }
}

#[test]
fn bevys_own_loader_skips_no_saved_type() {
    let mut game = load(FIXTURE).unwrap();
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    game.update();
    // A save names the private types that there are today.
    let today = save(&mut game);
    let names = format_1::lasting_types(FIXTURE).chain(today.split('"'));
    for name in names.filter(|word| word.starts_with("bevy_tactical_movement::")) {
        let registry = registry.read();
        let component = registry.get_with_type_path(name).unwrap().data::<ReflectComponent>();
        let id = component.unwrap().register_component(game.world_mut());
        let behavior = game.world().components().get_info(id).unwrap().clone_behavior();
        assert!(
            !matches!(behavior, ComponentCloneBehavior::Ignore),
            "`DynamicWorld` does not load {name}, since its `clone_behavior` is `Ignore`. \
             `Custom(component_clone_ignore)` keeps it from clones alone."
        );
    }
}

#[test]
fn no_saved_type_names_a_module() {
    let game = Game::new(".");
    let registry = game.world().resource::<AppTypeRegistry>().read();
    let paths = registry.iter().map(|it| it.type_info().type_path());
    let ours: Vec<_> =
        paths.filter_map(|path| path.strip_prefix("bevy_tactical_movement::")).collect();
    assert!(ours.contains(&"Order"));
    assert_eq!(ours.iter().find(|name| name.contains("::")), None);
}

#[test]
fn a_save_that_makes_no_sense_is_refused_and_changes_nothing() {
    let mut game = Game::new("S9..G");
    let unit = game.unit('S');
    game.send(unit, 'G');
    game.ticks(3);
    let (maps, text) = ([game.board], format().save(game.app.world_mut(), &[game.board]).unwrap());
    let mut refusal = |maps: &[Entity], from: &str, to: &str| {
        assert!(text.contains(from), "{from} is not in {text}");
        format().load(game.world_mut(), maps, &text.replace(from, to)).unwrap_err().to_string()
    };
    for (from, to, message) in [
        ("// bevy", "bevy", "not a saved game"),
        ("format 2", "format 3", "is in format 3"),
        ("::Order\"", "::Ordr\"", "the game has no type `bevy_tactical_movement::Ordr`"),
        ("OnTile(", "OnTle(", "OnTle"),
        ("\t),\n)\n", "", "the save ends too soon"),
        ("UnitOf(2)", "UnitOf(99)", "the map is gone"),
        (",falls_short:false", "", "Route` is incomplete"),
        ("cost: 36720, kind", "cost: None, kind", "0,0 makes no sense: a step is forbidden"),
        ("OnTile((x: 0", "OnTile((x: 70", "on 70,0 makes no sense: the start is off the map"),
        ("OnTile((x: 0", "OnTile((x: 3", "on 3,0 makes no sense: a tile is more than a step"),
        ("(x: 5, y: 1)", "(x: 6, y: 1)", "is not the one that the game was saved on"),
        ("\"01000\"", "\"01070\"", "a cell is not in the palette"),
        ("\"01000\"", "\"01é00\"", "a cell is not in the palette"),
        ("[Terrain(", "[Board, Terrain(", "has a component that is not a tile's"),
        ("storage: None", "storage: (4000000000, 4000000000)", "fewer cells than its storage"),
        ("id: 3,", "id: 2,", "2 is not the id of one entity"),
        ("id: 3,", "id: 0,", "0 is not the id of one entity"),
        ("UnitOf(2),", "UnitOf(2), UnitOf(2),", "has two of `UnitOf`"),
        ("UnitOf(2),", "UnitOf(2), PlayerSide(0),", "PlayerSide` is not a saved type"),
    ] {
        let error = refusal(&maps, from, to);
        assert!(error.contains(message), "{error}");
    }
    assert!(refusal(&[], "(", "(").contains("saved with 1 maps"));
    assert!(refusal(&[unit], "(", "(").contains("is not a board"));
    game.settle();
    assert_eq!(game.outcomes(unit), [Arrived]);
}

#[test]
fn a_save_in_format_1_that_makes_no_sense_is_refused() {
    for (from, to, message) in [
        ("::OnTile", "::OnTle", "line 43: the game has no type `bevy_tactical_movement::OnTle`"),
        ("\t},\n)\n", "", "the save ends too soon"),
        ("UnitOf\": (4294", "UnitOf\": (4293", "the map is gone"),
        ("begun: 1, ", "", "Route` is incomplete"),
        ("Side\": (2)", "Side\": (two)", "line 87: "),
        ("cost: Some((8160)), kind: Some(\"forest\")", "cost: None, kind: None", "is forbidden"),
        ("OnTile\": ((x: 2", "OnTile\": ((x: 70", "on 70,1 makes no sense: the start is off"),
    ] {
        // A layer or a road could cover a wall.
        let plain =
            FIXTURE.lines().map(|line| match line.contains("Layers") || line.contains("Road") {
                true => "\n".into(),
                false => format!("{line}\n"),
            });
        let text = plain.collect::<String>().replace(from, to);
        let error = load(&text).err().expect(from).to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_wall_that_damage_puts_further_along_a_route_is_not_walked_through() {
    let mut game = Game::new("S.9.G");
    let unit = game.unit('S');
    game.send(unit, 'G');
    game.ticks(3);
    let mut game = load(&save(&mut game).replace("cost: 36720, kind", "cost: None, kind")).unwrap();
    let (unit, board) = (only::<OnTile>(&mut game), only::<Board>(&mut game));
    game.settle();
    let wall = Blocker::Terrain(Place::new(board, TilePos::new(2, 0)));
    assert_eq!((game.outcomes(unit), game.tile_of(unit).x), (vec![Blocked(wall)], 1));
}

#[test]
fn no_damage_to_a_saves_numbers_makes_the_game_panic() {
    damage_numbers(FIXTURE);
    let mut game = load(format_2::EVERYTHING).unwrap();
    game.update();
    damage_numbers(&save(&mut game));
    // The numbers of a block that is dropped do not matter.
    let (intent, _) = format_2::ORDERS.split_once("\tsimulation:").unwrap();
    damage_numbers(&format!("{intent})"));
}

fn damage_numbers(text: &str) {
    let numbers: Vec<_> =
        text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
    let starts: Vec<_> =
        numbers.iter().filter(|&&at| numbers.binary_search(&(at - 1)).is_err()).collect();
    let (mut rng, mut loaded) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..std::env::var("SOAK_SEEDS").map_or(60, |seeds| 40 * seeds.parse::<u32>().unwrap()) {
        let start = **rng.choice(&starts).unwrap();
        let end = start + text[start..].find(|c: char| !c.is_ascii_digit()).unwrap();
        let other = &text[**rng.choice(&starts).unwrap()..];
        let other = &other[..other.find(|c: char| !c.is_ascii_digit()).unwrap()];
        let value = rng
            .choice(["0", "1", "255", "4294967295", "18446744073709551615", other, other])
            .unwrap();
        if let Ok(mut game) = load(&format!("{}{value}{}", &text[..start], &text[end..])) {
            game.ticks(3 * STEP);
            loaded += 1;
        }
    }
    assert!(loaded > 10);
}

#[test]
fn loading_over_a_running_game_ends_its_orders_and_restores_its_tiles() {
    let mut game = Game::new("S.x.G");
    let (unit, x, maps) = (game.unit('S'), game.mark('x'), [game.board]);
    let text = format().save(game.world_mut(), &maps).unwrap();
    game.send(unit, 'G');
    game.ticks(3);
    game.paint(x, (Terrain::IMPASSABLE, Penalty(cost(1.0))));
    game.configure(ChargeTileLeft);
    format().load(game.world_mut(), &maps, &text).unwrap();
    assert_eq!(game.outcomes(unit), [Despawned]);
    let (tile, loaded) = (game.tile_entity(x), only::<OnTile>(&mut game));
    assert!(game.get::<Penalty>(tile).is_none() && game.get::<ChargeTileLeft>(maps[0]).is_none());
    let order = MoveTo::new(loaded, game.mark('G'));
    assert_eq!(game.carry_out(order), Arrived);
}

#[test]
fn a_games_own_resources_are_replaced_and_not_merged() {
    #[derive(Resource, Debug, PartialEq, Reflect)]
    #[reflect(Resource)]
    struct Queue(Vec<u8>);

    let (mut game, format) = (Game::new("."), SaveFormat::default().with::<Queue>());
    game.insert_resource(Queue(vec![1]));
    let text = format.save(game.world_mut(), &[]).unwrap();
    game.insert_resource(Queue(vec![2, 3])).insert_resource(PlayerSide(Side(0)));
    format.load(game.world_mut(), &[], &text).unwrap();
    assert_eq!(game.world().get_resource(), Some(&Queue(vec![1])));
    assert!(!game.world().contains_resource::<PlayerSide>());
}

#[test]
fn a_save_between_an_edit_in_place_and_its_tick_loads() {
    let mut game = Game::open(5, 1);
    game.configure(TerrainByTexture::new([(1, Terrain::IMPASSABLE)]));
    let (tile, unit) =
        (game.spawn_tile(game.at(3, 0), TileTextureIndex(0)), game.unit_at(game.at(0, 0)));
    game.trigger(MoveTo::new(unit, game.at(4, 0)));
    game.ticks(3);
    game.world_mut().get_mut::<TileTextureIndex>(tile).unwrap().0 = 1;
    let mut loaded = load(&save(&mut game)).unwrap();
    let unit = only::<Order>(&mut loaded);
    loaded.settle();
    assert!(matches!(loaded.outcomes(unit)[..], [Blocked(Blocker::Terrain(_))]));
}
