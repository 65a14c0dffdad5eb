//! Bad input gets a typed error or outcome, and the app runs on.

use crate::game::{MoveOutcome::*, *};

#[test]
fn a_bad_goal_is_named() {
    let mut game = Game::new("S.#x");
    let unit = game.unit('S');
    let (past_the_row, far) = (TilePos::new(4, 0), TilePos::new(u32::MAX, u32::MAX));
    for (goal, error) in [
        (past_the_row, RouteError::GoalOffMap(past_the_row)),
        (far, RouteError::GoalOffMap(far)),
        (game.mark('#'), RouteError::GoalImpassable),
        (game.mark('x'), RouteError::CutOff),
    ] {
        assert_eq!(game.carry_out(MoveTo::new(unit, goal)), NoRoute(error));
    }
    assert_eq!(game.carry_out(MoveTo::new(unit, game.mark('.'))), Arrived);
}

#[test]
fn a_bad_unit_is_named() {
    for kind in MAP_TYPES {
        let mut game = Game::new("S.G");
        game.configure(kind);
        let far = TilePos::new(u32::MAX, i32::MAX as u32);
        let (gone, bare, homeless, lost) =
            (game.unit('S'), game.spawn(()), game.spawn(OnTile::new(0, 0)), game.unit_at(far));
        game.despawn(gone);
        for (unit, error) in [
            (gone, RouteError::NotAUnit),
            (bare, RouteError::NotAUnit),
            (homeless, RouteError::NoBoard),
            (lost, RouteError::StartOffMap(far)),
        ] {
            assert_eq!(game.carry_out(MoveTo::new(unit, game.mark('G'))), NoRoute(error));
        }
    }
}

#[test]
fn a_bad_map_is_named() {
    let too_wide = uvec2(Board::MAX_SIDE + 1, 1);
    for (size, error) in [
        (UVec2::ZERO, BoardError::Empty),
        (uvec2(5, 0), BoardError::Empty),
        (too_wide, BoardError::TooLarge(too_wide)),
        (UVec2::MAX, BoardError::TooLarge(UVec2::MAX)),
    ] {
        let mut game = Game::open(size.x, size.y);
        let unit = game.unit_at(TilePos::new(0, 0));
        assert_eq!(game.carry_out(MoveTo::new(unit, TilePos::new(0, 0))), NoRoute(error.into()));
    }
    let mut game = Game::new("SG");
    game.remove::<TilemapSize>(game.board);
    assert_eq!(game.cost(), Err(BoardError::NoSize.into()));
    game.despawn(game.board);
    assert_eq!(game.cost(), Err(BoardError::NotABoard.into()));
}

#[test]
fn the_longest_side_is_allowed() {
    let mut game = Game::open(Board::MAX_SIDE, 2);
    let start = Search::on(game.board, TilePos::new(0, 0));
    let route = game.ask(|paths| paths.route(start, TilePos::new(Board::MAX_SIDE - 1, 1)));
    assert_eq!(route.unwrap().cost(), Cost::new(Board::MAX_SIDE));
}

#[test]
fn a_bad_speed_is_named() {
    let mut game = Game::new("SG");
    let unit = game.unit('S');
    for (speed, expected) in [
        (0.0, InvalidSpeed),
        (-1.0, InvalidSpeed),
        (f32::NAN, InvalidSpeed),
        (1e-40, InvalidSpeed),
        (f32::INFINITY, Arrived),
    ] {
        game.insert(unit, Speed(speed));
        assert_eq!(game.carry_out(MoveTo::new(unit, game.mark('G'))), expected);
    }
}

#[test]
fn a_bad_cost_is_refused() {
    assert_eq!(Terrain::fractional(-0.5), Err(CostError::Negative(-0.5)));
    assert_eq!(Terrain::fractional(f64::NAN), Err(CostError::NotANumber));
    for points in [65_535.5, f64::INFINITY] {
        assert_eq!(Terrain::fractional(points), Err(CostError::TooLarge { points, max: 65_535 }));
    }
    assert_eq!(Terrain::fractional(0.0), Ok(Terrain::new(0)));
    assert_ne!(Terrain::fractional(1e-9), Ok(Terrain::new(0)));
}

#[test]
fn a_unit_can_walk_out_of_a_wall_or_off_another() {
    let mut game = Game::new("#.G");
    let [first, second] = [game.unit('#'), game.unit('#')];
    assert_eq!(game.carry_out(MoveTo::new(first, game.mark('G'))), Arrived);
    assert_eq!(game.carry_out(MoveTo::new(second, game.mark('.'))), Arrived);
}
