//! What a unit does while it is on a segment.

use std::time::Duration;

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    advance::{begin_step, complete_step, reprice},
    ambush::{end_ambushed_order, spring_ambush},
    queue::Stage,
    retreat::{partner_of, turn_back},
    segment::Segment,
    step::{Phase, Step},
    stepper::{Next, Stepper},
};
use crate::{
    board::{Audience, Changes},
    orders::Sequence,
};

/// A step whose time is up.
struct Landing {
    unit: Entity,
    sequence: Sequence,
    phase: Phase,
    /// The hidden enemies that wait at its end.
    ambushers: Vec<Entity>,
}

impl Stepper<'_> {
    pub(super) fn under_way(&mut self) -> Option<Next> {
        let (unit, mut segment) = (self.unit, self.world.get::<Segment>(self.unit)?);
        let partner = segment.partner.and_then(|_| partner_of(self.world, unit));
        if segment.partner != partner || !segment.is_checked(self.world.resource()) {
            if !self.recheck(partner)? {
                return Some(Next::Continue);
            }
            segment = self.world.get(unit)?;
        }
        let Some(step) = self.validator().step(unit) else {
            begin_step(self.world, unit);
            return Some(Next::Continue);
        };
        // The two units of a swap land together, so both must be ready to.
        let (partner, sequence) = (partner.filter(|_| segment.steps.len() == 1), segment.sequence);
        if !step.ends_within(self.time) || partner.is_some_and(|it| !self.is_ready_to_land(it)) {
            self.spend_time();
            return Some(Next::Stop);
        }
        let landings = [unit].into_iter().chain(partner).filter_map(|unit| self.landing(unit));
        let landings: Result<SmallVec<[_; 1]>, _> = landings.collect();
        self.spend_time();
        match landings {
            Ok(landings) => self.land(&landings),
            Err(leader) => {
                self.tick.queue.keep_time(unit, self.time);
                self.tick.queue.wait(sequence, unit, leader);
                return Some(Next::Stop);
            }
        }
        Some(Next::Continue)
    }

    fn spend_time(&mut self) {
        if let Some(mut step) = self.world.get_mut::<Step>(self.unit) {
            self.time = step.spend(self.time);
        }
    }

    /// Checks the segment against the edits since it was begun, and says whether it stands as it was.
    ///
    /// If the game has taken the unit's partner out of a swap, that now blocks like any other unit.
    fn recheck(&mut self, partner: Option<Entity>) -> Option<bool> {
        let (unit, board) = (self.unit, self.world.get::<Segment>(self.unit)?.at.board);
        let revision = self.world.resource::<Changes>().revision(board, Audience::All);
        let mut segment = self.world.get_mut::<Segment>(unit)?;
        (segment.partner, segment.checked) = (partner, Some(revision));
        let (validator, segment) = (self.validator(), self.world.get::<Segment>(unit)?);
        let verdict = match validator.step(unit) {
            Some(step) if step.phase != Phase::Onward => Ok(None),
            step => match validator.closed(unit, segment) {
                Some(blocker) => Err(Some(blocker)),
                None if step.is_some() => Ok(None),
                None => validator.reprice(unit, segment),
            },
        };
        match verdict {
            Ok(None) => return Some(true),
            Ok(Some(repriced)) => reprice(self.world, unit, repriced),
            Err(blocker) => turn_back(self.world, unit, blocker),
        }
        Some(false)
    }

    fn is_ready_to_land(&self, partner: Entity) -> bool {
        let validator = self.validator();
        self.world.get::<Segment>(partner).is_some_and(|segment| {
            segment.steps.len() == 1
                && !validator.nav.is_frozen(partner)
                && validator.step(partner).is_some_and(|it| it.ends_within(Duration::ZERO))
                && (segment.is_checked(self.world.resource())
                    || validator.closed(partner, segment).is_none())
        })
    }

    /// It fails with the unit that this one follows, if that is not yet off the tile.
    fn landing(&self, unit: Entity) -> Option<Result<Landing, Entity>> {
        let (validator, segment) = (self.validator(), self.world.get::<Segment>(unit)?);
        let (phase, sequence) = (validator.step(unit)?.phase, segment.sequence);
        let stops = segment.steps.len() == 1 && phase == Phase::Onward && !segment.forced;
        let ambushers = if stops { validator.landing(unit, segment) } else { Ok(Vec::new()) };
        Some(ambushers.map(|ambushers| {
            // Making way never costs a unit its turn.
            let ambushers = if sequence.is_return() { Vec::new() } else { ambushers };
            Landing { unit, sequence, phase, ambushers }
        }))
    }

    /// Both units of a swap are on their tiles before the game hears of either.
    fn land(&mut self, landings: &[Landing]) {
        let world = &mut *self.world;
        let entered = landings.iter().filter_map(|it| complete_step(world, it.unit, it.phase));
        let entered: SmallVec<[_; 2]> = entered.collect();
        landings.iter().for_each(|it| spring_ambush(world, it.unit, &it.ambushers));
        entered.into_iter().for_each(|entered| world.trigger(entered));
        for &Landing { unit, sequence, ref ambushers, .. } in landings {
            end_ambushed_order(world, unit, ambushers);
            self.tick.landed.push(unit);
            self.tick.queue.wake(unit);
            if unit != self.unit {
                self.tick.queue.add(Stage::Land, sequence, unit);
            }
        }
    }
}
