//! What the player should be shown, as data that any overlay can draw.

use bevy::prelude::*;

use super::selection::{HoveredTile, PlayerSide, Roster, Selected, deselect_unseen};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    model::{MovementPoints, OneTurnOrders, Place, RouteError, Weapon},
    nav::{
        queries::{Area, MoveRange, Route},
        rules::Search,
    },
    pathfinder::Pathfinder,
    schedule::MovementSystems,
};

pub fn plugin(app: &mut App) {
    app.add_observer(|removed: On<Remove<Selected>>, mut commands: Commands| {
        commands.entity(removed.entity).try_remove::<(RoutePreview, RangePreview)>();
    })
    .add_systems(
        PostUpdate,
        (
            (deselect_unseen, (preview_route, preview_range))
                .chain()
                .run_if(any_with_component::<Selected>),
            preview_danger.run_if(resource_exists::<DangerZone>),
        )
            .in_set(MovementSystems::Preview),
    );
}

/// On a unit that is selected alone, while choosing the [`HoveredTile`] would order it there: the route that it
/// would take, or why there is none.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[component(clone_behavior = Ignore)]
#[reflect(Component)]
#[non_exhaustive]
#[type_path = "bevy_tactical_movement"]
pub struct RoutePreview {
    /// The hovered tile.
    pub goal: Place,
    /// The way there. A [`SteeredArrow`] stays where it was while the goal is out of range.
    pub route: Result<Route, RouteError>,
}

/// On a unit that is selected alone, if it has [`MovementPoints`]. For another side's unit, it is of the next turn.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[component(clone_behavior = Ignore)]
#[reflect(Component)]
#[non_exhaustive]
#[type_path = "bevy_tactical_movement"]
pub struct RangePreview {
    /// Where it can stop.
    pub range: MoveRange,
    /// What it can hit from there with its [`Weapon`], less the tiles of its own side's units.
    pub reach: Area,
}

/// On a unit: its arrow follows the cursor, and it walks and pays for the arrow as drawn. See
/// [`Pathfinder::steer`].
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[require(OneTurnOrders)]
#[type_path = "bevy_tactical_movement"]
pub struct SteeredArrow;

/// While this resource exists, it is kept filled with the [`Pathfinder::danger_zone`] of the
/// [`PlayerSide`], and the overlay draws it.
#[derive(Resource, Clone, Debug, Default, PartialEq, Deref, Reflect)]
#[reflect(Resource, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct DangerZone(Area);

/// The player's side when a system last ran, since change detection misses its removal.
#[derive(Default)]
struct LastPlayer(Option<PlayerSide>);

impl LastPlayer {
    /// Whether anything has changed but the cursor.
    fn is_outdated(&mut self, paths: &Pathfinder, roster: &Roster) -> bool {
        let player = roster.viewer.player.as_deref().copied();
        std::mem::replace(&mut self.0, player) != player || paths.is_changed()
    }
}

fn replace<C: Component + PartialEq>(
    unit: &mut EntityCommands,
    shown: Option<&C>,
    wanted: Option<C>,
) {
    match wanted {
        wanted if wanted.as_ref() == shown => unit,
        Some(wanted) => unit.try_insert(wanted),
        None => unit.try_remove::<C>(),
    };
}

fn preview_route(
    hovered: Res<HoveredTile>,
    mut paths: Pathfinder,
    roster: Roster,
    selected: Query<(Entity, Option<&RoutePreview>, Has<SteeredArrow>), With<Selected>>,
    mut last: Local<LastPlayer>,
    mut commands: Commands,
) {
    let is_outdated = last.is_outdated(&paths, &roster);
    let is_alone = selected.iter().len() == 1;
    for (unit, shown, steered) in &selected {
        // An arrow is steered through allies, and cut back on its own unit.
        let goal = hovered.filter(|&place| {
            is_alone
                && roster.commands(unit)
                && (steered || roster.would_select(place, &paths).is_none())
        });
        if goal == shown.map(|shown| shown.goal) && !is_outdated {
            continue;
        }
        let arrow = shown.filter(|_| steered).and_then(|shown| shown.route.as_ref().ok());
        let preview = goal.map(|goal| {
            let route = match arrow {
                Some(arrow) => paths
                    .steer(unit, arrow, goal)
                    .or_else(|error| paths.follow(unit, arrow.places()).or(Err(error))),
                None => paths.preview(unit, goal),
            };
            RoutePreview { goal, route }
        });
        replace(&mut commands.entity(unit), shown, preview);
    }
}

fn preview_range(
    mut paths: Pathfinder,
    roster: Roster,
    selected: Query<(
        Entity,
        Ref<Selected>,
        Option<&RangePreview>,
        Has<MovementPoints>,
        Option<&Weapon>,
    )>,
    mut last: Local<LastPlayer>,
    mut commands: Commands,
) {
    let is_outdated = last.is_outdated(&paths, &roster);
    let is_alone = selected.iter().len() == 1;
    for (unit, selected, shown, has_points, weapon) in &selected {
        if !is_alone {
            replace(&mut commands.entity(unit), shown, None);
            continue;
        }
        if !selected.is_changed() && shown.is_some() == has_points && !is_outdated {
            continue;
        }
        let search = match roster.viewer.side() {
            Some(side) if !roster.commands(unit) => Search::unit(unit).refilled().seen_by(side),
            _ => Search::unit(unit),
        };
        let hits =
            weapon.filter(|_| has_points).and_then(|&weapon| paths.reach(search, weapon).ok());
        let is_comrade = |other| roster.are_comrades(unit, other) && roster.sees(other, &paths);
        let reach = hits
            .iter()
            .flat_map(Area::iter)
            .filter(|&place| !paths.units_at(place).any(|other| other != unit && is_comrade(other)))
            .collect();
        let preview = has_points
            .then(|| paths.range(search).ok())
            .flatten()
            .map(|range| RangePreview { range, reach });
        replace(&mut commands.entity(unit), shown, preview);
    }
}

fn preview_danger(
    mut paths: Pathfinder,
    roster: Roster,
    mut zone: ResMut<DangerZone>,
    mut last: Local<LastPlayer>,
) {
    if last.is_outdated(&paths, &roster) || zone.is_changed() {
        let side = roster.viewer.player.as_ref().map(|player| player.0);
        zone.set_if_neq(DangerZone(side.map(|side| paths.danger_zone(side)).unwrap_or_default()));
    }
}
