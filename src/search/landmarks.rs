//! Landmarks: a bound that knows the map.
//!
//! Each tile has a row of potentials. A potential rises by no more than a step's price across any
//! step, so the most that any of them rises between two tiles is a lower bound on the way between.
//! Distance from a landmark is such a potential, and so is distance to one, negated.
//!
//! A potential stays valid when prices rise, so units, zones and new walls need no repair.

use std::{collections::VecDeque, f32::consts::TAU};

use wide::u16x8;

use super::{Bound, Cell, Cost, Direction, Edge, Flow, Ground, NoBound, Spread, Topology, Wave};

const LANES: usize = 8;
const VECTORS: usize = 8;
const POTENTIALS: usize = LANES * VECTORS;

/// A tile's potentials, in whole cache lines.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
struct Row([u16x8; VECTORS]);

impl Row {
    const HIGHEST: Self = Self([u16x8::MAX; VECTORS]);

    /// The most that any potential rises from this row to another.
    #[inline(always)]
    fn rise_to(&self, other: &Self) -> u16 {
        let rises = self.0.iter().zip(&other.0).map(|(&from, &to)| to.saturating_sub(from));
        rises.fold(u16x8::ZERO, u16x8::max).reduce_max()
    }

    /// The highest that this row can be, one step of `price` after `before`.
    fn after(&self, before: &Self, price: u16) -> Self {
        Self(std::array::from_fn(|at| {
            self.0[at].min(before.0[at].saturating_add(u16x8::splat(price)))
        }))
    }
}

/// What 1 is worth in a potential, in 65536ths of a cost's smallest part.
///
/// Each step's price is rounded down to these before any distance is found. Rounding finished
/// distances instead would leave the bound inconsistent.
#[derive(Clone, Copy)]
struct Grain(u64);

impl Grain {
    const BITS: u32 = 16;

    /// The grain that loses least of the commonest prices, of those in which `span` fits 16 bits.
    fn choose(span: Cost, prices: &[(Cost, usize)]) -> Self {
        let finest =
            (span.0.saturating_mul(1 << Self::BITS) / u64::from(u16::MAX)).max(1 << Self::BITS);
        let dividing = prices.iter().flat_map(|&(price, _)| {
            let price = price.0 << Self::BITS;
            (price / finest / 2 + 1..=price / finest)
                .rev()
                .take(64)
                .map(move |grains| price / grains)
        });
        let loss = |grain: &Self| -> u128 {
            let lost = |price: Cost| price - grain.cost(grain.count(price));
            prices.iter().map(|&(price, tiles)| u128::from(lost(price).0) * tiles as u128).sum()
        };
        // One more than an exact share would lose a whole grain, and one less would lose every tie.
        dividing
            .map(Self)
            .min_by_key(|grain| (loss(grain), u64::MAX - grain.0))
            .unwrap_or(Self(finest))
    }

    #[inline]
    fn count(self, price: Cost) -> u16 {
        ((price.0 << Self::BITS) / self.0).try_into().unwrap_or(u16::MAX)
    }

    #[inline]
    fn cost(self, grains: u16) -> Cost {
        Cost((u64::from(grains) * self.0) >> Self::BITS)
    }
}

/// A ground with its prices counted in grains.
struct Coarse<'a, G>(&'a G, Grain);

impl<G: Ground> Ground for Coarse<'_, G> {
    fn cell_count(&self) -> usize {
        self.0.cell_count()
    }

    #[inline(always)]
    fn edges(
        &self,
        cell: Cell,
        flow: Flow,
        arrival: Option<Direction>,
        mut visit: impl FnMut(Edge),
    ) {
        self.0.edges(
            cell,
            flow,
            arrival,
            #[inline(always)]
            |edge| {
                visit(Edge { toll: Cost(self.1.count(edge.toll.cost).into()).into(), ..edge });
            },
        );
    }

    fn may_stop(&self, cell: Cell) -> bool {
        self.0.may_stop(cell)
    }
}

/// Tables for one map and one class. The ground that they are given must allow a step in one
/// direction exactly when it allows it in the other.
pub struct Landmarks {
    rows: Vec<Row>,
    grain: Grain,
    /// Tiles of different regions have no route between them.
    regions: Vec<u16>,
    /// For each region, the one that an edit has joined it to, or itself.
    joined: Vec<u16>,
}

impl Landmarks {
    pub const BYTES_PER_CELL: usize = size_of::<Row>() + size_of::<u16>();
    /// What building takes, in waves over the whole map.
    pub const WAVES: usize = POTENTIALS + 2;

    /// `prices` are the commonest prices of steps, with how common each is.
    pub fn new(ground: &impl Ground, topology: &Topology, prices: &[(Cost, usize)]) -> Self {
        let mut wave = Wave::default();
        let (regions, mainland) = find_regions(&mut wave, ground, topology);
        let (sites, span) = choose_sites(&mut wave, ground, topology, &mainland);
        let grain = Grain::choose(span, prices);
        let mut rows = vec![Row::HIGHEST; ground.cell_count()];
        for (index, site) in sites.into_iter().enumerate() {
            let flow = [Flow::Outward, Flow::Inward][index % 2];
            flood(&mut wave, &Coarse(ground, grain), site, flow);
            for cell in &mainland {
                let distance = wave.map.best(*cell).cost().0.try_into().unwrap_or(u16::MAX);
                let potential = if flow == Flow::Outward { distance } else { u16::MAX - distance };
                rows[cell.index()].0[index / LANES].as_mut_array()[index % LANES] = potential;
            }
        }
        let joined = (0..=regions.iter().copied().max().unwrap_or_default()).collect();
        Self { rows, grain, regions, joined }
    }

    /// Whether a route can exist between two open cells.
    pub fn may_join(&self, a: Cell, b: Cell) -> bool {
        let [a, b] = [a, b].map(|cell| self.joined[usize::from(self.regions[cell.index()])]);
        a == b
    }

    /// A bound for a wave that flows one way, towards an open cell.
    pub fn bound(&self, target: Cell, flow: Flow) -> LandmarkBound<'_> {
        LandmarkBound {
            rows: &self.rows,
            target: &self.rows[target.index()],
            grain: self.grain,
            flow,
        }
    }

    /// Makes the tables valid again after these cells became cheaper or open. It gives up, and the
    /// tables are then useless, if that takes more than `effort` steps.
    pub fn repair(
        &mut self,
        ground: &impl Ground,
        topology: &Topology,
        cheaper: &[Cell],
        mut effort: usize,
    ) -> bool {
        let mut queue = VecDeque::new();
        for &cell in cheaper {
            // Its neighbours know its height, and it can have opened diagonals between them.
            self.rows[cell.index()] = Row::HIGHEST;
            queue.extend(topology.around(cell).iter().map(|link| link.hop(cell).to).chain([cell]));
        }
        queue.retain(|&cell| ground.may_stop(cell));
        while let Some(from) = queue.pop_front() {
            Coarse(ground, self.grain).edges(from, Flow::Outward, None, |edge| {
                let row = self.rows[edge.cell.index()]
                    .after(&self.rows[from.index()], edge.toll.cost.0 as u16);
                if std::mem::replace(&mut self.rows[edge.cell.index()], row) != row {
                    queue.push_back(edge.cell);
                }
                self.join(from, edge.cell);
            });
            let Some(left) = effort.checked_sub(1) else {
                return false;
            };
            effort = left;
        }
        true
    }

    fn join(&mut self, from: Cell, to: Cell) {
        let [kept, merged] =
            [from, to].map(|cell| self.joined[usize::from(self.regions[cell.index()])]);
        if kept != merged {
            self.joined
                .iter_mut()
                .filter(|region| **region == merged)
                .for_each(|region| *region = kept);
        }
    }
}

#[derive(Clone, Copy)]
pub struct LandmarkBound<'a> {
    rows: &'a [Row],
    target: &'a Row,
    grain: Grain,
    flow: Flow,
}

impl Bound for LandmarkBound<'_> {
    #[inline(always)]
    fn at(&self, cell: Cell) -> Cost {
        let row = &self.rows[cell.index()];
        let (from, to) =
            if self.flow == Flow::Inward { (self.target, row) } else { (row, self.target) };
        self.grain.cost(from.rise_to(to))
    }
}

fn flood(wave: &mut Wave, ground: &impl Ground, origin: Cell, flow: Flow) {
    wave.begin(ground.cell_count(), origin, Cost::ZERO);
    wave.spread(&mut Spread { ground, flow, bound: NoBound }, Cost::UNLIMITED, |_| false);
}

/// Each cell's region, and the cells of the largest, in order. Walls count as part of that one, so
/// that one which opens later is never wrongly cut off from it.
fn find_regions(
    wave: &mut Wave,
    ground: &impl Ground,
    topology: &Topology,
) -> (Vec<u16>, Vec<Cell>) {
    let mut regions = vec![0; ground.cell_count()];
    let (mut count, mut largest) = (0u16, (0, 0));
    for cell in topology.cells() {
        if regions[cell.index()] == 0 && ground.may_stop(cell) {
            flood(wave, ground, cell, Flow::Outward);
            // Regions past the last number share it, which only ever allows a search.
            count = count.saturating_add(1);
            wave.claims.iter().for_each(|cell| regions[cell.index()] = count);
            largest =
                largest.max((wave.claims.len(), if count < u16::MAX { count } else { largest.1 }));
        }
    }
    let mainland = topology
        .cells()
        .filter(|cell| largest.1 != 0 && regions[cell.index()] == largest.1)
        .collect();
    regions.iter_mut().filter(|region| **region == 0).for_each(|region| *region = largest.1);
    (regions, mainland)
}

/// The furthest tile from the middle in each slice of the compass, and about how far apart any two
/// tiles are.
fn choose_sites(
    wave: &mut Wave,
    ground: &impl Ground,
    topology: &Topology,
    mainland: &[Cell],
) -> (Vec<Cell>, Cost) {
    let at = |cell: &Cell| topology.tile(*cell).as_vec2();
    let mean = mainland.iter().map(|cell| at(cell).as_dvec2()).sum::<bevy::math::DVec2>().as_vec2()
        / mainland.len() as f32;
    let Some(middle) = mainland.iter().min_by_key(|cell| at(cell).distance_squared(mean) as u32)
    else {
        return (Vec::new(), Cost::ZERO);
    };
    flood(wave, ground, *middle, Flow::Outward);
    let mut sites = [None; POTENTIALS];
    for cell in &wave.claims {
        let turn = ((at(cell) - at(middle)).to_angle() / TAU).rem_euclid(1.0);
        sites[(turn * POTENTIALS as f32) as usize % POTENTIALS] = Some(*cell);
    }
    // A few very dear tiles should not coarsen the whole map.
    let radius = wave.map.best(wave.claims[wave.claims.len() * 99 / 100]).cost();
    (sites.into_iter().flatten().collect(), radius + radius)
}
