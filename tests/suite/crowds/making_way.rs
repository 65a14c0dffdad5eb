//! Idle units that step aside.

use super::referee::Referee;
use crate::game::{MoveOutcome::*, *};

/// A walker on `S`, and a willing ally on each `m`.
pub fn passage(map: &str) -> (Game, Entity, Vec<Entity>) {
    let mut game = Game::new(map);
    game.add_plugins(Referee::plugin);
    let walker = game.unit('S');
    game.insert(walker, Side(0));
    let idle = |tile| game.spawn((UnitOf(game.board), OnTile(tile), Side(0), MakesWay));
    let idle = Game::new(map).marked('m').map(idle).collect();
    (game, walker, idle)
}

#[test]
fn a_willing_ally_steps_aside_and_returns_as_it_was() {
    for map in [
        "S.m.G / ##.##",
        "S.m..G / ###.##",
        "S..m.G / #.####",
        "S.mm..G / ##..###",
        "S.mmm.G / .......",
    ] {
        let (mut game, walker, idle) = passage(map);
        let points = MovementPoints::new(3).spend(3);
        idle.iter().for_each(|&unit| game.insert(unit, (points, Facing(Dir2::NEG_X))));
        let homes: Vec<_> = idle.iter().map(|&unit| game.tile_of(unit)).collect();
        let order = MoveTo::new(walker, game.mark('G'));
        assert_eq!(game.carry_out(order), Arrived, "{map}");
        for (unit, home) in idle.into_iter().zip(homes) {
            let state = (game.tile_of(unit), game.get(unit), game.get(unit));
            assert_eq!(state, (home, Some(&points), Some(&Facing(Dir2::NEG_X))), "{map}");
            let events = game.events(unit);
            assert!(
                events.iter().all(|event| matches!(event, Logged::Step(_) | Logged::Entered(_)))
            );
        }
    }
}

#[test]
fn a_route_leads_through_it_but_does_not_end_on_it() {
    let (mut game, walker, idle) = passage("S.m.G / ##.##");
    game.insert(walker, MovementPoints::new(4));
    let range = game.ask(|paths| paths.range(walker)).unwrap();
    assert_eq!(['m', 'G'].map(|mark| range.cost(game.mark(mark))), [None, Some(Cost::new(4))]);
    let order = MoveTo::new(walker, game.mark('m'));
    assert_eq!(game.carry_out(order), Blocked(Blocker::Unit(idle[0])));
    let order = MoveTo::new(walker, game.mark('G'));
    assert_eq!((game.carry_out(order), game.points(walker)), (Arrived, Cost::ZERO));
}

#[test]
fn no_other_idle_unit_is_ever_pushed() {
    let changes: [fn(&mut Game, Entity); 3] = [
        |game, unit| game.remove::<MakesWay>(unit),
        |game, unit| game.insert(unit, Side(1)),
        |game, unit| game.insert(unit, Paused),
    ];
    for change in changes {
        for ticks in [0, 2] {
            let (mut game, walker, idle) = passage("S..m.G / ###.##");
            game.send(walker, 'G');
            game.ticks(ticks);
            change(&mut game, idle[0]);
            game.settle();
            assert_eq!(game.outcomes(walker), [Blocked(Blocker::Unit(idle[0]))]);
            assert_eq!(game.events(idle[0]), []);
        }
    }
}

#[test]
fn an_order_to_a_unit_that_is_making_way_has_its_one_ending() {
    let (mut game, walker, idle) = passage("S.m.G / ##.#. / ##x#.");
    game.send(walker, 'G');
    game.ticks(STEP + 4);
    assert!(game.get::<Step>(idle[0]).is_some());
    game.send(idle[0], 'x');
    game.settle();
    assert_eq!([walker, idle[0]].map(|unit| game.outcomes(unit)), [[Arrived]; 2]);
    assert_eq!(game.tile_of(idle[0]), game.mark('x'));
}

#[test]
fn a_big_unit_clears_its_whole_front() {
    let (mut game, walker, idle) = passage("###.### / S..m.G. / ...m... / ###.###");
    game.insert(walker, Footprint::square(2));
    let order = MoveTo::new(walker, game.mark('G'));
    assert_eq!(game.carry_out(order), Arrived);
    assert!(idle.into_iter().all(|unit| game.tile_of(unit).x == 3));
}

#[test]
fn a_friend_whose_steps_take_many_seconds_is_waited_for() {
    for (map, speed) in [("S..m..G / ###.###", 0.15), ("S..m..G / ###7###", 1.0)] {
        for is_walking in [false, true] {
            let (mut game, walker, friends) = passage(map);
            game.insert(friends[0], Speed(speed));
            game.send(walker, 'G');
            if is_walking {
                game.send(friends[0], 'S');
            }
            game.settle();
            assert_eq!(game.outcomes(walker), [Arrived], "{map}, {is_walking}");
            assert_eq!(game.tile_of(friends[0]), game.mark(if is_walking { 'S' } else { 'm' }));
        }
    }
}

#[test]
fn a_walker_is_told_at_once_where_a_willing_ally_could_only_be_pushed_along() {
    let cases: [(_, fn(&mut Game, Entity, Entity)); 4] = [
        ("SmG", |_, _, _| {}),
        (".S.m.G.", |_, _, _| {}),
        ("S...G. / ...m..", |game, walker, _| game.insert(walker, Footprint::square(2))),
        ("S.m.G / ##a## / ##.##", |game, _, idle| {
            game.insert(idle, PassesAllies);
            game.spawn((UnitOf(game.board), OnTile(game.mark('a')), Side(0)));
        }),
    ];
    for (map, set_up) in cases {
        let (mut game, walker, idle) = passage(map);
        set_up(&mut game, walker, idle[0]);
        game.send(walker, 'G');
        game.update();
        assert_eq!(game.outcomes(walker), [Blocked(Blocker::Unit(idle[0]))], "{map}");
    }
}

#[test]
fn a_unit_that_made_way_is_idle_again_when_the_walker_s_turn_ends_in_its_way() {
    let (mut game, walker, idle) = passage("###.# / .Sm.G");
    game.insert(walker, MovementPoints::new(2));
    game.insert(idle[0], MovementPoints::new(4));
    game.send(walker, 'G');
    game.settle();
    assert_eq!(game.tile_of(idle[0]), game.mark('m'));
    assert!(game.get::<Order>(idle[0]).is_none() && game.get::<AwaitingTurn>(walker).is_some());
}
