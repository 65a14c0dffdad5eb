//! The search, with no ECS in it.
//!
//! Routes, ranges and fields are one loop, [`Wave::spread`], with a different origin, medium, bound
//! and stop. All that it knows of a game's rules is [`Ground`].

mod bound;
mod budget;
mod cost;
mod descent;
mod field;
mod frontier;
mod ground;
mod journey;
mod landmarks;
mod pareto;
mod path_map;
mod probe;
mod searcher;
mod shape;
mod topology;
mod wave;
mod ways;

pub use bound::{Bound, Cheapest, GridBound};
pub use budget::{Budget, Purse, Spending};
pub use cost::{Cost, CostError};
pub use descent::Stride;
pub use field::{Distances, Slope};
pub use ground::{Edge, Flow, Ground, Toll};
pub use landmarks::Landmarks;
pub use pareto::ParetoSearch;
pub use probe::countdown;
pub use searcher::Searcher;
pub use shape::{Shape, Shear, Stagger};
pub use topology::{Cell, Direction, Hop, Topology};
pub use wave::{Halt, Sorting};
pub use ways::Way;

use bound::NoBound;
use descent::descend;
use frontier::Frontier;
use journey::{Journey, Layovers, OnTime};
use path_map::{Arrival, PathMap};
use probe::Probe;
use topology::Moves;
use wave::{Medium, Spread, Wave};
