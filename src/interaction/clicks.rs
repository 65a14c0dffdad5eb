//! Turns pointer events into selection events.

use bevy::{
    ecs::system::SystemParam,
    picking::{
        PickingSystems,
        backend::{
            HitData,
            ray::{RayId, RayMap},
        },
        hover::HoverMap,
        pointer::{PointerId, PointerInput},
    },
    prelude::*,
};

use super::{
    bindings::ClickBindings,
    gestures::{Cameras, Presses, Target, track_presses},
    intent::ChooseTile,
    picking::TilePicker,
    selection::{Deselect, HoveredTile, Roster, Select, ToggleSelection},
};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    model::Place,
    pathfinder::Pathfinder,
    schedule::MovementSystems,
    unit::{OnTile, UnitOf},
};

/// Lets a mouse or a finger hover, select and order. Give [`MovementSystems::Input`] a `run_if` to switch
/// it off.
#[derive(Default)]
pub struct ClickPlugin;

impl Plugin for ClickPlugin {
    fn build(&self, app: &mut App) {
        // Reading goes on while the set is switched off, or its clicks would be obeyed once it is back on.
        let read = (track_presses, read_clicks.pipe(read_hover))
            .chain()
            .run_if(resource_exists::<HoverMap>);
        app.init_resource::<ClickBindings>()
            .init_resource::<HoveredTile>()
            .init_resource::<Pointing>()
            .init_resource::<Presses>()
            .add_systems(
                PreUpdate,
                (read.after(PickingSystems::Last), obey.in_set(MovementSystems::Input)).chain(),
            );
    }
}

/// What a hit means to us. A unit's own sprite stands for its tile; UI and other things are not ours.
#[derive(SystemParam)]
struct Targets<'w, 's> {
    units: Query<'w, 's, (Entity, &'static UnitOf, &'static OnTile)>,
    parents: Query<'w, 's, &'static ChildOf>,
    windows: Query<'w, 's, (), With<Window>>,
    rays: Res<'w, RayMap>,
    picker: TilePicker<'w, 's>,
    roster: Roster<'w, 's>,
    paths: Pathfinder<'w, 's>,
}

impl Targets<'_, '_> {
    fn of(&self, pointer: PointerId, entity: Entity, hit: &HitData) -> Option<Target> {
        if let Some(&place) = hit.extra_as() {
            return Some(Target::Tile(place));
        }
        let mut lineage = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
        let Some((unit, board, tile)) = lineage.find_map(|it| self.units.get(it).ok()) else {
            return self.windows.contains(entity).then_some(Target::Nothing);
        };
        let ray = self.rays.map.get(&RayId::new(hit.camera, pointer));
        let under = ray.and_then(|&ray| self.picker.pick(board.0, ray)).map(|(_, place, _)| place);
        if !self.roster.sees(unit, &self.paths) {
            return Some(under.map_or(Target::Nothing, Target::Tile));
        }
        // A big unit's sprite covers several of its tiles.
        let own = under.filter(|&place| self.paths.units_at(place).any(|other| other == unit));
        Some(Target::Tile(own.unwrap_or(Place::new(board.0, tile.0))))
    }
}

/// What the pointers are doing.
#[derive(Resource, Default)]
struct Pointing {
    /// This frame's hover and click, until they are obeyed.
    news: Option<(Option<Place>, Option<(PointerButton, Target)>)>,
    /// Only changes are passed on, so a keyboard cursor can share [`HoveredTile`] with a mouse at rest.
    passed_on: Option<Place>,
}

impl Pointing {
    fn hover(&mut self, place: Option<Place>, hovered: &mut ResMut<HoveredTile>) {
        if std::mem::replace(&mut self.passed_on, place) != place {
            hovered.0 = place;
        }
    }
}

fn read_clicks(
    mut pressed: MessageReader<PointerPress>,
    mut clicks: MessageReader<PointerClick>,
    mut presses: ResMut<Presses>,
    cameras: Cameras,
    targets: Targets,
) -> Option<(PointerButton, Target)> {
    for press in pressed.read() {
        if let Some(target) = targets.of(press.pointer.id, press.entity, &press.hit) {
            presses.note_target(press, target, &cameras);
        }
    }
    // Bevy counts any release on the pressed entity, and a board's empty cells are all one entity.
    let clicked = clicks.read().filter_map(|click| {
        let target = targets.of(click.pointer.id, click.entity, &click.hit)?;
        presses.is_click_on(click, target).then_some((click, target))
    });
    // A sprite that does not block what is under it makes two clicks of one.
    let nearest = clicked.min_by(|a, b| a.0.hit.depth.total_cmp(&b.0.hit.depth));
    nearest.map(|(click, target)| (click.button, target))
}

fn read_hover(
    In(click): In<Option<(PointerButton, Target)>>,
    mut inputs: MessageReader<PointerInput>,
    mut last_used: Local<PointerId>,
    hits: Res<HoverMap>,
    targets: Targets,
    mut pointing: ResMut<Pointing>,
    mut hovered: ResMut<HoveredTile>,
) {
    *last_used = inputs.read().last().map_or(*last_used, |input| input.pointer_id);
    let under = hits.get(&*last_used).into_iter().flatten();
    let tiles = under.filter_map(|(&entity, hit)| match targets.of(*last_used, entity, hit)? {
        Target::Tile(place) => Some((place, hit.depth)),
        Target::Nothing => None,
    });
    let place = tiles.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(place, _)| place);
    let input_is_off = pointing.news.replace((place, click)).is_some();
    if input_is_off {
        pointing.hover(None, &mut hovered);
    }
}

fn obey(
    mut pointing: ResMut<Pointing>,
    mut hovered: ResMut<HoveredTile>,
    (bindings, keys): (Res<ClickBindings>, Option<Res<ButtonInput<KeyCode>>>),
    paths: Pathfinder,
    roster: Roster,
    mut commands: Commands,
) {
    let (place, click) = pointing.news.take().unwrap_or_default();
    pointing.hover(place, &mut hovered);
    let Some((button, target)) = click else {
        return;
    };
    if let Target::Tile(place) = target {
        let selects = Some(button) == bindings.select;
        let adds = keys.is_some_and(|keys| keys.any_pressed(bindings.add.iter().copied()));
        let occupant = roster.next_of(paths.units_at(place), &paths).filter(|_| selects);
        if let Some(entity) = occupant.filter(|_| adds) {
            return commands.trigger(ToggleSelection { entity });
        }
        let would_select = roster.would_select(place, &paths);
        if Some(button) == would_select.map_or(bindings.order, |_| bindings.select) {
            return commands.trigger(ChooseTile(place));
        }
        if let Some(entity) = occupant {
            return commands.trigger(Select { entity });
        }
    }
    if Some(button) == bindings.deselect {
        commands.trigger(Deselect);
    }
}
