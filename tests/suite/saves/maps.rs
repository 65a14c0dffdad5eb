//! Maps that stay through a load, and that the game has changed since it spawned them.

use super::*;

/// What it costs to step onto each tile of a row from the one before.
fn prices(game: &mut Game) -> Vec<Option<f64>> {
    let (board, width) = (only::<Board>(game), game.size.x);
    let price = |x| {
        let search = Search::on(board, TilePos::new(x - 1, 0)).ignoring_units();
        game.ask(|paths| Some(paths.route(search, TilePos::new(x, 0)).ok()?.cost().as_f64()))
    };
    (1..width).map(price).collect()
}

#[test]
fn tiles_that_were_despawned_or_spawned_are_as_in_each_save() {
    let (mut game, middle) = (stored_map(), TilePos::new(1, 0));
    game.paint(middle, Terrain::new(4));
    let whole = game.save_with(&format());
    let tile = game.tile_entity(middle);
    game.despawn(tile);
    let holed = game.save_with(&format());

    for mut game in [game, stored_map()] {
        for (text, price) in [(&holed, None), (&whole, Some(4.0)), (&holed, None)] {
            game.load_with(&format(), text).unwrap();
            game.update();
            assert_eq!(prices(&mut game), [price, Some(1.0)]);
            let stored = game.get::<TileStorage>(game.board).unwrap().get(&middle);
            assert_eq!(stored, price.map(|_| game.tile_entity(middle)));
        }
    }
}

#[test]
fn of_two_tiles_in_a_cell_the_newer_still_counts() {
    let mut game = Game::new(".2");
    let spare = game.spawn(());
    game.spawn_tile(TilePos::new(1, 0), Terrain::new(3));
    game.insert(spare, (TilePos::new(1, 0), TilemapId(game.board), Terrain::new(4)));
    let (given, plain) = (game.save_with(&format()), save(&mut game));
    let mut other = Game::new("..");
    other.load_with(&format(), &given).unwrap();
    game.load_with(&format(), &given).unwrap();
    let mut rebuilt = load(&plain).unwrap();
    rebuilt.size = game.size;
    for mut game in [game, other, rebuilt] {
        assert_eq!((prices(&mut game), count::<TilePos>(&game)), (vec![Some(4.0)], 4));
    }
}

#[test]
fn layers_that_were_despawned_added_or_moved_are_as_in_each_save() {
    let add_layer = |game: &mut Game, name: &'static str, cost| {
        let layer = game.spawn((LayerOf(game.board), Name::new(name)));
        game.spawn((TilemapId(layer), TilePos::new(1, 0), Terrain::new(cost)));
        layer
    };
    let start = || {
        let mut game = Game::new("...");
        let layers = [add_layer(&mut game, "mud", 2), add_layer(&mut game, "snow", 3)];
        (game, layers)
    };
    let (mut game, [mud, snow]) = start();
    let first = game.save_with(&format());
    game.despawn(mud);
    game.insert(snow, LayerOffset(IVec2::X));
    add_layer(&mut game, "rubble", 5);
    let second = game.save_with(&format());

    for mut game in [game, start().0] {
        for (text, costs) in [(&second, [5.0, 3.0]), (&first, [3.0, 1.0]), (&second, [5.0, 3.0])] {
            game.load_with(&format(), text).unwrap();
            assert_eq!((prices(&mut game), count::<LayerOf>(&game)), (costs.map(Some).into(), 2));
        }
    }
}

#[test]
fn a_map_that_is_given_twice_is_refused() {
    let mut game = Game::new("..");
    let maps = [game.board, game.spawn((Board, game.size))];
    let text = format().save(game.world_mut(), &maps).unwrap();
    let refusal = Err(SaveError::OtherMap(maps[0]));
    assert_eq!(format().load(game.world_mut(), &[maps[0]; 2], &text), refusal);
}

#[test]
fn an_order_on_a_board_that_is_replaced_ends_as_despawned() {
    let mut game = Game::new("S..G");
    let (unit, text) = (game.unit('S'), save(&mut game));
    game.send(unit, 'G');
    game.ticks(3);
    format().load(game.world_mut(), &[], &text).unwrap();
    assert_eq!(game.outcomes(unit), [Despawned]);
}

#[test]
fn units_in_a_wall_on_each_other_or_off_the_map_are_saved_where_they_are() {
    let mut game = Game::new("#..");
    let tiles = [("walled", 0), ("under", 2), ("over", 2), ("outside", 70)];
    for (name, x) in tiles {
        game.spawn((UnitOf(game.board), OnTile::new(x, 0), Name::new(name)));
    }
    let walled = named(&mut game, "walled");
    game.trigger(MoveTo::new(walled, TilePos::new(1, 0)));
    game.ticks(3);
    let mut game = load(&save(&mut game)).unwrap();
    for (name, x) in tiles {
        let unit = named(&mut game, name);
        assert_eq!(game.tile_of(unit).x, x);
    }
    let walled = named(&mut game, "walled");
    game.settle();
    assert_eq!(game.outcomes(walled), [Arrived]);
}
