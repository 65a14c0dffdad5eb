//! Many units sent to one place.
//!
//! The tiles nearest the goal, one for each unit, are the group's ground. Every unit walks down a
//! shared distance field, and takes a tile on reaching the ground or being held up near it. A small
//! group is matched to its tiles, and a large one fills bays from the back. Either way, whoever comes
//! first goes deepest.

mod claims;
mod ground;
mod matching;
mod muster;
mod settle;
mod trade;

use bevy::{
    ecs::entity::{EntityHashSet, MapEntities},
    prelude::*,
};

use super::{MoveTo, Order, move_to::Routing, order::give, sequence::Sequence};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::Side,
    pathfinder::Goal,
    unit::{Footprint, OnTile, UnitLayer, UnitOf},
};

pub(super) use ground::Ground;
pub(super) use muster::{Muster, sharing_a_field};
pub(super) use settle::{choose_tile, settle};
pub(super) use trade::{can_trade, trade_tiles};

pub fn plugin(app: &mut App) {
    app.init_resource::<Gatherings>().add_observer(
        |group: On<MoveGroup>, mut commands: Commands| {
            let orders = group.0.iter().map(MoveTo::as_described).collect();
            commands.queue(move |world: &mut World| give_all(world, orders));
        },
    );
}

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

/// The groups that still have units on their way, oldest first.
#[derive(Resource, Default, Reflect, MapEntities)]
#[component(map_entities)]
#[reflect(Resource)]
#[type_path = "bevy_tactical_movement"]
pub struct Gatherings(#[entities] Vec<Gathering>);

#[derive(Clone, Reflect, MapEntities)]
#[type_path = "bevy_tactical_movement"]
struct Gathering {
    id: Sequence,
    #[entities]
    goal: Goal,
    /// Those that have yet to take a tile.
    members: u32,
    /// How many tiles they all cover.
    size: u32,
    /// How many more ticks its field takes, if that is more than one.
    #[reflect(default)]
    wait: u32,
    /// Those of its first unit.
    #[reflect(default)]
    side: Option<Side>,
    #[reflect(default)]
    layer: UnitLayer,
    /// By how many tiles its ground is off, as units have joined or left it, or others have taken some.
    #[reflect(default)]
    misfit: u32,
    /// It is laid out by the first to be planned.
    #[entities]
    ground: Option<Ground>,
}

impl Gatherings {
    fn index(&self, group: Sequence) -> Option<usize> {
        self.0.binary_search_by_key(&group, |gathering| gathering.id).ok()
    }

    fn get(&self, group: Sequence) -> Option<&Gathering> {
        self.0.get(self.index(group)?)
    }

    fn get_mut(&mut self, group: Sequence) -> Option<&mut Gathering> {
        self.index(group).map(|index| &mut self.0[index])
    }

    /// A new group, or more units for one that is on its way.
    fn add(&mut self, new: Gathering) {
        let Some(joined) = self.get_mut(new.id) else { return self.0.push(new) };
        joined.members += new.members;
        joined.size += new.size;
        joined.misfit += if joined.ground.is_some() { new.size } else { 0 };
    }

    /// For a unit whose order has ended before it took a tile.
    pub(super) fn leave(&mut self, group: Sequence) {
        self.get_mut(group).into_iter().for_each(|gathering| gathering.misfit += 1);
        self.count_out(group);
    }

    fn count_out(&mut self, group: Sequence) {
        let Some(index) = self.index(group) else { return };
        self.0[index].members = self.0[index].members.saturating_sub(1);
        if self.0[index].members == 0 {
            self.0.remove(index);
        }
    }
}

pub(crate) fn give_all(world: &mut World, mut orders: Vec<MoveTo>) {
    let Some(goal) = orders.first().map(|order| order.goal) else {
        return;
    };
    let id = Sequence::next(world);
    let is_plain =
        |order: &&mut MoveTo| order.goal == goal && order.routing == Routing::Via(vec![]);
    let mut gathering = None;
    let mut counted = EntityHashSet::with_capacity(orders.len());
    for order in orders.iter_mut().filter(is_plain) {
        let Ok(unit) = world.get_entity(order.entity) else { continue };
        let Some(board) = unit.get::<UnitOf>().filter(|_| unit.contains::<OnTile>()) else {
            continue;
        };
        let gathering = gathering.get_or_insert_with(|| {
            let (side, layer) = (unit.get().copied(), unit.get().copied().unwrap_or_default());
            let goal = goal.or_on(board.0).into();
            // Two groups with one goal fill its tiles best as one.
            let mut earlier = world.resource::<Gatherings>().0.iter();
            let same = earlier.find(|it| (it.goal, it.side, it.layer) == (goal, side, layer));
            let id = same.map_or(id, |same| same.id);
            Gathering {
                id,
                goal,
                side,
                layer,
                members: 0,
                size: 0,
                wait: 0,
                misfit: 0,
                ground: None,
            }
        });
        order.routing = Routing::Gather(gathering.id);
        gathering.members += 1;
        let is_new = unit.get::<Order>().is_none_or(|old| old.routing != order.routing);
        if counted.insert(order.entity) && is_new {
            gathering.size += unit.get().unwrap_or(&Footprint::ONE).offsets().count() as u32;
        }
    }
    gathering.into_iter().for_each(|gathering| world.resource_mut::<Gatherings>().add(gathering));
    orders.into_iter().for_each(|order| give(world, order));
}
