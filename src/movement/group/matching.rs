//! Who gets which tile, in a group that is small enough to weigh every unit against every tile.
//!
//! Units trade tiles until no trade lowers the sum of the squares of their ways. If one would settle
//! on the way of another that comes later, their trade would lower it. So nobody has to walk round.

use bevy::{ecs::query::QueryData, prelude::*};

use super::ground::Ground;
use crate::{
    board::Place,
    movement::{Order, Speed},
    pathfinder::{Route, Survey},
    search::{Cost, Ground as _, Searcher},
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
        (self.approach + self.onward[tile]).powi(2) / self.speed
    }
}

/// The index of the tile that the first member should take, unless any of them is big.
pub(super) fn best_tile(
    members: &[MemberItem],
    (tiles, radius): (&[Place], Cost),
    (survey, searcher): (&Survey, &mut Searcher),
) -> Option<usize> {
    /// The others may yet be held up, and so are taken to be this many steps further off.
    const DELAY: f64 = 2.0;
    const FAR_OFF: f64 = 1e6;
    let chooser = members.first()?;
    let reach = Ground::reach(radius) + chooser.route.cost();
    let candidate = |it: &MemberItem| {
        let is_chooser = it.entity == chooser.entity;
        let from = if is_chooser { it.route.start() } else { it.route.end() };
        let search = it.order.search(it.entity).with_points(None).at(from).limit(reach);
        let outlook = survey.outlook(search).ok().filter(|it| !it.mover.footprint.is_big())?;
        let costs = survey.count(searcher, |searcher| outlook.costs_to(searcher, tiles));
        let approach = it.route.cost().as_f64() + DELAY * outlook.least_price().as_f64();
        Some(Candidate {
            approach: if is_chooser { 0.0 } else { approach },
            onward: costs.into_iter().map(|cost| cost.unwrap_or(reach + reach).as_f64()).collect(),
            speed: it.speed.copied().unwrap_or_default().0.into(),
        })
    };
    let mut units: Vec<_> = members.iter().map(candidate).collect::<Option<_>>()?;
    // With too few tiles, the last to come get none. Spare ones are kept for units not yet in sight.
    units[1..].sort_by(|a, b| a.arrival().total_cmp(&b.arrival()));
    units.resize(tiles.len(), Candidate { approach: FAR_OFF, ..units[0].clone() });
    share_out(&units).first().copied()
}

/// A tile for each unit.
fn share_out(units: &[Candidate]) -> Vec<usize> {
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
