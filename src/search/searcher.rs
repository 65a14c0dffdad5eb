//! The queries, each a wave with its own origin, medium and stop.

use super::{
    Arrival, Bound, Budget, Cell, Cost, Distances, Flow, Ground, Halt, Journey, Layovers, NoBound,
    OnTime, ParetoSearch, Probe, Sorting, Spending, Spread, Stride, Wave, Way, countdown, descend,
    ways,
};

/// Answers queries. Once warm, it allocates only their results.
#[derive(Default)]
pub struct Searcher {
    outward: Wave,
    inward: Wave,
    layovers: Layovers,
    trail: Vec<Stride>,
    claimed: usize,
    /// The goal of a field that has been begun and not finished.
    head_start: Option<Cell>,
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
        let [start, goal] = ends;
        // From the goal, so that the walk from the start knows what lies beyond each step.
        self.inward.begin(ground.cell_count(), goal, Cost::ZERO);
        let mut probe = Probe::new(&mut self.outward, ground, Flow::Outward, [start, goal]);
        let mut spread = Spread { ground, flow: Flow::Inward, bound };
        let halt = probe.accompany(&mut self.inward, &mut spread, limit);
        self.claimed += self.inward.claims.len() + probe.claimed();
        let Halt::Reached(total) = halt else { return Err(halt) };
        prefer(&mut self.inward, &mut self.trail, ground, ends, total, bound);
        Ok(())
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
        let mut probe = Probe::new(&mut self.inward, ground, Flow::Inward, [goal, start]);
        let halt = probe.accompany(&mut self.outward, &mut journey, limit);
        if let Halt::Reached(time) = halt {
            // Those that tie with the goal can lie on the preferred route.
            self.outward.spread(&mut journey, time, |_| false);
        }
        self.claimed += self.outward.claims.len() + probe.claimed();
        self.outward.map.claimed(goal).ok_or(halt)?;

        let ground = &OnTime { journey: &journey, times: &self.outward.map };
        self.inward.begin(ground.cell_count(), goal, Cost::ZERO);
        let mut spread = Spread { ground, flow: Flow::Inward, bound: NoBound };
        let halt = self.inward.spread(&mut spread, Cost::UNLIMITED, |cell| cell == start);
        let Halt::Reached(total) = halt else { return Err(halt) };
        prefer(&mut self.inward, &mut self.trail, ground, [start, goal], total, NoBound);
        self.trail.iter_mut().for_each(|stride| stride.cell = self.layovers.tile(stride.cell));
        Ok(())
    }

    /// A way for each first step that loses no more than a slack, given after the limit.
    pub fn ways(
        &mut self,
        ground: &impl Ground,
        ends: [Cell; 2],
        limits: [Cost; 2],
        bound: impl Bound,
    ) -> Vec<Way> {
        let ways = ways::find((&mut self.inward, &mut self.trail), ground, ends, limits, bound);
        self.claimed += self.inward.claims.len();
        ways
    }

    /// The cells of the route that a trade-off finds, with both its ends.
    pub fn trade_off(
        &mut self,
        ground: &impl Ground,
        search: ParetoSearch<impl Bound, impl Fn(Cell) -> Cost>,
    ) -> Option<Vec<Cell>> {
        let (cells, expanded) = search.run(ground);
        self.claimed += expanded;
        cells
    }

    /// The route last found, with both its ends.
    pub fn trail(&self) -> &[Stride] {
        &self.trail
    }

    /// Spreads from `start` until the limit, or the time of the first target.
    pub fn reach(
        &mut self,
        ground: &impl Ground,
        (budget, start): (Budget, Cell),
        (limit, sorting): (Cost, Sorting),
        is_target: impl Fn(Cell) -> bool,
    ) -> Halt {
        let mut journey =
            set_out(&mut self.outward, &mut self.layovers, ground, budget, start, limit, NoBound);
        // On credit, a step takes less time than its price.
        if sorting == Sorting::Rough && budget.spending == Spending::Strict {
            self.outward.roughen(ground.least_price());
        }
        let halt = self.outward.spread_through_ties(&mut journey, limit, is_target);
        self.claimed += self.outward.claims.len();
        self.outward
            .claims
            .retain(|&cell| cell == start || ground.may_stop(self.layovers.tile(cell)));
        halt
    }

    /// The cells that the last [`Self::reach`] found to stop on, with their times. Any other search
    /// can overwrite them.
    pub fn stops(&self) -> impl ExactSizeIterator<Item = (Cell, Cost)> {
        self.outward.claims.iter().map(|&cell| (cell, self.outward.map.best(cell).cost()))
    }

    /// The distance to `goal` from each tile that is within `limit`, and no further than the first
    /// that `is_last`.
    pub fn field(
        &mut self,
        ground: &impl Ground,
        goal: Cell,
        (limit, sorting): (Cost, Sorting),
        is_last: impl Fn(Cell) -> bool,
    ) -> (Distances, Halt) {
        self.begin_field(ground, goal, sorting);
        let before = self.inward.claims.len();
        // Tiles as far away as the last can lie on its preferred route, if some steps are free.
        let halt = self.inward.spread_through_ties(
            &mut Spread { ground, flow: Flow::Inward, bound: NoBound },
            limit,
            is_last,
        );
        self.claimed += self.inward.claims.len() - before;
        (Distances::new(ground, &self.inward), halt)
    }

    /// Claims so many cells of a rough field, which [`Self::field`] will go on with if nothing else
    /// runs in between.
    pub fn advance_field(&mut self, ground: &impl Ground, goal: Cell, cells: usize) {
        self.begin_field(ground, goal, Sorting::Rough);
        let (before, is_spent) = (self.inward.claims.len(), countdown(cells));
        let mut spread = Spread { ground, flow: Flow::Inward, bound: NoBound };
        self.inward.spread(&mut spread, Cost::UNLIMITED, |_| is_spent());
        self.claimed += self.inward.claims.len() - before;
        self.head_start = Some(goal);
    }

    /// Whether a goal is cut off from a start, if that shows within so many cells of the start.
    pub fn is_shut_in(&mut self, ground: &impl Ground, ends: [Cell; 2], cells: usize) -> bool {
        let mut probe = Probe::new(&mut self.outward, ground, Flow::Outward, ends);
        let is_shut_in = probe.runs_dry(cells);
        self.claimed += probe.claimed();
        is_shut_in
    }

    pub fn has_advanced_to(&self, cell: Cell) -> bool {
        self.head_start.is_some() && self.inward.map.claimed(cell).is_some()
    }

    fn begin_field(&mut self, ground: &impl Ground, goal: Cell, sorting: Sorting) {
        if self.head_start.take() != Some(goal) {
            self.inward.begin(ground.cell_count(), goal, Cost::ZERO);
        }
        if sorting == Sorting::Rough {
            self.inward.roughen(ground.least_price());
        }
    }

    pub fn forget_sights(&mut self, cell_count: usize) {
        self.inward.map.reset(cell_count);
    }

    /// Whether a cell is new since [`Self::forget_sights`]. Only [`Self::reach`] may run in between.
    #[inline]
    pub fn is_first_sight(&mut self, cell: Cell) -> bool {
        let is_first = !self.inward.map.is_walked(cell);
        self.inward.map.walk(cell);
        is_first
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
    let within_one_turn = limit <= budget.end_of(0);
    Journey { ground, bound, budget, start, within_one_turn, layovers }
}

/// Walks the preferred route, once a wave from the goal has reached the start at a cost of `total`.
fn prefer(
    wave: &mut Wave,
    trail: &mut Vec<Stride>,
    ground: &impl Ground,
    [start, goal]: [Cell; 2],
    total: Cost,
    bound: impl Bound,
) {
    let has_ties = wave.has_more_at(total);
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
                    let left = map.claimed(edge.cell).map_or(Cost::UNLIMITED, Arrival::cost);
                    if spent + edge.toll.cost + left <= total && !map.is_walked(edge.cell) {
                        choice.consider(edge);
                    }
                },
            );
            if !has_ties || choice.keeps_heading() {
                return;
            }
            // The wave stopped among ties. It would have claimed any cell whose cost plus bound is below
            // the total, so an unclaimed one can be on the route only if its bound is exact.
            ground.edges(
                cell,
                Flow::Outward,
                None,
                #[inline(always)]
                |edge| {
                    let spent = spent + edge.toll.cost;
                    if map.claimed(edge.cell).is_none()
                        && !map.is_walked(edge.cell)
                        && choice.prefers(edge)
                        && spent <= bound.at(edge.cell)
                        && spent + bound.between(edge.cell, goal) <= total
                    {
                        choice.consider(edge);
                    }
                },
            );
        },
    );
}
