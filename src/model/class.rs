use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    cost::Cost,
    name::{InternedName, is_same_name},
    terrain::Terrain,
};

/// On a unit: its own cost, or a ban, for each kind of terrain. Cloning it is cheap.
///
/// A kind that the class does not list costs what its [`Terrain`] says, unless the class began
/// with [`Self::nowhere`]. Kinds match whatever their letter case and the blanks around them.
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
pub struct MovementClass(pub(crate) Arc<Class>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Class {
    /// By their spelling, since a save of format 1 can price `Wall` and `wall` differently.
    pub(crate) costs: BTreeMap<InternedName, Option<Cost>>,
    pub(crate) bans_unlisted: bool,
    ignores_roads: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unknown_name: Option<InternedName>,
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

    /// Stands for a `ClassName` that nothing defines. It can enter no tile.
    pub(crate) fn unknown(name: &str) -> Self {
        let unknown_name = Some(InternedName::new(name));
        Class { bans_unlisted: true, unknown_name, ..default() }.into()
    }

    /// Sets the cost of a kind. One past [`Terrain::MAX_COST`] counts as that.
    pub fn with(self, kind: impl Into<String>, cost: impl Into<Cost>) -> Self {
        self.repricing(&kind.into(), Some(cost.into()))
    }

    /// Bans a kind.
    pub fn without(self, kind: impl Into<String>) -> Self {
        self.repricing(&kind.into(), None)
    }

    fn repricing(mut self, kind: &str, cost: Option<Cost>) -> Self {
        Arc::make_mut(&mut self.0).costs.retain(|listed, _| !is_same_name(listed.0, kind));
        self.listing([(InternedName::new(kind), cost)])
    }

    /// Prices kinds that it does not list yet.
    pub(crate) fn listing(
        mut self,
        costs: impl IntoIterator<Item = (InternedName, Option<Cost>)>,
    ) -> Self {
        let class = Arc::make_mut(&mut self.0);
        class.costs.extend(costs);
        class.unknown_name = None;
        self
    }

    /// Pays for the terrain even along a [`Road`](super::Road), as a flier does.
    pub fn ignoring_roads(mut self) -> Self {
        Arc::make_mut(&mut self.0).ignores_roads = true;
        self
    }

    /// What this class pays for a terrain, unless it cannot enter it.
    pub fn cost(&self, terrain: Terrain) -> Option<Cost> {
        let listed = terrain.kind().and_then(|kind| self.listed(kind));
        listed.unwrap_or(terrain.cost().filter(|_| !self.0.bans_unlisted))
    }

    /// Its own cost or ban for a kind, if it has one.
    pub(crate) fn listed(&self, kind: &str) -> Option<Option<Cost>> {
        let costs = &self.0.costs;
        let in_any_case = || Some(costs.iter().find(|(name, _)| is_same_name(name.0, kind))?.1);
        costs.get(kind).or_else(in_any_case).copied()
    }

    /// The unit's `ClassName`, while nothing defines it.
    pub(crate) fn unknown_name(&self) -> Option<InternedName> {
        self.0.unknown_name
    }

    pub(crate) fn uses_roads(&self) -> bool {
        !self.0.ignores_roads
    }
}
