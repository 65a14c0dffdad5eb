//! Rule C7: penalties steer a route, and are not charged.

use fastrand::Rng;

use super::*;

#[test]
fn a_penalty_steers_and_is_not_charged() {
    for (map, points, penalty, through, charged) in [
        ("S!G / ...", 4, 5, false, 4),
        ("S!G / ...", 4, 1, true, 2),
        ("S!G / ...", 2, 5, true, 2),
        ("S!..G / ...##", 4, 5, true, 4),
    ] {
        let mut case = Case::new(map, points);
        let (unit, goal, fire) = (case.unit, case.goal(), case.mark('!'));
        let range = case.ask(|paths| paths.range(unit));
        case.paint(fire, Penalty(Cost::new(penalty)));
        assert_eq!(case.ask(|paths| paths.range(unit)), range);
        assert_eq!(
            case.go(case.order()),
            (MoveOutcome::Arrived, goal.x, (points - charged).into())
        );
        assert_eq!(case.entered(unit).contains(&fire), through);
    }
}

fn with_penalties(map: &str, points: u32, penalty: u32) -> Case {
    let mut case = Case::new(map, points);
    case.marked('!').for_each(|tile| case.paint(tile, Penalty(Cost::new(penalty))));
    case
}

fn penalties_crossed(case: &Case, route: &Route) -> usize {
    route.tiles().filter(|&tile| case.marked('!').any(|fire| fire == tile)).count()
}

#[test]
fn a_route_avoids_the_penalties_that_it_can_afford_to() {
    for (map, points, cost, crossed) in [
        ("S!### / ...!G / ##...", 5, 5, 1),
        ("S!### / ...!G / ##...", 7, 7, 0),
        ("S!###### / ...!...G / ##...###", 4, 8, 1),
        ("S!.!G / .....", 6, 6, 0),
        ("S!.!G / ...#. / ##...", 6, 6, 1),
    ] {
        let mut case = with_penalties(map, points, 9);
        let route = case.route().unwrap();
        let found = (route.cost(), penalties_crossed(&case, &route));
        assert_eq!(found, (Cost::new(cost), crossed), "{map} on {points}");
        case.game.march(case.order());
        assert!(case.entered(case.unit).into_iter().eq(route.tiles()));
    }
}

#[test]
fn a_detour_before_a_waypoint_does_not_cost_a_turn_after_it() {
    let mut case = with_penalties("S!x.G / ...##", 4, 9);
    let (unit, waypoints) = (case.unit, ['x', 'G'].map(|mark| case.mark(mark)));
    assert_eq!(case.ask(|paths| paths.route_via(unit, waypoints)).unwrap().turns(), 1);
}

/// Each route to a goal that visits no tile twice.
fn every_route(
    route: &mut Vec<TilePos>,
    (size, goal): (TilemapSize, TilePos),
    all: &mut Vec<Vec<TilePos>>,
) {
    let here = route[route.len() - 1];
    if here == goal {
        return all.push(route.clone());
    }
    for next in every_tile(size).filter(|to| to.x.abs_diff(here.x) + to.y.abs_diff(here.y) == 1) {
        if !route.contains(&next) {
            route.push(next);
            every_route(route, (size, goal), all);
            route.pop();
        }
    }
}

#[test]
fn of_the_routes_with_fewest_turns_none_has_less_cost_plus_penalty() {
    let mut rng = Rng::with_seed(7);
    let mut all = Vec::new();
    every_route(
        &mut vec![TilePos::new(0, 2)],
        (TilemapSize::new(5, 3), TilePos::new(4, 1)),
        &mut all,
    );
    for _ in 0..200 {
        let row = |_| (0..5).map(|_| rng.choice(['1', '1', '1', '2', '3']).unwrap()).collect();
        let map = (0..3).map(row).collect::<Vec<String>>().join(" / ");
        let spending =
            rng.choice([Spending::Strict, Spending::Overdraw, Spending::OneStep]).unwrap();
        let mut case =
            Case::free(&map).with(MovementPoints::new(rng.u32(3..14)).with_spending(spending));
        let penalties: Vec<_> = (0..15).map(|_| Cost::new(rng.u32(..2) * rng.u32(1..9))).collect();
        let penalty = |tile: TilePos| penalties[(tile.y * 5 + tile.x) as usize];
        every_tile(case.size).for_each(|tile| case.paint(tile, Penalty(penalty(tile))));
        let score =
            |route: &Route| (route.turns(), route.cost() + route.tiles().map(penalty).sum());
        let unit = case.unit;
        case.ask(|paths| {
            let found = paths.route(unit, TilePos::new(4, 1)).unwrap();
            let others = all.iter().map(|tiles| paths.follow(unit, tiles.iter().copied()).unwrap());
            // Over several turns, the rule speaks only of routes that cost the same.
            let mut rivals = others.filter(|it| {
                it.turns() < 2 || it.turns() < found.turns() || it.cost() == found.cost()
            });
            let better = rivals.find(|rival| score(rival) < score(&found));
            assert_eq!(better, None, "{map} {penalties:?} {spending:?} {found:?}");
        });
    }
}

#[test]
fn the_parts_after_a_waypoint_still_avoid_what_they_can() {
    for (map, turns, crossed) in [("S!x!. / ....G", 1, 1), ("S!x!... / ......G", 2, 0)] {
        let mut case = with_penalties(map, 5, 9);
        let (unit, waypoints) = (case.unit, ['x', 'G'].map(|mark| case.mark(mark)));
        let route = case.ask(|paths| paths.route_via(unit, waypoints)).unwrap();
        assert_eq!((route.turns(), penalties_crossed(&case, &route)), (turns, crossed), "{map}");
    }
}
