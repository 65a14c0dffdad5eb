//! Two allies trade places.

use bevy::{
    ecs::{entity::MapEntities, entity_disabling::Disabled},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    advance::begin_segment,
    ambush::ambush,
    segment::Segment,
    validator::{StepError, StepValidator},
};
use crate::{
    board::{Nav, navigator},
    model::{Goal, RouteError},
    nav::{
        queries::Route,
        rules::{Others, Search},
    },
    orders::{MoveOutcome, MoveTo, Order, Paused, Routing, conclude, give, remove},
    planning::{Conditions, Plan, SwapDue, adopt},
    unit::Provisional,
};

pub fn plugin(app: &mut App) {
    app.add_observer(order_swap).add_observer(|due: On<SwapDue>, mut commands: Commands| {
        let units = due.0;
        commands.queue(move |world: &mut World| try_to_begin(world, units));
    });
}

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

fn order_swap(swap: On<SwapPlaces>, nav: Res<Nav>, mut commands: Commands) {
    let pairs = [(swap.entity, swap.with), (swap.with, swap.entity)];
    for (unit, partner) in pairs.into_iter().take(if swap.entity == swap.with { 1 } else { 2 }) {
        let there = nav.unit(partner).and_then(|it| it.body.start());
        let goal = there.map_or(TilePos::default().into(), Goal::from);
        let order = MoveTo { routing: Routing::Swap(partner), ..MoveTo::new(unit, goal) };
        commands.queue(move |world: &mut World| give(world, order));
    }
}

/// Sets both units off in one go, once both are at rest.
fn try_to_begin(world: &mut World, units @ [a, b]: [Entity; 2]) {
    let awaits = |unit, partner| {
        let order = world.get::<Order>(unit)?;
        (*order.routing() == Routing::Swap(partner)
            && !order.has_had_a_route()
            && order.outcome().is_none())
        .then_some(order.sequence())
    };
    let sequences = match (awaits(a, b), awaits(b, a)) {
        (None, _) => return,
        (Some(first), Some(second)) if a != b => [first, second],
        _ if is_making_way_first(world, [b, a]) => return,
        _ => return conclude(world, a, MoveOutcome::SwapFailed),
    };
    if units.iter().any(|&unit| {
        world.get(unit).is_some_and(Segment::is_under_way)
            || world.get::<Paused>(unit).is_some()
            || world.get::<Disabled>(unit).is_some()
    }) {
        return;
    }
    match [[a, b], [b, a]].map(|pair| plan_half(world, pair)) {
        [Ok(first), Ok(second)] => {
            let mut plans = Vec::new();
            for (unit, (mut route, segment)) in units.into_iter().zip([first, second]) {
                let (cost, mut checked) = (route.cost(), Conditions::of(world, unit));
                checked.iter_mut().for_each(|checked| checked.points = segment.refund[1]);
                // The partner can have been turned back, or put elsewhere, since the order was given.
                if let Some(mut order) = world.get_mut::<Order>(unit) {
                    order.redirect(route.end().into());
                }
                segment.steps.iter().for_each(|_| route.begin_step());
                remove::<Provisional>(world, unit);
                begin_segment(world, unit, segment);
                plans.push((Plan { route, cost, is_queuing: false }, checked));
            }
            for (order, (plan, checked)) in units.into_iter().zip(sequences).zip(plans) {
                adopt(world, order, Ok(plan), checked);
            }
        }
        results => {
            for (unit, result) in units.into_iter().zip(results) {
                match result {
                    Err(StepError::Ambushed(ambushers)) => ambush(world, unit, &ambushers),
                    Err(StepError::Failed(outcome)) => conclude(world, unit, outcome),
                    _ => conclude(world, unit, MoveOutcome::SwapFailed),
                }
            }
        }
    }
}

fn is_making_way_first(world: &World, [unit, partner]: [Entity; 2]) -> bool {
    let next = world.get::<Order>(unit).and_then(Order::next);
    next.is_some_and(|next| next.routing == Routing::Swap(partner))
}

/// One unit's way to its partner's tile, all as one segment.
fn plan_half(world: &World, [unit, partner]: [Entity; 2]) -> Result<(Route, Segment), StepError> {
    let (nav, failed) = (navigator(world), || StepError::Failed(MoveOutcome::SwapFailed));
    let (order, me) = world.get::<Order>(unit).zip(nav.unit(unit)).ok_or(RouteError::NotAUnit)?;
    let (me, it) = (&me.body, &nav.unit(partner).ok_or_else(failed)?.body);
    if nav.alliances.are_enemies(me.side, it.side)
        || me.footprint.far_corner() != it.footprint.far_corner()
    {
        return Err(failed());
    }
    let (ignored, there) = ([partner], it.landing().ok_or_else(failed)?);
    let search = Search::unit(unit).ignoring(&ignored).turns(1).among(Others::Present);
    let route = world.resource::<Nav>().searchers.with(|searcher| {
        nav.run(searcher, search, |router, searcher| router.route_to(searcher, there.into()))
    })?;
    let segment = StepValidator::new(world).next_segment(unit, order, &route, default())?.segment;
    Ok((route, segment))
}
