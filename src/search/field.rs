//! Lee's distance field.

use bevy::platform::collections::HashSet;

use super::{Cell, Cost, Direction, Ground, PathMap, Stride, TileTable, Topology, descend};

/// What a field knows about a tile.
#[derive(Clone, Copy, Debug)]
pub struct Slope {
    pub distance: Cost,
    /// The way that the wave was going when it claimed the tile.
    pub arrival: Option<Direction>,
    /// A bit for each direction that begins a cheapest route.
    downhill: u8,
}

/// Distances to one goal, with all that it takes to walk down them once the map has moved on.
#[derive(Clone, Debug)]
pub struct Distances {
    pub topology: Topology,
    pub slopes: TileTable<Slope>,
    goal: Cell,
}

impl Distances {
    pub fn new(ground: &impl Ground, map: &PathMap, goal: Cell) -> Self {
        let topology = ground.topology();
        let claims = map.claims().map(|claim| (topology.tile(claim.0), claim));
        let slopes = TileTable::new(claims, |(cell, arrival)| {
            let links = topology.site(cell).links().iter();
            let downhill = links.fold(0, |downhill, link| {
                let hop = link.hop(cell);
                let total =
                    map.claimed(hop.to).and_then(|next| Some(next.cost() + ground.price(hop)?));
                downhill | u8::from(total == Some(arrival.cost())) << link.direction.0
            });
            Slope { distance: arrival.cost(), arrival: arrival.direction(), downhill }
        });
        Self { topology: topology.clone(), slopes, goal }
    }

    /// The preferred route from a cell that the field covers.
    pub fn trail(&self, start: Cell) -> Vec<Stride> {
        let slope = |cell| self.slopes.get(self.topology.tile(cell));
        let mut trail = Vec::new();
        let mut tried = HashSet::from([start]);
        descend(&self.topology, [start, self.goal], &mut trail, |from, link| {
            let to = link.hop(from.cell).to;
            let here = slope(from.cell)?;
            let leads_on = here.downhill & 1 << link.direction.0 != 0 && tried.insert(to);
            leads_on.then_some(here.distance - slope(to)?.distance)
        });
        trail
    }
}
