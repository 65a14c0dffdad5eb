use super::*;

#[test]
fn a_thin_wall_blocks_both_ways_and_diagonals_at_its_end() {
    let mut case = Case::free("SG / ..");
    let wall = case.edge((0, 0), (1, 0), Crossing::Wall);
    assert_eq!((case.between(0, 1), case.between(1, 0)), (Ok(3.0), Ok(3.0)));
    case.configure(Diagonals { cost: DiagonalCost::One, corners: CornerCutting::Always });
    assert_eq!(case.price(), Ok(3.0));
    case.despawn(wall);
    assert_eq!(case.price(), Ok(1.0));
}

#[test]
fn a_door_costs_points_to_open() {
    let mut case = Case::new("S.G", 9);
    let door = case.edge((1, 0), (2, 0), Crossing::LockedDoor);
    assert_eq!(case.price(), Err(RouteError::CutOff));
    case.insert(door, Crossing::OpenDoor);
    assert_eq!(case.price(), Ok(2.0));
    case.insert(door, Crossing::ClosedDoor(Cost::new(2)));
    assert_eq!(case.price(), Ok(4.0));

    let (unit, there_and_back) = (case.unit, [case.goal(), case.column(0)]);
    assert_eq!(
        case.ask(|paths| paths.route_via(unit, there_and_back)).unwrap().cost(),
        Cost::new(6)
    );
    let order = MoveTo::new(unit, there_and_back[1]).via([there_and_back[0]]);
    assert_eq!(
        (case.go(order), case.get(door)),
        ((MoveOutcome::Arrived, 0, 3.0), Some(&Crossing::OpenDoor))
    );
}

#[test]
fn a_ledge_is_crossed_one_way_by_routes_ranges_and_fields() {
    let mut case = Case::free("SG / ..");
    case.edge((0, 0), (1, 0), Crossing::Ledge);
    let (top, foot) = (case.column(0), case.column(1));
    for (from, to, expected) in [(top, foot, 1), (foot, top, 3)] {
        let unit = Search::unit(case.unit);
        case.ask(|paths| {
            assert_eq!(paths.route(unit.at(from), to).unwrap().cost(), Cost::new(expected));
            assert_eq!(paths.range(unit.at(from)).unwrap().cost(to), Some(Cost::new(expected)));
            assert_eq!(paths.field(unit.at(to)).unwrap().distance(from), Ok(Cost::new(expected)));
        });
    }
}

#[test]
fn height_limits_climbs_and_drops() {
    let climber = |from, down, extra| {
        let mut case = Case::free("....").with((
            OnTile::new(from, 0),
            Climbing { up: 1, down, cost_per_level: Cost::new(extra) },
        ));
        (0..).zip([0, 1, 3, 0]).for_each(|(x, level)| case.paint_columns([x], Height(level)));
        case
    };
    assert_eq!(climber(0, 2, 0).range(), [0, 1]);
    assert_eq!(climber(2, 2, 0).range(), [0, 1, 2]);
    assert_eq!(climber(2, 3, 0).range(), [0, 1, 2, 3]);
    assert_eq!(
        (climber(0, 2, 1).between(0, 1), climber(0, 2, 1).between(1, 0)),
        (Ok(2.0), Ok(1.0))
    );
}

#[test]
fn a_portal_is_one_step_at_its_own_cost() {
    let mut case = Case::free("..........");
    let portal = case.edge((1, 0), (8, 0), Crossing::Portal(Cost::new(1)));
    assert_eq!(
        (case.between(0, 9), case.between(3, 9), case.between(9, 0)),
        (Ok(3.0), Ok(4.0), Ok(3.0))
    );
    case.insert(portal, Crossing::OneWayPortal(Cost::new(1)));
    assert_eq!((case.between(0, 9), case.between(9, 0)), (Ok(3.0), Ok(9.0)));
}

#[test]
fn stairs_join_two_maps() {
    let mut case = Case::new("S..", 6);
    let attic = "..."
        .parse::<TextMap>()
        .unwrap()
        .spawn(&mut case.world_mut().commands(), TilemapType::Square);
    let [landing, goal] = [0, 2].map(|x| Place::new(attic, TilePos::new(x, 0)));
    let (unit, start) = (case.unit, case.place(case.column(0)));
    case.game.spawn((
        Edge { from: case.place(case.column(2)), to: landing },
        Crossing::Portal(Cost::new(2)),
    ));
    case.ask(|paths| {
        assert_eq!(paths.range(unit).unwrap().cost(goal), Some(Cost::new(6)));
        let descent = paths.field(Search::unit(unit).at(goal)).unwrap().route_from(start).unwrap();
        assert!(descent.places().eq(paths.route(unit, goal).unwrap().places()));
    });
    assert_eq!(case.go(MoveTo::new(unit, goal).provisional()), (MoveOutcome::Arrived, 2, 0.0));
    assert_eq!(case.get(unit), Some(&UnitOf(attic)));
    case.trigger(UndoMove { entity: unit });
    assert_eq!((case.get(unit), case.state()), (Some(&UnitOf(start.board)), (0, 6.0)));
}

#[test]
fn a_portal_to_nowhere_does_nothing() {
    let mut case = Case::free("S..G#");
    let gone = case.spawn(());
    case.despawn(gone);
    let from = case.place(case.column(0));
    for to in [
        Place::new(gone, TilePos::new(0, 0)),
        case.place(TilePos::new(99, u32::MAX)),
        case.place(case.column(4)),
        from,
    ] {
        case.spawn((Edge { from, to }, Crossing::Portal(Cost::ZERO)));
    }
    assert_eq!((case.price(), case.range()), (Ok(3.0), vec![0, 1, 2, 3]));
}

#[test]
fn hundreds_of_linked_portals_are_each_claimed_once() {
    let mut game = Game::open(100, 100);
    let gates: Vec<_> =
        (0..200).map(|index| TilePos::new(index % 20 * 5, index / 20 * 10)).collect();
    for (index, &from) in gates.iter().enumerate() {
        for &to in &gates[..index] {
            game.spawn((Edge::on(game.board, from, to), Crossing::Portal(Cost::new(1))));
        }
    }
    let search = Search::on(game.board, TilePos::new(1, 0)).with_points(MovementPoints::new(3));
    game.ask(|paths| {
        let in_range = paths.range(search).unwrap().iter().len();
        assert!(in_range > 900 && paths.tiles_claimed() == in_range);
        assert_eq!(paths.route(search, TilePos::new(96, 90)).unwrap().cost(), Cost::new(3));
        assert!(paths.tiles_claimed() < 3 * in_range);
    });
}

const GAPS: &str = "S.#G. / ..... / ..#.. / ..... / .....";

#[test]
fn a_big_unit_needs_room_and_pays_the_mean_or_the_worst() {
    assert_eq!(
        (Case::free(GAPS).price(), Case::free(GAPS).with(Footprint::square(2)).price()),
        (Ok(5.0), Ok(9.0))
    );
    for (cost, expected) in [(FootprintCost::Mean, 1.5), (FootprintCost::Worst, 3.0)] {
        assert_eq!(
            Case::free("S.3 / ...").with(Footprint { cost, ..Footprint::square(2) }).between(0, 1),
            Ok(expected)
        );
    }
    let mut case = Case::free("S... / .E.. / ..G.").with_enemies(Footprint::square(2));
    assert_eq!(case.route(), Err(RouteError::Blocked(case.enemies[0])));
}

#[test]
fn a_big_unit_arrives_on_each_tile_of_its_range_at_the_quoted_cost() {
    let new_case =
        || Case::new("S.3.. / .2... / ...#. / 4.... / ...E.", 7).with(Footprint::square(2));
    let mut case = new_case();
    let unit = case.unit;
    let range = case.ask(|paths| paths.range(unit)).unwrap();
    assert!(range.iter().len() > 7);
    for (place, quoted) in range.iter() {
        let mut case = new_case();
        assert_eq!(
            case.go(MoveTo::new(case.unit, place.tile).instant()),
            (MoveOutcome::Arrived, place.tile.x, 7.0 - quoted.as_f64())
        );
    }
}

#[test]
fn a_big_unit_neither_straddles_a_wall_nor_pays_a_door_twice() {
    let mut case = Case::free("S.G. / ....").with(Footprint::square(2));
    case.edge((1, 0), (2, 0), Crossing::ClosedDoor(Cost::new(3)));
    assert_eq!(case.price(), Ok(5.0));
    case.edge((3, 0), (3, 1), Crossing::Wall);
    assert_eq!(case.price(), Err(RouteError::CutOff));
}

#[test]
fn a_bad_footprint_is_named() {
    for side in [0, 17] {
        assert_eq!(
            Case::free(GAPS).with(Footprint::square(side)).route(),
            Err(RouteError::BadFootprint)
        );
    }
    let mut case = Case::free(GAPS).with(Footprint::square(2));
    case.configure(TextMap::HEX);
    assert_eq!(case.route(), Err(RouteError::BadFootprint));
}

#[test]
fn a_cylinder_joins_its_first_and_last_columns() {
    let mut case = Case::new("S.......", 2);
    case.configure(Wrap::X);
    assert_eq!((case.between(1, 6), case.range()), (Ok(3.0), vec![0, 1, 2, 6, 7]));
    let [a, b] = [1, 6].map(|x| case.place(case.column(x)));
    assert_eq!(case.ask(|paths| paths.distance(a, b)), Some(3));
    case.configure(Wrap::Both);
    assert_eq!(case.route(), Err(BoardError::CannotWrap.into()));

    let mut odd_hexes = Case::free("S......");
    odd_hexes.configure((Wrap::X, TextMap::HEX));
    assert_eq!(odd_hexes.route(), Err(BoardError::CannotWrap.into()));
}

#[test]
fn a_goal_stays_on_the_board_where_its_order_began() {
    let mut case = Case::free("S#G");
    let tunnel = "...\n..."
        .parse::<TextMap>()
        .unwrap()
        .spawn(&mut case.world_mut().commands(), TilemapType::Square);
    for x in [0, 2] {
        let edge =
            Edge { from: case.place(case.column(x)), to: Place::new(tunnel, case.column(x)) };
        case.spawn((edge, Crossing::Portal(Cost::new(1))));
    }
    case.game.trigger(case.order());
    case.ticks(STEP + 2);
    case.spawn((TilePos::new(1, 0), TilemapId(tunnel), Terrain::IMPASSABLE));
    case.settle();
    assert_eq!(
        (case.get(case.unit), case.tile_of(case.unit)),
        (Some(&UnitOf(case.board)), case.goal())
    );
}

#[test]
fn a_unit_in_a_portal_turns_back_at_once_if_the_board_beyond_is_despawned() {
    let mut case = Case::new("S.", 5);
    let attic = case.spawn((TilemapSize::new(2, 1), EmptyCells::default()));
    let edge = Edge { from: case.place(case.column(0)), to: Place::new(attic, TilePos::new(0, 0)) };
    case.spawn((edge, Crossing::Portal(Cost::new(4))));
    case.game.trigger(MoveTo::new(case.unit, edge.to));
    case.ticks(STEP);
    case.despawn(attic);
    case.ticks(2);
    assert_eq!(case.events(case.unit).last(), Some(&Logged::TurnedBack));
    case.settle();
    assert_eq!((case.state(), case.outcomes(case.unit).len()), ((0, 5.0), 1));
}
