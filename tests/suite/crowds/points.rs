//! What walkers pay in a crowd. Nobody is given points, and nobody gains a step for nothing.

use fastrand::Rng;

use super::{
    making_way::passage,
    traffic::{refereed, trade_places},
};
use crate::game::{MoveOutcome::*, *};

/// Gives each order in turn, and checks on every tick that no points rise, and at rest that each unit
/// has paid for every step that it took.
#[track_caller]
fn walk_on_open_ground(map: &str, orders: &[([u32; 2], [u32; 2], u32)]) -> (Game, Vec<Entity>) {
    let mut game = refereed(map);
    let send = |&([x, y], [to_x, to_y], points): &([u32; 2], [u32; 2], u32)| {
        let unit = game.spawn((UnitOf(game.board), OnTile::new(x, y), MovementPoints::new(points)));
        game.trigger(MoveTo::new(unit, TilePos::new(to_x, to_y)));
        unit
    };
    let units: Vec<_> = orders.iter().map(send).collect();
    let mut held: Vec<_> = orders.iter().map(|order| Cost::new(order.2)).collect();
    for _ in 0..10 * STEP {
        game.update();
        for (&unit, held) in units.iter().zip(&mut held) {
            assert!(game.points(unit) <= *held, "{orders:?}");
            *held = game.points(unit);
        }
    }
    game.settle();
    for (&unit, order) in units.iter().zip(orders) {
        let steps = game.entered(unit).len() as u32;
        assert_eq!(game.points(unit) + Cost::new(steps), Cost::new(order.2), "{orders:?}");
    }
    (game, units)
}

#[test]
fn a_unit_that_is_jostled_goes_no_further_than_its_points() {
    let orders = [([2, 1], [1, 0], 2), ([1, 0], [0, 0], 5), ([0, 0], [3, 0], 2)];
    let (game, units) = walk_on_open_ground(".... / ....", &orders);
    let end = game.tile_of(units[2]);
    assert!(end.x + end.y <= 2, "{end:?}");
}

#[test]
fn a_unit_that_is_pushed_towards_its_goal_gains_no_points() {
    let (game, units) =
        walk_on_open_ground("#.## / ....", &[([1, 1], [3, 0], 1), ([1, 0], [2, 0], 2)]);
    assert!(game.points(units[1]) <= Cost::new(2));
}

#[test]
fn on_tiny_maps_every_step_is_paid_for() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        let mut tiles: Vec<_> = (0..8).map(|index| [index % 4, index / 4]).collect();
        rng.shuffle(&mut tiles);
        let order = |&from| (from, [rng.u32(..4), rng.u32(..2)], rng.u32(1..6));
        walk_on_open_ground(".... / ....", &tiles[..4].iter().map(order).collect::<Vec<_>>());
    }
}

#[test]
fn a_walker_pays_for_its_own_sidestep() {
    for (map, sidestep) in [("a...b / ##.##", 2), ("a...b / ##3##", 4), ("a...b / .....", 2)] {
        let mut game = refereed(map);
        let units = trade_places(&mut game, MovementPoints::new(9));
        assert_eq!(units.map(|unit| game.outcomes(unit)), [[Arrived]; 2], "{map}");
        let mut left = units.map(|unit| game.points(unit));
        left.sort();
        assert_eq!(left, [5 - sidestep, 5].map(Cost::new), "{map}");
    }
}

#[test]
fn of_two_that_meet_the_one_with_points_to_spare_steps_aside() {
    for (map, points) in [
        ("a....b / ###.##", [5, 7]),
        ("a....b / ##.###", [7, 5]),
        ("a....b / ......", [5, 7]),
        ("a....b / ......", [7, 5]),
    ] {
        let mut game = refereed(map);
        let units = ['a', 'b'].map(|mark| game.unit(mark));
        for ((unit, goal), points) in units.into_iter().zip(['b', 'a']).zip(points) {
            game.insert(unit, (MovementPoints::new(points), OneTurnOrders));
            game.send(unit, goal);
        }
        game.settle();
        assert_eq!(units.map(|unit| game.outcomes(unit)), [[Arrived]; 2], "{map} {points:?}");
    }
}

#[test]
fn a_walker_that_is_stopped_on_the_tile_of_a_unit_that_made_way_walks_off_it() {
    let stops: [fn(&mut Game, Entity); 2] = [
        |game, entity| game.trigger(CancelMove { entity }),
        |game, unit| game.insert(unit, Paused),
    ];
    for stop in stops {
        let (mut game, walker, idle) = passage("S.m..G / ##.###");
        game.insert(idle[0], MovementPoints::new(3));
        game.send(walker, 'G');
        game.ticks(STEP + 4);
        stop(&mut game, walker);
        game.settle();
        assert_eq!(game.entered(walker), [1, 2, 3].map(|x| game.at(x, 0)));
        assert_eq!(game.entered(idle[0]), [game.at(2, 1), game.mark('m')]);
    }
}

#[test]
fn two_with_one_turn_and_no_points_to_spare_block_each_other() {
    let mut game = refereed("a...b / ##.##");
    let [a, b] = trade_places(&mut game, (MovementPoints::new(4), OneTurnOrders));
    assert_eq!(
        [a, b].map(|unit| game.outcomes(unit)),
        [b, a].map(|it| [Blocked(Blocker::Unit(it))])
    );
}

#[test]
fn a_walker_with_points_waits_behind_a_slow_friend_and_pays_what_was_quoted() {
    let mut game = refereed("ab......AB / ..........");
    let [fast, slow] = super::send_all(&mut game, ['a', 'b']);
    game.insert(fast, MovementPoints::new(20));
    game.insert(slow, Speed(1.0));
    game.settle();
    assert_eq!((game.outcomes(fast), game.points(fast)), (vec![Arrived], Cost::new(12)));
}

#[test]
fn a_unit_with_points_that_makes_way_always_gets_back_to_its_tile() {
    let meddling: [fn(&mut Game, Entity, Entity); 6] = [
        |game, walker, _| game.trigger(CancelMove { entity: walker }),
        |game, _, idle| game.trigger(CancelMove { entity: idle }),
        |game, _, idle| game.remove::<Order>(idle),
        |game, walker, _| game.insert(walker, Paused),
        |game, walker, _| game.insert(walker, MovementPoints::new(9).exhausted()),
        |game, walker, _| game.send(walker, 'm'),
    ];
    for (index, meddle) in meddling.into_iter().enumerate() {
        for ticks in (1..5 * STEP).step_by(7) {
            let mut game = Game::new("S.m.G / ##.##");
            let [walker, idle] = ['S', 'm'].map(|mark| game.unit(mark));
            let spent = MovementPoints::new(3).exhausted();
            game.insert(walker, MovementPoints::new(9));
            game.insert(idle, (MakesWay, spent));
            game.send(walker, 'G');
            game.ticks(ticks);
            meddle(&mut game, walker, idle);
            game.settle();
            let state = (game.tile_of(idle), game.get(idle));
            assert_eq!(state, (game.mark('m'), Some(&spent)), "{index} {ticks}");
            assert_ne!(game.tile_of(walker), game.mark('m'), "{index} {ticks}");
        }
    }
}

#[test]
fn an_order_to_a_unit_that_is_making_way_is_quoted_and_paid_from_its_own_tile() {
    let (mut game, walker, idle) = passage("S.m.G / ##.#. / ##x#.");
    let (unit, goal) = (idle[0], game.mark('x'));
    game.insert(unit, MovementPoints::new(5));
    game.send(walker, 'G');
    game.ticks(2 * STEP + 4);
    assert_eq!(game.tile_of(unit), game.at(2, 1));
    assert_eq!(game.ask(|paths| paths.preview(unit, goal)).unwrap().cost(), Cost::new(2));
    game.send(unit, 'S');
    game.send(unit, 'x');
    assert_eq!(game.get::<Order>(unit).unwrap().goal(), goal.into());
    game.settle();
    assert_eq!(game.outcomes(unit), [Replaced, Arrived]);
    assert_eq!((game.tile_of(unit), game.points(unit)), (goal, Cost::new(3)));
}

#[test]
fn a_route_goes_round_a_unit_that_has_no_room_to_make_way() {
    let mut game = Game::new("...... / .####. / .#m.#. / S....G");
    let [walker, idle] = ['S', 'm'].map(|mark| game.unit(mark));
    game.insert(walker, MovementPoints::new(6));
    game.insert(idle, (MakesWay, Footprint::square(2)));
    let (goal, beyond) = (game.mark('G'), game.at(4, 3));
    let (route, range) = game.ask(|paths| (paths.preview(walker, goal), paths.range(walker)));
    assert!(!range.unwrap().contains(beyond));
    let stops: Vec<_> = route.unwrap().stops().map(|stop| stop.tile).collect();
    assert_eq!(stops, [game.at(3, 0), goal]);
    assert_eq!(game.march(MoveTo::new(walker, goal)), stops);
}

#[test]
fn a_unit_with_points_is_not_quoted_a_way_that_it_would_have_to_back_out_of() {
    for (map, quoted) in [
        ("S.m.G", None),
        ("S.m.G / ##m##", None),
        ("S.m.G / ##m## / ##.##", Some(4)),
        ("S..m.G / #.####", None),
        ("S.m..G / ###.##", Some(5)),
        ("S.m.G. / #####. / #####.", None),
        ("S.m.G. / ####.#", Some(4)),
    ] {
        let (mut game, walker, idle) = passage(map);
        game.insert(walker, MovementPoints::new(9));
        let in_the_way = idle.last();
        let outcome = game.carry_out(MoveTo::new(walker, game.mark('G')));
        let expected =
            if quoted.is_some() { Arrived } else { Blocked(Blocker::Unit(*in_the_way.unwrap())) };
        let left = Cost::new(9 - quoted.unwrap_or(0));
        assert_eq!((outcome, game.points(walker)), (expected, left), "{map}");
    }
}

#[test]
fn a_route_goes_round_a_unit_that_can_move_but_never_be_passed() {
    let (mut game, walker, idle) = passage("........ / .######. / .#.m..#. / S......G");
    game.insert(walker, MovementPoints::new(20));
    game.insert(idle[0], Footprint::square(2));
    let goal = game.mark('G');
    assert_eq!(game.ask(|paths| paths.preview(walker, goal)).unwrap().cost(), Cost::new(13));
    assert_eq!(
        (game.carry_out(MoveTo::new(walker, goal)), game.points(walker)),
        (Arrived, Cost::new(7))
    );
}

#[test]
fn a_walker_that_is_put_back_keeps_its_given_tiles_and_what_it_had_paid() {
    for is_exhausted in [true, false] {
        let mut game = Game::new("S...m..G / ####.###");
        let [walker, idle] = ['S', 'm'].map(|mark| game.unit(mark));
        game.insert(walker, MovementPoints::new(9));
        game.insert(idle, (MakesWay, MovementPoints::new(3)));
        let tiles: Vec<_> = (1..7).map(|x| game.at(x, 0)).collect();
        game.trigger(MoveTo::new(walker, game.mark('G')).through(tiles));
        game.ticks(3 * STEP + STEP / 2);
        if is_exhausted {
            game.insert(walker, MovementPoints::new(9).exhausted());
            game.settle();
            assert_eq!(game.tile_of(walker), game.at(3, 0));
            game.trigger(Refill { entity: walker });
            game.settle();
            assert_eq!((game.outcomes(walker), game.points(walker)), (vec![Arrived], Cost::new(5)));
        } else {
            game.paint(game.at(5, 0), Terrain::IMPASSABLE);
            game.settle();
            assert_eq!((game.tile_of(walker), game.points(walker)), (game.at(3, 0), Cost::new(6)));
        }
        assert_eq!(game.tile_of(idle), game.mark('m'));
    }
}

#[test]
fn a_unit_that_is_making_way_is_shoved_from_its_own_tile() {
    let mut game = Game::new("##y## / S.m.G / ##.## / ##x##");
    let [walker, idle] = ['S', 'm'].map(|mark| game.unit(mark));
    game.insert(idle, (MakesWay, MovementPoints::new(3)));
    game.send(walker, 'G');
    game.ticks(2 * STEP + 4);
    let beyond = if game.tile_of(idle) == game.mark('y') { game.at(2, 2) } else { game.mark('y') };
    assert_ne!(game.tile_of(idle), game.mark('m'));
    game.trigger(MoveTo::new(idle, beyond).shove());
    game.settle();
    assert_eq!([idle, walker].map(|unit| game.outcomes(unit)), [[Arrived]; 2]);
    assert_eq!(game.tile_of(idle), beyond);
}
