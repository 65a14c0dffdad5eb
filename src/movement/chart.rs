//! Checks a route's next steps against the world as it really is.

use std::time::Duration;

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};
use smallvec::SmallVec;

use super::{
    Blocker, ManualPace, MoveOutcome, Order, Speed, Step,
    leg::{Bounds, Leg, LegStep},
    move_to::{Routing, Timing},
    step::Clock,
};
use crate::{
    board::{BoardGeometry, Hold, Place},
    pathfinder::{Knowledge, Outlook, Route, RouteError, Search, Survey},
    rules::{Move, Obstacle, Others},
    search::{Budget, Cell, Cost, Toll},
    unit::{Fallback, MovementPoints},
};

#[derive(SystemParam)]
pub struct Charter<'w, 's> {
    pub survey: Survey<'w, 's>,
    geometry: BoardGeometry<'w, 's>,
    units: Query<
        'w,
        's,
        (Option<&'static Speed>, Has<ManualPace>, Option<&'static MovementPoints>),
        Allow<Disabled>,
    >,
    steps: Query<'w, 's, &'static Step, Allow<Disabled>>,
    pub(super) fallbacks: Query<'w, 's, &'static Fallback, Allow<Disabled>>,
}

/// Why a unit cannot set off on its next leg.
pub(super) enum Snag {
    /// It can see what is in the way.
    Closed(Blocker),
    /// This ally is passing through it.
    BeingPassed(Entity),
    /// The unit would have to stop on a tile that this one has left only to make way.
    Lent(Entity),
    /// Fog hid the terrain that is.
    Surprised(Place),
    Ambushed(Vec<Entity>),
    /// It cannot pay now. If `ever`, a full turn's points would do.
    Points {
        ever: bool,
        /// The unexplored tile or the ally that makes the leg cost more than one planned step.
        cause: Option<Blocker>,
    },
    Failed(MoveOutcome),
}

impl From<RouteError> for Snag {
    fn from(error: RouteError) -> Self {
        Self::Failed(error.into())
    }
}

pub(super) struct Charted {
    pub leg: Leg,
    pub enters_fog: bool,
    /// The one that the unit needs from now on, if it had none.
    pub fallback: Option<Fallback>,
}

impl Obstacle {
    pub(super) fn at(self, place: Place) -> Blocker {
        if let Self::Unit(unit) = self { Blocker::Unit(unit) } else { Blocker::Terrain(place) }
    }
}

impl Charter<'_, '_> {
    pub(super) fn points(&self, unit: Entity) -> Option<MovementPoints> {
        self.units.get(unit).ok()?.2.copied()
    }

    pub(super) fn speed(&self, unit: Entity) -> Speed {
        self.units.get(unit).ok().and_then(|(speed, ..)| speed.copied()).unwrap_or_default()
    }

    pub(super) fn step(&self, unit: Entity) -> Option<&Step> {
        self.steps.get(unit).ok().filter(|step| !step.is_over())
    }

    /// How long a unit's present step takes in all, or else one that costs 1.
    pub(super) fn step_time(&self, unit: Entity) -> Option<Duration> {
        match self.steps.get(unit) {
            Ok(step) => (step.clock == Clock::Timed).then_some(step.duration),
            Err(_) => self.speed(unit).duration(Cost::new(1)),
        }
    }

    /// The route's steps up to the next tile where the unit can stop, or all of them in a swap.
    /// `spare` is the time that the unit has left of this tick.
    pub(super) fn next_leg(
        &self,
        unit: Entity,
        order: &Order,
        route: &Route,
        spare: Duration,
    ) -> Result<Charted, Snag> {
        let partner = if let Routing::Swap(partner) = &order.routing {
            std::slice::from_ref(partner)
        } else {
            &[]
        };
        let mut search = order.search(unit).ignoring(partner);
        if search.others == Others::Seen {
            search.others = Others::Following;
        }
        let belief = self.survey.outlook(search)?;
        if let Some(passer) = belief.holding(belief.origin, Hold::Reserves).next()
            && !order.routing.is_forced()
        {
            return Err(Snag::BeingPassed(passer));
        }
        let moves = believed_leg(&belief, route, partner.is_empty())?;
        let (&(last, _), passed) = moves.split_last().ok_or(Snag::Failed(MoveOutcome::Arrived))?;
        let fallback = self.fallback_for((unit, order), route, &belief, &moves)?;
        let has_fog = belief.floors.iter().any(|floor| floor.fog.is_some());
        let is_fogged = |cell| {
            let (floor, mut under) = belief.covered(cell);
            under.any(|cell| floor.is_fogged(cell))
        };
        let enters_fog =
            has_fog && (is_fogged(belief.origin) || moves.iter().any(|&(to, _)| is_fogged(to)));
        search.knowledge = Knowledge::Everything;
        let truth = if has_fog { &self.survey.outlook(search)? } else { &belief };

        let (speed, manual, points) = self.units.get(unit).map_err(|_| RouteError::NotAUnit)?;
        let budget = truth.budget.unwrap_or(Budget::ENDLESS);
        let truths = match has_fog {
            true => &true_leg(truth, &moves)?,
            false => &moves,
        };
        let tolls = || truths.iter().map(|(_, step)| step.toll);
        let unaffordable = || {
            let next_turn = budget.refill(budget.held);
            let surprise = moves.iter().zip(tolls()).find(|((_, step), toll)| step.toll != *toll);
            let surprise = surprise.map(|(&(cell, _), _)| Blocker::Terrain(truth.place(cell)));
            let ally = passed.first().and_then(|&(cell, _)| belief.in_the_way(cell).pop());
            Snag::Points {
                ever: next_turn.and_then(|full| budget.pay_all(full, tolls())).is_some(),
                cause: surprise.or(ally.map(Blocker::Unit)),
            }
        };
        let (mut steps, mut purse) = (SmallVec::<[_; 1]>::new(), budget.held);
        let (mut at, mut is_clear, mut can_pay) = (truth.origin, true, true);
        for &(to, ref step) in truths {
            let from = std::mem::replace(&mut at, to);
            let [from_place, place] = [from, to].map(|cell| truth.place(cell));
            let charge = budget.charge(&mut purse, step.toll);
            can_pay &= charge.is_some();
            let (charge, speed) =
                (charge.unwrap_or(step.toll.cost), speed.copied().unwrap_or_default());
            let duration = match order.timing {
                Timing::Instant => Some(Duration::ZERO),
                Timing::Walked if order.routing.is_forced() => speed.duration(Cost::new(1)),
                Timing::Walked => pace(speed, step.toll, charge),
            };
            let shear = truth.find(from).0.topology.shape().shear();
            let point = |place: Place| shear.point(UVec2::from(place.tile).as_ivec2());
            let duration = duration.ok_or(Snag::Failed(MoveOutcome::InvalidSpeed))?;
            let may_follow =
                passed.is_empty() && order.timing == Timing::Walked && !order.routing.is_forced();
            let mut ahead = Duration::ZERO;
            for leader in truth.holding(to, Hold::Leaves) {
                is_clear = false;
                let its = self.step(leader).filter(|_| may_follow);
                let its = its.filter(|its| can_follow(truth, step.offset, duration, its));
                ahead = ahead.max(
                    its.ok_or(Snag::Closed(Blocker::Unit(leader)))?.left().saturating_add(spare),
                );
            }
            steps.push(LegStep {
                to: place,
                cost: if order.routing.is_free() { Cost::ZERO } else { charge },
                toll: Some(step.toll),
                jumps: step.offset.is_none(),
                duration: duration.max(ahead),
                direction: step
                    .offset
                    .and_then(|offset| self.geometry.layout(place.board)?.direction(offset)),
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
            .flat_map(|&(cell, _)| [truth.lurking_on(cell), truth.lurking_beside(cell)]);
        if let Some(lurkers) =
            on_the_way.chain([truth.lurking_on(last)]).find(|lurkers| !lurkers.is_empty())
        {
            // Making way never costs a unit its turn.
            return Err(if order.routing.is_return() {
                Snag::Closed(Blocker::Unit(lurkers[0]))
            } else {
                Snag::Ambushed(lurkers)
            });
        }

        let points = points.copied().filter(|_| truth.budget.is_some());
        let leg = Leg {
            steps,
            at: route.start(),
            bounds: Bounds {
                places: [route.start(), truth.place(last)],
                points: [points, points.map(|points| points.with_purse(purse))],
            },
            partner: None,
            sealed: false,
            is_clear,
            clock: if manual && order.timing == Timing::Walked {
                Clock::Manual
            } else {
                Clock::Timed
            },
            sequence: order.sequence,
            forced: order.routing.is_forced(),
            checked: Some(self.survey.changes.revision()),
        };
        Ok(Charted { leg, enters_fog, fallback })
    }

    /// A unit may cross the fallback of another, and then needs one of its own. It may not stop there.
    fn fallback_for(
        &self,
        (unit, order): (Entity, &Order),
        route: &Route,
        belief: &Outlook,
        moves: &[(Cell, Move)],
    ) -> Result<Option<Fallback>, Snag> {
        let owner = |&(cell, _): &(Cell, Move)| belief.holding(cell, Hold::Fallback).next();
        if let Some(owner) = moves.last().and_then(owner) {
            let turn = |index: usize| route.steps().get(index).map(|step| step.turn);
            let is_home = self.fallbacks.get(owner).is_ok_and(|it| it.home().is_some());
            match (turn(0), turn(moves.len())) {
                (_, Some(1)) => {}
                (Some(2..), _) => return Err(Snag::Points { ever: true, cause: None }),
                _ if is_home && !order.routing.is_return() => return Err(Snag::Lent(owner)),
                _ => return Err(Snag::Closed(Blocker::Unit(owner))),
            }
        }
        let needs_one =
            moves.iter().any(|it| owner(it).is_some()) && !self.fallbacks.contains(unit);
        Ok(needs_one
            .then(|| Fallback::LastStop { place: route.start(), refund: [self.points(unit); 2] }))
    }

    /// The unit whose fallback another is on.
    pub(super) fn lender(&self, unit: Entity) -> Option<Entity> {
        let outlook = self.survey.outlook(Search::walking(unit).unpaid()).ok()?;
        outlook.holding(outlook.origin, Hold::Fallback).next()
    }

    /// The hidden enemies that will ambush a unit at the end of its leg, unless it has to wait for
    /// the unit that it follows.
    pub(super) fn landing(&self, unit: Entity, leg: &Leg) -> Result<Vec<Entity>, Entity> {
        if leg.is_clear && self.survey.ambushers.is_empty() {
            return Ok(Vec::new());
        }
        let Ok(mut outlook) = self.survey.outlook(Search::walking(unit).unpaid()) else {
            return Ok(Vec::new());
        };
        let has_ambushers = !self.survey.ambushers.is_empty();
        let lurkers = if has_ambushers { outlook.lurking_beside(outlook.origin) } else { vec![] };
        outlook.crowd.others = Others::All;
        outlook.holding(outlook.origin, Hold::Leaves).next().map_or(Ok(lurkers), Err)
    }
}

/// How long a step takes. One that is taken on credit is as short as its charge.
pub(super) fn pace(speed: Speed, toll: Toll, charge: Cost) -> Option<Duration> {
    speed.duration(toll.cost.min(charge))
}

/// The same steps as they really are.
fn true_leg(
    truth: &Outlook,
    believed: &[(Cell, Move)],
) -> Result<SmallVec<[(Cell, Move); 1]>, Snag> {
    let mut from = truth.origin;
    let step = |&(to, _): &(Cell, Move)| match truth.step(std::mem::replace(&mut from, to), to) {
        Ok(step) => Ok((to, step)),
        Err(_) => Err(Snag::Surprised(truth.place(to))),
    };
    believed.iter().map(step).collect()
}

/// A unit enters a tile as another leaves it, and slows to its pace, unless that is a crawl or the
/// two would brush against each other.
fn can_follow(outlook: &Outlook, heading: Option<IVec2>, own: Duration, leader: &Step) -> bool {
    const LONGEST_STRETCH: Duration = Duration::from_secs(1);
    let turns_back = || {
        let [from, to] = [leader.from(), leader.to()].map(|place| outlook.cell(place));
        let [(floor, from), (there, to)] = [from?, to?].map(|cell| outlook.find(cell));
        let its = (floor.board == there.board).then(|| floor.topology.offset(from, to))?;
        Some(floor.topology.shape().directness(heading?, its) < 0)
    };
    leader.clock == Clock::Timed
        && leader.left() <= own.max(LONGEST_STRETCH)
        && turns_back() != Some(true)
}

/// The steps of the next leg with the cells that they enter, as the unit believes them to be.
fn believed_leg(
    belief: &Outlook,
    route: &Route,
    ends_at_first_stop: bool,
) -> Result<SmallVec<[(Cell, Move); 1]>, Snag> {
    let (mut moves, mut from) = (SmallVec::new(), belief.origin);
    for (index, step) in route.steps().iter().enumerate() {
        let closed = |obstacle: Obstacle| Snag::Closed(obstacle.at(step.to));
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
