//! A route of several turns among 100 units, half of them enemies with zones of control.

use bevy::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{
    Setup,
    maps::{Map, Moves, Node, STRAIGHT},
    ours::{Ours, Pair, pairs, parts},
    peers::specialized,
    timing::{header, time, versus},
};

const POINTS: u32 = 12;

#[derive(Clone, Copy, Default)]
struct Marks {
    ally: bool,
    enemy: bool,
    zone: bool,
}

pub fn report(setup: &Setup) {
    header(&["map, moves", "ours, µs", "astar on (tile, points left)"]);
    // On larger maps, or with √2 in the points, the peer's states take minutes a route.
    for map in setup.maps.iter().filter(|map| map.text.size().count() <= 128 * 128) {
        for moves in map.modes().into_iter().filter(|&moves| moves != Moves::Eight) {
            let mut ours = Ours::new(map, moves);
            let (tiles, _) = ours.mainland(map);
            let (taken, free) = tiles.split_at(100);
            let mut marks = vec![Marks::default(); map.costs.len()];
            let zone = ZoneOfControl { shape: Adjacency::Edges, ..default() };
            let mut unit = Entity::PLACEHOLDER;
            for (side, &tile) in [1, 0].into_iter().cycle().zip(taken) {
                let rules = (Side(side), zone, PassesAllies, MovementPoints::new(POINTS));
                unit = ours.app.world_mut().spawn((UnitOf(ours.board), OnTile(tile), rules)).id();
                let node = map.node(tile);
                (marks[node as usize].ally, marks[node as usize].enemy) = (side == 0, side == 1);
                map.steps(moves, node).for_each(|(next, _)| marks[next as usize].zone |= side == 1);
            }
            // The last is the mover, which does not block itself.
            marks[map.node(taken[99]) as usize].ally = false;
            ours.warm_up();

            let pairs = pairs(free, free);
            let mut paths = ours.paths();
            let (our_time, arrivals) = time(&pairs, |[from, to]| {
                let route = paths.route(Search::unit(unit).at(from), to).ok()?;
                Some(route.turns() * POINTS * STRAIGHT - parts(route.points_left()?))
            });
            let (their_time, exact) = time(&pairs, |pair| journey(map, moves, &marks, pair));
            assert_eq!(arrivals, exact);
            println!(
                "| {}, {} | {our_time:.1} | {} |",
                map.name,
                moves.name(),
                versus(their_time, our_time)
            );
        }
    }
}

/// The points spent or lost on the way. `astar` does not tell a node its cost, so the points left
/// have to be part of the node.
fn journey(map: &Map, moves: Moves, marks: &[Marks], [from, to]: Pair) -> Option<u32> {
    const FULL: u32 = POINTS * STRAIGHT;
    let take = |left: u32, waits: bool, (next, price): (Node, u32)| {
        let after = if waits { FULL } else { left }
            .checked_sub(price)
            .filter(|_| !marks[next as usize].enemy)?;
        let after = if marks[next as usize].zone { 0 } else { after };
        Some(((next, after), left + if waits { FULL } else { 0 } - after))
    };
    let goal = map.node(to);
    let found = specialized!(
        moves,
        pathfinding::prelude::astar(
            &(map.node(from), FULL),
            |&(node, left)| map.steps(moves(), node).flat_map(move |step| {
                let now = take(left, false, step);
                let worth_waiting =
                    !marks[node as usize].ally && (now.is_none() || marks[step.0 as usize].ally);
                now.into_iter().chain(take(left, true, step).filter(|_| worth_waiting))
            }),
            |&(node, _)| map.distance(moves(), map.tile(node), to),
            |&(node, _)| node == goal,
        )
    );
    Some(found?.1)
}
