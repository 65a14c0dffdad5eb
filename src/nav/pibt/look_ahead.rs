use crate::nav::{rules::AgentGraph, search::Cell};

/// How far a board's walkers look. It shrinks as their number grows, which limits a tick's work.
#[derive(Clone, Copy)]
pub struct LookAhead {
    /// The steps of its route that a walker replaces to get round another.
    pub window: usize,
    pub awareness: Awareness,
    /// The units that one chain may ask to move.
    pub chain: usize,
}

/// What a walker knows of the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Awareness {
    /// There are none.
    Alone,
    /// So many of the next steps of each.
    Signals(usize),
    /// Where they are now. A dense crowd would choke the roads that its routes share, and so each keeps
    /// its distance from the others.
    DenseCrowd,
}

impl LookAhead {
    pub const NARROWEST_WINDOW: usize = 4;

    /// For so many walkers, where more than `dense` are a dense crowd.
    pub fn among(walkers: usize, dense: usize) -> Self {
        // What each gets, if it would get so much among `dense` of them.
        let share = |steps: usize| steps.saturating_mul(dense) / walkers.max(1);
        let awareness =
            if walkers > 1 { Awareness::Signals(share(8).min(16)) } else { Awareness::Alone };
        let sparse = Self { window: share(24).min(32), awareness, chain: share(24).clamp(6, 24) };
        if walkers > dense { sparse.in_a_dense_crowd() } else { sparse }
    }

    pub fn in_a_dense_crowd(self) -> Self {
        Self { window: Self::NARROWEST_WINDOW, awareness: Awareness::DenseCrowd, ..self }
    }

    /// The steps of its route that a walker shows to the others.
    pub fn signalled(self) -> usize {
        if let Awareness::Signals(steps) = self.awareness { steps } else { 0 }
    }

    /// Whether a cell is one to keep away from.
    #[inline(always)]
    pub(super) fn keeps_away_from(self, agent: &AgentGraph, cell: Cell) -> bool {
        self.awareness == Awareness::DenseCrowd && cell != agent.origin && agent.meets_a_unit(cell)
    }
}
