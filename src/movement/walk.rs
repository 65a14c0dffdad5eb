//! The movement system, which takes a route's steps.
//!
//! Time passes in a plain system. What happens on a tile's edge is a command, one unit after
//! another, so that each unit sees the reservations, and the observers' work, of those before it.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    Blocker, ManualPace, MoveOutcome, Order, Speed, Step, StepStarted, StepTurnedBack, TileEntered,
    Timing,
    order::{conclude, insert, remove},
    plan::{blocker, replan},
    step::{Clock, Way},
};
use crate::{
    board::{BoardGeometry, Place},
    pathfinder::{Route, RouteError, Scene, Survey},
    rules::Others,
    unit::{Entering, Facing, OnTile, UnitOf},
};

pub fn walk_units(
    time: Res<Time>,
    mut units: Query<(Entity, Option<&mut Step>, Option<&Order>), Or<(With<Step>, With<Route>)>>,
    survey: Survey,
    mut commands: Commands,
) {
    let time = time.delta();
    let mut due = Vec::new();
    for (unit, step, order) in &mut units {
        match step {
            Some(step) if step.ends_within(time) || closed_by(&survey, unit, &step).is_some() => {
                due.push((order.map_or(step.sequence, |order| order.sequence), unit));
            }
            Some(mut step) => _ = step.spend(time),
            None => due.extend(order.map(|order| (order.sequence, unit))),
        }
    }
    due.sort_unstable_by_key(|&(sequence, _)| sequence);
    for (_, unit) in due {
        commands.queue(move |world: &mut World| walk(world, unit, time));
    }
}

/// What has closed the tile that a unit is entering, if anything has.
fn closed_by(survey: &Survey, unit: Entity, step: &Step) -> Option<Blocker> {
    match survey.scene(unit.into()) {
        _ if step.way == Way::Back => None,
        Ok(scene) => scene.check_free(scene.origin).is_err().then(|| blocker(&scene, step.to())),
        Err(_) => Some(Blocker::Terrain(step.to())),
    }
}

/// Walks one unit for as long as `time` lasts.
fn walk(world: &mut World, unit: Entity, mut time: Duration) {
    // Each turn of the loop uses up a step of a route, and nothing here makes a new route.
    while let Ok(Some(action)) = world.run_system_cached_with(next_action, (unit, time)) {
        match action {
            Action::Begin(step, started) => begin(world, step, started),
            Action::Continue => {
                spend(world, unit, time);
                return;
            }
            Action::TurnBack(blocker) => turn_back(world, unit, blocker),
            Action::Complete(step) => {
                time = spend(world, unit, time);
                complete(world, unit, step);
            }
            Action::Replan(obstacle) => return replan(world, unit, obstacle),
            Action::End(outcome) => return conclude(world, unit, outcome),
        }
    }
}

enum Action {
    Begin(Step, StepStarted),
    Continue,
    TurnBack(Blocker),
    Complete(Step),
    Replan(Option<Blocker>),
    End(MoveOutcome),
}

fn next_action(
    In((unit, time)): In<(Entity, Duration)>,
    steps: Query<&Step>,
    mut orders: Query<(&mut Order, Option<&Route>, &Facing, Option<&Speed>, Has<ManualPace>)>,
    survey: Survey,
    geometry: BoardGeometry,
) -> Option<Action> {
    if let Ok(step) = steps.get(unit) {
        return Some(match closed_by(&survey, unit, step) {
            Some(blocker) => Action::TurnBack(blocker),
            None if step.ends_within(time) => Action::Complete(*step),
            None => Action::Continue,
        });
    }
    let (mut order, route, facing, speed, manual) = orders.get_mut(unit).ok()?;
    if let Some(outcome) = order.outcome {
        return Some(Action::End(outcome));
    }
    let route = route?;
    let scene = match survey.scene(unit.into()) {
        Ok(scene) => scene,
        Err(error) => return Some(Action::End(error.into())),
    };
    let from = route.start();
    if scene.goal(from.into()) != Ok(scene.origin) {
        return Some(Action::Replan(None));
    }
    let Some(&next) = route.steps().first() else {
        return Some(Action::End(MoveOutcome::Arrived));
    };
    if std::mem::replace(&mut order.checked, scene.mirror.revision()) != scene.mirror.revision()
        && let Some(replan) = check_terrain(scene, route)
    {
        return Some(replan);
    }
    if scene.price(from.tile, next.to.tile).is_none() {
        return Some(Action::Replan(Some(blocker(&scene, next.to))));
    }

    let (duration, clock) =
        match (order.timing, speed.copied().unwrap_or_default().duration(next.cost)) {
            (Timing::Instant, _) => (Duration::ZERO, Clock::Timed),
            (Timing::Walked, Some(duration)) if manual => (duration, Clock::Manual),
            (Timing::Walked, Some(duration)) => (duration, Clock::Timed),
            (Timing::Walked, None) => return Some(Action::End(MoveOutcome::InvalidSpeed)),
        };
    let direction =
        geometry.layout(from.board).and_then(|map| map.direction(from.tile, next.to.tile));
    let started = StepStarted {
        entity: unit,
        from,
        to: next.to,
        direction: direction.unwrap_or(facing.0),
        duration,
        cost: next.cost,
    };
    Some(Action::Begin(Step::new(from, next, order.sequence, duration, clock), started))
}

/// Asks for a new route if terrain has closed any step of this one, or changed its price.
///
/// Units further on are left out: they may have gone by then.
fn check_terrain(mut scene: Scene, route: &Route) -> Option<Action> {
    scene.walker.others = Others::Ignored;
    let mut from = route.start().tile;
    let mut repriced = false;
    for step in route.steps() {
        match scene.price(std::mem::replace(&mut from, step.to.tile), step.to.tile) {
            Some(price) => repriced |= price != step.cost,
            None => return Some(Action::Replan(Some(Blocker::Terrain(step.to)))),
        }
    }
    repriced.then_some(Action::Replan(None))
}

fn spend(world: &mut World, unit: Entity, time: Duration) -> Duration {
    world.get_mut::<Step>(unit).map_or(time, |mut step| step.spend(time))
}

fn begin(world: &mut World, step: Step, started: StepStarted) {
    let unit = started.entity;
    if let Some(mut route) = world.get_mut::<Route>(unit) {
        route.begin_step();
    }
    insert(world, unit, (step, Entering(started.to.tile), Facing(started.direction)));
    world.trigger(started);
}

fn turn_back(world: &mut World, unit: Entity, blocker: Blocker) {
    let Some(mut step) = world.get_mut::<Step>(unit) else {
        return;
    };
    let turned = StepTurnedBack { entity: unit, to: step.from(), duration: step.turn_back() };
    if let Some(mut facing) = world.get_mut::<Facing>(unit) {
        facing.0 = -facing.0;
    }
    remove::<Entering>(world, unit);
    replan(world, unit, Some(blocker));
    world.trigger(turned);
}

fn complete(world: &mut World, unit: Entity, step: Step) {
    remove::<(Step, Entering)>(world, unit);
    if step.way == Way::Onward {
        insert(world, unit, OnTile(step.to().tile));
        world.trigger(TileEntered { entity: unit, at: step.to(), cost: step.cost });
    }
}

/// Ends the walk of a unit that the game has moved, or whose board has gone.
pub fn notice_displacement(
    discard: On<Discard, (OnTile, UnitOf)>,
    walkers: Query<(), Or<(With<Step>, With<Route>)>>,
    mut commands: Commands,
) {
    let unit = discard.entity;
    if !walkers.contains(unit) {
        return;
    }
    commands.queue(move |world: &mut World| {
        let outcome = match (world.get::<OnTile>(unit), world.get::<UnitOf>(unit)) {
            (None, _) => RouteError::NotAUnit.into(),
            (_, None) => RouteError::NoBoard.into(),
            (Some(on), Some(of)) => {
                let on_course = |route: &Route| route.start() == Place::new(of.0, on.0);
                if world.get::<Step>(unit).is_none()
                    && world.get::<Route>(unit).is_none_or(on_course)
                {
                    return;
                }
                MoveOutcome::Displaced
            }
        };
        remove::<(Step, Entering)>(world, unit);
        conclude(world, unit, outcome);
    });
}
