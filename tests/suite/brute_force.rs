//! The rules written out a second time, and a search of every (tile, points left), a turn at a time.
//!
//! It uses the library's types to describe a world, and none of its code to judge one.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    game::*,
    oracle::{are_apart, parts},
};

/// What one tile costs the mover's class, in parts of a point, and what else is on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ground {
    pub cost: Option<u64>,
    pub road: Option<u64>,
    pub height: i32,
    pub is_sticky: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Other {
    pub tile: TilePos,
    pub is_ally: bool,
    pub zone: Option<ZoneOfControl>,
}

#[derive(Debug, Default)]
pub struct Model {
    pub size: TilemapSize,
    pub kind: TilemapType,
    pub ground: BTreeMap<TilePos, Ground>,
    pub diagonals: Option<Diagonals>,
    pub wraps: bool,
    pub charges_tile_left: bool,
    pub crossings: Vec<(TilePos, TilePos, Crossing)>,
    /// Only those that the mover can meet and see.
    pub others: Vec<Other>,
    pub passes_allies: bool,
    pub skirmisher: bool,
    pub climbing: Option<Climbing>,
    /// Two tiles wide and high.
    pub big: Option<FootprintCost>,
    pub spending: Spending,
    pub full: u64,
}

/// The points left, or `None` once a rule has ended the turn.
type Purse = Option<u64>;

/// What a tile costs with another stacked on it.
pub fn blend(blend: Blend, below: Option<u64>, above: Option<u64>) -> Option<u64> {
    match (blend, below, above) {
        (Blend::Top, ..) | (Blend::Better, None, _) => above,
        (Blend::Better, below, None) => below,
        (Blend::Better, Some(below), Some(above)) => Some(below.min(above)),
        (Blend::Worse, Some(below), Some(above)) => Some(below.max(above)),
        (Blend::Sum, Some(below), Some(above)) => Some(below + above),
        _ => None,
    }
}

impl Model {
    pub fn apart(&self, a: TilePos, b: TilePos, distance: f32) -> bool {
        let lap = |tile: TilePos| TilePos::new(tile.x + self.size.x, tile.y);
        let pairs = [(a, b), (lap(a), b), (a, lap(b))];
        pairs
            .iter()
            .take(if self.wraps { 3 } else { 1 })
            .any(|&(a, b)| are_apart(self.kind, a, b, distance))
    }

    pub fn under(&self, tile: TilePos) -> Vec<TilePos> {
        let right = if self.wraps { (tile.x + 1) % self.size.x } else { tile.x + 1 };
        let below = tile.y.wrapping_sub(1);
        let block = [
            tile,
            TilePos::new(right, tile.y),
            TilePos::new(tile.x, below),
            TilePos::new(right, below),
        ];
        block[..if self.big.is_some() { 4 } else { 1 }].to_vec()
    }

    pub fn cost(&self, tile: TilePos) -> Option<u64> {
        self.ground.get(&tile)?.cost
    }

    /// What it costs to open the way between two tiles, and whether there is anything to open.
    fn barrier(&self, from: TilePos, to: TilePos) -> Option<(u64, bool)> {
        let mut between = self
            .crossings
            .iter()
            .filter(|&&(a, b, _)| (a, b) == (from, to) || (b, a) == (from, to));
        between.try_fold((0, false), |(cost, closed), &(first, _, crossing)| match crossing {
            Crossing::Wall | Crossing::LockedDoor => None,
            Crossing::Ledge if first != from => None,
            Crossing::ClosedDoor(more) => Some((cost + parts(more), true)),
            _ => Some((cost, closed)),
        })
    }

    fn tread(&self, from: TilePos, to: TilePos) -> Option<u64> {
        let mut cost = self.cost(to)?;
        let (here, there) = (*self.ground.get(&from)?, self.ground[&to]);
        if self.charges_tile_left {
            cost = here.cost.unwrap_or(cost);
        }
        if let (Some(_), Some(road)) = (here.road, there.road) {
            cost = road;
        }
        if self.apart(from, to, 1.0) {
            cost += self.barrier(from, to)?.0;
        } else {
            let diagonals = self.diagonals.filter(|_| self.apart(from, to, 2f32.sqrt()))?;
            let sides: Vec<_> = self
                .ground
                .keys()
                .filter(|&&side| self.apart(from, side, 1.0) && self.apart(side, to, 1.0))
                .collect();
            let open = sides.iter().filter(|&&&side| self.cost(side).is_some()).count();
            let clear = |&&side: &&TilePos| {
                [(from, side), (side, to)]
                    .iter()
                    .all(|&(a, b)| self.barrier(a, b) == Some((0, false)))
            };
            let needed = [CornerCutting::Always, CornerCutting::OneSide, CornerCutting::Never]
                .iter()
                .position(|&rule| rule == diagonals.corners)?;
            if open < needed || !sides.iter().all(clear) {
                return None;
            }
            let factor = match diagonals.cost {
                DiagonalCost::One => 1.0,
                DiagonalCost::OneAndAHalf => 1.5,
                DiagonalCost::Sqrt2 => 5770.0 / 4080.0,
            };
            cost = (cost as f64 * factor + 1e-6).round() as u64;
        }
        if let Some(climbing) = self.climbing {
            let rise = there.height - here.height;
            (-i32::from(climbing.down)..=climbing.up.into()).contains(&rise).then_some(())?;
            cost += parts(climbing.cost_per_level) * rise.max(0) as u64;
        }
        Some(cost)
    }

    fn zones(&self, tile: TilePos) -> Vec<(TilePos, ZoneRule)> {
        let touches = |other: &Other, zone: ZoneOfControl| {
            let corner =
                |tile| zone.shape == Adjacency::Around && self.apart(tile, other.tile, 2f32.sqrt());
            self.under(tile)
                .into_iter()
                .any(|tile| self.apart(tile, other.tile, 1.0) || corner(tile))
        };
        let enemies = self.others.iter().filter(|other| !other.is_ally && !self.skirmisher);
        enemies
            .filter_map(|other| {
                Some((other.tile, other.zone.filter(|&zone| touches(other, zone))?.rule))
            })
            .collect()
    }

    fn units_under(&self, tile: TilePos) -> impl Iterator<Item = &Other> {
        self.others.iter().filter(move |other| self.under(tile).contains(&other.tile))
    }

    /// A step's price, and whether it ends the turn.
    pub fn step(&self, from: TilePos, to: TilePos) -> Option<(u64, bool)> {
        let has_room = self.under(to).into_iter().all(|tile| self.cost(tile).is_some());
        if from == to
            || !has_room
            || self.units_under(to).any(|other| !(other.is_ally && self.passes_allies))
        {
            return None;
        }
        let treads: Option<Vec<_>> = self
            .under(from)
            .into_iter()
            .zip(self.under(to))
            .map(|(a, b)| self.tread(a, b))
            .collect();
        let walk = treads.map(|costs| match self.big {
            Some(FootprintCost::Mean) => (costs.iter().sum::<u64>() + 2) / 4,
            _ => *costs.iter().max().unwrap(),
        });
        let portals = self.crossings.iter().filter_map(|&(a, b, crossing)| match crossing {
            Crossing::Portal(cost) if (b, a) == (from, to) => Some(parts(cost)),
            Crossing::Portal(cost) | Crossing::OneWayPortal(cost) if (a, b) == (from, to) => {
                Some(parts(cost))
            }
            _ => None,
        });
        let price = portals.chain(walk).min()?;
        let (left, entered) = (self.zones(from), self.zones(to));
        if [&left, &entered]
            .iter()
            .all(|zones| zones.iter().any(|zone| zone.1 == ZoneRule::NoSliding))
        {
            return None;
        }
        let stops = |zone: &(_, _)| {
            zone.1 == ZoneRule::StopOnEntry
                || zone.1 == ZoneRule::SlidingEndsTurn && left.contains(zone)
        };
        let is_sticky = self.under(to).iter().any(|tile| self.ground[tile].is_sticky);
        Some((price, entered.iter().any(stops) || is_sticky))
    }

    fn pay(&self, purse: Purse, (price, ends_turn): (u64, bool)) -> Option<Purse> {
        let left = purse?;
        let allowed = price <= left
            || left > 0
                && (self.spending == Spending::Overdraw
                    || self.spending == Spending::OneStep && left >= self.full);
        allowed.then_some((!ends_turn).then_some(left.saturating_sub(price)))
    }

    /// For each tile that can be stopped on: the first turn that gets there, and the most points left.
    pub fn best_arrivals(&self, start: TilePos, held: u64) -> BTreeMap<TilePos, (u32, u64)> {
        // Large maps have no portals or seams, so only near tiles need trying.
        let radius = if self.size.count() < 100 { 99 } else { 1 };
        let near = |at: u32| at.saturating_sub(radius)..=at + radius;
        let steps_from = |from: TilePos| {
            let columns = self.ground.range(
                TilePos::new(*near(from.x).start(), 0)..TilePos::new(from.x + radius + 1, 0),
            );
            columns
                .filter(move |(to, _)| near(from.y).contains(&to.y))
                .filter_map(move |(&to, _)| Some((to, self.step(from, to)?)))
        };
        let steps: BTreeMap<_, Vec<_>> =
            self.ground.keys().map(|&from| (from, steps_from(from).collect())).collect();

        let mut best = BTreeMap::new();
        let mut open = vec![(start, Some(held))];
        for turn in 1.. {
            let mut seen = BTreeSet::new();
            while let Some(state @ (tile, purse)) = open.pop() {
                if seen.insert(state) {
                    open.extend(
                        steps[&tile]
                            .iter()
                            .filter_map(|&(to, step)| Some((to, self.pay(purse, step)?))),
                    );
                }
            }
            // The set is in order, so each tile's last state has the most points.
            let stops = seen
                .into_iter()
                .filter(|&(tile, _)| tile == start || self.units_under(tile).next().is_none());
            let new: BTreeMap<_, _> = stops
                .filter(|(tile, _)| !best.contains_key(tile))
                .map(|(tile, purse)| (tile, (turn, purse.unwrap_or(0))))
                .collect();
            if new.is_empty() {
                return best;
            }
            open.extend(new.keys().map(|&tile| (tile, Some(self.full))));
            best.extend(new);
        }
        best
    }

    /// Checks the range and the preview of each goal against the search, and walks to the last.
    pub fn check(&self, game: &mut Game, unit: Entity, goals: &[TilePos]) {
        let (start, held) = (game.tile_of(unit), parts(game.points(unit)));
        let best = self.best_arrivals(start, held);
        let mut shown = None;
        game.ask(|paths| {
            let range = paths.range(unit).unwrap();
            let this_turn = best
                .iter()
                .filter(|(_, (turn, _))| *turn == 1)
                .map(|(&tile, (_, left))| (tile, held - left));
            let found: BTreeMap<_, _> =
                range.iter().map(|(place, cost)| (place.tile, parts(cost))).collect();
            assert_eq!(found, this_turn.collect(), "from {start:?} with {held} in {self:?}");
            for &goal in goals {
                let route = paths.route(unit, goal).ok();
                let arrival = route
                    .as_ref()
                    .map(|route| (route.turns(), parts(route.points_left().unwrap())));
                assert_eq!(
                    arrival,
                    best.get(&goal).copied(),
                    "{start:?} to {goal:?} with {held} in {self:?}"
                );
                assert_eq!(paths.route(Search::unit(unit).plain_wave(), goal).ok(), route);
                assert_eq!(
                    route.as_ref().filter(|route| route.turns() == 1).map(Route::cost),
                    range.cost(goal)
                );
                shown = route.or(shown.take());
            }
        });

        let Some(route) = shown else { return };
        let stops = game.march(MoveTo::new(unit, route.end()).instant());
        if !matches!(game.outcomes(unit)[..], [MoveOutcome::Ambushed(_)]) {
            assert_eq!(
                stops,
                route.stops().map(|stop| stop.tile).collect::<Vec<_>>(),
                "{route:?} in {self:?}"
            );
            assert_eq!(
                (game.entered(unit), Some(game.points(unit))),
                (route.tiles().collect(), route.points_left())
            );
        }
    }
}
