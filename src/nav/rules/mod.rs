//! The price of one step, which range, preview and walk all share.

mod agent_graph;
mod barriers;
mod crowd;
mod edges;
mod encounters;
mod obstacle;
mod price;
mod room;
mod search;

pub(crate) use agent_graph::{AgentGraph, ValidStep};
pub(crate) use edges::on_graph;
pub(crate) use obstacle::Obstacle;
pub(crate) use room::passage;
pub use search::Search;
pub(crate) use search::{Algorithm, Others, StepKind, Turn};
