//! Which orders a tick plans.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::{platform::collections::HashMap, prelude::*};

use super::request::Request;
use crate::{
    board::{Board, navigator},
    nav::queries::{Navigator, Route},
    orders::{AwaitingTurn, Order},
    unit::UnitOf,
};

/// On a board: how many short routes it plans in a tick. Further orders wait for the next, in the order
/// in which they were given. A board without it plans 450.
///
/// A route counts as one more for each 10,000 of its squared distance in tiles, so the default is also
/// about 30 routes between random tiles of a 512x512 map. The time that they take never counts, since
/// every machine must take the same steps. A tick always plans at least one.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(Board)]
#[type_path = "bevy_tactical_movement"]
pub struct PlanningBudget(pub u32);

impl Default for PlanningBudget {
    fn default() -> Self {
        Self(450)
    }
}

/// The work of a short route, in squared tiles of distance.
const SHORT_ROUTE: u64 = 10_000;
/// A flow field covers a disc, where A* covers a thin lens.
const ROUTES_IN_A_FIELD: u64 = 16;

pub type Unplanned = (Without<Route>, Without<AwaitingTurn>);

/// The orders that the next tick has room for, the earliest first, and whether any are left over.
pub fn due_orders(
    world: &World,
    orders: Query<(Entity, &Order, Option<&UnitOf>), Unplanned>,
) -> (Vec<Request>, bool) {
    let mut boards = HashMap::<_, Vec<_>>::new();
    for (unit, order, of) in orders.iter().filter(|it| it.1.outcome().is_none()) {
        boards.entry(of.map(|of| of.0)).or_default().push(Reverse((order.sequence(), unit)));
    }
    let (nav, mut due, mut has_backlog) = (navigator(world), Vec::new(), false);
    for (board, orders) in boards {
        if board.and_then(|board| nav.board(board)).is_some_and(|board| board.is_loading) {
            continue;
        }
        let budget: PlanningBudget =
            board.and_then(|it| world.get(it).copied()).unwrap_or_default();
        // Of a burst, a tick takes too few for a sort to pay.
        let (mut queue, mut spent) = (BinaryHeap::from(orders), 0);
        let earliest = std::iter::from_fn(|| queue.pop());
        for request in earliest.filter_map(|Reverse(it)| Request::of(world, it.1)) {
            let is_first = spent == 0;
            spent += request.work(nav);
            if spent > budget.0.into() && !is_first {
                has_backlog = true;
                break;
            }
            due.push(request);
        }
    }
    due.sort_unstable_by_key(|request| request.sequence);
    (due, has_backlog)
}

impl Request {
    /// In short routes. It is a guess from the order and the map alone.
    pub(super) fn work(&self, nav: Navigator) -> u64 {
        let distance = || {
            let start = nav.unit(self.unit)?.body.landing().filter(|_| self.routing.reroutes())?;
            let across = nav.grid(start.board)?.topology.size().element_sum() / 2;
            Some(nav.distance(start, self.destination.or_on(start.board)).unwrap_or(across))
        };
        let search = u64::from(distance().unwrap_or_default()).pow(2);
        let sharers = self.approach.as_ref().and_then(|it| it.sharers).unwrap_or(1);
        let share = search * ROUTES_IN_A_FIELD / ROUTES_IN_A_FIELD.max(sharers.into());
        // A swap can wait for its partner for any number of ticks, and must hold up no other order.
        u64::from(!self.routing.is_swap()) + (share + SHORT_ROUTE / 2) / SHORT_ROUTE
    }
}
