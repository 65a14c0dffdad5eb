use bevy::{
    ecs::{component::component_clone_ignore, entity::MapEntities},
    prelude::*,
};

use super::position::Facing;
use crate::model::{Crossing, MovementPoints, Place};
#[cfg(doc)]
use crate::prelude::*;

/// On a unit whose move can still be undone: see [`MoveTo::provisional`].
///
/// It holds its origin, and blocks others there as if it had not left.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[component(immutable, clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Provisional {
    #[entities]
    pub(crate) origin: Place,
    pub(crate) points: Option<MovementPoints>,
    pub(crate) facing: Facing,
    #[entities]
    pub(crate) doors: Vec<OpenedDoor>,
}

#[derive(Clone, Debug, PartialEq, Reflect, MapEntities)]
#[type_path = "bevy_tactical_movement"]
pub struct OpenedDoor {
    #[entities]
    pub door: Entity,
    pub was: Crossing,
}

impl Provisional {
    /// Where an undo would put the unit.
    pub fn origin(&self) -> Place {
        self.origin
    }
}
