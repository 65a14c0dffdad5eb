//! Steps through allies and swaps, which are paid for together, while the game changes things.

use super::{MoveOutcome::*, *};

#[test]
fn a_tile_that_is_repriced_while_an_ally_is_passed_is_paid_at_its_new_price() {
    for (map, price, left) in [("SA.G", 9, 1.0), ("SA5G", 1, 9.0), ("SAAG", 9, 1.0)] {
        let mut case = Case::new(map, 12);
        case.game.trigger(case.order());
        case.ticks(STEP / 2);
        case.paint_columns([2], Terrain::new(price));
        case.settle();
        assert_eq!((case.outcomes(case.unit), case.state()), (vec![Arrived], (3, left)), "{map}");
    }
}

#[test]
fn a_unit_that_can_no_longer_pay_to_pass_goes_back_and_awaits_its_turn() {
    for is_given in [false, true] {
        let mut case = Case::free("SA.G").with(MovementPoints::new(12).holding(4));
        let (order, tiles) = (case.order(), [1, 2].map(|x| case.column(x)));
        case.trigger(if is_given { order.through(tiles) } else { order });
        case.ticks(STEP / 2);
        case.paint_columns([2], Terrain::new(9));
        case.settle();
        assert_eq!((case.outcomes(case.unit), case.state()), (vec![], (0, 4.0)));
        case.game.trigger(Refill { entity: case.unit });
        case.settle();
        assert_eq!((case.outcomes(case.unit), case.state()), (vec![Arrived], (3, 1.0)));
    }
}

#[test]
fn a_door_that_closes_beyond_an_ally_is_paid_for_and_opened() {
    let mut case = Case::new("SAG", 9);
    case.game.trigger(case.order());
    case.ticks(STEP / 2);
    let door = case.edge((1, 0), (2, 0), Crossing::ClosedDoor(Cost::new(3)));
    case.settle();
    assert_eq!((case.state(), case.get(door)), ((2, 4.0), Some(&Crossing::OpenDoor)));
}

#[test]
fn a_swap_pays_a_new_price_or_fails_whole() {
    for (price, ends) in [(4, [(3, 3.0), (0, 3.0)]), (20, [(0, 9.0), (3, 9.0)])] {
        let mut case = Case::new("S..A", 9);
        let (entity, there) = (case.unit, case.place(case.column(3)));
        let with = case.ask(|paths| paths.units_at(there).next()).unwrap();
        case.insert(with, (MovementPoints::new(9), Speed(4.0)));
        case.trigger(SwapPlaces { entity, with });
        case.ticks(STEP / 2);
        case.paint_columns([0, 3], Terrain::new(price));
        case.settle();
        assert_eq!([case.state(), (case.tile_of(with).x, case.points(with).as_f64())], ends);
        let outcome = if price == 4 { Arrived } else { SwapFailed };
        assert_eq!([entity, with].map(|unit| case.outcomes(unit)), [[outcome]; 2]);
    }
}

#[test]
fn a_swap_lands_whole_or_not_at_all_whenever_a_tile_of_it_closes() {
    for (speed, column) in [3.0, 4.0, 7.0].into_iter().flat_map(|speed| [(speed, 0), (speed, 1)]) {
        for ticks in 1..2 * STEP {
            let mut case = Case::free("SA");
            let (entity, there) = (case.unit, case.place(case.column(1)));
            let with = case.ask(|paths| paths.units_at(there).next()).unwrap();
            case.insert(with, Speed(speed));
            case.trigger(SwapPlaces { entity, with });
            case.ticks(ticks);
            let columns = |case: &Case| [entity, with].map(|unit| case.tile_of(unit).x);
            let before = columns(&case);
            assert_ne!(before[0], before[1], "at {speed}, after {ticks}");
            case.paint_columns([column], Terrain::IMPASSABLE);
            case.settle();
            assert_eq!(columns(&case), before, "at {speed}, after {ticks}");
        }
    }
}

#[test]
fn an_ally_that_stops_on_the_way_is_not_taken_for_a_wall() {
    let mut game = Game::open(3, 4);
    let mut send = |[x, y]: [u32; 2], [to_x, to_y]: [u32; 2], side| {
        let unit = game.spawn((UnitOf(game.board), OnTile::new(x, y), Side(side)));
        game.trigger(MoveTo::new(unit, TilePos::new(to_x, to_y)));
        unit
    };
    send([1, 2], [1, 1], 1);
    let [ally, unit] = [send([0, 3], [0, 2], 0), send([0, 1], [2, 1], 0)];
    game.insert(ally, Speed(2.0));
    game.insert(unit, (PassesAllies, MovementPoints::new(1)));
    game.settle();
    assert_eq!((game.outcomes(unit), game.tile_of(unit)), (vec![], TilePos::new(0, 0)));
    assert!(game.get::<AwaitingTurn>(unit).is_some());
}

#[test]
fn an_order_given_during_a_swap_that_turns_back_arrives_only_on_its_goal() {
    let mut case = Case::new("SA", 9);
    let (entity, there) = (case.unit, case.place(case.column(1)));
    let with = case.ask(|paths| paths.units_at(there).next()).unwrap();
    case.trigger(SwapPlaces { entity, with });
    for tick in 1..2 * STEP {
        match tick {
            3 => case.trigger(MoveTo::new(entity, there)),
            5 => case.paint_columns([0], Terrain::IMPASSABLE),
            _ => {}
        }
        case.update();
        SaveFormat::default().save(case.world_mut(), &[]).unwrap();
    }
    case.settle();
    assert_eq!(case.outcomes(entity), [Replaced, Blocked(Blocker::Unit(with))]);
    assert_eq!(case.state(), (0, 9.0));
}

#[test]
fn a_step_that_turns_back_returns_nothing_of_the_last_turn() {
    let mut case = Case::free("SG").with(MovementPoints::new(4).holding(5));
    case.game.trigger(case.order());
    case.ticks(STEP / 2);
    case.game.trigger(Refill { entity: case.unit });
    case.paint_columns([1], Terrain::IMPASSABLE);
    case.settle();
    assert_eq!(case.state(), (0, 4.0));
}

#[test]
fn both_units_of_a_swap_through_a_door_pay_what_they_were_quoted() {
    let mut case = Case::new("S..A", 9);
    let (entity, there) = (case.unit, case.place(case.column(3)));
    let with = case.ask(|paths| paths.units_at(there).next()).unwrap();
    case.insert(with, MovementPoints::new(9));
    case.edge((0, 0), (1, 0), Crossing::ClosedDoor(Cost::new(2)));
    case.trigger(SwapPlaces { entity, with });
    case.settle();
    assert_eq!([entity, with].map(|unit| case.points(unit)), [Cost::new(4); 2]);
}

#[test]
fn a_price_that_changes_after_a_refill_is_charged_if_it_rises_and_never_credited() {
    for (price, left) in [(1, 11.0), (7, 9.0)] {
        let mut case = Case::new("SA5G", 12);
        case.game.trigger(case.order());
        case.ticks(STEP / 2);
        case.game.trigger(Refill { entity: case.unit });
        case.paint_columns([2], Terrain::new(price));
        case.settle();
        assert_eq!(case.state(), (3, left));
    }
}

#[test]
fn a_door_that_a_step_opened_stays_paid_for_when_the_step_turns_back() {
    let mut case = Case::new("SG", 5);
    let door = case.edge((0, 0), (1, 0), Crossing::ClosedDoor(Cost::new(2)));
    case.game.trigger(case.order());
    case.ticks(STEP / 2);
    case.paint_columns([1], Terrain::IMPASSABLE);
    case.settle();
    assert_eq!((case.state(), case.get(door)), ((0, 3.0), Some(&Crossing::OpenDoor)));
}

#[test]
fn of_two_that_swap_through_a_tile_the_same_one_is_in_the_way_whichever_was_named_first() {
    let blockers = [false, true].map(|is_reversed| {
        let mut game = Game::new("a.x.b / ##S##");
        let [a, b, shoved] = ['a', 'b', 'S'].map(|mark| game.unit(mark));
        let [entity, with] = if is_reversed { [b, a] } else { [a, b] };
        game.trigger(SwapPlaces { entity, with });
        game.update();
        let outcome = game.carry_out(MoveTo::new(shoved, game.mark('x')).shove());
        [a, b].map(|unit| outcome == Blocked(Blocker::Unit(unit)))
    });
    assert!(blockers[0] == blockers[1] && blockers[0].contains(&true), "{blockers:?}");
}

#[test]
fn both_units_of_a_swap_have_landed_before_an_observer_of_either_can_act() {
    let mut game = Game::new("ab");
    let ([entity, with], tiles) =
        (['a', 'b'].map(|it| game.unit(it)), ['b', 'a'].map(|it| game.mark(it)));
    game.insert(with, Speed(1.0));
    let board = game.board;
    game.add_observer(
        move |_: On<TileEntered>,
              units: Query<&OnTile>,
              map: BoardGeometry,
              mut commands: Commands| {
            assert_eq!([entity, with].map(|unit| units.get(unit).unwrap().0), tiles);
            for tile in tiles.map(|tile| map.tile_entity(Place::new(board, tile)).unwrap()) {
                commands.entity(tile).insert(Terrain::IMPASSABLE);
            }
        },
    );
    game.trigger(SwapPlaces { entity, with });
    game.settle();
    assert_eq!([entity, with].map(|unit| game.outcomes(unit)), [[Arrived]; 2]);
}
