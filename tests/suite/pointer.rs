//! Real clicks through `bevy_picking`, with no window and no GPU.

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
struct Player {
    #[deref]
    game: Game,
    camera: Entity,
    pointer: PointerId,
    location: Location,
}

impl Player {
    fn new(mut game: Game) -> Self {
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

    fn act(&mut self, action: PointerAction) {
        let input = PointerInput::new(self.pointer, self.location.clone(), action);
        self.world_mut().write_message(input);
        self.update();
    }

    fn point_at(&mut self, in_map: Vec2) {
        let world =
            self.get::<GlobalTransform>(self.board).unwrap().transform_point(in_map.extend(0.0));
        let (camera, view) =
            (self.get::<Camera>(self.camera).unwrap(), self.get(self.camera).unwrap());
        self.location.position = camera.world_to_viewport(view, world).unwrap();
        self.act(PointerAction::Move { delta: Vec2::ONE });
    }

    fn hover(&mut self, mark: char) {
        self.point_at(Vec2::from(self.mark(mark)) * 16.0);
    }

    fn press_and_release(&mut self, button: PointerButton) {
        self.act(PointerAction::Press(button));
        self.act(PointerAction::Release(button));
    }

    fn click(&mut self, mark: char) {
        self.hover(mark);
        self.press_and_release(PointerButton::Primary);
    }

    fn selectable(&mut self, mark: char) -> Entity {
        let unit = self.unit(mark);
        self.insert(unit, Selectable);
        unit
    }

    fn selected(&mut self) -> Vec<Entity> {
        self.world_mut().query_filtered::<Entity, With<Selected>>().iter(self.world()).collect()
    }

    fn hovered(&self) -> Option<TilePos> {
        self.world().resource::<HoveredTile>().map(|place| place.tile)
    }

    fn preview(&self, unit: Entity) -> Option<Result<Cost, RouteError>> {
        Some(self.get::<RoutePreview>(unit)?.route.clone().map(|route| route.cost()))
    }

    /// Stands in for another backend, such as UI or sprites, that hits `entity` above the map.
    fn cover_with(&mut self, entity: Entity) {
        let hits = PointerHits::new(
            self.pointer,
            vec![(entity, HitData::new(self.camera, 0.0, None, None))],
            0.5,
        );
        let backend = move |mut writer: MessageWriter<PointerHits>| _ = writer.write(hits.clone());
        self.add_systems(PreUpdate, backend.in_set(PickingSystems::Backend));
    }
}

#[test]
fn click_a_unit_click_a_tile_and_it_walks() {
    let mut player = Player::new(Game::new("S3G#x / a...#"));
    let [unit, other] = ['S', 'a'].map(|mark| player.selectable(mark));
    player.click('G');
    player.click('a');
    assert_eq!(player.selected(), [other]);
    player.click('S');
    assert_eq!((player.selected(), player.preview(unit)), (vec![unit], None));

    player.hover('x');
    assert_eq!(player.preview(unit), Some(Err(RouteError::CutOff)));
    player.hover('G');
    assert_eq!(player.preview(unit), Some(Ok(cost(4.0))));
    let forest = player.mark('3');
    player.paint(forest, Terrain::new(2));
    player.update();
    assert_eq!(
        player.preview(unit),
        Some(Ok(cost(3.0))),
        "the preview follows an edit under a still cursor"
    );

    player.click('G');
    player.settle();
    assert_eq!(
        (player.tile_of(unit), player.outcomes(unit)),
        (player.mark('G'), vec![MoveOutcome::Arrived])
    );
    assert_eq!(player.events(other), []);

    player.hover('S');
    player.press_and_release(PointerButton::Secondary);
    assert_eq!((player.selected(), player.preview(unit)), (vec![], None));
    assert_eq!(player.outcomes(unit).len(), 1);
}

#[test]
fn a_point_inside_a_tile_picks_it_under_pan_and_zoom() {
    #[derive(Resource)]
    struct Chosen(TilePos);

    for kind in MAP_TYPES {
        let mut game = Game::new("..... / ..... / ..... / .....");
        let turned =
            Transform::from_xyz(30.0, -20.0, 5.0).with_rotation(Quat::from_rotation_z(0.4));
        game.configure((kind, TilemapAnchor::Center, turned.with_scale(vec3(2.0, 1.5, 0.0))));
        game.add_observer(|chosen: On<ChooseTile>, mut commands: Commands| {
            commands.insert_resource(Chosen(chosen.tile))
        });
        let mut player = Player::new(game);
        let camera = player.camera;
        player.insert(camera, Transform::from_xyz(55.0, 12.0, 0.0).with_scale(vec3(0.4, 0.4, 1.0)));
        player.update();
        let layout = player.game.app.world_mut().run_system_cached_with(
            |In(board), map: BoardGeometry| map.layout(board).unwrap().corners(),
            player.game.board,
        );
        let corners = layout.unwrap();
        for tile in every_tile(player.size) {
            let (grid, size) = (TilemapGridSize::new(16.0, 16.0), TilemapTileSize::new(16.0, 16.0));
            let center =
                tile.center_in_world(&player.size, &grid, &size, &kind, &TilemapAnchor::Center);
            for corner in &corners {
                player.point_at(center + corner * 1.1);
                assert_ne!(player.hovered(), Some(tile), "{kind:?}");
                player.point_at(center + corner * 0.9);
                assert_eq!(player.hovered(), Some(tile), "{kind:?}");
            }
            player.press_and_release(PointerButton::Primary);
            assert_eq!(player.world().resource::<Chosen>().0, tile);
        }
    }
}

#[test]
fn an_empty_cell_is_picked_only_if_it_has_terrain_and_a_drag_is_no_click() {
    let mut player = Player::new(Game::new("S__"));
    let unit = player.selectable('S');
    player.click('S');
    player.hover('_');
    assert_eq!(player.hovered(), None);

    player.configure(EmptyCells::default());
    player.point_at(vec2(22.0, 0.0));
    player.act(PointerAction::Press(PointerButton::Primary));
    player.point_at(vec2(26.0, 0.0));
    player.act(PointerAction::Release(PointerButton::Primary));
    player.settle();
    assert_eq!(player.events(unit), []);

    player.press_and_release(PointerButton::Primary);
    player.settle();
    assert_eq!(player.tile_of(unit), TilePos::new(2, 0));
}

#[test]
fn a_touch_selects_and_orders() {
    let mut player = Player::new(Game::new("S.G"));
    let unit = player.selectable('S');
    for (finger, mark) in (0..).zip(['S', 'G']) {
        player.pointer = PointerId::Touch(finger);
        let touch = player.game.spawn(player.pointer);
        player.click(mark);
        player.despawn(touch);
    }
    player.settle();
    assert_eq!(player.tile_of(unit), player.mark('G'));
}

#[test]
fn what_covers_the_map_takes_the_click() {
    let mut player = Player::new(Game::new("S.G"));
    let entity = player.selectable('S');
    player.trigger(Select { entity });
    let panel = player.spawn(());
    player.cover_with(panel);
    player.click('G');
    player.press_and_release(PointerButton::Secondary);
    player.settle();
    assert_eq!(
        (player.events(entity), player.selected(), player.hovered()),
        (vec![], vec![entity], None)
    );
}

#[test]
fn a_click_on_a_units_own_sprite_selects_it() {
    let mut player = Player::new(Game::new("x / S"));
    let unit = player.selectable('S');
    let head = player.spawn(ChildOf(unit));
    player.cover_with(head);
    player.click('x');
    assert_eq!(player.selected(), [unit]);
}

#[test]
fn a_hidden_board_is_not_picked() {
    let mut player = Player::new(Game::new("S.G"));
    let floor = player.spawn((Visibility::Hidden, Transform::default()));
    player.configure((Visibility::Inherited, ChildOf(floor)));
    player.hover('G');
    assert_eq!(player.hovered(), None);
    player.insert(floor, Visibility::Inherited);
    player.update();
    assert_eq!(player.hovered(), Some(player.mark('G')));
}

#[test]
fn a_game_can_veto_the_intent_and_confirm_it_later() {
    #[derive(Resource)]
    struct Held(MoveTo);

    let mut player = Player::new(Game::new("S.G"));
    let unit = player.selectable('S');
    player.add_observer(|mut intent: On<MoveIntent>, mut commands: Commands| {
        intent.veto();
        commands.insert_resource(Held(intent.order.clone()));
    });
    player.click('S');
    player.click('G');
    player.settle();
    assert_eq!(player.events(unit), []);
    let order = player.world().resource::<Held>().0.clone();
    assert_eq!(
        (player.carry_out(order), player.tile_of(unit)),
        (MoveOutcome::Arrived, player.mark('G'))
    );
}

#[test]
fn buttons_can_be_rebound() {
    let mut player = Player::new(Game::new("S.G"));
    let unit = player.selectable('S');
    let (left, right) = (Some(PointerButton::Primary), Some(PointerButton::Secondary));
    player.insert_resource(ClickBindings {
        select: left,
        order: right,
        deselect: left,
        ..default()
    });
    player.click('S');
    player.hover('G');
    player.press_and_release(PointerButton::Secondary);
    player.settle();
    assert_eq!((player.tile_of(unit), player.selected()), (player.mark('G'), vec![unit]));
    player.point_at(vec2(-200.0, 100.0));
    player.press_and_release(PointerButton::Primary);
    assert_eq!(player.selected(), []);
}

#[test]
fn clicks_made_while_input_is_off_are_never_obeyed() {
    let mut player = Player::new(Game::new("S.G"));
    let unit = player.selectable('S');
    player.configure_sets(
        PreUpdate,
        MovementSystems::Input.run_if(|time: Res<Time<Virtual>>| !time.is_paused()),
    );
    player.click('S');
    player.world_mut().resource_mut::<Time<Virtual>>().pause();
    player.click('G');
    assert_eq!(player.hovered(), None);
    player.world_mut().resource_mut::<Time<Virtual>>().unpause();
    player.settle();
    assert_eq!((player.events(unit), player.hovered()), (vec![], Some(player.mark('G'))));
}

#[test]
fn a_raised_tile_is_picked_where_it_is_drawn() {
    let mut player = Player::new(Game::new("c / b / a / S"));
    player.configure(Lift(12.0));
    let raised = player.mark('a');
    player.paint(raised, Height(2));
    for (y, expected) in [(4.0, 'S'), (12.0, 'a'), (40.0, 'a'), (47.0, 'a'), (50.0, 'c')] {
        player.point_at(vec2(0.0, y));
        assert_eq!(player.hovered(), Some(player.mark(expected)), "at {y}");
    }
}

#[test]
fn shift_clicks_select_several_units_that_go_as_a_group() {
    let mut player = Player::new(Game::new("a...... / b....G. / c..e..."));
    let [a, b, c, enemy] = ['a', 'b', 'c', 'e'].map(|mark| player.selectable(mark));
    for (unit, side) in [(a, 0), (b, 0), (c, 0), (enemy, 1)] {
        player.insert(unit, Side(side));
    }
    let mut keys = ButtonInput::default();
    keys.press(KeyCode::ShiftLeft);
    player.insert_resource(keys).insert_resource(PlayerSide(Side(0)));
    "ae".chars().for_each(|mark| player.click(mark));
    assert_eq!(player.selected(), [enemy]);
    "abcb".chars().for_each(|mark| player.click(mark));
    assert_eq!(
        [a, b, c, enemy].map(|unit| player.selected().contains(&unit)),
        [true, false, true, false]
    );

    player.click('G');
    player.settle();
    assert_eq!([a, b, c].map(|unit| player.outcomes(unit).len()), [1, 0, 1]);
    let goal = UVec2::from(player.mark('G'));
    let mut away = [a, c].map(|unit| goal.manhattan_distance(player.tile_of(unit).into()));
    away.sort();
    assert_eq!(away, [0, 1]);
}
