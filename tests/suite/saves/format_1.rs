//! The saves in `tests/fixtures/format-1`, which release 0.1.0 wrote. Each must load with what it
//! held, and play to its end. Which steps the units take from there may change.

use std::{collections::BTreeSet, path::Path};

use super::*;

pub fn read(file: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    std::fs::read_to_string(folder.join(file)).unwrap()
}

/// Each mention of a type in a save, but for those that only serve to go on step for step.
pub fn lasting_types(text: &str) -> impl Iterator<Item = &str> {
    let passing = [
        "Route",
        "Leg",
        "Step",
        "Reserved",
        "Changes",
        "Endings",
        "Gatherings",
        "OrdersGiven",
        "WalkingClock",
        "GivenMap",
    ];
    let is_lasting =
        move |path: &&str| path.rsplit_once("::").is_some_and(|(_, name)| !passing.contains(&name));
    text.split('"').filter(is_lasting)
}

/// The game has each type at least as often as the save does, and each step under way.
#[track_caller]
pub fn assert_has_all_of(game: &Game, text: &str) {
    let registry = game.world().resource::<AppTypeRegistry>().read();
    for path in BTreeSet::from_iter(lasting_types(text)) {
        let id = registry.get_with_type_path(path).expect(path).type_id();
        let live = game.world().iter_entities().filter(|it| it.contains_type_id(id)).count();
        assert!(live >= text.matches(&format!("\"{path}\"")).count(), "{path}");
    }
    let steps = text.matches("way: Onward").count() + text.matches("way: Back").count();
    assert_eq!(count::<Step>(game), steps);
}

/// Loads a save, and checks that neither that nor saving and loading again leaves anything out.
fn load_onto(game: &mut Game, maps: &[Entity], name: &str) {
    let format = SaveFormat::default().with::<Owner>().with::<Round>();
    let text = read(&format!("{name}.save.ron"));
    format.load(game.world_mut(), maps, &text).unwrap();
    assert_has_all_of(game, &text);
    let (again, mut other) = (format.save(game.world_mut(), &[]).unwrap(), fresh());
    format.load(other.world_mut(), &[], &again).unwrap();
    // The tiles of an editor's map are saved without the names that it gives them.
    let lines = text.lines().filter(|line| !line.contains("TiledMapTile("));
    assert_has_all_of(&other, &lines.collect::<String>());
}

pub fn open(name: &str) -> Game {
    let mut game = fresh();
    load_onto(&mut game, &[], name);
    game
}

fn cast<const N: usize>(game: &mut Game, names: [&str; N]) -> [Entity; N] {
    names.map(|name| named(game, name))
}

fn units(game: &mut Game) -> Vec<Entity> {
    game.world_mut().query_filtered::<Entity, With<OnTile>>().iter(game.world()).collect()
}

fn xy(tile: TilePos) -> [u32; 2] {
    [tile.x, tile.y]
}

/// The tiles that a unit is stepping from and to.
fn step(game: &Game, unit: Entity) -> [[u32; 2]; 2] {
    let step = game.get::<Step>(unit).unwrap();
    [step.from(), step.to()].map(|place| xy(place.tile))
}

/// The unit's one order has ended so, on this tile.
#[track_caller]
fn assert_ended(game: &Game, unit: Entity, outcome: MoveOutcome, tile: [u32; 2]) {
    assert_eq!((game.outcomes(unit), xy(game.tile_of(unit))), (vec![outcome], tile));
}

#[test]
fn a_swap_in_mid_step_or_half_landed_is_finished() {
    for (name, adas_tile) in [("swap", [0, 0]), ("swap-landing", [1, 0])] {
        let mut game = open(name);
        let [ada, bo] = cast(&mut game, ["Ada", "Bo"]);
        assert_eq!((xy(game.tile_of(ada)), step(&game, bo)), (adas_tile, [[1, 0], [0, 0]]));
        game.settle();
        assert_ended(&game, ada, Arrived, [1, 0]);
        assert_ended(&game, bo, Arrived, [0, 0]);
        assert_eq!([ada, bo].map(|unit| game.points(unit)), [2, 1].map(Cost::new));
    }
}

#[test]
fn walkers_in_a_sidestep_both_arrive() {
    for name in ["sidestep", "sidestep-last-points"] {
        let mut game = open(name);
        let [ada, bo] = cast(&mut game, ["Ada", "Bo"]);
        assert_eq!([ada, bo].map(|unit| step(&game, unit)[1][1]), [0, 1]);
        game.settle();
        assert_ended(&game, ada, Arrived, [5, 0]);
        assert_ended(&game, bo, Arrived, [0, 0]);
    }
}

#[test]
fn a_unit_that_is_making_way_returns_as_it_was() {
    let (home, aside) = ([2, 1], [2, 0]);
    for (name, way) in [("making-way-aside", [home, aside]), ("making-way-back", [aside, home])] {
        let mut game = open(name);
        let [ada, bo] = cast(&mut game, ["Ada", "Bo"]);
        assert_eq!((step(&game, bo), game.points(bo)), (way, Cost::new(2)));
        game.settle();
        assert_ended(&game, ada, Arrived, [4, 1]);
        assert_eq!((game.outcomes(bo), xy(game.tile_of(bo))), (vec![], home));
        assert_eq!((game.points(bo), game.get(bo)), (Cost::new(2), Some(&Facing(Dir2::NEG_X))));
    }
}

#[test]
fn a_unit_that_is_passing_allies_comes_out_beyond_them() {
    let mut game = open("passing");
    let [ada, bo] = cast(&mut game, ["Ada", "Bo"]);
    assert_eq!((game.tile_of(ada), step(&game, ada)), (game.tile_of(bo), [[1, 0], [2, 0]]));
    game.settle();
    assert_ended(&game, ada, Arrived, [4, 0]);
    assert_eq!(game.points(ada), Cost::new(1));
}

#[test]
fn a_step_that_was_turned_back_is_not_paid_for() {
    let mut game = open("turned-back");
    let ada = named(&mut game, "Ada");
    let fraction = |game: &Game| game.get::<Step>(ada).unwrap().fraction();
    let before = fraction(&game);
    game.update();
    assert!(fraction(&game) < before);
    game.settle();
    assert_ended(&game, ada, Arrived, [2, 0]);
    assert_eq!(game.points(ada), Cost::new(2));
}

#[test]
fn a_unit_that_waits_for_a_slow_one_follows_it() {
    let mut game = open("wait");
    let [ada, bo] = cast(&mut game, ["Ada", "Bo"]);
    assert!(game.get::<Step>(ada).is_none() && game.get::<Step>(bo).is_some());
    game.settle();
    assert_ended(&game, ada, Arrived, [4, 0]);
    assert_ended(&game, bo, Arrived, [5, 0]);
}

#[test]
fn units_that_are_jammed_in_a_corridor_give_up() {
    let mut game = open("jam");
    let [ada, bo] = cast(&mut game, ["Ada", "Bo"]);
    game.settle();
    assert_eq!(game.outcomes(ada), [Blocked(Blocker::Unit(bo))]);
    assert_eq!(game.outcomes(bo), [Blocked(Blocker::Unit(ada))]);
}

#[test]
fn a_queue_that_awaits_its_turn_gets_through_the_door() {
    let mut game = open("queue");
    let queue = cast(&mut game, ["Ada", "Bo", "Cy", "Di", "Ed"]);
    assert!(queue.iter().any(|&unit| game.get::<AwaitingTurn>(unit).is_some()));
    for _ in 0..15 {
        game.settle();
        game.trigger(RefillSide(Side(0)));
    }
    for (unit, goal) in queue.into_iter().zip([[7, 1], [7, 0], [7, 2], [6, 0], [6, 2]]) {
        assert_ended(&game, unit, Arrived, goal);
    }
}

#[test]
fn groups_settle_round_their_goals() {
    for (name, size, goal, radius) in [
        ("new-group", 4, [5, 1], 1),
        ("small-group", 4, [5, 1], 1),
        ("trading-group", 9, [5, 1], 2),
        ("large-group", 66, [16, 6], 6),
        ("far-group", 2, [100, 100], 1),
    ] {
        let mut game = open(name);
        let group = units(&mut game);
        let orders: Vec<_> = group.iter().map(|&unit| game.get::<Order>(unit).is_some()).collect();
        game.settle();
        let tiles: BTreeSet<_> = group.iter().map(|&unit| xy(game.tile_of(unit))).collect();
        assert_eq!(tiles.len(), size, "{name}");
        let is_near = |[x, y]: [u32; 2]| x.abs_diff(goal[0]) + y.abs_diff(goal[1]) <= radius;
        assert!(tiles.iter().copied().all(is_near), "{name}: {tiles:?}");
        for (unit, had_order) in group.into_iter().zip(orders) {
            assert_eq!(game.outcomes(unit), Vec::from_iter(had_order.then_some(Arrived)), "{name}");
        }
    }
}

#[test]
fn an_order_that_a_burst_put_off_is_planned() {
    let mut game = open("rush");
    let ada = named(&mut game, "Ada");
    assert!(game.get::<Order>(ada).is_some() && game.get::<Route>(ada).is_none());
    game.settle();
    assert_ended(&game, ada, Arrived, [2, 0]);
}

#[test]
fn each_kind_of_order_is_carried_out() {
    for name in ["orders-given", "orders-under-way"] {
        carry_out_each_kind_of_order(open(name));
    }
}

pub fn carry_out_each_kind_of_order(mut game: Game) {
    let [manual, paused, via, shove, provisional] =
        cast(&mut game, ["manual", "paused", "via", "shove", "provisional"]);
    game.ticks(8 * STEP);
    assert_eq!([manual, paused].map(|unit| game.tile_of(unit).x), [0, 0]);
    game.trigger(FinishStep { entity: manual });
    game.remove::<Paused>(paused);
    game.settle();
    for (name, outcome, tile) in [
        ("via", Arrived, [1, 0]),
        ("nearest", StoppedShort, [3, 1]),
        ("through", Arrived, [3, 2]),
        ("shove", Arrived, [1, 3]),
        ("provisional", Arrived, [2, 6]),
        ("manual", Arrived, [1, 7]),
        ("paused", Arrived, [2, 8]),
        ("swap", Arrived, [0, 10]),
        ("partner", Arrived, [0, 9]),
        ("single step", Arrived, [1, 11]),
    ] {
        let unit = named(&mut game, name);
        assert_ended(&game, unit, outcome, tile);
    }
    let at_once = cast(&mut game, ["teleport", "instant"]);
    assert_eq!(at_once.map(|unit| xy(game.tile_of(unit))), [[4, 4], [4, 5]]);
    assert!(game.entered(via).contains(&TilePos::new(3, 0)));
    assert_eq!(game.get(shove), Some(&Facing::default()));
    assert_eq!(xy(game.get::<Provisional>(provisional).unwrap().origin().tile), [0, 6]);
}

#[test]
fn endings_from_between_two_ticks_are_reported() {
    let mut game = open("endings");
    game.settle();
    for (name, outcomes, x) in [
        ("cancelled", &[Cancelled][..], 0),
        ("replaced", &[Replaced, Arrived], 2),
        ("displaced", &[Displaced], 2),
        ("undone", &[Undone], 0),
        ("boarded", &[NoRoute(RouteError::NoBoard)], 0),
        ("stopping", &[Cancelled], 1),
        ("removed", &[Cancelled], 1),
    ] {
        let unit = named(&mut game, name);
        assert_eq!((&game.outcomes(unit)[..], game.tile_of(unit).x), (outcomes, x), "{name}");
    }
    let log = &game.world().resource::<Log>().0;
    let gone = log.iter().find(|entry| entry.1 == Logged::Ended(Despawned)).unwrap().0;
    assert!(game.world().get_entity(gone).is_err());
    assert_eq!(game.outcomes(gone), [Despawned, NoRoute(RouteError::NotAUnit)]);
}

#[test]
fn endings_from_the_middle_of_a_tick_are_reported() {
    use RouteError::*;
    let mut game = open("outcomes");
    let [blocker, lurker] = cast(&mut game, ["blocker", "lurker"]);
    let board = game.get::<UnitOf>(blocker).unwrap().0;
    let place = |x, y| Place::new(board, TilePos::new(x, y));
    game.settle();
    for (name, outcome) in [
        ("Arrived", Arrived),
        ("StoppedShort", StoppedShort),
        ("BlockedByUnit", MoveOutcome::Blocked(Blocker::Unit(blocker))),
        ("BlockedByTerrain", MoveOutcome::Blocked(Blocker::Terrain(place(1, 3)))),
        ("Ambushed", Ambushed(lurker)),
        ("SwapFailed", SwapFailed),
        ("InvalidSpeed", InvalidSpeed),
        ("GoalOffMap", NoRoute(GoalOffMap(TilePos::new(9, 7)))),
        ("GoalImpassable", NoRoute(GoalImpassable)),
        ("CutOff", NoRoute(CutOff)),
        ("LimitReached", NoRoute(LimitReached)),
        ("OverBudget", NoRoute(OverBudget)),
        ("NotANeighbor", NoRoute(NotANeighbor(place(3, 12)))),
        ("BadFootprint", NoRoute(BadFootprint)),
        ("TooManyPoints", NoRoute(TooManyPoints)),
        ("StartOffMap", NoRoute(StartOffMap(TilePos::new(9, 15)))),
        ("NoSize", NoRoute(Board(BoardError::NoSize))),
        ("Empty", NoRoute(Board(BoardError::Empty))),
        ("TooLarge", NoRoute(Board(BoardError::TooLarge(uvec2(9000, 1))))),
        ("CannotWrap", NoRoute(Board(BoardError::CannotWrap))),
    ] {
        let unit = named(&mut game, name);
        assert_eq!(game.outcomes(unit), [outcome], "{name}");
    }
}

/// No small game ends an order in these ways.
#[test]
fn the_remaining_errors_keep_their_names() {
    for (name, error) in [
        ("NotABoard", BoardError::NotABoard),
        ("Loading", BoardError::Loading),
        ("TooManyLinked", BoardError::TooManyLinked),
    ] {
        let text = read("outcomes.save.ron").replace("Board(NoSize)", &format!("Board({name})"));
        let mut game = super::load(&text).unwrap();
        let unit = named(&mut game, "NoSize");
        game.update();
        assert_eq!(game.outcomes(unit), [NoRoute(error.into())]);
    }
}

#[test]
fn an_undo_shuts_the_door_that_was_being_opened() {
    let mut game = open("undo");
    let [ada, door] = cast(&mut game, ["Ada", "door"]);
    assert_eq!((step(&game, ada), game.get(door)), ([[1, 0], [2, 0]], Some(&Crossing::OpenDoor)));
    game.settle();
    assert_ended(&game, ada, Arrived, [3, 0]);
    assert_eq!(game.points(ada), Cost::new(4));
    game.trigger(UndoMove { entity: ada });
    assert_eq!((xy(game.tile_of(ada)), game.points(ada)), ([0, 0], Cost::new(9)));
    assert_eq!(game.get(ada), Some(&Facing(Dir2::Y)));
    assert_eq!(game.get(door), Some(&Crossing::ClosedDoor(Cost::new(2))));
}

#[test]
fn fog_still_hides_a_wall_and_an_ambush() {
    let mut game = open("fog");
    let [ada, bo, lurker] = cast(&mut game, ["Ada", "Bo", "lurker"]);
    assert_eq!(game.world().resource::<PlayerSide>().0, Side(0));
    assert!(game.world().resource::<Alliances>().are_allied(Side(1), Side(200)));
    let seen = [0, 2].map(|side| game.ask(|paths| paths.is_seen_by(lurker, Side(side))));
    assert_eq!(seen, [false, true]);
    let wall = Place::new(only::<Fog>(&mut game), TilePos::new(4, 1));
    assert_eq!(game.ask(|paths| paths.route(ada, wall)).unwrap().cost(), Cost::new(4));
    game.settle();
    assert_ended(&game, ada, Blocked(Blocker::Terrain(wall)), [3, 1]);
    assert_ended(&game, bo, Ambushed(lurker), [4, 0]);
}

#[test]
fn a_unit_in_a_portal_walks_on_over_two_more_boards() {
    let mut game = open("portals");
    let [ada, hall, attic, roof] = cast(&mut game, ["Ada", "hall", "attic", "roof"]);
    let step = game.get::<Step>(ada).unwrap();
    assert_eq!([step.from().board, step.to().board], [hall, attic]);
    game.settle();
    assert_ended(&game, ada, Arrived, [1, 0]);
    assert_eq!((game.get(ada), game.points(ada)), (Some(&UnitOf(roof)), Cost::new(3)));
    let back = MoveTo::new(ada, Place::new(attic, TilePos::new(2, 0)));
    assert_eq!(game.carry_out(back), NoRoute(RouteError::CutOff));
}

/// A row of cost 3, with a layer of one bare tile over each of its last four cells.
fn layered_map() -> Game {
    let mut game = Game::new("33333");
    for x in 1..5 {
        let shape = (TilemapSize::new(1, 1), LayerOffset(ivec2(x, 0)));
        let layer = game.spawn((LayerOf(game.board), shape));
        game.spawn((TilemapId(layer), TilePos::new(0, 0)));
    }
    game
}

#[test]
fn layers_take_their_terrain_and_their_blends() {
    let mut game = layered_map();
    let maps = [game.board];
    load_onto(&mut game, &maps, "layers");
    let ada = named(&mut game, "Ada");
    let search = Search::on(game.board, TilePos::new(0, 0)).ignoring_units();
    let route = game.ask(|paths| paths.route(search, TilePos::new(4, 0))).unwrap();
    let costs: Vec<_> = route.steps().iter().map(|step| step.cost).collect();
    assert_eq!(costs, [2, 5, 1, 7].map(Cost::new));
    game.settle();
    assert_ended(&game, ada, Arrived, [4, 0]);
    assert_eq!(game.points(ada), Cost::new(5));
}

#[test]
fn each_variant_of_a_rule_keeps_its_meaning() {
    let mut game = open("rules");
    let [field, square, ada, bo, cy] = cast(&mut game, ["field", "grid 0", "Ada", "Bo", "Cy"]);
    for (index, kind) in MAP_TYPES.iter().enumerate() {
        let board = named(&mut game, &format!("grid {index}"));
        assert_eq!(game.get(board), Some(kind));
    }
    for (board, wrap, cost, corners) in [
        (field, Wrap::Both, DiagonalCost::One, CornerCutting::Always),
        (square, Wrap::Y, DiagonalCost::OneAndAHalf, CornerCutting::OneSide),
    ] {
        assert_eq!(game.get(board), Some(&wrap));
        assert_eq!(game.get(board), Some(&Diagonals { cost, corners }));
    }
    let edges = cast(&mut game, ["wall", "ledge", "locked door", "closed door"]);
    assert_eq!(
        edges.map(|edge| *game.get::<Crossing>(edge).unwrap()),
        [Crossing::Wall, Crossing::Ledge, Crossing::LockedDoor, Crossing::ClosedDoor(Cost::new(1))]
    );
    assert_eq!(game.get(ada), Some(&MovementClass::nowhere().with("sea", 2).ignoring_roads()));
    assert_eq!(game.get(bo), Some(&MovementPoints::new(2).with_spending(Spending::OneStep)));
    assert_eq!(game.get(bo), Some(&Footprint { width: 2, height: 2, cost: FootprintCost::Worst }));
    assert_eq!(game.get(cy), Some(&MovementPoints::new(2).exhausted()));
    for (unit, rule, shape) in [
        (bo, ZoneRule::SlidingEndsTurn, Adjacency::Edges),
        (cy, ZoneRule::NoSliding, Adjacency::Around),
    ] {
        assert_eq!(game.get(unit), Some(&ZoneOfControl { rule, shape }));
    }

    assert_eq!(step(&game, ada), [[0, 0], [5, 0]]);
    game.settle();
    assert_ended(&game, ada, Arrived, [5, 0]);
    game.trigger(Refill { entity: ada });
    assert_eq!(game.get(ada), Some(&MovementPoints::new(1).with_spending(Spending::Overdraw)));
}

#[test]
fn a_games_own_types_come_back() {
    let mut game = stored_map();
    let (maps, tile) = ([game.board], game.tile_entity(TilePos::new(2, 0)));
    load_onto(&mut game, &maps, "game-types");
    let [ada, flag] = cast(&mut game, ["Ada", "flag"]);
    assert_eq!([ada, flag].map(|it| game.get(it)), [Some(&Owner(tile)), Some(&Owner(ada))]);
    assert_eq!((game.get(tile), game.world().get_resource()), (Some(&Owner(ada)), Some(&Round(7))));
    game.settle();
    assert_ended(&game, ada, Arrived, [2, 0]);
}

#[test]
fn a_games_own_dynamic_world_loads() {
    let mut game = fresh();
    let text = read("own.world.ron");
    let loaded = SaveFormat::default().migrate_dynamic_world(game.world_mut(), &text).unwrap();
    assert_has_all_of(&game, &text);
    let [ada, bo] = cast(&mut game, ["Ada", "Bo"]);
    assert_eq!(loaded[&Entity::from_bits(4294967204)], ada);
    let (board, door) = (only::<Board>(&mut game), only::<Edge>(&mut game));
    assert_eq!(game.get::<Units>(board).unwrap().len(), 2);
    let tiles = game.get::<TileStorage>(board).unwrap();
    assert!(tiles.iter().all(|tile| game.get(tile.unwrap()) == Some(&TilemapId(board))));
    game.settle();
    assert_ended(&game, ada, Arrived, [1, 0]);
    assert_ended(&game, bo, Cancelled, [2, 0]);
    game.trigger(UndoMove { entity: ada });
    assert_eq!((xy(game.tile_of(ada)), game.points(ada)), ([0, 0], Cost::new(5)));
    assert_eq!(game.get(door), Some(&Crossing::ClosedDoor(Cost::new(1))));
}

#[cfg(all(feature = "tiled", feature = "ldtk", feature = "picking"))]
mod from_editors {
    use bevy_ecs_ldtk::prelude::Respawn;
    use bevy_ecs_tiled::prelude::RespawnTiledMap;

    use super::*;
    use crate::saves::editors::{ldtk_map, tiled_map};

    #[test]
    fn a_tiled_map_takes_its_edit_and_its_units() {
        let mut studio = tiled_map("field.tmx");
        let maps = [studio.board];
        load_onto(&mut studio, &maps, "tiled");
        let prices = [1, 2, 3, 4].map(|x| studio.price([x, 0], [x, 1]));
        assert_eq!(prices, [Some(2.0), None, Some(6.0), Some(9.0)]);
        let [ada, bo] = cast(&mut studio, ["Ada", "Bo"]);
        studio.settle();
        assert_ended(&studio, ada, Arrived, [4, 0]);
        assert_eq!((studio.points(ada), xy(studio.tile_of(bo))), (cost(16.5), [0, 1]));
        studio.configure(RespawnTiledMap);
        studio.finish_loading();
        assert_eq!(units(&mut studio).len(), 2, "the map does not place its units again");
    }

    #[test]
    fn an_ldtk_map_takes_its_edit_and_its_units() {
        let mut studio = ldtk_map(&["west", "east"]);
        let maps = [studio.board];
        load_onto(&mut studio, &maps, "ldtk");
        assert_eq!(studio.price([6, 1], [6, 2]), Some(9.0));
        let [rider, soldier] = cast(&mut studio, ["Rider", "Soldier"]);
        studio.settle();
        assert_ended(&studio, rider, Arrived, [3, 2]);
        assert_eq!((studio.points(rider), xy(studio.tile_of(soldier))), (cost(17.0), [6, 0]));
        studio.configure(Respawn);
        studio.update();
        studio.finish_loading();
        assert_eq!(units(&mut studio).len(), 2, "the levels do not place their units again");
    }
}
