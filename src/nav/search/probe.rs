//! Finds out that a wave's target lies in a pocket, long before the wave has covered the map.

use super::{
    graph::{Flow, Graph},
    heuristic::NoHeuristic,
    topology::Cell,
    wave::{Expander, Halt, Spread, Wave},
};
use crate::model::Cost;

/// The cells that a wave expands for each that its probe does.
const LEAD: usize = 32;
/// The cells that a probe expands at a time.
const STINT: usize = 16;

/// A plain wave from the far end of a search, back to where that began.
pub struct Probe<'a, G> {
    wave: &'a mut Wave,
    spread: Spread<'a, G, NoHeuristic>,
    from: Cell,
    to: Cell,
    has_begun: bool,
}

impl<'a, G: Graph> Probe<'a, G> {
    pub fn new(wave: &'a mut Wave, graph: &'a G, flow: Flow, [from, to]: [Cell; 2]) -> Self {
        Self {
            wave,
            spread: Spread { graph, flow, heuristic: NoHeuristic },
            from,
            to,
            has_begun: false,
        }
    }

    /// Whether it runs dry within so many more cells, and so the ends are cut off from each other.
    pub fn runs_dry(&mut self, cells: usize) -> bool {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.wave.begin(self.spread.graph.cell_count(), self.from, Cost::ZERO);
        }
        let (to, is_spent) = (self.to, countdown(cells));
        self.wave.map.expanded(to).is_none()
            && self.wave.spread(&mut self.spread, Cost::UNLIMITED, |cell| cell == to || is_spent())
                == Halt::Exhausted
    }

    pub fn expanded(&self) -> usize {
        if self.has_begun { self.wave.closed.len() } else { 0 }
    }

    /// Spreads a wave that is coming the other way, and the probe a little now and then.
    pub fn accompany(
        &mut self,
        wave: &mut Wave,
        expander: &mut impl Expander,
        limit: Cost,
    ) -> Halt {
        // The probe starts at its target.
        let target = self.from;
        loop {
            let is_spent = countdown(LEAD * STINT);
            match wave.spread(expander, limit, |cell| cell == target || is_spent()) {
                Halt::Reached(_) if wave.map.expanded(target).is_none() => {}
                halt => return halt,
            }
            // A wave with a limit has to say whether it met that.
            if limit == Cost::UNLIMITED && self.runs_dry(STINT) {
                return Halt::Exhausted;
            }
        }
    }
}

/// It is false so many times, and then true.
pub fn countdown(times: usize) -> impl Fn() -> bool {
    let left = std::cell::Cell::new(times);
    move || left.replace(left.get().saturating_sub(1)) == 0
}
