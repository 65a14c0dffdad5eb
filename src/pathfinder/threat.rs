//! Queries about who can hit what.

use bevy::prelude::*;

use super::{Goal, Outlook, Pathfinder, RouteError, Search};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::{Place, Side},
    search::{Cell, Cost, Ground},
    unit::Weapon,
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

/// The tiles that weapons hit. Those of units on one board are listed once.
#[derive(Default)]
struct Hits {
    places: Vec<Place>,
    /// The board of the last unit, by which cells are numbered.
    home: Option<Entity>,
}

impl Pathfinder<'_, '_> {
    /// The tiles of the range from which a weapon hits `target`, each with its cost, cheapest first.
    pub fn attack_positions<'a>(
        &mut self,
        search: impl Into<Search<'a>>,
        weapon: Weapon,
        target: impl Into<Goal>,
    ) -> Result<Vec<(Place, Cost)>, RouteError> {
        self.run(search.into(), |outlook, searcher| {
            let (there, target) = outlook.find(outlook.goal(target.into())?);
            let hits = |cell| {
                let (floor, mut cells) = outlook.covered(cell);
                floor.board == there.board
                    && cells.any(|cell| weapon.hits_at(floor.topology.distance(cell, target)))
            };
            let stops = outlook.stops(searcher).0.filter(|&(cell, _)| hits(cell));
            let mut stops: Vec<_> = stops.map(|(cell, cost)| (outlook.place(cell), cost)).collect();
            stops.sort_by_key(|&(_, cost)| cost);
            Ok(stops)
        })
    }

    /// Every tile that a weapon hits from some tile of the range.
    pub fn reach<'a>(
        &mut self,
        search: impl Into<Search<'a>>,
        weapon: Weapon,
    ) -> Result<Area, RouteError> {
        let mut hits = Hits::default();
        self.add_reach(search.into(), weapon, &mut hits)?;
        Ok(hits.places.into_iter().collect())
    }

    /// Every tile that an enemy of `side` can hit next turn with its [`Weapon`], on its full points.
    ///
    /// It uses only what that side knows: nothing of a [`Hidden`] unit or a tile in [`Fog`] shows.
    /// A disabled unit threatens nothing.
    pub fn danger_zone(&mut self, side: Side) -> Area {
        let survey = &self.survey;
        let is_threat = |&(unit, _): &(Entity, Weapon)| {
            survey.others.get(unit).is_ok_and(|unit| {
                unit.is_enemy_of(Some(side), &survey.alliances)
                    && unit.is_seen_by(Some(side), &survey.alliances)
            })
        };
        let enemies: Vec<_> =
            self.armed.iter().map(|(unit, &weapon)| (unit, weapon)).filter(is_threat).collect();
        let mut hits = Hits::default();
        for (enemy, weapon) in enemies {
            // One that is on no board threatens nothing.
            let _ = self.add_reach(Search::unit(enemy).refilled().seen_by(side), weapon, &mut hits);
        }
        hits.places.into_iter().collect()
    }

    fn add_reach(
        &mut self,
        search: Search,
        weapon: Weapon,
        hits: &mut Hits,
    ) -> Result<(), RouteError> {
        self.run(search, |outlook, searcher| {
            let stops: Vec<_> = outlook.stops(searcher).0.map(|(cell, _)| cell).collect();
            if hits.home.replace(outlook.floors[0].board) != Some(outlook.floors[0].board) {
                searcher.forget_sights(outlook.cell_count());
            }
            outlook.for_each_hit(&stops, weapon, |cell| {
                hits.places.extend(searcher.is_first_sight(cell).then(|| outlook.place(cell)))
            });
            Ok(())
        })
    }
}

impl Outlook<'_> {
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
