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
