//! The order in which orders were given.

use bevy::prelude::*;

/// An order's place among all that were given. The earlier one wins a contest for a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub(crate) struct Sequence {
    /// A unit that makes way comes after every order that the game gave.
    pub is_return: bool,
    pub number: u64,
}

impl Sequence {
    pub fn is_return(self) -> bool {
        self.is_return
    }

    pub fn returning_if(self, is_return: bool) -> Self {
        Self { is_return, ..self }
    }

    /// One number that sorts as it does.
    pub fn rank(self) -> u64 {
        u64::from(self.is_return) << 63 | self.number
    }

    pub fn next(world: &mut World) -> Self {
        let mut given = world.resource_mut::<OrdersGiven>();
        given.0 = given.0.wrapping_add(1);
        Self { is_return: false, number: given.0 }
    }
}

/// How many orders have ever been given.
#[derive(Resource, Default, Reflect)]
#[reflect(Resource)]
#[type_path = "bevy_tactical_movement"]
pub struct OrdersGiven(pub u64);
