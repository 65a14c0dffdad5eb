//! Format 2: its fixtures, its size, and saves whose simulation block is of another version.

use bevy::reflect::TypeInfo;

use bevy::ecs::entity_disabling::Disabled;

use super::{format_1::*, *};

pub const EVERYTHING: &str = include_str!("../../fixtures/format-2/everything.save.ron");
pub const ORDERS: &str = include_str!("../../fixtures/format-2/orders.save.ron");
const MAKING_WAY: &str = include_str!("../../fixtures/format-2/making-way.save.ron");

/// The save as a version with other private types would have written it.
pub fn of_another_version(text: &str) -> String {
    let (intent, block) = text.split_once("\t\tversion: ").unwrap();
    let (_, block) = block.split_once(',').unwrap();
    let block = block.replace("bevy_tactical_movement::", "gone::");
    format!("{intent}\t\tversion: 0,{block}")
}

fn with_game_types() -> SaveFormat {
    SaveFormat::default().with::<Owner>().with::<Round>()
}

#[test]
fn a_save_with_every_type_opens_whole() {
    for text in [EVERYTHING, &of_another_version(EVERYTHING)] {
        let mut game = load(text).unwrap();
        assert_has_all_of(&game, FIXTURE);
        let [banner, sleeper] = ["banner", "sleeper"].map(|name| named(&mut game, name));
        assert_eq!(game.get(banner), Some(&ChildOf(sleeper)));
        assert!(game.get::<Disabled>(sleeper).is_some());
        assert_eq!(game.get(sleeper), Some(&PlacedBy("island.tmx".into())));
        let [fog, tile] = [only::<KnownEmptyCells>(&mut game), only::<TileFlip>(&mut game)];
        let known = game.get::<KnownEmptyCells>(fog).unwrap().known_to(TilePos::new(1, 2));
        assert_eq!(known, Side(2).into());
        assert_eq!(game.get::<TileColor>(tile).unwrap().0, Color::srgb(1.0, 0.5, 0.0));
        let storage = only::<TileStorage>(&mut game);
        assert_eq!(game.get::<TileStorage>(storage).unwrap().get(&TilePos::new(0, 0)), Some(tile));
        play_the_fixture(&mut game);
    }
}

#[test]
fn each_kind_of_order_is_carried_out() {
    for text in [ORDERS, &of_another_version(ORDERS)] {
        carry_out_each_kind_of_order(load(text).unwrap());
    }
}

#[test]
fn a_unit_that_is_making_way_goes_home_before_its_next_order() {
    for text in [MAKING_WAY, &of_another_version(MAKING_WAY)] {
        let mut game = fresh();
        let player = game.spawn(Name::new("player"));
        with_game_types().load(game.world_mut(), &[], text).unwrap();
        let [ada, bo] = ["Ada", "Bo"].map(|name| named(&mut game, name));
        assert_eq!(game.get(ada), Some(&Owner(player)));
        assert_eq!(game.world().get_resource(), Some(&Round(7)));
        game.settle();
        assert_eq!([ada, bo].map(|unit| game.outcomes(unit)), [[Arrived], [Arrived]]);
        assert_eq!([ada, bo].map(|unit| game.tile_of(unit)), [4, 1].map(|x| TilePos::new(x, 1)));
        assert_eq!(game.points(bo), Cost::new(1));
    }
}

#[test]
fn units_plan_again_to_the_same_end_where_the_simulation_version_differs() {
    let ends = |text: &str| {
        let mut game = load(text).unwrap();
        game.ticks(12 * STEP);
        let mut units = game.world_mut().query_filtered::<(Entity, &Name), With<OnTile>>();
        let end = |(unit, name): (Entity, &Name)| {
            let points = game.get::<MovementPoints>(unit).map(|it| it.left());
            let outcomes: Vec<_> = game.outcomes(unit).iter().map(std::mem::discriminant).collect();
            format!("{name} {:?} {points:?} {outcomes:?}", game.tile_of(unit))
        };
        units.iter(game.world()).map(end).collect::<std::collections::BTreeSet<_>>()
    };
    for name in ["orders-given", "swap", "passing", "turned-back", "wait", "undo", "fog", "portals"]
    {
        let mut game = open(name);
        for _ in 0..3 {
            let text = save(&mut game);
            let later = of_another_version(&text);
            assert_eq!(ends(&later), ends(&text), "{name}: {text}");
            game.ticks(11);
        }
    }
}

#[test]
fn a_block_of_another_version_is_dropped_and_the_step_under_way_is_kept() {
    let mut game = Game::new("S...G");
    let unit = game.unit('S');
    game.send(unit, 'G');
    game.ticks(STEP + 5);
    let mut loaded = load(&of_another_version(&save(&mut game))).unwrap();
    let twin = only::<Order>(&mut loaded);
    assert!(loaded.get::<Route>(twin).is_none());
    let fraction = |game: &Game, unit| game.get::<Step>(unit).unwrap().fraction();
    assert_eq!(fraction(&loaded, twin), fraction(&game, unit));
    loaded.settle();
    assert!(!loaded.events(twin).contains(&Logged::Started), "the move has started already");
    assert_eq!(loaded.entered(twin), [2, 3, 4].map(|x| TilePos::new(x, 0)));
    assert_eq!(loaded.outcomes(twin), [Arrived]);
}

/// A drawn map with a few kinds of terrain, and 200 pictures.
fn large_map(side: u32, seed: u64) -> Game {
    let (mut game, mut rng) = (Game::open(side, side), fastrand::Rng::with_seed(seed));
    let (mut storage, map) = (TileStorage::empty(game.size), game.board);
    for position in every_tile(game.size) {
        let texture_index = TileTextureIndex(rng.u32(..200));
        let terrain = Terrain::new(1 + texture_index.0 as u16 % 4).named("grass");
        let tile = TileBundle { position, texture_index, tilemap_id: TilemapId(map), ..default() };
        let name = Name::new(format!("{position:?}"));
        storage.set(&position, game.spawn((tile, terrain, name, ChildOf(map))));
    }
    game.configure((storage, TilemapTexture::default()));
    game
}

#[test]
fn ordinary_terrain_takes_under_8_bytes_a_tile() {
    let tiles = |game: &mut Game| {
        let map = only::<TileStorage>(game);
        let storage = game.get::<TileStorage>(map).unwrap().iter().map(|it| it.unwrap());
        let tile =
            |it| (game.get::<Terrain>(it).copied(), game.get::<TileTextureIndex>(it).copied());
        storage.map(tile).collect::<Vec<_>>()
    };
    let (mut game, mut other) = (large_map(96, 1), large_map(96, 2));
    let text = game.save_with(&format());
    assert!(text.len() < 8 * 96 * 96, "{} bytes", text.len());
    other.load_with(&format(), &text).unwrap();
    assert!(tiles(&mut other) == tiles(&mut game));
    assert!(tiles(&mut load(&save(&mut game)).unwrap()) == tiles(&mut game));
}

#[test]
fn boards_that_would_take_all_memory_are_refused() {
    let board = |id| format!("(id: {id}, builtins: [Board, TilemapSize(x: 8192, y: 8192)]),");
    let tilemap = |id| format!("(id: {id}, is_drawn: false, palette: [], rows: []),");
    let text = save(&mut fresh())
        .replace("entities: [", &format!("entities: [{}", String::from_iter((2..99).map(board))))
        .replace("tilemaps: [", &format!("tilemaps: [{}", String::from_iter((2..99).map(tilemap))));
    assert_eq!(load(&text).err(), Some(SaveError::TooLarge));

    // Each tile gets its own copy of a name.
    let (name, row) = ("a".repeat(1 << 18), "0".repeat(8000));
    let text = save(&mut Game::new("."))
        .replace("[Terrain(", &format!("[TerrainName(\"{name}\"), Terrain("))
        .replace("\"0\"", &format!("\"{row}\""));
    assert_eq!(load(&text).err(), Some(SaveError::TooLarge));
}

#[test]
fn types_that_the_game_no_longer_has_can_be_skipped_in_both_formats() {
    let (old, mut game) = (read("game-types.save.ron"), stored_map());
    game.load_with(&with_game_types(), &old).unwrap();
    for text in [game.save_with(&with_game_types()), old] {
        let (text, mut game) = (text.replace("game::", "old::"), stored_map());
        let format = SaveFormat::default().skipping("old::Owner");
        let error = game.load_with(&format, &text).unwrap_err().to_string();
        assert!(error.contains("the game has no type `old::Round`"), "{error}");
        game.load_with(&format.skipping("old::Round"), &text).unwrap();
        let ada = only::<Name>(&mut game);
        game.settle();
        assert_eq!((game.outcomes(ada), game.tile_of(ada).x), (vec![Arrived], 2));
    }
}

#[test]
fn a_server_with_only_the_plugins_that_it_needs_can_save() {
    let server = || MovementPlugin::default().without_avoidance().without_groups();
    let plugins =
        || bevy::app::PluginGroupBuilder::start::<TacticalMovementPlugins>().add(server());
    let (mut game, mut other) = (Game::with(plugins(), "S.3G"), Game::with(plugins(), "."));
    let (unit, tile) = (game.unit('S'), game.tile_entity(TilePos::new(2, 0)));
    game.insert(unit, (Owner(tile), MovementPoints::new(9)));
    game.send(unit, 'G');
    game.ticks(3);
    let text = with_game_types().save(game.world_mut(), &[]).unwrap();
    with_game_types().load(other.world_mut(), &[], &text).unwrap();
    let unit = only::<Order>(&mut other);
    other.settle();
    assert_eq!((other.outcomes(unit), other.points(unit)), (vec![Arrived], Cost::new(4)));
}

/// A game that turns off Bevy's default features has no automatic registration of types.
#[test]
fn the_plugin_registers_every_type_that_a_saved_one_is_made_of() {
    let mut app = App::empty();
    app.init_resource::<AppTypeRegistry>().add_plugins(MovementPlugin::default());
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let items = registry.iter().filter_map(|it| match it.type_info() {
        TypeInfo::List(list) => Some(vec![list.item_ty()]),
        TypeInfo::Array(array) => Some(vec![array.item_ty()]),
        TypeInfo::Map(map) => Some(vec![map.key_ty(), map.value_ty()]),
        TypeInfo::Set(set) => Some(vec![set.value_ty()]),
        _ => None,
    });
    let (known, missing): (Vec<_>, Vec<_>) =
        items.flatten().partition(|it| registry.contains(it.id()));
    assert!(known.len() > 10 && missing.is_empty(), "{missing:?}");
}
