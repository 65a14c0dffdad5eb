#![doc = include_str!("manual_links.md")]
#![doc = include_str!("../README.md")]

mod avoidance;
pub mod board;
pub mod formats;
mod groups;
pub mod interaction;
#[cfg(any(doc, doctest))]
pub mod manual;
mod model;
pub mod movement;
mod nav;
mod orders;
pub mod pathfinder;
mod planning;
mod plugins;
pub mod prelude;
mod presentation;
pub mod rules;
pub mod save;
mod schedule;
mod stepping;
pub mod unit;

pub use model::{Cost, CostError};
pub use plugins::{MovementPlugin, TacticalMovementPlugins};
pub use schedule::MovementSystems;
