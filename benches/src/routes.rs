//! One route, between random connected tiles.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use crate::{
    Setup,
    maps::{DIAGONAL, Map, Moves, STRAIGHT},
    ours::{Ours, Pair, pairs},
    peers::{self, Northstar},
    timing::{header, once, time, versus},
};

/// Past this many open tiles, `fast_paths` takes more than two minutes to set up.
const FAST_PATHS_LIMIT: usize = 300_000;

pub fn report(setup: &Setup) {
    header(&[
        "map, moves",
        "ours, µs",
        "set-up",
        "before index",
        "cut off",
        "pathfinding",
        "northstar, excess cost",
        "fast_paths, set-up",
    ]);
    for map in &setup.maps {
        for moves in map.modes() {
            let mut ours = Ours::new(map, moves);
            let (mainland, islands) = ours.mainland(map);
            let (connected, cut_off) = (pairs(&mainland, &mainland), pairs(&islands, &mainland));
            let (theirs, exact) = time(&connected, |pair| peers::astar(map, moves, pair));
            let (cold, costs) = time(&connected, ours.router());
            assert_eq!(costs, exact);
            let set_up = ours.warm_up();
            let (warm, costs) = time(&connected, ours.router());
            assert_eq!(costs, exact);
            let both_ways: Vec<_> = cut_off.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
            let (refusal, costs) = time(&both_ways, ours.router());
            assert!(costs.iter().all(Option::is_none));

            let limit = if setup.quick { 128 * 128 } else { FAST_PATHS_LIMIT };
            let fast_paths = (mainland.len() <= limit).then(|| {
                let (set_up, router) = once(|| peers::fast_paths(map, moves));
                let (theirs, costs) = time(&connected, router);
                assert_eq!(costs, exact);
                format!("{}, {set_up:.1?}", versus(theirs, warm))
            });
            println!(
                "| {}, {} | {warm:.1} | {set_up:.0?} | {cold:.0} ({:.1}x) | {} | {} | {} | {} |",
                map.name,
                moves.name(),
                theirs / cold,
                if islands.is_empty() { "-".into() } else { format!("{refusal:.2}") },
                versus(theirs, warm),
                northstar(map, moves, &connected, &exact, warm).unwrap_or("-".into()),
                fast_paths.unwrap_or("-".into()),
            );
        }
    }
}

fn northstar(
    map: &Map,
    moves: Moves,
    pairs: &[Pair],
    exact: &[Option<u32>],
    ours: f64,
) -> Option<String> {
    let northstar = Northstar::new(map, moves)?;
    let (theirs, paths) = time(pairs, |pair| northstar.route(pair));
    let (mut paid, mut least, mut missed) = (0.0, 0.0, 0);
    for ((&[start, _], path), exact) in pairs.iter().zip(paths).zip(exact) {
        let Some(path) = path else {
            missed += 1;
            continue;
        };
        let mut from = start;
        for to in path.path().iter().map(|at| TilePos::from(at.xy())).skip_while(|&to| to == start)
        {
            let length = if from.x != to.x && from.y != to.y { DIAGONAL } else { STRAIGHT };
            paid += f64::from(length * u32::from(map.costs[map.node(to) as usize]));
            from = to;
        }
        least += f64::from((*exact)?);
    }
    let missed = if missed > 0 { format!(", {missed} not found") } else { String::new() };
    Some(format!("{}, {:+.0}%{missed}", versus(theirs, ours), (paid / least - 1.0) * 100.0))
}
