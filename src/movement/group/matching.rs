//! Who gets which tile, in a group that is small enough to weigh every unit against every tile.
//!
//! Units trade tiles until no trade lowers the sum of the squares of their ways. If one would settle
//! on the way of another that comes later, their trade would lower it.

use bevy::{ecs::query::QueryData, prelude::*};

use super::{ground::Ground, muster::Kind};
use crate::{
    board::Place,
    movement::{Order, Speed},
    pathfinder::{Outlook, Route, Survey},
    search::{Cost, Searcher},
};

/// A unit that has yet to take a tile.
#[derive(QueryData)]
pub struct Member {
    pub entity: Entity,
    pub order: &'static Order,
    pub route: &'static Route,
    speed: Option<&'static Speed>,
    kind: Kind<'static>,
}

#[derive(Clone)]
struct Candidate {
    /// What its way to the ground costs.
    approach: f64,
    /// What each tile costs from there.
    onward: Vec<f64>,
    speed: f64,
}

impl Candidate {
    fn arrival(&self) -> f64 {
        self.approach / self.speed
    }

    fn strain(&self, tile: usize) -> f64 {
        let way = self.approach + self.onward[tile];
        way * way / self.speed
    }
}

impl MemberItem<'_, '_> {
    /// The world as it finds it from a tile, unless it is big.
    fn outlook<'a>(&self, survey: &'a Survey, from: Place, reach: Cost) -> Option<Outlook<'a>> {
        let search = self.order.search(self.entity).with_points(None).at(from).limit(reach);
        survey
            .outlook(search.behind_friends())
            .ok()
            .filter(|outlook| !outlook.mover.footprint.is_big())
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
    (survey, searcher): (&Survey, &mut Searcher),
) -> Option<usize> {
    /// The others may yet be held up, and so are taken to be this many steps further off.
    const DELAY: f64 = 2.0;
    const FAR_OFF: f64 = 1e6;
    let reach = Ground::reach(radius, chooser.route.cost());
    let mut costs = |outlook: &Outlook, tiles: &[Place]| {
        survey.count(searcher, |searcher| outlook.costs_to(searcher, tiles))
    };
    let outlook = chooser.outlook(survey, chooser.route.start(), reach)?;
    let open = costs(&outlook, tiles).into_iter().enumerate();
    let (indices, onward): (Vec<_>, _) =
        open.filter_map(|(index, cost)| Some((index, cost?.as_f64()))).unzip();
    if indices.is_empty() {
        return None;
    }
    let tiles: Vec<_> = indices.iter().map(|&index| tiles[index]).collect();
    let delay = DELAY * outlook.floors[0].profile.costs().least()?.as_f64();

    let first = Candidate { approach: 0.0, onward, speed: chooser.speed() };
    let mut units = vec![first.clone()];
    for (index, other) in others.iter().enumerate() {
        let entrance = other.route.end();
        // Most come in by a few tiles.
        let is_alike = |it: &MemberItem| it.route.end() == entrance && it.kind == other.kind;
        let onward = match others[..index].iter().position(is_alike) {
            Some(alike) => units[1 + alike].onward.clone(),
            None => {
                let onward = costs(&other.outlook(survey, entrance, reach)?, &tiles).into_iter();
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
    let strains: Vec<Vec<_>> =
        units.iter().map(|unit| (0..count).map(|tile| unit.strain(tile)).collect()).collect();
    let mut tiles: Vec<_> = (0..count).collect();
    for _ in 0..MOST_ROUNDS {
        let mut has_traded = false;
        for (a, b) in (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))) {
            let change =
                |unit: usize, to: usize| strains[unit][tiles[to]] - strains[unit][tiles[unit]];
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
