//! Groups whose goals lie close together want some of the same tiles.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    platform::collections::HashSet,
    prelude::*,
};

use super::{formation::Formation, group::Groups};
use crate::{
    board::NavReader,
    model::{Cost, Footprint, Goal, Place},
    nav::{
        queries::Router,
        rules::Search,
        search::{Cell, Heuristic},
    },
    orders::{Order, Routing, Sequence, Slot},
};

/// Reads which tiles the units of groups want.
#[derive(SystemParam)]
pub struct Claims<'w, 's> {
    orders: Query<'w, 's, (Entity, &'static Order, Option<&'static Footprint>), Allow<Disabled>>,
}

impl Claims<'_, '_> {
    /// So many free tiles round a goal, as one unit finds them.
    pub(super) fn formation(
        &self,
        nav: &NavReader,
        search: Search,
        goal: Goal,
        size: u32,
    ) -> Option<Formation> {
        let lay_out = |router: &Router, searcher: &mut _| {
            Formation::around(goal, (size, &self.chosen(router)), router, searcher)
        };
        nav.nav.searchers.with(|it| nav.get().run(it, search.with_points(None), lay_out)).ok()
    }

    /// The tiles that the mover's friends have chosen, and are on their way to.
    fn chosen(&self, router: &Router) -> HashSet<Cell> {
        let mut cells = HashSet::new();
        for (unit, order, footprint) in &self.orders {
            if let Some(&Slot { tile, .. }) = order.routing().slot()
                && router.crowd.is_a_friend(unit)
                && let Some((floor, anchor)) = router.cell(tile).map(|cell| router.find(cell))
            {
                let under =
                    floor.topology.cells_under(footprint.copied().unwrap_or_default(), anchor);
                cells.extend(under.map(|cell| floor.global(cell)));
            }
        }
        cells
    }

    /// How many tiles a group's units have yet to choose.
    pub(super) fn wanted(&self, group: Sequence) -> u32 {
        let is_a_member = |order: &Order| {
            *order.next().map_or(order.routing(), |next| &next.routing) == Routing::Gather(group)
        };
        let members = self.orders.iter().filter(|it| is_a_member(it.1));
        members.map(|it| it.2.unwrap_or(&Footprint::ONE).offsets().count() as u32).sum()
    }
}

impl Groups {
    /// Takes the tiles that the mover has chosen out of the formations of its friends' groups.
    pub(super) fn claim(&mut self, own: Sequence, router: &Router, tile: Place) {
        let (Some(cell), crowd) = (router.cell(tile), &router.crowd) else { return };
        let heuristic = router.heuristic(router.find(cell).1, Cost::UNLIMITED);
        for other in &mut self.0 {
            if other.id != own
                && other.layer == crowd.layer
                && !crowd.alliances.are_enemies(other.side, crowd.side)
                && let (Some(formation), Ok(goal)) = (&mut other.formation, router.goal(other.goal))
                && (router.has_shortcuts() || heuristic.at(goal) <= formation.radius)
            {
                other.size_error +=
                    router.places_under(cell).filter(|&at| formation.remove(at)).count() as u32;
            }
        }
    }
}
