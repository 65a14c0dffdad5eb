//! Who gets which tile, in a group that is small enough to weigh every unit against every tile.
//!
//! Units trade tiles until no trade lowers the sum of the squares of their ways. If one would settle
//! on the way of another that comes later, their trade would lower it.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{fields::move_alike, formation::Formation};
use crate::{
    model::{Cost, Place, Speed},
    nav::{
        queries::{Navigator, Route, Router},
        search::Searcher,
    },
    orders::Order,
};

/// A unit that has yet to take a tile.
#[derive(QueryData)]
pub struct Member {
    pub entity: Entity,
    pub order: &'static Order,
    pub route: &'static Route,
    speed: Option<&'static Speed>,
}

#[derive(Clone)]
struct Candidate {
    /// What its way to the formation costs.
    approach: f64,
    /// What each tile costs from there.
    onward: Vec<f64>,
    speed: f64,
}

impl Candidate {
    fn arrival(&self) -> f64 {
        self.approach / self.speed
    }

    fn weight(&self, tile: usize) -> f64 {
        let way = self.approach + self.onward[tile];
        way * way / self.speed
    }
}

impl MemberItem<'_, '_> {
    /// The world as it finds it from a tile, unless it is big.
    fn router<'a>(&self, nav: Navigator<'a>, from: Place, reach: Cost) -> Option<Router<'a>> {
        let search =
            self.order.routing().search(self.entity).with_points(None).at(from).limit(reach);
        nav.router(search.behind_friends()).ok().filter(|router| !router.mover.footprint.is_big())
    }

    /// One with an `instant` order can have any speed at all.
    fn speed(&self) -> f64 {
        let speed = self.speed.filter(|speed| speed.0.is_normal() && speed.0 > 0.0);
        speed.copied().unwrap_or_default().0.into()
    }
}

/// The index of the tile that a unit should take, unless it can reach none, or some unit is big.
pub(super) fn best_tile<'w, 's>(
    (chooser, others): (&MemberItem<'w, 's>, &[MemberItem<'w, 's>]),
    (tiles, radius): (&[Place], Cost),
    (nav, searcher): (Navigator, &mut Searcher),
) -> Option<usize> {
    /// The others may yet be held up, and so are taken to be this many steps further off.
    const DELAY: f64 = 2.0;
    const FAR_OFF: f64 = 1e6;
    let reach = Formation::reach(radius, chooser.route.cost());
    let mut costs = |router: &Router, tiles: &[Place]| {
        nav.count(searcher, |searcher| router.costs_to(searcher, tiles))
    };
    let router = chooser.router(nav, chooser.route.start(), reach)?;
    let open = costs(&router, tiles).into_iter().enumerate();
    let (indices, onward): (Vec<_>, _) =
        open.filter_map(|(index, cost)| Some((index, cost?.as_f64()))).unzip();
    if indices.is_empty() {
        return None;
    }
    let tiles: Vec<_> = indices.iter().map(|&index| tiles[index]).collect();
    let delay = DELAY * router.floors[0].costs().least()?.as_f64();

    let first = Candidate { approach: 0.0, onward, speed: chooser.speed() };
    let mut units = vec![first.clone()];
    for (index, other) in others.iter().enumerate() {
        let entrance = other.route.end();
        // Most come in by a few tiles.
        let is_alike = |it: &MemberItem| {
            it.route.end() == entrance && move_alike(nav, [it.entity, other.entity])
        };
        let onward = match others[..index].iter().position(is_alike) {
            Some(alike) => units[1 + alike].onward.clone(),
            None => {
                let onward = costs(&other.router(nav, entrance, reach)?, &tiles).into_iter();
                onward.map(|cost| cost.unwrap_or(reach + reach).as_f64()).collect()
            }
        };
        let approach = other.route.cost().as_f64() + delay;
        units.push(Candidate { approach, onward, speed: other.speed() });
    }
    // With too few tiles, the last to come get none. Spare ones are kept for units not yet in sight.
    units[1..].sort_by(|a, b| a.arrival().total_cmp(&b.arrival()));
    units.resize(tiles.len(), Candidate { approach: FAR_OFF, ..first });
    Some(indices[*assign_tiles(&units).first()?])
}

/// A tile for each unit.
fn assign_tiles(units: &[Candidate]) -> Vec<usize> {
    const MOST_ROUNDS: usize = 16;
    let count = units.len();
    let weights: Vec<Vec<_>> =
        units.iter().map(|unit| (0..count).map(|tile| unit.weight(tile)).collect()).collect();
    let mut tiles: Vec<_> = (0..count).collect();
    for _ in 0..MOST_ROUNDS {
        let mut has_traded = false;
        for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
            let change =
                |unit: usize, to: usize| weights[unit][tiles[to]] - weights[unit][tiles[unit]];
            if change(a, b) + change(b, a) < 0.0 {
                tiles.swap(a, b);
                has_traded = true;
            }
        }
        if !has_traded {
            break;
        }
    }
    tiles
}
