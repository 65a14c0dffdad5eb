//! How the units of a group come to their tiles.

use super::{
    ended_at,
    groups::{all_settle_on_the_nearest_tiles, gather},
};
use crate::game::{MoveOutcome::*, *};

/// How many more steps each unit took than the way to where it ended has.
fn wasted_steps((mut game, units): (Game, Vec<Entity>)) -> Vec<usize> {
    let starts = game.marked('u');
    let wasted = |(unit, start)| {
        assert_eq!(game.outcomes(unit), [Arrived]);
        let (alone, end) = (Search::on(game.board, start).ignoring_units(), game.tile_of(unit));
        game.entered(unit).len() - game.ask(|paths| paths.route(alone, end)).unwrap().steps().len()
    };
    units.into_iter().zip(starts).map(wasted).collect()
}

#[test]
fn a_rank_closes_on_its_goal_with_no_step_wasted() {
    let map = "u........ / u........ / u.....G.. / u........ / u........";
    assert_eq!(wasted_steps(gather(map, |_, _| {})), [0; 5]);
    for speed in [0.1, f32::INFINITY] {
        let rank = gather("u.....G.. / u........", |_, unit| _ = unit.insert(Speed(speed)));
        assert_eq!(wasted_steps(rank), [0; 2]);
    }
}

#[test]
fn squads_seldom_walk_round_each_other() {
    let squad = |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let goal = (rng.u32(12..18), rng.u32(2..12));
        let mut symbol = |at: (u32, u32)| match at {
            _ if at == goal => 'G',
            (..4, _) if rng.u8(..4) == 0 => 'u',
            _ => '.',
        };
        let rows: Vec<String> =
            (0..14).map(|y| (0..21).map(|x| symbol((x, y))).collect()).collect();
        wasted_steps(gather(&rows.join(" / "), |_, _| {}))
    };
    let wasted: Vec<_> = (0..16).flat_map(squad).collect();
    assert!(wasted.iter().sum::<usize>() * 4 < wasted.len(), "{wasted:?}");
}

/// Four units set off through a wood. They jostle at once, and so choose their tiles from far off.
fn squad_in_a_wood() -> (Game, Vec<Entity>) {
    let wood = "3".repeat(24);
    let rows = [format!("uu#{wood}333"), format!("u33{wood}3G3"), format!("u3#{wood}333")];
    let mut game = Game::new(&rows.join(" / "));
    let units: Vec<_> = game.marked('u').map(|tile| game.unit_at(tile)).collect();
    game.trigger(MoveGroup::new(units.iter().copied(), game.mark('G')));
    (game, units)
}

fn is_by_the_goal(game: &Game, unit: Entity) -> bool {
    game.tile_of(unit).x >= game.mark('G').x - 2
}

#[test]
fn a_unit_whose_tile_is_taken_while_it_is_far_off_still_comes_up() {
    let (mut game, units) = squad_in_a_wood();
    game.ticks(12 * STEP);
    let ends = units.iter().map(|&unit| game.get::<Route>(unit).unwrap().end().tile);
    let furthest = ends.max_by_key(|tile| tile.x).unwrap();
    assert!(furthest.x >= game.mark('G').x, "no unit has chosen its tile");
    game.paint(furthest, Terrain::IMPASSABLE);
    game.settle();
    assert!(units.iter().all(|&unit| is_by_the_goal(&game, unit)));
}

#[test]
fn a_tile_that_a_bystander_takes_is_lost_only_to_the_last() {
    let mut game = Game::new("u.u.u.u.u......... / ..............G... / ..................");
    let units: Vec<_> = game.marked('u').map(|tile| game.unit_at(tile)).collect();
    game.trigger(MoveGroup::new(units.iter().copied(), game.mark('G')));
    game.update();
    game.unit_at(game.at(15, 1));
    game.settle();
    let outcomes: Vec<_> = units.iter().flat_map(|&unit| game.outcomes(unit)).collect();
    assert_eq!(outcomes, [StoppedShort, Arrived, Arrived, Arrived, Arrived]);
}

#[test]
fn units_that_push_each_other_onto_their_tiles_do_not_trade_for_ever() {
    for (map, makes_way, cut_off) in [
        ("uu#u#uu. / #G..u### / u#.u.uu# / .u.#....", false, 2),
        ("#u#..uGu. / .u#uuuu#u / ..u##.#.#", true, 3),
    ] {
        let (game, mut units) = gather(map, |_, unit| _ = makes_way.then(|| unit.insert(MakesWay)));
        let steps: Vec<_> = units.iter().map(|&unit| game.entered(unit).len()).collect();
        assert!(steps.iter().all(|&steps| steps < 30), "{steps:?}");
        let all = units.len();
        units.retain(|&unit| game.outcomes(unit) != [NoRoute(RouteError::CutOff)]);
        assert_eq!(units.len(), all - cut_off);
        all_settle_on_the_nearest_tiles((game, units));
    }
}

#[test]
fn neighbours_that_want_each_others_tiles_trade_them_at_once() {
    let mut game = Game::new(&vec![".".repeat(36); 20].join(" / "));
    let block = every_tile(TilemapSize::new(8, 8)).map(|at| TilePos::new(at.x + 2, at.y + 6));
    let units: Vec<_> = block.map(|tile| game.unit_at(tile)).collect();
    game.trigger(MoveGroup::new(units.iter().copied(), TilePos::new(27, 10)));
    game.settle();
    // The furthest has 25 steps to go, and a jam would add 20.
    let last = units.iter().map(|&unit| ended_at(&game, unit)).fold(0.0, f64::max);
    assert!(last < 35.0, "{last}");
}

#[test]
fn a_group_whose_goal_is_walled_up_on_its_way_gathers_round_the_wall() {
    let mut game = Game::new("u............. / u..........G.. / u.............");
    game.configure(Diagonals::default());
    let units: Vec<_> = game.marked('u').map(|tile| game.unit_at(tile)).collect();
    game.trigger(MoveGroup::new(units.iter().copied(), game.mark('G')));
    game.ticks(STEP / 2);
    let ends = units.iter().map(|&unit| game.get::<Route>(unit).unwrap().end().tile);
    let goal = game.mark('G');
    [goal, ends.min_by_key(|tile| tile.x).unwrap()]
        .into_iter()
        .for_each(|tile| game.paint(tile, Terrain::IMPASSABLE));
    game.settle();
    assert!(units.iter().all(|&unit| is_by_the_goal(&game, unit)));
}
