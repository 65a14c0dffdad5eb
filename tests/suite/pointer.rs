//! Hovers, clicks and the gestures that are no clicks.

use bevy::{
    input::{mouse::MouseScrollUnit, touch::TouchPhase},
    picking::pointer::{PointerAction, PointerId, PointerInput},
    window::WindowFocused,
};

use crate::{game::*, player::Player};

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

#[test]
fn a_click_on_a_big_units_own_tiles_steps_it_there() {
    for (mark, has_sprite) in [('r', false), ('d', false), ('x', false), ('r', true), ('d', true)] {
        let mut player = Player::new(Game::new("Sr. / dx. / ..."));
        let unit = player.selectable('S');
        player.insert(unit, Footprint::square(2));
        if has_sprite {
            player.cover_with(unit);
        }
        player.click(mark);
        player.click('S');
        assert_eq!((player.selected(), player.events(unit)), (vec![unit], vec![]));
        player.hover(mark);
        assert!(player.preview(unit).unwrap().is_ok());
        player.click(mark);
        player.settle();
        assert_eq!(player.tile_of(unit), player.mark(mark));
    }
}

#[test]
fn a_big_unit_is_toggled_and_kept_selected_from_any_of_its_tiles() {
    let mut player = Player::new(Game::new("Sr. / ..."));
    let unit = player.selectable('S');
    player.insert(unit, Footprint::square(2));
    let (left, right) = (Some(PointerButton::Primary), Some(PointerButton::Secondary));
    player.insert_resource(ClickBindings { order: right, deselect: left, ..default() });
    "rr".chars().for_each(|mark| player.click(mark));
    assert_eq!(player.selected(), [unit]);

    let mut keys = ButtonInput::default();
    keys.press(KeyCode::ShiftLeft);
    player.insert_resource(keys).insert_resource(ClickBindings::default());
    player.click('r');
    assert_eq!((player.selected(), player.events(unit)), (vec![], vec![]));
}

/// Whether a press on the goal is obeyed as an order or to deselect, with this done before its release.
fn is_obeyed(button: PointerButton, meanwhile: impl Fn(&mut Player)) -> bool {
    let mut player = Player::new(Game::new("S.G"));
    let unit = player.selectable('S');
    let camera = player.camera;
    // Tiles are wide enough for the pointer to stay on one.
    player.insert(camera, Transform::from_scale(vec3(0.1, 0.1, 1.0)));
    player.update();
    player.click('S');
    player.hover('G');
    player.act(PointerAction::Press(button));
    meanwhile(&mut player);
    player.act(PointerAction::Release(button));
    player.settle();
    let is_obeyed = !player.events(unit).is_empty() || player.selected().is_empty();

    player.trigger(Select { entity: unit });
    player.click('.');
    player.settle();
    assert_eq!(player.tile_of(unit), player.mark('.'), "the next click counts");
    is_obeyed
}

fn slide(player: &mut Player, by: f32) {
    player.location.position.y += by;
    player.act(PointerAction::Move { delta: Vec2::Y * by });
}

fn pan(player: &mut Player, pixels: f32) {
    let camera = player.camera;
    player.world_mut().get_mut::<Transform>(camera).unwrap().translation.x += pixels / 10.0;
    player.ticks(2);
}

/// About the goal, which stays under the pointer.
fn turn_and_zoom(player: &mut Player, angle: f32, factor: f32) {
    let (camera, goal) = (player.camera, (Vec2::from(player.mark('G')) * 16.0).extend(0.0));
    let mut view = player.world_mut().get_mut::<Transform>(camera).unwrap();
    view.rotate_around(goal, Quat::from_rotation_z(angle));
    view.translation = goal + (view.translation - goal) * factor;
    view.scale *= vec3(factor, factor, 1.0);
    player.ticks(2);
}

#[test]
fn no_camera_gesture_orders_or_deselects() {
    let gestures: [fn(&mut Player); 8] = [
        |player| [250.0, -250.0].into_iter().for_each(|by| slide(player, by)),
        |player| {
            for by in [250.0, -250.0] {
                player.location.position.y += by;
                let action = PointerAction::Move { delta: Vec2::Y * by };
                let input = PointerInput::new(player.pointer, player.location.clone(), action);
                player.world_mut().write_message(input);
            }
        },
        |player| {
            let (unit, phase) = (MouseScrollUnit::Line, TouchPhase::Moved);
            player.act(PointerAction::Scroll { unit, x: 0.0, y: 1.0, phase });
        },
        |player| player.press_and_release(PointerButton::Middle),
        |player| pan(player, 40.0),
        |player| turn_and_zoom(player, 0.0, 2.0),
        |player| turn_and_zoom(player, 0.5, 1.0),
        |player| [250.0, -250.0].into_iter().for_each(|by| pan(player, by)),
    ];
    for button in [PointerButton::Primary, PointerButton::Secondary] {
        assert!(is_obeyed(button, |player| slide(player, 10.0)), "a hand may tremble");
        assert!(is_obeyed(button, |player| pan(player, 10.0)), "a camera may drift");
        for (index, gesture) in gestures.iter().enumerate() {
            assert!(!is_obeyed(button, gesture), "gesture {index} with {button:?}");
        }
    }
}

#[test]
fn neither_finger_of_a_pinch_is_a_tap() {
    for lifted in [[0, 1], [1, 0]] {
        let mut player = Player::new(Game::new("S.ab"));
        let entity = player.selectable('S');
        player.trigger(Select { entity });
        let mut places = Vec::new();
        for (finger, mark) in [(0, 'a'), (1, 'b')] {
            player.pointer = PointerId::Touch(finger);
            player.game.spawn(player.pointer);
            player.hover(mark);
            player.act(PointerAction::Press(PointerButton::Primary));
            places.push((player.pointer, player.location.clone()));
        }
        for finger in lifted {
            (player.pointer, player.location) = places[finger].clone();
            player.act(PointerAction::Release(PointerButton::Primary));
        }
        player.settle();
        assert_eq!(player.events(entity), []);
    }
}

#[test]
fn a_release_that_is_lost_with_the_focus_spoils_no_later_click() {
    let mut game = Game::new("S.G");
    game.add_message::<WindowFocused>();
    let mut player = Player::new(game);
    let unit = player.selectable('S');
    player.hover('G');
    player.act(PointerAction::Press(PointerButton::Middle));
    player.world_mut().write_message(WindowFocused { window: Entity::PLACEHOLDER, focused: false });
    player.click('S');
    assert_eq!(player.selected(), [unit]);
}

#[test]
fn with_no_player_side_a_click_does_not_find_a_hidden_unit() {
    for has_side in [false, true] {
        let mut player = Player::new(Game::new("S.H"));
        let [unit, hidden] = ['S', 'H'].map(|mark| player.selectable(mark));
        player.insert(hidden, Hidden::default());
        if has_side {
            player.insert(hidden, Side(1));
        }
        player.click('H');
        assert_eq!(player.selected(), []);
        player.click('S');
        player.hover('H');
        assert_eq!(player.preview(unit), Some(Ok(cost(2.0))));
        player.click('H');
        player.settle();
        assert_eq!(player.outcomes(unit), [MoveOutcome::Ambushed(hidden)]);
    }
}

#[test]
fn a_hidden_units_sprite_does_not_draw_the_pointer() {
    let mut player = Player::new(Game::new("x / H"));
    let hidden = player.selectable('H');
    player.insert(hidden, Hidden::default());
    player.cover_with(hidden);
    player.click('x');
    assert_eq!((player.hovered(), player.selected()), (Some(player.mark('x')), vec![]));
}

#[test]
fn an_unexplored_hole_is_picked_like_any_tile_until_it_is_revealed() {
    for has_player_side in [false, true] {
        let mut player = Player::new(Game::new("S_"));
        player.configure(Fog::default());
        if has_player_side {
            player.insert_resource(PlayerSide(Side(0)));
        }
        player.hover('_');
        assert_eq!(player.hovered(), Some(player.mark('_')));
        let place = player.place(player.mark('_'));
        player.trigger(RevealTile { place, side: Side(0) });
        player.update();
        assert_eq!(player.hovered(), None);
    }
}

#[test]
fn a_pit_is_picked_on_its_floor_and_its_far_wall() {
    let mut player = Player::new(Game::new("b / a / S"));
    player.configure(Lift(4.0));
    for mark in ['a', 'S'] {
        let pit = player.mark(mark);
        player.paint(pit, Height(-2));
    }
    for (y, expected) in [(-18.0, None), (-12.0, Some('S')), (12.0, Some('a')), (20.0, Some('b'))] {
        player.point_at(vec2(0.0, y));
        assert_eq!(player.hovered(), expected.map(|mark| player.mark(mark)), "at {y}");
    }
}
