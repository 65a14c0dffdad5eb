//! Lower bounds, which steer the wave and never change its answer.

use bevy::math::IVec2;

use super::{Cell, Cost, Ground, Moves};

/// The least that it can cost to get from a lattice point to the wave's target.
///
/// A bound must be consistent: across one step it changes by no more than that step's price.
#[derive(Clone, Copy, Default)]
pub struct Bound {
    target: IVec2,
    /// The price of a step along the longer axis, and what it adds to make that step a diagonal.
    long: u64,
    short: u64,
    /// 1 on hexes, where the third axis can be the longest.
    hex: i32,
}

impl Bound {
    /// The plain wave's bound.
    pub const ZERO: Self = Self { target: IVec2::ZERO, long: 0, short: 0, hex: 0 };

    /// The grid distance to `target`, at the price of the cheapest steps on the map.
    pub fn grid_distance(ground: &impl Ground, target: Cell) -> Self {
        let topology = ground.topology();
        let cheapest = ground.cheapest();
        let short = match topology.moves() {
            Moves::Four => cheapest.straight,
            Moves::Six => Cost::ZERO,
            Moves::Eight => cheapest.diagonal - cheapest.straight,
        };
        Self {
            target: topology.site(target).point,
            long: cheapest.straight.0,
            short: short.0,
            hex: i32::from(topology.moves() == Moves::Six),
        }
    }

    #[inline]
    pub fn at(&self, point: IVec2) -> Cost {
        let IVec2 { x, y } = point - self.target;
        let long = x.abs().max(y.abs()).max((x + y).abs() * self.hex);
        let short = x.abs().min(y.abs());
        Cost(long as u64 * self.long + short as u64 * self.short)
    }
}
