//! Checks a route's next steps against the world as it really is.

use std::time::Duration;

use bevy::{ecs::system::SystemParam, prelude::*};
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
    rules::{Manner, Move, Obstacle, Others},
    search::{Budget, Cell, Cost, Toll},
    unit::MovementPoints,
};

#[derive(SystemParam)]
pub struct Charter<'w, 's> {
    pub survey: Survey<'w, 's>,
    geometry: BoardGeometry<'w, 's>,
    units:
        Query<'w, 's, (Option<&'static Speed>, Has<ManualPace>, Option<&'static MovementPoints>)>,
    steps: Query<'w, 's, &'static Step>,
}

/// Why a unit cannot set off on its next leg.
pub(super) enum Snag {
    /// It can see what is in the way.
    Closed(Blocker),
    /// This ally is passing through it.
    BeingPassed(Entity),
    /// Fog hid the terrain that is.
    Surprised(Place),
    Ambushed(Vec<Entity>),
    /// It cannot pay now. If `ever`, a full turn's points would do.
    Points {
        ever: bool,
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
}

impl Obstacle {
    fn at(self, place: Place) -> Blocker {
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
        let mut belief = self.survey.outlook(search)?;
        if order.routing == Routing::Teleport {
            belief.manner = Manner::Teleporting;
        }
        if let Some(passer) = belief.holding(belief.origin, Hold::Reserves).next()
            && !order.routing.is_forced()
        {
            return Err(Snag::BeingPassed(passer));
        }
        let moves = believed_leg(&belief, route, partner.is_empty())?;
        let (&(last, _), passed) = moves.split_last().ok_or(Snag::Failed(MoveOutcome::Arrived))?;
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
        let (mut steps, mut tolls) = (SmallVec::<[_; 1]>::new(), SmallVec::<[Toll; 1]>::new());
        let (mut at, mut is_clear) = (truth.origin, true);
        for &(to, ref believed) in &moves {
            let from = std::mem::replace(&mut at, to);
            let [from_place, place] = [from, to].map(|cell| truth.place(cell));
            let step = match has_fog {
                true => &truth.step(from, to).map_err(|_| Snag::Surprised(place))?,
                false => believed,
            };
            let duration = match order.timing {
                Timing::Instant => Some(Duration::ZERO),
                Timing::Walked => speed.copied().unwrap_or_default().duration(step.toll.cost),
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
                cost: step.toll.cost,
                duration: duration.max(ahead),
                direction: step
                    .offset
                    .and_then(|offset| self.geometry.layout(place.board)?.direction(offset)),
                slides: step.offset == Some(point(place) - point(from_place)),
                doors: step.doors.iter().map(|&(door, _)| door).collect(),
            });
            tolls.push(step.toll);
        }

        let mut purse = budget.held;
        for (step, &toll) in steps.iter_mut().zip(&tolls) {
            step.cost = budget.charge(&mut purse, toll).ok_or_else(|| {
                let next_turn = budget.refill(budget.held);
                Snag::Points {
                    ever: next_turn
                        .and_then(|full| budget.pay_all(full, tolls.iter().copied()))
                        .is_some(),
                }
            })?;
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
                Snag::Failed(MoveOutcome::Cancelled)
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
        Ok(Charted { leg, enters_fog })
    }

    /// What has closed a leg since the unit set off, if anything has.
    pub(super) fn closed(&self, unit: Entity, leg: &Leg) -> Option<Blocker> {
        let landing = leg.bounds.places[1];
        let search =
            Search::unit(unit).with_points(None).ignoring(leg.partner.as_slice()).all_knowing();
        let Ok(mut truth) = self.survey.outlook(search) else {
            return Some(Blocker::Terrain(landing));
        };
        if let Err(obstacle) = truth.check_stop(truth.origin) {
            return Some(obstacle.at(landing));
        }
        let mut from = leg.at;
        leg.steps.iter().find_map(|step| {
            let ends = truth.cell(std::mem::replace(&mut from, step.to)).zip(truth.cell(step.to));
            let obstacle =
                ends.map_or(Some(Obstacle::Terrain), |(from, to)| truth.step(from, to).err());
            // Units on later tiles may have gone by then.
            truth.crowd.others = Others::Ignored;
            // A unit that is in a portal comes out, whatever becomes of the portal.
            obstacle.filter(|_| step.direction.is_some()).map(|obstacle| obstacle.at(step.to))
        })
    }

    /// The hidden enemies that will ambush a unit at the end of its leg, unless it has to wait for
    /// the unit that it follows.
    pub(super) fn landing(&self, unit: Entity, leg: &Leg) -> Result<Vec<Entity>, Entity> {
        if leg.is_clear && self.survey.ambushers.is_empty() {
            return Ok(Vec::new());
        }
        let Ok(mut outlook) = self.survey.outlook(Search::unit(unit).with_points(None)) else {
            return Ok(Vec::new());
        };
        let has_ambushers = !self.survey.ambushers.is_empty();
        let lurkers = if has_ambushers { outlook.lurking_beside(outlook.origin) } else { vec![] };
        outlook.crowd.others = Others::All;
        outlook.holding(outlook.origin, Hold::Leaves).next().map_or(Ok(lurkers), Err)
    }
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
