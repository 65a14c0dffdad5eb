//! Walkers that meet: rules M1 to M3.

use bevy::diagnostic::{DiagnosticsPlugin, DiagnosticsStore};

use super::{ended_at, referee::Referee, send_all};
use crate::game::{MoveOutcome::*, *};

pub fn refereed(map: &str) -> Game {
    let mut game = Game::new(map);
    game.add_plugins(Referee::plugin);
    game
}

/// The units on `a` and `b`, each sent to the other's tile.
pub fn trade_places(game: &mut Game, rules: impl Bundle + Clone) -> [Entity; 2] {
    let [a, b] = ['a', 'b'].map(|mark| game.unit(mark));
    for (unit, goal) in [(a, 'b'), (b, 'a')] {
        game.insert(unit, rules.clone());
        game.send(unit, goal);
    }
    game.settle();
    [a, b]
}

#[test]
fn of_two_sent_to_one_tile_the_first_arrives_even_if_both_make_way() {
    let mut game = refereed("aGb");
    let [a, b] = ['a', 'b'].map(|mark| game.unit(mark));
    for unit in [b, a] {
        game.insert(unit, MakesWay);
        game.send(unit, 'G');
    }
    game.settle();
    assert_eq!([b, a].map(|unit| game.outcomes(unit)), [[Arrived], [Blocked(Blocker::Unit(b))]]);
}

#[test]
fn a_file_walks_with_no_gaps_whoever_was_ordered_first() {
    for marks in [['a', 'b', 'c'], ['c', 'b', 'a'], ['b', 'a', 'c']] {
        let mut game = refereed("abc..ABC");
        let units = send_all(&mut game, marks);
        game.settle();
        assert_eq!(
            units.map(|unit| (game.outcomes(unit)[0], ended_at(&game, unit))),
            [(Arrived, 5.0); 3]
        );
    }
}

#[test]
fn a_fast_unit_slows_behind_a_slow_one_or_overtakes_it_where_there_is_room() {
    let run = |map| {
        let mut game = refereed(map);
        let [fast, slow] = send_all(&mut game, ['a', 'b']);
        game.insert(slow, Speed(1.0));
        game.settle();
        assert_eq!([fast, slow].map(|unit| game.outcomes(unit)), [[Arrived]; 2]);
        ended_at(&game, fast)
    };
    assert_eq!(run("ab........AB"), 40.0);
    assert_eq!(run("ab........AB / ............"), 12.0);
}

#[test]
fn units_queue_at_a_door() {
    let mut game = refereed("a#.A / b..B / c#.C");
    let units = send_all(&mut game, ['a', 'b', 'c']);
    game.settle();
    assert_eq!(units.map(|unit| game.outcomes(unit)), [[Arrived]; 3]);
    assert_eq!(units.map(|unit| ended_at(&game, unit)).into_iter().fold(0.0, f64::max), 6.0);
}

#[test]
fn head_on_one_steps_into_the_niche() {
    let mut game = refereed("a...b / ##.##");
    let units = trade_places(&mut game, ());
    assert_eq!(units.map(|unit| game.outcomes(unit)), [[Arrived]; 2]);
    assert_eq!(units.map(|unit| ended_at(&game, unit)).into_iter().fold(0.0, f64::max), 6.0);
}

#[test]
fn head_on_they_pass_wherever_the_niche_is_and_whatever_their_speeds() {
    for niche in 1..39 {
        for speed in [1.5, 4.0, 9.0] {
            let walls: String = (0..40).map(|x| if x == niche { '.' } else { '#' }).collect();
            let mut game = refereed(&format!("a{}b / {walls}", ".".repeat(38)));
            let [a, b] = ['a', 'b'].map(|mark| game.unit(mark));
            game.insert(a, Speed(speed * 4.0));
            game.insert(b, Speed(16.0));
            game.send(a, 'b');
            game.send(b, 'a');
            game.settle();
            assert_eq!([a, b].map(|unit| game.outcomes(unit)), [[Arrived]; 2], "{niche} {speed}");
        }
    }
}

#[test]
fn head_on_with_no_niche_both_end_as_blocked_within_the_stated_time() {
    let mut game = refereed("a...b");
    let [a, b] = trade_places(&mut game, ());
    assert_eq!(game.outcomes(a), [Blocked(Blocker::Unit(b))]);
    assert_eq!(game.outcomes(b), [Blocked(Blocker::Unit(a))]);
    assert!([a, b].into_iter().all(|unit| ended_at(&game, unit) < 4.0 * 7.5));
}

#[test]
fn enemies_go_round_each_other_and_never_push() {
    for (map, outcome) in [("a....b / ......", true), ("a....b", false)] {
        let mut game = refereed(map);
        let [a, b] = ['a', 'b'].map(|mark| game.unit(mark));
        for (side, unit, goal) in [(0, a, 'b'), (1, b, 'a')] {
            game.insert(unit, (Side(side), MakesWay));
            game.send(unit, goal);
        }
        game.settle();
        assert_eq!([a, b].map(|unit| game.outcomes(unit) == [Arrived]), [outcome; 2]);
        assert!(outcome || game.entered(b).is_sorted_by_key(|tile| u32::MAX - tile.x));
    }
}

#[test]
fn a_given_route_is_walked_exactly_and_the_other_walker_yields() {
    let mut game = refereed("a...b / ##.##");
    let [a, b] = ['a', 'b'].map(|mark| game.unit(mark));
    let tiles = [3, 2, 1, 0].map(|x| game.at(x, 0));
    game.send(a, 'b');
    game.trigger(MoveTo::new(b, tiles[3]).through(tiles));
    game.settle();
    assert_eq!(game.entered(b), tiles);
    assert_eq!([a, b].map(|unit| game.outcomes(unit)), [[Arrived]; 2]);
}

#[test]
fn two_never_cross_on_opposite_diagonals() {
    let mut game = refereed("aB / bA");
    game.configure(Diagonals::default());
    let units = send_all(&mut game, ['a', 'b']);
    game.settle();
    assert_eq!(units.map(|unit| game.outcomes(unit)), [[Arrived]; 2]);
    assert!(ended_at(&game, units[1]) >= 2.0);
}

#[test]
fn an_ally_that_is_being_passed_starts_no_step() {
    let mut game = Game::new("abA / #B#");
    let [a, b] = ['a', 'b'].map(|mark| game.unit(mark));
    game.insert(a, (Side(0), PassesAllies));
    game.insert(b, Side(0));
    game.send(a, 'A');
    game.update();
    game.send(b, 'B');
    game.settle();
    assert_eq!(
        [a, b].map(|unit| (game.outcomes(unit)[0], ended_at(&game, unit))),
        [(Arrived, 2.0), (Arrived, 3.0)]
    );
}

#[test]
fn a_follower_turns_back_with_the_unit_that_it_follows() {
    let mut game = refereed("abcx..ABC");
    let units = send_all(&mut game, ['a', 'b', 'c']);
    game.ticks(STEP - 1);
    game.paint(game.mark('x'), Terrain::IMPASSABLE);
    game.settle();
    assert_eq!(units.map(|unit| game.tile_of(unit).x), [0, 1, 2]);
    assert!(units.iter().all(|&unit| game.events(unit).contains(&Logged::TurnedBack)));
}

#[test]
fn ten_units_queue_for_a_bridge_and_none_takes_the_far_crossing() {
    let mut rows = vec!["....#...."; 24];
    (rows[2], rows[23]) = (".........", ".........");
    for points in [None, Some(MovementPoints::new(40))] {
        let mut game = refereed(&rows.join(" / "));
        let mut send = |index: u32| {
            let unit = game.unit_at(game.at(index % 2, index / 2));
            points.into_iter().for_each(|points| game.insert(unit, points));
            game.insert(unit, MakesWay);
            game.trigger(MoveTo::new(unit, game.at(7 + index % 2, index / 2)));
            unit
        };
        let units: Vec<_> = (0..10).map(&mut send).collect();
        game.settle();
        for unit in units {
            assert_eq!(game.outcomes(unit), [Arrived]);
            assert!(game.entered(unit).contains(&game.at(4, 2)));
        }
    }
}

#[test]
fn a_boxed_in_unit_is_told_so_and_does_not_search_on_every_frame() {
    let mut game = Game::new("ab.A / #B##");
    game.add_plugins((DiagnosticsPlugin, SearchDiagnosticsPlugin));
    let [boxed, stuck] = send_all(&mut game, ['a', 'b']);
    game.insert(stuck, ManualPace);
    let (mut frames, mut searching) = (0, 0);
    while game.outcomes(boxed).is_empty() {
        game.update();
        let searches =
            game.world().resource::<DiagnosticsStore>().get(&SearchDiagnosticsPlugin::SEARCHES);
        searching += u32::from(searches.unwrap().value() != Some(0.0));
        frames += 1;
        assert!(frames < 6 * 64);
    }
    assert_eq!(game.outcomes(boxed), [Blocked(Blocker::Unit(stuck))]);
    assert!(searching > 0 && searching * 10 < frames, "{searching} of {frames}");
}

#[test]
fn a_burst_of_orders_is_spread_over_ticks_in_the_order_given() {
    let mut game = Game::open(400, 100);
    let send = |y| {
        let unit = game.unit_at(TilePos::new(0, y));
        game.trigger(MoveTo::new(unit, TilePos::new(399, y)));
        unit
    };
    let units: Vec<_> = (0..100).map(send).collect();
    game.ticks(8);
    let log = &game.world().resource::<Log>().0;
    let started: Vec<_> = log.iter().filter(|entry| entry.1 == Logged::Started).collect();
    assert!(started.iter().map(|entry| entry.0).eq(units));
    assert!(started[0].2 < started[50].2 && started[50].2 < started[99].2);
}

#[test]
fn a_walker_does_not_wait_for_ever_behind_a_swap_that_cannot_begin() {
    let mut game = refereed("a.xA / ##y#");
    let [x, y] = ['x', 'y'].map(|mark| game.unit(mark));
    game.insert(y, Paused);
    game.trigger(SwapPlaces { entity: x, with: y });
    let [walker] = send_all(&mut game, ['a']);
    game.ticks(7 * 64);
    assert_eq!(game.outcomes(walker), [Blocked(Blocker::Unit(x))]);
}
