//! Finds what no game could have left in a save, and no later step would put right.
//!
//! A game can put a unit anywhere, and each step of a route is checked when it is due. That leaves
//! the step under way.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::{segment::Segment, step::Phase, validator::StepValidator};
use crate::{
    model::{BoardError, RouteError},
    nav::{rules::Search, world::NavUnit},
    orders::Blocker,
};

/// A unit whose board is missing, or whose segment is not its own or leads into a wall.
pub fn find_invalid_unit(world: &World) -> Option<(TilePos, RouteError)> {
    use RouteError::*;
    let validator = StepValidator::new(world);
    validator.nav.units().find_map(|(unit, NavUnit { body, .. })| {
        let (place, segment) = (body.place()?, world.get::<Segment>(unit));
        let is_astray =
            segment.is_some_and(|it| it.at != place || it.steps.is_empty() == it.is_under_way());
        let error = match validator.nav.router(Search::unit(unit).at(place)) {
            Err(error @ Board(BoardError::NotABoard)) => error,
            Err(error @ StartOffMap(_)) if is_astray => error,
            _ if is_astray => NotANeighbor(body.landing()?),
            Err(_) => return None,
            Ok(_) => {
                let is_onward = validator.step(unit).is_none_or(|step| step.phase == Phase::Onward);
                // After an edit, a segment is looked at again before it lands.
                let segment = segment.filter(|it| it.is_checked(world.resource()) && is_onward)?;
                let Blocker::Terrain(wall) = validator.closed(unit, segment)? else { return None };
                StepForbidden(wall)
            }
        };
        Some((place.tile, error))
    })
}
