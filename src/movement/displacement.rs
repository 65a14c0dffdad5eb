//! Units that the game moves by itself.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{
    AwaitingTurn, MoveOutcome, Step,
    edit::remove,
    leg::{Leg, come_to_rest, drop_leg},
    order::conclude,
};
use crate::{
    board::Place,
    pathfinder::{Route, RouteError},
    unit::{Fallback, OnTile, UnitOf},
};

/// Ends the walk of a unit that the game has moved, or whose board has gone.
pub fn notice_displacement(
    discard: On<Discard<(OnTile, UnitOf)>>,
    walkers: Query<
        (Option<&Leg>, Option<&UnitOf>, Option<&OnTile>, Has<Route>, Has<AwaitingTurn>),
        (Or<(With<Leg>, With<Route>, With<AwaitingTurn>, With<Fallback>)>, Allow<Disabled>),
    >,
    mut commands: Commands,
) {
    let unit = discard.entity;
    match walkers.get(unit) {
        // Its own step has ended.
        Ok((Some(leg), Some(of), Some(on), ..)) if leg.at != Place::new(of.0, on.0) => return,
        // It has landed, and any order that it has will be planned from wherever it is put.
        Ok((leg, .., false, false)) if !leg.is_some_and(Leg::is_under_way) => {
            return commands.queue(move |world: &mut World| {
                remove::<Fallback>(world, unit);
                come_to_rest(world, unit);
            });
        }
        Ok(_) => {}
        Err(_) => return,
    }
    commands.queue(move |world: &mut World| {
        let outcome = match (world.get::<OnTile>(unit), world.get::<UnitOf>(unit)) {
            (None, _) => RouteError::NotAUnit.into(),
            (_, None) => RouteError::NoBoard.into(),
            (Some(on), Some(of)) => {
                let expected =
                    world.get::<Leg>(unit).map(|leg| leg.at).or(world.get(unit).map(Route::start));
                if world.get(unit).is_none_or(Step::is_over)
                    && expected == Some(Place::new(of.0, on.0))
                {
                    return;
                }
                MoveOutcome::Displaced
            }
        };
        remove::<Fallback>(world, unit);
        drop_leg(world, unit);
        conclude(world, unit, outcome);
    });
}
