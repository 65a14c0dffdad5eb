//! How far walkers look. It shrinks as their number grows, which keeps a tick's work in bounds.

/// More walkers than this are a throng wherever they are.
const THRONG: usize = 1000;

#[derive(Clone, Copy, Default)]
pub struct Horizon {
    /// The steps of its route that a walker replaces to get round another.
    pub window: usize,
    pub sight: Sight,
    pub makeup: Makeup,
    /// The units that one chain may ask to move.
    pub chain: usize,
    /// The tiles of a group that can each be weighed against each of its units.
    pub matched: usize,
}

/// What a walker knows of the others.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sight {
    /// There are none.
    #[default]
    Alone,
    /// So many of the next steps of each.
    Signals(usize),
    /// Where they are now. So many would choke the roads that their routes share, and so each gives
    /// the others a wide berth.
    Throng,
}

/// Whether each unit sees and meets every other, so that none has to be looked up to find that out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Makeup {
    #[default]
    Uniform,
    /// Some units are hidden, big, provisional or in other layers.
    Mixed,
}

impl Horizon {
    pub const NARROWEST_WINDOW: usize = 4;

    pub fn among(walkers: usize, makeup: Makeup) -> Self {
        let share = |of: usize| of / walkers.max(1);
        let sight = if walkers > 1 { Sight::Signals(share(8_000).min(16)) } else { Sight::Alone };
        let (window, chain) = (share(24_000).min(32), share(24_000).clamp(6, 24));
        let horizon = Self { window, sight, makeup, chain, matched: share(8_000).min(64) };
        if walkers > THRONG { horizon.in_a_throng() } else { horizon }
    }

    pub fn in_a_throng(self) -> Self {
        Self { window: Self::NARROWEST_WINDOW, sight: Sight::Throng, ..self }
    }

    /// The steps of its route that a walker shows to the others.
    pub fn signalled(self) -> usize {
        if let Sight::Signals(steps) = self.sight { steps } else { 0 }
    }
}
