//! Units that the game moves by itself.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{
    advance::come_to_rest,
    segment::{Segment, drop_segment},
    step::Step,
};
use crate::{
    model::{Place, RouteError},
    nav::queries::Route,
    orders::{AwaitingTurn, MoveOutcome, conclude, remove},
    unit::{Fallback, OnTile, UnitOf},
};

/// Ends the walk of a unit that the game has moved, or whose board has gone.
pub fn notice_displacement(
    discard: On<Discard<(OnTile, UnitOf)>>,
    walkers: Query<
        (Option<&Segment>, Option<&UnitOf>, Option<&OnTile>, Has<Route>, Has<AwaitingTurn>),
        (Or<(With<Segment>, With<Route>, With<AwaitingTurn>, With<Fallback>)>, Allow<Disabled>),
    >,
    mut commands: Commands,
) {
    let unit = discard.entity;
    match walkers.get(unit) {
        // Its own step has ended.
        Ok((Some(segment), Some(of), Some(on), ..)) if segment.at != Place::new(of.0, on.0) => {
            return;
        }
        // It has landed, and any order that it has will be planned from wherever it is put.
        Ok((segment, .., false, false)) if !segment.is_some_and(Segment::is_under_way) => {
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
                let expected = world
                    .get::<Segment>(unit)
                    .map(|segment| segment.at)
                    .or(world.get(unit).map(Route::start));
                if world.get(unit).is_none_or(Step::is_over)
                    && expected == Some(Place::new(of.0, on.0))
                {
                    return;
                }
                MoveOutcome::Displaced
            }
        };
        remove::<Fallback>(world, unit);
        drop_segment(world, unit);
        conclude(world, unit, outcome);
    });
}
