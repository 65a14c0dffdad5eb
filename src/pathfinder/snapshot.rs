use std::any::TypeId;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use thiserror::Error;

#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::Nav,
    model::{Alliances, Blend, BoardError, Crossing, Edge, MovementPoints, Place, Terrain},
    nav::{
        grid::{CellData, NavBoard, NavGrid},
        queries::Navigator,
        search::{Cell, Searcher, SearcherPool},
        world::{Body, NavUnit, NavWorld, StepRule, UnitRule},
    },
};

/// A copy of every board and unit, from [`Pathfinder::snapshot`]. It answers the same queries under the
/// same rules, on any thread, and can be edited to ask "what if" without touching the game.
///
/// It shares its memory with the game and with its clones. An edit copies only the part that it
/// changes, so an AI can make one for each move that it considers.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// /// Whether a guard on `post` would keep the healer out of danger.
/// fn is_covered(paths: &Pathfinder, guard: Entity, post: Place, healer: Place) -> Result<bool> {
///     let mut what_if = paths.snapshot();
///     what_if.move_unit(guard, post)?;
///     Ok(!what_if.danger_zone(Side(0)).contains(healer))
/// }
/// ```
#[derive(Clone)]
pub struct Snapshot {
    world: NavWorld,
    alliances: Alliances,
    searchers: SearcherPool,
    /// How many entities it has made up, for its own units and edges.
    entities: u32,
}

/// Why a [`Snapshot`] cannot be edited as asked. It is then as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The entity is not a unit of the snapshot.
    #[error("{0} is not a unit of the snapshot")]
    NotAUnit(Entity),
    /// The board cannot be walked on.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// The tile lies outside its board.
    #[error("the tile {},{} is off the map", .0.x, .0.y)]
    OffMap(TilePos),
}

impl Snapshot {
    /// Where a unit stands. One in mid-step is on the tile that it is leaving.
    pub fn place(&self, unit: Entity) -> Option<Place> {
        self.world.unit(unit)?.body.place()
    }

    /// A unit's points, if it has any.
    pub fn points(&self, unit: Entity) -> Option<MovementPoints> {
        self.world.unit(unit)?.points
    }

    pub(crate) fn new(nav: &Nav, alliances: &Alliances) -> Self {
        let (world, searchers) = (NavWorld::clone(nav), nav.searchers.clone());
        Self { world, alliances: alliances.clone(), searchers, entities: 0 }
    }

    pub(crate) fn navigator(&self) -> Navigator<'_> {
        Navigator { world: &self.world, alliances: &self.alliances, tally: None }
    }

    pub(crate) fn search<T>(&self, query: impl FnOnce(Navigator, &mut Searcher) -> T) -> T {
        self.searchers.with(|searcher| query(self.navigator(), searcher))
    }

    /// Puts a unit at rest on a tile, as cancelling its order and inserting [`OnTile`] would. That costs
    /// no points, and the tile need not be free.
    pub fn move_unit(&mut self, unit: Entity, to: Place) -> Result<(), SnapshotError> {
        self.cell(to)?;
        self.edit_unit(unit, |NavUnit { body, .. }| {
            (body.board, body.tile) = (Some(to.board), to.tile);
            (body.reservation, body.fallback, body.is_away) = (None, None, false);
            (body.mobility.has_order, body.mobility.awaits_turn) = (false, false);
        })
    }

    /// Adds a unit with no rules of its own. Give it some with [`Self::insert`].
    ///
    /// The entity means something only to this snapshot and to clones that are made from now on.
    pub fn add_unit(&mut self, at: Place) -> Result<Entity, SnapshotError> {
        self.cell(at)?;
        let (unit, body) =
            (self.new_entity(), Body { board: Some(at.board), tile: at.tile, ..default() });
        self.world.set_unit(unit, Some(NavUnit { body, ..default() }));
        Ok(unit)
    }

    /// Takes a unit away, as despawning it would.
    pub fn remove_unit(&mut self, unit: Entity) -> Result<(), SnapshotError> {
        self.unit(unit)?;
        self.world.set_unit(unit, None);
        Ok(())
    }

    /// Gives a unit a component, such as its [`Side`] or the [`MovementPoints`] that a move leaves.
    pub fn insert<C: UnitRule>(&mut self, unit: Entity, component: C) -> Result<(), SnapshotError> {
        self.write(unit, Some(&component))
    }

    /// Takes a component from a unit, if it has one.
    pub fn remove<C: UnitRule>(&mut self, unit: Entity) -> Result<(), SnapshotError> {
        self.write::<C>(unit, None)
    }

    /// Gives a unit the component that a game's own rule reads, or with `None` takes it away.
    pub fn set_for_rule<R: StepRule>(
        &mut self,
        unit: Entity,
        component: Option<R::Unit>,
    ) -> Result<(), SnapshotError> {
        self.unit(unit)?;
        self.world.step_rules.data::<R>().map(|rule| rule.units.set(unit, component));
        Ok(())
    }

    /// Gives a tile another terrain, in place of that of all its layers. Its road, height, penalty and
    /// fog of war stay.
    pub fn set_terrain(&mut self, place: Place, terrain: Terrain) -> Result<(), SnapshotError> {
        let cell = self.cell(place)?;
        if let Some(NavBoard { grid: Ok(grid), .. }) = self.world.board_mut(place.board) {
            let terrains = [(terrain, Blend::Top)].into();
            NavGrid::set_in_snapshot(grid, cell, &CellData { terrains, ..grid.data(cell).clone() });
        }
        Ok(())
    }

    /// Puts a door, a wall, a ledge or a portal between two tiles, in place of whatever lies between
    /// them. With `None`, nothing does.
    pub fn set_crossing(
        &mut self,
        edge: Edge,
        crossing: impl Into<Option<Crossing>>,
    ) -> Result<(), SnapshotError> {
        self.cell(edge.from).and(self.cell(edge.to))?;
        let lists = self
            .world
            .edges(edge.from.board)
            .into_iter()
            .flat_map(|it| [&it.barriers, &it.portals]);
        let ends = lists.filter_map(|list| list.get(edge.from.tile)).flatten();
        for old in ends.filter(|end| end.other == edge.to).copied().collect::<Vec<_>>() {
            let edge = if old.is_first { edge } else { Edge { from: edge.to, to: edge.from } };
            self.world.remove_edge(old.entity, edge, old.crossing);
        }
        if let Some(crossing) = crossing.into() {
            let entity = self.new_entity();
            self.world.add_edge(entity, edge, crossing);
        }
        Ok(())
    }

    fn write<C: UnitRule>(&mut self, unit: Entity, value: Option<&C>) -> Result<(), SnapshotError> {
        self.edit_unit(unit, |unit| {
            let replaces_points =
                TypeId::of::<C>() == TypeId::of::<MovementPoints>() && unit.points.is_some();
            C::write(unit, value);
            unit.body.mobility.awaits_turn &=
                !(replaces_points && MovementPoints::wake(unit.points));
        })
    }

    fn cell(&self, place: Place) -> Result<Cell, SnapshotError> {
        let grid = self.world.board(place.board).ok_or(BoardError::NotABoard)?.grid()?;
        grid.cell(place.tile).ok_or(SnapshotError::OffMap(place.tile))
    }

    fn unit(&self, unit: Entity) -> Result<&NavUnit, SnapshotError> {
        self.world.unit(unit).ok_or(SnapshotError::NotAUnit(unit))
    }

    fn edit_unit(
        &mut self,
        unit: Entity,
        edit: impl FnOnce(&mut NavUnit),
    ) -> Result<(), SnapshotError> {
        let mut row = self.unit(unit)?.clone();
        edit(&mut row);
        self.world.set_unit(unit, Some(row));
        Ok(())
    }

    /// Bevy numbers entities from the bottom, and keeps the highest as its placeholder.
    fn new_entity(&mut self) -> Entity {
        self.entities = self.entities.wrapping_add(1);
        Entity::from_raw_u32(Entity::PLACEHOLDER.index_u32() - self.entities)
            .unwrap_or(Entity::PLACEHOLDER)
    }
}
