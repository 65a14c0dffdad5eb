use std::sync::Arc;

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use smallvec::SmallVec;

use super::{
    step_rule::StepRules,
    unit::{Body, NavUnit},
};
use crate::{
    model::{BoardError, Crossing, Edge, MovementClass, Place, Side, UnitLayer},
    nav::{
        grid::{BoardEdges, EdgeEnd, Floor, Floors, Hold, Holder, NavBoard, NavGrid, Occupancy},
        search::Cell,
        storage::PagedMap,
    },
};

/// Room for the largest board, margin included, and a little more.
const MAX_LINKED_CELLS: usize = 68_000_000;

/// The boards and units of a game. A clone shares all its memory until one of the two is edited.
#[derive(Clone, Default)]
pub struct NavWorld {
    boards: EntityHashMap<NavBoard>,
    /// By their boards, which can be spawned later than they are.
    edges: EntityHashMap<BoardEdges>,
    units: PagedMap<Entity, NavUnit>,
    pub step_rules: StepRules,
    no_class: MovementClass,
}

/// A unit's holds, in the order of their boards and cells.
type Holds = SmallVec<[((Entity, Cell), Holder); 2]>;

impl NavWorld {
    #[inline]
    pub fn board(&self, board: Entity) -> Option<&NavBoard> {
        self.boards.get(&board)
    }

    pub fn board_mut(&mut self, board: Entity) -> Option<&mut NavBoard> {
        self.boards.get_mut(&board)
    }

    /// In no particular order.
    pub fn boards(&self) -> impl Iterator<Item = (Entity, &NavBoard)> {
        self.boards.iter().map(|(&entity, board)| (entity, board))
    }

    pub fn grid(&self, board: Entity) -> Option<&NavGrid> {
        self.board(board)?.grid().ok()
    }

    pub fn add_board(&mut self, board: Entity) {
        self.boards.insert(board, default());
        self.set_grid(board, Err(BoardError::NoSize));
    }

    pub fn remove_board(&mut self, board: Entity) {
        self.boards.remove(&board);
    }

    /// Gives a board other terrain, and puts its units on that.
    pub fn set_grid(&mut self, board: Entity, grid: Result<NavGrid, BoardError>) {
        let units = self.units.clone();
        let Some(it) = self.board_mut(board) else { return };
        it.occupancy =
            grid.as_ref().map(|it| Occupancy::new(&it.topology)).unwrap_or_default().into();
        it.grid = grid.map(Arc::new);
        let is_a_walker = |body: &Body| body.board == Some(board) && body.is_a_walker();
        it.walkers = units.iter().filter(|(_, it)| is_a_walker(&it.body)).count();
        for (unit, it) in units.iter() {
            let mut holds = self.holds(unit, &it.body);
            holds.retain(|((on, _), _)| *on == board);
            self.move_holds(unit, &Holds::new(), &holds);
        }
    }

    #[inline]
    pub fn unit(&self, unit: Entity) -> Option<&NavUnit> {
        self.units.get(unit)
    }

    /// In no particular order.
    pub fn units(&self) -> impl Iterator<Item = (Entity, &NavUnit)> {
        self.units.iter()
    }

    /// Whether a unit stands still whatever its order, even in mid-step.
    pub fn is_frozen(&self, unit: Entity) -> bool {
        self.unit(unit).is_some_and(|NavUnit { body, .. }| {
            let is_frozen = |board| self.board(board).is_some_and(NavBoard::is_frozen);
            body.board.is_some_and(|board| body.mobility.is_disabled || is_frozen(board))
        })
    }

    /// Adds, changes or removes a unit. Says whether it now stands where another is about to land.
    pub fn set_unit(&mut self, unit: Entity, new: Option<NavUnit>) -> bool {
        let bodies = [self.unit(unit), new.as_ref()].map(|it| Some(&it?.body));
        let mut intrudes = false;
        if bodies[0] != bodies[1] {
            let [before, after] =
                bodies.map(|it| it.map(|it| self.holds(unit, it)).unwrap_or_default());
            let walks_on = bodies.map(|it| it.filter(|it| it.is_a_walker())?.board);
            intrudes = bodies[1].is_some_and(|body| self.meets_a_landing(&after, body.layer));
            self.move_holds(unit, &before, &after);
            for (board, change) in walks_on.into_iter().zip([-1, 1]) {
                if let Some(board) = board.and_then(|board| self.board_mut(board)) {
                    board.walkers = board.walkers.saturating_add_signed(change);
                }
            }
        }
        self.units.set(unit, new);
        intrudes
    }

    fn holds(&self, unit: Entity, body: &Body) -> Holds {
        let mut holds = Holds::new();
        body.for_each_hold(unit, |place, holder| {
            if let Some(grid) = self.grid(place.board)
                && let Some(anchor) = grid.cell(place.tile)
            {
                let cells = grid.topology.cells_under(body.footprint, anchor);
                cells.for_each(|cell| holds.push(((place.board, cell), holder)));
            }
        });
        holds.sort_unstable_by_key(|&(at, _)| at);
        holds
    }

    fn meets_a_landing(&self, holds: &Holds, layer: UnitLayer) -> bool {
        holds.iter().filter(|(_, own)| own.hold == Hold::Stands).any(|&((board, cell), own)| {
            let mut others =
                self.board(board).into_iter().flat_map(|it| it.occupancy.holders(cell));
            others.any(|other| {
                other.hold == Hold::Reserves
                    && other.unit != own.unit
                    && self.unit(other.unit).is_some_and(|other| other.body.layer == layer)
            })
        })
    }

    fn move_holds(&mut self, unit: Entity, before: &Holds, after: &Holds) {
        let mut set = |(board, cell), holds: &[(_, Holder)]| {
            if let Some(NavBoard { grid: Ok(grid), occupancy, .. }) = self.board_mut(board) {
                let holders = holds.iter().map(|&(_, holder)| holder);
                Arc::make_mut(occupancy).set_holds((&grid.topology, cell), unit, holders);
            }
        };
        let left =
            before.iter().filter(|(at, _)| after.binary_search_by_key(at, |it| it.0).is_err());
        left.for_each(|&(at, _)| set(at, &[]));
        after.chunk_by(|a, b| a.0 == b.0).for_each(|holds| set(holds[0].0, holds));
    }

    pub fn edges(&self, board: Entity) -> Option<&BoardEdges> {
        self.edges.get(&board)
    }

    pub fn add_edge(&mut self, entity: Entity, edge: Edge, crossing: Crossing) {
        for (here, end) in ends(entity, edge, crossing) {
            self.edges.entry(here.board).or_default().add(here.tile, end);
        }
    }

    pub fn remove_edge(&mut self, entity: Entity, edge: Edge, crossing: Crossing) {
        for (here, end) in ends(entity, edge, crossing) {
            let edges = self.edges.entry(here.board).or_default();
            edges.remove(here.tile, end);
            if edges.is_empty() {
                self.edges.remove(&here.board);
            }
        }
    }

    /// A board, and then those that portals link it to, by way of boards that `is_open`.
    pub fn linked(
        &self,
        home: Entity,
        is_open: impl Fn(&NavBoard) -> bool,
    ) -> SmallVec<[Entity; 4]> {
        let (mut boards, mut next) = (SmallVec::from_elem(home, 1), 0);
        while let Some(&board) = boards.get(next) {
            for &(other, _) in self.edges(board).into_iter().flat_map(|edges| &edges.linked) {
                if !boards.contains(&other) && self.board(other).is_some_and(&is_open) {
                    boards.push(other);
                }
            }
            next += 1;
        }
        boards
    }

    /// A board and those that it is linked to, as a class finds them and a side knows them.
    pub fn floors<'a>(
        &'a self,
        home: Entity,
        class: Option<&'a MovementClass>,
        viewer: Option<Side>,
    ) -> Result<Floors<'a>, BoardError> {
        let floor = |board, first| {
            let data = self.board(board).ok_or(BoardError::NotABoard)?;
            Floor::new(
                (board, first),
                data,
                self.edges(board),
                class.unwrap_or(&self.no_class),
                viewer,
            )
        };
        if self.edges(home).is_none_or(|edges| edges.linked.is_empty()) {
            return floor(home, 0).map(Floors::One);
        }
        let (mut floors, mut cell_count) = (Vec::new(), 0);
        for board in self.linked(home, |board| board.grid.is_ok() && !board.is_loading) {
            cell_count += floors.push_mut(floor(board, cell_count as u32)?).topology.cell_count();
            if cell_count > MAX_LINKED_CELLS {
                return Err(BoardError::TooManyLinked);
            }
        }
        Ok(Floors::linked(floors))
    }
}

fn ends(entity: Entity, Edge { from, to }: Edge, crossing: Crossing) -> [(Place, EdgeEnd); 2] {
    [(from, to, true), (to, from, false)]
        .map(|(here, other, is_first)| (here, EdgeEnd { entity, other, is_first, crossing }))
}
