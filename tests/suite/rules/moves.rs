//! Undo, swaps, and moves that are done to a unit.

use super::{MoveOutcome::*, *};

#[derive(Resource, Default)]
struct Refusal(Option<UndoError>);

fn undo(case: &mut Case) -> Option<UndoError> {
    case.insert_resource(Refusal(None));
    case.add_observer(|refused: On<UndoRefused>, mut refusal: ResMut<Refusal>| {
        refusal.0 = Some(refused.reason)
    });
    case.game.trigger(UndoMove { entity: case.unit });
    case.world().resource::<Refusal>().0
}

#[test]
fn undo_restores_tile_points_facing_and_doors() {
    let mut case = Case::new("S.2G", 5).with(Facing(Dir2::Y));
    let closed = Crossing::ClosedDoor(Cost::ZERO);
    let door = case.edge((1, 0), (2, 0), closed);
    assert_eq!(case.go(case.order().provisional()), (Arrived, 3, 1.0));
    assert_eq!(undo(&mut case), None);
    assert_eq!(
        (case.state(), case.get(case.unit), case.get(door)),
        ((0, 5.0), Some(&Facing(Dir2::Y)), Some(&closed))
    );
    assert_eq!(undo(&mut case), Some(UndoError::NothingToUndo));
}

#[test]
fn a_provisional_move_holds_its_origin_until_it_is_final() {
    let finishes: [fn(&mut Case); 3] = [
        |case| case.game.trigger(CommitMove { entity: case.unit }),
        |case| case.game.trigger(Refill { entity: case.unit }),
        |case| _ = case.go(case.order()),
    ];
    for finish in finishes {
        let mut case = Case::new("ES.G", 5);
        let (enemy, origin) = (case.enemies[0], case.mark('S'));
        case.go(case.order().provisional());
        assert_eq!(
            case.ask(|paths| paths.route(enemy, origin)),
            Err(RouteError::Blocked(case.unit))
        );
        finish(&mut case);
        assert!(case.ask(|paths| paths.route(enemy, origin)).is_ok());
        assert_eq!(undo(&mut case), Some(UndoError::NothingToUndo));
    }
}

#[test]
fn undo_is_refused_after_an_ambush_or_onto_a_closed_origin() {
    let mut case = Case::new("S..HG", 4);
    case.go(case.order().provisional());
    assert_eq!((undo(&mut case), case.state()), (Some(UndoError::NothingToUndo), (2, 0.0)));

    let mut case = Case::new("S.G", 4);
    case.go(case.order().provisional());
    case.unit('S');
    assert_eq!((undo(&mut case), case.state()), (Some(UndoError::OriginClosed), (2, 2.0)));
}

#[test]
fn a_halted_move_can_be_undone_and_redone() {
    let mut case = Case::new("S.2.G", 6);
    let entity = case.unit;
    for _ in 0..2 {
        case.game.trigger(case.order().provisional());
        case.ticks(2 * STEP);
        case.trigger(CancelMove { entity });
        case.settle();
        assert_eq!(case.state(), (2, 3.0));
        assert_eq!(case.go(case.order().provisional()), (Arrived, 4, 1.0));
        assert_eq!((undo(&mut case), case.state()), (None, (0, 6.0)));
    }
    case.game.trigger(case.order().provisional());
    case.ticks(2 * STEP);
    undo(&mut case);
    case.settle();
    assert_eq!((case.state(), case.outcomes(entity).last()), ((0, 6.0), Some(&Undone)));
}

/// Two allies on the first and last columns, told to swap.
fn swapping(map: &str, points: [u32; 2]) -> (Case, Entity) {
    let mut case = Case::new(map, points[0]);
    let other = case.game.spawn((
        UnitOf(case.board),
        OnTile(case.goal()),
        OURS,
        MovementPoints::new(points[1]),
    ));
    case.game.trigger(SwapPlaces { entity: case.unit, with: other });
    (case, other)
}

fn states(case: &Case, other: Entity) -> [(u32, f64); 2] {
    [case.state(), (case.tile_of(other).x, case.points(other).as_f64())]
}

#[test]
fn in_a_swap_each_pays_its_own_way() {
    let (mut case, other) = swapping("12", [3, 3]);
    case.settle();
    assert_eq!(states(&case, other), [(1, 1.0), (0, 2.0)]);
    assert_eq!([case.unit, other].map(|unit| case.outcomes(unit)), [[Arrived]; 2]);

    for points in [[0, 3], [3, 0]] {
        let (mut case, other) = swapping("12", points);
        case.settle();
        assert_eq!(states(&case, other), [(0, points[0].into()), (1, points[1].into())]);
        assert!([case.unit, other].iter().any(|&unit| case.outcomes(unit) == [SwapFailed]));
    }
}

#[test]
fn allies_several_road_tiles_apart_both_move_or_neither_does() {
    for wall_after in (1..3 * STEP).map(Some).chain([None]) {
        let (mut case, other) = swapping("33333", [2, 2]);
        case.paint_columns(0..5, Road(cost(0.5)));
        case.insert(other, Speed(20.0));
        if let Some(ticks) = wall_after {
            case.ticks(ticks);
            case.paint_columns([3], Terrain::IMPASSABLE);
        }
        case.settle();
        let swapped = wall_after.is_none_or(|ticks| ticks >= 3 * STEP / 2);
        let expected = if swapped { [(4, 0.0), (0, 0.0)] } else { [(0, 2.0), (4, 2.0)] };
        assert_eq!(states(&case, other), expected, "{wall_after:?}");
        assert_eq!([case.unit, other].map(|unit| case.outcomes(unit).len()), [1, 1]);
    }
}

#[test]
fn a_swap_with_an_enemy_with_nobody_or_with_itself_fails() {
    let mut case = Case::new("SE", 3);
    let (entity, gone) = (case.unit, case.spawn(()));
    case.despawn(gone);
    for with in [case.enemies[0], gone, entity] {
        case.trigger(SwapPlaces { entity, with });
        case.settle();
    }
    assert_eq!((case.outcomes(entity), case.state()), (vec![SwapFailed; 3], (0, 3.0)));
}

#[test]
fn a_shove_is_free_keeps_the_facing_and_is_blocked_by_what_is_there() {
    let mut case = Case::free("#S9H").with(MovementPoints::new(1).holding(0));
    let shove = |case: &Case, x| MoveTo::new(case.unit, case.column(x)).shove();
    assert_eq!(
        case.go(shove(&case, 0)),
        (Blocked(Blocker::Terrain(case.place(case.column(0)))), 1, 0.0)
    );
    assert_eq!(case.go(shove(&case, 2)), (Arrived, 2, 0.0));
    assert_eq!(case.go(shove(&case, 3)), (Blocked(Blocker::Unit(case.enemies[0])), 2, 0.0));
    assert_eq!(case.get(case.unit), Some(&Facing::default()));
}

#[test]
fn a_unit_can_be_shoved_or_teleported_in_mid_step() {
    for (order, column) in [(MoveTo::shove as fn(_) -> _, 0), (MoveTo::teleport, 5)] {
        let mut case = Case::new("S..G#.", 5);
        case.game.trigger(case.order());
        case.ticks(STEP / 2);
        case.game.trigger(order(MoveTo::new(case.unit, case.column(column))));
        case.settle();
        assert_eq!(
            (case.outcomes(case.unit), case.state()),
            (vec![Replaced, Arrived], (column, 4.0))
        );
    }
    let mut case = Case::new("S#E", 5);
    assert_eq!(case.go(case.order().teleport()), (Blocked(Blocker::Unit(case.enemies[0])), 0, 5.0));
}

#[test]
fn a_swap_never_leaves_two_units_on_one_tile() {
    let meddling: [fn(&mut Case); 3] = [
        |case| case.game.insert(case.unit, OnTile(case.column(0))),
        |case| case.game.trigger(MoveTo::new(case.unit, case.column(1))),
        |case| _ = case.game.spawn((UnitOf(case.board), OnTile(case.column(2)), THEIRS)),
    ];
    for (meddle, ticks) in
        meddling.into_iter().flat_map(|meddle| [1, STEP, 2 * STEP].map(|ticks| (meddle, ticks)))
    {
        let (mut case, other) = swapping("..2.", [9, 9]);
        case.insert(other, Speed(30.0));
        case.ticks(ticks);
        meddle(&mut case);
        case.settle();
        let mut tiles: Vec<_> =
            case.world_mut().query::<&OnTile>().iter(case.world()).map(|on| on.x).collect();
        tiles.sort_unstable();
        assert!(tiles.is_sorted_by(|a, b| a < b), "{tiles:?}");
        assert_eq!(case.outcomes(other).len(), 1);
    }
}

#[test]
fn a_teleport_outlives_the_step_that_it_interrupts() {
    let mut case = Case::new("S.#G", 5);
    case.game.trigger(MoveTo::new(case.unit, case.column(1)));
    case.ticks(STEP / 2);
    case.paint_columns([1], Terrain::IMPASSABLE);
    case.game.trigger(case.order().teleport());
    case.settle();
    assert_eq!((case.outcomes(case.unit), case.state()), (vec![Replaced, Arrived], (3, 5.0)));
}

#[test]
fn undo_leaves_a_door_that_the_game_has_since_locked() {
    let mut case = Case::new("SG", 5);
    let door = case.edge((0, 0), (1, 0), Crossing::ClosedDoor(Cost::new(1)));
    case.go(case.order().provisional());
    case.insert(door, Crossing::LockedDoor);
    assert_eq!((undo(&mut case), case.get(door)), (None, Some(&Crossing::LockedDoor)));
}

#[test]
fn a_shove_opens_no_door() {
    let mut case = Case::free("S.").with(MovementPoints::new(3).exhausted());
    let closed = Crossing::ClosedDoor(Cost::new(1));
    let door = case.edge((0, 0), (1, 0), closed);
    let blocked = Blocked(Blocker::Terrain(case.place(case.goal())));
    assert_eq!((case.go(case.order().shove()), case.get(door)), ((blocked, 0, 0.0), Some(&closed)));
}

#[test]
fn a_step_lasts_as_long_as_what_it_is_charged_and_a_shove_as_a_plain_step() {
    let overdraw = MovementPoints::new(2).with_spending(Spending::Overdraw);
    for (kind, charge, steps) in
        [(std::convert::identity as fn(_) -> _, 2, 2), (MoveTo::shove, 0, 1)]
    {
        let mut case = Case::free("SG").with(overdraw);
        case.paint_columns([1], Terrain::new(100));
        case.add_observer(move |step: On<StepStarted>| assert_eq!(step.cost, Cost::new(charge)));
        case.game.trigger(kind(case.order()));
        case.ticks(steps * STEP - 1);
        assert_eq!(case.outcomes(case.unit), []);
        case.update();
        assert_eq!(case.outcomes(case.unit), [Arrived]);
    }
}

#[test]
fn a_unit_whose_orders_have_one_turn_heads_round_a_wall_to_attack() {
    let map = "..... / ..#.. / ..#.. / ..#.. / ..#.. / .S#E.";
    let mut case = Case::new(map, 7).with(OneTurnOrders);
    let (unit, target) = (case.unit, case.place(case.mark('E')));
    let route = case.ask(|paths| paths.route_toward(unit, target)).unwrap();
    assert_eq!((route.end().tile, route.turns(), route.falls_short()), (case.at(3, 0), 1, true));
    assert_eq!(case.go(MoveTo::new(unit, target).or_nearest()), (StoppedShort, 3, 0.0));
    case.trigger(Refill { entity: unit });
    let positions = case.ask(|paths| paths.attack_positions(unit, Weapon::MELEE, target)).unwrap();
    assert_eq!(positions[0], (case.place(case.at(3, 4)), Cost::new(4)));
}
