//! Rules of one unit. Each is off while its component is absent.

use bevy::prelude::*;

use super::{cost::Cost, side::Sides};
#[cfg(doc)]
use crate::prelude::*;

/// On a unit: it can pass through allies that are at rest, but never stop on one.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct PassesAllies;

/// On a unit: while it is idle, it steps aside for any walker but an enemy, and then comes back.
///
/// That costs it no points. Meanwhile it has an [`Order`] of its own, with step events but no
/// [`MoveStarted`] or [`MoveEnded`]. Routes lead through it, but never end on it. A unit that is
/// [`Paused`], [`Provisional`] or [`AwaitingTurn`] stays where it is.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct MakesWay;

/// On a unit: it meets only units of the same layer, so a flier or an escort can share a tile.
///
/// Blocking, zones and ambushes all stay within a layer. A unit without this is in layer 0.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct UnitLayer(pub u8);

/// Which tiles count as next to a unit, however units step. On hexes both mean the six around.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub enum Adjacency {
    /// The eight that share an edge or a corner.
    #[default]
    Around,
    /// The four that share an edge.
    Edges,
}

/// On a unit: the tiles next to it hinder the enemies that can see it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct ZoneOfControl {
    /// How they hinder.
    pub rule: ZoneRule,
    /// Which tiles they are.
    pub shape: Adjacency,
}

/// What a [`ZoneOfControl`] does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub enum ZoneRule {
    /// Entering it ends the turn, as in Wesnoth.
    #[default]
    StopOnEntry,
    /// A step from one of its tiles to another ends the turn, as in Civilization V.
    SlidingEndsTurn,
    /// No step leads from such a zone to such a zone, whoever casts them, as in Freeciv.
    NoSliding,
}

/// On a unit: it ignores zones of control.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Skirmisher;

/// On a unit: only its allies and these sides know that it is there.
///
/// Everyone else gets the answers of a board without it, until they bump into it. That ends their
/// order as [`MoveOutcome::Ambushed`], and adds their side here. Hiding its sprite is the game's part.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Hidden {
    /// The sides that have found it.
    pub seen_by: Sides,
}

/// On a [`Hidden`] unit: it also ambushes an enemy that comes next to it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Ambush(pub Adjacency);

/// On a unit: how it takes differences of [`Height`]. A unit without it ignores them.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Climbing {
    /// The most levels that one step can go up.
    pub up: u8,
    /// The most levels that one step can go down.
    pub down: u8,
    /// What each level up adds to the step.
    pub cost_per_level: Cost,
}

/// On a unit: it covers a block of tiles, of which its [`OnTile`] is the top left.
///
/// On a hex map, or with a side of 0 or past [`Self::MAX_SIDE`], its queries fail as
/// [`RouteError::BadFootprint`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Footprint {
    /// Its tiles towards higher x.
    pub width: u8,
    /// Its tiles towards lower y.
    pub height: u8,
    /// What a step costs.
    pub cost: FootprintCost,
}

/// What a big unit pays for the tiles under it after a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub enum FootprintCost {
    /// Their mean.
    #[default]
    Mean,
    /// The most expensive.
    Worst,
}

impl Default for Footprint {
    fn default() -> Self {
        Self::ONE
    }
}

impl Footprint {
    /// The most tiles along a side.
    pub const MAX_SIDE: u8 = 16;

    pub(crate) const ONE: Self = Self::square(1);

    /// As many tiles wide as high.
    pub const fn square(side: u8) -> Self {
        Self { width: side, height: side, cost: FootprintCost::Mean }
    }

    pub(crate) fn is_valid(self) -> bool {
        [self.width, self.height].iter().all(|side| (1..=Self::MAX_SIDE).contains(side))
    }

    #[inline]
    pub(crate) fn is_big(self) -> bool {
        self.width > 1 || self.height > 1
    }

    /// The offset of the bottom right tile from the top left.
    #[inline]
    pub(crate) fn far_corner(self) -> IVec2 {
        let [width, height] =
            [self.width, self.height].map(|side| i32::from(side.clamp(1, Self::MAX_SIDE)));
        ivec2(width - 1, 1 - height)
    }

    pub(crate) fn covers(self, offset: IVec2) -> bool {
        IRect::from_corners(IVec2::ZERO, self.far_corner()).contains(offset)
    }

    /// Row by row from the bottom. It is a flat loop, since most units have one tile.
    #[inline]
    pub(crate) fn offsets(self) -> impl Iterator<Item = IVec2> + Clone {
        let corner = self.far_corner();
        std::iter::successors(Some(corner.with_x(0)), move |&at| match at.x < corner.x {
            true => Some(at + IVec2::X),
            false => (at.y < 0).then_some(ivec2(0, at.y + 1)),
        })
    }
}

/// On a unit: how far away it can hit, in steps over open ground. Nothing blocks a hit.
///
/// It is read only by [`Pathfinder::danger_zone`] and the overlay. Combat is the game's part.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Weapon {
    /// The least distance.
    pub min: u8,
    /// The greatest distance.
    pub max: u8,
}

impl Weapon {
    /// Hits a neighbour.
    pub const MELEE: Self = Self { min: 1, max: 1 };

    pub(crate) fn hits_at(self, distance: u32) -> bool {
        (self.min.into()..=self.max.into()).contains(&distance)
    }
}

impl Adjacency {
    pub(crate) fn includes(self, other: Self) -> bool {
        self == Self::Around || other == Self::Edges
    }
}
