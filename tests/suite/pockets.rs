//! An end that is shut in costs a search what its pocket holds, and not what the map does.

use crate::game::*;

const SIDE: u32 = 200;
const INSIDE: TilePos = TilePos::new(50, 50);
const OUTSIDE: TilePos = TilePos::new(70, 50);

/// The tiles so many steps from [`INSIDE`].
fn ring(steps: u32) -> impl Iterator<Item = TilePos> {
    let distance = |tile: &TilePos| tile.x.abs_diff(INSIDE.x) + tile.y.abs_diff(INSIDE.y);
    every_tile(TilemapSize::new(SIDE, SIDE)).filter(move |tile| distance(tile) == steps)
}

/// Asks for the way out and the way in, with and without points.
fn assert_cheaply_refused(game: &mut Game, expected: RouteError) {
    game.add_plugins(SearchDiagnosticsPlugin);
    for [from, to] in [[INSIDE, OUTSIDE], [OUTSIDE, INSIDE]] {
        for points in [None, Some(MovementPoints::new(5))] {
            let unit = game.unit_at(from);
            let search = Search::unit(unit).with_points(points);
            assert_eq!(game.ask(|paths| paths.route(search, to)), Err(expected));
            game.despawn(unit);
            game.update();
            let tiles = game.tiles_searched();
            assert!((1..SIDE * SIDE / 20).contains(&tiles), "{from:?}, {points:?}: {tiles}");
        }
    }
}

#[test]
fn a_pocket_in_the_terrain_is_cut_off() {
    let mut game = Game::open(SIDE, SIDE);
    for tile in ring(3) {
        game.spawn_tile(tile, Terrain::IMPASSABLE);
    }
    assert_cheaply_refused(&mut game, RouteError::CutOff);
}

#[test]
fn a_pocket_among_units_names_the_one_that_is_alone_in_the_way() {
    let mut game = Game::open(SIDE, SIDE);
    // Only the tile that faces away from the goal has no second rank behind it.
    let [weakest, behind_it] = [48, 47].map(|x| TilePos::new(x, 50));
    for tile in ring(2).chain(ring(3)).filter(|tile| ![weakest, behind_it].contains(tile)) {
        game.unit_at(tile);
    }
    let weakest = game.unit_at(weakest);
    assert_cheaply_refused(&mut game, RouteError::Blocked(weakest));
}

#[test]
fn a_way_out_is_found_however_small_the_pocket_and_however_long_the_way() {
    let mut game = Game::open(SIDE, SIDE);
    let door = TilePos::new(47, 50);
    for tile in ring(3).filter(|&tile| tile != door) {
        game.spawn_tile(tile, Terrain::IMPASSABLE);
    }
    game.spawn_tile(door, Terrain::new(900));
    let board = game.board;
    for [from, to] in [[INSIDE, OUTSIDE], [OUTSIDE, INSIDE]] {
        for points in [None, Some(MovementPoints::new(1000))] {
            let search = Search::on(board, from).with_points(points);
            let route = game.ask(|paths| paths.route(search, to)).unwrap();
            assert_eq!(route.cost(), cost(899.0 + 34.0));
        }
    }
}
