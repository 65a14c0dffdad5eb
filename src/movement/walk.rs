//! The movement system, which takes a route's steps.
//!
//! Time passes in a plain system. What happens on a tile's edge is done one unit after another, so
//! that each sees the reservations, and the observers' work, of those before it.

use std::time::Duration;

use bevy::{
    ecs::{
        entity_disabling::Disabled,
        query::QueryData,
        system::{NonSendMarker, SystemState},
    },
    prelude::*,
};
use smallvec::SmallVec;

use super::{
    AwaitingTurn, Blocker, MoveOutcome, Order, Step,
    agenda::{Agenda, Stage},
    ambush::{ambush, halt, spring},
    decide::{Action, Frozen, Guide, Landing},
    edit::{insert, remove},
    fallback::fall_back,
    group::{choose_tile, settle, trade_tiles},
    leg::{Leg, begin_leg, begin_step, come_to_rest, complete_step, reprice, turn_back},
    move_to::{Routing, Timing},
    order::conclude,
    plan::replan,
    traffic::{Makeup, Move, Road, steer},
    undo::set_off,
};
use crate::{
    board::{Changes, Revision},
    pathfinder::Route,
    unit::{Facing, Fallback, Footprint, Hidden, OnTile, Provisional, UnitLayer},
};

/// So many units in mid-step turn back as soon as their tile closes. More find out on reaching it, or
/// every edit would take a frame.
const MAX_WATCHFUL: usize = 1000;

/// How long units have been walking. It stands still while they are frozen.
#[derive(Resource, Default, Reflect)]
#[reflect(Resource)]
#[type_path = "bevy_tactical_movement"]
pub struct WalkingClock(pub Duration);

/// The working memory of a tick.
#[derive(Resource, Default)]
pub struct Tick {
    agenda: Agenda,
    road: Road,
    /// The units whose legs may be over.
    landed: Vec<Entity>,
    /// The rules that every leg was last checked against.
    revision: Option<Revision>,
}

#[derive(QueryData)]
pub struct Resting {
    entity: Entity,
    leg: Option<&'static Leg>,
    order: Option<&'static Order>,
    has_route: Has<Route>,
}

/// Units whose holds are not in the way of every other.
type Special = Or<(With<Hidden>, With<UnitLayer>, With<Footprint>, With<Provisional>)>;

/// It runs on the main thread, as what follows does, so that both find the units in one cache.
pub fn pass_time(
    (time, changes, _): (Res<Time>, Res<Changes>, NonSendMarker),
    (mut clock, mut tick): (ResMut<WalkingClock>, ResMut<Tick>),
    mut stepping: Query<(Entity, &mut Step, &Leg, Option<&Order>)>,
    resting: Query<Resting, (Or<(With<Leg>, With<Order>)>, Without<Step>, Without<AwaitingTurn>)>,
    frozen: Frozen,
    special: Query<(), (With<OnTile>, Special, Allow<Disabled>)>,
    mut commands: Commands,
) {
    let (time, revision) = (time.delta(), changes.revision());
    clock.0 = clock.0.saturating_add(time);
    let is_watchful = stepping.iter().len() <= MAX_WATCHFUL;
    let is_edited = is_watchful && tick.revision.replace(revision) != Some(revision);
    let any_frozen = !frozen.is_empty();
    let is_frozen = |unit| any_frozen && frozen.contains(unit);
    let Tick { agenda, landed, road, .. } = &mut *tick;
    agenda.clear();

    // Most units are in mid-step, and nothing but that step need be read.
    for (unit, mut step, leg, order) in &mut stepping {
        if is_frozen(unit) {
            continue;
        }
        let may_be_closed =
            (is_edited || is_watchful && step.is_added()) && leg.checked != Some(revision);
        if may_be_closed || step.ends_within(time) {
            // It comes from a save that an observer made in mid-tick.
            if step.is_over() {
                landed.push(unit);
            }
            agenda.keep_time(unit, time);
            agenda.add(Stage::Land, order.map_or(leg.sequence, |it| it.sequence), unit);
        } else {
            step.spend(time);
        }
    }
    for RestingItem { entity, leg, order, has_route } in &resting {
        let is_unplanned =
            leg.is_none() && !has_route && order.is_some_and(|it| it.outcome.is_none());
        let sequence = order.map(|order| order.sequence).or(leg.map(|leg| leg.sequence));
        let Some(sequence) = sequence.filter(|_| !is_unplanned && !is_frozen(entity)) else {
            continue;
        };
        match order.and_then(|order| order.patience.wait) {
            Some(wait) if wait.until > clock.0 => agenda.wait(sequence, entity, wait.on),
            // It has spent this tick waiting.
            Some(_) => agenda.add(Stage::Land, sequence, entity),
            None => {
                agenda.keep_time(entity, time);
                agenda.add(Stage::Land, sequence, entity);
            }
        }
    }
    if !agenda.is_empty() {
        let makeup = if special.is_empty() { Makeup::Uniform } else { Makeup::Mixed };
        road.begin_tick(stepping.iter().len() + resting.iter().len(), makeup);
        commands.run_system_cached(walk_units);
    }
}

fn walk_units(world: &mut World, guide: &mut SystemState<Guide<'static, 'static>>) {
    world.try_resource_scope(|world, tick: Mut<Tick>| {
        let Tick { agenda, road, landed, .. } = tick.into_inner();
        if road.is_thronged()
            && let Ok(guide) = guide.get_mut(world)
        {
            guide.prefetch(agenda.units());
        }
        let mut walk = Walk { world, guide, agenda, road, landed };
        while let Some((stage, unit)) = walk.agenda.pop() {
            let liberty = match stage {
                Stage::Land => Liberty::Land,
                Stage::SetOff if walk.agenda.may_negotiate(unit) => Liberty::Negotiate,
                Stage::SetOff => Liberty::KeepToRoute,
            };
            walk.act(unit, liberty);
        }
        walk.landed.drain(..).for_each(|unit| come_to_rest(walk.world, unit));
    });
}

/// What a unit may do once it is at rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Liberty {
    /// Anything but set off.
    Land,
    KeepToRoute,
    /// Ask others to move, or take another way.
    Negotiate,
}

struct Walk<'a> {
    world: &'a mut World,
    guide: &'a mut SystemState<Guide<'static, 'static>>,
    agenda: &'a mut Agenda,
    road: &'a mut Road,
    landed: &'a mut Vec<Entity>,
}

impl Walk<'_> {
    /// Walks one unit for as long as its time lasts.
    fn act(&mut self, unit: Entity, liberty: Liberty) {
        let mut time = self.agenda.take_time(unit);
        let spend = |world: &mut World, time| {
            world.get_mut::<Step>(unit).map_or(time, |mut step| step.spend(time))
        };
        // The loop uses up the steps of a route, and makes a new one once at most.
        while let Ok(mut guide) = self.guide.get_mut(self.world)
            && let Some(action) = guide.next_action(unit, time, liberty, self.road)
        {
            let world = &mut *self.world;
            match action {
                Action::SetOff(origin, commitment) => set_off(world, unit, origin, commitment),
                Action::Postpone(sequence) => {
                    self.agenda.keep_time(unit, time);
                    return self.agenda.add(Stage::SetOff, sequence, unit);
                }
                Action::BeginLeg(charted) => {
                    if charted.enters_fog {
                        remove::<Provisional>(world, unit);
                    }
                    charted.fallback.into_iter().for_each(|it| insert(world, unit, it));
                    begin_leg(world, unit, charted.leg);
                    self.agenda.wake(unit);
                    world.flush();
                    if is_as_charted(world, unit) {
                        begin_step(world, unit);
                    }
                }
                Action::BeginStep => begin_step(world, unit),
                Action::KeepStepping => {
                    spend(world, time);
                    return;
                }
                Action::CompleteStep(landings) => {
                    time = spend(world, time);
                    self.land(&landings);
                    // A partner has spent all of this tick.
                    for Landing { unit, sequence, .. } in landings.into_iter().skip(1) {
                        self.agenda.add(Stage::Land, sequence, unit);
                    }
                }
                Action::LandAfter(sequence, leader) => {
                    self.agenda.keep_time(unit, spend(world, time));
                    return self.agenda.wait(sequence, unit, leader);
                }
                Action::WaitFor(sequence, other) => return self.agenda.wait(sequence, unit, other),
                Action::Shuffle(moves, times) => {
                    self.agenda.keep_time(unit, time);
                    return moves.into_iter().for_each(|step| self.shuffle(step, times));
                }
                Action::Reprice(repriced) => reprice(world, unit, repriced),
                Action::TurnBack(blocker) => turn_back(world, unit, blocker),
                Action::DropFallback => {
                    remove::<Fallback>(world, unit);
                    self.agenda.wake(unit);
                }
                Action::Ambushed(lurkers) => return ambush(world, unit, &lurkers),
                Action::Surprised(place) => {
                    remove::<Provisional>(world, unit);
                    if super::holes::discover_holes(world, unit, place) {
                        return replan(world, unit, Some(Blocker::Terrain(place)));
                    }
                    return conclude(world, unit, MoveOutcome::Blocked(Blocker::Terrain(place)));
                }
                Action::AwaitTurn(blocker) => {
                    await_turn(world, unit, blocker);
                    return self.agenda.wake(unit);
                }
                Action::Replan(obstacle) => return replan(world, unit, obstacle),
                Action::ChooseTile => {
                    let most_matched = self.road.most_matched();
                    self.road.resignal(world, unit, |world| choose_tile(world, unit, most_matched));
                }
                Action::TradeTiles(ring) => return self.trade(&ring),
                Action::Settle => {
                    return settle(world, unit)
                        .into_iter()
                        .for_each(|other| self.trade(&[unit, other]));
                }
                Action::End(outcome) => return end(world, unit, outcome),
            }
            // What observers did must count for the next action.
            let world = &mut *self.world;
            world.flush();
            // That is nearly always to keep stepping, which takes no guide to find out.
            if is_as_charted(world, unit)
                && let Some(mut step) = world.get_mut::<Step>(unit)
                && !step.ends_within(time)
            {
                step.spend(time);
                return;
            }
        }
    }

    /// Both units of a swap are on their tiles before the game hears of either.
    fn land(&mut self, landings: &[Landing]) {
        let world = &mut *self.world;
        let entered: SmallVec<[_; 2]> =
            landings.iter().filter_map(|it| complete_step(world, it.unit, it.way)).collect();
        landings.iter().for_each(|it| spring(world, it.unit, &it.lurkers));
        entered.into_iter().for_each(|entered| world.trigger(entered));
        for Landing { unit, lurkers, .. } in landings {
            halt(world, *unit, lurkers);
            self.landed.push(*unit);
            self.agenda.wake(*unit);
        }
    }

    /// Units with instant orders go on to their new tiles in the same tick.
    fn trade(&mut self, ring: &[Entity]) {
        trade_tiles(self.world, ring);
        for &unit in ring {
            if let Some(order) =
                self.world.get::<Order>(unit).filter(|it| it.timing == Timing::Instant)
            {
                self.agenda.add(Stage::Land, order.sequence, unit);
            }
        }
    }

    fn shuffle(&mut self, step: Move, times: [Duration; 2]) {
        let unit = step.unit;
        self.road.resignal(self.world, unit, |world| steer(world, step, times));
        self.world.flush();
        self.act(unit, Liberty::KeepToRoute);
    }
}

/// Whether no observer has changed the rules since a unit's leg was checked.
fn is_as_charted(world: &World, unit: Entity) -> bool {
    let revision = world.get_resource().map(Changes::revision);
    world.get::<Leg>(unit).is_some_and(|leg| leg.checked == revision)
}

/// Ends the order of a unit that is at rest.
fn end(world: &mut World, unit: Entity, outcome: MoveOutcome) {
    let Some(mut order) = world.get_mut::<Order>(unit) else { return };
    order.outcome.get_or_insert(outcome);
    if let Routing::Return(facing) = order.routing
        && let Some(mut own) = world.get_mut::<Facing>(unit)
    {
        *own = facing;
    }
    remove::<Order>(world, unit);
}

fn await_turn(world: &mut World, unit: Entity, blocker: Option<Blocker>) {
    let sequence = world.get::<Order>(unit).map(|order| order.sequence);
    if blocker.is_some() {
        replan(world, unit, blocker);
    }
    fall_back(world, unit);
    // An observer of that can have ended the order, or given another.
    let goes_on = |order: &Mut<Order>| Some(order.sequence) == sequence && order.outcome.is_none();
    if let Some(mut order) = world.get_mut::<Order>(unit).filter(goes_on) {
        (order.patience, order.way_opens) = default();
        insert(world, unit, AwaitingTurn);
    }
}
