//! When a profile gets landmarks, and how they follow its edits.
//!
//! Nothing waits for them: a query uses them if they are there, and gives the same answer if not.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, TaskPool, futures::check_ready},
};

use super::{Grid, Mirror, Profile, Square};
use crate::{
    board::Slant,
    search::{Cell, Cost, Direction, Edge, Flow, Ground, Landmarks, Topology},
};

/// The most memory, in bytes, that speed-up tables may take over all boards and classes.
///
/// Tables take 130 bytes a tile. A board gets them for a class once its routes have done about as
/// much work as covering it twice, if they fit. They never change an answer. By default the cap is
/// 256 MiB, and 0 turns them off. An app without Bevy's `multi_threaded` feature has none.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default)]
pub struct TableMemory(pub usize);

impl Default for TableMemory {
    fn default() -> Self {
        Self(256 << 20)
    }
}

/// How many times over its routes cover a board before it gets tables.
const WORTH_BUILDING: usize = 2;
/// How many cells a repair may visit. Past that, the tables are built anew off the main thread.
const REPAIR_EFFORT: usize = 50_000;
/// How many different prices the tables try to round well.
const COMMON_PRICES: usize = 8;

#[derive(Default)]
pub struct Tables {
    ready: Option<Landmarks>,
    /// A build under way, and the cells that have become cheaper since it began.
    building: Option<(Task<Landmarks>, Vec<Cell>)>,
    /// The cells that routes have claimed since the last build began.
    work: AtomicUsize,
    /// Whether an edit has blunted the tables.
    worn: bool,
    /// There is no room or no thread for them.
    refused: bool,
}

impl Tables {
    #[inline]
    pub fn ready(&self) -> Option<&Landmarks> {
        self.ready.as_ref()
    }

    #[inline]
    pub fn note_work(&self, cells: usize) {
        if self.ready.is_none() || self.worn {
            self.work.fetch_add(cells, Relaxed);
        }
    }

    /// Asks for tables now, and says whether there is nothing more to wait for.
    pub fn request(&self, cell_count: usize) -> bool {
        self.work.fetch_max(WORTH_BUILDING * cell_count, Relaxed);
        self.ready.is_some() || self.refused
    }

    pub(super) fn note_edit(&mut self, ground: &Bare, cell: Cell, is_cheaper: bool) {
        self.worn = true;
        if is_cheaper {
            self.ready
                .take_if(|ready| !ready.repair(ground, ground.topology, &[cell], REPAIR_EFFORT));
            self.building.take_if(|(_, cheaper)| {
                cheaper.push(cell);
                cheaper.len() > REPAIR_EFFORT
            });
        }
    }

    fn sets(&self) -> usize {
        usize::from(self.ready.is_some()) + usize::from(self.building.is_some())
    }
}

/// A profile's terrain alone. No rule that uses tables makes any step cheaper than it is here.
pub struct Bare<'a> {
    pub topology: &'a Topology,
    pub squares: &'a [Square],
    pub slant: Slant,
}

impl Ground for Bare<'_> {
    fn cell_count(&self) -> usize {
        self.squares.len()
    }

    #[inline(always)]
    fn edges(
        &self,
        cell: Cell,
        flow: Flow,
        arrival: Option<Direction>,
        mut visit: impl FnMut(Edge),
    ) {
        let cost = |cell: Cell| self.squares[cell.index()].cost();
        for link in self.topology.ahead(cell, arrival) {
            let hop = link.hop(cell);
            let entered = cost(hop.to).and(cost(if flow == Flow::Outward { hop.to } else { cell }));
            if let Some(price) = entered
                .and_then(|straight| self.slant.step(straight, hop, |side| cost(side).is_none()))
            {
                visit(Edge { cell: hop.to, direction: Some(link.direction), toll: price.into() });
            }
        }
    }

    fn may_stop(&self, cell: Cell) -> bool {
        !self.squares[cell.index()].is_wall()
    }
}

/// Takes in finished tables, and starts the builds that would pay.
pub fn tend_tables(mut boards: Query<&mut Mirror>, memory: Res<TableMemory>) {
    let bytes = |topology: &Topology| topology.cell_count() * Landmarks::BYTES_PER_CELL;
    let mut used = 0;
    for grid in boards.iter_mut().filter_map(|mirror| mirror.into_inner().as_mut().ok()) {
        let each = bytes(&grid.topology);
        for profile in grid.profiles_mut() {
            if used + each * profile.tables.sets() > memory.0 {
                profile.tables = default();
            }
            used += each * profile.tables.sets();
        }
    }
    for grid in boards.iter_mut().filter_map(|mirror| mirror.into_inner().as_mut().ok()) {
        let &mut Grid { ref topology, slant, .. } = grid;
        let topology = topology.clone();
        for profile in grid.profiles_mut() {
            take_in(profile, &topology, slant);
            let tables = &mut profile.tables;
            let waves = if tables.worn { Landmarks::WAVES } else { WORTH_BUILDING };
            let pays = *tables.work.get_mut() >= waves * topology.cell_count()
                && (tables.ready.is_none() || tables.worn);
            tables.refused = !bevy::tasks::cfg::multi_threaded!()
                || used + bytes(&topology) > memory.0 && tables.sets() == 0;
            if pays && !tables.refused && tables.building.is_none() {
                // Without room for both sets, the worn one goes first.
                if used + bytes(&topology) > memory.0 {
                    tables.ready = None;
                } else {
                    used += bytes(&topology);
                }
                start_building(profile, topology.clone(), slant);
            }
        }
    }
}

fn take_in(Profile { tables, squares, .. }: &mut Profile, topology: &Topology, slant: Slant) {
    let Some(mut landmarks) = tables.building.as_mut().and_then(|(task, _)| check_ready(task))
    else {
        return;
    };
    let cheaper = tables.building.take().map(|(_, cheaper)| cheaper).unwrap_or_default();
    if landmarks.repair(&Bare { topology, squares, slant }, topology, &cheaper, REPAIR_EFFORT) {
        tables.ready = Some(landmarks);
    }
}

fn start_building(profile: &mut Profile, topology: Arc<Topology>, slant: Slant) {
    let squares = profile.squares.clone();
    let mut prices: Vec<(Cost, usize)> =
        profile.costs.iter().filter(|&(cost, _)| cost > Cost::ZERO).collect();
    let task = AsyncComputeTaskPool::get_or_init(TaskPool::new).spawn(async move {
        prices.sort_by_key(|&(_, tiles)| std::cmp::Reverse(tiles));
        prices.truncate(COMMON_PRICES);
        if topology.has_diagonals() {
            prices = prices
                .into_iter()
                .flat_map(|(cost, tiles)| [(cost, tiles), (slant.price(cost), tiles)])
                .collect();
        }
        Landmarks::new(&Bare { topology: &topology, squares: &squares, slant }, &topology, &prices)
    });
    profile.tables = Tables {
        ready: profile.tables.ready.take(),
        building: Some((task, Vec::new())),
        ..default()
    };
}
