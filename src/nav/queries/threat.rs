//! Queries about who can hit what.

use bevy::prelude::*;

use super::{navigator::Navigator, router::Router};
use crate::{
    model::{Cost, Goal, Place, RouteError, Side, Weapon},
    nav::{
        rules::Search,
        search::{Cell, Graph, Searcher},
        world::NavUnit,
    },
};

/// A set of tiles.
#[derive(Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[type_path = "bevy_tactical_movement"]
pub struct Area(Vec<Place>);

impl Area {
    fn key(place: &Place) -> (Entity, u64) {
        (place.board, u64::from(place.tile.y) << 32 | u64::from(place.tile.x))
    }

    /// Whether a tile is in the set.
    pub fn contains(&self, place: Place) -> bool {
        self.0.binary_search_by_key(&Self::key(&place), Self::key).is_ok()
    }

    /// Each tile, row by row. The order of boards is not defined.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Place> {
        self.0.iter().copied()
    }
}

impl FromIterator<Place> for Area {
    fn from_iter<I: IntoIterator<Item = Place>>(places: I) -> Self {
        let mut places: Vec<_> = places.into_iter().collect();
        places.sort_unstable_by_key(Self::key);
        places.dedup();
        Self(places)
    }
}

impl Navigator<'_> {
    /// Every tile that one of these units can hit from some tile of its range.
    pub fn attack_range<'a>(
        self,
        searcher: &mut Searcher,
        attackers: impl IntoIterator<Item = (Search<'a>, Weapon)>,
    ) -> Result<Area, RouteError> {
        // Cells are numbered from a unit's own board, so those hit from one board are listed once.
        let (mut places, mut home) = (Vec::new(), None);
        for (search, weapon) in attackers {
            self.run(searcher, search, |router, searcher| {
                let stops: Vec<_> = router.stops(searcher).0.map(|(cell, _)| cell).collect();
                if home.replace(router.floors[0].board) != Some(router.floors[0].board) {
                    searcher.clear_marks(router.cell_count());
                }
                router.for_each_hit(&stops, weapon, |cell| {
                    places.extend(searcher.mark(cell).then(|| router.place(cell)))
                });
                Ok(())
            })?;
        }
        Ok(places.into_iter().collect())
    }

    /// The attack range of the armed enemies that a side knows of, on their full points.
    pub fn danger_zone(self, searcher: &mut Searcher, side: Side) -> Area {
        let threats = self.units().filter_map(|(unit, NavUnit { body, weapon, .. })| {
            let search = Search::unit(unit).refilled().seen_by(side);
            let is_a_threat = weapon.is_some()
                && self.alliances.are_enemies(body.side, Some(side))
                && body.is_seen_by(Some(side), self.alliances)
                && !body.mobility.is_disabled
                && self.router(search).is_ok();
            Some((search, weapon.filter(|_| is_a_threat)?))
        });
        self.attack_range(searcher, threats).unwrap_or_default()
    }
}

impl Router<'_> {
    /// The tiles of the range from which a weapon hits a target, cheapest first.
    pub fn attack_positions(
        &self,
        searcher: &mut Searcher,
        weapon: Weapon,
        target: Goal,
    ) -> Result<Vec<(Place, Cost)>, RouteError> {
        let (there, target) = self.find(self.goal(target)?);
        let hits = |cell| {
            let (floor, mut cells) = self.covered(cell);
            floor.board == there.board
                && cells.any(|cell| weapon.hits_at(floor.topology.distance(cell, target)))
        };
        let stops = self.stops(searcher).0.filter(|&(cell, _)| hits(cell));
        let mut stops: Vec<_> = stops.map(|(cell, cost)| (self.place(cell), cost)).collect();
        stops.sort_by_key(|&(_, cost)| cost);
        Ok(stops)
    }

    fn for_each_hit(&self, stops: &[Cell], weapon: Weapon, mut visit: impl FnMut(Cell)) {
        for floor in self.floors.iter() {
            let topology = &*floor.topology;
            let radius = u32::from(weapon.max).min(topology.size().element_sum()) as i32;
            let square =
                (-radius..=radius).flat_map(|y| (-radius..=radius).map(move |x| ivec2(x, y)));
            let offsets: Vec<_> = square
                .filter(|&offset| weapon.hits_at(topology.moves().distance(offset)))
                .collect();
            for (_, cells) in stops
                .iter()
                .map(|&stop| self.covered(stop))
                .filter(|(on, _)| on.board == floor.board)
            {
                for from in cells {
                    let hit = offsets.iter().filter_map(|&offset| topology.shifted(from, offset));
                    // Round a small wrapping map, a tile can be nearer than the offset that led to it.
                    let hit = hit.filter(|&to| {
                        !topology.wraps() || weapon.hits_at(topology.distance(from, to))
                    });
                    hit.for_each(|cell| visit(floor.global(cell)));
                }
            }
        }
    }
}
