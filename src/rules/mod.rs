//! The price of one step, which range, preview and walk all share, and [`StepRule`], the hook for
//! a game's own rules.

mod barriers;
mod crowd;
mod custom;
mod encounters;
mod floor;
mod ground;
mod price;
mod scene;

pub use crate::search::Toll;
pub use custom::{ProposedStep, StepRule, StepRulePlugin};

pub(crate) use crowd::{Crowd, Others, Presence, PresenceItem, Turn};
pub(crate) use custom::CustomRules;
pub(crate) use floor::{Floor, FloorRules, Floors, Sheet};
pub(crate) use ground::on_ground;
pub(crate) use price::Obstacle;
pub(crate) use scene::{Manner, Move, Mover, Room, Scene};
