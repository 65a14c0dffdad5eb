//! Worked cases for each rule. A lone number is a column of the top row.

mod big_units;
mod budgets;
mod costs;
mod custom;
mod edges;
mod fog;
mod moves;
mod passing;
mod penalties;
mod queries;
mod units;

use crate::game::*;

const OURS: Side = Side(0);
const THEIRS: Side = Side(1);

/// A map with our unit on `S`, allies on `A`, enemies on `E` and hidden enemies on `H`.
#[derive(Deref, DerefMut)]
struct Case {
    #[deref]
    game: Game,
    unit: Entity,
    enemies: Vec<Entity>,
}

impl Case {
    /// For a unit that walks for free.
    fn free(map: &str) -> Self {
        let mut game = Game::new(map);
        let start = game.marked('S').next().unwrap_or(game.at(0, 0));
        let unit = game.unit_at(start);
        game.insert(unit, (OURS, PassesAllies));
        for tile in game.marked('A') {
            game.spawn((UnitOf(game.board), OnTile(tile), OURS));
        }
        let enemies = game.marked('E').chain(game.marked('H'));
        let enemies: Vec<_> =
            enemies.map(|tile| game.spawn((UnitOf(game.board), OnTile(tile), THEIRS))).collect();
        for &hidden in &enemies[game.marked('E').count()..] {
            game.insert(hidden, Hidden::default());
        }
        Self { game, unit, enemies }
    }

    fn new(map: &str, points: u32) -> Self {
        Self::free(map).with(MovementPoints::new(points))
    }

    fn with(mut self, rules: impl Bundle) -> Self {
        self.game.insert(self.unit, rules);
        self
    }

    fn with_enemies(mut self, rules: impl Bundle + Clone) -> Self {
        self.enemies.iter().for_each(|&enemy| self.game.insert(enemy, rules.clone()));
        self
    }

    fn column(&self, x: u32) -> TilePos {
        self.at(x, 0)
    }

    /// `G`, or else the last column.
    fn goal(&self) -> TilePos {
        self.marked('G').next().unwrap_or(self.column(self.size.x - 1))
    }

    fn route(&mut self) -> Result<Route, RouteError> {
        let (unit, goal) = (self.unit, self.goal());
        self.ask(|paths| paths.route(unit, goal))
    }

    fn price(&mut self) -> Result<f64, RouteError> {
        Ok(self.route()?.cost().as_f64())
    }

    fn between(&mut self, from: u32, to: u32) -> Result<f64, RouteError> {
        let (search, goal) = (Search::unit(self.unit).at(self.column(from)), self.column(to));
        Ok(self.ask(|paths| paths.route(search, goal))?.cost().as_f64())
    }

    /// The columns of the range.
    fn range(&mut self) -> Vec<u32> {
        let unit = self.unit;
        columns(self.ask(|paths| paths.range(unit)).unwrap().iter().map(|(place, _)| place))
    }

    fn order(&self) -> MoveTo {
        MoveTo::new(self.unit, self.goal())
    }

    /// Carries out the order, and gives its outcome, the unit's column and its points.
    fn go(&mut self, order: MoveTo) -> (MoveOutcome, u32, f64) {
        let outcome = self.carry_out(order);
        let (column, points) = self.state();
        (outcome, column, points)
    }

    fn state(&self) -> (u32, f64) {
        (self.tile_of(self.unit).x, self.points(self.unit).as_f64())
    }

    /// Checks the preview's turn ends and points, and that the walk bears them out.
    #[track_caller]
    fn stops_at(mut self, stops: &[(u32, u32)], left: u32) {
        let stops: Vec<_> = stops.iter().map(|&(x, y)| self.at(x, y)).collect();
        let route = self.route().unwrap();
        assert_eq!(route.stops().map(|stop| stop.tile).collect::<Vec<_>>(), stops);
        assert_eq!(
            (route.turns() as usize, route.points_left()),
            (stops.len(), Some(Cost::new(left)))
        );
        let order = self.order();
        assert_eq!(self.march(order), stops);
        assert_eq!(
            (self.points(self.unit), self.outcomes(self.unit)),
            (Cost::new(left), vec![MoveOutcome::Arrived])
        );
    }

    #[track_caller]
    fn stops(self, columns: &[u32], left: u32) {
        self.stops_at(&columns.iter().map(|&x| (x, 0)).collect::<Vec<_>>(), left);
    }

    fn edge(&mut self, from: (u32, u32), to: (u32, u32), crossing: Crossing) -> Entity {
        let edge = Edge::on(self.board, self.at(from.0, from.1), self.at(to.0, to.1));
        self.spawn((edge, crossing))
    }

    fn paint_columns(
        &mut self,
        columns: impl IntoIterator<Item = u32>,
        components: impl Bundle + Clone,
    ) {
        columns.into_iter().for_each(|x| self.game.paint(self.column(x), components.clone()));
    }
}

fn columns(places: impl IntoIterator<Item = Place>) -> Vec<u32> {
    let mut columns: Vec<_> = places.into_iter().map(|place| place.tile.x).collect();
    columns.sort_unstable();
    columns
}
