//! What a tile can say about itself. Each component is immutable: insert a new one to change it.

use bevy::prelude::*;

use super::{
    cost::{Cost, CostError},
    name::InternedName,
    side::Sides,
};
#[cfg(doc)]
use crate::prelude::*;

/// What it costs to enter a tile. A tile with no terrain costs 1.
///
/// The component is immutable: insert a new one to change a tile.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// const FOREST: Terrain = Terrain::new(3).named("forest");
/// let ice = Terrain::fractional(0.5)?;
/// # let mut world = World::new();
/// # let tile = world.spawn_empty().id();
/// # let mut commands = world.commands();
/// commands.entity(tile).insert(FOREST);
/// # Ok::<(), CostError>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Terrain {
    pub(crate) cost: Option<Cost>,
    pub(crate) kind: Option<InternedName>,
}

impl Terrain {
    /// A tile that no unit enters, unless its [`MovementClass`] says so.
    pub const IMPASSABLE: Self = Self { cost: None, kind: None };

    /// The most that a tile can cost.
    pub const MAX_COST: u16 = u16::MAX;

    /// A tile that costs a whole number of points. Zero is allowed.
    pub const fn new(cost: u16) -> Self {
        Self { cost: Some(Cost::new(cost as u32)), kind: None }
    }

    /// A tile that costs any number of points from zero to [`Self::MAX_COST`].
    pub const fn fractional(cost: f64) -> Result<Self, CostError> {
        match Cost::rounded(cost, Self::MAX_COST as u32) {
            Ok(cost) => Ok(Self { cost: Some(cost), kind: None }),
            Err(error) => Err(error),
        }
    }

    /// The same terrain, of a kind that a [`MovementClass`] can price in its own way. Kinds match
    /// in any letter case.
    #[must_use]
    pub const fn named(self, kind: &'static str) -> Self {
        Self { kind: Some(InternedName(kind)), ..self }
    }

    /// Like [`Self::named`], for a name that was read from a file.
    pub(crate) fn named_at_run_time(self, kind: &str) -> Self {
        Self { kind: Some(InternedName::new(kind)), ..self }
    }

    /// The cost of a straight step onto the tile for a unit with no class, unless it is impassable.
    pub const fn cost(self) -> Option<Cost> {
        self.cost
    }

    /// The same cost, or the most that a tile can cost.
    pub(crate) fn capped(cost: Cost) -> Cost {
        cost.min(Cost::new(Self::MAX_COST.into()))
    }

    /// The name of its kind.
    pub fn kind(self) -> Option<&'static str> {
        self.kind.map(|kind| kind.0)
    }
}

impl Default for Terrain {
    fn default() -> Self {
        Self::new(1)
    }
}

/// On a tile: what it costs to enter it from another tile that has a road, in place of its terrain.
///
/// A road does not make impassable terrain passable. Use a layer for a bridge.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Road(pub Cost);

/// On a tile: routes avoid it as if it cost this much more, but nobody is charged.
///
/// A unit with [`MovementPoints`] takes the detour only if that needs no more turns. Ranges and
/// fields ignore penalties.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Penalty(pub Cost);

/// On a tile: its level, where a tile without one is at 0. See [`Climbing`] and [`Lift`].
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Height(pub i8);

/// On a tile of a board with [`Fog`]: the sides that know what lies there.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct KnownTo(pub Sides);
