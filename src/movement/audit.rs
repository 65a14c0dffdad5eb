//! Finds what no game could have left in a save.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::{Blocker, Order, chart::Charter, leg::Leg, step::Way};
use crate::{
    board::BoardError,
    pathfinder::{Route, RouteError, Search},
    rules::Others,
    unit::{Footing, OnTile, Reserved},
};

/// A unit that is off its board, or whose walk is said to fit the rules and does not.
pub fn find_unsound_unit(
    units: Query<(Entity, &OnTile, Footing, Option<(&Order, &Route)>, Option<&Leg>, Has<Reserved>)>,
    charter: Charter,
) -> Option<(TilePos, RouteError)> {
    let revision = charter.survey.changes.revision();
    units.iter().find_map(|(unit, on, footing, walk, leg, is_reserved)| {
        let (place, origin) = (footing.place()?, footing.origin()?);
        let check = || {
            use RouteError::*;
            if let Err(error @ (StartOffMap(_) | Board(BoardError::NotABoard))) =
                charter.survey.outlook(Search::unit(unit).at(place))
            {
                return Err(error);
            }
            if leg.is_some() != is_reserved || leg.is_some_and(|leg| leg.at != place) {
                return Err(NotANeighbor(origin));
            }
            let is_onward = charter.step(unit).is_none_or(|step| step.way == Way::Onward);
            let leg = leg.filter(|leg| leg.checked == Some(revision) && is_onward && !leg.sealed);
            if let Some(Blocker::Terrain(wall)) = leg.and_then(|leg| charter.closed(unit, leg)) {
                return Err(StepForbidden(wall));
            }
            let Some((order, route)) = walk else { return Ok(()) };
            if route.start() != origin {
                return Err(NotANeighbor(route.start()));
            }
            // After an edit, a route is looked at again when its next step is due.
            if order.checked.is_some_and(|it| it == charter.survey.changes.revision_for(it.1))
                && !order.routing.is_forced()
            {
                let mut outlook = charter.survey.outlook(order.search(unit))?;
                (outlook.crowd.others, outlook.heeds_zones) = (Others::Ignored, false);
                let cells: Result<Vec<_>, _> =
                    route.places().map(|at| outlook.goal(at.into())).collect();
                outlook.follow_part(cells?)?;
            }
            Ok(())
        };
        Some((on.0, check().err()?))
    })
}
