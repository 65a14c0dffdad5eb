use super::*;

#[test]
fn enemies_block() {
    let mut case = Case::free("S.EG");
    assert_eq!(case.route(), Err(RouteError::Blocked(case.enemies[0])));
    assert_eq!(Case::free("S.EG / ....").price(), Ok(5.0));
}

#[test]
fn allies_are_passed_and_not_stopped_on() {
    let mut case = Case::new("S..A..G", 3);
    assert_eq!(case.range(), [0, 1, 2]);
    case.stops(&[2, 5, 6], 2);
    assert_eq!(Case::new("SAAAG", 3).route(), Err(RouteError::OverBudget));
    Case::new("SAAAG", 4).stops(&[4], 0);
}

#[test]
fn an_alliance_makes_an_ally_and_passing_is_off_by_default() {
    let mut case =
        Case::free("SEG").with_enemies(ZoneOfControl { rule: ZoneRule::NoSliding, ..default() });
    assert!(case.route().is_err());
    case.insert_resource(Alliances(vec![[OURS, THEIRS].into()]));
    assert_eq!(case.price(), Ok(2.0));
    case.game.remove::<PassesAllies>(case.unit);
    assert_eq!(case.route(), Err(RouteError::Blocked(case.enemies[0])));
}

#[test]
fn units_meet_only_within_a_layer() {
    let mut case = Case::new("S.E", 2).with(UnitLayer(1)).with_enemies(ZoneOfControl::default());
    assert_eq!(case.go(case.order()), (MoveOutcome::Arrived, 2, 0.0));
}

fn zoned(map: &str, rule: ZoneRule) -> Case {
    Case::new(map, 5).with_enemies(ZoneOfControl { rule, ..default() })
}

const PAST_AN_ENEMY: &str = "S....G / ##E###";
const BETWEEN_TWO: &str = "..SG.. / #E##E#";

#[test]
fn entering_a_zone_takes_all_points() {
    zoned(PAST_AN_ENEMY, ZoneRule::StopOnEntry).stops(&[1, 2, 3, 5], 3);
    let edges = ZoneOfControl { shape: Adjacency::Edges, ..default() };
    Case::new(PAST_AN_ENEMY, 5).with_enemies(edges).stops(&[2, 5], 2);
}

#[test]
fn sliding_along_one_enemy_takes_all_points() {
    zoned(PAST_AN_ENEMY, ZoneRule::SlidingEndsTurn).stops(&[2, 3, 5], 3);
    zoned(BETWEEN_TWO, ZoneRule::SlidingEndsTurn).stops(&[3], 4);
}

#[test]
fn sliding_can_be_forbidden() {
    let mut case = zoned(PAST_AN_ENEMY, ZoneRule::NoSliding);
    assert_eq!(
        (case.range(), case.route()),
        (vec![0, 1], Err(RouteError::Blocked(case.enemies[0])))
    );
    assert!(zoned(BETWEEN_TWO, ZoneRule::NoSliding).route().is_err());
}

#[test]
fn a_skirmisher_ignores_zones_but_not_enemies() {
    for rule in [ZoneRule::StopOnEntry, ZoneRule::SlidingEndsTurn, ZoneRule::NoSliding] {
        zoned(PAST_AN_ENEMY, rule).with(Skirmisher).stops(&[5], 0);
    }
    assert!(Case::free("SEG").with(Skirmisher).route().is_err());
}

#[test]
fn a_hidden_unit_leaks_nothing() {
    let mut case = Case::new("S..HG", 4).with_enemies((ZoneOfControl::default(), Weapon::MELEE));
    assert_eq!(
        (case.range(), case.price(), case.route().unwrap().turns()),
        (vec![0, 1, 2, 3, 4], Ok(4.0), 1)
    );
    assert_eq!(case.ask(|paths| paths.danger_zone(OURS)), Area::default());
    assert!(case.with_enemies(Hidden { seen_by: OURS.into() }).route().is_err());
}

#[test]
fn an_ambush_ends_the_walk_and_reveals_the_enemy() {
    let mut case = Case::new("S....G / ###H##", 5).with_enemies(Ambush(Adjacency::Edges));
    let lurker = case.enemies[0];
    assert_eq!(case.go(case.order()), (MoveOutcome::Ambushed(lurker), 3, 0.0));
    assert_eq!(case.get(lurker), Some(&Hidden { seen_by: OURS.into() }));

    let mut case = Case::new("S....G / ###H##", 5);
    assert_eq!(case.go(case.order()), (MoveOutcome::Arrived, 5, 0.0));
}

#[test]
fn an_ambush_among_allies_leaves_the_unit_on_its_last_free_tile() {
    for (map, column) in [("S..HG", 2), ("S.AHG", 1), ("SAAHG", 0)] {
        for mut case in [Case::new(map, 4), Case::new(map, 4).with_enemies(Ambush::default())] {
            assert_eq!(
                case.go(case.order()),
                (MoveOutcome::Ambushed(case.enemies[0]), column, 0.0),
                "{map}"
            );
        }
    }
}

#[test]
fn an_observer_that_halts_a_unit_where_it_is_ambushed_does_not_hide_the_ambush() {
    let mut case = Case::new("S...G / #H###", 6).with_enemies(Ambush(Adjacency::Edges));
    case.add_observer(|entered: On<TileEntered>, mut commands: Commands| {
        commands.trigger(CancelMove { entity: entered.entity });
    });
    assert_eq!(case.go(case.order()), (MoveOutcome::Ambushed(case.enemies[0]), 1, 0.0));
}

/// Runs `halt` as the unit enters column 2.
fn halted(map: &str, halt: fn(&mut Commands, Entity)) -> Case {
    let mut case = Case::new(map, 6);
    case.add_observer(move |entered: On<TileEntered>, mut commands: Commands| {
        if entered.at.tile.x == 2 {
            halt(&mut commands, entered.entity);
        }
    });
    case.game.trigger(case.order());
    case.ticks(10 * STEP);
    case
}

#[test]
fn a_move_is_paid_step_by_step_and_can_be_halted_and_resumed() {
    for (map, halted_at, left) in [("S.2.G", (2, 3.0), 1.0), ("S.A.G", (3, 3.0), 2.0)] {
        let case = halted(map, |commands, entity| commands.trigger(CancelMove { entity }));
        assert_eq!(
            (case.state(), case.outcomes(case.unit)),
            (halted_at, vec![MoveOutcome::Cancelled])
        );

        let mut case = halted(map, |commands, unit| _ = commands.entity(unit).insert(Paused));
        assert_eq!((case.state(), case.outcomes(case.unit)), (halted_at, vec![]));
        case.game.remove::<Paused>(case.unit);
        case.settle();
        assert_eq!(
            (case.state(), case.outcomes(case.unit)),
            ((4, left), vec![MoveOutcome::Arrived])
        );
    }
}

#[test]
fn a_unit_that_cannot_get_past_its_allies_goes_back_for_nothing() {
    for ticks in 1..3 * STEP {
        let mut case = Case::new("SAAG", 5);
        case.game.trigger(case.order());
        case.ticks(ticks);
        let squatter = case.unit('G');
        case.settle();
        assert_eq!(
            (case.state(), case.outcomes(case.unit)),
            ((0, 5.0), vec![MoveOutcome::Blocked(Blocker::Unit(squatter))])
        );
        assert!(case.events(case.unit).contains(&Logged::TurnedBack));
    }
}

#[test]
fn a_search_for_nobody_sees_what_its_side_sees() {
    let mut case = Case::free("S.H.G").with_enemies(Hidden { seen_by: OURS.into() });
    let (search, goal) = (Search::on(case.board, case.column(1)), case.goal());
    assert_eq!(
        case.ask(
            |paths| [search, search.seen_by(OURS)].map(|search| paths.route(search, goal).is_ok())
        ),
        [true, false]
    );
}

#[test]
fn a_zone_comes_and_goes_with_its_component_and_its_unit() {
    let mut game = Game::new("x.y... / .a...A");
    let [x, y, walker] = ['x', 'y', 'a'].map(|mark| game.unit(mark));
    game.insert(walker, (Side(0), MovementPoints::new(9)));
    // The top row's gap lies between the two.
    let gap = game.at(1, 0);
    let ends_the_turn = |game: &mut Game| {
        game.ask(|paths| paths.route(walker, gap)).unwrap().points_left() == Some(Cost::ZERO)
    };
    [x, y].into_iter().for_each(|unit| game.insert(unit, Side(1)));
    assert!(!ends_the_turn(&mut game));
    [x, y].into_iter().for_each(|unit| game.insert(unit, ZoneOfControl::default()));
    assert!(ends_the_turn(&mut game));
    assert_eq!(game.carry_out(MoveTo::new(y, game.mark('A'))), MoveOutcome::Arrived);
    assert!(ends_the_turn(&mut game));
    game.remove::<ZoneOfControl>(x);
    assert!(!ends_the_turn(&mut game));
}
