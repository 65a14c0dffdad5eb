//! Priority inheritance with backtracking (PIBT, by Okumura and others), for walkers that meet.
//!
//! A unit whose next tile is taken asks the holder to move, who may ask another in turn, until the
//! chain ends on a free tile and all of them step at once. The first asker's priority holds for the
//! whole chain.
//!
//! Nobody keeps a flow field. A unit that looks for another way runs a small search from a point
//! further along its route, and splices what it finds into that route.

mod agent;
mod congestion;
mod corridor;
mod look_ahead;
mod oncoming;
mod room;
mod solver;
mod walker;

pub(crate) use look_ahead::{Awareness, LookAhead};
pub(crate) use oncoming::Oncoming;
pub(crate) use solver::{Pibt, PibtInput, PibtOutput, Sidestep};
pub(crate) use walker::{Walker, Walkers};
