//! Every good way on from one tile, for a walker that may have to leave its best.

use smallvec::SmallVec;

use super::{Bound, Cell, Cost, Edge, Flow, Ground, Halt, Spread, Stride, Wave, descend};

/// The preferred route among those that begin with one particular step.
pub struct Way {
    /// Without the start. There is at least one.
    pub cells: Vec<Cell>,
    pub first_step: Cost,
    pub cost: Cost,
}

/// The ways from `start` to `goal` that cost no more than `slack` over the best, if that is within
/// `limit`. The bound is on the way from the start.
pub(super) fn find(
    (wave, trail): (&mut Wave, &mut Vec<Stride>),
    ground: &impl Ground,
    [start, goal]: [Cell; 2],
    [limit, slack]: [Cost; 2],
    bound: impl Bound,
) -> Vec<Way> {
    let mut spread = Spread { ground, flow: Flow::Inward, bound };
    wave.begin(ground.cell_count(), goal, Cost::ZERO);
    let Halt::Reached(least) = wave.spread(&mut spread, limit + slack, |cell| cell == start) else {
        return Vec::new();
    };
    let most = least.min(limit) + slack;
    wave.spread(&mut spread, most, |_| false);
    let left = |cell| wave.map.claimed(cell).map_or(Cost::UNLIMITED, |arrival| arrival.cost());

    let mut first_steps = SmallVec::<[Edge; 8]>::new();
    ground.edges(start, Flow::Outward, None, |edge| first_steps.push(edge));
    first_steps.retain(|edge| edge.toll.cost + left(edge.cell) <= most);
    let way = |first: Edge| {
        // Only free steps can lead round in a circle.
        let mut tried = Vec::new();
        descend(
            [first.cell, goal],
            trail,
            |from, way| ground.directness(from, way, goal),
            |choice| {
                let from = choice.from.cell;
                ground.edges(from, Flow::Outward, None, |edge| {
                    if edge.toll.cost + left(edge.cell) == left(from) {
                        tried.extend((edge.toll.cost == Cost::ZERO).then_some(from));
                        if !tried.contains(&edge.cell) {
                            choice.consider(edge);
                        }
                    }
                });
            },
        );
        Way {
            cells: trail.iter().map(|stride| stride.cell).collect(),
            first_step: first.toll.cost,
            cost: first.toll.cost + left(first.cell),
        }
    };
    first_steps.into_iter().map(way).filter(|way| !way.cells.is_empty()).collect()
}
