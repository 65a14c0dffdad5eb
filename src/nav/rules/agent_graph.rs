//! The world as one unit finds it.

use std::{cell::RefCell, sync::LazyLock};

use bevy::{platform::collections::HashMap, prelude::*};
use smallvec::SmallVec;

use super::{
    barriers::Doors,
    crowd::{Access, Crowd},
    obstacle::Obstacle,
    search::{Knowledge, Others, Points, Search, Start, StepKind},
};
use crate::{
    model::{
        Alliances, Climbing, Cost, Footprint, MovementClass, MovementPoints, Place, RouteError,
        Side,
    },
    nav::{
        grid::{CellFlags, CellNumbering, Floor, Floors, LandmarkIndex},
        search::{Budget, Cell, Cheapest, Flow, Graph, GridHeuristic, Toll},
        world::{Body, NavUnit, NavWorld, StepRules},
    },
};

/// What about a unit decides what the ground costs it, besides its class.
#[derive(Clone, Copy)]
pub struct Mover {
    pub footprint: Footprint,
    pub climbing: Option<Climbing>,
    pub uses_roads: bool,
    pub opens_doors: bool,
}

/// The graph that one unit moves on: its boards, priced by its own rules, among the other units.
#[derive(Clone)]
pub struct AgentGraph<'a> {
    pub floors: Floors<'a>,
    pub mover: Mover,
    pub crowd: Crowd<'a>,
    /// The game's own rules, if any holds on these floors.
    pub step_rules: Option<&'a StepRules>,
    pub budget: Option<Budget>,
    pub origin: Cell,
    /// A cell that can be entered whoever holds it.
    pub open_goal: Option<Cell>,
    pub step_kind: StepKind,
    pub has_walking_enemies: bool,
    /// No unit here is hidden, big, provisional or in another layer.
    pub has_only_plain_units: bool,
    pub(super) heeds_zones: bool,
    /// Whether roads or heights matter.
    pub(super) reads_cell_data: bool,
    pub(super) room_cache: RoomCache,
}

/// Which idle units have room to make way. A search asks about a tile from each side.
#[derive(Default)]
pub(super) struct RoomCache(pub RefCell<HashMap<(Entity, Cell), bool>>);

/// A copy of a graph has other options, and so can get other answers.
impl Clone for RoomCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A step that the rules allow.
pub struct ValidStep {
    pub toll: Toll,
    /// Its direction on the lattice. A portal has none.
    pub offset: Option<IVec2>,
    pub doors: Doors,
}

impl<'a> AgentGraph<'a> {
    #[inline]
    pub fn new(
        world: &'a NavWorld,
        alliances: &'a Alliances,
        search: &Search<'a>,
    ) -> Result<Self, RouteError> {
        static NOBODY: LazyLock<NavUnit> = LazyLock::new(NavUnit::default);
        let unit = search
            .unit
            .map_or(Some(&*NOBODY), |unit| world.unit(unit))
            .ok_or(RouteError::NotAUnit)?;
        let (class, &Body { side, layer, footprint, .. }) = (unit.class.as_ref(), &unit.body);
        let standing = match search.start {
            Start::NextOrder => unit.body.start(),
            Start::Landing => unit.body.landing(),
        };
        let board = search.board.or(standing.map(|it| it.board)).ok_or(RouteError::NoBoard)?;
        let tile = search.tile.or(standing.map(|it| it.tile)).ok_or(RouteError::NoBoard)?;
        let viewer = match search.knowledge {
            Knowledge::Own => side,
            Knowledge::Of(viewer) => Some(viewer),
            Knowledge::Everything => None,
        };
        let points = match search.points {
            Points::Held => unit.points,
            Points::Refilled => unit.points.map(MovementPoints::refilled),
            Points::Given(points) => points,
        };
        let floors = world.floors(board, class, viewer)?;
        if let Some(name) = class.and_then(MovementClass::unknown_name) {
            return Err(RouteError::UnknownClass(name));
        } else if !footprint.is_valid() || footprint.is_big() && floors[0].topology.shape().is_hex()
        {
            return Err(RouteError::BadFootprint);
        } else if points.is_some_and(|it| it.full().max(it.left()) > MovementPoints::MAX) {
            return Err(RouteError::TooManyPoints);
        }
        let (uses_roads, climbing) = (class.is_none_or(MovementClass::uses_roads), unit.climbing);
        let holds = || floors.iter().map(|floor| &floor.occupancy.counts);
        let is_an_enemy = |other| alliances.are_enemies(side, Some(Side(other)));
        Ok(Self {
            origin: floors[0].grid.cell(tile).ok_or(RouteError::StartOffMap(tile))?,
            reads_cell_data: floors.iter().map(|floor| &floor.grid.palette).any(|palette| {
                uses_roads && palette.roads.least().is_some()
                    || climbing.is_some() && palette.heights.least().is_some()
            }),
            heeds_zones: side.is_some()
                && !unit.ignores_zones
                && matches!(search.others, Others::Seen | Others::Present | Others::Following)
                && holds().any(|it| it.zones > 0),
            has_walking_enemies: holds().any(|it| it.walking_sides.values().any(is_an_enemy)),
            has_only_plain_units: holds().all(|it| it.not_plain == 0),
            step_rules: Some(&world.step_rules)
                .filter(|rules| floors.iter().any(|it| rules.hold_on(it.board))),
            floors,
            mover: Mover { footprint, climbing, uses_roads, opens_doors: search.opens_doors },
            crowd: Crowd {
                world,
                alliances,
                mover: search.unit,
                side,
                layer,
                passes_allies: unit.passes_allies && search.others != Others::Yielding,
                viewer,
                others: search.others,
                turn: search.turn,
                ignored: search.ignored,
            },
            budget: points.map(Budget::from),
            open_goal: None,
            step_kind: search.step_kind,
            room_cache: default(),
        })
    }

    /// The cells whose units can matter.
    #[inline(always)]
    pub fn concerns(&self) -> CellFlags {
        match self.crowd.others {
            Others::Ignored => CellFlags::NONE,
            Others::Seen if !self.has_walking_enemies => CellFlags::HELD_FOR_LONG,
            _ => CellFlags::HELD,
        }
    }

    fn least_custom_price(&self) -> Cost {
        self.step_rules.map_or(Cost::UNLIMITED, |rules| rules.least_price(self.floors[0].board))
    }

    #[inline]
    pub fn find(&self, cell: Cell) -> (&Floor<'a>, Cell) {
        CellNumbering::find(&self.floors, cell)
    }

    #[inline]
    pub fn place(&self, cell: Cell) -> Place {
        let (floor, cell) = self.find(cell);
        floor.place(cell)
    }

    pub fn floor(&self, board: Entity) -> Option<&Floor<'a>> {
        self.floors.iter().find(|floor| floor.board == board)
    }

    pub fn cell(&self, place: Place) -> Option<Cell> {
        let floor = self.floor(place.board)?;
        Some(floor.global(floor.grid.cell(place.tile)?))
    }

    /// A `TerrainGraph` has no way out of a wall.
    pub fn starts_in_a_wall(&self) -> bool {
        let (floor, cell) = self.find(self.origin);
        floor.true_terrain(cell).is_none()
    }

    pub fn has_penalties(&self) -> bool {
        self.floors.iter().any(|floor| floor.grid.palette.penalties.least().is_some())
    }

    /// The grid distance to `target` as a heuristic, with no step counted as more than `cap`.
    pub fn heuristic(&self, target: Cell, cap: Cost) -> GridHeuristic<'_> {
        GridHeuristic::new(&self.floors[0].topology, target, self.cheapest(cap))
    }

    pub(super) fn cheapest(&self, cap: Cost) -> Cheapest {
        let home = &self.floors[0];
        let road = home.grid.palette.roads.least().filter(|_| self.mover.uses_roads);
        let fog = home.fog.and_then(|(_, unknown)| unknown);
        let straight =
            [home.costs().least(), road, fog].into_iter().flatten().min().unwrap_or_default();
        let cap =
            if self.has_shortcuts() { Cost::ZERO } else { cap.min(self.least_custom_price()) };
        Cheapest {
            straight: straight.min(cap),
            diagonal: home.grid.diagonal_rule.price(straight).min(cap),
        }
    }

    /// Whether some ground is cheaper than the rest.
    pub fn has_roads(&self) -> bool {
        self.cheapest_off_road().straight > self.cheapest(Cost::UNLIMITED).straight
    }

    /// The cheapest steps, were the best ground no better than the next best, or than half as good.
    pub fn cheapest_off_road(&self) -> Cheapest {
        let (home, least) = (&self.floors[0], self.cheapest(Cost::UNLIMITED).straight);
        let next = home.costs().values().find(|&cost| cost > least);
        let straight = next.map_or(least, |next| next.min(least + least));
        Cheapest { straight, diagonal: home.grid.diagonal_rule.price(straight) }
    }

    /// The home floor's index, unless some rule here can make a step cheaper than its bare terrain.
    pub fn index(&self) -> Option<&LandmarkIndex> {
        let home = &self.floors[0];
        let discounts = self.has_shortcuts()
            || home.fog.is_some()
            || home.charges_tile_left
            || self.mover.footprint.is_big()
            || self.mover.uses_roads && home.grid.palette.roads.least().is_some()
            || self.least_custom_price() != Cost::UNLIMITED;
        Some(&home.cost_grid.as_ref().filter(|_| !discounts)?.index)
    }

    /// A portal or a seam can make any two tiles neighbours.
    pub fn has_shortcuts(&self) -> bool {
        self.floors[0].topology.wraps() || matches!(self.floors, Floors::Linked(_))
    }

    /// Says what keeps the mover from stopping on a cell, if anything does.
    pub fn check_stop(&self, cell: Cell) -> Result<(), Obstacle> {
        self.check_ground(self.find(cell))?;
        match self.access(self.find(cell)) {
            Access::Free => Ok(()),
            Access::Ally(unit) | Access::Blocked(unit) => Err(Obstacle::Unit(unit)),
        }
    }

    /// The cheapest way to go from one cell to another in a single step.
    pub fn step(&self, from: Cell, to: Cell) -> Result<ValidStep, Obstacle> {
        let jump = |toll| ValidStep { toll, offset: None, doors: Doors::new() };
        if self.step_kind == StepKind::Teleporting {
            return self.check_stop(to).map(|()| jump(Toll::default()));
        }

        let here @ (floor, cell) = self.find(from);
        let mut best: Option<Result<ValidStep, _>> = None;
        let expense = |way: &Result<ValidStep, _>| {
            way.as_ref().map_or((true, Cost::UNLIMITED), |way| (way.toll.ends_turn, way.toll.cost))
        };
        let mut consider = |way| {
            if best.as_ref().is_none_or(|best| expense(&way) < expense(best)) {
                best = Some(way);
            }
        };
        for link in floor.topology.steps(cell) {
            let hop = floor.topology.wrapped(link.hop(cell));
            if floor.global(hop.to) == to {
                consider(self.toll(floor, hop).and_then(|toll| {
                    let doors = floor.doors(hop, self.mover.footprint)?;
                    Ok(ValidStep { toll, offset: Some(link.offset), doors })
                }));
            }
        }
        for (far, cost) in self.portals(here, Flow::Outward) {
            if far.0.global(far.1) == to {
                consider(self.portal_toll(here, far, cost).map(jump));
            }
        }
        let step = best.unwrap_or(Err(Obstacle::Distance))?;
        Ok(if self.step_kind == StepKind::Shoved {
            ValidStep { toll: default(), ..step }
        } else {
            step
        })
    }

    /// The cells that are one step from a cell.
    pub fn exits(&self, cell: Cell) -> SmallVec<[Cell; 8]> {
        let mut exits = SmallVec::new();
        self.edges(cell, Flow::Outward, None, |edge| exits.push(edge.cell));
        exits
    }

    /// The cells under the mover when it stands on one, with their floor.
    pub fn covered(&self, cell: Cell) -> (&Floor<'_>, impl Iterator<Item = Cell>) {
        let site = self.find(cell);
        (site.0, self.under(site))
    }
}
