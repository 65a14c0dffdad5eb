//! The order in which orders were given.

use bevy::prelude::*;

/// An order's place among all that were given. The earlier one wins a contest for a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub(crate) struct Sequence {
    /// A unit that makes way comes after every order that the game gave.
    pub(crate) is_return: bool,
    pub(crate) number: u64,
}

impl Sequence {
    pub fn is_return(self) -> bool {
        self.is_return
    }

    pub fn returning_if(self, is_return: bool) -> Self {
        Self { is_return, ..self }
    }

    pub fn next(world: &mut World) -> Self {
        let mut given = world.resource_mut::<OrdersGiven>();
        (given.ever, given.lately) = (given.ever.wrapping_add(1), given.lately.saturating_add(1));
        Self { is_return: false, number: given.ever }
    }
}

#[derive(Resource, Default, Reflect)]
#[reflect(Resource)]
#[type_path = "bevy_tactical_movement"]
pub struct OrdersGiven {
    pub(crate) ever: u64,
    /// Since the last tick.
    lately: u32,
    was_rush: bool,
}

impl OrdersGiven {
    /// Whether so many have just been given that this alone fills the tick. Planning never sits out
    /// two ticks in a row.
    pub(super) fn take_rush(&mut self) -> bool {
        const RUSH: u32 = 2000;
        self.was_rush = std::mem::take(&mut self.lately) >= RUSH && !self.was_rush;
        self.was_rush
    }
}
