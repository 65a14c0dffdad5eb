//! The queries, each a wave with its own origin, medium and stop.

use super::{
    Bound, Budget, Cell, Cost, Distances, Flow, Ground, Halt, Journey, Layovers, NoBound, OnTime,
    Purse, Spread, Stride, Wave, descend,
};

/// Answers queries. Once warm, it allocates only their results.
#[derive(Default)]
pub struct Searcher {
    outward: Wave,
    inward: Wave,
    layovers: Layovers,
    trail: Vec<Stride>,
    claimed: usize,
}

impl Searcher {
    /// Finds the preferred cheapest route. The bound is on the way from the start.
    pub fn route(
        &mut self,
        ground: &impl Ground,
        ends: [Cell; 2],
        limit: Cost,
        bound: impl Bound,
    ) -> Result<(), Halt> {
        let found = route(&mut self.inward, &mut self.trail, ground, ends, limit, bound);
        self.claimed += self.inward.claims.len();
        found
    }

    /// Finds the preferred route of those that arrive soonest. The bound is on the way to the goal.
    pub fn journey(
        &mut self,
        ground: &impl Ground,
        budget: Budget,
        [start, goal]: [Cell; 2],
        limit: Cost,
        bound: impl Bound,
    ) -> Result<(), Halt> {
        let mut journey =
            set_out(&mut self.outward, &mut self.layovers, ground, budget, start, limit, bound);
        let halt = self.outward.spread_through_ties(&mut journey, limit, |cell| cell == goal);
        self.claimed += self.outward.claims.len();
        self.outward.map.claimed(goal).ok_or(halt)?;

        let on_time = OnTime { journey: &journey, times: &self.outward.map };
        route(
            &mut self.inward,
            &mut self.trail,
            &on_time,
            [start, goal],
            Cost::UNLIMITED,
            NoBound,
        )?;
        self.trail.iter_mut().for_each(|stride| stride.cell = self.layovers.tile(stride.cell));
        Ok(())
    }

    /// The route last found, with both its ends.
    pub fn trail(&self) -> &[Stride] {
        &self.trail
    }

    /// Spreads from `start` until the limit, or the time of the first target. It lists the cells
    /// that the walker can stop on, soonest first, with what it holds there.
    pub fn reach<'a>(
        &'a mut self,
        ground: &'a impl Ground,
        budget: Budget,
        start: Cell,
        limit: Cost,
        is_target: impl Fn(Cell) -> bool,
    ) -> (impl Iterator<Item = (Cell, Purse)>, Halt) {
        let mut journey =
            set_out(&mut self.outward, &mut self.layovers, ground, budget, start, limit, NoBound);
        let halt = self.outward.spread_through_ties(&mut journey, limit, is_target);
        self.claimed += self.outward.claims.len();
        let (wave, layovers) = (&self.outward, &self.layovers);
        let stops = wave
            .claims
            .iter()
            .filter(move |&&cell| cell == start || ground.may_stop(layovers.tile(cell)));
        (stops.map(move |&cell| (cell, budget.purse(wave.map.best(cell).cost()))), halt)
    }

    /// The distance to `goal` from each tile that is within `limit` and no further than `until`.
    pub fn field(
        &mut self,
        ground: &impl Ground,
        goal: Cell,
        limit: Cost,
        until: Option<Cell>,
    ) -> (Distances, Halt) {
        self.inward.begin(ground.cell_count(), goal, Cost::ZERO);
        // Tiles as far away as `until` can lie on its preferred route, if some steps are free.
        let halt = self.inward.spread_through_ties(
            &mut Spread { ground, flow: Flow::Inward, bound: NoBound },
            limit,
            |cell| Some(cell) == until,
        );
        self.claimed += self.inward.claims.len();
        (Distances::new(ground, &self.inward), halt)
    }

    /// Says of each cell that it is shown whether this is the first time.
    pub fn first_sight(&mut self, cell_count: usize) -> impl FnMut(Cell) -> bool {
        let map = &mut self.inward.map;
        map.reset(cell_count);
        move |cell| {
            let first = !map.is_walked(cell);
            map.walk(cell);
            first
        }
    }

    /// How many cells all the searches so far have claimed.
    pub fn claimed(&self) -> usize {
        self.claimed
    }
}

fn set_out<'a, G: Ground, B>(
    wave: &mut Wave,
    layovers: &'a mut Layovers,
    ground: &'a G,
    budget: Budget,
    start: Cell,
    limit: Cost,
    bound: B,
) -> Journey<'a, G, B> {
    wave.begin(ground.cell_count(), start, budget.time(budget.held));
    layovers.reset(ground.cell_count());
    let within_one_turn = limit <= budget.end_of(0) || budget.refill(budget.held).is_none();
    Journey { ground, bound, budget, start, within_one_turn, layovers }
}

fn route(
    wave: &mut Wave,
    trail: &mut Vec<Stride>,
    ground: &impl Ground,
    [start, goal]: [Cell; 2],
    limit: Cost,
    bound: impl Bound,
) -> Result<(), Halt> {
    // From the goal, so that the walk from the start knows what lies beyond each step.
    wave.begin(ground.cell_count(), goal, Cost::ZERO);
    let total =
        match wave
            .spread(&mut Spread { ground, flow: Flow::Inward, bound }, limit, |cell| cell == start)
        {
            Halt::Reached(total) => total,
            halt => return Err(halt),
        };
    let map = &mut wave.map;
    descend(
        [start, goal],
        trail,
        |from, way| ground.directness(from, way, goal),
        |choice| {
            let Stride { cell, spent, .. } = choice.from;
            map.walk(cell);
            ground.edges(
                cell,
                Flow::Outward,
                None,
                #[inline(always)]
                |edge| {
                    if map.is_walked(edge.cell) {
                        return;
                    }
                    let least_left = match map.claimed(edge.cell) {
                        Some(arrival) => arrival.cost(),
                        // The wave would have claimed it, had its cost plus its bound been below the total.
                        None => total - bound.at(edge.cell),
                    };
                    if spent + edge.toll.cost + least_left <= total {
                        choice.consider(edge);
                    }
                },
            );
        },
    );
    Ok(())
}
