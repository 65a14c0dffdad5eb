//! How far walkers look. It shrinks as their number grows, which keeps a tick's work in bounds.

/// More walkers than this are a throng.
const THRONG: usize = 1000;

#[derive(Clone, Copy, Default)]
pub struct Horizon {
    /// The steps of its route that a walker replaces to get round another.
    pub window: usize,
    pub sight: Sight,
    /// The units that one chain may ask to move.
    pub chain: usize,
}

/// What a walker knows of the others.
#[derive(Clone, Copy, Default)]
pub enum Sight {
    /// There are none.
    #[default]
    Alone,
    /// So many of the next steps of each.
    Signals(usize),
    /// Only where they are now. So many would choke the roads that their routes share, and so each
    /// gives the others a wide berth.
    Throng(Makeup),
}

/// Whether every held tile is one that a walker sees to be in its way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Makeup {
    Uniform,
    /// Some units are hidden, big, provisional or in other layers.
    Mixed,
}

impl Horizon {
    pub const NARROWEST_WINDOW: usize = 4;

    pub fn among(walkers: usize, makeup: Makeup) -> Self {
        let share = |of: usize| of / walkers.max(1);
        let (window, chain) = (share(24_000).min(32), share(24_000).clamp(6, 24));
        match walkers {
            ..=1 => Self { window, chain, sight: Sight::Alone },
            ..=THRONG => Self { window, chain, sight: Sight::Signals(share(8_000).min(16)) },
            _ => Self { window: Self::NARROWEST_WINDOW, chain, sight: Sight::Throng(makeup) },
        }
    }

    /// The steps of its route that a walker shows to the others.
    pub fn signalled(self) -> usize {
        if let Sight::Signals(steps) = self.sight { steps } else { 0 }
    }
}
