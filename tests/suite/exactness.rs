//! The library against the oracle, on random maps of all nine types.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::{game::*, oracle::*};

/// Runs `check` on seeded maps with a few other units on them, for a unit and a goal.
fn on_random_maps(seed: u64, check: impl Fn(&Oracle, &mut Game, Entity, TilePos, &mut Rng)) {
    let mut rng = Rng::with_seed(seed);
    for kind in MAP_TYPES.repeat(30) {
        let (mut oracle, mut game) = Oracle::random(kind, &mut rng);
        let mut tiles: Vec<_> = every_tile(oracle.size).collect();
        rng.shuffle(&mut tiles);
        for &tile in tiles.iter().skip(1).take(rng.usize(0..3)) {
            game.unit_at(tile);
            oracle.block(tile);
        }
        let unit = game.unit_at(tiles[0]);
        for _ in 0..3 {
            check(&oracle, &mut game, unit, *rng.choice(&tiles).unwrap(), &mut rng);
        }
    }
}

#[test]
fn a_route_is_the_preferred_cheapest_one_with_or_without_a_bound() {
    on_random_maps(1, |oracle, game, unit, goal, _| {
        let start = game.tile_of(unit);
        let expected =
            oracle.preferred(start, goal).map(|tiles| (tiles, oracle.costs_from(start)[&goal]));
        for search in [Search::unit(unit), Search::unit(unit).plain_wave()] {
            let route = game.ask(|paths| paths.route(search, goal)).ok();
            let found = route.map(|route| (route.tiles().collect(), parts(route.cost())));
            assert_eq!(found, expected, "{start:?} to {goal:?} on {oracle:?}");
        }
    });
}

#[test]
fn a_tile_is_in_range_exactly_when_its_cheapest_route_fits() {
    on_random_maps(2, |oracle, game, unit, _, rng| {
        let limit = cost(f64::from(rng.u32(0..24)) / 3.0);
        let all = oracle.costs_from(game.tile_of(unit));
        let mut expected = all.clone();
        expected.retain(|_, cost| *cost <= parts(limit));

        let search = Search::unit(unit).limit(limit);
        let range = game.ask(|paths| paths.range(search)).unwrap();
        let found: BTreeMap<_, _> =
            range.iter().map(|(place, cost)| (place.tile, parts(cost))).collect();
        assert_eq!(found, expected, "{oracle:?}");
        assert_eq!((range.iter().len(), range.limit_reached()), (expected.len(), expected != all));
        game.ask(|paths| {
            for tile in every_tile(oracle.size) {
                assert_eq!(
                    paths.route(search, tile).ok().map(|route| route.cost()),
                    range.cost(tile)
                );
            }
        });
    });
}

#[test]
fn a_field_charges_the_tile_entered_and_descends_by_the_preferred_route() {
    on_random_maps(3, |oracle, game, unit, goal, _| {
        let search = Search::unit(unit).at(goal);
        let place = game.place(goal);
        if !oracle.costs.contains_key(&goal)
            || game.ask(|paths| paths.units_at(place).any(|other| other != unit))
        {
            return;
        }
        game.ask(|paths| {
            let field = paths.field(search).unwrap();
            for &tile in oracle.costs.keys() {
                let expected = oracle.costs_from(tile).get(&goal).copied();
                assert_eq!(field.distance(tile).ok().map(parts), expected, "{oracle:?}");
                let route = paths.route(search.at(tile), goal).ok();
                assert_eq!(field.route_from(tile).ok(), route);
                assert_eq!(paths.field_until(search, tile).unwrap().route_from(tile).ok(), route);
            }
        });
    });
}

#[test]
fn a_walk_takes_and_pays_for_the_route_that_was_shown() {
    on_random_maps(4, |_, game, unit, goal, _| {
        #[derive(Resource, Default)]
        struct Paid(Cost);

        let shown = game.ask(|paths| paths.route(unit, goal));
        let before = game.entered(unit).len();
        game.insert_resource(Paid::default());
        let till = game.spawn(Observer::new(|step: On<TileEntered>, mut paid: ResMut<Paid>| {
            paid.0 = paid.0 + step.cost
        }));
        let outcome = game.carry_out(MoveTo::new(unit, goal).instant());
        game.despawn(till);
        match shown {
            Ok(route) => {
                assert_eq!((outcome, game.tile_of(unit)), (MoveOutcome::Arrived, goal));
                assert_eq!(game.entered(unit)[before..], route.tiles().collect::<Vec<_>>());
                assert_eq!(game.world().resource::<Paid>().0, route.cost());
            }
            Err(error) => assert_eq!(outcome, error.into()),
        }
    });
}

#[test]
fn the_tiles_one_step_away_are_those_drawn_alongside() {
    for kind in MAP_TYPES {
        let mut game = Game::open(6, 7);
        game.configure(kind);
        for from in every_tile(game.size) {
            let search = Search::on(game.board, from).limit(1);
            let range = game.ask(|paths| paths.range(search)).unwrap();
            for to in every_tile(game.size).filter(|&to| to != from) {
                assert_eq!(range.contains(to), are_apart(kind, from, to, 1.0), "{kind:?}");
                if range.contains(to) {
                    let direction = Dir2::new(center(kind, to) - center(kind, from)).unwrap();
                    assert_eq!(game.ask(|paths| paths.neighbor(search, direction)), Some(to));
                }
            }
        }
    }
}

#[test]
fn every_tile_of_an_awkward_size_is_reachable() {
    for (kind, (width, height)) in MAP_TYPES
        .into_iter()
        .flat_map(|kind| [(1, 1), (1, 9), (7, 5), (64, 36)].map(|size| (kind, size)))
    {
        let mut game = Game::open(width, height);
        game.configure(kind);
        let search = Search::on(game.board, TilePos::new(0, 0));
        game.ask(|paths| {
            assert_eq!(paths.range(search).unwrap().iter().len() as u32, width * height);
            assert_eq!(paths.field(search).unwrap().iter().count() as u32, width * height);
            let corner = TilePos::new(width - 1, height - 1);
            assert_eq!(paths.route(search, corner).unwrap().end().tile, corner);
        });
    }
}

#[test]
fn a_walk_along_a_line_of_open_ground_has_no_bend() {
    for kind in MAP_TYPES {
        for diagonals in [None, Some(DiagonalCost::One), Some(DiagonalCost::Sqrt2)] {
            let mut game = Game::open(21, 21);
            game.configure(kind);
            diagonals.into_iter().for_each(|cost| game.configure(Diagonals { cost, ..default() }));
            let start = TilePos::new(10, 10);
            let offset = |tile| center(kind, tile) - center(kind, start);
            let lengths = [Some(1.0), diagonals.map(|_| 2f32.sqrt())];
            let is_step = |&to: &TilePos| {
                lengths.iter().flatten().any(|&length| are_apart(kind, start, to, length))
            };
            for first in every_tile(game.size).filter(is_step) {
                let along = |steps: f32| {
                    every_tile(game.size)
                        .find(|&tile| offset(tile).distance(offset(first) * steps) < 0.01)
                };
                let line = [1.0, 2.0, 3.0, 4.0].map(|steps| along(steps).unwrap());
                let search = Search::on(game.board, start);
                let route = game.ask(|paths| paths.route(search, line[3])).unwrap();
                assert_eq!(route.tiles().collect::<Vec<_>>(), line, "{kind:?} {diagonals:?}");
            }
        }
    }
}
