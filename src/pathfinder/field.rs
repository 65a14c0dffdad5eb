use super::{Goal, Outlook, Pathfinder, Route, RouteError, Search};
use crate::{
    board::Place,
    rules::{Sheet, on_ground},
    search::{Cell, Cost, Distances, Halt, Searcher, Slope, Sorting},
};

/// Each tile's distance to one goal: Lee's wave, with weights. Any number of units can share it.
///
/// It counts cost alone, and no turns. It is a picture of the board when it was made, and later
/// edits do not reach it. A tile that a unit blocked has a distance, so that the unit can leave, but
/// no route passes through it.
#[derive(Clone, Debug)]
pub struct Field {
    sheets: Vec<Sheet>,
    distances: Distances,
    halt: Halt,
}

impl Field {
    fn place(&self, cell: Cell) -> Place {
        let (sheet, cell) = Sheet::find(&self.sheets, cell);
        sheet.place(cell)
    }

    fn slope(&self, tile: Goal) -> Result<(Cell, Slope), RouteError> {
        let place = tile.or_on(self.sheets[0].board);
        let sheet = self
            .sheets
            .iter()
            .find(|sheet| sheet.board == place.board)
            .ok_or(RouteError::CutOff)?;
        let cell = sheet.global(
            sheet.topology.cell(place.tile.into()).ok_or(RouteError::StartOffMap(place.tile))?,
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
        let trail = self.distances.trail(
            start,
            |cell, direction| {
                let (sheet, cell) = Sheet::find(&self.sheets, cell);
                sheet.global(sheet.topology.wrap(sheet.topology.link(cell, direction).hop(cell).to))
            },
            |from, direction, goal| Sheet::directness(&self.sheets, from, direction, goal),
        );
        Ok(Route::in_one_turn(&trail, |cell| self.place(cell)))
    }

    /// The neighbour from which the wave arrived at a tile, which is a step along a cheapest route.
    /// The goal has none, and neither has a tile reached through a portal.
    pub fn reached_from(&self, tile: impl Into<Goal>) -> Option<Place> {
        let (cell, slope) = self.slope(tile.into()).ok()?;
        let (sheet, cell) = Sheet::find(&self.sheets, cell);
        let back = -sheet.topology.link(cell, slope.arrival?).offset;
        Some(sheet.place(sheet.topology.shifted(cell, back)?))
    }

    /// Each tile with its distance, row by row. The goal's board comes first.
    pub fn iter(&self) -> impl Iterator<Item = (Place, Cost)> {
        // The order of their cells depends on every portal, explored or not.
        let mut sheets: Vec<_> = self.sheets.iter().collect();
        sheets[1..].sort_by_key(|sheet| sheet.board);
        sheets.into_iter().flat_map(|sheet| {
            let end = sheet.first + sheet.topology.cell_count() as u32;
            let cells = self.distances.iter().skip_while(|(cell, _)| cell.0 < sheet.first);
            let cells = cells.take_while(move |(cell, _)| cell.0 < end);
            cells.map(|(cell, distance)| (sheet.place(Cell(cell.0 - sheet.first)), distance))
        })
    }
}

impl Pathfinder<'_, '_> {
    /// The distance from every tile *to* the search's tile, within its limit.
    ///
    /// A unit on that tile does not block it, so `paths.field(hero)` leads to the hero.
    pub fn field<'a>(&mut self, search: impl Into<Search<'a>>) -> Result<Field, RouteError> {
        self.spread_field(search.into(), None)
    }

    /// Like [`Self::field`], but stops at the distance of `tile`.
    pub fn field_until<'a>(
        &mut self,
        search: impl Into<Search<'a>>,
        tile: impl Into<Goal>,
    ) -> Result<Field, RouteError> {
        self.spread_field(search.into(), Some(tile.into()))
    }

    fn spread_field(&mut self, search: Search, until: Option<Goal>) -> Result<Field, RouteError> {
        // A search starts at the field's goal, so the two ends trade names.
        let swap_ends = |error| match error {
            RouteError::StartOffMap(tile) => RouteError::GoalOffMap(tile),
            RouteError::GoalOffMap(tile) => RouteError::StartOffMap(tile),
            error => error,
        };
        self.run(search.with_points(None), |outlook, searcher| {
            let goal = outlook.origin;
            let until = until.map(|tile| outlook.goal(tile)).transpose()?;
            outlook.origin = until.unwrap_or(goal);
            let sorting = if until.is_some() { Sorting::Exact } else { Sorting::Rough };
            outlook.field(searcher, goal, sorting, |_, cell| Some(cell) == until)
        })
        .map_err(swap_ends)
    }
}

impl Outlook<'_> {
    /// The field of a goal, as far as the first cell that `is_last`.
    pub fn field(
        &mut self,
        searcher: &mut Searcher,
        goal: Cell,
        sorting: Sorting,
        is_last: impl Fn(&Self, Cell) -> bool,
    ) -> Result<Field, RouteError> {
        self.open_goal = Some(goal);
        self.check_stop(goal).map_err(|_| RouteError::GoalImpassable)?;
        let (distances, halt) = on_ground!(&self.scene, |ground| {
            searcher.field(ground, goal, (self.limit, sorting), |cell| is_last(self, cell))
        });
        let known = self.floors.iter().filter(|floor| self.floors.is_known(floor));
        let sheets = known.map(|floor| floor.sheet.clone()).collect();
        Ok(Field { sheets, distances, halt })
    }
}
