//! Move ranges and whole distance fields.

use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;
use pathfinding::prelude::{dijkstra_all, dijkstra_reach};

use crate::{
    Setup,
    maps::{Map, Moves, STRAIGHT, axial},
    ours::{Ours, parts},
    peers::specialized,
    timing::{header, time, versus},
};

/// The number of tiles and the sum of their costs.
fn summary(costs: impl Iterator<Item = u32>) -> (usize, u64) {
    costs.fold((0, 0), |(count, sum), cost| (count + 1, sum + u64::from(cost)))
}

pub fn report_ranges(setup: &Setup) {
    header(&["map, moves", "tiles", "ours, µs", "dijkstra_reach", "hexx"]);
    for (map, moves) in
        setup.maps.iter().flat_map(|map| map.modes().into_iter().map(move |moves| (map, moves)))
    {
        let mut ours = Ours::new(map, moves);
        let (board, starts) = (ours.board, ours.mainland(map).0[..200].to_vec());
        let mut paths = ours.paths();
        let mut range = |start, points: u32| {
            paths.range(Search::on(board, start).with_points(MovementPoints::new(points))).unwrap()
        };
        for wanted in [50, 500] {
            let mut mean = |points| {
                starts.iter().map(|&start| range(start, points).iter().len()).sum::<usize>()
                    / starts.len()
            };
            let Some((points, tiles)) = (1..99)
                .map(|points| (points, mean(points)))
                .find(|&(_, tiles)| tiles * 10 >= wanted * 9)
            else {
                continue;
            };
            let reach = |start| -> Vec<_> {
                specialized!(
                    moves,
                    dijkstra_reach(&map.node(start), |&node| map.steps(moves(), node))
                        .take_while(|item| item.total_cost <= points * STRAIGHT)
                        .map(|item| (item.node, item.total_cost))
                        .collect()
                )
            };
            for &start in &starts {
                let costs = range(start, points);
                assert_eq!(
                    summary(costs.iter().map(|(_, cost)| parts(cost))),
                    summary(reach(start).iter().map(|tile| tile.1))
                );
            }
            let (our_time, our_sizes) = time(&starts, |start| range(start, points).iter().len());
            let their_time = time(&starts, |start| reach(start).len()).0;
            let hexx = (moves == Moves::Hex).then(|| {
                let (their_time, sizes) = time(&starts, |start| hexx_range(map, start, points));
                assert_eq!(sizes, our_sizes);
                versus(their_time, our_time)
            });
            println!(
                "| {}, {} | {tiles} | {our_time:.2} | {} | {} |",
                map.name,
                moves.name(),
                versus(their_time, our_time),
                hexx.unwrap_or("-".into())
            );
        }
    }
}

fn hexx_range(map: &Map, start: TilePos, points: u32) -> usize {
    let extra_cost = |hex: hexx::Hex| {
        let tile = TilePos::from_i32_pair(hex.x, hex.y + (hex.x + 1) / 2, &map.text.size())?;
        u32::from(map.costs[map.node(tile) as usize]).checked_sub(1)
    };
    hexx::algorithms::field_of_movement(axial(start), points, extra_cost).len()
}

pub fn report_fields(setup: &Setup) {
    header(&["map, moves", "ours, µs", "dijkstra_all"]);
    for (map, moves) in
        setup.maps.iter().flat_map(|map| map.modes().into_iter().map(move |moves| (map, moves)))
    {
        let mut ours = Ours::new(map, moves);
        let (board, goals) = (ours.board, ours.mainland(map).0[..5].to_vec());
        let mut paths = ours.paths();
        let mut field = |goal| paths.field(Search::on(board, goal)).unwrap();
        let all = |goal| {
            // The wave runs against the walker, who pays for the tile that the wave leaves.
            let reversed = |node: u32, (next, price): (u32, u32)| {
                (
                    next,
                    price / u32::from(map.costs[next as usize])
                        * u32::from(map.costs[node as usize]),
                )
            };
            specialized!(
                moves,
                dijkstra_all(&map.node(goal), |&node| map
                    .steps(moves(), node)
                    .map(move |step| reversed(node, step)))
            )
        };
        for &goal in &goals {
            let theirs = all(goal).into_values().map(|(_, cost)| cost).chain([0]);
            assert_eq!(summary(field(goal).iter().map(|(_, cost)| parts(cost))), summary(theirs));
        }
        let our_time = time(&goals, |goal| field(goal).distance(goal)).0;
        let their_time = time(&goals, |goal| all(goal).len()).0;
        println!(
            "| {}, {} | {our_time:.0} | {} |",
            map.name,
            moves.name(),
            versus(their_time, our_time)
        );
    }
}
