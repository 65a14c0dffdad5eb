//! The search, with no ECS in it.
//!
//! Routes, ranges and fields are one loop, [`Wave::spread`], with a different origin, flow, bound
//! and stop. All that it knows of a game's rules is [`Ground`].

mod bound;
mod cost;
mod descent;
mod field;
mod frontier;
mod path_map;
mod shape;
mod table;
mod topology;
mod wave;

pub use cost::{Cost, CostError};
pub use descent::Stride;
pub use field::{Distances, Slope};
pub use shape::{Shape, Stagger};
pub use table::TileTable;
pub use topology::{Cell, Hop, Topology};
pub use wave::Halt;

use bound::Bound;
use descent::descend;
use frontier::Frontier;
use path_map::PathMap;
use topology::{Direction, Link, Moves};
use wave::{Flow, Spread, Wave};

/// A map as one walker finds it.
pub trait Ground {
    fn topology(&self) -> &Topology;

    /// Whether a walker could be standing on a cell. The margin is never open.
    fn is_open(&self, cell: Cell) -> bool;

    /// What a step costs, or nothing if it is forbidden.
    ///
    /// The wave skips the neighbours of the tile that it came from. That is exact because a
    /// straight step's price depends only on the tile entered, and a diagonal is never cheaper.
    fn price(&self, hop: Hop) -> Option<Cost>;

    fn cheapest(&self) -> Cheapest;
}

/// The least that a step costs anywhere on a map. A diagonal is one to two straight steps.
#[derive(Clone, Copy)]
pub struct Cheapest {
    pub straight: Cost,
    pub diagonal: Cost,
}

/// How a route search finds its way. The route is the same either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Guidance {
    #[default]
    Bounded,
    Plain,
}

/// Answers queries. Once warm, it allocates only their results.
#[derive(Default)]
pub struct Searcher {
    wave: Wave,
    trail: Vec<Stride>,
}

impl Searcher {
    /// The preferred cheapest route, with both its ends.
    pub fn route(
        &mut self,
        ground: &impl Ground,
        [start, goal]: [Cell; 2],
        limit: Cost,
        guidance: Guidance,
    ) -> Result<&[Stride], Halt> {
        let topology = ground.topology();
        let bound = match guidance {
            Guidance::Bounded => Bound::grid_distance(ground, start),
            Guidance::Plain => Bound::ZERO,
        };
        // From the goal, so that the walk from the start knows what lies ahead of each step.
        self.wave.begin(topology, goal, bound);
        let spread =
            Spread { flow: Flow::Inward { start: Some(start) }, bound, target: Some(start), limit };
        let total = match self.wave.spread(ground, spread) {
            Halt::Reached(total) => total,
            halt => return Err(halt),
        };

        let map = &mut self.wave.map;
        map.walk(start);
        descend(topology, [start, goal], &mut self.trail, |from, link| {
            let hop = link.hop(from.cell);
            let price = ground.price(hop)?;
            let least_left = match map.claimed(hop.to) {
                Some(arrival) => arrival.cost(),
                // The wave would have claimed it, had its cost plus its bound been below the total.
                None => total - bound.at(topology.site(hop.to).point),
            };
            (from.spent + price + least_left <= total && map.walk(hop.to)).then_some(price)
        });
        Ok(&self.trail)
    }

    /// The cost of each tile that is within `limit` of `start`.
    pub fn range(
        &mut self,
        ground: &impl Ground,
        start: Cell,
        limit: Cost,
    ) -> (TileTable<Cost>, Halt) {
        let topology = ground.topology();
        self.wave.begin(topology, start, Bound::ZERO);
        let spread = Spread { flow: Flow::Outward, bound: Bound::ZERO, target: None, limit };
        let halt = self.wave.spread(ground, spread);
        let claims = self.wave.map.claims().map(|(cell, arrival)| (topology.tile(cell), arrival));
        (TileTable::new(claims, |arrival| arrival.cost()), halt)
    }

    /// The distance to `goal` from each tile that is within `limit` and no further than `until`.
    pub fn field(
        &mut self,
        ground: &impl Ground,
        goal: Cell,
        limit: Cost,
        until: Option<Cell>,
    ) -> (Distances, Halt) {
        self.wave.begin(ground.topology(), goal, Bound::ZERO);
        let mut spread = Spread {
            flow: Flow::Inward { start: until },
            bound: Bound::ZERO,
            target: until,
            limit,
        };
        let halt = loop {
            match self.wave.spread(ground, spread) {
                // Tiles at the same distance can lie on the preferred route, if some are free.
                Halt::Reached(distance) => spread.limit = distance,
                halt => break halt,
            }
        };
        (Distances::new(ground, &self.wave.map, goal), halt)
    }

    /// How many tiles the last search looked at.
    pub fn tiles_touched(&self) -> usize {
        self.wave.map.touched()
    }
}
