use super::*;

fn spending(map: &str, points: u32, rule: Spending) -> Case {
    Case::free(map).with(MovementPoints::new(points).with_spending(rule))
}

#[test]
fn a_strict_step_needs_its_whole_cost() {
    Case::new("S222", 3).stops(&[1, 2, 3], 1);
}

#[test]
fn a_free_step_needs_no_points_unless_a_rule_has_ended_the_turn() {
    let points = MovementPoints::new(3);
    assert_eq!(Case::free("S00.").with(points.holding(0)).range(), [0, 1, 2]);
    assert_eq!(Case::free("S00.").with(points.exhausted()).range(), [0]);
}

#[test]
fn overdraw_buys_one_more_step_and_leaves_no_debt() {
    spending("S222", 3, Spending::Overdraw).stops(&[2, 3], 1);
    spending("S.9G / .##. / ....", 2, Spending::Overdraw).stops(&[2, 3], 1);
}

#[test]
fn a_full_budget_buys_any_one_step() {
    assert_eq!(Case::new("S5G", 3).route(), Err(RouteError::OverBudget));
    spending("S5G", 3, Spending::OneStep).stops(&[1, 2], 2);
    spending("S.5", 3, Spending::OneStep).stops(&[1, 2], 0);
}

#[test]
fn fewest_turns_come_first() {
    let mut case = Case::new("S.3G / ...2", 3);
    assert_eq!(case.price(), Ok(6.0));
    case.stops_at(&[(2, 1), (3, 0)], 0);
}

#[test]
fn then_most_points_on_arrival() {
    Case::new("S22G / ....", 3).stops_at(&[(2, 1), (3, 0)], 1);
}

#[test]
fn markers_start_from_the_points_held() {
    Case::free("S.....G").with(MovementPoints::new(3).holding(1)).stops(&[1, 4, 6], 1);
    Case::free("S..G").with(MovementPoints::new(3).holding(0)).stops(&[0, 3], 0);
    Case::free("S.....G").with(MovementPoints::new(2).holding(5)).stops(&[5, 6], 1);
}

#[test]
fn fractions_add_up_exactly() {
    for rule in [Spending::Strict, Spending::Overdraw] {
        let mut case = spending("S.......", 2, rule);
        case.paint_columns(1..8, Terrain::fractional(1.0 / 3.0).unwrap());
        assert_eq!(case.range(), [0, 1, 2, 3, 4, 5, 6]);
        assert_eq!(case.go(MoveTo::new(case.unit, case.column(6))), (MoveOutcome::Arrived, 6, 0.0));
    }
}

#[test]
fn points_that_would_be_lost_anyway_are_not_spent_on_a_detour() {
    let mut case = Case::new("S.3G / ..3#", 3);
    assert_eq!(case.route().unwrap().tiles().map(|tile| tile.y).collect::<Vec<_>>(), [1, 1, 1]);
}

#[test]
fn a_side_is_refilled_together() {
    let mut case = Case::new("S.E", 3).with_enemies(MovementPoints::new(4).holding(0));
    case.trigger(RefillSide(OURS));
    assert_eq!(case.points(case.enemies[0]), Cost::ZERO);
    case.trigger(RefillSide(THEIRS));
    assert_eq!(case.points(case.enemies[0]), Cost::new(4));
}

#[test]
fn a_search_can_be_held_to_some_turns_or_points() {
    let mut case = Case::new("S.......G", 3);
    let (unit, goal) = (Search::unit(case.unit), case.goal());
    case.ask(|paths| {
        assert_eq!(paths.route(unit.turns(2), goal), Err(RouteError::LimitReached));
        assert_eq!(paths.route(unit.limit(7), goal), Err(RouteError::LimitReached));
        assert!(paths.route(unit.turns(3).limit(8), goal).is_ok());
        let reach = [unit.limit(2), unit, unit.turns(2), unit.turns(9).limit(7)];
        assert_eq!(reach.map(|search| paths.range(search).unwrap().iter().len()), [3, 4, 7, 8]);
    });
    let mut case = case.with(OneTurnOrders);
    assert_eq!(case.go(case.order()), (MoveOutcome::NoRoute(RouteError::LimitReached), 0, 3.0));
}

#[test]
fn a_budget_that_buys_nothing_is_named() {
    for rule in [Spending::Strict, Spending::Overdraw, Spending::OneStep] {
        let mut case = spending("S.G", 0, rule);
        assert_eq!((case.range(), case.route()), (vec![0], Err(RouteError::OverBudget)));
    }
    assert_eq!(Case::new("S22", 1).route(), Err(RouteError::OverBudget));
    assert_eq!(Case::new("S#G", 1).route(), Err(RouteError::CutOff));
    assert_eq!(Case::new("SG", 1_000_001).route(), Err(RouteError::TooManyPoints));
}

#[test]
fn new_points_in_mid_walk_count_from_the_next_step() {
    let mut case = Case::new("S....G", 5);
    case.game.trigger(case.order());
    case.ticks(STEP + 2);
    let mut case = case.with(MovementPoints::new(5).holding(1));
    case.settle();
    assert_eq!((case.state(), case.get::<Route>(case.unit).unwrap().turns()), ((3, 0.0), 2));
}

#[test]
fn two_long_orders_that_end_a_turn_on_one_tile_never_share_it() {
    for (map, passes) in
        [("ab......BA", true), ("ab......AB", false), ("a#....A / .x..... / b#....B", false)]
    {
        let mut game = Game::new(map);
        let units = ['a', 'b'].map(|mark| game.unit(mark));
        for (unit, goal) in units.into_iter().zip(['A', 'B']) {
            let points = if goal == 'B' && game.size.y == 1 { 2 } else { 3 };
            game.insert(unit, (OURS, MovementPoints::new(points)));
            if passes {
                game.insert(unit, PassesAllies);
            }
            game.send(unit, goal);
        }
        for _ in 0..8 {
            game.settle();
            assert_ne!(game.tile_of(units[0]), game.tile_of(units[1]));
            game.trigger(RefillSide(OURS));
        }
        assert_eq!(units.map(|unit| game.outcomes(unit)), [[MoveOutcome::Arrived]; 2], "{map}");
    }
}
