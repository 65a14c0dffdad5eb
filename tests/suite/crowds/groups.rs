//! Many units sent to one place.

use std::collections::HashSet;

use super::referee::Referee;
use crate::game::{MoveOutcome::*, *};

/// Sends a unit from each `u` to `G`, and runs until all have ended.
pub fn gather(map: &str, rules: impl Fn(usize, &mut EntityWorldMut)) -> (Game, Vec<Entity>) {
    let mut game = Game::new(map);
    game.add_plugins(Referee::plugin);
    let units: Vec<_> = game.marked('u').map(|tile| game.unit_at(tile)).collect();
    for (index, &unit) in units.iter().enumerate() {
        rules(index, &mut game.world_mut().entity_mut(unit));
    }
    game.trigger(MoveGroup::new(units.iter().copied(), game.mark('G')));
    game.settle();
    (game, units)
}

#[track_caller]
pub fn all_settle_on_the_nearest_tiles((mut game, units): (Game, Vec<Entity>)) {
    let ends: Vec<_> =
        units.iter().map(|&unit| (game.outcomes(unit), game.tile_of(unit))).collect();
    assert!(ends.iter().all(|(outcomes, _)| outcomes == &[Arrived]), "{ends:?}");
    let goal = Search::on(game.board, game.mark('G')).ignoring_units();
    let field = game.ask(|paths| paths.field(goal)).unwrap();
    let mut distances: Vec<_> =
        units.iter().map(|&unit| field.distance(game.tile_of(unit)).unwrap()).collect();
    distances.sort();
    let mut nearest: Vec<_> = field.iter().map(|(_, cost)| cost).collect();
    nearest.sort();
    assert_eq!(distances, nearest[..units.len()]);
}

#[test]
fn a_group_settles_round_its_goal_on_open_ground() {
    let map = "uuu.......... / uuu.......... / uuu......G... / uuu.......... / u............";
    all_settle_on_the_nearest_tiles(gather(map, |_, _| {}));
}

#[test]
fn the_first_through_a_door_do_not_wall_out_the_rest() {
    for map in [
        "uuu...#... / uuu....G.. / uuu...#...",
        "uuuuu.....G... / ##############",
        "uuu...#...#...uuu / uuu.....G.....uuu / ......#...#......",
        "uuu...#...#...... / uuu.....G......uu / uuu...#...#......",
    ] {
        all_settle_on_the_nearest_tiles(gather(map, |_, _| {}));
        all_settle_on_the_nearest_tiles(gather(map, |index, unit| {
            unit.insert(Speed(3.0 + (index % 4) as f32));
        }));
    }
}

#[test]
fn unlike_units_go_each_by_its_own_rules() {
    let map = "u.u..9..... / .....9..... / u.u..9..G.. / .....9..... / ........... / ...........";
    let (game, units) = gather(map, |index, unit| match index {
        0 => _ = unit.insert(Footprint::square(2)),
        1 => _ = unit.insert(MovementPoints::new(3)),
        _ => {}
    });
    assert!(game.get::<AwaitingTurn>(units[1]).is_some());
    for unit in [units[0], units[2], units[3]] {
        assert!(matches!(game.outcomes(unit)[..], [Arrived | StoppedShort]));
        assert!(game.tile_of(unit).x > 5);
    }
}

#[test]
fn a_group_shares_one_field() {
    let mut game = Game::open(60, 60);
    game.add_plugins(SearchDiagnosticsPlugin);
    let units: Vec<_> = (0..60).map(|y| game.unit_at(TilePos::new(0, y))).collect();
    game.trigger(MoveGroup::new(units.iter().copied(), TilePos::new(50, 30)));
    game.configure_sets(FixedUpdate, MovementSystems::Step.run_if(|| false));
    let mut tiles = 0;
    while units.iter().any(|&unit| game.get::<Route>(unit).is_none()) {
        game.update();
        tiles += game.tiles_searched();
    }
    assert!((60 * 50..60 * 62).contains(&tiles), "{tiles}");
}

#[test]
fn every_order_of_an_unsound_group_ends_once() {
    let mut game = Game::new("ab.#c / ..G#. / ..x#.");
    let [a, b, cut_off] = ['a', 'b', 'c'].map(|mark| game.unit(mark));
    let nobody = game.spawn(());
    game.trigger(MoveGroup::new([nobody, a, b, a, cut_off], game.mark('G')));
    game.trigger(MoveGroup::new([], game.mark('G')));
    game.settle();
    assert_eq!(game.outcomes(nobody), [NoRoute(RouteError::NotAUnit)]);
    assert_eq!(game.outcomes(cut_off), [NoRoute(RouteError::CutOff)]);
    assert_eq!((game.outcomes(a), game.outcomes(b)), (vec![Replaced, Arrived], vec![Arrived]));
    assert_eq!(HashSet::from([a, b].map(|unit| game.tile_of(unit))).len(), 2);

    for (goal, error) in [
        (game.mark('#'), RouteError::GoalImpassable),
        (TilePos::new(9, 9), RouteError::GoalOffMap(TilePos::new(9, 9))),
    ] {
        game.trigger(MoveGroup::new([a, b], goal));
        game.settle();
        assert_eq!([a, b].map(|unit| game.outcomes(unit).pop()), [Some(NoRoute(error)); 2]);
    }
}

#[test]
fn scattered_groups_of_any_size_fill_the_nearest_tiles() {
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let symbol = |(x, y)| match (x, y) {
            (11, 5) => 'G',
            _ if (x < 5 || seed % 3 == 0 && x > 15) && rng.u64(..20) < 2 + seed => 'u',
            _ => '.',
        };
        let symbols: Vec<_> =
            (0..11).flat_map(|y| (0..19).map(move |x| (x, y))).map(symbol).collect();
        let rows: Vec<String> = symbols.chunks(19).map(String::from_iter).collect();
        all_settle_on_the_nearest_tiles(gather(&rows.join(" / "), |index, unit| {
            unit.insert(Speed(8.0 + (index % 3 * 2) as f32));
        }));
    }
}

#[test]
fn a_large_group_that_is_sent_to_a_wall_is_told_so_at_once() {
    let mut game = Game::open(30, 30);
    game.spawn_tile(TilePos::new(29, 29), Terrain::IMPASSABLE);
    let units: Vec<_> = every_tile(game.size).take(600).map(|tile| game.unit_at(tile)).collect();
    game.trigger(MoveGroup::new(units.iter().copied(), TilePos::new(29, 29)));
    game.ticks(3);
    assert!(units.iter().all(|&unit| game.outcomes(unit) == [NoRoute(RouteError::GoalImpassable)]));
}

#[test]
fn a_group_with_points_gets_through_a_ford_over_several_turns() {
    let (mut game, units) = gather("u.###...... / u.22222..G. / u.###......", |_, unit| {
        unit.insert(MovementPoints::new(4));
    });
    for _ in 0..8 {
        units.iter().for_each(|&entity| game.trigger(Refill { entity }));
        game.settle();
    }
    all_settle_on_the_nearest_tiles((game, units));
}

#[test]
fn a_group_that_is_planned_over_several_ticks_gets_the_same_routes_after_a_load() {
    let mut game = Game::open(450, 450);
    game.configure(PlanningBudget(100));
    let [a, b, alone] = [0, 1, 2].map(|y| game.unit_at(TilePos::new(0, y)));
    game.trigger(MoveGroup::new([a, b], TilePos::new(449, 449)));
    game.trigger(MoveTo::new(alone, TilePos::new(0, 9)));
    game.update();
    assert_eq!([a, b, alone].map(|unit| game.get::<Route>(unit).is_some()), [true, false, false]);

    let text = SaveFormat::default().save(game.world_mut(), &[]).unwrap();
    let mut loaded = Game::open(1, 1);
    SaveFormat::default().load(loaded.world_mut(), &[], &text).unwrap();
    let [mut routes, mut loaded] = [game, loaded].map(|mut game| {
        game.ticks(3);
        let mut routes = game.world_mut().query::<&Route>();
        routes.iter(game.world()).map(|route| route.tiles().collect()).collect::<Vec<Vec<_>>>()
    });
    routes.sort();
    loaded.sort();
    assert_eq!((routes.len(), &routes), (3, &loaded));
    assert_eq!(routes.iter().map(Vec::len).max(), Some(2 * 449 - 2));
}

#[test]
fn a_group_sets_off_even_if_a_rule_comes_while_it_is_being_planned() {
    #[derive(Component, Clone)]
    #[component(immutable)]
    struct Anything;
    impl StepRule for Anything {
        type Tile = Side;
        type Unit = Side;
        fn toll(&self, step: ProposedStep<Self>) -> Option<Toll> {
            Some(step.usual)
        }
    }

    let mut game = Game::open(450, 450);
    game.add_plugins(StepRulePlugin::<Anything>::default());
    game.configure(PlanningBudget(1));
    let [first, unit] = [0, 1].map(|y| game.unit_at(TilePos::new(0, y)));
    game.trigger(MoveGroup::new([first, unit], TilePos::new(449, 0)));
    game.update();
    assert!(game.get::<Route>(unit).is_none());
    game.configure(Anything);
    game.update();
    assert!(game.get::<Route>(unit).is_some());
}

#[test]
fn a_group_sets_off_behind_a_paused_unit_in_the_only_door() {
    let mut game = Game::new("....#...A / a.x.b...G / ....#....");
    let [unit, _, in_the_door] = ['a', 'x', 'b'].map(|mark| game.unit(mark));
    game.insert(in_the_door, Paused);
    game.send(in_the_door, 'A');
    game.trigger(MoveGroup::new([unit], game.mark('G')));
    game.ticks(2 * STEP);
    game.remove::<Paused>(in_the_door);
    game.settle();
    assert_eq!((game.outcomes(unit), game.tile_of(unit)), (vec![Arrived], game.mark('G')));
}

#[test]
fn a_unit_that_is_listed_many_times_needs_only_one_tile() {
    let mut game = Game::open(9, 5);
    let (unit, goal) = (game.unit_at(TilePos::new(0, 0)), TilePos::new(6, 3));
    game.trigger(MoveGroup::new([unit; 3], goal));
    game.settle();
    assert_eq!(game.outcomes(unit), [Replaced, Replaced, Arrived]);
    assert_eq!(game.tile_of(unit), goal);
}

/// A block of units, `[width, height]` from a bottom left tile.
fn block(game: &mut Game, [x, y]: [u32; 2], [width, height]: [u32; 2]) -> Vec<Entity> {
    let tiles = every_tile(TilemapSize::new(width, height));
    tiles.map(|at| game.unit_at(TilePos::new(x + at.x, y + at.y))).collect()
}

/// Open ground with `G` on one tile, and walls on others.
fn field_with(size: [u32; 2], goal: [u32; 2], is_wall: impl Fn(u32, u32) -> bool) -> Game {
    let symbol = |x, y| match [x, y] == goal {
        true => 'G',
        false if is_wall(x, y) => '#',
        false => '.',
    };
    let row = |y| (0..size[0]).map(|x| symbol(x, y)).collect::<String>();
    Game::new(&(0..size[1]).rev().map(row).collect::<Vec<_>>().join(" / "))
}

#[test]
fn two_groups_sent_to_one_place_share_its_tiles() {
    for (height, delay) in
        [(4, 0), (4, STEP), (4, 3 * STEP), (4, 9 * STEP), (12, 0), (12, 4 * STEP)]
    {
        let mut game = field_with([30, 17], [12, 8], |_, _| false);
        let [near, far] = [8, 29].map(|x| block(&mut game, [x, 8 - height / 2], [1, height]));
        game.trigger(MoveGroup::new(near.iter().copied(), game.mark('G')));
        game.ticks(delay);
        game.trigger(MoveGroup::new(far.iter().copied(), game.mark('G')));
        game.settle();
        all_settle_on_the_nearest_tiles((game, [near, far].concat()));
    }
}

#[test]
fn groups_sent_to_tiles_side_by_side_all_arrive() {
    for (other_goal, far) in [([13, 8], 29), ([13, 8], 17), ([12, 9], 20), ([10, 8], 16)] {
        let mut game = Game::open(30, 17);
        let groups = [8, far].map(|x| block(&mut game, [x, 5], [1, 6]));
        for (group, [x, y]) in groups.iter().zip([[12, 8], other_goal]) {
            game.trigger(MoveGroup::new(group.iter().copied(), TilePos::new(x, y)));
        }
        game.settle();
        let outcomes: Vec<_> =
            groups.concat().into_iter().flat_map(|it| game.outcomes(it)).collect();
        assert_eq!(outcomes, [Arrived; 12], "{other_goal:?} {far}");
    }
}

#[test]
fn a_group_that_is_sent_again_takes_no_more_tiles() {
    let mut game = field_with([20, 9], [15, 4], |_, _| false);
    let units = block(&mut game, [0, 2], [1, 5]);
    for _ in 0..3 {
        game.trigger(MoveGroup::new(units.iter().copied(), game.mark('G')));
        game.ticks(STEP);
    }
    game.settle();
    let gap = |unit| game.tile_of(unit).x.abs_diff(15) + game.tile_of(unit).y.abs_diff(4);
    assert_eq!(units.into_iter().map(gap).sum::<u32>(), 4);
}

#[test]
fn an_instant_group_arrives_whole_and_at_once() {
    for (size, has_door) in
        [([8, 8], false), ([8, 8], true), ([3, 4], true), ([7, 14], false), ([7, 14], true)]
    {
        let mut game = field_with([24, 16], [20, 8], |x, y| has_door && x == 10 && y != 8);
        let units = block(&mut game, [0, 8 - size[1] / 2], size);
        let goal = game.mark('G');
        game.trigger(
            units.iter().map(|&it| MoveTo::new(it, goal).instant()).collect::<MoveGroup>(),
        );
        game.ticks(2);
        let ended = units.iter().filter(|&&unit| game.get::<Order>(unit).is_none()).count();
        assert_eq!(ended, units.len(), "{size:?} {has_door}");
        all_settle_on_the_nearest_tiles((game, units));
    }
}

#[test]
fn a_group_goes_round_a_penalty() {
    let mut game = Game::new("u....!.....G / u........... / ............");
    game.paint(game.mark('!'), Penalty(Cost::new(9)));
    let units: Vec<_> = game.marked('u').map(|tile| game.unit_at(tile)).collect();
    game.trigger(MoveGroup::new(units.iter().copied(), game.mark('G')));
    game.settle();
    assert!(units.iter().all(|&unit| !game.entered(unit).contains(&game.mark('!'))));
    all_settle_on_the_nearest_tiles((game, units));
}

#[test]
fn a_group_keeps_a_tile_for_a_unit_that_is_disabled_on_the_way() {
    use bevy::ecs::entity_disabling::Disabled;
    let mut game = field_with([20, 9], [15, 4], |_, _| false);
    let mut units = block(&mut game, [0, 1], [1, 7]);
    game.trigger(MoveGroup::new(units.iter().copied(), game.mark('G')));
    game.ticks(STEP);
    game.insert(units[0], Disabled);
    game.trigger(CancelMove { entity: units.remove(6) });
    game.settle();
    game.remove::<Disabled>(units[0]);
    game.settle();
    assert!(units.iter().all(|&unit| game.outcomes(unit) == [Arrived]));
}

#[test]
fn a_group_of_hundreds_walls_in_none_of_its_tiles() {
    let mut game = Game::open(90, 60);
    game.insert_resource(Time::<Fixed>::from_hz(16.0));
    let units = block(&mut game, [0, 15], [20, 30]);
    game.trigger(MoveGroup::new(units.iter().copied(), TilePos::new(60, 30)));
    game.settle();
    assert_eq!(units.iter().filter(|&&unit| game.outcomes(unit) != [Arrived]).count(), 0);
}
