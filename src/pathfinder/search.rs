use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use crate::{
    board::Place,
    rules::Others,
    search::{Cost, Guidance},
};

/// Whom a [`Pathfinder`](super::Pathfinder) query is for, where its wave begins, and how far it goes.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_ecs_tilemap::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// # let knight = Entity::PLACEHOLDER;
/// let from_the_gate = Search::unit(knight).at(TilePos::new(4, 0)).limit(6);
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Search {
    pub(super) subject: Subject,
    pub(super) limit: Cost,
    pub(super) others: Others,
    pub(super) guidance: Guidance,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Subject {
    Unit(Entity, Option<TilePos>),
    Nobody(Place),
}

impl Search {
    /// For a unit, from where it stands. It does not block itself.
    pub fn unit(unit: Entity) -> Self {
        Self::new(Subject::Unit(unit, None))
    }

    /// For no unit in particular, from a tile of a board.
    pub fn on(board: Entity, tile: TilePos) -> Self {
        Self::new(Subject::Nobody(Place::new(board, tile)))
    }

    fn new(subject: Subject) -> Self {
        Self {
            subject,
            limit: Cost::UNLIMITED,
            others: Others::default(),
            guidance: Guidance::default(),
        }
    }

    /// From another tile of the same board.
    pub fn at(mut self, tile: TilePos) -> Self {
        match &mut self.subject {
            Subject::Unit(_, from) => *from = Some(tile),
            Subject::Nobody(place) => place.tile = tile,
        }
        self
    }

    /// Looks no further than this cost.
    pub fn limit(mut self, cost: impl Into<Cost>) -> Self {
        self.limit = cost.into();
        self
    }

    /// As if no other unit were on the board.
    pub fn ignoring_units(mut self) -> Self {
        self.others = Others::Ignored;
        self
    }

    /// With no lower bound to steer the wave. A route is the same, and slower to find.
    pub fn plain_wave(mut self) -> Self {
        self.guidance = Guidance::Plain;
        self
    }
}

impl From<Entity> for Search {
    fn from(unit: Entity) -> Self {
        Self::unit(unit)
    }
}
