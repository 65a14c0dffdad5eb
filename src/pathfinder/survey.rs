//! Reads the world into what the search needs.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use super::{Goal, RouteError, Search, search::Subject};
use crate::{
    board::{BoardError, Diagonals, Mirror, Place},
    rules::{Others, Walker},
    search::{Cell, Cost, Ground},
    unit::Footing,
};

#[derive(SystemParam)]
pub struct Survey<'w, 's> {
    boards: Query<'w, 's, (Ref<'static, Mirror>, Option<&'static Diagonals>)>,
    units: Query<'w, 's, Footing>,
}

/// A board, made ready for one search.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub board: Entity,
    pub mirror: &'a Mirror,
    pub walker: Walker<'a>,
    pub origin: Cell,
    unit: Option<Entity>,
}

impl Survey<'_, '_> {
    pub fn scene(&self, search: Search) -> Result<Scene<'_>, RouteError> {
        let (unit, origin) = match search.subject {
            Subject::Nobody(place) => (None, place),
            Subject::Unit(unit, from) => {
                let footing = self.units.get(unit).map_err(|_| RouteError::NotAUnit)?;
                let place = footing.origin().ok_or(RouteError::NoBoard)?;
                (Some((unit, footing)), Place::new(place.board, from.unwrap_or(place.tile)))
            }
        };
        let (mirror, diagonals) =
            self.boards.get(origin.board).map_err(|_| BoardError::NotABoard)?;
        let mirror = mirror.into_inner();
        let mut walker = Walker::new(mirror.grid()?, diagonals.copied().unwrap_or_default());
        walker.others = search.others;
        if let Some((unit, footing)) = &unit {
            let alone_on = footing.held().filter(|&tile| mirror.holders(tile) == [*unit]);
            for (exempt, tile) in walker.exempt.iter_mut().zip(alone_on) {
                *exempt = mirror.cell(tile);
            }
        }
        Ok(Scene {
            board: origin.board,
            mirror,
            walker,
            origin: mirror.cell(origin.tile).ok_or(RouteError::StartOffMap(origin.tile))?,
            unit: unit.map(|(unit, _)| unit),
        })
    }

    pub fn holders(&self, place: Place) -> &[Entity] {
        let board = self.boards.get(place.board);
        board.map_or(&[], |(mirror, _)| mirror.into_inner().holders(place.tile))
    }

    pub fn is_changed(&self) -> bool {
        self.boards.iter().any(|(mirror, _)| mirror.is_changed())
    }
}

impl Scene<'_> {
    pub fn start(&self, tile: TilePos) -> Result<Cell, RouteError> {
        self.mirror.cell(tile).ok_or(RouteError::StartOffMap(tile))
    }

    pub fn goal(&self, goal: Goal) -> Result<Cell, RouteError> {
        if goal.board.is_some_and(|board| board != self.board) {
            return Err(RouteError::CutOff);
        }
        self.mirror.cell(goal.tile).ok_or(RouteError::GoalOffMap(goal.tile))
    }

    /// Says what keeps the walker off a cell, if anything does.
    pub fn check_free(&self, cell: Cell) -> Result<(), RouteError> {
        if self.walker.entry(cell).is_some() {
            return Ok(());
        }
        let holders = self.mirror.holders(self.walker.topology().tile(cell).into());
        match holders.iter().find(|&&holder| Some(holder) != self.unit) {
            Some(&holder) if self.walker.is_open(cell) => Err(RouteError::Blocked(holder)),
            _ => Err(RouteError::GoalImpassable),
        }
    }

    /// Whether other units can be why a search failed.
    pub fn has_blockers(&self) -> bool {
        self.walker.others == Others::Block
            && self.mirror.held_tiles() > self.walker.exempt.iter().flatten().count()
    }

    /// The price of one step, unless it is forbidden or the tiles are not neighbours.
    pub fn price(&self, from: TilePos, to: TilePos) -> Option<Cost> {
        let hop = self.walker.topology().hop(self.mirror.cell(from)?, self.mirror.cell(to)?)?;
        self.walker.price(hop)
    }
}
