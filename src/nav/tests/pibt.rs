use bevy::prelude::*;

use super::{Fixture, unit};
use crate::{
    model::{Side, Speed},
    nav::{
        pibt::{LookAhead, Oncoming, Pibt, PibtInput, Sidestep, Walker, Walkers},
        queries::Route,
        rules::Search,
        search::Searcher,
    },
};

/// Each walker with its route, the earliest order first.
struct Orders(Vec<(Entity, Route)>);

impl Walkers for Orders {
    fn walker(&self, unit: Entity) -> Option<Walker<'_>> {
        let index = self.0.iter().position(|it| it.0 == unit)?;
        Some(Walker {
            search: Search::walking(unit),
            steps: self.0[index].1.steps(),
            priority: index as u64,
            steers: true,
            is_making_way: false,
            waypoint: None,
            group: None,
        })
    }

    fn speed(&self, _: Entity) -> Speed {
        Speed::default()
    }
}

/// The steps that let a walker go on, each as a unit and the mark of the tile that it enters.
fn solve(mut it: Fixture, orders: &[(char, char)], asker: char) -> Vec<(char, char)> {
    orders.iter().for_each(|&(mark, _)| it.edit(mark, |row| row.body.mobility.has_order = true));
    let route = |&(mark, goal)| {
        let router = it.nav().router(Search::unit(unit(mark)).ignoring_units()).unwrap();
        (unit(mark), router.route_to(&mut Searcher::default(), it.at(goal).into()).unwrap())
    };
    let walkers = &Orders(orders.iter().map(route).collect());
    let look_ahead = LookAhead::among(orders.len(), 1000);
    let input =
        PibtInput { nav: it.nav(), walkers, oncoming: &Oncoming::default(), look_ahead, jam: None };
    let step = |Sidestep { unit, detour }| {
        let next =
            detour.map_or_else(|| walkers.walker(unit).unwrap().steps[0], |it| it.1.steps()[0]);
        (char::from(unit.index_u32() as u8), it.marks.iter().find(|it| it.1 == next.to).unwrap().0)
    };
    Pibt::solve(input, &mut Searcher::default(), unit(asker)).moves.into_iter().map(step).collect()
}

const HEAD_ON: &[(char, char)] = &[('a', 'A'), ('b', 'B')];

#[test]
fn the_later_of_two_that_meet_steps_aside_first() {
    assert_eq!(solve(Fixture::new("B.ab.A / ###X##"), HEAD_ON, 'a'), [('b', 'X'), ('a', 'b')]);
}

#[test]
fn the_later_cannot_push_the_earlier_and_steps_aside_for_it() {
    assert_eq!(solve(Fixture::new("B.ab.A / ##.X.#"), HEAD_ON, 'b'), [('b', 'X'), ('a', 'b')]);
}

#[test]
fn a_unit_that_is_pushed_inherits_the_priority_to_push_an_earlier_one() {
    let orders = [('a', 'A'), ('c', 'C'), ('b', 'B')];
    let moves = solve(Fixture::new("BabcXA / ####.C"), &orders, 'a');
    assert_eq!(moves, [('c', 'X'), ('b', 'c'), ('a', 'b')]);
}

#[test]
fn a_chain_backtracks_from_a_tile_that_cannot_be_cleared() {
    let moves = solve(Fixture::new("##w## / BabXA / ###.#"), HEAD_ON, 'a');
    assert_eq!(moves, [('b', 'X'), ('a', 'b')]);
}

#[test]
fn a_walker_backs_out_of_a_dead_end_for_the_unit_inside() {
    let moves = solve(Fixture::new("B### / XabA / .###"), HEAD_ON, 'a');
    assert_eq!(moves, [('a', 'X'), ('b', 'a')]);
}

#[test]
fn an_idle_friend_makes_way_and_an_enemy_does_not() {
    for (side, moves) in [(0, vec![('m', 'X'), ('a', 'm')]), (1, vec![])] {
        let mut it = Fixture::new("am.A / #X##");
        it.edit('a', |a| a.body.side = Some(Side(0)));
        it.edit('m', |m| (m.makes_way, m.body.side) = (true, Some(Side(side))));
        assert_eq!(solve(it, &[('a', 'A')], 'a'), moves);
    }
}
