use bevy::prelude::*;

/// On a unit: the side that it fights for.
///
/// Units of different sides are enemies, unless [`Alliances`] says otherwise. A unit with no side
/// is nobody's ally or enemy: it just blocks.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Side(pub u8);

/// A set of sides. A [`Side`] or an array of them converts into one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub struct Sides(pub(crate) [u64; 4]);

impl Sides {
    /// No side.
    pub const NONE: Self = Self([0; 4]);
    /// Every side.
    pub const ALL: Self = Self([u64::MAX; 4]);

    /// These sides and another.
    #[must_use]
    pub const fn with(mut self, Side(side): Side) -> Self {
        self.0[side as usize / 64] |= 1 << (side % 64);
        self
    }

    /// Whether a side is among these.
    pub const fn contains(self, Side(side): Side) -> bool {
        self.0[side as usize / 64] & 1 << (side % 64) != 0
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Side> {
        (0..=u8::MAX).map(Side).filter(move |&side| self.contains(side))
    }

    pub(crate) fn intersects(self, other: Self) -> bool {
        self.0.iter().zip(other.0).any(|(ours, theirs)| ours & theirs != 0)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl From<Side> for Sides {
    fn from(side: Side) -> Self {
        Self::NONE.with(side)
    }
}

impl<const N: usize> From<[Side; N]> for Sides {
    fn from(sides: [Side; N]) -> Self {
        sides.into_iter().collect()
    }
}

impl FromIterator<Side> for Sides {
    fn from_iter<I: IntoIterator<Item = Side>>(sides: I) -> Self {
        sides.into_iter().fold(Self::NONE, Self::with)
    }
}

/// Groups of sides that are at peace with each other. A side can be in several.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Alliances(pub Vec<Sides>);

impl Alliances {
    /// A unit with no side is nobody's enemy.
    pub(crate) fn are_enemies(&self, a: Option<Side>, b: Option<Side>) -> bool {
        a.zip(b).is_some_and(|(a, b)| !self.are_allied(a, b))
    }

    /// Whether two sides are one, or share a group.
    pub fn are_allied(&self, a: Side, b: Side) -> bool {
        a == b || self.0.iter().any(|group| group.contains(a) && group.contains(b))
    }
}
