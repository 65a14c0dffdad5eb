//! Finds what no game could have left in a save, and no later step would put right.
//!
//! A game can put a unit anywhere, and each step of a route is checked when it is due. That leaves
//! the step under way.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::{Blocker, chart::Charter, leg::Leg, step::Way};
use crate::{
    board::BoardError,
    pathfinder::{RouteError, Search},
    unit::{Footing, OnTile, Reserved},
};

/// A unit whose board is missing, or whose leg is not its own or leads into a wall.
pub fn find_unsound_unit(
    units: Query<(Entity, &OnTile, Footing, Option<&Leg>, Has<Reserved>)>,
    charter: Charter,
) -> Option<(TilePos, RouteError)> {
    let revision = charter.survey.changes.revision();
    units.iter().find_map(|(unit, on, footing, leg, is_reserved)| {
        use RouteError::*;
        let (place, origin) = (footing.place()?, footing.origin()?);
        let is_astray = leg.is_some() != is_reserved || leg.is_some_and(|leg| leg.at != place);
        let error = match charter.survey.outlook(Search::unit(unit).at(place)) {
            Err(error @ Board(BoardError::NotABoard)) => error,
            Err(error @ StartOffMap(_)) if is_astray => error,
            _ if is_astray => NotANeighbor(origin),
            Err(_) => return None,
            Ok(_) => {
                let is_onward = charter.step(unit).is_none_or(|step| step.way == Way::Onward);
                // After an edit, a leg is looked at again before it lands.
                let leg = leg.filter(|it| it.checked == Some(revision) && is_onward && !it.sealed);
                let Blocker::Terrain(wall) = charter.closed(unit, leg?)? else { return None };
                StepForbidden(wall)
            }
        };
        Some((on.0, error))
    })
}
