use super::{navigator::Navigator, route::Route, router::Router};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    model::{Cost, Goal, Place, RouteError},
    nav::{
        grid::CellNumbering,
        rules::{Search, on_graph},
        search::{Cell, Distances, Halt, Searcher, Slope, Sorting},
    },
};

/// A flow field, or Dijkstra map: each tile's distance to one goal. It is Lee's wave with weights, and
/// any number of units can share it.
///
/// It counts cost alone, and no turns. It is a picture of the board when it was made, and later
/// edits do not reach it. A tile that a unit blocked has a distance, so that the unit can leave, but
/// no route passes through it.
#[derive(Clone, Debug)]
#[doc(alias("FlowField", "DijkstraMap", "DistanceField"))]
pub struct Field {
    numberings: Vec<CellNumbering>,
    distances: Distances,
    halt: Halt,
}

impl Field {
    fn place(&self, cell: Cell) -> Place {
        let (numbering, cell) = CellNumbering::find(&self.numberings, cell);
        numbering.place(cell)
    }

    fn slope(&self, tile: Goal) -> Result<(Cell, Slope), RouteError> {
        let place = tile.or_on(self.numberings[0].board);
        let numbering = self
            .numberings
            .iter()
            .find(|numbering| numbering.board == place.board)
            .ok_or(RouteError::CutOff)?;
        let cell = numbering.global(
            numbering
                .topology
                .cell(place.tile.into())
                .ok_or(RouteError::StartOffMap(place.tile))?,
        );
        let unreached =
            if self.halt == Halt::Limit { RouteError::LimitReached } else { RouteError::CutOff };
        Ok((cell, self.distances.slope(cell).ok_or(unreached)?))
    }

    /// What it costs to walk from a tile to the goal.
    ///
    /// A tile that the wave did not reach gives [`RouteError::LimitReached`] if the wave stopped
    /// early, and [`RouteError::CutOff`] if it did not.
    pub fn distance(&self, tile: impl Into<Goal>) -> Result<Cost, RouteError> {
        Ok(self.slope(tile.into())?.1.distance)
    }

    /// The route from a tile down to the goal, with ties broken as by [`Pathfinder::route`]. It fails
    /// as [`Self::distance`] does.
    pub fn route_from(&self, tile: impl Into<Goal>) -> Result<Route, RouteError> {
        let (start, _) = self.slope(tile.into())?;
        let path = self.distances.path(
            start,
            |cell, direction| {
                let (numbering, cell) = CellNumbering::find(&self.numberings, cell);
                numbering.global(
                    numbering.topology.wrap(numbering.topology.link(cell, direction).hop(cell).to),
                )
            },
            |from, direction, goal| {
                CellNumbering::directness(&self.numberings, from, direction, goal)
            },
        );
        Ok(Route::in_one_turn(&path, |cell| self.place(cell)))
    }

    /// The neighbour from which the wave arrived at a tile, which is a step along a cheapest route.
    /// The goal has none, and neither has a tile reached through a portal.
    pub fn reached_from(&self, tile: impl Into<Goal>) -> Option<Place> {
        let (cell, slope) = self.slope(tile.into()).ok()?;
        let (numbering, cell) = CellNumbering::find(&self.numberings, cell);
        let back = -numbering.topology.link(cell, slope.arrival?).offset;
        Some(numbering.place(numbering.topology.shifted(cell, back)?))
    }

    /// Each tile with its distance, row by row. The goal's board comes first.
    pub fn iter(&self) -> impl Iterator<Item = (Place, Cost)> {
        // The order of their cells depends on every portal, explored or not.
        let mut numberings: Vec<_> = self.numberings.iter().collect();
        numberings[1..].sort_by_key(|numbering| numbering.board);
        numberings.into_iter().flat_map(|numbering| {
            let end = numbering.first + numbering.topology.cell_count() as u32;
            let cells = self.distances.iter().skip_while(|(cell, _)| cell.0 < numbering.first);
            let cells = cells.take_while(move |(cell, _)| cell.0 < end);
            cells
                .map(|(cell, distance)| (numbering.place(Cell(cell.0 - numbering.first)), distance))
        })
    }
}

impl Navigator<'_> {
    /// The flow field to the search's tile, as far as the distance of `until`.
    pub fn field(
        self,
        searcher: &mut Searcher,
        search: Search,
        until: Option<Goal>,
    ) -> Result<Field, RouteError> {
        // A search starts at the field's goal, so the two ends trade names.
        let swap_ends = |error| match error {
            RouteError::StartOffMap(tile) => RouteError::GoalOffMap(tile),
            RouteError::GoalOffMap(tile) => RouteError::StartOffMap(tile),
            error => error,
        };
        let field = self.run(searcher, search.with_points(None), |router, searcher| {
            let (goal, until) = (router.origin, until.map(|tile| router.goal(tile)).transpose()?);
            let sorting = if until.is_some() { Sorting::Exact } else { Sorting::Coarse };
            let router = router.with(|it| it.origin = until.unwrap_or(goal));
            router.field(searcher, goal, sorting, |cell| Some(cell) == until)
        });
        field.map_err(swap_ends)
    }
}

impl Router<'_> {
    /// The field of a goal, as far as the first cell that `is_last`.
    pub fn field(
        &self,
        searcher: &mut Searcher,
        goal: Cell,
        sorting: Sorting,
        is_last: impl Fn(Cell) -> bool,
    ) -> Result<Field, RouteError> {
        let router = self.with(|it| it.open_goal = Some(goal));
        router.check_stop(goal).map_err(|_| RouteError::GoalImpassable)?;
        let (distances, halt) =
            on_graph!(&router, |graph| searcher.field(graph, goal, (self.limit, sorting), is_last));
        let known = self.floors.iter().filter(|floor| self.floors.is_known(floor));
        let numberings = known.map(|floor| floor.numbering.clone()).collect();
        Ok(Field { numberings, distances, halt })
    }
}
