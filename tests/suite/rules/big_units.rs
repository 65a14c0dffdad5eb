//! Other rules, for a unit that covers several tiles.

use super::{MoveOutcome::*, *};

#[derive(Component, Clone, Copy, PartialEq)]
#[component(immutable)]
enum Mud {
    EndsTurn,
    Costs(u32),
    Forbids,
}

#[derive(Component, Clone)]
#[component(immutable)]
struct Wading;

impl StepRule for Wading {
    type Tile = Mud;
    type Unit = Side;

    fn toll(&self, step: ProposedStep<Self>) -> Option<Toll> {
        match step.to_tile {
            None => Some(step.usual),
            Some(Mud::EndsTurn) => Some(Toll { ends_turn: true, ..step.usual }),
            Some(&Mud::Costs(price)) => Some(Toll { cost: Cost::new(price), ..step.usual }),
            Some(Mud::Forbids) => None,
        }
    }
}

fn muddy(map: &str, mud: Mud) -> Case {
    let mut case = Case::new(map, 9).with(Footprint::square(2));
    case.add_plugins(StepRulePlugin::<Wading>::default());
    case.configure(Wading);
    case.game.paint(case.mark('m'), mud);
    case
}

#[test]
fn a_step_rule_sees_every_tile_of_a_big_unit() {
    for map in ["S....G. / ...m...", "S..m.G. / ......."] {
        muddy(map, Mud::EndsTurn).stops(&[2, 3, 5], 7);
        assert_eq!(muddy(map, Mud::Forbids).route(), Err(RouteError::CutOff));
        assert_eq!(muddy(map, Mud::Costs(5)).price(), Ok(7.0));
        let worst = Footprint { cost: FootprintCost::Worst, ..Footprint::square(2) };
        assert_eq!(muddy(map, Mud::Costs(2)).with(worst).price(), Ok(7.0));
    }
}

#[test]
fn a_big_unit_that_covers_its_goal_has_arrived() {
    for (map, outcome, column) in [
        ("S... / ...G", Arrived, 2),
        ("S..G / ....", Arrived, 2),
        ("S...G / ...#.", StoppedShort, 1),
    ] {
        let mut case = Case::new(map, 9).with(Footprint::square(2));
        let (ended, at, _) = case.go(case.order().or_nearest());
        assert_eq!((ended, at), (outcome, column), "{map}");
    }
}

#[test]
fn a_big_unit_that_chases_another_stops_as_soon_as_it_is_beside_it() {
    let mut case = Case::new("S..... / ....E. / ......", 9).with(Footprint::square(2));
    let order = MoveTo::new(case.unit, case.mark('E')).or_nearest();
    assert_eq!(case.go(order), (StoppedShort, 2, 7.0));
}
