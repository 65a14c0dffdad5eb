//! Where walkers are about to go, so that others can keep out of their way before they meet.

use bevy::{platform::collections::HashMap, prelude::*};
use smallvec::SmallVec;

use super::look_ahead::LookAhead;
use crate::{
    model::{Place, Side, Speed},
    nav::{queries::Route, rules::AgentGraph},
};

/// How many tiles a slow walker is taken to hold up, from its own.
const SLOW_TILES: usize = 3;

/// One step that a walker means to take.
struct Signal {
    unit: Entity,
    side: Option<Side>,
    to: Place,
    /// Its speed, on the tiles where it would hold up a faster unit.
    speed: Option<Speed>,
}

/// Each walker's next steps, by the tile that they leave. It is made anew in each tick.
#[derive(Default)]
pub struct Oncoming(HashMap<Place, SmallVec<[Signal; 1]>>);

impl Oncoming {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn signal(
        &mut self,
        (unit, side): (Entity, Option<Side>),
        route: &Route,
        speed: Speed,
        look_ahead: LookAhead,
    ) {
        let steps = route.places().zip(route.steps()).take(look_ahead.signalled());
        for (index, (from, step)) in steps.enumerate() {
            let speed = (index < SLOW_TILES).then_some(speed);
            self.0.entry(from).or_default().push(Signal { unit, side, to: step.to, speed });
        }
    }

    pub fn withdraw(&mut self, unit: Entity, route: &Route, look_ahead: LookAhead) {
        for from in route.places().take(look_ahead.signalled()) {
            if let Some(signals) = self.0.get_mut(&from) {
                signals.retain(|signal| signal.unit != unit);
            }
        }
    }

    /// The signals that bear on a step onto a tile.
    #[inline]
    pub(super) fn onto(&self, tile: Place) -> Signals<'_> {
        Signals(self.0.get(&tile).map_or(&[], |signals| signals))
    }

    /// Whether other walkers are in the way of a route's first steps.
    pub fn hinders(
        &self,
        agent: &AgentGraph,
        speed: Speed,
        route: &Route,
        look_ahead: LookAhead,
    ) -> bool {
        let mut steps = route.places().zip(route.steps()).take(look_ahead.signalled() * 3 / 4);
        steps.any(|(from, step)| self.onto(step.to).delay(agent, speed, from) > 0)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Signals<'a>(&'a [Signal]);

impl Signals<'_> {
    pub const NONE: Self = Self(&[]);

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// What their walkers would cost a step from a tile, in tenths of its price.
    #[inline]
    pub fn delay(self, agent: &AgentGraph, speed: Speed, from: Place) -> u64 {
        const HEAD_ON: u64 = 3;
        const MOST_FOR_A_SLOW_UNIT: f32 = 30.0;
        let crowd = &agent.crowd;
        let is_a_friend = |signal: &Signal| match agent.has_only_plain_units {
            true => {
                Some(signal.unit) != crowd.mover
                    && !crowd.alliances.are_enemies(signal.side, crowd.side)
            }
            false => crowd.is_a_friend(signal.unit),
        };
        let delay = |signal: &Signal| {
            let tenths = match signal.speed {
                _ if signal.to == from => HEAD_ON,
                Some(its) if its.0 < speed.0 => {
                    ((speed.0 / its.0 - 1.0) * 10.0).min(MOST_FOR_A_SLOW_UNIT) as u64
                }
                _ => 0,
            };
            u64::from(tenths > 0 && is_a_friend(signal)) * tenths
        };
        self.0.iter().map(delay).sum()
    }
}
