//! How much of a tick planning an order takes.
//!
//! It is guessed from the order and the map alone. Time, tiles claimed and tables differ from one
//! machine to the next, and a run must not.

use super::{
    Order,
    group::{Muster, sharing_a_field},
};
use crate::pathfinder::Outlook;

/// In squared tiles of distance, each of which costs a route a few nanoseconds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Share(u64);

impl Share {
    /// About 30 routes between random tiles of a 512x512 map, or four hundred short ones.
    pub const TICK: Self = Self(4_500_000);
    pub const NONE: Self = Self(0);
    /// For taking a route in and setting off.
    const ANY_ORDER: u64 = 9_900;
    /// A field covers a disc, where a route's wave covers a thin lens.
    const FIELD_FACTOR: u64 = 16;

    pub fn of(order: &Order, outlook: Option<&Outlook>, muster: &Muster) -> Self {
        let distance = outlook.and_then(|outlook| {
            let (home, (floor, goal)) =
                (&outlook.floors[0], outlook.find(outlook.goal(order.destination()).ok()?));
            Some(u64::from(if floor.board == home.board {
                home.topology.distance(outlook.origin, goal)
            } else {
                home.topology.size().element_sum() / 2
            }))
        });
        let distance = distance.unwrap_or_default();
        let search = match outlook.and_then(|outlook| sharing_a_field(order, outlook.custom)) {
            Some(group) => {
                match muster.unopened(group) {
                    // A field that is too large is spread over ticks, and leaves room in each.
                    Some(members) => (Self::FIELD_FACTOR * distance.pow(2)
                        + members * Self::ANY_ORDER)
                        .min(Self::TICK.times(7, 8).0),
                    None => distance,
                }
            }
            None if order.routing.reroutes() => distance.pow(2),
            None => 0,
        };
        Self(Self::ANY_ORDER + search)
    }

    pub const fn times(self, numerator: u64, denominator: u64) -> Self {
        Self(self.0 * numerator / denominator)
    }

    /// Takes a share out of this one, and says whether there was enough.
    pub fn spend(&mut self, share: Self) -> bool {
        let fits = share.0 <= self.0;
        self.0 = self.0.saturating_sub(share.0);
        fits
    }
}
