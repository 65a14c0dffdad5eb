//! A flow field: Lee's wave with weights.

use bevy::platform::collections::{HashMap, HashSet};

use super::{
    descent::{PathNode, descend},
    graph::{Flow, Graph, GraphEdge},
    path_map::Arrival,
    topology::{Cell, Direction},
    wave::Wave,
};
use crate::model::Cost;

const PAGE: usize = 32;

/// What a field knows about a tile.
#[derive(Clone, Copy, Debug)]
pub struct Slope {
    pub distance: Cost,
    /// The way that the wave was going when it expanded the tile.
    pub arrival: Option<Direction>,
    /// A bit for each direction that begins a cheapest route.
    downhill: u8,
}

/// A run of cells, copied from the path map.
#[derive(Clone, Debug)]
struct Page {
    arrivals: [Arrival; PAGE],
    downhill: [u8; PAGE],
}

/// Distances to one goal, with all that it takes to walk down them once the map has moved on.
///
/// Its size follows the tiles that it covers, not the map's area.
#[derive(Clone, Debug)]
pub struct Distances {
    goal: Cell,
    first_page: usize,
    /// For each page of cells from the first, where it lies in `pages`, counted from 1.
    directory: Vec<u32>,
    pages: Vec<Page>,
    /// The portals that begin a cheapest route.
    portals: HashMap<Cell, Vec<Cell>>,
}

impl Distances {
    pub(super) fn new(graph: &impl Graph, wave: &Wave) -> Self {
        let touched = wave.closed.iter().map(|cell| cell.index() / PAGE);
        let first_page = touched.clone().min().unwrap_or_default();
        let mut directory = vec![0; touched.clone().max().unwrap_or_default() - first_page + 1];
        touched.for_each(|page| directory[page - first_page] = 1);
        let count = directory.iter().sum::<u32>() as usize;
        let (mut pages, mut portals) = (Vec::with_capacity(count), HashMap::<_, Vec<_>>::new());
        // In the order of memory, which is several times as fast as the wave's.
        for (number, place) in (first_page..).zip(&mut directory).filter(|(_, place)| **place > 0) {
            let page =
                pages.push_mut(Page { arrivals: [Arrival::NONE; PAGE], downhill: [0; PAGE] });
            for index in number * PAGE..((number + 1) * PAGE).min(graph.cell_count()) {
                let cell = Cell(index as u32);
                let Some(arrival) = wave.map.expanded(cell) else { continue };
                let mut downhill = 0;
                graph.edges(
                    cell,
                    Flow::Outward,
                    None,
                    #[inline(always)]
                    |edge| {
                        let leads_down = wave.map.best(edge.cell).cost().0 + edge.toll.cost.0
                            == arrival.cost().0;
                        match edge.direction {
                            Some(way) => downhill |= u8::from(leads_down) << way.0,
                            None if leads_down => portals.entry(cell).or_default().push(edge.cell),
                            None => {}
                        }
                    },
                );
                (page.arrivals[index % PAGE], page.downhill[index % PAGE]) = (arrival, downhill);
            }
            *place = pages.len() as u32;
        }
        Self { goal: wave.closed[0], first_page, directory, pages, portals }
    }

    #[inline]
    pub fn slope(&self, cell: Cell) -> Option<Slope> {
        let place = self.directory.get((cell.index() / PAGE).checked_sub(self.first_page)?)?;
        let (page, index) = (&self.pages[place.checked_sub(1)? as usize], cell.index() % PAGE);
        let arrival = page.arrivals[index].expanded()?;
        Some(Slope {
            distance: arrival.cost(),
            arrival: arrival.direction(),
            downhill: page.downhill[index],
        })
    }

    /// Each cell with its distance, in the order of memory.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, Cost)> {
        let pages = (self.first_page..).zip(&self.directory).filter(|(_, place)| **place > 0);
        let cells =
            pages.flat_map(|(page, _)| page * PAGE..(page + 1) * PAGE).map(|at| Cell(at as u32));
        cells.filter_map(|cell| Some((cell, self.slope(cell)?.distance)))
    }

    /// The preferred route from a cell that the field covers.
    pub fn path(
        &self,
        start: Cell,
        neighbor: impl Fn(Cell, Direction) -> Cell,
        directness: impl Fn(Cell, Direction, Cell) -> i64,
    ) -> Vec<PathNode> {
        let goal = self.goal;
        let mut path = Vec::new();
        let mut tried = HashSet::new();
        descend(
            [start, goal],
            &mut path,
            |from, way| directness(from, way, goal),
            |choice| {
                let from = choice.from.cell;
                let Some(here) = self.slope(from) else { return };
                let straight_on = choice.heading().map_or(0, Direction::bit) & here.downhill;
                let is_sloping = |way| {
                    self.slope(neighbor(from, way))
                        .is_some_and(|next| next.distance < here.distance)
                };
                // No other step can be preferred to one that keeps the heading.
                let keeps_heading = straight_on != 0 && choice.heading().is_some_and(is_sloping);
                let ways = Direction::each(if keeps_heading { straight_on } else { here.downhill });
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
                        choice.consider(GraphEdge { cell, direction, toll: cost.into() });
                    }
                }
            },
        );
        path
    }
}
