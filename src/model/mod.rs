//! The values that a game describes its boards and units with. Many are components, but nothing here
//! reads the world.

mod abilities;
mod blend;
mod class;
mod cost;
mod edge;
mod error;
mod known_cells;
mod name;
mod place;
mod points;
mod side;
mod speed;
mod terrain;

pub use abilities::{
    Adjacency, Ambush, Climbing, Footprint, FootprintCost, Hidden, MakesWay, PassesAllies,
    Skirmisher, UnitLayer, Weapon, ZoneOfControl, ZoneRule,
};
pub use blend::Blend;
pub use class::MovementClass;
pub use cost::{Cost, CostError};
pub use edge::{Crossing, Edge};
pub(crate) use error::MAX_BOARD_SIDE;
pub use error::{BoardError, RouteError};
pub use known_cells::KnownEmptyCells;
pub use name::InternedName;
pub(crate) use name::{fold, is_same_name};
pub use place::{Goal, Place};
pub use points::{MovementPoints, OneTurnOrders, Spending};
pub use side::{Alliances, Side, Sides};
pub use speed::Speed;
pub use terrain::{Height, KnownTo, Penalty, Road, Terrain};
