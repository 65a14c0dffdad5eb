//! Routes that are found ahead of their ticks are those that the ticks would have found.

use std::sync::{Arc, Barrier, Mutex};

use bevy::tasks::{AsyncComputeTaskPool, block_on};
use fastrand::Rng;

use crate::{game::*, tables::wait_for_tables};

const SIDE: u32 = 96;
const UNITS: usize = 2400;

type Planned = (Entity, Goal, Route);

struct Burst {
    game: Game,
    rng: Rng,
    /// Tiles that no unit is on or is sent to.
    spare: Vec<TilePos>,
    unplanned: Vec<Entity>,
}

impl Burst {
    /// Units that never walk, on ground of every cost, zero included.
    fn new(seed: u64) -> Self {
        let (mut game, mut rng) = (Game::open(SIDE, SIDE), Rng::with_seed(seed));
        game.add_plugins(SearchDiagnosticsPlugin)
            .configure_sets(FixedUpdate, MovementSystems::Step.run_if(|| false));
        if seed % 2 == 1 {
            game.configure(Diagonals::default());
        }
        let mut spare: Vec<_> = every_tile(game.size).collect();
        for &tile in &spare {
            game.spawn_tile(tile, Terrain::new(rng.choice([0, 2, 2, 2, 2, 3, 3, 5]).unwrap()));
        }
        rng.shuffle(&mut spare);
        let unplanned = spare.drain(..UNITS).map(|tile| game.unit_at(tile)).collect();
        wait_for_tables(&mut game);
        Self { game, rng, spare, unplanned }
    }

    fn tile(&mut self) -> TilePos {
        self.spare.pop().unwrap()
    }

    fn send_apart(&mut self) {
        for unit in self.unplanned.clone() {
            let goal = self.tile();
            self.game.trigger(MoveTo::new(unit, goal));
        }
    }

    /// Changes what some of the next routes should be.
    fn meddle(&mut self, round: u32) {
        let next: Vec<_> = self.unplanned.iter().copied().step_by(7).take(30).collect();
        for &unit in &next {
            let tile = self.tile();
            match round % 5 {
                0 => _ = self.game.unit_at(tile),
                1 => self.game.insert(unit, OnTile(tile)),
                2 => self.game.insert(unit, MovementPoints::new(9)),
                3 => self.game.paint(tile, Terrain::new(self.rng.u16(..2) * 9)),
                _ => {}
            }
        }
    }

    /// Runs until all are planned, and checks each route in the tick that gave it. Returns the tiles
    /// that the ticks claimed, and that the checks did.
    fn plan(
        &mut self,
        between_ticks: fn(&mut Self, u32),
        check: fn(&mut Pathfinder, &Planned),
    ) -> [usize; 2] {
        let mut work = [0, 0];
        for round in 0.. {
            finish_background_tasks();
            self.game.update();
            work[0] += self.game.tiles_searched() as usize;
            let game = &mut self.game;
            let planned: Vec<_> = self
                .unplanned
                .extract_if(.., |&mut unit| game.get::<Route>(unit).is_some())
                .collect();
            let planned = planned.into_iter().map(|unit| {
                let route = game.get::<Route>(unit).unwrap().clone();
                (unit, game.get::<Order>(unit).unwrap().goal(), route)
            });
            let planned: Vec<_> = planned.collect();
            let asked = game.ask(|paths| {
                planned.iter().for_each(|planned| check(paths, planned));
                paths.tiles_claimed()
            });
            // Diagnostics count the queries too, in the next frame.
            work[1] += asked;
            if self.unplanned.is_empty() {
                work[0] -= work[1] - asked;
                break;
            }
            assert!(round < 100, "an order was never planned");
            between_ticks(self, round);
        }
        work
    }
}

/// Tasks start in the order of their spawning, so once every thread of the pool is in one of these,
/// all the earlier ones are done.
fn finish_background_tasks() {
    // Two tests that each held some of the threads would wait for ever.
    static WHOLE_POOL: Mutex<()> = Mutex::new(());
    let (_held, pool) = (WHOLE_POOL.lock(), AsyncComputeTaskPool::get());
    let barrier = Arc::new(Barrier::new(pool.thread_num()));
    let meet = |barrier: Arc<Barrier>| pool.spawn(async move { _ = barrier.wait() });
    let tasks: Vec<_> = std::iter::repeat_n(barrier, pool.thread_num()).map(meet).collect();
    tasks.into_iter().for_each(block_on);
}

fn is_the_best(paths: &mut Pathfinder, (unit, goal, route): &Planned) {
    assert_eq!(paths.route(*unit, *goal).as_ref(), Ok(route));
}

/// A group's field knows nothing of units or points, and is followed wherever they allow.
fn begins_the_best(paths: &mut Pathfinder, (unit, goal, route): &Planned) {
    assert_eq!(paths.follow(*unit, route.places()).as_ref(), Ok(route));
    let begins = |search| {
        let best = paths.route(search, *goal).unwrap();
        best.tiles().take(route.steps().len()).eq(route.tiles())
    };
    let search = Search::unit(*unit);
    assert!([search.ignoring_units().with_points(None), search].into_iter().any(begins));
}

#[test]
fn most_of_a_burst_is_searched_for_between_frames() {
    let mut burst = Burst::new(0);
    burst.send_apart();
    let [ticks, queries] = burst.plan(|_, _| {}, is_the_best);
    assert!(ticks * 3 < queries, "{ticks} {queries}");
}

#[test]
fn each_order_gets_the_best_route_of_its_own_tick() {
    for seed in 1..3 {
        let mut burst = Burst::new(seed);
        burst.send_apart();
        burst.plan(Burst::meddle, is_the_best);
    }
}

#[test]
fn so_does_each_of_a_group() {
    let mut burst = Burst::new(4);
    let (units, goal) = (burst.unplanned.clone(), burst.tile());
    burst.game.trigger(MoveGroup::new(units, goal));
    burst.plan(Burst::meddle, begins_the_best);
}
