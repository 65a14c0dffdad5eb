//! Lee's distance field.

use bevy::platform::collections::{HashMap, HashSet};

use super::{Cell, Cost, Direction, Edge, Flow, Ground, Stride, Wave, descend};

const PAGE: usize = 32;

/// What a field knows about a tile.
#[derive(Clone, Copy, Debug)]
pub struct Slope {
    pub distance: Cost,
    /// The way that the wave was going when it claimed the tile.
    pub arrival: Option<Direction>,
    /// A bit for each direction that begins a cheapest route.
    downhill: u8,
}

/// Distances to one goal, with all that it takes to walk down them once the map has moved on.
///
/// Its size follows the tiles that it covers, not the map's area.
#[derive(Clone, Debug)]
pub struct Distances {
    /// Each cell with its slope, nearest first.
    pub slopes: Vec<(Cell, Slope)>,
    first_page: usize,
    /// For each page of cells from the first, where it lies in `ranks`. Empty pages share the first.
    directory: Vec<u32>,
    /// For each cell of a page, its place in `slopes`, counted from 1.
    ranks: Vec<[u32; PAGE]>,
    /// The portals that begin a cheapest route.
    portals: HashMap<Cell, Vec<Cell>>,
}

impl Distances {
    pub(super) fn new(ground: &impl Ground, wave: &Wave) -> Self {
        let pages = wave.claims.iter().map(|cell| cell.index() / PAGE);
        let first_page = pages.clone().min().unwrap_or_default();
        let mut field = Self {
            slopes: Vec::with_capacity(wave.claims.len()),
            first_page,
            directory: vec![0; pages.max().unwrap_or_default() - first_page + 1],
            ranks: vec![[0; PAGE]],
            portals: HashMap::new(),
        };
        for (rank, &cell) in (1..).zip(&wave.claims) {
            let page = &mut field.directory[cell.index() / PAGE - first_page];
            if *page == 0 {
                *page = field.ranks.len() as u32;
                field.ranks.push([0; PAGE]);
            }
            field.ranks[*page as usize][cell.index() % PAGE] = rank;

            let arrival = wave.map.best(cell);
            let mut downhill = 0;
            ground.edges(
                cell,
                Flow::Outward,
                None,
                #[inline(always)]
                |edge| {
                    let leads_down =
                        wave.map.best(edge.cell).cost().0 + edge.toll.cost.0 == arrival.cost().0;
                    match edge.direction {
                        Some(way) => downhill |= u8::from(leads_down) << way.0,
                        None if leads_down => {
                            field.portals.entry(cell).or_default().push(edge.cell)
                        }
                        None => {}
                    }
                },
            );
            field.slopes.push((
                cell,
                Slope { distance: arrival.cost(), arrival: arrival.direction(), downhill },
            ));
        }
        field
    }

    #[inline]
    pub fn slope(&self, cell: Cell) -> Option<Slope> {
        let page = self.directory.get((cell.index() / PAGE).checked_sub(self.first_page)?)?;
        let rank = self.ranks[*page as usize][cell.index() % PAGE];
        Some(self.slopes[rank.checked_sub(1)? as usize].1)
    }

    /// The preferred route from a cell that the field covers.
    pub fn trail(
        &self,
        start: Cell,
        neighbor: impl Fn(Cell, Direction) -> Cell,
        directness: impl Fn(Cell, Direction, Cell) -> i64,
    ) -> Vec<Stride> {
        let goal = self.slopes[0].0;
        let mut trail = Vec::new();
        let mut tried = HashSet::new();
        descend(
            [start, goal],
            &mut trail,
            |from, way| directness(from, way, goal),
            |choice| {
                let from = choice.from.cell;
                let Some(here) = self.slope(from) else { return };
                let ways = (0..8).filter(|way| here.downhill & 1 << way != 0).map(Direction);
                let steps = ways.map(|way| (neighbor(from, way), Some(way)));
                let jumps = self.portals.get(&from).into_iter().flatten().map(|&cell| (cell, None));
                for (cell, direction) in steps.chain(jumps) {
                    let Some(next) = self.slope(cell) else { continue };
                    let cost = here.distance - next.distance;
                    // Only free steps can lead round in a circle.
                    if cost == Cost::ZERO {
                        tried.insert(from);
                    }
                    if cost > Cost::ZERO || !tried.contains(&cell) {
                        choice.consider(Edge { cell, direction, toll: cost.into() });
                    }
                }
            },
        );
        trail
    }
}
