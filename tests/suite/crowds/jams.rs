//! More traffic than a way has room for.

use super::{ended_at, referee::Referee};
use crate::game::{MoveOutcome::*, *};

/// Makes a throng of any game, with a thousand units on a board of their own whose steps never end.
fn add_extras(game: &mut Game) {
    let board = game.spawn((Board, TilemapSize::new(2, 1000), EmptyCells::default()));
    for y in 0..1000 {
        let unit = game.spawn((UnitOf(board), OnTile::new(0, y), ManualPace));
        game.trigger(MoveTo::new(unit, TilePos::new(1, y)));
    }
    game.ticks(4);
}

/// Runs until these units' orders have ended, and returns when the last did, in steps of cost 1.
fn wait_for(game: &mut Game, units: &[Entity]) -> f64 {
    for _ in 0..1000 {
        game.ticks(STEP);
        if units.iter().all(|&unit| game.get::<Order>(unit).is_none()) {
            game.update();
            return units.iter().map(|&unit| ended_at(game, unit)).fold(0.0, f64::max);
        }
    }
    panic!("an order never ended");
}

fn not_arrived(game: &Game, units: &[Entity]) -> usize {
    units.iter().filter(|&&unit| game.outcomes(unit) != [Arrived]).count()
}

fn send(game: &mut Game, [from, to]: [TilePos; 2]) -> Entity {
    let unit = game.unit_at(from);
    game.insert(unit, MakesWay);
    game.trigger(MoveTo::new(unit, to));
    unit
}

/// The most tiles that searches claim in any of the next ticks.
fn most_searched(game: &mut Game, ticks: u32) -> u32 {
    let tick = |_| {
        game.update();
        game.tiles_searched()
    };
    (0..ticks).map(tick).max().unwrap()
}

#[test]
fn two_long_files_that_meet_on_a_causeway_both_get_over() {
    const FILE: u32 = 30;
    let [shore, lake] = [".".repeat(12), "#".repeat(2 * FILE as usize)];
    let mut rows = vec![format!("{shore}{lake}{shore}"); 11];
    rows[5] = ".".repeat(rows[5].len());
    let mut game = Game::new(&rows.join(" / "));
    game.add_plugins(Referee::plugin);
    let last = game.size.x - 1;
    let trips = (0..FILE).flat_map(|index| {
        let (x, y) = (2 * (index / 6), 2 * (index % 6));
        [[(12 + index, 5), (last - x, y)], [(last - 12 - index, 5), (x, y)]]
    });
    let units: Vec<_> =
        trips.map(|trip| send(&mut game, trip.map(|at| UVec2::from(at).into()))).collect();
    wait_for(&mut game, &units);
    assert_eq!(not_arrived(&game, &units), 0);
}

#[test]
fn few_or_many_spread_out_beside_a_road_that_they_would_choke() {
    let mut rows = vec!["2".repeat(90); 21];
    rows[10] = "1".repeat(90);
    for is_thronged in [false, true] {
        let mut game = Game::new(&rows.join(" / "));
        if is_thronged {
            add_extras(&mut game);
        }
        game.add_plugins(Referee::plugin);
        let camp = every_tile(TilemapSize::new(8, 11)).map(|at| uvec2(2 * at.x, 2 * at.y));
        let trips =
            camp.flat_map(|at| [[at, at + uvec2(75, 0)], [at + uvec2(74, 0), at + UVec2::X]]);
        let units: Vec<_> = trips.map(|trip| send(&mut game, trip.map(Into::into))).collect();
        let took = wait_for(&mut game, &units);
        assert_eq!(not_arrived(&game, &units), 0);
        // Alone and off the road, the way takes 150.
        assert!(took < 300.0, "{took}");
    }
}

#[test]
fn a_throng_does_not_queue_for_one_way_into_its_ground() {
    let mut rows = vec!["2".repeat(70); 31];
    rows[15] = "1".repeat(70);
    let mut game = Game::new(&rows.join(" / "));
    add_extras(&mut game);
    let units: Vec<_> = every_tile(TilemapSize::new(8, 31)).map(|at| game.unit_at(at)).collect();
    game.trigger(MoveGroup::new(units.iter().copied(), TilePos::new(55, 15)));
    wait_for(&mut game, &units);
    assert!(not_arrived(&game, &units) < units.len() / 30);
    let mut endings: Vec<_> = units.iter().map(|&unit| ended_at(&game, unit)).collect();
    endings.sort_by(f64::total_cmp);
    // In single file, a hundred would take a hundred steps to come in.
    let took = endings[170] - endings[70];
    assert!(took < 50.0, "{took}");
}

#[test]
fn a_unit_that_is_shut_in_finds_that_out_without_searching_the_whole_map() {
    let mut game = Game::open(200, 200);
    game.add_plugins(SearchDiagnosticsPlugin);
    let [inside, stuck] = [0, 1].map(|x| game.unit_at(TilePos::new(x, 0)));
    game.unit_at(TilePos::new(0, 1));
    game.insert(stuck, Speed(0.001));
    game.trigger(MoveTo::new(stuck, TilePos::new(2, 0)));
    game.trigger(MoveTo::new(inside, TilePos::new(199, 199)));
    let most = most_searched(&mut game, 6 * 64);
    assert_eq!(game.outcomes(inside), [Blocked(Blocker::Unit(stuck))]);
    assert!(most < 2000, "{most}");
}

#[test]
fn a_packed_room_is_not_searched_again_for_each_unit_that_a_chain_tries() {
    const SIDE: u32 = 12;
    let mut game = Game::open(SIDE, SIDE);
    game.add_plugins(SearchDiagnosticsPlugin);
    let tiles = every_tile(game.size);
    let units: Vec<_> = tiles.clone().map(|tile| game.unit_at(tile)).collect();
    for (&unit, tile) in units.iter().zip(tiles) {
        game.trigger(MoveTo::new(unit, TilePos::new(SIDE - 1 - tile.x, SIDE - 1 - tile.y)));
    }
    game.ticks(2);
    let most = most_searched(&mut game, 2 * 64);
    assert!((1..4 * (SIDE * SIDE).pow(2)).contains(&most), "{most}");
    game.settle();
    assert!(units.iter().all(|&unit| matches!(game.outcomes(unit)[..], [Blocked(_)])));
}

#[test]
fn a_walker_gets_out_of_the_middle_of_a_packed_crowd_at_nearly_its_own_pace() {
    let mut game = Game::new(&vec![".".repeat(41); 41].join(" / "));
    game.add_plugins(Referee::plugin);
    let middle = TilePos::new(20, 20);
    for tile in every_tile(TilemapSize::new(21, 21)).map(|at| TilePos::new(at.x + 10, at.y + 10)) {
        if tile != middle {
            let idler = game.unit_at(tile);
            game.insert(idler, MakesWay);
        }
    }
    let unit = send(&mut game, [middle, TilePos::new(40, 20)]);
    let took = wait_for(&mut game, &[unit]);
    assert_eq!(game.outcomes(unit), [Arrived]);
    assert!(took < 22.0, "{took}");
}

#[test]
fn a_group_that_is_shut_off_from_a_crowded_goal_does_not_search_the_whole_map() {
    let mut game = Game::open(200, 200);
    game.add_plugins(SearchDiagnosticsPlugin);
    let (start, goal) = (uvec2(20, 20), uvec2(32, 20));
    let mut unit_at = |tile: UVec2| game.unit_at(tile.into());
    let unit = unit_at(start);
    for (middle, side) in [(start, 3), (goal, 9)] {
        let block = every_tile(TilemapSize::new(side, side)).map(UVec2::from);
        block
            .map(|at| middle + at - side / 2)
            .filter(|&at| at != start)
            .for_each(|at| _ = unit_at(at));
    }
    game.trigger(MoveGroup::new([unit], TilePos::from(goal)));
    let most = most_searched(&mut game, STEP);
    assert_eq!(game.outcomes(unit), [StoppedShort]);
    assert!(most < 4000, "{most}");
}
