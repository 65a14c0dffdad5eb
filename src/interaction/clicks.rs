//! Turns pointer events into selection events.

use bevy::{
    ecs::system::SystemParam,
    picking::{
        PickingSystems,
        backend::HitData,
        hover::HoverMap,
        pointer::{PointerId, PointerInput},
    },
    platform::collections::HashMap,
    prelude::*,
};

use super::selection::Roster;
use crate::prelude::*;

/// Lets a mouse or a finger hover, select and order. Gate [`MovementSystems::Input`] to switch it off.
#[derive(Default)]
pub struct ClickPlugin;

impl Plugin for ClickPlugin {
    fn build(&self, app: &mut App) {
        // Reading goes on while the set is gated, or its clicks would be obeyed once it opens.
        let read = read_clicks.pipe(read_hover).run_if(resource_exists::<HoverMap>);
        app.init_resource::<ClickBindings>()
            .init_resource::<HoveredTile>()
            .init_resource::<Pointing>()
            .add_systems(
                PreUpdate,
                (read.after(PickingSystems::Last), obey.in_set(MovementSystems::Input)).chain(),
            );
    }
}

/// Which button does what. One button can do several things, and `None` unbinds one.
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct ClickBindings {
    /// Selects the [`Selectable`] unit under the pointer. By default, the primary button.
    pub select: Option<PointerButton>,
    /// Orders the selected unit to the tile under the pointer. By default, the primary button.
    pub order: Option<PointerButton>,
    /// Deselects, if the click did nothing else. By default, the secondary button.
    pub deselect: Option<PointerButton>,
    /// With one of these held, selecting is a [`ToggleSelection`]. By default, either shift key.
    pub add: Vec<KeyCode>,
    /// A press that travels more logical pixels than this is a drag, such as a pan, and no click.
    pub drag_threshold: f32,
}

impl Default for ClickBindings {
    fn default() -> Self {
        Self {
            select: Some(PointerButton::Primary),
            order: Some(PointerButton::Primary),
            deselect: Some(PointerButton::Secondary),
            add: vec![KeyCode::ShiftLeft, KeyCode::ShiftRight],
            drag_threshold: 16.0,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Tile(Place),
    /// The bare window, beside the map.
    Nothing,
}

/// What a hit means to us. A unit's own sprite stands for its tile; UI and other things are not ours.
#[derive(SystemParam)]
struct Targets<'w, 's> {
    units: Query<'w, 's, (&'static UnitOf, &'static OnTile)>,
    parents: Query<'w, 's, &'static ChildOf>,
    windows: Query<'w, 's, (), With<Window>>,
}

impl Targets<'_, '_> {
    fn of(&self, entity: Entity, hit: &HitData) -> Option<Target> {
        let of_unit = || {
            let mut lineage = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
            let (board, tile) = lineage.find_map(|entity| self.units.get(entity).ok())?;
            Some(Place::new(board.0, tile.0))
        };
        let place = hit.extra_as().copied().or_else(of_unit);
        place.map(Target::Tile).or(self.windows.contains(entity).then_some(Target::Nothing))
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
    mut presses: MessageReader<Pointer<Press>>,
    mut clicks: MessageReader<Pointer<Click>>,
    mut pressed: Local<HashMap<(PointerId, PointerButton, Entity), (Target, Vec2)>>,
    bindings: Res<ClickBindings>,
    targets: Targets,
) -> Option<(PointerButton, Target)> {
    // A new press ends any earlier one: two fingers are a pinch, not two taps.
    if !presses.is_empty() && clicks.is_empty() {
        pressed.clear();
    }
    for press in presses.read() {
        if let Some(target) = targets.of(press.entity, &press.hit) {
            let key = (press.pointer_id, press.button, press.entity);
            pressed.insert(key, (target, press.pointer_location.position));
        }
    }
    // Bevy counts any release on the pressed entity, and a board's empty cells are all one entity.
    let clicked = clicks.read().filter_map(|click| {
        let (target, from) = pressed.remove(&(click.pointer_id, click.button, click.entity))?;
        let still = from.distance(click.pointer_location.position) <= bindings.drag_threshold;
        (still && targets.of(click.entity, &click.hit) == Some(target)).then_some((click, target))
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
    let tiles = under.filter_map(|(&entity, hit)| match targets.of(entity, hit)? {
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
        let selectable = roster.would_select(place, &paths);
        if Some(button) == selectable.map_or(bindings.order, |_| bindings.select) {
            let adds = keys.is_some_and(|keys| keys.any_pressed(bindings.add.iter().copied()));
            return match selectable.filter(|_| adds) {
                Some(entity) => commands.trigger(ToggleSelection { entity }),
                None => commands.trigger(ChooseTile(place)),
            };
        }
    }
    if Some(button) == bindings.deselect {
        commands.trigger(Deselect);
    }
}
