use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::Terrain;
use crate::search::Cost;

/// On a unit: its own cost, or a ban, for each kind of terrain. Cloning it is cheap.
///
/// A kind that the class does not list costs what its [`Terrain`] says, unless the class began
/// with [`Self::nowhere`].
///
/// ```
/// # use bevy_tactical_movement::prelude::*;
/// const FOREST: Terrain = Terrain::new(2).named("forest");
/// const SEA: Terrain = Terrain::IMPASSABLE.named("sea");
///
/// let horse = MovementClass::default().with("forest", 3).without("mountain");
/// let boat = MovementClass::nowhere().with("sea", 1);
/// assert_eq!(horse.cost(FOREST), Some(Cost::new(3)));
/// assert_eq!((horse.cost(SEA), boat.cost(SEA)), (None, Some(Cost::new(1))));
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect, Serialize, Deserialize)]
#[component(immutable)]
#[reflect(opaque, Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Class", into = "Class")]
#[must_use]
#[type_path = "bevy_tactical_movement"]
pub struct MovementClass(Arc<Class>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Class {
    costs: BTreeMap<String, Option<Cost>>,
    bans_unlisted: bool,
    ignores_roads: bool,
}

impl From<Class> for MovementClass {
    fn from(class: Class) -> Self {
        Self(Arc::new(class))
    }
}

impl From<MovementClass> for Class {
    fn from(class: MovementClass) -> Self {
        Arc::unwrap_or_clone(class.0)
    }
}

impl MovementClass {
    /// A class that can enter only the kinds that it goes on to list.
    pub fn nowhere() -> Self {
        Self(Arc::new(Class { bans_unlisted: true, ..default() }))
    }

    /// Sets the cost of a kind. One past [`Terrain::MAX_COST`] counts as that.
    pub fn with(mut self, kind: impl Into<String>, cost: impl Into<Cost>) -> Self {
        Arc::make_mut(&mut self.0).costs.insert(kind.into(), Some(cost.into()));
        self
    }

    /// Bans a kind.
    pub fn without(mut self, kind: impl Into<String>) -> Self {
        Arc::make_mut(&mut self.0).costs.insert(kind.into(), None);
        self
    }

    /// Pays for the terrain even along a [`Road`](super::Road), as a flier does.
    pub fn ignoring_roads(mut self) -> Self {
        Arc::make_mut(&mut self.0).ignores_roads = true;
        self
    }

    /// What this class pays for a terrain, unless it cannot enter it.
    pub fn cost(&self, terrain: Terrain) -> Option<Cost> {
        let listed = terrain.kind().and_then(|kind| self.0.costs.get(kind));
        listed.copied().unwrap_or(terrain.cost().filter(|_| !self.0.bans_unlisted))
    }

    pub(crate) fn uses_roads(&self) -> bool {
        !self.0.ignores_roads
    }
}
