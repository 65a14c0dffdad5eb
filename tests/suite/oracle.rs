//! A naive search that shares nothing with the library. It learns which tiles are neighbours from
//! where `bevy_ecs_tilemap` draws them.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::game::*;

/// Costs are counted in these parts of a point.
const SCALE: f64 = 4080.0;

pub fn parts(cost: Cost) -> u64 {
    (cost.as_f64() * SCALE).round() as u64
}

/// A tile's centre, on a grid where tiles that share an edge are 1 apart.
pub fn center(kind: TilemapType, tile: TilePos) -> Vec2 {
    use HexCoordSystem::*;
    let grid = match kind {
        TilemapType::Square => vec2(1.0, 1.0),
        TilemapType::Isometric(_) => Vec2::splat(2f32.sqrt()),
        TilemapType::Hexagon(Row | RowEven | RowOdd) => vec2(1.0, 2.0 / 3f32.sqrt()),
        TilemapType::Hexagon(_) => vec2(2.0 / 3f32.sqrt(), 1.0),
    };
    tile.center_in_world(
        &TilemapSize::new(1, 1),
        &grid.into(),
        &grid.into(),
        &kind,
        &TilemapAnchor::None,
    )
}

pub fn are_apart(kind: TilemapType, a: TilePos, b: TilePos, distance: f32) -> bool {
    (center(kind, a).distance(center(kind, b)) - distance).abs() < 0.01
}

#[derive(Debug)]
pub struct Oracle {
    pub kind: TilemapType,
    pub size: TilemapSize,
    pub diagonals: Option<Diagonals>,
    /// The open tiles.
    pub costs: BTreeMap<TilePos, f64>,
    /// Each step that exists, by the tile that it leaves.
    steps: BTreeMap<TilePos, Vec<(TilePos, u64)>>,
}

impl Oracle {
    /// A small map of any kind, with costs from one of several mixes, and the same map as a game.
    pub fn random(kind: TilemapType, rng: &mut Rng) -> (Self, Game) {
        let mixes: [&[f64]; 6] = [
            &[1.0],
            &[1.0, 1.0, 2.0],
            &[1.0, 2.0, 3.0, 4.0, 9.0],
            &[0.0, 0.0, 1.0, 2.0],
            &[1.0 / 3.0, 0.5, 0.1, 1.0, 1.0 / SCALE],
            &[1.0, 1.0, 10_000.0, 65_535.0],
        ];
        let mix = rng.choice(mixes).unwrap();
        let walls = rng.choice([0.0, 0.15, 0.35]).unwrap();
        let size = TilemapSize::new(rng.u32(1..10), rng.u32(1..10));
        let diagonals = rng.bool().then(|| Diagonals {
            cost: rng
                .choice([DiagonalCost::One, DiagonalCost::Sqrt2, DiagonalCost::OneAndAHalf])
                .unwrap(),
            corners: rng
                .choice([CornerCutting::Never, CornerCutting::OneSide, CornerCutting::Always])
                .unwrap(),
        });

        let mut game = Game::empty(TacticalMovementPlugins::default(), size);
        game.configure(kind);
        diagonals.into_iter().for_each(|diagonals| game.configure(diagonals));
        let mut costs = BTreeMap::new();
        for tile in every_tile(size) {
            if rng.f64() >= walls {
                costs.insert(tile, *rng.choice(mix).unwrap());
                game.spawn_tile(tile, Terrain::fractional(costs[&tile]).unwrap());
            } else if rng.bool() {
                game.spawn_tile(tile, Terrain::IMPASSABLE);
            }
        }
        let mut oracle = Self { kind, size, diagonals, costs, steps: BTreeMap::new() };
        for from in every_tile(size) {
            let steps = every_tile(size).filter_map(|to| Some((to, oracle.price(from, to)?)));
            oracle.steps.insert(from, steps.collect());
        }
        (oracle, game)
    }

    pub fn block(&mut self, tile: TilePos) {
        self.steps.values_mut().for_each(|steps| steps.retain(|&(to, _)| to != tile));
    }

    fn price(&self, from: TilePos, to: TilePos) -> Option<u64> {
        let straight = (self.costs.get(&to)? * SCALE).round();
        if are_apart(self.kind, from, to, 1.0) {
            return Some(straight as u64);
        }
        let diagonals = self.diagonals.filter(|_| are_apart(self.kind, from, to, 2f32.sqrt()))?;
        let beside =
            |&&tile: &&TilePos| [from, to].iter().all(|&end| are_apart(self.kind, end, tile, 1.0));
        let needed = match diagonals.corners {
            CornerCutting::Never => 2,
            CornerCutting::OneSide => 1,
            CornerCutting::Always => 0,
        };
        let factor = match diagonals.cost {
            DiagonalCost::One => SCALE,
            DiagonalCost::Sqrt2 => 5770.0,
            DiagonalCost::OneAndAHalf => 1.5 * SCALE,
        };
        (self.costs.keys().filter(beside).count() >= needed)
            .then_some((straight * factor / SCALE).round() as u64)
    }

    /// Dijkstra's algorithm, with a scan for a queue.
    pub fn costs_from(&self, start: TilePos) -> BTreeMap<TilePos, u64> {
        let mut done = BTreeMap::new();
        let mut open = vec![(0, start)];
        while let Some(&(cost, tile)) = open.iter().min() {
            done.insert(tile, cost);
            open.extend(self.steps[&tile].iter().map(|&(to, price)| (cost + price, to)));
            open.retain(|(_, tile)| !done.contains_key(tile));
        }
        done
    }

    /// Of the cheapest routes that visit no tile twice, the first in the order of preference.
    pub fn preferred(&self, start: TilePos, goal: TilePos) -> Option<Vec<TilePos>> {
        let mut left = *self.costs_from(start).get(&goal)?;
        let mut route = vec![start];
        let mut heading = None;
        let at = |tile| center(self.kind, tile);
        while let Some(&here) = route.last().filter(|&&here| here != goal) {
            let way = |to| (at(to) - at(here)).normalize();
            let rank = |to| {
                let turned = heading.is_none_or(|heading: Vec2| heading.distance(way(to)) > 0.01);
                let bearing =
                    (way(to).x.atan2(way(to).y).to_degrees().round() as i32).rem_euclid(360);
                (turned, way(to).dot(way(goal)), bearing)
            };
            let mut steps = self.steps[&here].clone();
            steps.sort_by(|a, b| {
                let (a, b) = (rank(a.0), rank(b.0));
                let directness = if (a.1 - b.1).abs() < 1e-4 {
                    std::cmp::Ordering::Equal
                } else {
                    b.1.total_cmp(&a.1)
                };
                a.0.cmp(&b.0).then(directness).then(a.2.cmp(&b.2))
            });
            let mut rest = Self { costs: BTreeMap::new(), steps: self.steps.clone(), ..*self };
            route.iter().for_each(|&tile| rest.block(tile));
            let (next, price) = steps.into_iter().find(|&(to, price)| {
                !route.contains(&to)
                    && rest.costs_from(to).get(&goal).is_some_and(|cost| cost + price == left)
            })?;
            (left, heading) = (left - price, Some(way(next)));
            route.push(next);
        }
        Some(route.split_off(1))
    }
}
