//! Walkers that meet.
//!
//! A unit whose next tile is taken asks the holder to move, who may ask another in turn, until the
//! chain ends on a free tile and all of them step at once. The first asker's rank holds for the whole
//! chain. This is priority inheritance with backtracking (Okumura and others).
//!
//! Nobody keeps a distance field. A unit that looks for another way spreads a small wave from a point
//! further along its route, and splices what it finds into that route.
//!
//! This module only chooses steps. Each is then checked and taken like any other.

mod busy;
mod chain;
mod corridor;
mod horizon;
mod meet;
mod oncoming;
mod patience;
mod room;
mod steer;
mod traveller;

use bevy::prelude::*;

use super::{Speed, decide::Guide};
use crate::{pathfinder::Route, search::Searcher};
use chain::Chain;
use horizon::{Horizon, Sight};
use oncoming::Oncoming;

pub(super) use chain::Move;
pub(super) use horizon::Makeup;
pub(super) use patience::Patience;
pub(super) use steer::steer;

/// How many units the chains of one tick may ask between them, past their horizon, to break a jam.
/// A chain recurses, so this also bounds the stack.
const SPARE_LINKS: usize = 96;

/// What the walkers of one tick share.
#[derive(Default)]
pub(super) struct Road {
    horizon: Horizon,
    spare_links: usize,
    /// Filled by the first walker that needs it.
    oncoming: Oncoming,
    has_signals: bool,
    searcher: Searcher,
}

impl Road {
    pub fn begin_tick(&mut self, walkers: usize, makeup: Makeup) {
        (self.horizon, self.spare_links) = (Horizon::among(walkers, makeup), SPARE_LINKS);
        self.oncoming.clear();
        self.has_signals = self.horizon.signalled() == 0;
    }

    pub fn is_thronged(&self) -> bool {
        self.horizon.sight == Sight::Throng
    }

    pub fn most_matched(&self) -> usize {
        self.horizon.matched
    }

    fn gather_signals(&mut self, guide: &Guide) {
        if std::mem::replace(&mut self.has_signals, true) {
            return;
        }
        for walker in guide.walkers.iter().filter(|walker| walker.motion.is_traffic()) {
            if let Some(route) = walker.route {
                let speed = guide.charter.speed(walker.entity);
                self.oncoming.signal(
                    (walker.entity, walker.side.copied()),
                    route,
                    speed,
                    self.horizon,
                );
            }
        }
    }

    /// Keeps a unit's signals true across a change of its route.
    pub fn resignal(&mut self, world: &mut World, unit: Entity, change: impl FnOnce(&mut World)) {
        if !self.has_signals {
            return change(world);
        }
        if let Some(route) = world.get::<Route>(unit) {
            self.oncoming.withdraw(unit, route, self.horizon);
        }
        change(world);
        if let Some(route) = world.get::<Route>(unit) {
            let speed = world.get::<Speed>(unit).copied().unwrap_or_default();
            self.oncoming.signal((unit, world.get(unit).copied()), route, speed, self.horizon);
        }
    }
}
