//! A leg: the steps from one tile where a unit can stop to the next.
//!
//! It is nearly always one step, and more only through allies. A unit pays for the whole leg and
//! reserves its end before it sets off, so it never comes to rest on another.
//!
//! A leg that is over stays on its unit until the tick ends. Most units have begun the next by then,
//! and so a long walk changes a unit's archetype only twice.

use std::time::Duration;

use bevy::{
    ecs::{component::component_clone_ignore, entity::MapEntities},
    prelude::*,
};
use smallvec::SmallVec;

use super::{
    Blocker, MoveOutcome, Order, Step, StepStarted, StepTurnedBack, TileEntered,
    edit::{insert, remove},
    fallback::settle_up,
    order::conclude,
    plan::replan,
    recheck::Repriced,
    refund::{Refund, give_back, keep_paid, pay},
    sequence::Sequence,
    step::{Clock, Way},
};
use crate::{
    board::{Crossing, Place, Revision},
    pathfinder::Route,
    search::{Cost, Toll},
    unit::*,
};

#[derive(Component, Clone, Debug, Reflect)]
#[component(clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Leg {
    /// The step under way, if any, and those after it.
    #[entities]
    pub(crate) steps: SmallVec<[LegStep; 1]>,
    /// The tile that the first of those starts from.
    #[entities]
    pub(crate) at: Place,
    #[entities]
    pub(crate) bounds: Bounds,
    /// The other unit of a swap. The two land together, or go back together.
    #[entities]
    pub(crate) partner: Option<Entity>,
    /// The partner has landed, so nothing can turn this unit back.
    pub(crate) sealed: bool,
    pub(crate) clock: Clock,
    pub(crate) sequence: Sequence,
    /// Nobody was on its last tile when it set off.
    #[reflect(default)]
    pub(crate) is_clear: bool,
    /// A shoved unit does not turn, and is not ambushed.
    pub(crate) forced: bool,
    /// The rules that the steps are known to fit.
    pub(crate) checked: Option<Revision>,
}

impl Leg {
    pub(super) fn is_under_way(&self) -> bool {
        !self.steps.is_empty()
    }
}

#[derive(Clone, Debug, Reflect, MapEntities)]
#[type_path = "bevy_tactical_movement"]
pub(crate) struct LegStep {
    #[entities]
    pub to: Place,
    /// What it is charged.
    pub cost: Cost,
    /// Its price when it was charged.
    #[reflect(default)]
    pub toll: Option<Toll>,
    /// It goes through a portal, or is a teleport.
    #[reflect(default)]
    pub jumps: bool,
    pub duration: Duration,
    pub direction: Option<Dir2>,
    pub slides: bool,
    #[entities]
    pub doors: Vec<Entity>,
}

/// A unit's place and points before a leg, and after it.
#[derive(Clone, Copy, Debug, Reflect, MapEntities)]
#[type_path = "bevy_tactical_movement"]
pub(crate) struct Bounds {
    #[entities]
    pub places: [Place; 2],
    pub points: Refund,
}

/// Pays for a leg and reserves its end.
pub(super) fn begin_leg(world: &mut World, unit: Entity, leg: Leg) {
    let Bounds { places: [kept, landing], points: [_, points] } = leg.bounds;
    let mut as_planned = true;
    let mut patience = world.get::<Order>(unit).map(|order| order.patience).unwrap_or_default();
    if let Some(mut route) = world.get_mut::<Route>(unit) {
        for step in &leg.steps {
            as_planned &= route.steps().first().is_some_and(|planned| planned.cost == step.cost)
                || leg.sequence.is_return();
            route.begin_step();
        }
        if patience.note(&route) && !leg.sequence.is_return() {
            patience.renew();
        }
    }
    if let Some(mut order) = world.get_mut::<Order>(unit) {
        (order.obstacle, order.patience) = (None, patience);
        // A unit that makes way is not charged, and its points stay as they are.
        let points = points.or(order.checked.and_then(|(_, points)| points));
        order.checked =
            order.checked.filter(|_| as_planned).map(|(revision, _)| (revision, points));
    }
    let passed = leg.steps.len() - usize::from(leg.partner.is_none());
    let passing = leg.steps.iter().take(passed).map(|step| step.to).collect();
    insert(world, unit, (leg, Reserved { kept, landing, passing }));
    points.into_iter().for_each(|points| pay(world, unit, points));
}

pub(super) fn begin_step(world: &mut World, unit: Entity) {
    let (Some(leg), Some(&facing)) = (world.get::<Leg>(unit), world.get::<Facing>(unit)) else {
        return drop_leg(world, unit);
    };
    let Some(LegStep { to, cost, duration, direction, slides, doors, .. }) =
        leg.steps.first().cloned()
    else {
        return drop_leg(world, unit);
    };
    let (from, direction) = (leg.at, direction.unwrap_or(facing.0));
    let facing = if leg.forced { facing } else { Facing(direction) };
    insert(world, unit, (Step::new([from, to], slides, duration, leg.clock), facing));
    doors.into_iter().for_each(|door| open(world, unit, door));
    world.trigger(StepStarted { entity: unit, from, to, direction, duration, cost });
}

fn open(world: &mut World, unit: Entity, door: Entity) {
    let Some(&closed @ Crossing::ClosedDoor(price)) = world.get(door) else {
        return;
    };
    keep_paid(world, unit, price);
    if let Some(mut record) = world.get::<Provisional>(unit).cloned() {
        record.doors.push(OpenedDoor { door, was: closed });
        insert(world, unit, record);
    }
    insert(world, door, Crossing::OpenDoor);
}

/// Returns the event to trigger, if the unit has entered a tile.
pub(super) fn complete_step(world: &mut World, unit: Entity, way: Way) -> Option<TileEntered> {
    let done = world.get_mut::<Leg>(unit).filter(|_| way == Way::Onward).and_then(|mut leg| {
        let step = leg.is_under_way().then(|| leg.steps.remove(0))?;
        (leg.at, leg.checked) = (step.to, None);
        Some((step, leg.steps.is_empty(), leg.partner, leg.forced))
    });
    let Some((step, is_last, partner, is_forced)) = done else {
        drop_leg(world, unit);
        settle_up(world, unit);
        return None;
    };
    if is_forced {
        remove::<Fallback>(world, unit);
    }
    if let Some(mut leg) =
        partner.filter(|_| is_last).and_then(|partner| world.get_mut::<Leg>(partner))
    {
        leg.sealed = true;
    }
    if let Some(mut step) = world.get_mut::<Step>(unit).filter(|_| is_last) {
        step.way = Way::Over;
    }
    put(world, unit, step.to);
    if !is_last {
        remove::<Step>(world, unit);
    }
    if let Some(mut order) = world.get_mut::<Order>(unit) {
        order.reach(step.to);
    }
    Some(TileEntered { entity: unit, at: step.to, cost: step.cost })
}

pub(super) fn come_to_rest(world: &mut World, unit: Entity) {
    if world.get::<Leg>(unit).is_some_and(|leg| !leg.is_under_way()) {
        drop_leg(world, unit);
        settle_up(world, unit);
    }
}

pub(super) fn drop_leg(world: &mut World, unit: Entity) {
    remove::<(Step, Leg, Reserved)>(world, unit);
}

pub(super) fn put(world: &mut World, unit: Entity, place: Place) {
    if world.get(unit) == Some(&UnitOf(place.board)) {
        insert(world, unit, OnTile(place.tile));
    } else {
        insert(world, unit, (UnitOf(place.board), OnTile(place.tile)));
    }
}

/// Charges a unit what the rest of its leg has come to cost.
pub(super) fn reprice(world: &mut World, unit: Entity, Repriced { steps, points }: Repriced) {
    if let Some(mut leg) = world.get_mut::<Leg>(unit) {
        leg.steps = steps;
    }
    points.into_iter().for_each(|points| pay(world, unit, points));
}

/// Gives up a leg that has been closed, or that the unit can no longer pay for.
pub(super) fn turn_back(world: &mut World, unit: Entity, blocker: Option<Blocker>) {
    let Some(&Leg { partner, .. }) = world.get(unit) else {
        return;
    };
    let is_in_the_swap = |&partner: &Entity| {
        world.get::<Leg>(partner).is_some_and(|leg| leg.is_under_way() && leg.partner == Some(unit))
    };
    let partner = partner.filter(is_in_the_swap);
    retreat(world, unit, blocker);
    partner.into_iter().for_each(|partner| retreat(world, partner, None));
}

fn retreat(world: &mut World, unit: Entity, blocker: Option<Blocker>) {
    let Some(&Leg { bounds, sequence, .. }) = world.get(unit) else { return };
    let kept = bounds.places[0];
    // The unit can have been given another order, whose route starts where it was going to land.
    let order = world.get::<Order>(unit).filter(|order| order.sequence == sequence);
    match (order.map(|order| order.routing.is_swap()), blocker) {
        (None, _) => replan(world, unit, None),
        (_, Some(_)) => replan(world, unit, blocker),
        (Some(true), None) => conclude(world, unit, MoveOutcome::SwapFailed),
        (Some(false), None) => restart_from(world, unit, kept),
    }
    if let Some(mut leg) = world.get_mut::<Leg>(unit) {
        leg.partner = None;
    }
    let step = world.get_mut::<Step>(unit).filter(|step| step.from() == kept && !step.is_over());
    let Some(duration) = step.map(|mut step| step.turn_back()) else {
        return put_back(world, unit, kept, bounds.points);
    };
    if let Some(mut facing) = world.get_mut::<Facing>(unit) {
        facing.0 = -facing.0;
    }
    insert(world, unit, Reserved { kept, landing: kept, passing: Vec::new() });
    give_back(world, unit, bounds.points);
    world.trigger(StepTurnedBack { entity: unit, to: kept, duration });
}

/// Lets a unit's order go on from a tile that it has left. Given tiles cannot be planned again, so they
/// are put back on the route.
pub(super) fn restart_from(world: &mut World, unit: Entity, start: Place) {
    let Some(mut order) = world.get_mut::<Order>(unit) else { return };
    order.checked = None;
    if order.routing.reroutes() {
        replan(world, unit, None);
    } else if let Some(mut route) = world.get_mut::<Route>(unit) {
        route.rewind(start);
    }
}

/// Takes a unit at once to a tile that it has kept.
pub(super) fn put_back(world: &mut World, unit: Entity, place: Place, refund: Refund) {
    give_back(world, unit, refund);
    // It is not the game that moves the unit, so it keeps what that would take from it.
    let Ok(mut entity) = world.get_entity_mut(unit) else { return };
    let (route, sequence) = (entity.take::<Route>(), entity.get::<Order>().map(|it| it.sequence));
    let fallback = world.get::<Fallback>(unit).copied();
    drop_leg(world, unit);
    put(world, unit, place);
    fallback.into_iter().for_each(|fallback| insert(world, unit, fallback));
    if world.get::<Order>(unit).map(|order| order.sequence) == sequence {
        route.into_iter().for_each(|route| insert(world, unit, route));
    }
    world.trigger(StepTurnedBack { entity: unit, to: place, duration: Duration::ZERO });
    settle_up(world, unit);
}
