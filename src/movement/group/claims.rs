//! Groups whose goals lie close together want some of the same tiles.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    platform::collections::HashSet,
    prelude::*,
};

use super::Gatherings;
use crate::{
    board::Place,
    movement::{Order, move_to::Routing, sequence::Sequence},
    pathfinder::Outlook,
    search::{Bound, Cell, Cost},
    unit::Footprint,
};

/// Reads which tiles the units of groups want.
#[derive(SystemParam)]
pub struct Claims<'w, 's> {
    orders: Query<'w, 's, (Entity, &'static Order, Option<&'static Footprint>), Allow<Disabled>>,
}

impl Claims<'_, '_> {
    /// The tiles that the mover's friends have chosen, and are on their way to.
    pub(super) fn chosen(&self, outlook: &Outlook) -> HashSet<Cell> {
        let mut cells = HashSet::new();
        for (unit, order, footprint) in &self.orders {
            if let Routing::Settle { tile, .. } = order.routing
                && outlook.crowd.shares_road_with(unit)
                && let Some((floor, anchor)) = outlook.cell(tile).map(|cell| outlook.find(cell))
            {
                let under = footprint.unwrap_or(&Footprint::ONE).cells(&floor.topology, anchor);
                cells.extend(under.map(|cell| floor.global(cell)));
            }
        }
        cells
    }

    /// How many tiles a group's units have yet to choose.
    pub(super) fn wanted(&self, group: Sequence) -> u32 {
        let is_a_member = |order: &Order| {
            *order.next.as_ref().map_or(&order.routing, |next| &next.routing)
                == Routing::Gather(group)
        };
        let members = self.orders.iter().filter(|it| is_a_member(it.1));
        members.map(|it| it.2.unwrap_or(&Footprint::ONE).offsets().count() as u32).sum()
    }
}

impl Gatherings {
    /// Takes the tiles that the mover has chosen out of the grounds of its friends' groups.
    pub(super) fn claim(&mut self, own: Sequence, outlook: &Outlook, tile: Place) {
        let (Some(cell), crowd) = (outlook.cell(tile), &outlook.crowd) else { return };
        let bound = outlook.bound(outlook.find(cell).1, Cost::UNLIMITED);
        for other in &mut self.0 {
            if other.id != own
                && other.layer == crowd.layer
                && !crowd.alliances.are_enemies(other.side, crowd.side)
                && let (Some(ground), Ok(goal)) = (&mut other.ground, outlook.goal(other.goal))
                && (outlook.has_shortcuts() || bound.at(goal) <= ground.radius)
            {
                other.misfit +=
                    outlook.places_under(cell).filter(|&at| ground.remove(at)).count() as u32;
            }
        }
    }
}
