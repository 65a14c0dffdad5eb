use bevy::prelude::*;

use super::cost::Cost;
#[cfg(doc)]
use crate::prelude::*;

/// When a unit may take a step that costs more than it holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub enum Spending {
    /// Never, as in Wesnoth and Fire Emblem.
    #[default]
    Strict,
    /// While it holds anything at all, as in Civilization V. It leaves no debt.
    Overdraw,
    /// While it holds its full points, as in Civilization VI.
    OneStep,
}

/// On a unit: what it can spend in a turn, and what it has left. A unit without it walks for free.
///
/// Its routes then take the fewest turns, and of those arrive with the most points. An order that
/// outlasts the points waits for a [`Refill`].
///
/// The component is immutable, so that a system can query routes and change points at once.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// # fn shoot(mut commands: Commands, archer: Entity, points: &MovementPoints) {
/// commands.entity(archer).insert(points.spend(2));
/// # }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[must_use]
#[type_path = "bevy_tactical_movement"]
pub struct MovementPoints {
    pub(crate) full: Cost,
    pub(crate) left: Cost,
    pub(crate) turn_ended: bool,
    pub(crate) spending: Spending,
}

impl MovementPoints {
    /// The most that a unit can hold. With more, queries fail as [`RouteError::TooManyPoints`].
    pub const MAX: Cost = Cost::new(1_000_000);

    /// This many points each turn, all of them still in hand.
    pub fn new(full: impl Into<Cost>) -> Self {
        let full = full.into();
        Self { full, left: full, turn_ended: false, spending: Spending::default() }
    }

    /// With another rule for a step that costs more than is left.
    pub fn with_spending(self, spending: Spending) -> Self {
        Self { spending, ..self }
    }

    /// With this many points in hand, which can be more than a full turn's.
    pub fn holding(self, left: impl Into<Cost>) -> Self {
        Self { left: left.into(), turn_ended: false, ..self }
    }

    /// With this many points fewer, down to none.
    pub fn spend(self, points: impl Into<Cost>) -> Self {
        Self { left: self.left - points.into(), ..self }
    }

    /// With no points, and not even a free step allowed until the next turn.
    pub fn exhausted(self) -> Self {
        Self { left: Cost::ZERO, turn_ended: true, ..self }
    }

    /// As at the start of a turn.
    pub fn refilled(self) -> Self {
        self.holding(self.full)
    }

    /// A whole turn's points.
    pub fn full(self) -> Cost {
        self.full
    }

    /// Whether a unit that awaits its turn goes on once it is given these. Without any, it walks for free.
    pub(crate) fn wake(points: Option<Self>) -> bool {
        points.is_none_or(|points| points.left > Cost::ZERO)
    }

    /// The points in hand.
    pub fn left(self) -> Cost {
        self.left
    }
}

/// On a unit: its routes must end this turn, as in Fire Emblem. A goal further off has no route.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct OneTurnOrders;
