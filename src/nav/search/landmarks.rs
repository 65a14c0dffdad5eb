//! Landmarks: a heuristic that knows the map.
//!
//! A potential gives each tile a number that rises by no more than the price across any step, so its
//! rise between two tiles is a lower bound on the way between. Distance from a landmark is such a
//! potential, and so is distance to one, negated. A query uses the few that rise most from its start
//! to its goal.
//!
//! A potential stays valid when prices rise, so units, zones and new walls need no repair.

use std::{collections::VecDeque, f64::consts::TAU, hint::select_unpredictable};

use bevy::math::{DVec2, UVec2};

use super::{
    graph::{Flow, Graph},
    heuristic::{Heuristic, NoHeuristic},
    topology::{Cell, Topology},
    wave::{Spread, Wave},
};
use crate::model::Cost;

/// How many potentials a query reads. More would save tiles, and lose more waiting for memory.
const ACTIVE: usize = 8;
/// Potentials are exact up to this, and level beyond, which keeps them valid.
const CEILING: u32 = i32::MAX as u32;

/// Where a cell is in a potential. Each 4x4 block of tiles is one cache line, so that a wave reads
/// few lines whichever way it goes.
#[derive(Clone, Copy)]
struct Blocks<'a> {
    topology: &'a Topology,
    per_row: u32,
}

impl<'a> Blocks<'a> {
    fn new(topology: &'a Topology) -> Self {
        Self { topology, per_row: topology.size().x.div_ceil(4) }
    }

    fn len(self) -> usize {
        (self.per_row * self.topology.size().y.div_ceil(4) * 16) as usize
    }

    #[inline(always)]
    fn index(self, cell: Cell) -> usize {
        let UVec2 { x, y } = self.topology.tile(cell);
        ((y / 4 * self.per_row + x / 4) * 16 + y % 4 * 4 + x % 4) as usize
    }
}

/// Landmarks for one map and one class. The graph that they are given must allow a step in one
/// direction exactly when it allows it in the other.
pub struct Landmarks {
    /// One after another from `first`, alternately from and to a landmark. Each is stored as the
    /// ceiling less the distance: see [`height`].
    potentials: Vec<u32>,
    first: usize,
    count: usize,
    /// Tiles of different regions have no route between them.
    regions: Vec<u16>,
    /// For each region, the one that an edit has joined it to, or itself.
    joined: Vec<u16>,
}

impl Landmarks {
    /// How many potentials a map gets, which is also how many waves over it a build takes.
    pub fn count(topology: &Topology) -> usize {
        match topology.size().element_product() {
            ..=300_000 => 64,
            _ => 32,
        }
    }

    pub fn bytes(topology: &Topology) -> usize {
        Self::count(topology) * Blocks::new(topology).len() * size_of::<u32>()
            + topology.cell_count() * size_of::<u16>()
    }

    pub fn new(graph: &impl Graph, topology: &Topology) -> Self {
        let mut wave = Wave::default();
        let (regions, mainland) = find_regions(&mut wave, graph, topology);
        let (count, blocks) = (Self::count(topology), Blocks::new(topology));
        let sites = choose_sites(&mut wave, graph, topology, &mainland, count);
        let mut potentials = vec![CEILING; count * blocks.len() + 15];
        let first = potentials.as_ptr().align_offset(64).min(15);
        let flows = [Flow::Outward, Flow::Inward].into_iter().cycle();
        for ((potential, site), flow) in
            potentials[first..].chunks_mut(blocks.len()).zip(sites).zip(flows)
        {
            flood(&mut wave, graph, site, flow);
            for &cell in &mainland {
                let distance = wave.map.best(cell).cost().0.min(CEILING.into()) as u32;
                potential[blocks.index(cell)] = CEILING - distance;
            }
        }
        let joined = (0..=regions.iter().copied().max().unwrap_or_default()).collect();
        Self { potentials, first, count, regions, joined }
    }

    /// Whether a route can exist between two open cells.
    pub fn may_join(&self, a: Cell, b: Cell) -> bool {
        let [a, b] = [a, b].map(|cell| self.joined[usize::from(self.regions[cell.index()])]);
        a == b
    }

    /// A heuristic for a wave that flows one way between two open cells, if it beats another.
    pub fn sharper_than<'a>(
        &'a self,
        other: impl Heuristic,
        topology: &'a Topology,
        [start, goal]: [Cell; 2],
        flow: Flow,
    ) -> Option<LandmarkHeuristic<'a>> {
        let blocks = Blocks::new(topology);
        let (len, from, to) = (blocks.len(), blocks.index(start), blocks.index(goal));
        let potential = |index: usize| &self.potentials[self.first + index * len..][..len];
        // Half from behind the start and half from beyond the goal: each is sharpest at one end.
        let mut best = [[(i32::MIN, 0); ACTIVE / 2]; 2];
        for index in 0..self.count {
            let mut entry = (
                height(index, potential(index)[to]) - height(index, potential(index)[from]),
                index,
            );
            for kept in &mut best[index % 2] {
                (*kept, entry) =
                    select_unpredictable(entry.0 > kept.0, (entry, *kept), (*kept, entry));
            }
        }
        let active: [_; ACTIVE] = std::array::from_fn(|at| potential(best[at % 2][at / 2].1));
        let (source, target) = if flow == Flow::Inward { (goal, from) } else { (start, to) };
        let heuristic = LandmarkHeuristic {
            blocks,
            active,
            target: std::array::from_fn(|at| height(at, active[at][target])),
            flow,
        };
        (heuristic.at(source) > other.at(source)).then_some(heuristic)
    }

    /// Makes the landmarks valid again after these cells became cheaper or open. A potential that would
    /// take too much of `effort`, in steps, is levelled instead, which is valid but tells nothing.
    pub fn repair(
        &mut self,
        graph: &impl Graph,
        topology: &Topology,
        cheaper: &[Cell],
        mut effort: usize,
    ) {
        // A cell's neighbours know its height, and it can have opened diagonals between them.
        let around = |&cell: &Cell| {
            topology.around(cell).iter().map(move |link| link.hop(cell).to).chain([cell])
        };
        let near: Vec<_> =
            cheaper.iter().flat_map(around).filter(|&cell| graph.may_stop(cell)).collect();
        for &cell in &near {
            graph.edges(cell, Flow::Outward, None, |edge| self.join(cell, edge.cell));
        }
        let blocks = Blocks::new(topology);
        let mut queue = VecDeque::new();
        // Flattening a potential towards its landmark touches a thin line of tiles, where finding
        // its true new distances would touch a whole cone beyond the edit.
        let flows = [Flow::Inward, Flow::Outward].into_iter().cycle();
        for (potential, flow) in
            self.potentials[self.first..].chunks_exact_mut(blocks.len()).zip(flows)
        {
            cheaper.iter().for_each(|&cell| potential[blocks.index(cell)] = CEILING);
            queue.extend(near.iter().copied());
            for _ in 0..effort / 8 {
                let Some(from) = queue.pop_front() else { break };
                effort -= 1;
                graph.edges(from, flow, None, |edge| {
                    let highest = potential[blocks.index(from)] + edge.toll.cost.0 as u32;
                    if highest < potential[blocks.index(edge.cell)] {
                        potential[blocks.index(edge.cell)] = highest;
                        queue.push_back(edge.cell);
                    }
                });
            }
            if !queue.is_empty() {
                queue.clear();
                potential.fill(CEILING);
            }
        }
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

/// A stored value as a potential, which rises along the walker's way.
#[inline(always)]
fn height(index: usize, stored: u32) -> i32 {
    if index.is_multiple_of(2) { -(stored as i32) } else { stored as i32 }
}

#[derive(Clone, Copy)]
pub struct LandmarkHeuristic<'a> {
    blocks: Blocks<'a>,
    active: [&'a [u32]; ACTIVE],
    target: [i32; ACTIVE],
    flow: Flow,
}

impl LandmarkHeuristic<'_> {
    #[inline(always)]
    fn heights(&self, cell: Cell) -> [i32; ACTIVE] {
        let index = self.blocks.index(cell);
        std::array::from_fn(
            #[inline(always)]
            |at| height(at, self.active[at][index]),
        )
    }
}

#[inline(always)]
fn greatest_rise(from: [i32; ACTIVE], to: [i32; ACTIVE]) -> Cost {
    Cost((0..ACTIVE).map(|at| to[at] - from[at]).fold(0, i32::max) as u64)
}

impl Heuristic for LandmarkHeuristic<'_> {
    #[inline(always)]
    fn at(&self, cell: Cell) -> Cost {
        match self.flow {
            Flow::Inward => greatest_rise(self.target, self.heights(cell)),
            Flow::Outward => greatest_rise(self.heights(cell), self.target),
        }
    }

    #[inline]
    fn between(&self, from: Cell, to: Cell) -> Cost {
        greatest_rise(self.heights(from), self.heights(to))
    }
}

fn flood(wave: &mut Wave, graph: &impl Graph, origin: Cell, flow: Flow) {
    wave.begin(graph.cell_count(), origin, Cost::ZERO);
    wave.use_coarse_buckets(graph.least_price());
    wave.spread(&mut Spread { graph, flow, heuristic: NoHeuristic }, Cost::UNLIMITED, |_| false);
}

/// Each cell's region, and the cells of the largest, in order. Walls count as part of that one, so
/// that one which opens later is never wrongly cut off from it.
fn find_regions(wave: &mut Wave, graph: &impl Graph, topology: &Topology) -> (Vec<u16>, Vec<Cell>) {
    let mut regions = vec![0; graph.cell_count()];
    let (mut count, mut largest) = (0u16, (0, 0));
    for cell in topology.cells() {
        if regions[cell.index()] == 0 && graph.may_stop(cell) {
            flood(wave, graph, cell, Flow::Outward);
            // Regions past the last number share it, which only ever allows a search.
            count = count.saturating_add(1);
            wave.closed.iter().for_each(|cell| regions[cell.index()] = count);
            largest =
                largest.max((wave.closed.len(), if count < u16::MAX { count } else { largest.1 }));
        }
    }
    let mainland = topology
        .cells()
        .filter(|cell| largest.1 != 0 && regions[cell.index()] == largest.1)
        .collect();
    regions.iter_mut().filter(|region| **region == 0).for_each(|region| *region = largest.1);
    (regions, mainland)
}

/// The furthest tile from the middle in each of `count` slices of the compass.
fn choose_sites(
    wave: &mut Wave,
    graph: &impl Graph,
    topology: &Topology,
    mainland: &[Cell],
    count: usize,
) -> Vec<Cell> {
    let at = |cell: &Cell| topology.tile(*cell).as_dvec2();
    let mean = mainland.iter().map(at).sum::<DVec2>() / mainland.len() as f64;
    let Some(middle) = mainland.iter().min_by_key(|cell| at(cell).distance_squared(mean) as u64)
    else {
        return Vec::new();
    };
    flood(wave, graph, *middle, Flow::Outward);
    let mut sites = vec![None; count];
    for cell in &wave.closed {
        let turn = ((at(cell) - at(middle)).to_angle() / TAU).rem_euclid(1.0);
        sites[(turn * count as f64) as usize % count] = Some(*cell);
    }
    // Where some slices are empty, the others are used in both directions.
    let sites: Vec<_> = sites.into_iter().flatten().collect();
    (0..count).map(|index| sites[index * sites.len() / count]).collect()
}
