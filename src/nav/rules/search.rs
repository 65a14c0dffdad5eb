use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use crate::model::{Cost, Goal, MovementPoints, Place, Side};
#[cfg(doc)]
use crate::prelude::*;

/// Whom a [`Pathfinder`] query is for, where its wave begins, and how far it goes.
///
/// Each method asks "what if" about one thing, and changes nothing in the world.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_ecs_tilemap::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// # let [knight, guard] = [Entity::PLACEHOLDER; 2];
/// let fallen = [guard];
/// let next_turn = Search::unit(knight).at(TilePos::new(4, 0)).refilled().ignoring(&fallen);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Search<'a> {
    pub(crate) unit: Option<Entity>,
    pub(crate) board: Option<Entity>,
    pub(crate) tile: Option<TilePos>,
    pub(crate) points: Points,
    pub(crate) limit: Cost,
    pub(crate) turns: Option<u32>,
    pub(crate) others: Others,
    pub(crate) turn: Turn,
    pub(crate) ignored: &'a [Entity],
    pub(crate) knowledge: Knowledge,
    pub(crate) algorithm: Algorithm,
    pub(crate) start: Start,
    pub(crate) step_kind: StepKind,
    pub(crate) opens_doors: bool,
}

/// Where a unit's search begins, unless it names a tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Start {
    /// Where a new order would.
    NextOrder,
    /// Where the unit will land, even if it is making way and will go home first.
    Landing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Points {
    Held,
    Refilled,
    Given(Option<MovementPoints>),
}

/// Whose fog counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Knowledge {
    Own,
    Of(Side),
    Everything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Algorithm {
    AStar,
    Dijkstra,
}

impl<'a> Search<'a> {
    const NOBODY: Self = Self {
        unit: None,
        board: None,
        tile: None,
        points: Points::Held,
        limit: Cost::UNLIMITED,
        turns: None,
        others: Others::Seen,
        turn: Turn::This,
        ignored: &[],
        knowledge: Knowledge::Own,
        algorithm: Algorithm::AStar,
        start: Start::NextOrder,
        step_kind: StepKind::Walking,
        opens_doors: true,
    };

    /// For a unit, by its rules and from where it stands.
    pub fn unit(unit: Entity) -> Self {
        Self { unit: Some(unit), ..Self::NOBODY }
    }

    /// For a unit with no rules of its own, from a tile of a board.
    pub fn on(board: Entity, tile: TilePos) -> Self {
        Self::NOBODY.at(Place::new(board, tile))
    }

    /// From another tile.
    pub fn at(self, place: impl Into<Goal>) -> Self {
        let place = place.into();
        Self { board: place.board.or(self.board), tile: Some(place.tile), ..self }
    }

    /// With other points, or with `None` for a walk that is free and has no turns.
    pub fn with_points(self, points: impl Into<Option<MovementPoints>>) -> Self {
        Self { points: Points::Given(points.into()), ..self }
    }

    /// With the unit's points as at the start of a turn.
    pub fn refilled(self) -> Self {
        Self { points: Points::Refilled, ..self }
    }

    /// Looks no further than this cost. Points left unspent at the end of a turn count too.
    pub fn limit(self, cost: impl Into<Cost>) -> Self {
        Self { limit: cost.into(), ..self }
    }

    /// Looks no further than this many turns, of which the present one is the first.
    ///
    /// Without this, a range has one turn, and a route as many as it needs.
    pub fn turns(self, turns: u32) -> Self {
        Self { turns: Some(turns), ..self }
    }

    /// As if these units were not on the board.
    pub fn ignoring(self, units: &'a [Entity]) -> Self {
        Self { ignored: units, ..self }
    }

    /// As if no other unit were on the board.
    pub fn ignoring_units(self) -> Self {
        Self { others: Others::Ignored, ..self }
    }

    /// Knowing only the tiles and units that a side knows. Use it to show a player an enemy's moves.
    pub fn seen_by(self, side: Side) -> Self {
        Self { knowledge: Knowledge::Of(side), ..self }
    }

    /// For the steps that a unit is taking.
    pub(crate) fn walking(unit: Entity) -> Self {
        Self { start: Start::Landing, ..Self::unit(unit) }
    }

    /// For a move that the unit does not pay for, and that so opens no door.
    pub(crate) fn unpaid(self) -> Self {
        Self { opens_doors: false, ..self.with_points(None) }
    }

    /// For a move that is done to the unit.
    pub(crate) fn forced(self, step_kind: StepKind) -> Self {
        Self { step_kind, ..self.unpaid().all_knowing() }
    }

    /// With another rule for which units are in the way.
    pub(crate) fn among(self, others: Others) -> Self {
        Self { others, ..self }
    }

    /// With the terrain as it really is, under fog of war too.
    pub(crate) fn without_fog(self) -> Self {
        Self { knowledge: Knowledge::Everything, ..self }
    }

    /// As if friends that await their turn had gone on.
    pub(crate) fn behind_friends(self) -> Self {
        Self { turn: Turn::Next, ..self }
    }

    /// With no fog and no unit hidden.
    pub(crate) fn all_knowing(self) -> Self {
        self.among(Others::All).without_fog()
    }

    /// With no heuristic, as Dijkstra's algorithm. A route is the same, and slower to find.
    pub fn plain_wave(self) -> Self {
        Self { algorithm: Algorithm::Dijkstra, ..self }
    }
}

impl From<Entity> for Search<'_> {
    fn from(unit: Entity) -> Self {
        Self::unit(unit)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StepKind {
    #[default]
    Walking,
    /// Penalties count as cost.
    WeighingPenalties,
    /// A step that the rules allow is free.
    Shoved,
    /// Any two tiles are a free step apart.
    Teleporting,
}

/// How a search treats other units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Others {
    /// Those that the mover can see count, except walkers that will have moved on.
    #[default]
    Seen,
    /// The same, and every unit that makes way is taken to have room to.
    Yielding,
    /// Those that it can see count as they stand now.
    Present,
    /// The same, but a tile that is being left can be entered.
    Following,
    /// So can it here, where hidden ones count too.
    All,
    Ignored,
    /// What they forbid is allowed, but as expensive as can be. This finds the units that no route avoids.
    LastResort,
}

/// When a search takes place, for friends whose orders await the next turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Turn {
    #[default]
    This,
    /// They have gone on.
    Next,
}
