//! Every board, unit and custom rule of a game.

mod nav_world;
mod step_rule;
mod unit;

pub(crate) use nav_world::NavWorld;
pub use step_rule::{ProposedStep, StepRule};
pub(crate) use step_rule::{RuleData, StepRules};
pub use unit::UnitRule;
pub(crate) use unit::{Body, Column, NavUnit, Reservation};
