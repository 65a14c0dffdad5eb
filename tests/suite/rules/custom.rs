//! A game's own rule.

use super::*;

#[derive(Component, Clone)]
#[component(immutable)]
struct Ice;

#[derive(Component, Clone)]
#[component(immutable)]
struct Skates;

/// Skates cross ice for `price`. Nobody else can.
#[derive(Component, Clone)]
#[component(immutable)]
struct Winter {
    price: f64,
    declared: f64,
}

impl StepRule for Winter {
    type Tile = Ice;
    type Unit = Skates;

    fn toll(&self, step: ProposedStep<Self>) -> Option<Toll> {
        match step.to_tile {
            Some(Ice) => step.unit.map(|Skates| Toll { cost: cost(self.price), ..step.usual }),
            None => Some(step.usual),
        }
    }

    fn least_price(&self) -> Option<Cost> {
        Some(cost(self.declared))
    }
}

fn frozen() -> Case {
    let mut case = Case::free("999999 / S....G");
    case.add_plugins(StepRulePlugin::<Winter>::default());
    case.paint_columns(0..6, Ice);
    case.with(Skates)
}

#[test]
fn a_rule_prices_and_forbids_and_every_change_counts() {
    let mut case = frozen();
    assert_eq!(case.price(), Ok(5.0));
    case.configure(Winter { price: 0.25, declared: 0.25 });
    assert_eq!(case.price(), Ok(2.5));
    case.configure(Winter { price: 0.5, declared: 0.25 });
    assert_eq!(case.price(), Ok(4.0));

    case.game.trigger(case.order());
    case.ticks(STEP);
    case.game.remove::<Skates>(case.unit);
    case.settle();
    assert_eq!(case.entered(case.unit).iter().filter(|tile| tile.y == 1).count(), 2);
    assert_eq!(
        (case.outcomes(case.unit), case.between(0, 1)),
        (vec![MoveOutcome::Arrived], Err(RouteError::CutOff))
    );
}

#[test]
fn a_price_below_the_declared_least_is_raised() {
    let mut case = frozen();
    case.configure(Winter { price: 0.0, declared: 0.5 });
    assert_eq!(case.price(), Ok(4.0));
}
