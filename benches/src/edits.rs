//! Edit one tile, then route: 1,000 edits that raise costs, lower them, and shut and open doors.

use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;
use cpu_time::ProcessTime;
use fastrand::Rng;

use crate::{
    Setup,
    maps::Moves,
    ours::{Ours, pairs},
    peers::{self, Northstar},
    timing::{header, versus},
};

const EDITS: usize = 1000;
/// A frame runs after this many, so that tables are built again when they need to be.
const EDITS_PER_FRAME: usize = 10;

/// The microseconds of processor time for each edit, over all threads.
fn per_edit(work: impl FnOnce()) -> f64 {
    let began = ProcessTime::now();
    work();
    began.elapsed().as_secs_f64() * 1e6 / EDITS as f64
}

pub fn report(setup: &Setup) {
    header(&["map, moves", "ours, µs", "northstar"]);
    for map in &setup.maps {
        for moves in map.modes().into_iter().filter(|&moves| moves != Moves::Hex) {
            let mut ours = Ours::new(map, moves);
            let (tiles, _) = ours.mainland(map);
            let pairs = pairs(&tiles, &tiles);
            let mut rng = Rng::with_seed(3);
            let all: Vec<_> = map
                .text
                .tiles()
                .map(|(tile, _)| tile)
                .filter(|tile| !pairs.as_flattened().contains(tile))
                .collect();
            let edits = pairs.iter().cycle().map(|&pair| {
                (all[rng.usize(..all.len())], rng.choice([0, 1, 1, 2, 3, 6]).unwrap(), pair)
            });
            let edits: Vec<_> = edits.take(EDITS).collect();
            let storage = ours.app.world().get::<TileStorage>(ours.board).unwrap().clone();
            ours.warm_up();

            let mut costs = Vec::new();
            let our_time = per_edit(|| {
                for frame in edits.chunks(EDITS_PER_FRAME) {
                    for &(tile, cost, pair) in frame {
                        let terrain =
                            if cost == 0 { Terrain::IMPASSABLE } else { Terrain::new(cost.into()) };
                        ours.app
                            .world_mut()
                            .entity_mut(storage.get(&tile).unwrap())
                            .insert(terrain);
                        costs.push(ours.router()(pair));
                    }
                    ours.app.update();
                }
                ours.warm_up();
            });
            let mut edited = map.clone();
            for (&(tile, cost, pair), found) in edits.iter().zip(costs) {
                edited.costs[map.node(tile) as usize] = cost;
                assert_eq!(found, peers::astar(&edited, moves, pair));
            }

            let mut northstar = Northstar::new(map, moves).unwrap();
            let their_time = per_edit(|| {
                for &(tile, cost, pair) in &edits {
                    northstar.set(tile, cost);
                    northstar.build();
                    std::hint::black_box(northstar.route(pair));
                }
            });
            println!(
                "| {}, {} | {our_time:.0} | {} |",
                map.name,
                moves.name(),
                versus(their_time, our_time)
            );
        }
    }
}
