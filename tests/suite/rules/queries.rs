use super::*;

#[test]
fn the_range_has_each_stop_with_its_least_cost() {
    let mut case = Case::new(".2. / 3S. / .#.", 2);
    let unit = case.unit;
    let range = case.ask(|paths| paths.range(unit)).unwrap();
    let expected = [((1, 1), 0), ((2, 1), 1), ((1, 0), 2), ((2, 0), 2), ((2, 2), 2)];
    assert_eq!(range.iter().len(), expected.len());
    assert!(
        expected
            .iter()
            .all(|&((x, y), points)| range.cost(case.at(x, y)) == Some(Cost::new(points)))
    );

    let mut game = Game::open(9, 9);
    let search = Search::on(game.board, TilePos::new(4, 4)).with_points(MovementPoints::new(3));
    let count = |game: &mut Game| game.ask(|paths| paths.range(search).unwrap().iter().len());
    assert_eq!(count(&mut game), 25);
    game.configure(Diagonals { cost: DiagonalCost::One, ..default() });
    assert_eq!(count(&mut game), 49);
    game.configure(TextMap::HEX);
    assert_eq!(count(&mut game), 37);
}

#[test]
fn attack_positions_are_stops_at_the_weapons_distance() {
    for (map, points, (min, max), expected) in [
        ("S.A..E", 3, (2, 3), vec![3]),
        ("S.A..E", 3, (1, 1), vec![]),
        ("..SE", 2, (2, 2), vec![1]),
    ] {
        let mut case = Case::new(map, points);
        let (unit, target) = (case.unit, case.mark('E'));
        let positions =
            case.ask(|paths| paths.attack_positions(unit, Weapon { min, max }, target)).unwrap();
        assert_eq!(columns(positions.into_iter().map(|(place, _)| place)), expected);
    }
}

#[test]
fn the_danger_zone_uses_full_points_whatever_is_held() {
    for (map, last) in [("E......S", 5), ("E.S.....", 3)] {
        for held in [0, 3] {
            let mut case = Case::free(map)
                .with_enemies((MovementPoints::new(3).holding(held), Weapon { min: 1, max: 2 }));
            assert_eq!(
                columns(case.ask(|paths| paths.danger_zone(OURS)).iter()),
                Vec::from_iter(0..=last)
            );
        }
    }
}

#[test]
fn a_hidden_enemy_does_not_show_in_anothers_danger_zone() {
    let rules = (MovementPoints::new(2), Weapon::MELEE, PassesAllies);
    let [with, without] = ["E.H...S", "E.....S"].map(|map| {
        columns(Case::free(map).with_enemies(rules).ask(|paths| paths.danger_zone(OURS)).iter())
    });
    assert_eq!((with, without), (vec![0, 1, 2, 3], vec![0, 1, 2, 3]));
}

#[test]
fn the_nearest_goal_is_the_cheapest_to_walk_to() {
    let mut case = Case::free("G5S...G#G");
    let (unit, [left, right, beyond]) = (case.unit, [0, 6, 8].map(|x| case.column(x)));
    case.ask(|paths| {
        let route = paths.route_to_any(unit, [beyond, left, right]).unwrap();
        assert_eq!((route.end().tile, route.cost()), (right, Cost::new(4)));
        assert_eq!(paths.route_to_any(unit, [beyond]), Err(RouteError::CutOff));
        for tied in [[3, 5], [5, 3]].map(|columns| columns.map(|x| TilePos::new(x, 0))) {
            let between = Search::unit(unit).at(TilePos::new(4, 0));
            assert_eq!(paths.route_to_any(between, tied).unwrap().end().tile, tied[0]);
        }
    });
}

#[test]
fn a_blocked_goal_yields_the_nearest_tile_when_asked() {
    let mut case = Case::new("S..#G", 5);
    let (unit, goal, open) = (case.unit, case.goal(), case.column(1));
    let route = case.ask(|paths| paths.route_toward(unit, goal)).unwrap();
    assert_eq!((route.end().tile.x, route.cost(), route.falls_short()), (2, Cost::new(2), true));
    assert!(!case.ask(|paths| paths.route_toward(unit, open)).unwrap().falls_short());
    assert_eq!(case.go(case.order().or_nearest()), (MoveOutcome::StoppedShort, 2, 3.0));
}

#[test]
fn a_steered_arrow_follows_the_cursor() {
    let steer = |cursor: &[(u32, u32)]| {
        let mut case = Case::new("S.. / ... / ... / ...", 4);
        let (unit, start) = (case.unit, case.mark('S'));
        let cursor: Vec<_> = cursor.iter().map(|&(x, y)| case.at(x, y)).collect();
        let arrow = case.ask(|paths| {
            let arrow = paths.route(unit, start).unwrap();
            cursor
                .into_iter()
                .fold(arrow, |arrow, tile| paths.steer(unit, &arrow, tile).unwrap_or(arrow))
        });
        let (outcome, _, left) = case.go(MoveTo::along(unit, &arrow));
        assert_eq!((outcome, case.entered(unit)), (MoveOutcome::Arrived, arrow.tiles().collect()));
        assert_eq!(arrow.cost().as_f64(), 4.0 - left);
        4.0 - left
    };
    assert_eq!(steer(&[(0, 1), (1, 1), (1, 0)]), 3.0);
    assert_eq!(steer(&[(0, 1), (1, 1), (1, 0), (0, 1)]), 1.0);
    assert_eq!(steer(&[(0, 1), (1, 1), (1, 0), (2, 0)]), 4.0);
    assert_eq!(steer(&[(0, 1), (1, 1), (1, 0), (2, 0), (2, 1)]), 3.0);
    assert_eq!(steer(&[(0, 1), (1, 1), (1, 0), (2, 3)]), 3.0, "out of range");
    assert_eq!(steer(&[(0, 1), (1, 1), (2, 0)]), 4.0, "a cursor that jumps");
}

#[test]
fn a_given_route_is_checked_like_any_other() {
    let mut case = Case::new("S.#.G", 9);
    let [one, wall, three] = [1, 2, 3].map(|x| case.column(x));
    let blocked = MoveOutcome::Blocked(Blocker::Terrain(case.place(wall)));
    assert_eq!(case.go(case.order().through([one, wall, three])), (blocked, 0, 9.0));
    let gap = MoveOutcome::NoRoute(RouteError::NotANeighbor(case.place(three)));
    assert_eq!(case.go(case.order().through([one, three])), (gap, 0, 9.0));
}

#[test]
fn waypoints_run_on_one_budget_and_may_double_back() {
    let mut case = Case::new("..S..G", 3);
    let (unit, waypoints) = (case.unit, [case.column(0), case.goal()]);
    let route = case.ask(|paths| paths.route_via(unit, waypoints)).unwrap();
    assert_eq!(route.tiles().map(|tile| tile.x).collect::<Vec<_>>(), [1, 0, 1, 2, 3, 4, 5]);
    assert_eq!(
        (route.cost(), columns(route.stops()), route.points_left()),
        (Cost::new(7), vec![1, 4, 5], Some(Cost::new(2)))
    );

    case.game.trigger(case.order().via([case.mark('S'), waypoints[0]]));
    case.settle();
    case.paint_columns([5], Terrain::new(2));
    for _ in 0..2 {
        case.trigger(Refill { entity: unit });
        case.settle();
    }
    assert_eq!(
        case.entered(unit),
        route.tiles().collect::<Vec<_>>(),
        "a new plan does not go back to the waypoint"
    );
}

#[test]
fn what_if_changes_one_thing_and_not_the_world() {
    let mut case = Case::free("S..E...").with(MovementPoints::new(2).holding(1));
    let (unit, enemies, further) = (Search::unit(case.unit), case.enemies.clone(), case.column(5));
    let searches = [
        unit.at(further),
        unit.refilled(),
        unit.with_points(MovementPoints::new(5)).ignoring(&enemies),
        unit,
    ];
    let ranges = searches.map(|search| {
        columns(case.ask(|paths| paths.range(search)).unwrap().iter().map(|(place, _)| place))
    });
    assert_eq!(ranges, [vec![4, 5, 6], vec![0, 1, 2], vec![0, 1, 2, 3, 4, 5], vec![0, 1]]);
}

#[test]
fn a_system_can_query_routes_and_change_points() {
    let mut case = Case::new("S...", 3);
    case.add_systems(
        Update,
        |mut paths: Pathfinder, units: Query<(Entity, &MovementPoints)>, mut commands: Commands| {
            for (unit, points) in
                units.iter().filter(|&(unit, _)| paths.range(unit).unwrap().iter().len() > 2)
            {
                commands.entity(unit).insert(points.spend(1));
            }
        },
    );
    case.ticks(5);
    assert_eq!(case.state(), (0, 1.0));
}
