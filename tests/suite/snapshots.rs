//! Rule Q10, and what a snapshot costs. Random games are in `soak/snapshots.rs`.

use crate::game::*;

#[test]
fn a_guard_that_is_supposed_in_the_way_ends_the_danger_and_stays_where_it_is() {
    let mut game = Game::new("E.x.S / ##g##");
    let [enemy, guard] = ['E', 'g'].map(|mark| game.unit(mark));
    game.insert(enemy, (Side(1), MovementPoints::new(4), Weapon::MELEE));
    game.insert(guard, Side(0));
    let [post, healer, home] = ['x', 'S', 'g'].map(|mark| game.place(game.mark(mark)));
    let mut what_if = game.ask(|paths| paths.snapshot());
    what_if.move_unit(guard, post).unwrap();
    assert!(!what_if.danger_zone(Side(0)).contains(healer));
    assert!(game.ask(|paths| paths.danger_zone(Side(0))).contains(healer));
    assert_eq!((what_if.place(guard), game.tile_of(guard)), (Some(post), home.tile));
    what_if.remove::<Weapon>(enemy).unwrap();
    assert_eq!(what_if.danger_zone(Side(0)), Area::default());
}

#[test]
fn a_walker_that_is_moved_in_a_snapshot_is_at_rest_there() {
    let mut game = Game::new("a.x..G / b#####");
    let [walker, other] = ['a', 'b'].map(|mark| game.unit(mark));
    game.send(walker, 'G');
    game.ticks(STEP / 2);
    let mut what_if = game.ask(|paths| paths.snapshot());
    assert!(what_if.route(other, game.mark('G')).is_ok());
    what_if.move_unit(walker, game.place(game.mark('x'))).unwrap();
    assert_eq!(what_if.route(other, game.mark('G')), Err(RouteError::Blocked(walker)));
    assert_eq!(what_if.range(other).unwrap().iter().len(), 3);
}

#[test]
fn an_edit_that_makes_no_sense_names_its_cause() {
    let mut game = Game::new("SG");
    let (unit, stranger) = (game.unit('S'), game.spawn(()));
    let (here, outside) = (game.place(game.mark('S')), game.place(TilePos::new(2, 0)));
    let mut it = game.ask(|paths| paths.snapshot());
    let off_map = Err(SnapshotError::OffMap(outside.tile));
    assert_eq!(it.move_unit(unit, outside), off_map);
    assert_eq!(it.set_terrain(outside, Terrain::IMPASSABLE), off_map);
    assert_eq!(it.set_crossing(Edge { from: here, to: outside }, Crossing::Wall), off_map);
    assert_eq!(it.insert(stranger, Side(0)), Err(SnapshotError::NotAUnit(stranger)));
    assert_eq!(it.add_unit(Place::new(stranger, here.tile)), Err(BoardError::NotABoard.into()));
    assert_eq!(it.route(unit, game.mark('G')).map(|route| route.cost()), Ok(Cost::new(1)));
}

/// The bytes that it takes to make a snapshot, to edit and query a clone, and to edit the game meanwhile.
fn bytes_on(side: u32) -> u64 {
    let mut game = Game::open(side, side);
    let at = |x, y| Place::new(game.board, TilePos::new(x, y));
    let [a, b, c] = [at(3, 3), at(4, 3), at(9, 9)];
    let unit = game.unit_at(a.tile);
    let rider = game.spawn((
        UnitOf(game.board),
        OnTile::new(8, 8),
        MovementClass::default().with("forest", 3),
    ));
    for y in 0..side {
        game.spawn((
            Edge::on(game.board, TilePos::new(20, y), TilePos::new(21, y)),
            Crossing::Wall,
        ));
    }
    let edit = |it: &mut Snapshot| {
        it.move_unit(unit, c).unwrap();
        it.set_terrain(b, Terrain::IMPASSABLE).unwrap();
        it.set_crossing(Edge { from: a, to: b }, Crossing::LockedDoor).unwrap();
        assert_eq!(it.route(rider, a).unwrap().steps().len(), 10);
    };
    // The first search of a class prices the map for it, and makes room for its wave.
    edit(&mut game.ask(|paths| paths.snapshot()));
    let work = allocation_counter::measure(|| {
        let snapshot = game.ask(|paths| paths.snapshot());
        edit(&mut snapshot.clone());
        game.spawn_tile(b.tile, Terrain::new(5));
        game.insert(unit, OnTile(b.tile));
    });
    work.bytes_total
}

#[test]
fn a_snapshot_costs_what_changes_and_not_the_area_of_the_map() {
    let (small, large) = (bytes_on(64), bytes_on(1024));
    assert!(large < small * 5 / 4, "{small} bytes on 64x64, and {large} on 1024x1024");
}

#[test]
fn new_points_wake_a_unit_in_a_snapshot_as_they_do_in_the_game() {
    let mut game = Game::new("Sa..Gb");
    let [unit, friend] = ['S', 'a'].map(|mark| game.unit(mark));
    game.insert(friend, MovementPoints::new(1));
    game.send(friend, 'b');
    game.settle();
    let mut what_if = game.ask(|paths| paths.snapshot());
    assert_eq!(what_if.route(unit, game.mark('G')), Err(RouteError::Blocked(friend)));
    what_if.insert(friend, MovementPoints::new(1)).unwrap();
    assert_eq!(what_if.route(unit, game.mark('G')).unwrap().cost(), Cost::new(4));
}
