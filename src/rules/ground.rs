//! Shows the search the steps that the rules allow.

use super::{Floor, Obstacle, Scene, Sheet, crowd::Access, price::Site};
use crate::{
    board::{Crossing, Heed, Occupants},
    search::{Cell, Cost, Direction, Edge, Flow, Ground},
};

/// Runs an expression on a scene or, where that is the same and quicker, on its bare terrain.
macro_rules! on_ground {
    ($scene:expr, |$ground:ident| $body:expr) => {{
        let scene: &$crate::rules::Scene = $scene;
        if scene.has_rules() {
            let $ground = scene;
            $body
        } else {
            let $ground = &scene.floors[0].profile.bare(scene);
            $body
        }
    }};
}
pub(crate) use on_ground;

impl Occupants for &Scene<'_> {
    fn heed(&self) -> Heed {
        Scene::heed(self)
    }

    #[cold]
    fn price(&self, cell: Cell, cost: Cost) -> Option<Cost> {
        self.among_units((&self.floors[0], cell), cost).ok()
    }

    #[cold]
    fn allow_stop(&self, cell: Cell) -> bool {
        self.may_stop(cell)
    }
}

impl<'a> Scene<'a> {
    /// The far end and the cost of each portal that leads out of a cell, or into it.
    pub(super) fn portals(
        &self,
        (floor, cell): Site,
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
    fn may_come_from(&self, (floor, cell): Site) -> bool {
        floor.terrain(cell).is_some() || floor.global(cell) == self.origin
    }
}

/// With rules, a price can depend on where the step began, so no neighbour is ever skipped.
impl Ground for Scene<'_> {
    fn cell_count(&self) -> usize {
        self.floors.iter().map(|floor| floor.topology.cell_count()).sum()
    }

    fn least_price(&self) -> Cost {
        // This sets the order of a range, which must not tell what unexplored ground costs.
        if self.floors.have_fog() { Cost::ZERO } else { self.cheapest(Cost::UNLIMITED).straight }
    }

    #[inline]
    fn edges(&self, cell: Cell, flow: Flow, _: Option<Direction>, mut visit: impl FnMut(Edge)) {
        let here @ (floor, cell) = self.find(cell);
        let mut step = |(floor, cell): Site, direction, toll: Result<_, Obstacle>| {
            if let Ok(toll) = toll {
                visit(Edge { cell: floor.global(cell), direction, toll });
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
        Sheet::directness(&self.floors, from, direction, goal)
    }
}
