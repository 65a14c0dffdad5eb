//! Searches that need nothing of the world, and so can run on another thread.

use std::sync::Arc;

use super::{Field, Goal, Outlook, Route};
use crate::{
    board::{Atlas, Place},
    rules::Sheet,
    search::{Cell, Searcher},
};

/// The search for a route, as if there were no units.
///
/// Units only ever close tiles. So if they leave that route open, it is still the preferred one.
#[derive(Clone)]
pub enum Errand {
    Across(Atlas, Sheet, [Cell; 2]),
    Down(Arc<Field>, Place),
}

impl Errand {
    pub fn run(&self, searcher: &mut Searcher) -> Option<Route> {
        match self {
            Self::Across(atlas, sheet, ends) => {
                atlas.route(searcher, *ends)?;
                Some(Route::in_one_turn(searcher.trail(), |cell| sheet.place(cell)))
            }
            Self::Down(field, start) => field.route_from(*start).ok(),
        }
    }
}

/// Equal errands find equal routes.
impl PartialEq for Errand {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Across(a, _, a_ends), Self::Across(b, _, b_ends)) => (a, a_ends) == (b, b_ends),
            (Self::Down(a, a_start), Self::Down(b, b_start)) => {
                Arc::ptr_eq(a, b) && a_start == b_start
            }
            _ => false,
        }
    }
}

impl Outlook<'_> {
    /// The errand for a goal, if no rule but terrain and units bears on the route.
    pub fn errand_to(&self, goal: Goal) -> Option<Errand> {
        /// A nearer goal is found sooner than an errand is handed over.
        const NEAREST: u32 = 16;
        if self.budget.is_some() || self.has_rules() || self.has_penalties() {
            return None;
        }
        let (floor, ends) = (&self.floors[0], [self.origin, self.open_goal(goal).ok()?]);
        (floor.topology.distance(ends[0], ends[1]) >= NEAREST).then_some(())?;
        Some(Errand::Across(floor.profile.atlas()?, floor.sheet.clone(), ends))
    }
}
