//! Checks a segment that a unit has begun, against edits that came since.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    segment::{Segment, SegmentStep},
    validator::{StepValidator, pace},
};
use crate::{
    model::{Cost, MovementPoints},
    nav::{
        rules::{Obstacle, Others, Search},
        search::{Balance, Budget, Toll},
    },
    orders::Blocker,
};

/// The steps that are left of a segment, and the unit's points once it has paid for them.
pub(super) struct Repriced {
    pub steps: SmallVec<[SegmentStep; 1]>,
    pub points: Option<MovementPoints>,
}

impl Segment {
    fn is_free(&self) -> bool {
        self.forced || self.sequence.is_return()
    }

    fn search(&self, unit: Entity) -> Search<'_> {
        let search = Search::walking(unit).ignoring(self.partner.as_slice());
        if self.is_free() { search.unpaid() } else { search }
    }
}

impl StepValidator<'_> {
    /// What has closed a segment since the unit set off, if anything has.
    pub(super) fn closed(&self, unit: Entity, segment: &Segment) -> Option<Blocker> {
        let landing = segment.reservation.as_ref()?.landing;
        let search = segment.search(unit).with_points(None).all_knowing();
        let Ok(truth) = self.nav.router(search) else {
            return Some(Blocker::Terrain(landing));
        };
        if let Err(obstacle) = truth.check_stop(truth.origin) {
            return Some(obstacle.at(landing));
        }
        let (mut from, mut has_begun) = (segment.at, segment.forced || self.step(unit).is_some());
        segment.steps.iter().enumerate().find_map(|(index, step)| {
            // Units on later tiles may have gone by then.
            let truth = if index == 0 { &truth } else { &truth.among(Others::Ignored) };
            let ends = truth.cell(std::mem::replace(&mut from, step.to)).zip(truth.cell(step.to));
            let obstacle =
                ends.map_or(Some(Obstacle::Terrain), |(from, to)| truth.step(from, to).err());

            // A unit that is in a portal comes out, whatever becomes of the portal.
            let is_in_a_portal = std::mem::take(&mut has_begun) && step.jumps;
            obstacle.filter(|_| !is_in_a_portal).map(|obstacle| obstacle.at(step.to))
        })
    }

    /// Prices the steps that are left of an open segment, between two of them. It gives nothing if they
    /// cost what was paid, and fails if the unit cannot take them, with the blocker if there is one.
    pub(super) fn reprice(
        &self,
        unit: Entity,
        segment: &Segment,
    ) -> Result<Option<Repriced>, Option<Blocker>> {
        let search = segment.search(unit).among(Others::Following).without_fog();
        let Some(truth) = self.nav.router(search).ok().filter(|_| !segment.is_free()) else {
            return Ok(None);
        };
        let (mut steps, mut from, mut has_changed) = (segment.steps.clone(), segment.at, false);
        for step in &mut steps {
            let ends = truth.cell(std::mem::replace(&mut from, step.to)).zip(truth.cell(step.to));
            let (from, to) = ends.ok_or(Some(Blocker::Terrain(step.to)))?;
            // The unit has reserved the tile, whoever else is on it.
            let now = truth.with(|it| it.open_goal = Some(to)).step(from, to);
            let now = now.map_err(|obstacle| Some(obstacle.at(step.to)))?;
            let doors: Vec<_> = now.doors.iter().map(|&(door, _)| door).collect();
            // A door that another has opened meanwhile, as in a swap, stays paid for.
            if doors.len() < step.doors.len() && rise(step.toll, now.toll) == default() {
                continue;
            }
            has_changed |= step.toll != now.toll || step.doors != doors;
            (step.toll, step.doors) = (now.toll, doors);
        }
        if !has_changed {
            return Ok(None);
        }

        let budget = truth.budget.unwrap_or(Budget::ENDLESS);
        // Once the game has set the unit's points, what it paid before is no longer to be had back.
        let is_refundable = segment.refund[1] == self.points(unit);
        let mut balance = budget.held;
        if is_refundable {
            let paid = steps.iter().map(|step| step.cost).sum();
            balance = Balance { left: balance.left + paid, ended: false, ..balance };
        }
        for (step, old) in steps.iter_mut().zip(&segment.steps) {
            let toll = step.toll;
            let (paid, due) = match is_refundable {
                true => (Cost::ZERO, Some(toll)),
                false => (old.cost, Some(rise(old.toll, toll)).filter(|&it| it != default())),
            };
            let charge = due.map_or(Some(Cost::ZERO), |due| budget.charge(&mut balance, due));
            step.cost = paid + charge.ok_or(None)?;
            if !step.duration.is_zero() {
                step.duration = pace(self.speed(unit), toll, step.cost).unwrap_or(step.duration);
            }
        }
        Ok(Some(Repriced { steps, points: self.points(unit).map(|held| balance.applied_to(held)) }))
    }
}

/// What a step takes more than it did.
fn rise(old: Toll, new: Toll) -> Toll {
    Toll { cost: new.cost - old.cost, ends_turn: new.ends_turn && !old.ends_turn }
}
