//! Choosing one route among equally cheap ones.

use std::cmp::Reverse;

use super::{Cell, Cost, Direction, Link, Topology};

/// A tile on the route.
#[derive(Clone, Copy)]
pub struct Stride {
    pub cell: Cell,
    /// The cost from the start to here.
    pub spent: Cost,
    heading: Option<Direction>,
    /// A bit for each direction already tried from here.
    tried: u8,
}

/// Fills `trail` with the preferred route from `start` to `goal`, both included.
///
/// At each tile the route keeps its heading, else steps most directly towards the goal, else takes
/// the first direction clockwise from north. That depends only on the map, never on the order in
/// which a wave happened to claim it.
///
/// `take` gives the price of a step that may lie on a cheapest route and leads to a tile not yet
/// tried. Where such a step leads nowhere, as on a plateau of free tiles, the walk backs up.
pub fn descend(
    topology: &Topology,
    [start, goal]: [Cell; 2],
    trail: &mut Vec<Stride>,
    mut take: impl FnMut(&Stride, &Link) -> Option<Cost>,
) {
    let goal_point = topology.site(goal).point;
    let stride = |cell, spent, heading| Stride { cell, spent, heading, tried: 0 };
    trail.clear();
    trail.push(stride(start, Cost::ZERO, None));
    while let Some(here) = trail.last_mut().filter(|here| here.cell != goal) {
        let site = topology.site(here.cell);
        let untried = |link: &&Link| here.tried & 1 << link.direction.0 == 0;
        let straight_on = here.heading.map(|way| &site.links()[usize::from(way.0)]);
        let preferred = straight_on.filter(untried).or_else(|| {
            let directness =
                |link: &Link| topology.shape().directness(link.offset, goal_point - site.point);
            site.links().iter().filter(untried).min_by_key(|link| Reverse(directness(link)))
        });
        let Some(link) = preferred else {
            trail.pop();
            continue;
        };
        here.tried |= 1 << link.direction.0;
        if let Some(price) = take(here, link) {
            let next = stride(link.hop(here.cell).to, here.spent + price, Some(link.direction));
            trail.push(next);
        }
    }
}
