use super::{BOARD, Fixture, unit};
use crate::{
    model::{Cost, Crossing, Edge, MovementPoints, RouteError, Side, ZoneOfControl},
    nav::world::Reservation,
};

#[test]
fn a_route_goes_round_expensive_ground_and_through_a_door() {
    assert_eq!(Fixture::new("a9G / ...").cost('a', 'G'), Ok(4.0));
    let mut it = Fixture::new("aDG");
    let (door, edge) = (unit('D'), Edge { from: it.at('D'), to: it.at('G') });
    it.world.add_edge(door, edge, Crossing::ClosedDoor(Cost::new(2)));
    assert_eq!(it.cost('a', 'G'), Ok(4.0));
    it.world.remove_edge(door, edge, Crossing::ClosedDoor(Cost::new(2)));
    assert_eq!((it.cost('a', 'G'), it.world.edges(BOARD).is_none()), (Ok(2.0), true));
}

#[test]
fn a_friend_blocks_a_route_unless_it_is_walking() {
    let mut it = Fixture::new("abG");
    assert_eq!(it.cost('a', 'G'), Err(RouteError::Blocked(unit('b'))));
    it.edit('b', |b| b.body.mobility.has_order = true);
    assert_eq!((it.cost('a', 'G'), it.world.board(BOARD).unwrap().walkers), (Ok(2.0), 1));
    it.edit('b', |b| b.body.mobility.awaits_turn = true);
    assert_eq!(it.cost('a', 'G'), Err(RouteError::Blocked(unit('b'))));
    assert_eq!(it.world.board(BOARD).unwrap().walkers, 0);
}

#[test]
fn a_unit_in_mid_step_holds_both_tiles_and_is_planned_from_the_second() {
    let mut it = Fixture::new("aXG / #b#");
    let (start, landing) = (it.at('a'), it.at('X'));
    it.edit('a', |a| {
        a.body.reservation = Some(Reservation { start, landing, passing: Vec::new() })
    });
    assert_eq!(
        [it.cost('a', 'G'), it.cost('b', 'G')],
        [Ok(1.0), Err(RouteError::Blocked(unit('a')))]
    );
    it.world.set_unit(unit('a'), None);
    assert_eq!(it.cost('b', 'a'), Ok(2.0));
}

#[test]
fn a_zone_of_control_ends_the_turn_until_its_unit_has_gone() {
    let mut it = Fixture::new("a...G / ##e##");
    it.edit('a', |a| (a.body.side, a.points) = (Some(Side(0)), Some(MovementPoints::new(9))));
    it.edit('e', |e| (e.body.side, e.body.zone) = (Some(Side(1)), Some(ZoneOfControl::default())));
    let before = it.world.clone();
    it.world.set_unit(unit('e'), None);
    assert_eq!(it.route('a', 'G').unwrap().turns(), 1);
    it.world = before;
    assert_eq!(it.route('a', 'G').unwrap().turns(), 4);
}
