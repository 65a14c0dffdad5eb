//! The walls, doors, ledges and portals of one board.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use crate::{
    model::{Crossing, Place},
    nav::storage::PagedMap,
};

/// An edge, seen from one of its tiles.
#[derive(Clone, Copy)]
pub struct EdgeEnd {
    pub entity: Entity,
    pub other: Place,
    pub is_first: bool,
    pub crossing: Crossing,
}

#[derive(Clone, Default)]
pub struct BoardEdges {
    pub barriers: PagedMap<TilePos, Vec<EdgeEnd>>,
    /// In the order of the tiles that they lead to, and then of their spawning.
    pub portals: PagedMap<TilePos, Vec<EdgeEnd>>,
    /// The boards that portals lead to, with how many do.
    pub linked: Vec<(Entity, usize)>,
}

impl BoardEdges {
    pub fn is_empty(&self) -> bool {
        self.barriers.is_empty() && self.portals.is_empty()
    }

    pub fn add(&mut self, tile: TilePos, end: EdgeEnd) {
        self.edit(tile, end, |ends| {
            ends.insert(ends.partition_point(|earlier| earlier.other.tile <= end.other.tile), end);
        });
    }

    pub fn remove(&mut self, tile: TilePos, end: EdgeEnd) {
        self.edit(tile, end, |ends| {
            ends.retain(|other| (other.entity, other.is_first) != (end.entity, end.is_first));
        });
    }

    fn edit(&mut self, tile: TilePos, end: EdgeEnd, change: impl FnOnce(&mut Vec<EdgeEnd>)) {
        let list = if end.crossing.is_portal() { &mut self.portals } else { &mut self.barriers };
        let mut ends = list.set(tile, None).unwrap_or_default();
        let before = ends.len();
        change(&mut ends);
        let after = ends.len();
        list.set(tile, (after > 0).then_some(ends));
        if end.crossing.is_portal() {
            match self.linked.iter_mut().find(|(board, _)| *board == end.other.board) {
                Some((_, count)) => *count = *count + after - before,
                None => self.linked.push((end.other.board, after - before)),
            }
            self.linked.retain(|&(_, count)| count > 0);
        }
    }
}
