//! The tiles that a group settles on, and who gets which.

use std::{cell::Cell as Counter, cmp::Reverse, collections::BinaryHeap};

use bevy::{
    ecs::entity::MapEntities,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use crate::{
    model::{Cost, Goal, Place, RouteError},
    nav::{
        queries::Router,
        rules::{Others, on_graph},
        search::{Cell, Flow, Graph, Searcher, Sorting},
    },
};

/// The most tiles that can each be weighed against each unit.
const MOST_MATCHED: usize = 64;

#[derive(Clone, Default, Reflect, MapEntities)]
#[type_path = "bevy_tactical_movement"]
pub struct Formation {
    /// What the way to the goal costs from its edge.
    pub radius: Cost,
    /// Those that belong to no sector, and that nobody has taken.
    #[entities]
    tiles: Vec<Place>,
    /// There are none until the first unit comes.
    #[entities]
    sectors: Vec<Sector>,
}

#[derive(Clone, Reflect, MapEntities)]
#[type_path = "bevy_tactical_movement"]
struct Sector {
    #[entities]
    entrance: Place,
    /// Those that nobody has taken, the deepest last.
    #[entities]
    tiles: Vec<Place>,
}

impl Formation {
    /// The free tiles nearest a goal, but for those that are `chosen`.
    pub fn around(
        goal: Goal,
        (size, chosen): (u32, &HashSet<Cell>),
        router: &Router,
        searcher: &mut Searcher,
    ) -> Result<Self, RouteError> {
        let (crowd, wanted) = (router.crowd, Counter::new(size));
        let is_free = |cell| {
            let (floor, mut under) = router.covered(cell);
            under
                .all(|cell| crowd.allows_stop(floor, cell) && !chosen.contains(&floor.global(cell)))
        };
        let field = router.among(Others::Ignored).field(
            searcher,
            router.goal(goal)?,
            Sorting::Exact,
            |cell| {
                wanted.update(|wanted| wanted.saturating_sub(is_free(cell).into()));
                wanted.get() == 0
            },
        )?;
        let free = field.iter().filter(|&(place, _)| router.cell(place).is_some_and(is_free));
        let mut free: Vec<_> = free.collect();
        free.sort_by_key(|&(_, cost)| cost);
        let (tiles, costs): (_, Vec<_>) = free.into_iter().take(size as usize).unzip();
        Ok(Self { radius: costs.last().copied().unwrap_or_default(), tiles, sectors: Vec::new() })
    }

    /// How far a unit looks for a place, from so far outside a formation of this radius.
    pub fn reach(radius: Cost, approach: Cost) -> Cost {
        const MARGIN: Cost = Cost::new(16);
        approach + radius + radius + MARGIN
    }

    /// Takes the tile that `choose` names, if few are left and there are no sectors.
    pub fn take_of_few(&mut self, choose: impl FnOnce(&[Place]) -> Option<usize>) -> Option<Place> {
        (!self.is_divided() && self.tiles.len() <= MOST_MATCHED).then_some(())?;
        Some(self.tiles.remove(choose(&self.tiles)?))
    }

    pub fn is_divided(&self) -> bool {
        !self.sectors.is_empty()
    }

    /// Shares the tiles out among the places where units come in. Each sector grows outwards from its
    /// entrance, as fast as it has units.
    pub fn divide(&mut self, router: &Router, entrances: &[Place]) {
        let mut unshared: HashSet<_> =
            self.tiles.iter().filter_map(|&tile| router.cell(tile)).collect();
        let mut units = HashMap::<Place, u64>::new();
        for &entrance in entrances {
            let count = units.entry(entrance).or_default();
            self.sectors.extend((*count == 0).then_some(Sector { entrance, tiles: Vec::new() }));
            *count += 1;
        }
        // With how many of its tiles have no room left beside them.
        let mut growing: BinaryHeap<_> =
            (0..self.sectors.len()).map(|sector| Reverse((0, sector, 0))).collect();
        while let Some(Reverse((fullness, index, spent))) = growing.pop() {
            let Sector { entrance, tiles } = &mut self.sectors[index];
            let Some(from) =
                usize::checked_sub(spent, 1).map_or(Some(&*entrance), |at| tiles.get(at))
            else {
                continue;
            };
            let next = router.cell(*from).and_then(|cell| {
                let mut next = unshared.take(&cell);
                on_graph!(&router.agent, |graph| graph.edges(cell, Flow::Outward, None, |edge| {
                    next = next.or_else(|| unshared.take(&edge.cell))
                }));
                next
            });
            tiles.extend(next.map(|cell| router.place(cell)));
            growing.push(Reverse(match next {
                Some(_) => (((tiles.len() as u64) << 20) / units[entrance], index, spent),
                None => (fullness, index, spent + 1),
            }));
        }
        self.tiles.retain(|&tile| router.cell(tile).is_some_and(|cell| unshared.contains(&cell)));
        self.tiles.reverse();
    }

    /// Takes the deepest tile that a unit can stand on, of the nearest sector that has one.
    pub fn take(&mut self, router: &Router) -> Option<Place> {
        let (floor, here) = router.find(router.origin);
        let distance = |sector: &Sector| {
            let entrance = floor
                .grid
                .cell(sector.entrance.tile)
                .filter(|_| sector.entrance.board == floor.board);
            entrance.map_or(u32::MAX, |entrance| floor.topology.distance(here, entrance))
        };
        self.sectors.sort_by_cached_key(distance);
        let lists = || self.sectors.iter().map(|sector| &sector.tiles).chain([&self.tiles]);
        let is_big = router.mover.footprint.is_big();
        let cell = lists().flat_map(|tiles| tiles.iter().rev()).find_map(|&tile| {
            let cell = router.cell(tile).filter(|&cell| router.check_stop(cell).is_ok())?;
            let is_left = |tile| lists().any(|tiles| tiles.contains(&tile));
            (!is_big || router.places_under(cell).all(is_left)).then_some(cell)
        })?;
        router.places_under(cell).for_each(|taken| _ = self.remove(taken));
        Some(router.place(cell))
    }

    /// Returns whether it had the tile.
    pub fn remove(&mut self, tile: Place) -> bool {
        let mut lists =
            self.sectors.iter_mut().map(|sector| &mut sector.tiles).chain([&mut self.tiles]);
        lists
            .find_map(|tiles| Some(tiles.remove(tiles.iter().rposition(|&it| it == tile)?)))
            .is_some()
    }
}
