//! Graph search: Dijkstra's algorithm and A* on a bucket queue.
//!
//! Routes, ranges and flow fields are one loop, [`wave::Wave::spread`], with a different origin,
//! expander, heuristic and stop. All that it knows of a game's rules is [`Graph`].

mod alternatives;
mod budget;
mod descent;
mod field;
mod frontier;
mod graph;
mod heuristic;
mod landmarks;
mod pareto;
mod path_map;
mod probe;
mod searcher;
mod shape;
mod topology;
mod turn_search;
mod wave;

#[cfg(doc)]
use crate::prelude::*;

pub(crate) use alternatives::Alternative;
pub(crate) use budget::{Balance, Budget};
pub(crate) use descent::PathNode;
pub(crate) use field::{Distances, Slope};
pub use graph::Toll;
pub(crate) use graph::{Flow, Graph, GraphEdge};
pub(crate) use heuristic::{Cheapest, GridHeuristic, Heuristic};
pub(crate) use landmarks::Landmarks;
pub(crate) use pareto::ParetoSearch;
pub(crate) use probe::countdown;
pub(crate) use searcher::{Searcher, SearcherPool};
pub(crate) use shape::{Shape, Shear, Stagger};
pub(crate) use topology::{Cell, Direction, Hop, Topology};
pub(crate) use wave::{Halt, Sorting};
