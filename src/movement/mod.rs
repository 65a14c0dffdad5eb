//! Orders, and the walk that carries them out.
//!
//! A game triggers [`MoveTo`], which puts an [`Order`] on the unit. On the next tick
//! [`MovementSystems::Plan`] gives it a [`Route`], and [`MovementSystems::Step`] takes the steps
//! one by one. The unit hears of each stage:
//!
//! ```text
//! MoveStarted, then StepStarted and TileEntered for each step, then MoveEnded
//! ```
//!
//! An order that finds no route has only its [`MoveEnded`]. What an observer does counts at once: a
//! [`CancelMove`] from [`TileEntered`] stops the unit there, or on the next tile where it can stop,
//! even in an instant move.

mod agenda;
mod ambush;
mod backlog;
mod chart;
mod decide;
mod displacement;
mod edit;
mod events;
mod fallback;
mod glide;
mod group;
mod holes;
mod leg;
mod move_to;
mod order;
mod pace;
mod plan;
mod prefetch;
mod recheck;
mod refund;
mod review;
mod scouts;
mod scrap;
mod sequence;
mod share;
mod step;
mod swap;
mod traffic;
mod turns;
mod undo;
mod walk;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

use crate::MovementSystems;
#[cfg(doc)]
use crate::prelude::*;

pub use events::{
    Blocker, MoveEnded, MoveOutcome, MoveStarted, StepStarted, StepTurnedBack, TileEntered,
};
pub use glide::{DepthSort, GlidePlugin, NoGlide, TileOffset};
pub use group::MoveGroup;
pub use move_to::{MoveKind, MoveTo};
pub use order::{CancelMove, Order};
pub use pace::{FinishStep, ManualPace, Paused, Speed};
pub use step::Step;
pub use swap::SwapPlaces;
pub use turns::{AwaitingTurn, Refill, RefillSide};
pub use undo::{CommitMove, UndoError, UndoMove, UndoRefused};

pub(crate) use {
    group::{Gatherings, give_all},
    leg::{Bounds, Leg, LegStep},
    move_to::{Commitment, Routing, Timing},
    order::{Endings, Motion, MotionMarks, give, report_endings},
    sequence::{OrdersGiven, Sequence},
    step::{Clock, Way},
    walk::WalkingClock,
};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    // A condition is checked on the spot, where a system with nothing to do still wakes a thread.
    let report_endings = || order::report_endings.run_if(resource_changed::<order::Endings>);
    let may_walk =
        any_match_filter::<Or<(With<Order>, With<leg::Leg>)>>.and_then(not(crate::is_paused));
    app.add_plugins((order::plugin, group::plugin, turns::plugin, undo::plugin))
        .init_resource::<walk::WalkingClock>()
        .init_resource::<walk::Tick>()
        .init_resource::<scrap::Scrap>()
        .add_observer(swap::order_swap)
        .add_observer(pace::finish_step)
        .add_observer(displacement::notice_displacement)
        .add_systems(
            schedule,
            (
                // Endings go first, so that a replaced order ends before its successor starts.
                (report_endings(), plan::plan_routes.run_if(any_with_component::<Order>))
                    .chain()
                    .in_set(MovementSystems::Plan),
                scrap::free_scrap.run_if(scrap::has_scrap).in_set(MovementSystems::Sync),
                (walk::pass_time.run_if(may_walk), report_endings())
                    .chain()
                    .in_set(MovementSystems::Step),
            ),
        );
}
