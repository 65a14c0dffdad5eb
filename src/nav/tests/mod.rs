//! Tests on plain data, with no app.

mod pibt;
mod storage;
mod world;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::{
    grid::{CellData, DiagonalRule, NavGrid},
    queries::{Navigator, Route},
    rules::Search,
    search::{Searcher, Shape, Topology},
    world::{Body, NavUnit, NavWorld},
};
use crate::model::{Alliances, Cost, Place, RouteError, Terrain};

const BOARD: Entity = Entity::from_raw_u32(0).unwrap();

/// A board of squares, in which each small letter is a unit.
struct Fixture {
    world: NavWorld,
    alliances: Alliances,
    marks: Vec<(char, Place)>,
}

fn unit(mark: char) -> Entity {
    Entity::from_raw_u32(mark.into()).unwrap()
}

impl Fixture {
    /// Rows have ` / ` between them. A digit is a cost and `#` is a wall.
    fn new(map: &str) -> Self {
        let rows: Vec<_> = map.rsplit(" / ").collect();
        let size = uvec2(rows[0].len() as u32, rows.len() as u32);
        let diagonals = DiagonalRule { multiplier: Cost::new(1), walls_allowed: 0 };
        let topology = Topology::new(Shape::Square, size, false, BVec2::FALSE);
        let (mut grid, mut marks) =
            (NavGrid::new(topology, diagonals, &CellData::empty(None)), Vec::new());
        for (index, symbol) in (0..).zip(rows.concat().chars()).filter(|it| it.1 != '#') {
            let tile = TilePos::new(index % size.x, index / size.x);
            let terrain = Terrain::new(symbol.to_digit(10).unwrap_or(1) as u16);
            grid.set_data(grid.cell(tile).unwrap(), &CellData::empty(Some(terrain)));
            marks.push((symbol, Place::new(BOARD, tile)));
        }
        let mut world = NavWorld::default();
        world.add_board(BOARD);
        world.set_grid(BOARD, Ok(grid));
        for &(mark, place) in marks.iter().filter(|it| it.0.is_lowercase()) {
            let body = Body { board: Some(BOARD), tile: place.tile, ..default() };
            world.set_unit(unit(mark), Some(NavUnit { body, ..default() }));
        }
        Self { world, alliances: default(), marks }
    }

    fn at(&self, mark: char) -> Place {
        self.marks.iter().find(|it| it.0 == mark).unwrap().1
    }

    fn edit(&mut self, mark: char, edit: impl FnOnce(&mut NavUnit)) {
        let mut row = self.world.unit(unit(mark)).unwrap().clone();
        edit(&mut row);
        self.world.set_unit(unit(mark), Some(row));
    }

    fn nav(&self) -> Navigator<'_> {
        Navigator { world: &self.world, alliances: &self.alliances, tally: None }
    }

    fn route(&self, mover: char, goal: char) -> Result<Route, RouteError> {
        let router = self.nav().router(Search::unit(unit(mover)))?;
        router.route_to(&mut Searcher::default(), self.at(goal).into())
    }

    fn cost(&self, mover: char, goal: char) -> Result<f64, RouteError> {
        Ok(self.route(mover, goal)?.cost().as_f64())
    }
}
