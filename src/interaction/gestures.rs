//! Tells a click from a press that pans, zooms or turns the camera.

use bevy::{
    picking::{
        backend::HitData,
        pointer::{PointerAction, PointerId, PointerInput},
    },
    prelude::*,
    window::WindowFocused,
};

use super::bindings::ClickBindings;
use crate::model::Place;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Tile(Place),
    /// The bare window, beside the map.
    Nothing,
}

/// The buttons and fingers that are down, and those released in this frame, oldest first.
#[derive(Resource, Default)]
pub struct Presses(Vec<PressState>);

struct PressState {
    pointer: PointerId,
    button: PointerButton,
    /// Where it began on the screen.
    start: Vec2,
    /// What it began on.
    targets: Vec<(Entity, Target)>,
    view: Option<View>,
    is_gesture: bool,
    is_released: bool,
}

pub type Cameras<'w, 's> = Query<'w, 's, (&'static Camera, &'static GlobalTransform)>;

/// Two points of the world, and where a camera showed them when a press began. One is under the
/// pointer, and the other shows a zoom or a turn about that.
#[derive(Clone, Copy)]
struct View {
    camera: Entity,
    points: [(Vec3, Vec2); 2],
}

impl View {
    /// How many logical pixels apart its points are.
    const SPAN: f32 = 100.0;

    fn of(hit: &HitData, cameras: &Cameras) -> Option<Self> {
        let ((camera, transform), under) = (cameras.get(hit.camera).ok()?, hit.position?);
        let show = |point| Some((point, camera.world_to_viewport(transform, point).ok()?));
        let right = transform.affine().transform_vector3(Vec3::X);
        let pixels = show(under + right)?.1.distance(show(under)?.1);
        let beside = under + right * Self::SPAN / pixels;
        Some(Self { camera: hit.camera, points: [show(under)?, show(beside)?] })
    }

    fn has_moved(&self, cameras: &Cameras, threshold: f32) -> bool {
        cameras.get(self.camera).is_ok_and(|(camera, transform)| {
            self.points.iter().any(|&(point, then)| {
                let now = camera.world_to_viewport(transform, point);
                now.is_ok_and(|now| now.distance(then) > threshold)
            })
        })
    }
}

impl PressState {
    fn is_of(&self, pointer: PointerId, button: PointerButton) -> bool {
        (self.pointer, self.button) == (pointer, button)
    }
}

impl Presses {
    pub(super) fn note_target(&mut self, press: &PointerPress, target: Target, cameras: &Cameras) {
        if let Some(state) = self.0.iter_mut().rfind(|it| it.is_of(press.pointer.id, press.button))
        {
            state.targets.push((press.entity, target));
            state.view = state.view.or_else(|| View::of(&press.hit, cameras));
        }
    }

    /// Whether a click ends a press that began on the same target and was no gesture.
    pub(super) fn is_click_on(&self, click: &PointerClick, target: Target) -> bool {
        self.0.iter().filter(|it| it.is_of(click.pointer.id, click.button)).any(|state| {
            state.is_released
                && !state.is_gesture
                && state.targets.contains(&(click.entity, target))
        })
    }

    fn held(&mut self) -> impl Iterator<Item = &mut PressState> {
        self.0.iter_mut().filter(|state| !state.is_released)
    }

    fn follow(&mut self, input: &PointerInput, drag_threshold: f32) {
        let (pointer, position) = (input.pointer_id, input.location.position);
        for state in self.held().filter(|state| state.pointer == pointer) {
            state.is_gesture |= state.start.distance(position) > drag_threshold;
            match input.action {
                PointerAction::Release(button) => state.is_released = state.button == button,
                PointerAction::Scroll { .. } => state.is_gesture = true,
                PointerAction::Cancel => (state.is_gesture, state.is_released) = (true, true),
                PointerAction::Press(_) | PointerAction::Move { .. } => {}
            }
        }
        if let PointerAction::Press(button) = input.action {
            self.begin(pointer, button, position);
        }
    }

    fn begin(&mut self, pointer: PointerId, button: PointerButton, start: Vec2) {
        // If it is still down, its release was lost.
        self.0.retain(|state| state.is_released || !state.is_of(pointer, button));
        // Two buttons of one mouse, or two fingers, are one gesture.
        let mut is_gesture = false;
        for other in self.held() {
            if other.pointer == pointer || other.pointer.is_touch() && pointer.is_touch() {
                (other.is_gesture, is_gesture) = (true, true);
            }
        }
        let (targets, view) = default();
        self.0.push(PressState {
            pointer,
            button,
            start,
            targets,
            view,
            is_gesture,
            is_released: false,
        });
    }
}

pub fn track_presses(
    mut inputs: MessageReader<PointerInput>,
    focus: Option<MessageReader<WindowFocused>>,
    pointers: Query<&PointerId>,
    cameras: Cameras,
    bindings: Res<ClickBindings>,
    mut presses: ResMut<Presses>,
) {
    // A press that no release will end must not spoil the clicks that follow.
    if focus.is_some_and(|mut focus| focus.read().filter(|it| !it.focused).count() > 0) {
        presses.0.clear();
    }
    presses.0.retain(|state| !state.is_released && pointers.iter().any(|&id| id == state.pointer));

    // Keys or the edge of the screen can move the camera under a pointer that stays still.
    for state in presses.held() {
        state.is_gesture |=
            state.view.is_some_and(|it| it.has_moved(&cameras, bindings.drag_threshold));
    }
    inputs.read().for_each(|input| presses.follow(input, bindings.drag_threshold));
}
