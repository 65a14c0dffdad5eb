//! Questions about movement, answered on the spot or from a [`Snapshot`].

mod diagnostics;
mod live;
mod queries;
mod snapshot;

pub use crate::{
    model::{Goal, RouteError},
    nav::{
        queries::{Area, Field, MoveRange, Route, RouteStep},
        rules::Search,
        world::UnitRule,
    },
};
pub use diagnostics::SearchDiagnosticsPlugin;
pub use live::Pathfinder;
pub use snapshot::{Snapshot, SnapshotError};
