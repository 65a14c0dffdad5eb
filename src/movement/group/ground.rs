//! The tiles that a group settles on, and who gets which.

use std::{cell::Cell as Counter, cmp::Reverse, collections::BinaryHeap};

use bevy::{
    ecs::entity::MapEntities,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use crate::{
    board::Place,
    pathfinder::{Goal, Outlook, RouteError},
    rules::{Others, on_ground},
    search::{Cell, Cost, Flow, Ground as _, Searcher, Sorting},
};

#[derive(Clone, Default, Reflect, MapEntities)]
#[type_path = "bevy_tactical_movement"]
pub(in crate::movement) struct Ground {
    /// What the way to the goal costs from its edge.
    pub radius: Cost,
    /// Those that belong to no bay, and that nobody has taken.
    #[entities]
    tiles: Vec<Place>,
    /// There are none until the first unit comes.
    #[entities]
    bays: Vec<Bay>,
}

#[derive(Clone, Reflect, MapEntities)]
#[type_path = "bevy_tactical_movement"]
struct Bay {
    #[entities]
    entrance: Place,
    /// Those that nobody has taken, the deepest last.
    #[entities]
    tiles: Vec<Place>,
}

impl Ground {
    /// The free tiles nearest a goal, but for those that are `chosen`.
    pub fn around(
        goal: Goal,
        (size, chosen): (u32, &HashSet<Cell>),
        outlook: &mut Outlook,
        searcher: &mut Searcher,
    ) -> Result<Self, RouteError> {
        let (crowd, wanted) = (outlook.crowd, Counter::new(size));
        let is_free = |outlook: &Outlook, cell| {
            let (floor, mut under) = outlook.covered(cell);
            under
                .all(|cell| crowd.allows_stop(floor, cell) && !chosen.contains(&floor.global(cell)))
        };
        outlook.crowd.others = Others::Ignored;
        let field =
            outlook.field(searcher, outlook.goal(goal)?, Sorting::Exact, |outlook, cell| {
                wanted.update(|wanted| wanted.saturating_sub(is_free(outlook, cell).into()));
                wanted.get() == 0
            })?;
        let free = field
            .iter()
            .filter(|&(place, _)| outlook.cell(place).is_some_and(|cell| is_free(outlook, cell)));
        let mut free: Vec<_> = free.collect();
        free.sort_by_key(|&(_, cost)| cost);
        let (tiles, costs): (_, Vec<_>) = free.into_iter().take(size as usize).unzip();
        Ok(Self { radius: costs.last().copied().unwrap_or_default(), tiles, bays: Vec::new() })
    }

    /// How far a unit looks for a place, from so far outside a ground of this radius.
    pub fn reach(radius: Cost, approach: Cost) -> Cost {
        const MARGIN: Cost = Cost::new(16);
        approach + radius + radius + MARGIN
    }

    /// Takes the tile that `choose` names, if no more than so many are left and there are no bays.
    pub fn take_of_few(
        &mut self,
        most: usize,
        choose: impl FnOnce(&[Place]) -> Option<usize>,
    ) -> Option<Place> {
        (!self.is_divided() && self.tiles.len() <= most).then_some(())?;
        Some(self.tiles.remove(choose(&self.tiles)?))
    }

    pub fn is_divided(&self) -> bool {
        !self.bays.is_empty()
    }

    /// Shares the tiles out among the places where units come in. Each bay grows outwards from its
    /// entrance, as fast as it has units.
    pub fn divide(&mut self, outlook: &Outlook, entrances: &[Place]) {
        let mut unshared: HashSet<_> =
            self.tiles.iter().filter_map(|&tile| outlook.cell(tile)).collect();
        let mut units = HashMap::<Place, u64>::new();
        for &entrance in entrances {
            let count = units.entry(entrance).or_default();
            self.bays.extend((*count == 0).then_some(Bay { entrance, tiles: Vec::new() }));
            *count += 1;
        }
        // With how many of its tiles have no room left beside them.
        let mut growing: BinaryHeap<_> =
            (0..self.bays.len()).map(|bay| Reverse((0, bay, 0))).collect();
        while let Some(Reverse((fullness, index, spent))) = growing.pop() {
            let Bay { entrance, tiles } = &mut self.bays[index];
            let Some(from) =
                usize::checked_sub(spent, 1).map_or(Some(&*entrance), |at| tiles.get(at))
            else {
                continue;
            };
            let next = outlook.cell(*from).and_then(|cell| {
                let mut next = unshared.take(&cell);
                on_ground!(&outlook.scene, |ground| ground.edges(
                    cell,
                    Flow::Outward,
                    None,
                    |edge| { next = next.or_else(|| unshared.take(&edge.cell)) }
                ));
                next
            });
            tiles.extend(next.map(|cell| outlook.place(cell)));
            growing.push(Reverse(match next {
                Some(_) => (((tiles.len() as u64) << 20) / units[entrance], index, spent),
                None => (fullness, index, spent + 1),
            }));
        }
        self.tiles.retain(|&tile| outlook.cell(tile).is_some_and(|cell| unshared.contains(&cell)));
        self.tiles.reverse();
    }

    /// Takes the deepest tile that a unit can stand on, of the nearest bay that has one.
    pub fn take(&mut self, outlook: &Outlook) -> Option<Place> {
        let (floor, here) = outlook.find(outlook.origin);
        let distance = |bay: &Bay| {
            let entrance =
                floor.grid.cell(bay.entrance.tile).filter(|_| bay.entrance.board == floor.board);
            entrance.map_or(u32::MAX, |entrance| floor.topology.distance(here, entrance))
        };
        self.bays.sort_by_cached_key(distance);
        let lists = || self.bays.iter().map(|bay| &bay.tiles).chain([&self.tiles]);
        let is_big = outlook.mover.footprint.is_big();
        let cell = lists().flat_map(|tiles| tiles.iter().rev()).find_map(|&tile| {
            let cell = outlook.cell(tile).filter(|&cell| outlook.check_stop(cell).is_ok())?;
            let is_left = |tile| lists().any(|tiles| tiles.contains(&tile));
            (!is_big || outlook.places_under(cell).all(is_left)).then_some(cell)
        })?;
        outlook.places_under(cell).for_each(|taken| _ = self.remove(taken));
        Some(outlook.place(cell))
    }

    /// Returns whether it had the tile.
    pub fn remove(&mut self, tile: Place) -> bool {
        let mut lists = self.bays.iter_mut().map(|bay| &mut bay.tiles).chain([&mut self.tiles]);
        lists
            .find_map(|tiles| Some(tiles.remove(tiles.iter().rposition(|&it| it == tile)?)))
            .is_some()
    }
}
