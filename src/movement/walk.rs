//! The movement system, which takes a route's steps.
//!
//! Time passes in a plain system. What happens on a tile's edge is a command, one unit after
//! another, so that each unit sees the reservations, and the observers' work, of those before it.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    AwaitingTurn, Blocker, MoveOutcome, Order, Step,
    decide::{Action, next_action},
    leg::{Leg, ambush, begin_leg, begin_step, complete_step, drop_leg, turn_back},
    order::{conclude, insert, remove},
    plan::replan,
    undo::set_off,
};
use crate::{
    board::{Changes, Place},
    pathfinder::{Route, RouteError},
    unit::{OnTile, Provisional, UnitOf},
};

pub fn walk_units(
    time: Res<Time>,
    changes: Res<Changes>,
    mut units: Query<
        (Entity, Option<&Leg>, Option<&mut Step>, Option<&Order>, Option<&UnitOf>),
        (Or<(With<Leg>, With<Order>)>, Without<AwaitingTurn>),
    >,
    loading: Query<(), With<crate::board::Loading>>,
    mut commands: Commands,
) {
    let time = time.delta();
    let mut due = Vec::new();
    for (unit, leg, step, order, board) in &mut units {
        match (leg, step) {
            _ if board.is_some_and(|board| loading.contains(board.0)) => {}
            (Some(leg), Some(mut step))
                if !step.ends_within(time) && leg.checked == Some(changes.revision()) =>
            {
                step.spend(time);
            }
            _ => due.extend(
                order.map(|order| order.sequence).or(leg.map(|leg| leg.sequence)).zip(Some(unit)),
            ),
        }
    }
    due.sort_unstable_by_key(|&(sequence, _)| sequence);
    for (_, unit) in due {
        commands.queue(move |world: &mut World| walk(world, unit, time));
    }
}

/// Walks one unit for as long as `time` lasts.
fn walk(world: &mut World, unit: Entity, mut time: Duration) {
    let spend = |world: &mut World, time| {
        world.get_mut::<Step>(unit).map_or(time, |mut step| step.spend(time))
    };
    // The loop uses up the steps of a route, and nothing in it makes a new one.
    while let Ok(Some(action)) = world.run_system_cached_with(next_action, (unit, time)) {
        match action {
            Action::SetOff(origin, commitment) => set_off(world, unit, origin, commitment),
            Action::BeginLeg(charted) => {
                if charted.enters_fog {
                    remove::<Provisional>(world, unit);
                }
                begin_leg(world, unit, charted.leg);
            }
            Action::BeginStep => begin_step(world, unit),
            Action::KeepStepping => {
                spend(world, time);
                return;
            }
            Action::CompleteStep(way, lurkers) => {
                time = spend(world, time);
                complete_step(world, unit, way);
                ambush(world, unit, &lurkers);
            }
            Action::TurnBack(blocker) => turn_back(world, unit, blocker),
            Action::Ambushed(lurkers) => return ambush(world, unit, &lurkers),
            Action::Surprised(place) => {
                remove::<Provisional>(world, unit);
                return conclude(world, unit, MoveOutcome::Blocked(Blocker::Terrain(place)));
            }
            Action::AwaitTurn(blocker) => return await_turn(world, unit, blocker),
            Action::Replan(obstacle) => return replan(world, unit, obstacle),
            Action::End(outcome) => return conclude(world, unit, outcome),
        }
        // What observers did must count for the next action.
        world.flush();
    }
}

fn await_turn(world: &mut World, unit: Entity, blocker: Option<Blocker>) {
    if blocker.is_some() {
        replan(world, unit, blocker);
    }
    if world.get::<Order>(unit).is_some() {
        insert(world, unit, AwaitingTurn);
    }
}

/// Ends the walk of a unit that the game has moved, or whose board has gone.
pub fn notice_displacement(
    discard: On<Discard, (OnTile, UnitOf)>,
    walkers: Query<(), Or<(With<Leg>, With<Route>, With<AwaitingTurn>)>>,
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
                let expected =
                    world.get::<Leg>(unit).map(|leg| leg.at).or(world.get(unit).map(Route::start));
                if world.get::<Step>(unit).is_none() && expected == Some(Place::new(of.0, on.0)) {
                    return;
                }
                MoveOutcome::Displaced
            }
        };
        drop_leg(world, unit);
        conclude(world, unit, outcome);
    });
}
