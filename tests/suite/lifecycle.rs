//! Boards, tiles, layers, edges and the selection, when Bevy disables, clones or despawns them.

use bevy::{ecs::entity_disabling::Disabled, state::app::StatesPlugin};

use crate::{
    game::*,
    overlay::{columns_in, drawing_game},
    player::Player,
};

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Screen {
    #[default]
    Battle,
    Menu,
}

fn go_to(game: &mut Game, screen: Screen) {
    game.world_mut().resource_mut::<NextState<Screen>>().set(screen);
    game.update();
}

fn clone(game: &mut Game, entity: Entity) -> Entity {
    let mut entity = game.world_mut().entity_mut(entity);
    entity.clone_and_spawn_with_opt_out(|builder| _ = builder.linked_cloning(true))
}

fn frames(game: &mut Game) -> Vec<i32> {
    let selected = Color::srgb(0.1, 0.0, 0.0);
    if game.world().resource::<OverlayStyle>().selected != selected {
        game.insert_resource(OverlayStyle { selected, hovered: selected, ..default() });
    }
    columns_in(game, selected)
}

#[test]
fn a_disabled_tile_counts_through_every_edit() {
    let mut game = Game::new("S_G");
    game.configure(TerrainByTexture::new([(1, Terrain::new(6))]));
    let tile = game.spawn_tile(game.at(1, 0), (Terrain::new(3), TileTextureIndex(0), Disabled));
    assert_eq!(game.cost(), Ok(cost(4.0)));
    game.configure(Diagonals::default());
    assert_eq!(game.cost(), Ok(cost(4.0)));
    game.remove::<Terrain>(tile);
    assert_eq!(game.cost(), Ok(cost(2.0)));
    game.world_mut().get_mut::<TileTextureIndex>(tile).unwrap().0 = 1;
    game.update();
    assert_eq!(game.cost(), Ok(cost(7.0)));
    game.despawn(tile);
    assert_eq!(game.cost(), Err(RouteError::CutOff));
}

#[test]
fn a_disabled_layer_or_edge_counts_until_it_is_despawned() {
    let mut game = Game::new("S.G");
    let layer = game.spawn((LayerOf(game.board), Blend::Sum, Disabled));
    game.spawn((TilePos::new(1, 0), TilemapId(layer), Terrain::new(2), ChildOf(layer), Disabled));
    let edge = Edge::on(game.board, game.mark('S'), game.mark('.'));
    let door = game.spawn((edge, Crossing::ClosedDoor(Cost::new(10)), Disabled));
    assert_eq!(game.cost(), Ok(cost(14.0)));
    game.despawn(layer);
    assert_eq!(game.cost(), Ok(cost(12.0)));
    game.despawn(door);
    assert_eq!(game.cost(), Ok(cost(2.0)));
}

#[test]
fn a_disabled_unit_is_not_selected() {
    let mut game = drawing_game("S..");
    let entity = game.unit('S');
    game.insert(entity, (Selectable, MovementPoints::new(1)));
    game.trigger(Select { entity });
    assert_eq!(frames(&mut game), [0]);
    game.insert(entity, Disabled);
    game.trigger(Select { entity });
    game.trigger(ToggleSelection { entity });
    game.trigger(ChooseTile(game.place(game.mark('S'))));
    assert!(frames(&mut game).is_empty());
    assert!(game.get::<Selected>(entity).is_none() && game.get::<RangePreview>(entity).is_none());
}

#[test]
fn a_board_that_a_state_disables_is_neither_picked_nor_drawn_on_until_it_returns() {
    let mut game = drawing_game("S.G");
    game.add_plugins(StatesPlugin).init_state::<Screen>();
    game.configure((DisableOnExit(Screen::Battle), EnableOnEnter(Screen::Battle)));
    let mut player = Player::new(game);
    let unit = player.selectable('S');
    player.click('S');
    player.hover('G');
    for _ in 0..3 {
        assert_eq!(frames(&mut player), [0, 2]);
        go_to(&mut player, Screen::Menu);
        player.click('G');
        assert_eq!((frames(&mut player), player.hovered()), (vec![], None));
        go_to(&mut player, Screen::Battle);
    }
    assert_eq!(player.get::<Children>(player.board).unwrap().len(), 1);
    assert_eq!(player.events(unit), []);
}

#[test]
fn a_level_that_a_state_despawns_leaves_nothing_behind() {
    let mut game = drawing_game("S.G");
    game.add_plugins(StatesPlugin).init_state::<Screen>();
    let level = game.spawn((DespawnOnExit(Screen::Battle), Transform::default()));
    game.configure((ChildOf(level), Fog::default()));
    let layer = game.spawn((LayerOf(game.board), ChildOf(level)));
    game.spawn((TilePos::new(1, 0), TilemapId(layer), ChildOf(layer)));
    let edge = Edge::on(game.board, game.mark('S'), game.mark('G'));
    game.spawn((edge, Crossing::Portal(Cost::ZERO), ChildOf(level)));
    let mut player = Player::new(game);
    let unit = player.selectable('S');
    player.insert(unit, MovementPoints::new(3));
    player.click('S');
    player.hover('G');
    go_to(&mut player, Screen::Menu);
    assert_eq!((frames(&mut player), player.hovered()), (vec![], None));
    assert!(player.get::<RangePreview>(unit).is_none() && player.preview(unit).is_none());
}

#[test]
fn the_overlay_returns_after_the_boards_children_are_despawned() {
    let mut game = drawing_game("S..");
    let place = game.place(game.mark('S'));
    game.insert_resource(HoveredTile(Some(place)));
    assert_eq!([frames(&mut game), frames(&mut game)], [[0], [0]]);
    game.world_mut().entity_mut(place.board).despawn_children();
    assert_eq!(frames(&mut game), [0]);
}

#[test]
fn a_clone_of_a_selected_unit_is_not_selected() {
    let mut game = Game::new("S.G");
    let entity = game.unit('S');
    game.insert(entity, MovementPoints::new(2));
    game.trigger(Select { entity });
    let goal = game.place(game.mark('G'));
    game.insert_resource(HoveredTile(Some(goal))).update();
    let twin = clone(&mut game, entity);
    let marks = |unit: Entity| {
        let unit = game.world().entity(unit);
        [
            unit.contains::<Selected>(),
            unit.contains::<RangePreview>(),
            unit.contains::<RoutePreview>(),
        ]
    };
    assert_eq!([entity, twin].map(marks), [[true; 3], [false; 3]]);
}

#[test]
fn a_clone_of_a_board_has_its_rules_and_none_of_its_units_layers_or_marks() {
    let mut game = drawing_game("____");
    game.configure((EmptyCells(Terrain::new(2)), Wrap::X));
    let layer = game.spawn(LayerOf(game.board));
    game.spawn((TilePos::new(3, 0), TilemapId(layer), Terrain::new(5)));
    let entity = game.unit_at(TilePos::new(1, 0));
    game.trigger(Select { entity });
    assert_eq!(frames(&mut game), [1]);

    let board = game.board;
    let twin = clone(&mut game, board);
    let across = |game: &mut Game, board| {
        let start = Search::on(board, TilePos::new(0, 0));
        game.ask(|paths| [1, 3].map(|x| paths.route(start, TilePos::new(x, 0)).map(|it| it.cost())))
    };
    assert_eq!(across(&mut game, twin), [Ok(cost(2.0)); 2]);
    assert_eq!(across(&mut game, board), [Err(RouteError::Blocked(entity)), Ok(cost(5.0))]);
    game.trigger(Deselect);
    assert!(frames(&mut game).is_empty());
}

#[test]
fn a_cloned_tile_or_edge_counts_where_it_is_put() {
    let mut game = Game::new("S3_G");
    let tile = game.tile_entity(TilePos::new(1, 0));
    let tile = clone(&mut game, tile);
    game.insert(tile, TilePos::new(2, 0));
    assert_eq!(game.cost(), Ok(cost(7.0)));
    let board = game.board;
    let edge = |x| Edge::on(board, TilePos::new(x, 0), TilePos::new(x + 1, 0));
    let door = game.spawn((edge(0), Crossing::ClosedDoor(Cost::new(10))));
    let door = clone(&mut game, door);
    game.insert(door, edge(1));
    assert_eq!(game.cost(), Ok(cost(27.0)));
}

#[test]
fn a_unit_stays_on_its_tile_when_a_parent_of_its_board_is_disabled() {
    let mut game = Game::new(".S");
    let level = game.spawn(Transform::from_xyz(100.0, 0.0, 0.0));
    game.configure(ChildOf(level));
    let unit = game.unit('S');
    game.update();
    game.insert(level, Disabled);
    game.update();
    assert_eq!(game.position(unit), vec2(116.0, 0.0));
}
