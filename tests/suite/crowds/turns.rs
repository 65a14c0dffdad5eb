//! Crowds with movement points, over several turns.

use fastrand::Rng;

use super::referee::Referee;
use crate::game::{MoveOutcome::*, *};

const FULL: u32 = 4;

/// Twelve units before a wall with one door, on a square, an eight-way and a hex grid.
fn at_a_door(plugin: fn(&mut App)) -> impl Iterator<Item = (Game, Vec<Entity>)> {
    (0..3).map(move |grid| {
        let mut game = Game::new(
            "......#....... / ......#....... / uuuu..#....... / uuuu.......G.. / uuuu..#....... / \
             ......#....... / ......#.......",
        );
        game.add_plugins(plugin);
        match grid {
            1 => game.configure(Diagonals::default()),
            2 => game.configure(TilemapType::Hexagon(HexCoordSystem::RowOdd)),
            _ => {}
        }
        let units: Vec<_> = game.marked('u').map(|tile| game.unit_at(tile)).collect();
        units.iter().for_each(|&unit| game.insert(unit, (Side(0), MovementPoints::new(FULL))));
        (game, units)
    })
}

/// Plays ten turns.
#[track_caller]
fn all_arrive(game: &mut Game, units: &[Entity]) {
    for _ in 0..10 {
        game.settle();
        game.trigger(RefillSide(Side(0)));
    }
    let outcomes: Vec<_> = units.iter().flat_map(|&unit| game.outcomes(unit)).collect();
    assert_eq!(outcomes, vec![Arrived; units.len()]);
}

#[test]
fn a_group_queues_behind_one_whose_turn_ends_in_the_door() {
    for (mut game, units) in at_a_door(Referee::plugin) {
        game.trigger(MoveGroup::new(units.iter().copied(), game.mark('G')));
        all_arrive(&mut game, &units);
    }
}

#[test]
fn so_do_units_that_pass_allies_where_the_file_is_longer_than_a_turn() {
    for (mut game, units) in at_a_door(|_| {}) {
        units.iter().for_each(|&unit| game.insert(unit, PassesAllies));
        game.trigger(MoveGroup::new(units.iter().copied(), game.mark('G')));
        all_arrive(&mut game, &units);
    }
}

#[test]
fn so_do_units_with_goals_of_their_own() {
    for (mut game, units) in at_a_door(Referee::plugin) {
        for (&unit, index) in units.iter().zip(0..) {
            game.trigger(MoveTo::new(unit, TilePos::new(9 + index % 3 * 2, index / 3 * 2)));
        }
        all_arrive(&mut game, &units);
    }
}

/// A packed board of two sides, whose units have a random mix of rules and of orders.
fn melee(seed: u64) -> (Game, Vec<Entity>) {
    let mut rng = Rng::with_seed(seed);
    let (width, height) = (rng.usize(6..16), rng.usize(3..8));
    let (units, walls) = (rng.u8(10..50), rng.u8(0..25));
    let symbol = |_| match rng.u8(..100) {
        roll if roll < units => 'u',
        roll if roll < units + walls => '#',
        90.. => '2',
        _ => '.',
    };
    let mut symbols: Vec<_> = (0..width * height).map(symbol).collect();
    let goal = rng.usize(..symbols.len());
    symbols[goal] = 'G';
    let rows: Vec<_> = symbols.chunks(width).map(String::from_iter).collect();
    let mut game = Game::new(&rows.join(" / "));
    game.insert_resource(Time::<Fixed>::from_hz(16.0));
    match rng.u8(..3) {
        1 => game.configure(Diagonals::default()),
        2 => game.configure(TextMap::HEX),
        _ => {}
    }
    let odds: [_; 7] = std::array::from_fn(|rule| match rule {
        0 => rng.choice([0, 50, 100, 100]).unwrap(),
        _ => rng.choice([0, 0, 0, 50, 100]).unwrap(),
    });
    let at =
        |index: usize| TilePos::new((index % width) as u32, (height - 1 - index / width) as u32);
    let order = |index| {
        let [pays, yields, passes, has_speed, is_alone, is_instant, may_be_foe] =
            odds.map(|odds| rng.u8(..100) < odds);
        let unit = game.unit_at(at(index));
        let mut it = game.world_mut().entity_mut(unit);
        it.insert(Side(u8::from(may_be_foe && rng.u8(..4) == 0)));
        pays.then(|| it.insert(MovementPoints::new(rng.u32(3..7))));
        yields.then(|| it.insert(MakesWay));
        passes.then(|| it.insert(PassesAllies));
        has_speed.then(|| it.insert(Speed(rng.u8(2..9).into())));
        let order = MoveTo::new(unit, at(if is_alone { rng.usize(..symbols.len()) } else { goal }));
        (unit, if is_instant { order.instant() } else { order })
    };
    let (units, orders): (_, Vec<_>) =
        (0..symbols.len()).filter(|&index| symbols[index] == 'u').map(order).unzip();
    game.trigger(MoveGroup::from_iter(orders));
    (game, units)
}

#[test]
fn in_a_melee_each_order_ends_and_no_unit_has_more_than_its_full_points() {
    // The last two have a unit that is asked aside on a route which no longer fits.
    for seed in (0..20).chain([655, 2744]) {
        let (mut game, units) = melee(seed);
        for _ in 0..150 {
            game.settle();
            let mut points = units.iter().filter_map(|&unit| game.get::<MovementPoints>(unit));
            assert!(points.all(|points| points.left() <= points.full()), "{seed}");
            if units.iter().all(|&unit| game.get::<Order>(unit).is_none()) {
                break;
            }
            [0, 1].into_iter().for_each(|side| game.trigger(RefillSide(Side(side))));
        }
        game.update();
        assert!(units.iter().all(|&unit| game.outcomes(unit).len() == 1), "{seed}");
    }
}
