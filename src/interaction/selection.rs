//! Which unit is selected, and what choosing a tile means.

use bevy::prelude::*;

use crate::prelude::*;

/// Keeps the selection, previews routes, and turns a chosen tile into an order.
#[derive(Default)]
pub struct SelectionPlugin;

impl Plugin for SelectionPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<HoveredTile>()
            .add_observer(select)
            .add_observer(deselect)
            .add_observer(choose_tile)
            .add_observer(|removed: On<Remove, Selected>, mut commands: Commands| {
                commands.entity(removed.entity).try_remove::<RoutePreview>();
            })
            .add_systems(PostUpdate, preview_routes.in_set(MovementSystems::Preview));
    }
}

/// On a unit: a click selects it.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Selectable;

/// On the selected unit. Observe `Add` and `Remove` to hear of changes.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct Selected;

/// Selects a unit in place of any other, whether or not it is [`Selectable`].
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
pub struct Select {
    /// The unit.
    pub entity: Entity,
}

/// Leaves no unit selected.
#[derive(Event, Clone, Copy, Debug, Default, PartialEq)]
pub struct Deselect;

/// The tile under the player's cursor.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Deref)]
pub struct HoveredTile(pub Option<Place>);

/// The player has chosen a tile, as by a click.
///
/// It selects the [`Selectable`] unit there, or else raises a [`MoveIntent`] for the selected one.
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq, Deref)]
pub struct ChooseTile(pub Place);

/// The player wants a unit to move. It becomes the order, unless an observer vetoes it.
///
/// To ask for confirmation or to go through a server, veto it and trigger its order later.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// # #[derive(Component)] struct Stunned;
/// # App::new().
/// add_observer(|mut intent: On<MoveIntent>, stunned: Query<(), With<Stunned>>| {
///     if stunned.contains(intent.entity) {
///         intent.veto();
///     }
/// });
/// ```
#[derive(EntityEvent, Clone, Debug, PartialEq)]
pub struct MoveIntent {
    /// The unit.
    pub entity: Entity,
    /// The order that this will become. An observer can change it.
    pub order: MoveTo,
    vetoed: bool,
}

impl MoveIntent {
    /// Keeps this from becoming an order.
    pub fn veto(&mut self) {
        self.vetoed = true;
    }
}

/// On the selected unit, while choosing the [`HoveredTile`] would order it there: the route that it
/// would take, or why there is none.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RoutePreview {
    /// The hovered tile.
    pub goal: Place,
    /// The way there.
    pub route: Result<Route, RouteError>,
}

fn select(select: On<Select>, selected: Query<Entity, With<Selected>>, mut commands: Commands) {
    for other in selected.iter().filter(|&unit| unit != select.entity) {
        commands.entity(other).try_remove::<Selected>();
    }
    if let Ok(mut unit) = commands.get_entity(select.entity) {
        unit.try_insert(Selected);
    }
}

fn deselect(_: On<Deselect>, selected: Query<Entity, With<Selected>>, mut commands: Commands) {
    for unit in &selected {
        commands.entity(unit).try_remove::<Selected>();
    }
}

fn selectable_at(
    place: Place,
    paths: &Pathfinder,
    selectable: &Query<(), With<Selectable>>,
) -> Option<Entity> {
    paths.units_at(place).iter().copied().find(|&unit| selectable.contains(unit))
}

fn choose_tile(
    chosen: On<ChooseTile>,
    paths: Pathfinder,
    selectable: Query<(), With<Selectable>>,
    selected: Query<Entity, With<Selected>>,
    mut commands: Commands,
) {
    if let Some(entity) = selectable_at(chosen.0, &paths, &selectable) {
        return commands.trigger(Select { entity });
    }
    for entity in &selected {
        let mut intent = MoveIntent { entity, order: MoveTo::new(entity, chosen.0), vetoed: false };
        commands.queue(move |world: &mut World| {
            world.trigger_ref(&mut intent);
            world.flush();
            if !intent.vetoed {
                world.trigger(intent.order);
            }
        });
    }
}

fn preview_routes(
    hovered: Res<HoveredTile>,
    mut paths: Pathfinder,
    selectable: Query<(), With<Selectable>>,
    selected: Query<(Entity, Option<&RoutePreview>), With<Selected>>,
    mut commands: Commands,
) {
    let goal = hovered.filter(|&place| selectable_at(place, &paths, &selectable).is_none());
    for (unit, shown) in &selected {
        if goal == shown.map(|shown| shown.goal) && !paths.is_changed() {
            continue;
        }
        match goal.map(|goal| RoutePreview { goal, route: paths.route(unit, goal) }) {
            preview if preview.as_ref() == shown => {}
            Some(preview) => _ = commands.entity(unit).try_insert(preview),
            None => _ = commands.entity(unit).try_remove::<RoutePreview>(),
        }
    }
}
