//! Checks a leg that a unit has begun, against edits that came since.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    Blocker,
    chart::{Charter, pace},
    leg::{Leg, LegStep},
};
use crate::{
    pathfinder::{Knowledge, Search},
    rules::{Obstacle, Others},
    search::{Budget, Cost, Purse, Toll},
    unit::MovementPoints,
};

/// The steps that are left of a leg, and the unit's points once it has paid for them.
pub(super) struct Repriced {
    pub steps: SmallVec<[LegStep; 1]>,
    pub points: Option<MovementPoints>,
}

impl Leg {
    fn is_free(&self) -> bool {
        self.forced || self.sequence.is_return()
    }

    fn search(&self, unit: Entity) -> Search<'_> {
        let search = Search::walking(unit).ignoring(self.partner.as_slice());
        if self.is_free() { search.unpaid() } else { search }
    }
}

impl Charter<'_, '_> {
    /// What has closed a leg since the unit set off, if anything has.
    pub(super) fn closed(&self, unit: Entity, leg: &Leg) -> Option<Blocker> {
        let landing = leg.bounds.places[1];
        let search = leg.search(unit).with_points(None).all_knowing();
        let Ok(mut truth) = self.survey.outlook(search) else {
            return Some(Blocker::Terrain(landing));
        };
        if let Err(obstacle) = truth.check_stop(truth.origin) {
            return Some(obstacle.at(landing));
        }
        let (mut from, mut has_begun) = (leg.at, leg.forced || self.step(unit).is_some());
        leg.steps.iter().find_map(|step| {
            let ends = truth.cell(std::mem::replace(&mut from, step.to)).zip(truth.cell(step.to));
            let obstacle =
                ends.map_or(Some(Obstacle::Terrain), |(from, to)| truth.step(from, to).err());
            // Units on later tiles may have gone by then.
            truth.crowd.others = Others::Ignored;
            // A unit that is in a portal comes out, whatever becomes of the portal.
            let is_in_a_portal = std::mem::take(&mut has_begun) && step.jumps;
            obstacle.filter(|_| !is_in_a_portal).map(|obstacle| obstacle.at(step.to))
        })
    }

    /// Prices the steps that are left of an open leg, between two of them. It gives nothing if they
    /// cost what was paid, and fails if the unit cannot take them, with the blocker if there is one.
    pub(super) fn reprice(
        &self,
        unit: Entity,
        leg: &Leg,
    ) -> Result<Option<Repriced>, Option<Blocker>> {
        let mut search = leg.search(unit);
        (search.others, search.knowledge) = (Others::Following, Knowledge::Everything);
        let Some(mut truth) = self.survey.outlook(search).ok().filter(|_| !leg.is_free()) else {
            return Ok(None);
        };
        let (mut steps, mut from, mut has_changed) = (leg.steps.clone(), leg.at, false);
        for step in &mut steps {
            let ends = truth.cell(std::mem::replace(&mut from, step.to)).zip(truth.cell(step.to));
            let (from, to) = ends.ok_or(Some(Blocker::Terrain(step.to)))?;
            // The unit has reserved the tile, whoever else is on it.
            truth.open_goal = Some(to);
            let now = truth.step(from, to).map_err(|obstacle| Some(obstacle.at(step.to)))?;
            let doors: Vec<_> = now.doors.iter().map(|&(door, _)| door).collect();
            // A door that another has opened meanwhile, as in a swap, stays paid for.
            if doors.len() < step.doors.len()
                && step.toll.is_some_and(|old| rise(old, now.toll) == default())
            {
                continue;
            }
            has_changed |= step.toll.unwrap_or(now.toll) != now.toll || step.doors != doors;
            (step.toll, step.doors) = (Some(now.toll), doors);
        }
        if !has_changed {
            return Ok(None);
        }

        let budget = truth.budget.unwrap_or(Budget::ENDLESS);
        // Once the game has set the unit's points, what it paid before is no longer to be had back.
        let is_refundable = leg.bounds.points[1] == self.points(unit);
        let mut purse = budget.held;
        if is_refundable {
            let paid = steps.iter().map(|step| step.cost).sum();
            purse = Purse { left: purse.left + paid, ended: false, ..purse };
        }
        for (step, old) in steps.iter_mut().zip(&leg.steps) {
            let toll = step.toll.unwrap_or_default();
            let (paid, due) = match is_refundable {
                true => (Cost::ZERO, Some(toll)),
                false => {
                    (old.cost, old.toll.map(|old| rise(old, toll)).filter(|&it| it != default()))
                }
            };
            let charge = due.map_or(Some(Cost::ZERO), |due| budget.charge(&mut purse, due));
            step.cost = paid + charge.ok_or(None)?;
            if !step.duration.is_zero() {
                step.duration = pace(self.speed(unit), toll, step.cost).unwrap_or(step.duration);
            }
        }
        Ok(Some(Repriced { steps, points: self.points(unit).map(|held| held.with_purse(purse)) }))
    }
}

/// What a step takes more than it did.
fn rise(old: Toll, new: Toll) -> Toll {
    Toll { cost: new.cost - old.cost, ends_turn: new.ends_turn && !old.ends_turn }
}
