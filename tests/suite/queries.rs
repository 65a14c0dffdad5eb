//! Worked cases for `Pathfinder`.

use crate::game::*;

fn tiles(game: &mut Game) -> Vec<TilePos> {
    let (start, goal) = (Search::on(game.board, game.mark('S')), game.mark('G'));
    game.ask(|paths| paths.route(start, goal)).unwrap().tiles().collect()
}

#[test]
fn a_diagonal_multiplies_the_cost_of_the_tile() {
    let mut game = Game::new("S... / .... / ...G");
    assert_eq!(game.cost(), Ok(cost(5.0)));
    for (rule, expected) in
        [(DiagonalCost::One, 3.0), (DiagonalCost::OneAndAHalf, 4.0), (DiagonalCost::Sqrt2, 3.8284)]
    {
        game.configure(Diagonals { cost: rule, ..default() });
        assert_eq!(game.cost(), Ok(cost(expected)));
    }
    game.remove::<Diagonals>(game.board);
    assert_eq!(game.cost(), Ok(cost(5.0)));
}

#[test]
fn corner_cutting_follows_the_rule() {
    use CornerCutting::*;
    assert_eq!(Diagonals::default().corners, Never);
    let cut_off = Err(RouteError::CutOff);
    for (map, expected) in
        [("S# / .G", [Ok(2.0), Ok(1.5), Ok(1.5)]), ("S# / #G", [cut_off, cut_off, Ok(1.5)])]
    {
        for (corners, expected) in [Never, OneSide, Always].into_iter().zip(expected) {
            let mut game = Game::new(map);
            game.configure(Diagonals { cost: DiagonalCost::OneAndAHalf, corners });
            assert_eq!(game.cost(), expected.map(cost));
        }
    }
}

#[test]
fn ties_look_straight() {
    let mut game = Game::new("..... / S...G / .....");
    game.configure(Diagonals { cost: DiagonalCost::One, ..default() });
    assert_eq!(tiles(&mut game), [1, 2, 3, 4].map(|x| game.at(x, 1)));

    let mut game = Game::new("S... / .... / .... / ...G");
    assert_eq!(
        tiles(&mut game),
        [(1, 0), (2, 0), (3, 0), (3, 1), (3, 2), (3, 3)].map(|(x, y)| game.at(x, y))
    );
}

#[test]
fn lees_wave_numbers_each_tile() {
    let mut game = Game::new("S...# / ..#.. / #...G / ...#. / .#...");
    let goal = Search::on(game.board, game.mark('G'));
    let field = game.ask(|paths| paths.field(goal)).unwrap();
    let number =
        |x, y| field.distance(game.at(x, y)).map_or("#".into(), |distance| distance.to_string());
    let rows: Vec<String> = (0..5).map(|y| (0..5).map(|x| number(x, y)).collect()).collect();
    assert_eq!(rows, ["6543#", "54#21", "#3210", "543#1", "6#432"]);
    assert_eq!(field.reached_from(game.at(4, 4)), Some(game.place(game.at(4, 3))));
    assert_eq!(field.reached_from(game.mark('G')), None);
}

#[test]
fn descent_counts_the_step_and_crosses_plateaus() {
    for (map, expected, steps) in
        [("S9G / ...", 4.0, 4), ("S000G", 1.0, 4), ("S00 / 000 / 0#G", 1.0, 4)]
    {
        let mut game = Game::new(map);
        let goal = Search::on(game.board, game.mark('G'));
        let route =
            game.ask(|paths| paths.field(goal)).unwrap().route_from(game.mark('S')).unwrap();
        assert_eq!((route.cost(), route.steps().len()), (cost(expected), steps), "{map}");
    }
}

#[test]
fn a_limit_is_not_no_route() {
    let mut game = Game::new("S...G#x");
    let [start, goal, beyond] = ['S', 'G', 'x'].map(|mark| game.mark(mark));
    let [from_start, from_goal] = [start, goal].map(|tile| Search::on(game.board, tile));
    game.ask(|paths| {
        assert_eq!(paths.route(from_start.limit(3), goal), Err(RouteError::LimitReached));
        assert!(paths.route(from_start.limit(4), goal).is_ok());
        assert_eq!(paths.route(from_start.limit(99), beyond), Err(RouteError::CutOff));
        assert_eq!(
            paths.field(from_goal.limit(3)).unwrap().distance(start),
            Err(RouteError::LimitReached)
        );
        assert_eq!(paths.field(from_goal).unwrap().distance(beyond), Err(RouteError::CutOff));

        let early = paths.field_until(from_goal, TilePos::new(2, 0)).unwrap();
        assert_eq!(early.iter().map(|(place, _)| place.tile.x).collect::<Vec<_>>(), [2, 3, 4]);
        assert_eq!(early.distance(start), Err(RouteError::LimitReached));
    });
}

#[test]
fn a_field_leads_to_a_unit_and_from_under_others() {
    let mut game = Game::new("ab.H");
    let [_, _, hero] = ['a', 'b', 'H'].map(|mark| game.unit(mark));
    let field = game.ask(|paths| paths.field(hero)).unwrap();
    assert_eq!(field.distance(game.mark('b')), Ok(cost(2.0)));
    assert_eq!(field.distance(game.mark('a')), Err(RouteError::CutOff));
    let field = game.ask(|paths| paths.field(Search::unit(hero).ignoring_units())).unwrap();
    assert_eq!(field.distance(game.mark('a')), Ok(cost(3.0)));
}

#[test]
fn the_blocker_named_is_one_that_no_route_avoids() {
    let mut game = Game::new("...#. / Sa.bG / ...#.");
    let [unit, _in_the_open, in_the_door] = ['S', 'a', 'b'].map(|mark| game.unit(mark));
    let goal = game.mark('G');
    assert_eq!(game.ask(|paths| paths.route(unit, goal)), Err(RouteError::Blocked(in_the_door)));
}

#[test]
fn totals_pass_32_bits() {
    let mut game = Game::open(2000, 1);
    game.configure(EmptyCells(Terrain::new(Terrain::MAX_COST)));
    let start = Search::on(game.board, TilePos::new(0, 0));
    let route = game.ask(|paths| paths.route(start, TilePos::new(1999, 0))).unwrap();
    assert_eq!(route.cost(), Cost::new(1999 * 65_535));
}

#[test]
fn work_follows_the_tiles_claimed_and_not_the_map() {
    let work = [20, 1000].map(|side| {
        let mut game = Game::open(side, side);
        let search = Search::on(game.board, TilePos::new(side / 2, side / 2));
        game.ask(|paths| {
            assert_eq!(paths.range(search.limit(3)).unwrap().iter().len(), 25);
            let range_work = paths.tiles_claimed();
            paths.route(search, TilePos::new(side / 2 + 3, side / 2 + 4)).unwrap();
            let route_work = paths.tiles_claimed();
            let bytes =
                allocation_counter::measure(|| drop(paths.field(search.limit(3)))).bytes_total;
            assert!(bytes < 16_000, "{bytes} bytes");
            (range_work, route_work)
        })
    });
    assert_eq!(work[0], work[1]);
    assert_eq!(work[0].0, 25);
}

#[test]
fn a_warm_route_allocates_only_its_steps() {
    let mut game = Game::open(64, 64);
    let search = Search::on(game.board, TilePos::new(0, 0)).plain_wave();
    game.ask(|paths| {
        paths.route(search, TilePos::new(63, 63)).unwrap();
        let allocations =
            allocation_counter::measure(|| _ = paths.route(search, TilePos::new(40, 9)).unwrap());
        assert_eq!(
            (allocations.count_total, allocations.bytes_total as usize),
            (1, 49 * size_of::<RouteStep>())
        );
    });
}
