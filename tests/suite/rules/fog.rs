use super::*;

/// Only the first two columns are known.
fn foggy(map: &str, points: u32) -> Case {
    let mut case = Case::new(map, points);
    case.configure(Fog(Terrain::new(2)));
    case.paint_columns(0..2, KnownTo(OURS.into()));
    case
}

#[test]
fn unknown_tiles_count_at_the_stated_cost_whatever_lies_there() {
    for map in ["S...G", "S.9#G", "S.00G"] {
        let mut case = foggy(map, 7);
        case.edge((2, 0), (3, 0), Crossing::Wall);
        case.edge((1, 0), (4, 0), Crossing::Portal(Cost::ZERO));
        case.paint_columns(1..4, Road(Cost::ZERO));
        assert_eq!((case.price(), case.range()), (Ok(7.0), vec![0, 1, 2, 3, 4]));
    }
}

#[test]
fn a_walk_into_fog_pays_the_truth() {
    let mut case = foggy("S...G", 7);
    assert_eq!(case.go(case.order().provisional()), (MoveOutcome::Arrived, 4, 3.0));
    assert!(case.get::<Provisional>(case.unit).is_none(), "scouting cannot be undone");

    let mut case = foggy("S.3G", 3);
    let order = case.order();
    assert_eq!(case.march(order).iter().map(|tile| tile.x).collect::<Vec<_>>(), [1, 2, 3]);
}

#[test]
fn a_walk_ends_where_fog_hid_that_the_way_is_closed() {
    for map in ["S.#G", "S.9G"] {
        let mut case = foggy(map, 7);
        let blocked = MoveOutcome::Blocked(Blocker::Terrain(case.place(case.column(2))));
        assert_eq!(case.go(case.order()), (blocked, 1, 6.0));
    }
}

#[test]
fn what_a_side_learns_on_the_way_turns_its_unit() {
    let mut case = foggy("S..#G / .....", 20);
    case.add_observer(
        |_: On<TileEntered>, tiles: Query<Entity, With<TilemapId>>, mut commands: Commands| {
            tiles.iter().for_each(|tile| _ = commands.entity(tile).insert(KnownTo(Sides::ALL)));
        },
    );
    assert_eq!(case.go(case.order()), (MoveOutcome::Arrived, 4, 14.0));
}

#[test]
fn fog_does_not_let_a_unit_cut_a_corner() {
    let mut case = foggy("S. / #G", 5);
    case.configure(Diagonals::default());
    let goal = case.goal();
    case.paint(goal, KnownTo(OURS.into()));
    let blocked = MoveOutcome::Blocked(Blocker::Terrain(case.place(goal)));
    assert_eq!(case.go(case.order()), (blocked, 0, 5.0));
}

#[test]
fn a_one_turn_order_ends_where_fog_hid_its_price() {
    let mut case = foggy("S.3", 3).with(OneTurnOrders);
    let blocked = MoveOutcome::Blocked(Blocker::Terrain(case.place(case.goal())));
    assert_eq!(case.go(case.order()), (blocked, 1, 2.0));
}

fn reveal(case: &mut Case, tile: TilePos, side: Side) {
    let place = case.place(tile);
    case.trigger(RevealTile { place, side });
}

fn knows_hole(case: &Case, tile: TilePos) -> bool {
    case.get::<KnownEmptyCells>(case.board).is_some_and(|cells| cells.known_to(tile).contains(OURS))
}

#[test]
fn a_hole_is_unexplored_until_it_is_revealed_to_the_side() {
    let mut case = foggy("S._G", 9);
    let (hole, goal) = (case.mark('_'), case.goal());
    reveal(&mut case, hole, THEIRS);
    reveal(&mut case, TilePos::new(9, 9), OURS);
    assert_eq!(case.price(), Ok(5.0));
    reveal(&mut case, goal, OURS);
    assert_eq!(case.price(), Ok(4.0));
    reveal(&mut case, hole, OURS);
    assert_eq!(case.price(), Err(RouteError::CutOff));
    case.configure(EmptyCells(Terrain::new(5)));
    assert_eq!(case.price(), Ok(7.0));
    let board = case.board;
    case.remove::<KnownEmptyCells>(board);
    assert_eq!(case.price(), Ok(4.0));
}

#[test]
fn a_side_that_knew_a_tile_sees_it_go() {
    let mut case = foggy("S..G", 9);
    for (column, price) in [(2, Ok(5.0)), (1, Err(RouteError::CutOff))] {
        let tile = case.column(column);
        let tile = case.tile_entity(tile);
        case.despawn(tile);
        assert_eq!(case.price(), price);
    }
}

#[test]
fn a_walker_learns_of_a_hole_by_meeting_it_and_goes_round_or_ends() {
    let mut case = foggy("S._G / ....", 20);
    assert_eq!(case.go(case.order()), (MoveOutcome::Arrived, 3, 15.0));
    assert!(knows_hole(&case, case.mark('_')));

    for map in ["S._G", "S._"] {
        let mut case = foggy(map, 20);
        let blocked = MoveOutcome::Blocked(Blocker::Terrain(case.place(case.mark('_'))));
        assert_eq!(case.go(case.order()), (blocked, 1, 19.0));
        assert!(case.price().is_err());
    }
}

#[test]
fn a_walker_meets_a_hole_with_any_of_its_tiles_and_at_a_corner() {
    let mut case = foggy("S...G. / ..._.. / ...... / ......", 40).with(Footprint::square(2));
    assert_eq!(case.go(case.order()).0, MoveOutcome::Arrived);

    let mut case = Case::new("S_ / .G", 9);
    case.configure((Fog::default(), Diagonals::default()));
    assert_eq!(case.go(case.order()), (MoveOutcome::Arrived, 1, 7.0));
    assert!(knows_hole(&case, case.mark('_')));
}

#[test]
fn a_given_route_ends_at_an_unexplored_hole() {
    let mut case = foggy("S._G / ....", 20);
    let route = case.route().unwrap();
    let blocked = MoveOutcome::Blocked(Blocker::Terrain(case.place(case.mark('_'))));
    assert_eq!(case.go(MoveTo::along(case.unit, &route)), (blocked, 1, 19.0));
}

#[test]
fn a_unit_that_explores_as_it_walks_turns_before_a_hole() {
    fn explore(entered: On<TileEntered>, paths: Pathfinder, mut commands: Commands) {
        let Place { board, tile } = entered.at;
        if let Some(ahead) = paths.neighbor(Search::on(board, tile), Dir2::X) {
            commands.trigger(RevealTile { place: Place::new(board, ahead), side: OURS });
        }
    }
    let mut case = foggy("S._G / ....", 20);
    case.add_observer(explore);
    assert_eq!(case.go(case.order()), (MoveOutcome::Arrived, 3, 15.0));
}

#[cfg(feature = "serialize")]
#[test]
fn a_load_restores_who_knows_each_hole() {
    let mut case = foggy("Sa__b", 9);
    let ([a, b], maps) = (['a', 'b'].map(|mark| case.mark(mark)), [case.board]);
    let holes = [2, 3].map(|x| case.column(x));
    reveal(&mut case, holes[0], OURS);
    let unknown = case.tile_entity(b);
    case.despawn(unknown);
    let text = SaveFormat::default().save(case.world_mut(), &maps).unwrap();

    reveal(&mut case, holes[1], OURS);
    for maps in [&maps[..], &[]] {
        let text = match maps {
            [] => SaveFormat::default().save(case.world_mut(), &[]).unwrap(),
            _ => text.clone(),
        };
        SaveFormat::default().load(case.world_mut(), maps, &text).unwrap();
        let mut boards = case.world_mut().query::<&KnownEmptyCells>();
        let known = boards.single(case.world()).unwrap();
        let knows = [a, holes[0], holes[1], b].map(|tile| known.known_to(tile).contains(OURS));
        assert_eq!(knows, [false, true, false, false]);
    }
}
