use bevy::{ecs::component::component_clone_ignore, prelude::*};

use crate::model::{MovementPoints, Place};

/// On a unit that is where it may not come to rest: the tile that it goes back to if it has to.
///
/// No two units have the same one, and no other unit comes to rest on it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[component(immutable, clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub enum Fallback {
    /// It has points, and has left this tile to make way, which it did not pay for.
    Home(#[entities] Place),
    /// It has stepped from this tile onto another unit's fallback.
    LastStop {
        #[entities]
        place: Place,
        /// Its points there, and after it last paid.
        refund: [Option<MovementPoints>; 2],
    },
}

impl Fallback {
    pub fn place(self) -> Place {
        let (Self::Home(place) | Self::LastStop { place, .. }) = self;
        place
    }

    pub fn home(&self) -> Option<Place> {
        matches!(self, Self::Home(_)).then(|| self.place())
    }
}
