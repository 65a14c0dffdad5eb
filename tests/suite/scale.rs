//! Many classes and many layers cost in proportion. The work is measured by what it allocates.

use bevy::ecs::bundle::NoBundleEffect;
use fastrand::Rng;

use crate::game::*;

fn class(number: u32) -> MovementClass {
    MovementClass::default().with("mud", 1 + number % 3).with("unused", number)
}

/// The bytes allocated while each unit walks four steps.
fn bytes_to_walk(units: u32, classes: u32, side: u32) -> u64 {
    let mut game = Game::open(side, side);
    for y in 0..units {
        let unit = game.spawn((UnitOf(game.board), OnTile::new(0, y), class(y % classes)));
        game.trigger(MoveTo::new(unit, TilePos::new(4, y)));
    }
    game.update();
    allocation_counter::measure(|| game.settle()).bytes_total
}

#[test]
fn a_walk_of_many_classes_allocates_under_a_mebibyte_more_than_of_one() {
    for units in [65, 150] {
        let [one, many] = [1, units].map(|classes| bytes_to_walk(units, classes, 256));
        assert!(many < one + (1 << 20), "{units} classes: {many} against {one}");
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
