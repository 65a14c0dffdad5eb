//! Checks a route's next steps against the world as it really is.

use std::time::Duration;

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    pace::ManualPace,
    segment::{Segment, SegmentStep},
    step::{Clock, Step},
};
use crate::{
    board::{Audience, Changes, Layout, navigator},
    model::{Cost, MovementPoints, Place, RouteError, Speed},
    nav::{
        grid::Hold,
        queries::{Navigator, Route, Router},
        rules::{Obstacle, Others, Search, ValidStep},
        search::{Budget, Cell, Toll},
        world::Reservation,
    },
    orders::{Blocker, MoveOutcome, Order, Routing},
    unit::Fallback,
};

#[derive(Clone, Copy)]
pub struct StepValidator<'w> {
    pub world: &'w World,
    pub nav: Navigator<'w>,
}

/// Why a unit cannot set off on its next segment.
pub(super) enum StepError {
    /// It can see what is in the way.
    Closed(Blocker),
    /// This ally is passing through it.
    BeingPassed(Entity),
    /// The unit would have to stop on a tile that this one has left only to make way.
    OnAFallback(Entity),
    /// Fog hid the terrain that is.
    Unexplored(Place),
    Ambushed(Vec<Entity>),
    /// It cannot pay now. If `ever`, a full turn's points would do.
    Points {
        ever: bool,
        /// The unexplored tile or the ally that makes the segment cost more than one planned step.
        cause: Option<Blocker>,
    },
    Failed(MoveOutcome),
}

impl From<RouteError> for StepError {
    fn from(error: RouteError) -> Self {
        Self::Failed(error.into())
    }
}

pub(super) struct ValidSegment {
    pub segment: Segment,
    pub enters_fog: bool,
    /// The one that the unit needs from now on, if it had none.
    pub fallback: Option<Fallback>,
}

impl Obstacle {
    pub(super) fn at(self, place: Place) -> Blocker {
        if let Self::Unit(unit) = self { Blocker::Unit(unit) } else { Blocker::Terrain(place) }
    }
}

impl<'w> StepValidator<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { world, nav: navigator(world) }
    }

    pub fn points(self, unit: Entity) -> Option<MovementPoints> {
        self.world.get(unit).copied()
    }

    pub fn speed(self, unit: Entity) -> Speed {
        self.world.get(unit).copied().unwrap_or_default()
    }

    /// The step that a unit is in the middle of.
    pub fn step(self, unit: Entity) -> Option<&'w Step> {
        self.world.get::<Step>(unit).filter(|step| !step.is_over())
    }

    /// The route's steps up to the next tile where the unit can stop, or all of them in a swap.
    /// `spare` is the time that the unit has left of this tick.
    pub(super) fn next_segment(
        &self,
        unit: Entity,
        order: &Order,
        route: &Route,
        spare: Duration,
    ) -> Result<ValidSegment, StepError> {
        let partner = if let Routing::Swap(partner) = order.routing() {
            std::slice::from_ref(partner)
        } else {
            &[]
        };
        let search = order.routing().search(unit).ignoring(partner);
        let search =
            if search.others == Others::Seen { search.among(Others::Following) } else { search };
        let belief = self.nav.router(search)?;
        if let Some(passer) = belief.holding(belief.origin, Hold::Reserves).next()
            && !order.routing().is_forced()
        {
            return Err(StepError::BeingPassed(passer));
        }
        let moves = believed_segment(&belief, route, partner.is_empty())?;
        let (&(last, _), passed) =
            moves.split_last().ok_or(StepError::Failed(MoveOutcome::Arrived))?;
        let fallback = self.fallback_for((unit, order), route, &belief, &moves)?;
        let has_fog = belief.floors.have_fog();
        let is_fogged = |cell| {
            let (floor, mut under) = belief.covered(cell);
            under.any(|cell| floor.is_fogged(cell))
        };
        let enters_fog =
            has_fog && (is_fogged(belief.origin) || moves.iter().any(|&(to, _)| is_fogged(to)));
        let truth = if has_fog { &self.nav.router(search.without_fog())? } else { &belief };

        let speed = self.speed(unit);
        let budget = truth.budget.unwrap_or(Budget::ENDLESS);
        let truths = match has_fog {
            true => &true_segment(truth, &moves)?,
            false => &moves,
        };
        let tolls = || truths.iter().map(|(_, step)| step.toll);
        let unaffordable = || {
            let next_turn = budget.refill(budget.held);
            let surprise = moves.iter().zip(tolls()).find(|((_, step), toll)| step.toll != *toll);
            let surprise = surprise.map(|(&(cell, _), _)| Blocker::Terrain(truth.place(cell)));
            let ally = passed.first().and_then(|&(cell, _)| belief.in_the_way(cell).pop());
            StepError::Points {
                ever: next_turn.and_then(|full| budget.pay_all(full, tolls())).is_some(),
                cause: surprise.or(ally.map(Blocker::Unit)),
            }
        };
        let (mut steps, mut balance) = (SmallVec::<[_; 1]>::new(), budget.held);
        let (mut at, mut is_clear, mut can_pay) = (truth.origin, true, true);
        for &(to, ref step) in truths {
            let from = std::mem::replace(&mut at, to);
            let [from_place, place] = [from, to].map(|cell| truth.place(cell));
            let charge = budget.charge(&mut balance, step.toll);
            can_pay &= charge.is_some();
            let charge = charge.unwrap_or(step.toll.cost);
            let duration = match order.is_instant() {
                true => Some(Duration::ZERO),
                false if order.routing().is_forced() => speed.duration(Cost::new(1)),
                false => pace(speed, step.toll, charge),
            };
            let shear = truth.find(from).0.topology.shape().shear();
            let point = |place: Place| shear.point(UVec2::from(place.tile).as_ivec2());
            let duration = duration.ok_or(StepError::Failed(MoveOutcome::InvalidSpeed))?;
            let may_follow =
                passed.is_empty() && !order.is_instant() && !order.routing().is_forced();
            let mut ahead = Duration::ZERO;
            for leader in truth.holding(to, Hold::Leaves) {
                is_clear = false;
                let its = self.step(leader).filter(|_| may_follow);
                let its = its.filter(|its| can_follow(truth, step.offset, duration, its));
                ahead = ahead.max(
                    its.ok_or(StepError::Closed(Blocker::Unit(leader)))?.left.saturating_add(spare),
                );
            }
            steps.push(SegmentStep {
                to: place,
                cost: if order.routing().is_free() { Cost::ZERO } else { charge },
                toll: step.toll,
                jumps: step.offset.is_none(),
                duration: duration.max(ahead),
                direction: step
                    .offset
                    .and_then(|offset| Layout::of(self.world, place.board)?.direction(offset)),
                slides: step.offset == Some(point(place) - point(from_place)),
                doors: step.doors.iter().map(|&(door, _)| door).collect(),
            });
        }
        if !can_pay {
            return Err(unaffordable());
        }
        // The unit is stopped before it sets off, unless it has a free tile to be ambushed on.
        let on_the_way = passed
            .iter()
            .flat_map(|&(cell, _)| [truth.hidden_on(cell), truth.ambushers_beside(cell)]);
        if let Some(ambushers) =
            on_the_way.chain([truth.hidden_on(last)]).find(|ambushers| !ambushers.is_empty())
        {
            // Making way never costs a unit its turn.
            return Err(if order.routing().is_return() {
                StepError::Closed(Blocker::Unit(ambushers[0]))
            } else {
                StepError::Ambushed(ambushers)
            });
        }

        let points = self.points(unit).filter(|_| truth.budget.is_some());
        let passing = if partner.is_empty() { passed } else { &moves };
        let passing = passing.iter().map(|&(cell, _)| truth.place(cell)).collect();
        let is_manual = self.world.get::<ManualPace>(unit).is_some() && !order.is_instant();
        let segment = Segment {
            steps,
            at: route.start(),
            reservation: Some(Reservation {
                start: route.start(),
                landing: truth.place(last),
                passing,
            }),
            refund: [points, points.map(|points| balance.applied_to(points))],
            partner: partner.first().copied(),
            is_clear,
            clock: if is_manual { Clock::Manual } else { Clock::Timed },
            sequence: order.sequence(),
            forced: order.routing().is_forced(),
            checked: Some(
                self.world.resource::<Changes>().revision(route.start().board, Audience::All),
            ),
        };
        Ok(ValidSegment { segment, enters_fog, fallback })
    }

    /// A unit may cross the fallback of another, and then needs one of its own. It may not stop there.
    fn fallback_for(
        &self,
        (unit, order): (Entity, &Order),
        route: &Route,
        belief: &Router,
        moves: &[(Cell, ValidStep)],
    ) -> Result<Option<Fallback>, StepError> {
        let owner = |&(cell, _): &(Cell, ValidStep)| belief.holding(cell, Hold::Fallback).next();
        if let Some(owner) = moves.last().and_then(owner) {
            let turn = |index: usize| route.steps().get(index).map(|step| step.turn);
            let is_home = self.world.get::<Fallback>(owner).is_some_and(|it| it.home().is_some());
            match (turn(0), turn(moves.len())) {
                (_, Some(1)) => {}
                (Some(2..), _) => return Err(StepError::Points { ever: true, cause: None }),
                _ if is_home && !order.routing().is_return() => {
                    return Err(StepError::OnAFallback(owner));
                }
                _ => return Err(StepError::Closed(Blocker::Unit(owner))),
            }
        }
        let needs_one = moves.iter().any(|it| owner(it).is_some())
            && self.world.get::<Fallback>(unit).is_none();
        Ok(needs_one
            .then(|| Fallback::LastStop { place: route.start(), refund: [self.points(unit); 2] }))
    }

    /// The unit whose fallback another is on.
    pub(super) fn fallback_owner(&self, unit: Entity) -> Option<Entity> {
        let router = self.nav.router(Search::walking(unit).unpaid()).ok()?;
        router.holding(router.origin, Hold::Fallback).next()
    }

    /// The hidden enemies that will ambush a unit at the end of its segment, unless it has to wait for
    /// the unit that it follows.
    pub(super) fn landing(&self, unit: Entity, segment: &Segment) -> Result<Vec<Entity>, Entity> {
        let has_hidden_units =
            |board| self.nav.board(board).is_some_and(|it| it.occupancy.counts.not_plain > 0);
        let may_be_ambushed =
            segment.steps.last().is_some_and(|step| has_hidden_units(step.to.board));
        let router = (may_be_ambushed || !segment.is_clear)
            .then(|| self.nav.router(Search::walking(unit).unpaid()));
        let Some(Ok(router)) = router else { return Ok(Vec::new()) };
        match router.all_holders(router.origin).find(|holder| holder.hold == Hold::Leaves) {
            Some(leader) => Err(leader.unit),
            None if may_be_ambushed => Ok(router.ambushers_beside(router.origin)),
            None => Ok(Vec::new()),
        }
    }
}

/// How long a step takes. One that is taken on credit is as short as its charge.
pub(super) fn pace(speed: Speed, toll: Toll, charge: Cost) -> Option<Duration> {
    speed.duration(toll.cost.min(charge))
}

/// The same steps as they really are.
fn true_segment(
    truth: &Router,
    believed: &[(Cell, ValidStep)],
) -> Result<SmallVec<[(Cell, ValidStep); 1]>, StepError> {
    let mut from = truth.origin;
    let step = |&(to, _): &(Cell, ValidStep)| match truth.step(std::mem::replace(&mut from, to), to)
    {
        Ok(step) => Ok((to, step)),
        Err(_) => Err(StepError::Unexplored(truth.place(to))),
    };
    believed.iter().map(step).collect()
}

/// A unit enters a tile as another leaves it, and slows to its pace, unless that is a crawl or the
/// two would brush against each other.
fn can_follow(router: &Router, heading: Option<IVec2>, own: Duration, leader: &Step) -> bool {
    const LONGEST_STRETCH: Duration = Duration::from_secs(1);
    let turns_back = || {
        let [from, to] = [leader.from(), leader.to()].map(|place| router.cell(place));
        let [(floor, from), (there, to)] = [from?, to?].map(|cell| router.find(cell));
        let its = (floor.board == there.board).then(|| floor.topology.offset(from, to))?;
        Some(floor.topology.shape().directness(heading?, its) < 0)
    };
    leader.clock == Clock::Timed
        && leader.left <= own.max(LONGEST_STRETCH)
        && turns_back() != Some(true)
}

/// The steps of the next segment with the cells that they enter, as the unit believes them to be.
fn believed_segment(
    belief: &Router,
    route: &Route,
    ends_at_first_stop: bool,
) -> Result<SmallVec<[(Cell, ValidStep); 1]>, StepError> {
    let (mut moves, mut from) = (SmallVec::new(), belief.origin);
    for (index, step) in route.steps().iter().enumerate() {
        let closed = |obstacle: Obstacle| StepError::Closed(obstacle.at(step.to));
        let to = belief.cell(step.to).ok_or(closed(Obstacle::Terrain))?;
        moves.push((to, belief.step(from, to).map_err(closed)?));
        if let Some(other) = belief.crossing(from, to) {
            return Err(closed(Obstacle::Unit(other)));
        }
        from = to;
        match belief.check_stop(to) {
            Ok(()) if ends_at_first_stop => break,
            Err(obstacle) if index + 1 == route.steps().len() => return Err(closed(obstacle)),
            _ => {}
        }
    }
    Ok(moves)
}
