//! The order that a game gives to a group.

use bevy::{
    ecs::entity::{EntityHashSet, MapEntities},
    prelude::*,
};

use super::group::{Group, Groups};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    model::{Footprint, Goal},
    orders::{MoveTo, Order, Routing, Sequence, give},
    unit::{OnTile, UnitOf},
};

/// Sends several units to one place. They settle on the tiles nearest it, each on its own.
///
/// Each unit gets its own events, and [`MoveOutcome::Arrived`] means that it is on its tile. Groups
/// that are on their way to one place share the tiles round it.
///
/// A group can also be collected from [`MoveTo`]s. One with another goal than the first, or with a
/// way of its own such as [`MoveTo::via`], is given as it is.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_ecs_tilemap::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// # fn rally(mut commands: Commands, squad: Vec<Entity>) {
/// commands.trigger(MoveGroup::new(squad, TilePos::new(9, 4)));
/// # }
/// ```
#[derive(Event, Clone, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[must_use = "an order does nothing until it is triggered"]
#[type_path = "bevy_tactical_movement"]
pub struct MoveGroup(#[entities] Vec<MoveTo>);

impl FromIterator<MoveTo> for MoveGroup {
    fn from_iter<I: IntoIterator<Item = MoveTo>>(orders: I) -> Self {
        Self(orders.into_iter().collect())
    }
}

impl MoveGroup {
    /// Of two units that want one tile, the one listed first goes first. A unit that is listed twice
    /// has two orders, and the second replaces the first.
    pub fn new(units: impl IntoIterator<Item = Entity>, goal: impl Into<Goal>) -> Self {
        let goal = goal.into();
        units.into_iter().map(|unit| MoveTo::new(unit, goal)).collect()
    }

    /// Each unit's order. A server can check them as it does any [`MoveTo`].
    pub fn orders(&self) -> &[MoveTo] {
        &self.0
    }
}

pub fn give_all(world: &mut World, mut orders: Vec<MoveTo>) {
    let Some(goal) = orders.first().map(|order| order.goal) else {
        return;
    };
    let id = Sequence::next(world);
    let is_plain =
        |order: &&mut MoveTo| order.goal == goal && order.routing == Routing::Via(vec![]);
    let mut joined = None;
    let mut counted = EntityHashSet::with_capacity(orders.len());
    for order in orders.iter_mut().filter(is_plain) {
        let Ok(unit) = world.get_entity(order.entity) else { continue };
        let Some(board) = unit.get::<UnitOf>().filter(|_| unit.contains::<OnTile>()) else {
            continue;
        };
        let joined = joined.get_or_insert_with(|| {
            let (side, layer) = (unit.get().copied(), unit.get().copied().unwrap_or_default());
            let goal = goal.or_on(board.0).into();
            // Two groups with one goal fill its tiles best as one.
            let mut earlier = world.resource::<Groups>().0.iter();
            let same = earlier.find(|it| (it.goal, it.side, it.layer) == (goal, side, layer));
            let id = same.map_or(id, |same| same.id);
            Group { id, goal, side, layer, members: 0, size: 0, size_error: 0, formation: None }
        });
        order.routing = Routing::Gather(joined.id);
        joined.members += 1;
        let is_new = unit.get::<Order>().is_none_or(|old| *old.routing() != order.routing);
        if counted.insert(order.entity) && is_new {
            joined.size += unit.get().unwrap_or(&Footprint::ONE).offsets().count() as u32;
        }
    }
    joined.into_iter().for_each(|joined| world.resource_mut::<Groups>().add(joined));
    orders.into_iter().for_each(|order| give(world, order));
}
