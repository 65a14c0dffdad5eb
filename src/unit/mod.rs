//! Units: entities that stand on a board and block each other.
//!
//! A unit is any entity with a [`UnitOf`] and an [`OnTile`]. It holds the tile that it stands on and,
//! during a step, the one that it is entering.

mod fallback;
mod position;
mod provisional;
mod sync;

pub use crate::model::{
    Adjacency, Ambush, Climbing, Footprint, FootprintCost, Hidden, MakesWay, MovementPoints,
    OneTurnOrders, PassesAllies, Skirmisher, Spending, UnitLayer, Weapon, ZoneOfControl, ZoneRule,
};
pub use position::{Facing, OnTile, UnitOf, Units};
pub use provisional::Provisional;

pub(crate) use fallback::Fallback;
pub(crate) use provisional::OpenedDoor;
pub(crate) use sync::{copy_column, copy_rule, edit_row, is_in_mid_step};

pub(crate) use sync::plugin;
