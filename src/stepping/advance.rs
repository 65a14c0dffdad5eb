//! Begins a segment, and begins and completes each of its steps.

use bevy::prelude::*;

use super::{
    fallback::rest_if_idle,
    recheck::Repriced,
    refund::{keep_paid, pay},
    segment::{Segment, SegmentStep, drop_segment, put},
    step::{Phase, Step},
};
use crate::{
    model::Crossing,
    nav::{queries::Route, world::Column},
    orders::{Order, StepStarted, TileEntered, insert, remove},
    planning::Progress,
    unit::{Facing, Fallback, OpenedDoor, Provisional, edit_row},
};

/// Pays for a segment and reserves its end.
pub(super) fn begin_segment(world: &mut World, unit: Entity, segment: Segment) {
    let ([_, points], is_return) = (segment.refund, segment.sequence.is_return());
    let Ok(mut entity) = world.get_entity_mut(unit) else { return };
    if let Ok((mut order, mut progress, route)) =
        entity.get_components_mut::<(&mut Order, &mut Progress, Option<&mut Route>)>()
    {
        let mut as_planned = true;
        if let Some(mut route) = route {
            for step in &segment.steps {
                as_planned &=
                    is_return || route.steps().first().is_some_and(|it| it.cost == step.cost);
                route.begin_step();
            }
            if progress.timer.note(&route) && !is_return {
                progress.timer.renew();
            }
        }
        order.stop_waiting();
        (progress.obstacle, progress.checked) = (None, progress.checked.filter(|_| as_planned));
        // A unit that makes way is not charged, and its points stay as they are.
        progress.checked.iter_mut().for_each(|checked| checked.points = points.or(checked.points));
    }
    entity.insert(segment);
    points.into_iter().for_each(|points| pay(world, unit, points));
}

pub(super) fn begin_step(world: &mut World, unit: Entity) {
    let (Some(segment), Some(&facing)) = (world.get::<Segment>(unit), world.get::<Facing>(unit))
    else {
        return drop_segment(world, unit);
    };
    let Some(SegmentStep { to, cost, duration, direction, slides, doors, .. }) =
        segment.steps.first().cloned()
    else {
        return drop_segment(world, unit);
    };
    let (from, direction) = (segment.at, direction.unwrap_or(facing.0));
    let facing = if segment.forced { facing } else { Facing(direction) };
    insert(world, unit, (Step::new([from, to], slides, duration, segment.clock), facing));
    doors.into_iter().for_each(|door| open(world, unit, door));
    world.trigger(StepStarted { entity: unit, from, to, direction, duration, cost });
}

fn open(world: &mut World, unit: Entity, door: Entity) {
    let Some(&closed @ Crossing::ClosedDoor(price)) = world.get(door) else {
        return;
    };
    keep_paid(world, unit, price);
    if let Some(mut record) = world.get::<Provisional>(unit).cloned() {
        record.doors.push(OpenedDoor { door, was: closed });
        insert(world, unit, record);
    }
    insert(world, door, Crossing::OpenDoor);
}

/// Returns the event to trigger, if the unit has entered a tile.
pub(super) fn complete_step(world: &mut World, unit: Entity, phase: Phase) -> Option<TileEntered> {
    let done =
        world.get_mut::<Segment>(unit).filter(|_| phase == Phase::Onward).and_then(|mut it| {
            let step = (!it.steps.is_empty()).then(|| it.steps.remove(0))?;
            let is_last = it.steps.is_empty();
            (it.at, it.checked) = (step.to, None);
            it.reservation.take_if(|_| is_last);
            Some((step, is_last, it.forced))
        });
    let Some((step, is_last, is_forced)) = done else {
        drop_segment(world, unit);
        rest_if_idle(world, unit);
        return None;
    };
    if let Some(mut step) = world.get_mut::<Step>(unit).filter(|_| is_last) {
        step.phase = Phase::Over;
    }
    // Both at once, so that the unit never holds its old tile alone.
    edit_row(&mut world.into(), unit, |unit, row| {
        Segment::write(row, unit.get());
        (row.body.board, row.body.tile) = (Some(step.to.board), step.to.tile);
    });
    put(world, unit, step.to);
    if is_forced {
        remove::<Fallback>(world, unit);
    }
    if !is_last {
        remove::<Step>(world, unit);
    }
    if let Some(mut order) = world.get_mut::<Order>(unit) {
        order.pass_waypoints(step.to);
    }
    Some(TileEntered { entity: unit, at: step.to, cost: step.cost })
}

/// Charges a unit what the rest of its segment has come to cost.
pub(super) fn reprice(world: &mut World, unit: Entity, Repriced { steps, points }: Repriced) {
    if let Some(mut segment) = world.get_mut::<Segment>(unit) {
        segment.steps = steps;
    }
    points.into_iter().for_each(|points| pay(world, unit, points));
}

pub(super) fn come_to_rest(world: &mut World, unit: Entity) {
    if world.get::<Segment>(unit).is_some_and(|segment| !segment.is_under_way()) {
        drop_segment(world, unit);
        rest_if_idle(world, unit);
    }
}
