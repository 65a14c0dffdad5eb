//! What PIBT has to know of orders.

use bevy::prelude::*;

#[cfg(doc)]
use crate::prelude::*;
use crate::{
    model::{Place, Speed},
    nav::{queries::RouteStep, rules::Search},
};

/// The orders of the units in a [`NavWorld`].
pub trait Walkers {
    /// An idle unit has none.
    fn walker(&self, unit: Entity) -> Option<Walker<'_>>;

    fn speed(&self, unit: Entity) -> Speed;
}

/// A unit with an order.
#[derive(Clone, Copy)]
pub struct Walker<'a> {
    /// What its steps are judged by.
    pub search: Search<'a>,
    /// The rest of its route. There is none while it has yet to be planned, or its order is ending.
    pub steps: &'a [RouteStep],
    /// The lower goes first.
    pub priority: u64,
    /// Whether it may be taken off its route.
    pub steers: bool,
    /// It would be idle, but has stepped aside for another.
    pub is_making_way: bool,
    /// A tile that no detour may skip.
    pub waypoint: Option<Place>,
    /// Walkers of one group have the same.
    pub group: Option<u64>,
}
