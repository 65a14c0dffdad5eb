//! Many classes and many layers cost in proportion. The work is measured by what it allocates.

use bevy::ecs::bundle::NoBundleEffect;
use fastrand::Rng;

use crate::game::*;

fn class(number: u32) -> MovementClass {
    MovementClass::default().with("mud", 1 + number % 3).with("unused", number)
}

/// The bytes that the ticks allocate while a unit of each class walks four steps.
fn bytes_to_walk(classes: u32, side: u32) -> u64 {
    let mut game = Game::open(side, side);
    let send = |y| {
        let unit = game.spawn((UnitOf(game.board), OnTile::new(0, y), class(y)));
        game.trigger(MoveTo::new(unit, TilePos::new(4, y)));
        unit
    };
    let units: Vec<_> = (0..classes).map(send).collect();
    game.update();
    // What the rest of a frame allocates on this thread varies from run to run.
    let tick = game.world().resource::<Time<Fixed>>().timestep();
    let walk = allocation_counter::measure(|| {
        for _ in 0..5 * STEP {
            game.world_mut().resource_mut::<Time>().advance_by(tick);
            game.world_mut().run_schedule(FixedUpdate);
        }
    });
    assert!(units.iter().all(|&unit| game.outcomes(unit) == [MoveOutcome::Arrived]));
    walk.bytes_total
}

#[test]
fn a_walk_allocates_little_however_many_classes_there_are() {
    for classes in [64, 65, 150] {
        let bytes = bytes_to_walk(classes, 256);
        assert!(bytes < 1 << 20, "{classes} classes: {bytes}");
    }
}

#[test]
fn a_class_gets_the_same_answers_among_many_as_alone() {
    for (seed, kind) in (0..).zip(MAP_TYPES) {
        let answers = [0, 70].map(|others| {
            let mut rng = Rng::with_seed(seed);
            let mut game =
                Game::empty(TacticalMovementPlugins::default(), TilemapSize::new(30, 30));
            game.configure(kind);
            if seed % 2 == 0 {
                game.configure(Diagonals::default());
            }
            let terrains = [Terrain::new(2), Terrain::IMPASSABLE.named("mud"), Terrain::IMPASSABLE];
            for tile in every_tile(game.size) {
                game.spawn_tile(tile, terrains[rng.usize(..5) % 3]);
            }
            let mut tile = || TilePos::new(rng.u32(..30), rng.u32(..30));
            (0..20).for_each(|_| _ = game.unit_at(tile()));
            let unit = game.unit_at(tile());
            for number in 0..others {
                game.insert(unit, class(100 + number));
                game.ask(|paths| _ = paths.range(Search::unit(unit).limit(0)));
            }
            // The later of these earn profiles in place of others.
            let answer = |number| {
                game.insert(unit, class(number));
                let (search, goal) = (Search::unit(unit).at(tile()), tile());
                let slow = search.with_points(MovementPoints::new(5));
                game.ask(|paths| {
                    let routes = [search, search.limit(9), slow].map(|it| paths.route(it, goal));
                    (paths.range(slow), routes)
                })
            };
            (0..20).map(answer).collect::<Vec<_>>()
        });
        assert_eq!(answers[0], answers[1], "{kind:?}");
    }
}

fn stack(layers: usize, tile: impl Bundle<Effect: NoBundleEffect> + Clone) -> (Game, Vec<Entity>) {
    let mut game = Game::open(64, 64);
    let layer = |_| {
        let layer = game.spawn(game.size);
        let tiles =
            every_tile(game.size).map(|at| (at, TilemapId(layer), ChildOf(layer), tile.clone()));
        game.world_mut().spawn_batch(tiles);
        game.insert(layer, LayerOf(game.board));
        layer
    };
    let layers = (0..layers).map(layer).collect();
    (game, layers)
}

#[test]
fn despawning_layers_is_linear() {
    let bytes = [6, 24].map(|count| {
        let (mut game, layers) = stack(count, Terrain::new(2));
        let despawn = || layers.into_iter().for_each(|layer| game.despawn(layer));
        allocation_counter::measure(despawn).bytes_total
    });
    assert!(bytes[1] < 5 * bytes[0], "{bytes:?}");
}

#[test]
fn a_route_that_cannot_be_had_costs_the_same_on_a_large_map_as_on_a_small_one() {
    let work = [24, 240].map(|side| {
        let mut game = Game::open(side, side);
        let [pit, target] = [TilePos::new(9, 9), TilePos::new(15, 12)];
        game.spawn_tile(pit, Terrain::new(9));
        game.unit_at(target);
        let [small, big] =
            [TilePos::new(12, 12), TilePos::new(9, 14)].map(|tile| game.unit_at(tile));
        game.insert(small, (MovementPoints::new(4), OneTurnOrders));
        game.insert(big, (MovementPoints::new(4), OneTurnOrders, Footprint::square(2)));
        game.ask(|paths| {
            assert_eq!(paths.preview(small, pit), Err(RouteError::LimitReached));
            for unit in [small, big] {
                assert!(paths.route_toward(unit, target).unwrap().falls_short());
            }
            paths.tiles_claimed()
        })
    });
    assert_eq!(work[0], work[1]);
}
