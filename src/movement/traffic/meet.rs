//! What a walker does about the units in its way.

use bevy::prelude::*;

use super::{Chain, Patience, Road, Sight};
use crate::{
    board::Place,
    movement::{
        Blocker, MoveOutcome, Order,
        decide::{Action, Guide},
        group::can_trade,
        move_to::Routing,
        walk::Liberty,
    },
};

/// Within so many steps of its group's ground, a unit that is held up makes for its own tile.
const NEAR_THE_GROUND: usize = 32;

impl Guide<'_, '_> {
    /// Looks for a better way on, if its next tile is free but other walkers lie ahead.
    pub(in crate::movement) fn dodge(&mut self, unit: Entity, road: &mut Road) -> Option<Action> {
        let walker = self.walkers.get(unit).ok().filter(|_| road.horizon.signalled() > 0)?;
        let (order, speed) = (walker.order, self.charter.speed(unit));
        if !order.steers()
            || order.routing.is_return()
            || order.patience.is_exhausted(self.now(), speed, None)
        {
            return None;
        }
        road.gather_signals(self);
        let outlook = self.charter.survey.outlook(order.search(unit)).ok()?;
        let is_hindered = road.oncoming.hinders(&outlook, speed, walker.route?, road.horizon);
        drop(outlook);
        is_hindered.then(|| self.negotiate(unit, road))?
    }

    /// `other` holds the unit's next tile.
    pub(in crate::movement) fn meet(
        &mut self,
        unit: Entity,
        other: Entity,
        liberty: Liberty,
        road: &mut Road,
    ) -> Option<Action> {
        let (blocker, now) = (Blocker::Unit(other), self.now());
        let walker = self.walkers.get(unit).ok()?;
        let order = walker.order;
        let has_points = self.charter.points(unit).is_some() && !order.routing.is_free();
        if order.routing.is_one_step() {
            return Some(Action::Replan(Some(blocker)));
        }
        // Routes down a field run together, and the whole group would queue for one tile.
        if matches!(order.routing, Routing::Gather(_))
            && walker.route?.steps().len() <= NEAR_THE_GROUND
        {
            return Some(Action::ChooseTile);
        }
        if let Some(ring) = self.ring(unit, other) {
            return Some(Action::TradeTiles(ring));
        }
        let crowd = self.charter.survey.outlook(order.search(unit)).ok()?.crowd;
        let its = self.walkers.get(other).ok();
        let is_traffic = its.as_ref().is_some_and(|its| its.motion.is_traffic());
        let holds_the_goal = its.is_none() && walker.route?.steps().len() == 1;
        let will_move = self.is_on_a_leg(other) && !self.frozen.contains(other)
            || is_traffic && crowd.shares_road_with(other)
            || crowd.can_ask_aside(other) && !holds_the_goal;
        let is_out_of_points = walker.route?.steps().first()?.turn > 1;
        let found_no_other_way = order.obstacle == Some(blocker) || order.is_queuing();
        let is_in_the_queue = order.is_queuing()
            && has_points
            && its.as_ref().is_some_and(|its| its.order.patience.wait.is_some());
        let otherwise =
            if found_no_other_way && has_points && its.is_some_and(|its| its.motion.awaits_turn) {
                Action::AwaitTurn(Some(blocker))
            } else {
                Action::Replan(Some(blocker))
            };
        if will_move && is_out_of_points || is_in_the_queue {
            return Some(Action::AwaitTurn(None));
        }

        let passer =
            road.is_thronged().then(|| self.passer(other, walker.route?.start())).flatten();
        let stirred = passer.map(|order| order.patience.stirred(now, None)).unwrap_or_default();
        let seeks_a_way = match road.horizon.sight {
            Sight::Alone => will_move,
            _ if passer.is_some() || has_points && order.is_queuing() => false,
            // Round a unit that stays, a whole new route is the exact one, but too dear for a crowd.
            _ => will_move || !has_points,
        };
        let shuffle = (liberty == Liberty::Negotiate && seeks_a_way)
            .then(|| self.negotiate(unit, road))
            .flatten();
        let speed = self.charter.speed(unit);
        let its_step = will_move.then(|| self.charter.step_time(other)).flatten();
        let mut order = self.walkers.get_mut(unit).ok()?.order;
        order.patience.stall(now, stirred);
        Some(match shuffle {
            _ if order.patience.is_exhausted(now, speed, its_step) => {
                order.jammed = true;
                if order.routing.is_return() {
                    Action::End(MoveOutcome::Blocked(blocker))
                } else {
                    Action::Replan(Some(blocker))
                }
            }
            Some(shuffle) => shuffle,
            None if will_move => {
                order.patience.wait_on(other, now);
                Action::WaitFor(order.sequence, other)
            }
            None => otherwise,
        })
    }

    /// Units of a group that each wait for the next, and that can trade tiles instead.
    fn ring(&self, unit: Entity, other: Entity) -> Option<Vec<Entity>> {
        const LONGEST: usize = 8;
        let settler = |unit| {
            let walker = self.walkers.get(unit).ok().filter(|_| !self.is_on_a_leg(unit))?;
            matches!(walker.order.routing, Routing::Settle { .. }).then_some(())?;
            Some((unit, walker.order, walker.route?))
        };
        let (first, mut last) = (settler(unit)?, settler(other)?);
        let mut ring = vec![first, last];
        while last.2.steps().first()?.to != first.2.start() {
            last = settler(last.1.patience.wait.filter(|_| ring.len() < LONGEST)?.on)?;
            ring.push(last);
        }
        can_trade(&ring, &self.charter.survey).then(|| ring.iter().map(|it| it.0).collect())
    }

    /// The order of a walker that is about to go on, and not onto a tile. Waiting for it beats any
    /// way round.
    fn passer(&self, unit: Entity, tile: Place) -> Option<&Order> {
        let walker = self.walkers.get(unit).ok()?;
        let is_about_to = self.charter.step(unit)?.ends_within(Patience::LOOK_AGAIN);
        (is_about_to && walker.route?.steps().first()?.to != tile).then_some(walker.order)
    }

    fn negotiate(&mut self, unit: Entity, road: &mut Road) -> Option<Action> {
        road.gather_signals(self);
        let (moves, stirred) = Chain::find(self, road, (unit, self.walkers.get(unit).ok()?.order));
        let now = self.now();
        let patience = &mut self.walkers.get_mut(unit).ok()?.order.into_inner().patience;
        patience.stall(now, stirred);
        (!moves.is_empty()).then(|| Action::Shuffle(moves, [now, patience.stirred(now, None)]))
    }
}
