//! What choosing a tile means.

use bevy::prelude::*;

use super::{
    preview::{RoutePreview, SteeredArrow},
    selection::{Deselect, Roster, Select},
};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    groups::MoveGroup,
    model::{Place, UnitLayer},
    orders::MoveTo,
    pathfinder::Pathfinder,
    unit::OnTile,
};

/// The player has chosen a tile, as by a click.
///
/// It selects the [`Selectable`] unit there, or else raises a [`MoveIntent`] for each selected one.
/// Several that go to one tile go as a [`MoveGroup`].
/// Units of several layers on one tile are selected in turn, unless the selected unit can join them.
/// A selected unit with a [`Footprint`] is ordered to any of its own tiles but its [`OnTile`].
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

pub(super) fn choose_tile(
    chosen: On<ChooseTile>,
    mut paths: Pathfinder,
    roster: Roster,
    steered: Query<Option<&RoutePreview>, With<SteeredArrow>>,
    tiles: Query<(&OnTile, Option<&UnitLayer>)>,
    mut commands: Commands,
) {
    if let Some(entity) = roster.would_select(chosen.0, &paths) {
        return commands.trigger(Select { entity });
    }
    if !roster.selected.iter().all(|unit| roster.commands(unit)) {
        return commands.trigger(Deselect);
    }
    // In an order that is the same on every run.
    let mut units: Vec<_> = roster.selected.iter().collect();
    units.sort_by_key(|&unit| {
        tiles.get(unit).ok().map(|(tile, layer)| (tile.0, layer.map(|it| it.0)))
    });
    let is_alone = units.len() == 1;
    let intent = |entity| {
        let preview = steered.get(entity).ok().flatten().filter(|_| is_alone);
        let arrow = preview.and_then(|preview| preview.route.as_ref().ok());
        let order = match arrow.map(|arrow| paths.steer(entity, arrow, chosen.0)) {
            Some(Ok(arrow)) => MoveTo::along(entity, &arrow),
            _ => MoveTo::new(entity, chosen.0),
        };
        MoveIntent { entity, order, vetoed: false }
    };
    let intents: Vec<_> = units.into_iter().map(intent).collect();
    commands.queue(move |world: &mut World| {
        let approve = |mut intent: MoveIntent| {
            world.trigger_ref(&mut intent);
            world.flush();
            (!intent.vetoed).then_some(intent.order)
        };
        match <[_; 1]>::try_from(intents.into_iter().filter_map(approve).collect::<Vec<_>>()) {
            Ok([order]) => world.trigger(order),
            Err(orders) => world.trigger(MoveGroup::from_iter(orders)),
        }
    });
}
