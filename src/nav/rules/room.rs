//! Whether a unit that makes way has room to, so that no route counts on one that is boxed in.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    agent_graph::AgentGraph,
    crowd::Crowd,
    search::{Others, Search},
};
use crate::{
    model::Place,
    nav::search::{Cell, Graph},
};

/// A unit that can go to so many tiles is taken to have room.
const ENOUGH: usize = 64;
/// So is one with so many others round it that make way.
const ENOUGH_FRIENDS: usize = 16;

impl AgentGraph<'_> {
    /// Whether an idle unit could get off one of its tiles by its own rules, to let the mover by.
    pub(super) fn has_room_for(&self, unit: Entity, tile: Place) -> bool {
        let Crowd { world, alliances, ref mover, viewer, .. } = self.crowd;
        let search = Search::unit(unit).unpaid().ignoring(mover.as_slice()).among(Others::Yielding);
        let search = viewer.map_or(search, |side| search.seen_by(side));
        let Ok(its) = AgentGraph::new(world, alliances, &search) else { return false };
        if self.mover.footprint.is_big() || its.mover.footprint.is_big() {
            its.can_stand_clear(tile, self)
        } else {
            its.has_a_passing_place(self)
        }
    }

    /// The exits of a cell that are free, or whose holders can move on to a tile that is.
    fn clearable_exits(&self, from: Cell) -> SmallVec<[Cell; 8]> {
        let mut exits = self.exits(from);
        let beyond = |cell| self.exits(cell).into_iter().filter(|&next| next != from);
        exits.retain(|&mut exit| finds(exit, ENOUGH_FRIENDS, beyond, |cell| self.may_stop(cell)));
        exits
    }

    /// Whether the unit can get off one of its tiles, to somewhere that the mover can get past it.
    fn can_stand_clear(&self, tile: Place, mover: &AgentGraph) -> bool {
        finds(
            self.origin,
            ENOUGH,
            |cell| self.clearable_exits(cell),
            |cell| {
                let body: Vec<_> = self.places_under(cell).collect();
                !body.contains(&tile) && mover.can_get_past(&body)
            },
        )
    }

    /// Whether the unit can get to a fork, or to ground that the mover cannot use. A mover with points
    /// would have to pay for backing off to a fork, so for it one must lie ahead.
    fn has_a_passing_place(&self, mover: &AgentGraph) -> bool {
        let is_off_the_way = |cell| {
            let cell = mover.cell(self.place(cell));
            cell.is_none_or(|cell| mover.check_ground(mover.find(cell)).is_err())
        };
        let is_a_fork =
            |exits: &[Cell]| exits.len() > 2 || exits.iter().copied().any(is_off_the_way);
        let exits = self.clearable_exits(self.origin);
        if is_a_fork(&exits) {
            return true;
        } else if mover.budget.is_none() {
            let exits = |cell| self.clearable_exits(cell);
            return finds(self.origin, ENOUGH, exits, |cell| is_a_fork(&exits(cell)));
        }
        let start = mover.place(mover.origin);
        let [Some(&a), Some(&b)] = [exits.first(), exits.get(1)] else { return false };
        let [a, b] = [a, b]
            .map(|first| passage([self.origin, first], ENOUGH, |cell| self.clearable_exits(cell)));
        let has_the_mover = |cells: &[Cell]| cells.iter().any(|&cell| self.place(cell) == start);
        [(&a, &b), (&b, &a)]
            .iter()
            .any(|(behind, ahead)| ahead.1 && (behind.1 || has_the_mover(&behind.0)))
    }

    /// Whether the mover could walk by a unit on these tiles. In a dead end, it could only walk up to it.
    fn can_get_past(&self, body: &[Place]) -> bool {
        let Some(floor) = body.first().and_then(|tile| self.floor(tile.board)) else {
            return true;
        };
        let topology = &*floor.topology;
        let body: Vec<_> = body.iter().filter_map(|place| floor.grid.cell(place.tile)).collect();
        // Where the mover would stand to cover any of some cells.
        let stands_over = |cells: &[Cell]| {
            let offsets = self.mover.footprint.offsets();
            let anchors = cells.iter().flat_map(|&cell| {
                offsets.clone().filter_map(move |offset| topology.shifted(cell, -offset))
            });
            let mut anchors: Vec<_> =
                anchors.filter(|&at| self.check_ground((floor, at)).is_ok()).collect();
            anchors.sort_unstable();
            anchors.dedup();
            anchors
        };
        let links =
            body.iter().flat_map(|&cell| topology.around(cell).iter().map(move |it| (cell, it)));
        let rim: Vec<_> =
            links.filter_map(|(cell, link)| topology.shifted(cell, link.offset)).collect();
        let (closed, mut ring) = (stands_over(&body), stands_over(&rim));
        ring.retain(|cell| !closed.contains(cell));

        let steps = |cell| {
            topology.steps(cell).iter().filter_map(move |it| topology.shifted(cell, it.offset))
        };
        let along_the_ring = |cell| steps(cell).filter(|next| ring.contains(next));
        let is_an_entrance = |&cell: &Cell| steps(cell).any(|next| closed.contains(&next));
        match Vec::from_iter(ring.iter().copied().filter(is_an_entrance))[..] {
            [] => true,
            [only] => along_the_ring(only).count() > 1,
            [first, ref others @ ..] => others
                .iter()
                .all(|&other| finds(first, usize::MAX, along_the_ring, |it| it == other)),
        }
    }
}

/// Whether a breadth-first search meets a target, or gets past so many cells.
fn finds<I: IntoIterator<Item = Cell>>(
    start: Cell,
    most: usize,
    neighbors: impl Fn(Cell) -> I,
    is_target: impl Fn(Cell) -> bool,
) -> bool {
    let mut reached = SmallVec::<[_; 16]>::from_elem(start, 1);
    for index in 0..most {
        let Some(&cell) = reached.get(index) else { return false };
        if is_target(cell) {
            break;
        }
        for next in neighbors(cell) {
            if !reached.contains(&next) {
                reached.push(next);
            }
        }
    }
    true
}

/// The cells of a passage one tile wide that a step enters, and whether it leads to a fork or past so
/// many cells.
pub fn passage(
    [mut from, mut at]: [Cell; 2],
    most: usize,
    exits: impl Fn(Cell) -> SmallVec<[Cell; 8]>,
) -> (Vec<Cell>, bool) {
    let mut cells = vec![at];
    while cells.len() < most {
        let mut exits = exits(at);
        exits.retain(|exit| *exit != from);
        let [only] = exits[..] else { return (cells, !exits.is_empty()) };
        (from, at) = (at, only);
        cells.push(at);
    }
    (cells, true)
}
