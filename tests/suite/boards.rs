//! The board follows its tiles, with no rebuild call and no tick in between.

use fastrand::Rng;

use crate::game::*;

#[test]
fn a_bare_tile_costs_one_and_a_missing_tile_is_impassable() {
    let mut game = Game::new("S_G");
    assert_eq!(game.cost(), Err(RouteError::CutOff));
    game.configure(EmptyCells(Terrain::new(4)));
    assert_eq!(game.cost(), Ok(cost(5.0)));
    let tile = game.spawn_tile(game.at(1, 0), ());
    assert_eq!(game.cost(), Ok(cost(2.0)));
    game.despawn(tile);
    assert_eq!(game.cost(), Ok(cost(5.0)));
    game.remove::<EmptyCells>(game.board);
    assert_eq!(game.cost(), Err(RouteError::CutOff));
}

#[test]
fn a_tiles_own_terrain_beats_the_texture_table() {
    let mut game = Game::new("S_G");
    let tile = game.spawn_tile(game.at(1, 0), TileTextureIndex(7));
    game.configure(TerrainByTexture::new([(7, Terrain::new(3)), (8, Terrain::new(5))]));
    assert_eq!(game.cost(), Ok(cost(4.0)));
    game.insert(tile, Terrain::new(9));
    assert_eq!(game.cost(), Ok(cost(10.0)));
    game.remove::<Terrain>(tile);
    assert_eq!(game.cost(), Ok(cost(4.0)));

    game.world_mut().get_mut::<TileTextureIndex>(tile).unwrap().0 = 8;
    game.update();
    assert_eq!(game.cost(), Ok(cost(6.0)));

    game.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.world_mut().get_mut::<TileTextureIndex>(tile).unwrap().0 = 99;
    game.update();
    assert_eq!(game.cost(), Ok(cost(2.0)), "a paused game still sees edits");
}

#[test]
fn a_query_sees_an_edit_made_earlier_in_the_frame() {
    #[derive(Resource)]
    struct Seen(Cost);

    let mut game = Game::new("S.G");
    let (unit, goal, tile) = (game.unit('S'), game.mark('G'), game.tile_entity(TilePos::new(1, 0)));
    let edit = move |mut commands: Commands| _ = commands.entity(tile).insert(Terrain::new(7));
    let ask = move |mut paths: Pathfinder, mut commands: Commands| {
        commands.insert_resource(Seen(paths.route(unit, goal).unwrap().cost()));
    };
    game.add_systems(Update, (edit, ask).chain()).update();
    assert_eq!(game.world().resource::<Seen>().0, cost(8.0));
}

#[test]
fn maps_tiles_and_units_can_be_spawned_in_any_order() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..60 {
        let mut game = Game::new(".");
        let [map, unit, other, left, middle, right] = [(); 6].map(|()| game.spawn(()));
        let mut parts: Vec<Box<dyn Fn(&mut Game)>> = vec![
            Box::new(move |game| game.insert(map, TilemapSize::new(4, 1))),
            Box::new(move |game| game.insert(map, TilemapType::Square)),
            Box::new(move |game| game.insert(middle, Terrain::new(5))),
        ];
        for (x, unit) in [(0, unit), (2, other)] {
            parts.push(Box::new(move |game| game.insert(unit, UnitOf(map))));
            parts.push(Box::new(move |game| game.insert(unit, OnTile::new(x, 0))));
        }
        for (x, tile) in (0..).zip([left, middle, right]) {
            parts.push(Box::new(move |game| game.insert(tile, TilePos::new(x, 0))));
            parts.push(Box::new(move |game| game.insert(tile, TilemapId(map))));
        }
        rng.shuffle(&mut parts);
        parts.iter().for_each(|part| part(&mut game));

        let range = |game: &mut Game| {
            game.ask(|paths| {
                paths.range(unit).unwrap().iter().map(|(_, cost)| cost).collect::<Vec<_>>()
            })
        };
        assert_eq!(range(&mut game), [0.0, 5.0].map(cost));
        game.despawn(other);
        assert_eq!(range(&mut game), [0.0, 5.0, 6.0].map(cost));
    }
}

#[test]
fn a_batch_of_first_units_all_hold_their_tiles() {
    let mut game = Game::new(".");
    let map = game.spawn(TilemapSize::new(3, 1));
    let units: Vec<_> =
        game.world_mut().spawn_batch((0..3).map(|x| (UnitOf(map), OnTile::new(x, 0)))).collect();
    game.world_mut().flush();
    for (x, unit) in (0..).zip(units) {
        assert_eq!(
            game.ask(|paths| paths
                .units_at(Place::new(map, TilePos::new(x, 0)))
                .collect::<Vec<_>>()),
            [unit]
        );
    }
}

#[test]
fn a_tile_can_be_replaced_in_either_order() {
    let mut game = Game::new("S2G");
    let middle = game.at(1, 0);
    let old = game.tile_entity(middle);
    let new = game.spawn_tile(middle, Terrain::new(5));
    assert_eq!(game.cost(), Ok(cost(6.0)));
    game.despawn(new);
    assert_eq!(game.cost(), Ok(cost(3.0)));
    game.spawn_tile(middle, Terrain::new(7));
    game.despawn(old);
    assert_eq!(game.cost(), Ok(cost(8.0)));
}

#[test]
fn of_two_tiles_in_a_cell_a_new_board_takes_the_stored_one() {
    for stored in 0..2 {
        let mut game = Game::new("S_G");
        let tiles = [3, 5].map(|cost| game.spawn_tile(TilePos::new(1, 0), Terrain::new(cost)));
        let mut storage = TileStorage::empty(game.size);
        storage.set(&TilePos::new(1, 0), tiles[stored]);
        game.configure((storage, Board));
        assert_eq!(game.cost(), Ok(cost([4.0, 6.0][stored])));
    }
}

#[test]
fn a_tile_can_be_moved() {
    let mut game = Game::new("S_G / #_#");
    game.configure(TileStorage::empty(game.size));
    let (bridge, aside) = (game.at(1, 0), game.at(1, 1));
    let raft = game.spawn_tile(aside, ());
    game.insert(raft, bridge);
    assert_eq!(game.cost(), Ok(cost(2.0)));

    for (to, expected) in
        [(aside, false), (bridge, true), (TilePos::new(9, 9), false), (bridge, true)]
    {
        game.update();
        *game.world_mut().get_mut::<TilePos>(raft).unwrap() = to;
        let board = game.board;
        game.world_mut().get_mut::<TileStorage>(board).unwrap().checked_set(&to, raft);
        game.update();
        assert_eq!(game.cost().is_ok(), expected);
    }
    *game.world_mut().get_mut::<TilePos>(raft).unwrap() = aside;
    game.despawn(raft);
    assert_eq!(game.cost(), Err(RouteError::CutOff));
}

#[test]
fn a_map_can_change_type_and_size_in_place() {
    let mut game = Game::new("S. / .G");
    game.configure(TilemapType::Square);
    let board = game.board;
    *game.world_mut().get_mut(board).unwrap() = TilemapType::Hexagon(HexCoordSystem::Row);
    game.update();
    assert_eq!(game.cost(), Ok(cost(1.0)));
    game.world_mut().get_mut::<TilemapSize>(board).unwrap().x = 1;
    game.update();
    assert_eq!(game.cost(), Err(RouteError::GoalOffMap(game.mark('G'))));
}

#[test]
fn a_cheaper_tile_lowers_the_bound() {
    let mut game = Game::new("S33333G / 3333333");
    ['S', 'G'].into_iter().for_each(|mark| game.paint(game.mark(mark), Terrain::new(3)));
    assert_eq!(game.cost(), Ok(cost(18.0)));
    (0..7).for_each(|x| game.paint(game.at(x, 1), Terrain::new(0)));
    assert_eq!(game.cost(), Ok(cost(3.0)));
}

#[test]
fn boards_do_not_mix() {
    let mut game = Game::new("S.G");
    let second = "A9B"
        .parse::<TextMap>()
        .unwrap()
        .spawn(&mut game.world_mut().commands(), TilemapType::Square);
    let there = game.spawn((UnitOf(second), OnTile::new(1, 0)));
    let (here, goal) = (game.unit('S'), game.mark('G'));
    assert_eq!(game.carry_out(MoveTo::new(here, goal)), MoveOutcome::Arrived);
    assert_eq!(game.carry_out(MoveTo::new(there, Place::new(second, goal))), MoveOutcome::Arrived);
    let across = MoveTo::new(here, Place::new(second, TilePos::new(0, 0)));
    assert_eq!(game.carry_out(across), MoveOutcome::NoRoute(RouteError::CutOff));
}

#[test]
fn the_newer_of_two_tiles_still_counts_after_the_board_is_read_again() {
    let mut game = Game::new("S2G");
    let (middle, old) = (game.at(1, 0), game.tile_entity(TilePos::new(1, 0)));
    game.spawn_tile(middle, Terrain::new(5));
    // This puts the old tile last in a query.
    game.insert(old, Name::new("old"));
    game.configure(Diagonals::default());
    assert_eq!(game.cost(), Ok(cost(6.0)));
}

#[test]
fn after_any_edits_to_its_layers_a_board_is_as_if_read_afresh() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut game = Game::new("S2_1 / 3_12 / _12G");
        let (board, size) = (game.board, game.size);
        let (mut layers, mut tiles) = (Vec::new(), Vec::new());
        let costs = |game: &mut Game| {
            let start = Search::on(board, game.mark('S'));
            game.ask(|paths| paths.range(start))
        };
        for _ in 0..40 {
            let blend = rng.choice([Blend::Top, Blend::Worse, Blend::Better, Blend::Sum]).unwrap();
            let layer = rng.choice(&layers).copied();
            let tile = rng.choice(&tiles).copied();
            match (rng.u8(..9), layer, tile) {
                (0, Some(layer), _) => {
                    layers.retain(|&other| other != layer);
                    game.despawn(layer);
                }
                (1, Some(layer), _) => game.insert(layer, LayerOffset(ivec2(rng.i32(-1..2), 0))),
                (2, Some(layer), _) => game.insert(layer, blend),
                (3, Some(layer), _) => game.remove::<LayerOf>(layer),
                (4, Some(layer), _) => game.insert(layer, LayerOf(board)),
                (5, _, Some(tile)) => game.insert(tile, (Terrain::new(rng.u16(..9)), blend)),
                (6, _, Some(tile)) => game.insert(tile, Road(Cost::ZERO)),
                (7, Some(layer), _) => {
                    game.insert(layer, TerrainByTexture::new([(0, Terrain::new(rng.u16(..9)))]))
                }
                _ => {
                    let layer = *layers.push_mut(game.spawn(()));
                    for tile in every_tile(size).filter(|_| rng.bool()) {
                        tiles.push(game.spawn((tile, TilemapId(layer), TileTextureIndex(0))));
                    }
                    game.insert(layer, LayerOf(board));
                }
            }
            let followed = costs(&mut game);
            game.configure(Board);
            assert_eq!(followed, costs(&mut game), "seed {seed}");
        }
    }
}
