//! Shows the search the steps that the rules allow.

use super::{
    Sheet, Walker,
    crowd::Access,
    price::{Site, View},
};
use crate::{
    board::Crossing,
    search::{Cell, Cost, Direction, Edge, Flow, Ground},
};

/// Runs an expression on the quickest [`Walker`] that is right for a scene.
macro_rules! on_ground {
    ($scene:expr, |$ground:ident| $body:expr) => {
        if $scene.has_rules() {
            let $ground = &$crate::rules::Walker::<true>::new($scene);
            $body
        } else {
            let $ground = &$crate::rules::Walker::<false>::new($scene);
            $body
        }
    };
}
pub(crate) use on_ground;

impl<'a, const RULES: bool> Walker<'a, RULES> {
    /// The far end and the cost of each portal that leads out of a cell, or into it.
    pub fn portals(
        &self,
        (view, cell): Site<'a>,
        flow: Flow,
    ) -> impl Iterator<Item = (Site<'a>, Cost)> {
        view.floor.portals(cell).iter().filter_map(move |end| {
            let cost = match end.crossing {
                Crossing::Portal(cost) => cost,
                Crossing::OneWayPortal(cost) if end.is_first == (flow == Flow::Outward) => cost,
                _ => return None,
            };
            let floor = self.scene.floors.iter().find(|floor| floor.board == end.other.board)?;
            let far = floor.grid.cell(end.other.tile).filter(|&far| !floor.is_fogged(far))?;
            Some(((View::from(floor), far), cost))
        })
    }

    /// A wave from the goal leaves walls out, except under the walker, who may walk out of one.
    #[inline(always)]
    fn may_come_from(&self, (view, cell): Site<'a>) -> bool {
        self.terrain(view, cell).is_some() || view.floor.global(cell) == self.scene.origin
    }
}

impl<const RULES: bool> Ground for Walker<'_, RULES> {
    fn cell_count(&self) -> usize {
        self.scene.cell_count()
    }

    #[inline(always)]
    fn edges(
        &self,
        cell: Cell,
        flow: Flow,
        arrival: Option<Direction>,
        mut visit: impl FnMut(Edge),
    ) {
        let here @ (view, cell) = self.site(cell);
        // With rules, a price can depend on where the step began, so no neighbour can be skipped.
        for link in view.topology.ahead(cell, arrival.filter(|_| !RULES)) {
            let mut hop = link.hop(cell);
            if RULES && view.topology.wraps() {
                hop = hop.map(|cell| view.topology.wrap(cell));
            }
            let toll = match flow {
                Flow::Outward => self.toll(view, hop),
                Flow::Inward if self.may_come_from((view, hop.to)) => {
                    self.toll(view, hop.reversed())
                }
                Flow::Inward => continue,
            };
            if let Ok(toll) = toll {
                let cell = if RULES { view.floor.global(hop.to) } else { hop.to };
                visit(Edge { cell, direction: Some(link.direction), toll });
            }
        }
        if !RULES || view.floor.edges.is_none() {
            return;
        }
        for (far, cost) in self.portals(here, flow) {
            let toll = match flow {
                Flow::Outward => self.portal_toll(here, far, cost),
                Flow::Inward if self.may_come_from(far) => self.portal_toll(far, here, cost),
                Flow::Inward => continue,
            };
            if let Ok(toll) = toll {
                visit(Edge { cell: far.0.floor.global(far.1), direction: None, toll });
            }
        }
    }

    #[inline(always)]
    fn may_stop(&self, cell: Cell) -> bool {
        self.access(self.site(cell)) == Access::Free
    }

    fn directness(&self, from: Cell, direction: Direction, goal: Cell) -> i64 {
        Sheet::directness(&self.scene.floors, from, direction, goal)
    }
}
