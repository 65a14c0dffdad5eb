//! The tiles that a group settles on, and who gets which.

use std::cell::Cell as Counter;

use bevy::{platform::collections::HashSet, prelude::*};

use super::Gatherings;
use crate::{
    board::Place,
    movement::{Order, move_to::Routing, order::remove},
    pathfinder::{Goal, Outlook, Route, RouteError, Survey},
    rules::Others,
    search::{Cost, Flow, Ground as _, Searcher},
};

#[derive(Clone, Reflect)]
pub(super) struct Ground {
    /// What the way to the goal costs from its edge.
    pub radius: Cost,
    /// Those that nobody has taken. Once sorted, the last is the deepest.
    tiles: Vec<Place>,
    is_sorted: bool,
}

impl Ground {
    /// The free tiles nearest a goal.
    pub fn around(
        goal: Goal,
        size: u32,
        outlook: &mut Outlook,
        searcher: &mut Searcher,
    ) -> Result<Self, RouteError> {
        let (crowd, wanted) = (outlook.crowd, Counter::new(size));
        let is_free = |outlook: &Outlook, cell| {
            let (floor, mut under) = outlook.covered(cell);
            under.all(|cell| crowd.allows_stop(floor, cell))
        };
        outlook.crowd.others = Others::Ignored;
        let field = outlook.field(searcher, outlook.goal(goal)?, |outlook, cell| {
            wanted.update(|wanted| wanted.saturating_sub(is_free(outlook, cell).into()));
            wanted.get() == 0
        })?;
        let free = field
            .iter()
            .filter(|&(place, _)| outlook.cell(place).is_some_and(|cell| is_free(outlook, cell)));
        let (tiles, costs): (_, Vec<_>) = free.take(size as usize).unzip();
        Ok(Self { radius: costs.last().copied().unwrap_or_default(), tiles, is_sorted: false })
    }

    /// Sorts the tiles by how many steps they lie from where units come in.
    fn sort(&mut self, outlook: &Outlook, entrances: &[Place]) {
        let mut unseen: HashSet<_> = self.tiles.iter().copied().collect();
        let mut sorted: Vec<_> = entrances.iter().copied().filter(|at| unseen.remove(at)).collect();
        let mut spread = |from, sorted: &mut Vec<_>| {
            outlook.cell(from).into_iter().for_each(|cell| {
                outlook.edges(cell, Flow::Outward, None, |edge| {
                    sorted.extend(unseen.take(&outlook.place(edge.cell)))
                })
            })
        };
        entrances.iter().for_each(|&from| spread(from, &mut sorted));
        let mut next = 0;
        while let Some(&from) = sorted.get(next) {
            spread(from, &mut sorted);
            next += 1;
        }
        sorted.extend(self.tiles.iter().rev().filter(|tile| unseen.contains(*tile)));
        (self.tiles, self.is_sorted) = (sorted, true);
    }

    /// Takes the deepest tile that a unit can stand on.
    fn take(&mut self, outlook: &Outlook) -> Option<Place> {
        let is_big = outlook.mover.footprint.is_big();
        let (index, cell) = self.tiles.iter().enumerate().rev().find_map(|(index, &tile)| {
            let cell = outlook.cell(tile).filter(|&cell| outlook.check_stop(cell).is_ok())?;
            let fits = !is_big || outlook.places_under(cell).all(|at| self.tiles.contains(&at));
            fits.then_some((index, cell))
        })?;
        let tile = self.tiles.remove(index);
        if is_big {
            self.tiles.retain(|&other| outlook.places_under(cell).all(|at| at != other));
        }
        Some(tile)
    }
}

/// Sends a unit that has come to its group's ground on to a tile of its own.
pub fn claim_tile(world: &mut World, unit: Entity) {
    _ = world.run_system_cached_with(choose_tile, unit);
    remove::<Route>(world, unit);
}

fn choose_tile(
    In(unit): In<Entity>,
    mut orders: Query<(&mut Order, Option<&Route>)>,
    mut gatherings: ResMut<Gatherings>,
    survey: Survey,
) {
    /// How far round its group a unit looks for a place, past the width of the ground.
    const MARGIN: Cost = Cost::new(16);
    let Ok((order @ &Order { routing: Routing::Gather(group), .. }, _)) = orders.get(unit) else {
        return;
    };
    let choice = gatherings.0.get_mut(&group).and_then(|gathering| {
        let (ground, outlook) = (gathering.ground.as_mut()?, survey.outlook(order.search(unit)).ok()?);
        if !ground.is_sorted {
            let members = orders.iter().filter(|(other, _)| other.routing == order.routing);
            let mut ends: Vec<_> =
                members.filter_map(|(order, route)| Some((order.sequence, route?.end()))).collect();
            ends.sort_unstable_by_key(|&(sequence, _)| sequence);
            ground.sort(&outlook, &ends.into_iter().map(|(_, end)| end).collect::<Vec<_>>());
        }
        let tile = ground.take(&outlook).unwrap_or(gathering.goal.or_on(outlook.floors[0].board));
        Some(Routing::Settle(tile, ground.radius + ground.radius + MARGIN))
    });
    gatherings.leave(group);
    if let Ok((mut order, _)) = orders.get_mut(unit) {
        order.routing = choice.unwrap_or(Routing::Nearest);
        (order.closest, order.setbacks) = (Cost::UNLIMITED, 0);
    }
}
