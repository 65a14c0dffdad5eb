//! Speed-up tables change the work of a query, and never its answer.

use std::time::Duration;

use bevy::diagnostic::DiagnosticsStore;
use fastrand::Rng;

use crate::game::*;

const SIDE: u32 = 24;

fn terrain(rng: &mut Rng) -> Terrain {
    let cost = rng.choice([1.0, 2.0, 2.0, 2.0, 3.0, 6.0, 0.5, 0.0, 40_000.0]).unwrap();
    if rng.u8(..4) == 0 { Terrain::IMPASSABLE } else { Terrain::fractional(cost).unwrap() }
}

fn tile(rng: &mut Rng) -> TilePos {
    TilePos::new(rng.u32(..SIDE), rng.u32(..SIDE))
}

fn landscape(kind: TilemapType, seed: u64) -> Game {
    let mut game = Game::empty(TacticalMovementPlugins::default(), TilemapSize::new(SIDE, SIDE));
    let mut rng = Rng::with_seed(seed);
    game.configure(kind);
    if seed.is_multiple_of(2) {
        game.configure(Diagonals::default());
    }
    every_tile(game.size).for_each(|tile| _ = game.spawn_tile(tile, terrain(&mut rng)));
    game
}

fn is_warm(game: &mut Game) -> bool {
    let search = Search::on(game.board, TilePos::new(0, 0));
    game.ask(|paths| paths.warm_up(search))
}

pub fn wait_for_tables(game: &mut Game) {
    until(game, is_warm);
}

fn until(game: &mut Game, done: impl Fn(&mut Game) -> bool) {
    for _ in 0..20_000 {
        if done(game) {
            return;
        }
        game.update();
        std::thread::sleep(Duration::from_millis(1));
    }
    panic!("the tables never came");
}

#[test]
fn answers_are_the_same_with_tables_absent_half_built_and_ready() {
    let mut work = [0, 0];
    for (seed, kind) in (0..).zip(MAP_TYPES.repeat(2)) {
        let mut games = [(); 2].map(|()| landscape(kind, seed));
        games[0].insert_resource(TableMemory(0));
        let mut answers = Vec::new();
        for (game, work) in games.iter_mut().zip(&mut work) {
            let mut rng = Rng::with_seed(seed);
            let unit = game.spawn((UnitOf(game.board), OnTile::new(0, 0), Side(0), PassesAllies));
            let mut seen = Vec::new();
            for round in 0..120 {
                match round % 60 {
                    // The build starts, and edits go on with no frame to take it in.
                    5 => _ = (is_warm(game), game.update()),
                    20 => wait_for_tables(game),
                    _ => {}
                }
                game.paint(tile(&mut rng), terrain(&mut rng));
                if round % 10 == 0 {
                    let other =
                        game.spawn((UnitOf(game.board), OnTile(tile(&mut rng)), Side(rng.u8(..2))));
                    if seed % 3 == 0 {
                        game.insert(other, ZoneOfControl::default());
                    }
                }
                let (free, goal) = (Search::unit(unit).at(tile(&mut rng)), tile(&mut rng));
                game.ask(|paths| {
                    for search in [free, free.limit(25), free.with_points(MovementPoints::new(7))] {
                        let before = paths.tiles_claimed();
                        let route = paths.route(search, goal);
                        *work += paths.tiles_claimed() - before;
                        assert_eq!(
                            route.as_ref().ok(),
                            paths.route(search.plain_wave(), goal).ok().as_ref()
                        );
                        let shape =
                            |route: Route| (route.tiles().collect::<Vec<_>>(), route.cost());
                        seen.push(route.map(shape).map_err(|error| error.to_string()));
                    }
                });
            }
            answers.push(seen);
        }
        assert_eq!(answers[0], answers[1], "{kind:?}");
    }
    assert!(work[1] * 10 < work[0] * 8, "the tables were hardly used: {work:?}");
}

fn work_to_cross(game: &mut Game) -> usize {
    let (start, goal) = (Search::on(game.board, game.mark('S')), game.mark('G'));
    game.ask(|paths| {
        let _ = paths.route(start, goal);
        paths.tiles_claimed()
    })
}

#[test]
fn tables_come_unasked_where_they_pay_and_follow_a_door() {
    let map = format!(
        "S#{} / {}",
        "2".repeat(20),
        vec![format!(".#{}G", "2".repeat(19)); 20].join(" / ")
    );
    let mut game = Game::new(&map);
    let cold = work_to_cross(&mut game);
    until(&mut game, |game| work_to_cross(game) == 0);
    game.paint(game.at(1, 20), Terrain::new(1));
    assert_eq!(game.cost(), Ok(cost(60.0)));
    game.paint(game.at(1, 20), Terrain::IMPASSABLE);
    game.insert_resource(TableMemory(1000)).update();
    assert_eq!(work_to_cross(&mut game), cold, "past the cap they are dropped");
}

#[test]
fn a_board_takes_twelve_bytes_a_tile_and_five_more_for_each_class() {
    const SIDE: u32 = 300;
    let mut game = Game::new(".");
    let map = game.spawn(TilemapSize::new(SIDE, SIDE));
    game.world_mut()
        .spawn_batch(every_tile(TilemapSize::new(SIDE, SIDE)).map(|tile| (tile, TilemapId(map))));
    let per_tile = |work: &mut dyn FnMut()| {
        allocation_counter::measure(work).bytes_current / i64::from(SIDE * SIDE)
    };
    assert_eq!(per_tile(&mut || game.insert(map, Board)), 12);
    game.ask(|paths| {
        assert_eq!(per_tile(&mut || _ = paths.warm_up(Search::on(map, TilePos::new(0, 0)))), 5)
    });
}

#[test]
fn searches_show_in_diagnostics() {
    let mut game = Game::new("S..G");
    game.add_plugins(SearchDiagnosticsPlugin);
    let unit = game.unit('S');
    game.send(unit, 'G');
    game.update();
    let value =
        |path| game.world().resource::<DiagnosticsStore>().get(&path).unwrap().value().unwrap();
    assert_eq!(
        [SearchDiagnosticsPlugin::SEARCHES, SearchDiagnosticsPlugin::TILES].map(value),
        [1.0, 4.0]
    );
    assert!(value(SearchDiagnosticsPlugin::TIME).is_finite());
}
