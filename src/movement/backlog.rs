//! The orders that wait for a route, the earliest first.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{group::Muster, plan::PendingItem, sequence::Sequence, share::Share};
use crate::{
    board::BoardError,
    pathfinder::{RouteError, Survey},
    search::Searcher,
};

pub(super) struct Backlog<'a, 'w, 's> {
    pending: &'a [PendingItem<'w, 's>],
    /// Of a burst, a tick takes too few for a sort to pay.
    queue: BinaryHeap<Reverse<(Sequence, usize)>>,
}

impl<'a, 'w, 's> Backlog<'a, 'w, 's> {
    pub fn new(pending: &'a [PendingItem<'w, 's>]) -> Self {
        let queue = pending.iter().enumerate().map(|(at, it)| Reverse((it.order.sequence, at)));
        Self { pending, queue: queue.collect() }
    }

    /// Takes the orders that this tick has room for, and makes their groups' fields.
    pub fn take_share(
        &mut self,
        survey: &Survey,
        muster: &mut Muster,
        searcher: &mut Searcher,
    ) -> Vec<(Share, &'a PendingItem<'w, 's>)> {
        let pending = self.pending;
        muster.forget_stale_fields(survey, pending);
        let (mut due, mut room) = (Vec::new(), Share::TICK);
        while let Some(entry @ Reverse((_, index))) = self.queue.pop() {
            let it = &pending[index];
            let outlook = survey.outlook(it.order.search(it.entity));
            if matches!(outlook, Err(RouteError::Board(BoardError::Loading))) {
                continue;
            }
            let (share, is_first) =
                (Share::of(it.order, outlook.as_ref().ok(), muster), room == Share::TICK);
            if !room.spend(share) && !is_first {
                self.queue.push(entry);
                break;
            }
            muster.prepare(it, pending, survey, searcher);
            if muster.is_waiting(it.order) {
                self.queue.retain(|&Reverse((_, index))| !muster.is_waiting(pending[index].order));
            } else {
                due.push((share, it));
            }
        }
        due
    }
}

impl<'a, 'w, 's> Iterator for Backlog<'a, 'w, 's> {
    type Item = &'a PendingItem<'w, 's>;

    fn next(&mut self) -> Option<Self::Item> {
        self.queue.pop().map(|Reverse((_, index))| &self.pending[index])
    }
}
