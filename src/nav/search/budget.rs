//! Movement points and turns, as a clock that the wave can run on.

use super::graph::Toll;
use crate::model::{Cost, MovementPoints, Spending};

/// What a walker holds at some point of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Balance {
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
    pub held: Balance,
}

/// Each turn has a moment for every number of points spent, and one more for "ended".
const EXTRA_MOMENTS: u64 = 2;

impl Budget {
    /// One turn that no route can use up.
    pub const ENDLESS: Self = Self {
        spending: Spending::Strict,
        full: Cost::ZERO,
        held: Balance { turn: 0, left: Cost(1 << 57), ended: false },
    };

    /// The most time that a step is sure to take. On credit, it takes less than its price.
    pub fn surest_step(&self) -> Cost {
        match self.spending {
            Spending::Strict => Cost::UNLIMITED,
            Spending::Overdraw => Cost::ZERO,
            Spending::OneStep => self.full,
        }
    }

    /// The balance after a step, if it can be afforded.
    #[inline]
    pub fn pay(&self, balance: Balance, toll: Toll) -> Option<Balance> {
        let on_credit = || match self.spending {
            Spending::Strict => false,
            Spending::Overdraw => balance.left > Cost::ZERO,
            Spending::OneStep => balance.left > Cost::ZERO && balance.left >= self.full,
        };
        let left = if toll.ends_turn { Cost::ZERO } else { balance.left - toll.cost };
        let affordable = !balance.ended && (toll.cost <= balance.left || on_credit());
        affordable.then_some(Balance { turn: balance.turn, left, ended: toll.ends_turn })
    }

    /// Pays for a step out of a balance, if it can be afforded, and says what that took.
    #[inline]
    pub fn charge(&self, balance: &mut Balance, toll: Toll) -> Option<Cost> {
        let paid = self.pay(*balance, toll)?;
        Some(std::mem::replace(balance, paid).left - paid.left)
    }

    pub fn pay_all(
        &self,
        balance: Balance,
        tolls: impl IntoIterator<Item = Toll>,
    ) -> Option<Balance> {
        tolls.into_iter().try_fold(balance, |balance, toll| self.pay(balance, toll))
    }

    /// The points that are gone by the time of a balance, whether paid or left unspent.
    #[inline]
    pub fn spent(&self, balance: Balance) -> Cost {
        Cost(self.held.left.0 + u64::from(balance.turn) * self.full.0 - balance.left.0)
    }

    /// The balance after waiting for the next turn, if that brings any points.
    #[inline]
    pub fn refill(&self, balance: Balance) -> Option<Balance> {
        let refilled = Balance { turn: balance.turn + 1, left: self.full, ended: false };
        (self.full > Cost::ZERO).then_some(refilled)
    }

    /// A balance as one number that grows along a route: whole turns, then points spent in the last.
    /// Within the first turn it is the points spent.
    #[inline]
    pub fn time(&self, balance: Balance) -> Cost {
        let turns = u64::from(balance.turn) * (self.full.0 + EXTRA_MOMENTS);
        Cost(self.held.left.0 + turns - balance.left.0 + u64::from(balance.ended))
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
    pub fn balance(&self, Cost(time): Cost) -> Balance {
        let (first, period) = (self.held.left.0 + EXTRA_MOMENTS, self.full.0 + EXTRA_MOMENTS);
        let turn = if time < first { 0 } else { (time - first) / period + 1 };
        let moments_left = first + turn * period - time;
        Balance {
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

impl From<MovementPoints> for Budget {
    fn from(points: MovementPoints) -> Self {
        let held = Balance { turn: 0, left: points.left, ended: points.turn_ended };
        Self { spending: points.spending, full: points.full, held }
    }
}

impl Balance {
    /// A unit's points once it holds this.
    pub fn applied_to(self, mut points: MovementPoints) -> MovementPoints {
        (points.left, points.turn_ended) = (self.left, self.ended);
        points
    }
}
