//! Which unit is selected.

use bevy::{
    ecs::{
        component::component_clone_ignore, entity::MapEntities, entity_disabling::Disabled,
        system::SystemParam,
    },
    prelude::*,
};

#[cfg(any(feature = "picking", feature = "overlay"))]
use crate::model::Sides;
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    model::{Footprint, Hidden, Place, Side, UnitLayer},
    pathfinder::Pathfinder,
    unit::OnTile,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<HoveredTile>()
        .add_observer(select)
        .add_observer(toggle)
        .add_observer(deselect)
        .add_observer(deselect_disabled);
}

/// On a unit: a click selects it.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Selectable;

/// On each selected unit. Observe `Add` and `Remove` to hear of changes.
///
/// A unit loses it when it is disabled or the player loses sight of it, and a clone does not get it.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
// With `Ignore`, Bevy would also leave it out when it loads a saved world.
#[component(clone_behavior = Custom(component_clone_ignore))]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct Selected;

/// The side that the player commands and sees for.
///
/// Another side's unit can be selected, if the player sees it, but only to show its reach.
///
/// Without this, every unit takes the player's orders, and the player sees for the side of the selected
/// unit. While there is none, no [`Hidden`] unit shows, and no tile that every side has yet to explore.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Deref, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource)]
#[type_path = "bevy_tactical_movement"]
pub struct PlayerSide(pub Side);

/// Selects a unit in place of any other, whether or not it is [`Selectable`].
///
/// A unit that is disabled, or hidden from the [`PlayerSide`], is not selected.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
pub struct Select {
    /// The unit.
    pub entity: Entity,
}

/// Adds a unit to the selection or takes it out, as a shift-click does.
///
/// Only the player's own units are selected together, so any other is selected alone.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
pub struct ToggleSelection {
    /// The unit.
    pub entity: Entity,
}

/// Leaves no unit selected.
#[derive(Event, Clone, Copy, Debug, Default, PartialEq)]
pub struct Deselect;

/// The tile under the player's cursor.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Deref, Reflect, MapEntities)]
#[component(map_entities)]
#[reflect(Resource, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct HoveredTile(#[entities] pub Option<Place>);

/// Whose knowledge the player has.
#[derive(SystemParam)]
pub(super) struct Viewer<'w, 's> {
    pub player: Option<Res<'w, PlayerSide>>,
    selected_sides: Query<'w, 's, &'static Side, With<Selected>>,
}

impl Viewer<'_, '_> {
    pub fn side(&self) -> Option<Side> {
        let of_selected = || self.selected_sides.iter().copied().min_by_key(|side| side.0);
        self.player.as_ref().map(|player| player.0).or_else(of_selected)
    }

    /// The sides whose explored tiles the player knows.
    #[cfg(any(feature = "picking", feature = "overlay"))]
    pub fn explorers(&self) -> Sides {
        self.side().map_or(Sides::ALL, Sides::from)
    }
}

/// The units, as the player may use them.
#[derive(SystemParam)]
pub(super) struct Roster<'w, 's> {
    pub viewer: Viewer<'w, 's>,
    sides: Query<'w, 's, &'static Side, Allow<Disabled>>,
    layers: Query<'w, 's, &'static UnitLayer>,
    hidden: Query<'w, 's, (), (With<Hidden>, Allow<Disabled>)>,
    big: Query<'w, 's, (&'static OnTile, &'static Footprint)>,
    selectable: Query<'w, 's, (), With<Selectable>>,
    pub selected: Query<'w, 's, Entity, With<Selected>>,
}

impl Roster<'_, '_> {
    pub fn commands(&self, unit: Entity) -> bool {
        self.viewer.player.as_ref().is_none_or(|player| self.sides.get(unit) == Ok(&player.0))
    }

    pub fn are_comrades(&self, a: Entity, b: Entity) -> bool {
        self.sides.get(a).is_ok_and(|side| self.sides.get(b) == Ok(side))
    }

    /// Whether the player knows where a unit is.
    pub fn sees(&self, unit: Entity, paths: &Pathfinder) -> bool {
        !self.hidden.contains(unit)
            || self.viewer.side().is_some_and(|side| paths.is_seen_by(unit, side))
            || self.viewer.player.is_none() && self.selected.contains(unit)
    }

    /// With no [`PlayerSide`], the game's own code can select a hidden unit.
    fn may_select(&self, unit: Entity, paths: &Pathfinder) -> bool {
        self.viewer.player.is_none() || self.sees(unit, paths)
    }

    /// The unit that choosing a tile would select.
    pub fn would_select(&self, place: Place, paths: &Pathfinder) -> Option<Entity> {
        // A big unit's first steps to the right and down lead to tiles that it covers.
        let steps_there = |unit| {
            self.selected.single().is_ok_and(|alone| alone == unit)
                && self.commands(unit)
                && self.big.get(unit).is_ok_and(|(on, size)| {
                    on.0 != place.tile && (size.width > 1 || size.height > 1)
                })
        };
        self.next_of(paths.units_at(place).filter(|&unit| !steps_there(unit)), paths)
    }

    /// Of the units on a tile, the one whose turn it is to be selected.
    pub fn next_of(
        &self,
        units: impl Iterator<Item = Entity>,
        paths: &Pathfinder,
    ) -> Option<Entity> {
        let layer = |unit| self.layers.get(unit).copied().unwrap_or_default().0;
        let mut units: Vec<_> = units
            .filter(|&unit| self.selectable.contains(unit) && self.sees(unit, paths))
            .collect();
        units.sort_by_key(|&unit| std::cmp::Reverse(layer(unit)));
        let can_join =
            |mover| self.commands(mover) && units.iter().all(|&unit| layer(unit) != layer(mover));
        if self.selected.iter().any(can_join) {
            return None;
        }
        let next = units
            .iter()
            .position(|&unit| self.selected.contains(unit))
            .map_or(0, |current| current + 1);
        units.get(next).or(units.first()).copied()
    }
}

fn select(select: On<Select>, roster: Roster, paths: Pathfinder, mut commands: Commands) {
    for other in roster.selected.iter().filter(|&unit| unit != select.entity) {
        commands.entity(other).try_remove::<Selected>();
    }
    if roster.may_select(select.entity, &paths) {
        commands.queue(add_to_selection(select.entity));
    }
}

fn add_to_selection(unit: Entity) -> impl Command<Out = ()> {
    move |world: &mut World| {
        if let Ok(mut unit) = world.get_entity_mut(unit)
            && !unit.contains::<Disabled>()
        {
            unit.insert(Selected);
        }
    }
}

fn toggle(toggle: On<ToggleSelection>, roster: Roster, mut commands: Commands) {
    let entity = toggle.entity;
    if roster.selected.contains(entity) {
        commands.entity(entity).try_remove::<Selected>();
    } else if roster.selected.iter().chain([entity]).all(|unit| roster.commands(unit)) {
        commands.queue(add_to_selection(entity));
    } else {
        commands.trigger(Select { entity });
    }
}

fn deselect_disabled(
    add: On<Add<(Selected, Disabled)>>,
    both: Query<(), (With<Selected>, With<Disabled>)>,
    mut commands: Commands,
) {
    if both.contains(add.entity) {
        commands.entity(add.entity).try_remove::<Selected>();
    }
}

pub(super) fn deselect_unseen(roster: Roster, paths: Pathfinder, mut commands: Commands) {
    for unit in roster.selected.iter().filter(|&unit| !roster.sees(unit, &paths)) {
        commands.entity(unit).try_remove::<Selected>();
    }
}

fn deselect(_: On<Deselect>, selected: Query<Entity, With<Selected>>, mut commands: Commands) {
    for unit in &selected {
        commands.entity(unit).try_remove::<Selected>();
    }
}
