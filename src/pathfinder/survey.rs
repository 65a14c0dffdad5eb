//! Reads the world into what the search needs.

use bevy::{
    ecs::{entity_disabling::Disabled, query::QueryData, system::SystemParam},
    platform::time::Instant,
    prelude::*,
};

use super::{
    Blame, Goal, RouteError, Search,
    diagnostics::Tally,
    search::{Guidance, Knowledge, Points, Start},
};
use crate::{
    board::*,
    movement::AwaitingTurn,
    rules::{
        Crowd, CustomRules, Floor, FloorRules, Floors, Mover, Obstacle, Others, Presence,
        PresenceItem, Scene, Turn,
    },
    search::{Budget, Cell, Cost, Searcher},
    unit::*,
};

#[derive(QueryData)]
struct OwnRules {
    footing: Footing,
    side: Option<&'static Side>,
    layer: Option<&'static UnitLayer>,
    class: Option<&'static MovementClass>,
    points: Option<&'static MovementPoints>,
    footprint: Option<&'static Footprint>,
    climbing: Option<&'static Climbing>,
    passes_allies: Has<PassesAllies>,
    skirmisher: Has<Skirmisher>,
    one_turn: Has<OneTurnOrders>,
}

#[derive(SystemParam)]
pub struct Survey<'w, 's> {
    pub(super) boards: Query<'w, 's, FloorRules, Allow<Disabled>>,
    movers: Query<'w, 's, OwnRules>,
    pub(super) others: Query<'w, 's, Presence>,
    awaiting: Query<'w, 's, Presence, With<AwaitingTurn>>,
    zones: Query<'w, 's, (), (With<ZoneOfControl>, Allow<Disabled>)>,
    pub ambushers: Query<'w, 's, (), (With<Ambush>, With<Hidden>, Allow<Disabled>)>,
    edges: Res<'w, Edges>,
    pub custom: Res<'w, CustomRules>,
    pub(super) alliances: Res<'w, Alliances>,
    pub changes: Res<'w, Changes>,
    tally: Option<Res<'w, Tally>>,
    no_class: Local<'s, MovementClass>,
}

/// A scene, with how far to search it.
#[derive(Deref, DerefMut)]
pub struct Outlook<'a> {
    #[deref]
    pub scene: Scene<'a>,
    pub(super) limit: Cost,
    turns: Option<u32>,
    /// The unit has [`OneTurnOrders`], and the search does not say how many turns.
    pub(super) has_one_turn: bool,
    pub(super) guidance: Guidance,
    pub blame: Blame,
}

impl Survey<'_, '_> {
    /// Runs a query that searches, and counts it.
    pub fn run<T>(
        &self,
        searcher: &mut Searcher,
        search: Search,
        query: impl FnOnce(&mut Outlook, &mut Searcher) -> Result<T, RouteError>,
    ) -> Result<T, RouteError> {
        let mut outlook = self.outlook(search)?;
        self.count(searcher, |searcher| query(&mut outlook, searcher))
    }

    /// Runs a query for an order. Where only enemy walkers, or units that wait for their turn, are in
    /// the way, the unit sets off behind them. One that has a single turn would risk its points.
    pub fn run_behind_walkers<T>(
        &self,
        searcher: &mut Searcher,
        unit: Entity,
        mut search: Search,
        query: impl Fn(&mut Outlook, &mut Searcher) -> Result<T, RouteError>,
    ) -> Result<T, RouteError> {
        const MOST: usize = 8;
        let has_one_turn = self.movers.get(unit).is_ok_and(|unit| unit.one_turn);
        let will_move = |other| self.others.get(other).is_ok_and(|other| other.will_move_on());
        let side = self.movers.get(unit).ok().and_then(|unit| unit.side.copied());
        let is_queuing =
            |it: PresenceItem| it.awaits_turn && !it.is_enemy_of(side, &self.alliances);
        let may_be_a_queue = |error| match error {
            RouteError::Blocked(by) => self.others.get(by).is_ok_and(is_queuing),
            // It passes allies, but not so many in one turn.
            RouteError::OverBudget => self.awaiting.iter().any(is_queuing),
            _ => false,
        };
        let mut ahead = Vec::new();
        loop {
            match self.run(searcher, search.ignoring(&ahead), &query) {
                // A way round all but a few of a queue would be no quicker.
                Err(error)
                    if !has_one_turn && search.turn == Turn::This && may_be_a_queue(error) =>
                {
                    search = search.behind_friends()
                }
                Err(RouteError::Blocked(by))
                    if !has_one_turn && will_move(by) && ahead.len() < MOST =>
                {
                    ahead.push(by)
                }
                answer => return answer,
            }
        }
    }

    pub fn count<T>(&self, searcher: &mut Searcher, search: impl FnOnce(&mut Searcher) -> T) -> T {
        let tally = self.tally.as_ref().map(|tally| (tally, Instant::now(), searcher.claimed()));
        let answer = search(searcher);
        if let Some((tally, began, claimed)) = tally {
            tally.add(began, searcher.claimed() - claimed);
        }
        answer
    }

    pub fn grid(&self, board: Entity) -> Option<&Grid> {
        self.boards.get(board).ok()?.mirror.grid().ok()
    }

    pub fn outlook<'a>(&'a self, search: Search<'a>) -> Result<Outlook<'a>, RouteError> {
        let unit = search
            .unit
            .map(|unit| self.movers.get(unit))
            .transpose()
            .map_err(|_| RouteError::NotAUnit)?;
        let unit = unit.as_ref();
        let standing = unit.and_then(|unit| match search.start {
            Start::NextOrder => unit.footing.start(),
            Start::Landing => unit.footing.origin(),
        });
        let board =
            search.board.or(standing.map(|place| place.board)).ok_or(RouteError::NoBoard)?;
        let tile = search.tile.or(standing.map(|place| place.tile)).ok_or(RouteError::NoBoard)?;

        let side = unit.and_then(|unit| unit.side.copied());
        let viewer = match search.knowledge {
            Knowledge::Own => side,
            Knowledge::Of(viewer) => Some(viewer),
            Knowledge::Everything => None,
        };
        let class = unit.and_then(|unit| unit.class).unwrap_or(&self.no_class);
        let floors = self.floors(board, class, viewer)?;
        if let Some(name) = class.unknown_name() {
            return Err(RouteError::UnknownClass(name));
        }
        let mover = Mover {
            footprint: unit.and_then(|unit| unit.footprint.copied()).unwrap_or(Footprint::ONE),
            climbing: unit.and_then(|unit| unit.climbing.copied()),
            uses_roads: class.uses_roads(),
            opens_doors: search.opens_doors,
        };
        if !mover.footprint.is_valid()
            || mover.footprint.is_big() && floors[0].topology.shape().is_hex()
        {
            return Err(RouteError::BadFootprint);
        }

        let held = unit.and_then(|unit| unit.points.copied());
        let points = match search.points {
            Points::Held => held,
            Points::Refilled => held.map(MovementPoints::refilled),
            Points::Given(points) => points,
        };
        if points.is_some_and(|points| points.full().max(points.left()) > MovementPoints::MAX) {
            return Err(RouteError::TooManyPoints);
        }

        let scene = Scene {
            origin: floors[0].grid.cell(tile).ok_or(RouteError::StartOffMap(tile))?,
            reads_spots: floors.iter().map(|floor| &floor.grid.palette).any(|palette| {
                mover.uses_roads && palette.roads.least().is_some()
                    || mover.climbing.is_some() && palette.heights.least().is_some()
            }),
            heeds_zones: unit.is_some_and(|unit| unit.side.is_some() && !unit.skirmisher)
                && matches!(search.others, Others::Seen | Others::Present | Others::Following)
                && !self.zones.is_empty(),
            has_walking_enemies: side.is_some_and(|side| {
                let mut sides = floors.iter().flat_map(|floor| floor.grid.walking_sides());
                sides.any(|other| !self.alliances.are_allied(side, other))
            }),
            floors,
            mover,
            crowd: Crowd {
                units: self.others.as_readonly(),
                alliances: &self.alliances,
                mover: search.unit,
                side,
                layer: unit.and_then(|unit| unit.layer.copied()).unwrap_or_default(),
                passes_allies: unit.is_some_and(|unit| unit.passes_allies),
                viewer,
                others: search.others,
                turn: search.turn,
                ignored: search.ignored,
            },
            custom: &self.custom,
            budget: points.map(MovementPoints::budget),
            open_goal: None,
            manner: search.manner,
            room: self,
            known_room: default(),
        };
        let Search { limit, turns, guidance, .. } = search;
        let has_one_turn = turns.is_none() && unit.is_some_and(|unit| unit.one_turn);
        Ok(Outlook { scene, limit, turns, has_one_turn, guidance, blame: Blame::Unavoidable })
    }

    /// A board, and every sound board that portals link it to.
    fn floors<'a>(
        &'a self,
        home: Entity,
        class: &'a MovementClass,
        viewer: Option<Side>,
    ) -> Result<Floors<'a>, BoardError> {
        let floor = |board, first| {
            let rules = self.boards.get(board).map_err(|_| BoardError::NotABoard)?;
            Floor::new((board, first), rules, &self.edges, class, viewer)
        };
        let home = floor(home, 0)?;
        if home.edges.is_none_or(|edges| edges.linked.is_empty()) {
            return Ok(Floors::One(home));
        }
        let mut floors = vec![home];
        let mut cell_count = floors[0].topology.cell_count();
        let mut next = 0;
        while let Some(edges) = floors.get(next).map(|floor| floor.edges) {
            for &(board, _) in edges.into_iter().flat_map(|edges| &edges.linked) {
                if floors.iter().all(|floor| floor.board != board)
                    && let Ok(linked) = floor(board, cell_count as u32)
                {
                    cell_count += linked.topology.cell_count();
                    floors.push(linked);
                    if cell_count > MAX_LINKED_CELLS {
                        return Err(BoardError::TooManyLinked);
                    }
                }
            }
            next += 1;
        }
        Ok(Floors::linked(floors))
    }
}

/// Room for the largest board, margin included, and a little more.
const MAX_LINKED_CELLS: usize = 68_000_000;

impl Outlook<'_> {
    pub fn goal(&self, goal: Goal) -> Result<Cell, RouteError> {
        let board = goal.board.unwrap_or(self.floors[0].board);
        self.floor(board).filter(|floor| self.floors.is_known(floor)).ok_or(RouteError::CutOff)?;
        self.cell(Place::new(board, goal.tile)).ok_or(RouteError::GoalOffMap(goal.tile))
    }

    /// A goal that the mover could stop on.
    pub fn open_goal(&self, goal: Goal) -> Result<Cell, RouteError> {
        let goal = self.goal(goal)?;
        match self.check_stop(goal) {
            Err(Obstacle::Unit(unit)) if goal != self.origin => Err(RouteError::Blocked(unit)),
            Err(_) if goal != self.origin => Err(RouteError::GoalImpassable),
            _ => Ok(goal),
        }
    }

    /// How many turns a route may take.
    pub(super) fn turns(&self) -> Option<u32> {
        self.turns.or(self.has_one_turn.then_some(1))
    }

    /// How the mover pays, and the time at which a search stops unless told how many turns it has.
    pub(super) fn clock(&self, default_turns: u32) -> (Budget, Cost) {
        match self.budget {
            Some(budget) => {
                let last_turn = self.turns().unwrap_or(default_turns).saturating_sub(1);
                (budget, budget.end_of(last_turn).min(budget.after_spending(self.limit)))
            }
            None => (Budget::ENDLESS, self.limit.min(Budget::ENDLESS.end_of(0))),
        }
    }
}
