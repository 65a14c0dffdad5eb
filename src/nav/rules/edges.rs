//! Shows the search the steps that the rules allow.

use super::{
    agent_graph::AgentGraph, crowd::Access, obstacle::Obstacle, price::FloorCell, search::StepKind,
};
use crate::{
    model::{Cost, Crossing},
    nav::{
        grid::{CellFlags, CellNumbering, Floor, Occupants, TerrainGraph},
        search::{Cell, Direction, Flow, Graph, GraphEdge},
        storage::Pages,
    },
};

/// Runs an expression on a unit's graph or, where that is the same and quicker, on its bare terrain.
macro_rules! on_graph {
    ($agent:expr, |$graph:ident| $body:expr) => {{
        let agent: &$crate::nav::rules::AgentGraph = $agent;
        if let Some($graph) = &agent.terrain_graph() {
            $body
        } else {
            let $graph = agent;
            $body
        }
    }};
}
pub(crate) use on_graph;

/// The units on the mover's own board, for a search that has no other rule.
#[derive(Clone, Copy)]
pub struct Obstacles<'a> {
    agent: &'a AgentGraph<'a>,
    flags: Pages<'a, u8>,
    concerns: CellFlags,
}

impl Occupants for Obstacles<'_> {
    #[inline(always)]
    fn concern(&self, cell: Cell) -> bool {
        self.concerns.are_on(self.flags, cell)
    }

    #[inline(always)]
    fn are_near(&self, cell: Cell) -> bool {
        self.concerns != CellFlags::NONE && CellFlags::BESIDE_HELD.are_on(self.flags, cell)
    }

    #[cold]
    fn price(&self, cell: Cell, cost: Cost) -> Option<Cost> {
        self.agent.among_units((&self.agent.floors[0], cell), cost).ok()
    }

    #[cold]
    fn allow_stop(&self, cell: Cell) -> bool {
        self.agent.may_stop(cell)
    }
}

impl<'a> AgentGraph<'a> {
    /// The same graph in a form that is quicker to search, unless a step's price can depend on more
    /// than the tile that it enters.
    #[inline]
    pub fn terrain_graph(&self) -> Option<TerrainGraph<'_, Obstacles<'_>>> {
        let home = &self.floors[0];
        let has_rules = home.edges.is_some()
            || home.fog.is_some()
            || home.charges_tile_left
            || home.topology.wraps()
            || self.starts_in_a_wall()
            || self.reads_cell_data
            || self.heeds_zones
            || self.mover.footprint.is_big()
            || self.step_kind != StepKind::Walking
            || self.step_rules.is_some();
        let concerns = if home.occupancy.is_empty() { CellFlags::NONE } else { self.concerns() };
        let units = Obstacles { agent: self, flags: home.occupancy.flags(), concerns };
        Some(home.cost_grid.as_ref().filter(|_| !has_rules)?.graph(units))
    }

    /// The far end and the cost of each portal that leads out of a cell, or into it.
    pub(super) fn portals(
        &self,
        (floor, cell): FloorCell,
        flow: Flow,
    ) -> impl Iterator<Item = ((&Floor<'a>, Cell), Cost)> {
        floor.portals(cell).iter().filter_map(move |end| {
            let cost = match end.crossing {
                Crossing::Portal(cost) => cost,
                Crossing::OneWayPortal(cost) if end.is_first == (flow == Flow::Outward) => cost,
                _ => return None,
            };
            let floor = self.floor(end.other.board)?;
            let far = floor.grid.cell(end.other.tile).filter(|&far| !floor.is_fogged(far))?;
            Some(((floor, far), cost))
        })
    }

    /// A wave from the goal leaves walls out, except under the mover, who may walk out of one.
    #[inline]
    fn may_come_from(&self, (floor, cell): FloorCell) -> bool {
        floor.terrain(cell).is_some() || floor.global(cell) == self.origin
    }
}

/// With rules, a price can depend on where the step began, so no neighbour is ever skipped.
impl Graph for AgentGraph<'_> {
    fn cell_count(&self) -> usize {
        self.floors.iter().map(|floor| floor.topology.cell_count()).sum()
    }

    fn least_price(&self) -> Cost {
        // This sets the order of a range, which must not tell what unexplored ground costs.
        if self.floors.have_fog() { Cost::ZERO } else { self.cheapest(Cost::UNLIMITED).straight }
    }

    #[inline]
    fn edges(
        &self,
        cell: Cell,
        flow: Flow,
        _: Option<Direction>,
        mut visit: impl FnMut(GraphEdge),
    ) {
        let here @ (floor, cell) = self.find(cell);
        let mut step = |(floor, cell): FloorCell, direction, toll: Result<_, Obstacle>| {
            if let Ok(toll) = toll {
                visit(GraphEdge { cell: floor.global(cell), direction, toll });
            }
        };
        for link in floor.topology.steps(cell) {
            let hop = floor.topology.wrapped(link.hop(cell));
            let toll = match flow {
                Flow::Outward => self.toll(floor, hop),
                Flow::Inward if self.may_come_from((floor, hop.to)) => {
                    self.toll(floor, hop.reversed())
                }
                Flow::Inward => continue,
            };
            step((floor, hop.to), Some(link.direction), toll);
        }
        for (far, cost) in self.portals(here, flow) {
            let toll = match flow {
                Flow::Outward => self.portal_toll(here, far, cost),
                Flow::Inward if self.may_come_from(far) => self.portal_toll(far, here, cost),
                Flow::Inward => continue,
            };
            step(far, None, toll);
        }
    }

    #[inline]
    fn may_stop(&self, cell: Cell) -> bool {
        self.access(self.find(cell)) == Access::Free
    }

    fn directness(&self, from: Cell, direction: Direction, goal: Cell) -> i64 {
        CellNumbering::directness(&self.floors, from, direction, goal)
    }
}
