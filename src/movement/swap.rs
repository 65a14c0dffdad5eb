//! Two allies trade places.

use bevy::{
    ecs::{entity::MapEntities, entity_disabling::Disabled},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    MoveOutcome, MoveTo, Order, Paused,
    ambush::ambush,
    chart::{Charter, Snag},
    edit::remove,
    leg::{Leg, begin_leg},
    move_to::Routing,
    order::{conclude, give},
    plan::{Plan, adopt},
};
use crate::{
    board::{Alliances, Side},
    pathfinder::{Goal, Pathfinder, RouteError, Search},
    unit::{Footing, Footprint, Provisional},
};

/// Orders two allies of one size to trade places, if each can reach the other's tile this turn.
///
/// Each pays its own way and gets its own `MoveEnded`. Both move or neither does. Units with no
/// side count as allies here.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub struct SwapPlaces {
    /// One unit.
    #[entities]
    pub entity: Entity,
    /// The other.
    #[entities]
    pub with: Entity,
}

pub(super) fn order_swap(swap: On<SwapPlaces>, units: Query<Footing>, mut commands: Commands) {
    let pairs = [(swap.entity, swap.with), (swap.with, swap.entity)];
    for (unit, partner) in pairs.into_iter().take(if swap.entity == swap.with { 1 } else { 2 }) {
        let there = units.get(partner).ok().and_then(|footing| footing.start());
        let goal = there.map_or(TilePos::default().into(), Goal::from);
        let order = MoveTo { routing: Routing::Swap(partner), ..MoveTo::new(unit, goal) };
        commands.queue(move |world: &mut World| give(world, order));
    }
}

/// Sets both units off in one go, once both are at rest.
pub(super) fn try_to_begin(world: &mut World, units @ [a, b]: [Entity; 2]) {
    let awaits = |unit, partner| {
        let order = world.get::<Order>(unit)?;
        (order.routing == Routing::Swap(partner)
            && order.began_on.is_none()
            && order.outcome.is_none())
        .then_some(order.sequence)
    };
    let sequences = match (awaits(a, b), awaits(b, a)) {
        (None, _) => return,
        (Some(first), Some(second)) if a != b => [first, second],
        _ if is_making_way_first(world, [b, a]) => return,
        _ => return conclude(world, a, MoveOutcome::SwapFailed),
    };
    if units.iter().any(|&unit| {
        world.get(unit).is_some_and(Leg::is_under_way)
            || world.get::<Paused>(unit).is_some()
            || world.get::<Disabled>(unit).is_some()
    }) {
        return;
    }
    match world.run_system_cached_with(chart, units) {
        Ok([Ok(mut first), Ok(mut second)]) => {
            first.1.partner = Some(b);
            second.1.partner = Some(a);
            let mut plans = Vec::new();
            for (unit, (mut plan, leg)) in units.into_iter().zip([first, second]) {
                let steps = leg.steps.len();
                // The partner can have been turned back, or put elsewhere, since the order was given.
                if let Some(mut order) = world.get_mut::<Order>(unit) {
                    order.goal = plan.route.end().into();
                }
                remove::<Provisional>(world, unit);
                begin_leg(world, unit, leg);
                (0..steps).for_each(|_| plan.route.begin_step());
                plans.push(plan);
            }
            for ((unit, sequence), plan) in units.into_iter().zip(sequences).zip(plans) {
                adopt(world, unit, sequence, Ok(plan));
            }
        }
        Ok(results) => {
            for (unit, result) in units.into_iter().zip(results) {
                match result {
                    Err(Snag::Ambushed(lurkers)) => ambush(world, unit, &lurkers),
                    Err(Snag::Failed(outcome)) => conclude(world, unit, outcome),
                    _ => conclude(world, unit, MoveOutcome::SwapFailed),
                }
            }
        }
        Err(_) => {}
    }
}

fn is_making_way_first(world: &World, [unit, partner]: [Entity; 2]) -> bool {
    let next = world.get::<Order>(unit).and_then(|order| order.next.as_ref());
    next.is_some_and(|next| next.routing == Routing::Swap(partner))
}

fn chart(
    In([a, b]): In<[Entity; 2]>,
    units: Query<(&Order, Footing, Option<&Side>, Option<&Footprint>)>,
    alliances: Res<Alliances>,
    mut paths: Pathfinder,
    charter: Charter,
) -> [Result<(Plan, Leg), Snag>; 2] {
    [(a, b), (b, a)].map(|(unit, partner)| {
        let failed = || Snag::Failed(MoveOutcome::SwapFailed);
        let (order, _, side, footprint) = units.get(unit).map_err(|_| RouteError::NotAUnit)?;
        let (_, there, its_side, its_footprint) = units.get(partner).map_err(|_| failed())?;
        let size =
            |footprint: Option<&Footprint>| footprint.unwrap_or(&Footprint::ONE).far_corner();
        if alliances.are_enemies(side.copied(), its_side.copied())
            || size(footprint) != size(its_footprint)
        {
            return Err(failed());
        }
        let route = paths.route(
            Search::unit(unit).ignoring(&[partner]).turns(1).among_present_units(),
            there.origin().ok_or_else(failed)?,
        )?;
        let leg = charter.next_leg(unit, order, &route, default())?.leg;
        Ok((Plan::new(route, charter.survey.changes.revision_for(leg.bounds.points[1])), leg))
    })
}
