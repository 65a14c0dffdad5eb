//! A seeded brawl of orders and edits, which must come out the same however it is run.

use std::{collections::HashMap, time::Duration};

use bevy::{ecs::schedule::MultiThreadedExecutor, time::TimeUpdateStrategy};
use fastrand::Rng;

use crate::game::*;

const UNITS: usize = 8;
const BUSY: Duration = Duration::from_secs(12);

#[derive(Clone, Copy)]
struct Run {
    frame: Duration,
    spawn_backwards: bool,
    extra_queries: bool,
    threads: bool,
}

#[derive(Resource, Default)]
struct OrdersGiven(usize);

/// The log, with each unit as its index.
fn brawl(seed: u64, run: Run) -> Vec<String> {
    let mut game = Game::new(&["..2...#.", ".#..3...", "....#..0"].repeat(2).join(" / "));
    let mut units = [Entity::PLACEHOLDER; UNITS];
    for turn in 0..UNITS {
        let index = if run.spawn_backwards { UNITS - 1 - turn } else { turn };
        units[index] = game.unit_at(TilePos::new(index as u32 / 6 * 3, index as u32 % 6));
        game.insert(units[index], Speed(4.0 + (index % 3) as f32));
    }
    let board = game.board;
    let mut rng = Rng::with_seed(seed);
    let play = move |time: Res<Time>,
                     map: BoardGeometry,
                     mut given: ResMut<OrdersGiven>,
                     mut commands: Commands| {
        let (entity, tile) = (units[rng.usize(..UNITS)], TilePos::new(rng.u32(..8), rng.u32(..6)));
        match rng.u32(..40) {
            _ if time.elapsed() > BUSY => {}
            0..6 => {
                given.0 += 1;
                commands.trigger(MoveTo::new(entity, tile));
            }
            6 => commands.trigger(CancelMove { entity }),
            7 => {
                let terrain =
                    rng.choice([Terrain::IMPASSABLE, Terrain::new(1), Terrain::new(2)]).unwrap();
                commands.entity(map.tile_entity(Place::new(board, tile)).unwrap()).insert(terrain);
            }
            _ => {}
        }
    };
    game.init_resource::<OrdersGiven>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(run.frame))
        .add_systems(
            FixedUpdate,
            (play.before(MovementSystems::Sync), no_tile_is_shared.after(MovementSystems::Step)),
        )
        .add_observer(no_wall_is_entered);
    if run.threads {
        game.edit_schedule(FixedUpdate, |schedule| {
            _ = schedule.set_executor(MultiThreadedExecutor::new())
        });
    }
    if run.extra_queries {
        game.trigger(Select { entity: units[0] });
        let mut rng = Rng::with_seed(0);
        game.add_systems(Update, move |mut paths: Pathfinder, mut hovered: ResMut<HoveredTile>| {
            let tile = TilePos::new(rng.u32(..8), rng.u32(..6));
            hovered.0 = Some(Place::new(board, tile));
            let _ = (paths.route(units[rng.usize(..UNITS)], tile), paths.range(units[1]));
        });
    }
    while game.world().resource::<Time>().elapsed() < BUSY {
        game.update();
    }
    game.settle();

    let endings: usize = units.iter().map(|&unit| game.outcomes(unit).len()).sum();
    assert_eq!(endings, game.world().resource::<OrdersGiven>().0);
    let index = |unit| units.iter().position(|&other| other == unit).unwrap();
    let line = |&(unit, event, time): &(Entity, Logged, Duration)| match event {
        Logged::Ended(MoveOutcome::Blocked(Blocker::Unit(by))) => {
            format!("{time:?} {} blocked by {}", index(unit), index(by))
        }
        _ => format!("{time:?} {} {event:?}", index(unit)),
    };
    game.world().resource::<Log>().0.iter().map(line).collect()
}

fn no_tile_is_shared(units: Query<(Entity, &OnTile)>) {
    let mut standing = HashMap::new();
    assert!(units.iter().all(|(unit, on)| standing.insert(on.0, unit).is_none()));
}

fn no_wall_is_entered(entered: On<TileEntered>, map: BoardGeometry, terrain: Query<&Terrain>) {
    assert_ne!(terrain.get(map.tile_entity(entered.at).unwrap()), Ok(&Terrain::IMPASSABLE));
}

#[test]
fn the_same_orders_give_the_same_steps() {
    let plain = Run {
        frame: Duration::from_secs(1) / 64,
        spawn_backwards: false,
        extra_queries: false,
        threads: false,
    };
    for seed in 0..3 {
        let expected = brawl(seed, plain);
        assert!(expected.iter().any(|line| line.contains("blocked by")) && expected.len() > 300);
        for run in [
            Run { frame: Duration::from_secs(1) / 5, ..plain },
            Run { frame: Duration::from_secs(1) / 144, ..plain },
            Run { spawn_backwards: true, ..plain },
            Run { extra_queries: true, ..plain },
            Run { threads: true, ..plain },
        ] {
            assert_eq!(brawl(seed, run), expected);
        }
    }
}
