//! Which unit acts next within a tick.

use std::{cmp::Reverse, collections::BinaryHeap, time::Duration};

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};
use smallvec::SmallVec;

use crate::orders::Sequence;

/// Every unit lands before any sets off, so that each sees who is at rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Land,
    SetOff,
}

#[derive(Default)]
pub(crate) struct StepQueue {
    queue: BinaryHeap<Reverse<(Stage, Sequence, Entity)>>,
    /// What each unit has left of the tick.
    spare: EntityHashMap<Duration>,
    /// The units that wait for each one to move.
    behind: EntityHashMap<SmallVec<[(Sequence, Entity); 1]>>,
    negotiated: EntityHashSet,
}

impl StepQueue {
    pub fn clear(&mut self) {
        self.spare.clear();
        self.behind.clear();
        self.negotiated.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn add(&mut self, stage: Stage, sequence: Sequence, unit: Entity) {
        self.queue.push(Reverse((stage, sequence, unit)));
    }

    pub fn pop(&mut self) -> Option<(Stage, Entity)> {
        self.queue.pop().map(|Reverse((stage, _, unit))| (stage, unit))
    }

    pub fn keep_time(&mut self, unit: Entity, time: Duration) {
        self.spare.insert(unit, time);
    }

    pub fn take_time(&mut self, unit: Entity) -> Duration {
        self.spare.remove(&unit).unwrap_or_default()
    }

    pub fn wait(&mut self, sequence: Sequence, unit: Entity, on: Entity) {
        self.behind.entry(on).or_default().push((sequence, unit));
    }

    /// Gives those that wait for a unit their turn.
    pub fn wake(&mut self, moved: Entity) {
        for (sequence, unit) in self.behind.remove(&moved).unwrap_or_default() {
            self.add(Stage::Land, sequence, unit);
        }
    }

    /// A unit negotiates once in a tick at most, or steps that take no time could go on for ever.
    pub fn may_negotiate(&mut self, unit: Entity) -> bool {
        self.negotiated.insert(unit)
    }
}
