//! A sidestep is not the player's choice, and so nothing comes of it but the step.

use super::{making_way::passage, traffic::trade_places};
use crate::game::{MoveOutcome::*, *};

#[test]
fn nobody_is_ambushed_on_a_sidestep() {
    for column in 0..5 {
        let mut game = Game::new("..... / a...b");
        let hidden = (Side(1), Hidden::default());
        let enemy = game.spawn((UnitOf(game.board), OnTile::new(column, 1), hidden));
        let units = trade_places(&mut game, (Side(0), MovementPoints::new(9)));
        assert_eq!(units.map(|unit| game.outcomes(unit)), [[Arrived]; 2], "{column}");
        assert_eq!(game.get(enemy), Some(&Hidden::default()));
    }
}

#[test]
fn nor_from_next_door() {
    let mut game = Game::new("..H.. / ..... / a...b / .....");
    let enemy = game.unit('H');
    game.insert(enemy, (Side(1), Hidden::default(), Ambush::default()));
    let units = trade_places(&mut game, (Side(0), MovementPoints::new(9)));
    assert_eq!(units.map(|unit| game.outcomes(unit)), [[Arrived]; 2]);
}

#[test]
fn a_sidestep_does_not_end_an_order_on_an_unexplored_wall() {
    let mut game = Game::new("##### / a...b / .....");
    game.configure(Fog(Terrain::new(1)));
    (0..5).for_each(|x| game.paint(game.at(x, 1), KnownTo(Side(0).into())));
    let units = trade_places(&mut game, Side(0));
    assert_eq!(units.map(|unit| game.outcomes(unit)), [[Arrived]; 2]);
}

#[test]
fn making_way_opens_no_door() {
    let (mut game, walker, idle) = passage("S.m.G / ##.##");
    let closed = Crossing::ClosedDoor(Cost::ZERO);
    let door = game.spawn((Edge::on(game.board, game.mark('m'), game.at(2, 1)), closed));
    let outcome = game.carry_out(MoveTo::new(walker, game.mark('G')));
    assert_eq!((outcome, game.get(door)), (Blocked(Blocker::Unit(idle[0])), Some(&closed)));
}
