//! Routes, ranges, flow fields and attack ranges.

mod a_star;
mod choice;
mod field;
mod itinerary;
mod navigator;
mod penalties;
mod range;
mod route;
mod router;
mod routing;
mod threat;

pub use field::Field;
pub(crate) use navigator::{Navigator, Tally};
pub use range::MoveRange;
pub use route::{Route, RouteStep};
pub(crate) use router::{Blame, Router};
pub use threat::Area;
