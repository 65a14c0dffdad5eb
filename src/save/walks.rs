//! All that saves know of the private types that walk a unit.
//!
//! A save has each walk twice: exactly, in the simulation block, and as intent, for other versions.

use std::collections::BTreeMap;

use bevy::{ecs::entity::EntityMapper, prelude::*};

use super::{
    convert::{Convert, conversions, same_shape},
    data::{self, OrderKind, Walk},
    registry::SavedType,
};
use crate::{
    board::Changes,
    groups::{Groups, give_all},
    model::{Cost, Goal},
    nav::{queries::Route, world::Reservation},
    orders::{
        AwaitingTurn, Commitment, Endings, MoveTo, Order, OrdersGiven, Routing, Sequence, Slot,
        Timing, give, report_endings, set_route,
    },
    planning::Progress,
    stepping::{Clock, Phase, Segment, SegmentStep, Step, WalkingClock},
    unit::{Fallback, OpenedDoor, Provisional},
};

/// Raise it with any change to a type in [`SIMULATION`], or to what one means.
pub const SIMULATION_VERSION: u32 = 2;

/// The components and resources of the simulation block, in the order of loading.
pub const SIMULATION: &[SavedType] = &[
    SavedType::simulation::<Order>(),
    SavedType::simulation::<Route>(),
    SavedType {
        // A `SmallVec` does not register the type of its items.
        register: |types| {
            types.register::<Segment>();
            types.register::<SegmentStep>();
        },
        ..SavedType::simulation::<Segment>()
    },
    SavedType::simulation::<Step>(),
    SavedType::simulation::<Progress>(),
    SavedType::simulation::<AwaitingTurn>(),
    SavedType::simulation::<Provisional>(),
    SavedType::simulation::<Fallback>(),
    SavedType::simulation::<OrdersGiven>(),
    SavedType::simulation::<WalkingClock>(),
    SavedType::simulation::<Groups>(),
    SavedType::simulation::<Endings>(),
    SavedType::simulation::<Changes>(),
];

/// Reports the endings that are waiting for the next tick.
pub fn flush_endings(world: &mut World) {
    _ = world.run_system_cached(report_endings);
}

pub fn read_endings(world: &World, ids: &mut dyn EntityMapper) -> Vec<data::MoveEnded> {
    world.get_resource::<Endings>().map(|it| it.0.convert(ids)).unwrap_or_default()
}

/// A unit's walk as intent.
pub fn read_walk(world: &World, unit: EntityRef, ids: &mut dyn EntityMapper) -> Option<Walk> {
    let order = unit.get::<Order>();
    let walk = Walk {
        order: order.map(|order| read_order(order, unit.get(), ids)),
        next: order.and_then(Order::next).map(|next| next.convert(ids)),
        segment: read_segment(world, unit, ids),
        undo: unit.get::<Provisional>().map(|it| it.convert(ids)),
        fallback: unit.get::<Fallback>().map(|it| it.convert(ids)),
        awaits_turn: unit.contains::<AwaitingTurn>(),
    };
    (walk != Walk::default()).then_some(walk)
}

fn read_order(order: &Order, route: Option<&Route>, ids: &mut dyn EntityMapper) -> data::Order {
    let routing = match (order.routing(), route) {
        (Routing::Exactly(tiles), Some(route)) if !tiles.is_empty() => {
            &Routing::Exactly(route.places().take(route.steps().len()).map(Goal::from).collect())
        }
        (routing, _) => routing,
    };
    data::Order {
        goal: order.own_goal().convert(ids),
        kind: routing.convert(ids),
        is_instant: order.is_instant(),
        commitment: order.commitment().convert(ids),
        sequence: order.sequence().number,
        began_on: order.first_board().convert(ids),
        outcome: order.outcome().convert(ids),
    }
}

fn read_segment(
    world: &World,
    unit: EntityRef,
    ids: &mut dyn EntityMapper,
) -> Option<data::Segment> {
    let segment = unit.get::<Segment>()?;
    Some(data::Segment {
        start: segment.reservation.as_ref()?.start.convert(ids),
        at: segment.at.convert(ids),
        steps: segment.steps.iter().map(|step| step.convert(ids)).collect(),
        progress: unit.get::<Step>().filter(|step| !step.is_over()).map(|step| data::Progress {
            left: step.left,
            is_turned_back: step.phase == Phase::Back,
            is_manual: step.clock == Clock::Manual,
        }),
        refund: segment.refund.convert(ids),
        partner: segment.partner.convert(ids),
        sequence: segment.sequence.number,
        is_making_way: segment.sequence.is_return,
        is_forced: segment.forced,
        is_manual: segment.clock == Clock::Manual,
        is_checked: segment.is_checked(world.resource()),
    })
}

/// Gives loaded units their walks from intent alone. They have no routes, and so plan again.
pub fn resume(world: &mut World, save: &data::Save, ids: &mut dyn EntityMapper) {
    let walks: Vec<(Entity, &Walk)> = (save.entities.iter())
        .filter_map(|it| Some((it.id.convert(ids), it.walk.as_deref()?)))
        .collect();
    let orders = || walks.iter().filter_map(|&(unit, walk)| Some((unit, walk.order.as_ref()?)));
    world.insert_resource(OrdersGiven(orders().map(|it| it.1.sequence).max().unwrap_or_default()));
    world.insert_resource(Groups::default());
    world.insert_resource(Endings(save.endings.convert(ids)));

    give_orders(world, orders(), ids);
    for &(unit, walk) in &walks {
        _ = resume_walk(world, unit, walk, ids);
    }
    // These units are making way by now, so the orders wait.
    let next = walks.iter().filter_map(|&(unit, walk)| Some((unit, walk.next.as_ref()?)));
    give_orders(world, next, ids);
    world.flush();
}

fn give_orders<'a>(
    world: &mut World,
    orders: impl Iterator<Item = (Entity, &'a data::Order)>,
    ids: &mut dyn EntityMapper,
) {
    let mut groups = BTreeMap::<u64, Vec<MoveTo>>::new();
    for (entity, saved) in orders {
        let mut order = MoveTo {
            entity,
            goal: saved.goal.convert(ids),
            commitment: saved.commitment.convert(ids).unwrap_or(Commitment::Final),
            routing: saved.kind.convert(ids),
            timing: if saved.is_instant { Timing::Instant } else { Timing::Walked },
        };
        if let OrderKind::Group(group) = saved.kind {
            let members = groups.entry(group).or_default();
            order.goal.board = order.goal.board.or(saved.began_on.convert(ids));
            order.goal = members.first().map_or(order.goal, |first| first.goal);
            members.push(order);
        } else {
            give(world, order);
        }
    }
    groups.into_values().for_each(|members| give_all(world, members));
}

fn resume_walk(
    world: &mut World,
    unit: Entity,
    walk: &Walk,
    ids: &mut dyn EntityMapper,
) -> Option<()> {
    if let Some((saved, mut order)) = walk.order.as_ref().zip(world.get_mut::<Order>(unit)) {
        let (goal, began_on): (Goal, _) = (saved.goal.convert(ids), saved.began_on.convert(ids));
        order.resume(
            (goal, began_on),
            saved.sequence,
            saved.commitment.convert(ids),
            saved.outcome.convert(ids),
        );
        // A swap is planned only once, and its whole route is in its segment.
        if let Some(board) = began_on.filter(|_| order.routing().is_swap()) {
            set_route(world, unit, Route::new(goal.or_on(board), Vec::new(), None));
        }
    }
    // An observer of any of these can despawn the unit.
    if let Some(segment) = &walk.segment {
        resume_segment(world, unit, segment, ids);
    }
    if let Some(undo) = &walk.undo {
        world.get_entity_mut(unit).ok()?.insert::<Provisional>(undo.convert(ids));
    }
    if let Some(fallback) = &walk.fallback {
        world.get_entity_mut(unit).ok()?.insert::<Fallback>(fallback.convert(ids));
    }
    if walk.awaits_turn {
        world.get_entity_mut(unit).ok()?.insert(AwaitingTurn);
    }
    Some(())
}

fn resume_segment(
    world: &mut World,
    unit: Entity,
    saved: &data::Segment,
    ids: &mut dyn EntityMapper,
) -> Option<()> {
    let clock = |is_manual| if is_manual { Clock::Manual } else { Clock::Timed };
    let steps: Vec<SegmentStep> = saved.steps.convert(ids);
    let (start, at, landing) = (saved.start.convert(ids), saved.at.convert(ids), steps.last()?.to);
    let step = saved.progress.as_ref().map(|progress| {
        let SegmentStep { to, slides, duration, .. } = steps[0];
        let mut step = Step::new([at, to], slides, duration, clock(progress.is_manual));
        step.phase = if progress.is_turned_back { Phase::Back } else { Phase::Onward };
        step.left = progress.left;
        step
    });
    let passed = &steps[..steps.len() - usize::from(saved.partner.is_none())];
    let reservation = match step.map(|step| step.phase) {
        Some(Phase::Back) => Reservation { start, landing: start, passing: Vec::new() },
        _ => Reservation { start, landing, passing: passed.iter().map(|it| it.to).collect() },
    };
    let segment = Segment {
        steps: steps.into(),
        at,
        reservation: Some(reservation),
        refund: saved.refund.convert(ids),
        partner: saved.partner.convert(ids),

        clock: clock(saved.is_manual),
        sequence: Sequence { is_return: saved.is_making_way, number: saved.sequence },
        is_clear: false,
        forced: saved.is_forced,
        checked: None,
    };
    world.get_entity_mut(unit).ok()?.insert(segment);
    world.get_entity_mut(unit).ok()?.insert(step?);
    Some(())
}

same_shape! {
    struct Provisional { origin, points, facing, doors }
    struct OpenedDoor { door, was }
    enum Commitment { Final, Provisional }
}

conversions! {
    Routing => OrderKind: |it, ids| match it {
        Self::Via(waypoints) => OrderKind::Via(waypoints.convert(ids)),
        Self::Exactly(tiles) => OrderKind::Through(tiles.convert(ids)),
        Self::Nearest => OrderKind::Nearest,
        Self::Shove => OrderKind::Shove,
        Self::Teleport => OrderKind::Teleport,
        Self::Swap(partner) => OrderKind::Swap(partner.convert(ids)),
        Self::Gather(group) | Self::Settle(Slot { group, .. }) => OrderKind::Group(group.number),
        Self::Return(facing) => OrderKind::Return(facing.convert(ids)),
    };
    OrderKind => Routing: |it, ids| match it {
        Self::Via(waypoints) => Routing::Via(waypoints.convert(ids)),
        Self::Through(tiles) => Routing::Exactly(tiles.convert(ids)),
        Self::Nearest => Routing::Nearest,
        Self::Shove => Routing::Shove,
        Self::Teleport => Routing::Teleport,
        Self::Swap(partner) => Routing::Swap(partner.convert(ids)),
        // A group is made anew from plain orders.
        Self::Group(_) => Routing::Via(Vec::new()),
        Self::Return(facing) => Routing::Return(facing.convert(ids)),
    };
    MoveTo => data::Order: |it, ids| data::Order {
        goal: it.goal.convert(ids),
        kind: it.routing.convert(ids),
        is_instant: it.is_instant(),
        commitment: Some(it.commitment.convert(ids)),
        sequence: 0,
        began_on: None,
        outcome: None,
    };
    SegmentStep => data::SegmentStep: |it, ids| {
        let SegmentStep { duration, slides, jumps, .. } = *it;
        let (to, cost) = (it.to.convert(ids), it.cost.convert(ids));
        let (direction, doors) = (it.direction.convert(ids), it.doors.convert(ids));
        data::SegmentStep { to, cost, duration, direction, slides, jumps, doors }
    };
    data::SegmentStep => SegmentStep: |it, ids| {
        let Self { duration, slides, jumps, .. } = *it;
        let (to, cost): (_, Cost) = (it.to.convert(ids), it.cost.convert(ids));
        let (direction, doors) = (it.direction.convert(ids), it.doors.convert(ids));
        SegmentStep { to, cost, toll: cost.into(), duration, direction, slides, jumps, doors }
    };
    Fallback => data::Fallback: |it, ids| match it {
        Self::Home(place) => data::Fallback::Home(place.convert(ids)),
        Self::LastStop { place, refund } => {
            data::Fallback::LastStop(place.convert(ids), refund.convert(ids))
        }
    };
    data::Fallback => Fallback: |it, ids| match it {
        Self::Home(place) => Fallback::Home(place.convert(ids)),
        Self::LastStop(place, refund) => {
            Fallback::LastStop { place: place.convert(ids), refund: refund.convert(ids) }
        }
    };
}
