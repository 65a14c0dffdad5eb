use bevy::{ecs::entity::MapEntities, prelude::*};

use super::formation::Formation;
use crate::{
    model::{Goal, Side, UnitLayer},
    orders::Sequence,
};

/// The groups that still have units on their way, oldest first.
#[derive(Resource, Default, Reflect, MapEntities)]
#[component(map_entities)]
#[reflect(Resource)]
#[type_path = "bevy_tactical_movement"]
pub struct Groups(#[entities] pub Vec<Group>);

#[derive(Clone, Reflect, MapEntities)]
#[type_path = "bevy_tactical_movement"]
pub struct Group {
    pub id: Sequence,
    #[entities]
    pub goal: Goal,
    /// Those that have yet to take a tile.
    pub members: u32,
    /// How many tiles they all cover.
    pub size: u32,
    /// Those of its first unit.
    pub side: Option<Side>,
    pub layer: UnitLayer,
    /// By how many tiles its formation is off, as units have joined or left it, or others have taken some.
    pub size_error: u32,
    /// It is laid out by the first to be planned.
    #[entities]
    pub formation: Option<Formation>,
}

impl Groups {
    fn index(&self, group: Sequence) -> Option<usize> {
        self.0.binary_search_by_key(&group, |joined| joined.id).ok()
    }

    pub fn get(&self, group: Sequence) -> Option<&Group> {
        self.0.get(self.index(group)?)
    }

    pub fn get_mut(&mut self, group: Sequence) -> Option<&mut Group> {
        self.index(group).map(|index| &mut self.0[index])
    }

    /// A new group, or more units for one that is on its way.
    pub fn add(&mut self, new: Group) {
        let Some(joined) = self.get_mut(new.id) else { return self.0.push(new) };
        joined.members += new.members;
        joined.size += new.size;
        joined.size_error += if joined.formation.is_some() { new.size } else { 0 };
    }

    /// For a unit whose order has ended before it took a tile.
    pub fn leave(&mut self, group: Sequence) {
        self.get_mut(group).into_iter().for_each(|joined| joined.size_error += 1);
        self.count_out(group);
    }

    pub fn count_out(&mut self, group: Sequence) {
        let Some(index) = self.index(group) else { return };
        self.0[index].members = self.0[index].members.saturating_sub(1);
        if self.0[index].members == 0 {
            self.0.remove(index);
        }
    }
}
