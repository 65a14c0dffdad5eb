//! The weighted frontier loop, which every query runs.

use super::{Bound, Cell, Cost, Frontier, Ground, Hop, PathMap, Topology};

/// Whether the wave goes the way that the walker will.
#[derive(Clone, Copy)]
pub enum Flow {
    /// From the walker outwards.
    Outward,
    /// From the goal, against the walker's steps. A wall is left out, unless it is `start`: a unit
    /// may walk out of one.
    Inward { start: Option<Cell> },
}

impl Flow {
    /// What the walker pays for the step that the wave takes as `hop`.
    #[inline(always)]
    fn price(self, ground: &impl Ground, hop: Hop) -> Option<Cost> {
        match self {
            Self::Outward => ground.price(hop),
            Self::Inward { start } if ground.is_open(hop.to) || start == Some(hop.to) => {
                ground.price(hop.reversed())
            }
            Self::Inward { .. } => None,
        }
    }
}

/// Why a wave stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It claimed its target, at this cost.
    Reached(Cost),
    /// All that is left costs more than the limit.
    Limit,
    /// Nothing is left.
    Exhausted,
}

/// How a wave spreads and where it stops.
#[derive(Clone, Copy)]
pub struct Spread {
    pub flow: Flow,
    pub bound: Bound,
    pub target: Option<Cell>,
    pub limit: Cost,
}

/// The working memory of a search, kept from one to the next.
#[derive(Default)]
pub struct Wave {
    frontier: Frontier,
    pub map: PathMap,
}

impl Wave {
    pub fn begin(&mut self, topology: &Topology, origin: Cell, bound: Bound) {
        self.frontier.clear();
        self.map.reset(topology.cell_count());
        self.map.offer(origin, Cost::ZERO, None);
        self.frontier.push(bound.at(topology.site(origin).point), origin);
    }

    /// Claims cells in order of cost plus bound. After [`Halt::Reached`] it can be resumed.
    #[inline(always)]
    pub fn spread(&mut self, ground: &impl Ground, spread: Spread) -> Halt {
        let Spread { flow, bound, target, limit } = spread;
        let topology = ground.topology();
        while let Some((key, cell)) = self.frontier.pop() {
            if key > limit && self.map.claimed(cell).is_none() {
                return Halt::Limit;
            }
            let Some(arrival) = self.map.claim(cell) else {
                continue;
            };
            let site = topology.site(cell);
            // Safe while a price depends only on the tile entered: see `Ground::price`.
            let links = arrival.direction().map_or(site.links(), |way| site.ahead(way));
            for link in links {
                let hop = link.hop(cell);
                let Some(price) = flow.price(ground, hop) else {
                    continue;
                };
                let cost = Cost(arrival.cost().0 + price.0);
                if self.map.offer(hop.to, cost, Some(link.direction)) {
                    let key = Cost(cost.0 + bound.at(site.point + link.offset).0);
                    self.frontier.push(key, hop.to);
                }
            }
            if target == Some(cell) {
                return Halt::Reached(arrival.cost());
            }
        }
        Halt::Exhausted
    }
}
