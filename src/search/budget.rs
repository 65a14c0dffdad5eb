//! Movement points and turns, as a clock that the wave can run on.

use bevy::reflect::Reflect;

use super::{Cost, Toll};

/// When a unit may take a step that costs more than it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub enum Spending {
    /// Never, as in Wesnoth and Fire Emblem.
    #[default]
    Strict,
    /// While it holds anything at all, as in Civilization V. It leaves no debt.
    Overdraw,
    /// While it holds its full points, as in Civilization VI.
    OneStep,
}

/// What a walker holds at some point of a journey.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Purse {
    /// How many refills it has waited for.
    pub turn: u32,
    pub left: Cost,
    /// A rule has ended the turn, so not even a free step is allowed.
    pub ended: bool,
}

/// How a walker pays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub spending: Spending,
    pub full: Cost,
    pub held: Purse,
}

/// Each turn has a moment for every number of points spent, and one more for "ended".
const EXTRA_MOMENTS: u64 = 2;

impl Budget {
    /// One turn that no route can use up.
    pub const ENDLESS: Self = Self {
        spending: Spending::Strict,
        full: Cost::ZERO,
        held: Purse { turn: 0, left: Cost(1 << 57), ended: false },
    };

    /// The most time that a step is sure to take. On credit, it takes less than its price.
    pub fn surest_step(&self) -> Cost {
        match self.spending {
            Spending::Strict => Cost::UNLIMITED,
            Spending::Overdraw => Cost::ZERO,
            Spending::OneStep => self.full,
        }
    }

    /// The purse after a step, if it can be afforded.
    #[inline]
    pub fn pay(&self, purse: Purse, toll: Toll) -> Option<Purse> {
        let on_credit = || match self.spending {
            Spending::Strict => false,
            Spending::Overdraw => purse.left > Cost::ZERO,
            Spending::OneStep => purse.left > Cost::ZERO && purse.left >= self.full,
        };
        let left = if toll.ends_turn { Cost::ZERO } else { purse.left - toll.cost };
        let affordable = !purse.ended && (toll.cost <= purse.left || on_credit());
        affordable.then_some(Purse { turn: purse.turn, left, ended: toll.ends_turn })
    }

    /// Pays for a step out of a purse, if it can be afforded, and says what that took.
    #[inline]
    pub fn charge(&self, purse: &mut Purse, toll: Toll) -> Option<Cost> {
        let paid = self.pay(*purse, toll)?;
        Some(std::mem::replace(purse, paid).left - paid.left)
    }

    pub fn pay_all(&self, purse: Purse, tolls: impl IntoIterator<Item = Toll>) -> Option<Purse> {
        tolls.into_iter().try_fold(purse, |purse, toll| self.pay(purse, toll))
    }

    /// The points that are gone by the time of a purse, whether paid or left unspent.
    #[inline]
    pub fn spent(&self, purse: Purse) -> Cost {
        Cost(self.held.left.0 + u64::from(purse.turn) * self.full.0 - purse.left.0)
    }

    /// The purse after waiting for the next turn, if that brings any points.
    #[inline]
    pub fn refill(&self, purse: Purse) -> Option<Purse> {
        let refilled = Purse { turn: purse.turn + 1, left: self.full, ended: false };
        (self.full > Cost::ZERO).then_some(refilled)
    }

    /// A purse as one number that grows along a journey: whole turns, then points spent in the last.
    /// Within the first turn it is the points spent.
    #[inline]
    pub fn time(&self, purse: Purse) -> Cost {
        let turns = u64::from(purse.turn) * (self.full.0 + EXTRA_MOMENTS);
        Cost(self.held.left.0 + turns - purse.left.0 + u64::from(purse.ended))
    }

    /// The time after a strict step in the first turn, or some later time if it is not affordable.
    #[inline(always)]
    pub fn time_after(&self, time: Cost, toll: Toll) -> Cost {
        let spent = time.0 + toll.cost.0;
        Cost(match (spent <= self.held.left.0, toll.ends_turn) {
            (true, true) => self.held.left.0 + 1,
            (affordable, _) => spent + u64::from(!affordable) * EXTRA_MOMENTS,
        })
    }

    /// The inverse of [`Self::time`].
    #[inline]
    pub fn purse(&self, Cost(time): Cost) -> Purse {
        let (first, period) = (self.held.left.0 + EXTRA_MOMENTS, self.full.0 + EXTRA_MOMENTS);
        let turn = if time < first { 0 } else { (time - first) / period + 1 };
        let moments_left = first + turn * period - time;
        Purse {
            turn: turn as u32,
            left: Cost(moments_left) - Cost(EXTRA_MOMENTS),
            ended: moments_left == 1,
        }
    }

    /// The last moment of a turn.
    pub fn end_of(&self, turn: u32) -> Cost {
        let turns = u64::from(turn).saturating_mul(self.full.0 + EXTRA_MOMENTS);
        self.held.left + Cost(turns) + Cost(1)
    }

    /// The last moment at which no more than `points` have been spent, or lost at the end of a turn.
    pub fn after_spending(&self, points: Cost) -> Cost {
        if points < self.held.left {
            return points;
        }
        let later = (points - self.held.left).0;
        let turns = later.checked_div(self.full.0).unwrap_or_default();
        points
            + Cost(turns.saturating_mul(EXTRA_MOMENTS))
            + Cost(if turns * self.full.0 == later { 1 } else { EXTRA_MOMENTS })
    }
}
