//! Thin walls, doors and ledges.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::obstacle::Obstacle;
use crate::{
    model::{Cost, Crossing, Footprint},
    nav::{
        grid::{EdgeEnd, Floor},
        search::{Cell, Hop},
    },
};

/// Closed doors, each with what it costs to open.
pub type Doors = SmallVec<[(Entity, Cost); 1]>;

impl Floor<'_> {
    /// The closed doors that a unit opens in a step, unless a barrier stops it.
    ///
    /// Only the tiles of a big unit that break new ground cross anything, but no barrier may end up
    /// inside it.
    pub fn doors(&self, hop: Hop, footprint: Footprint) -> Result<Doors, Obstacle> {
        let mut doors = Doors::new();
        if self.edges.is_none_or(|edges| edges.barriers.is_empty()) {
            return Ok(doors);
        }
        let stride = self.topology.offset(hop.from, hop.to);
        for offset in footprint.offsets().filter(|&offset| !footprint.covers(offset + stride)) {
            let hop = self.shifted(hop, offset);
            match hop.sides {
                None => self.cross(hop.from, hop.to, &mut doors)?,
                Some(sides) => {
                    for side in sides {
                        self.check_clear(hop.from, side).and(self.check_clear(side, hop.to))?;
                    }
                }
            }
            for way in IVec2::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                if way != -stride && footprint.covers(offset + way) {
                    let inside = self.topology.shifted(hop.to, way).ok_or(Obstacle::Terrain)?;
                    self.check_clear(hop.to, inside).and(self.check_clear(inside, hop.to))?;
                }
            }
        }
        Ok(doors)
    }

    /// The same step, as taken by another tile of a big unit. Off the map, it leads into a wall.
    #[inline(always)]
    pub fn shifted(&self, hop: Hop, offset: IVec2) -> Hop {
        if offset == IVec2::ZERO {
            return hop;
        }
        hop.map(|cell| self.topology.shifted(cell, offset).unwrap_or_default())
    }

    fn check_clear(&self, from: Cell, to: Cell) -> Result<(), Obstacle> {
        let mut doors = Doors::new();
        self.cross(from, to, &mut doors)?;
        if doors.is_empty() { Ok(()) } else { Err(Obstacle::Terrain) }
    }

    fn cross(&self, from: Cell, to: Cell, doors: &mut Doors) -> Result<(), Obstacle> {
        let ends = self.edges.and_then(|edges| edges.barriers.get(self.place(from).tile));
        let lies_between = |end: &&EdgeEnd| {
            end.other == self.place(to) && !self.is_fogged(from) && !self.is_fogged(to)
        };
        for end in ends.into_iter().flatten().filter(lies_between) {
            match end.crossing {
                Crossing::Wall | Crossing::LockedDoor => return Err(Obstacle::Terrain),
                Crossing::Ledge if !end.is_first => return Err(Obstacle::Terrain),
                Crossing::ClosedDoor(cost) => doors.push((end.entity, cost)),
                _ => {}
            }
        }
        Ok(())
    }
}
