use std::{
    fmt,
    iter::Sum,
    ops::{Add, Sub},
};

use bevy::reflect::Reflect;
use serde::{Deserialize, Serialize};
use thiserror::Error;

/// What a step or a route costs, in points.
///
/// A cost is a whole number of 4080ths of a point, so every machine agrees on it, and halves,
/// thirds, quarters, fifths and tenths add up exactly. Arithmetic saturates.
///
/// ```
/// # use bevy_tactical_movement::prelude::*;
/// let third = Cost::try_from(1.0 / 3.0)?;
/// assert_eq!(third + third + third, Cost::new(1));
/// # Ok::<(), CostError>(())
/// ```
#[derive(
    Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect, Serialize, Deserialize,
)]
#[serde(transparent)]
#[type_path = "bevy_tactical_movement"]
pub struct Cost(pub(crate) u64);

impl Cost {
    /// Nothing.
    pub const ZERO: Self = Self(0);

    pub(crate) const SCALE: u64 = 4080;
    /// The most that one step can take. With 2^26 tiles on a map, totals then fit in 58 bits.
    pub(crate) const MAX_STEP: Self = Self::new(250_000);
    pub(crate) const UNLIMITED: Self = Self(u64::MAX);

    /// A whole number of points.
    pub const fn new(points: u32) -> Self {
        Self(points as u64 * Self::SCALE)
    }

    /// The number of points, for display or for a game's own arithmetic.
    pub const fn as_f64(self) -> f64 {
        self.0 as f64 / Self::SCALE as f64
    }

    /// Rounds to the nearest 4080th, but never a cost to nothing.
    pub(crate) const fn rounded(points: f64, max: u32) -> Result<Self, CostError> {
        if points.is_nan() {
            Err(CostError::NotANumber)
        } else if points < 0.0 {
            Err(CostError::Negative(points))
        } else if points > max as f64 {
            Err(CostError::TooLarge { points, max })
        } else {
            match (points * Self::SCALE as f64).round() as u64 {
                0 if points > 0.0 => Ok(Self(1)),
                parts => Ok(Self(parts)),
            }
        }
    }
}

/// Why a number is not a cost.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
pub enum CostError {
    /// The number is NaN.
    #[error("a cost cannot be NaN")]
    NotANumber,
    /// The number is below zero.
    #[error("a cost cannot be negative, as {0} is")]
    Negative(f64),
    /// The number is past the limit.
    #[error("a cost of {points} is past the limit of {max}")]
    TooLarge {
        /// The number given.
        points: f64,
        /// The largest number allowed.
        max: u32,
    },
}

impl From<u32> for Cost {
    fn from(points: u32) -> Self {
        Self::new(points)
    }
}

impl TryFrom<f64> for Cost {
    type Error = CostError;

    fn try_from(points: f64) -> Result<Self, CostError> {
        Self::rounded(points, u32::MAX)
    }
}

impl Add for Cost {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Cost {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::ZERO, Add::add)
    }
}

/// Shows up to four decimals, unless the format names a precision.
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match f.precision() {
            Some(_) => self.as_f64().fmt(f),
            None => ((self.as_f64() * 1e4).round() / 1e4).fmt(f),
        }
    }
}

impl fmt::Debug for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Cost({self})")
    }
}
