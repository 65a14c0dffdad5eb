//! Groups: many units sent to one place.
//!
//! The tiles nearest the goal, one for each unit, are the group's formation. Every unit walks down a
//! shared flow field, and takes a tile on reaching the formation or being held up near it. A small
//! group is matched to its tiles, and a large one fills sectors from the back. Either way, whoever
//! comes first goes deepest.

mod claims;
mod fields;
mod formation;
mod group;
mod matching;
mod move_group;
mod settle;
mod trade;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

use self::{
    fields::{FlowFields, approach, forget_fields, prepare},
    settle::Settling,
};
use crate::{
    orders::{LeftGroup, MoveTo, OrderSystems, give},
    planning::GroupPlanner,
    schedule::MovementSystems,
    stepping::Tick,
};

pub(crate) use group::Groups;
pub use move_group::MoveGroup;
pub(crate) use move_group::give_all;

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    let forget = forget_fields.run_if(|fields: Res<FlowFields>| !fields.is_empty());
    app.init_resource::<Groups>()
        .init_resource::<FlowFields>()
        .insert_resource(GroupPlanner { prepare, approach })
        .add_observer(|left: On<LeftGroup>, mut groups: ResMut<Groups>| groups.leave(left.0))
        .add_observer(|group: On<MoveGroup>, mut commands: Commands| {
            let orders = group.orders().iter().map(MoveTo::as_described).collect();
            commands.queue(move |world: &mut World| give_all(world, orders));
        })
        .add_systems(schedule, forget.in_set(MovementSystems::Plan).after(OrderSystems::Plan));
    app.world_mut().resource_mut::<Tick>().hooks.push(&Settling);
}

/// In place of [`plugin`], so that no order is lost.
pub(crate) fn give_orders_singly(group: On<MoveGroup>, mut commands: Commands) {
    for order in group.orders().iter().map(MoveTo::as_described) {
        commands.queue(move |world: &mut World| give(world, order));
    }
}
