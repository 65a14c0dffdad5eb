//! A player with a real pointer, through `bevy_picking`, with no window and no GPU.

use bevy::{
    camera::{CameraProjection, RenderTarget, RenderTargetInfo},
    picking::{
        InteractionPlugin, PickingPlugin, PickingSystems,
        backend::{HitData, PointerHits},
        pointer::{Location, PointerAction, PointerId, PointerInput},
    },
    window::{PrimaryWindow, WindowRef},
};

use crate::game::*;

#[derive(Deref, DerefMut)]
pub struct Player {
    #[deref]
    pub game: Game,
    pub camera: Entity,
    pub pointer: PointerId,
    pub location: Location,
}

impl Player {
    pub fn new(mut game: Game) -> Self {
        game.add_plugins((PickingPlugin, InteractionPlugin));
        game.spawn(PointerId::Mouse);
        let window = game.spawn((Window::default(), PrimaryWindow));
        let mut projection = OrthographicProjection::default_2d();
        projection.update(1280.0, 720.0);
        let mut camera = Camera::default();
        camera.computed.target_info =
            Some(RenderTargetInfo { physical_size: uvec2(1280, 720), scale_factor: 1.0 });
        camera.computed.clip_from_view = projection.get_clip_from_view();
        let camera = game.spawn((Camera2d, camera));
        let target = RenderTarget::Window(WindowRef::Primary).normalize(Some(window)).unwrap();
        game.update();
        Self {
            game,
            camera,
            pointer: PointerId::Mouse,
            location: Location { target, position: Vec2::ZERO },
        }
    }

    pub fn act(&mut self, action: PointerAction) {
        let input = PointerInput::new(self.pointer, self.location.clone(), action);
        self.world_mut().write_message(input);
        self.update();
    }

    pub fn point_at(&mut self, in_map: Vec2) {
        let world =
            self.get::<GlobalTransform>(self.board).unwrap().transform_point(in_map.extend(0.0));
        let (camera, view) =
            (self.get::<Camera>(self.camera).unwrap(), self.get(self.camera).unwrap());
        self.location.position = camera.world_to_viewport(view, world).unwrap();
        self.act(PointerAction::Move { delta: Vec2::ONE });
    }

    pub fn hover(&mut self, mark: char) {
        self.point_at(Vec2::from(self.mark(mark)) * 16.0);
    }

    pub fn press_and_release(&mut self, button: PointerButton) {
        self.act(PointerAction::Press(button));
        self.act(PointerAction::Release(button));
    }

    pub fn click(&mut self, mark: char) {
        self.hover(mark);
        self.press_and_release(PointerButton::Primary);
    }

    pub fn selectable(&mut self, mark: char) -> Entity {
        let unit = self.unit(mark);
        self.insert(unit, Selectable);
        unit
    }

    pub fn selected(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, With<Selected>>().iter(self.world()).collect()
    }

    pub fn hovered(&self) -> Option<TilePos> {
        self.world().resource::<HoveredTile>().map(|place| place.tile)
    }

    pub fn preview(&self, unit: Entity) -> Option<Result<Cost, RouteError>> {
        Some(self.get::<RoutePreview>(unit)?.route.clone().map(|route| route.cost()))
    }

    /// Stands in for another backend, such as UI or sprites, that hits `entity` above the map.
    pub fn cover_with(&mut self, entity: Entity) {
        let hits = PointerHits::new(
            self.pointer,
            vec![(entity, HitData::new(self.camera, 0.0, None, None))],
            0.5,
        );
        let backend = move |mut writer: MessageWriter<PointerHits>| _ = writer.write(hits.clone());
        self.add_systems(PreUpdate, backend.in_set(PickingSystems::Backend));
    }
}
