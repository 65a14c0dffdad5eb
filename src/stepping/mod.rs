//! Stepping: the movement system, which checks each segment of a route, pays for it and walks it.
//!
//! Whoever chose a step, it is taken by this code. Avoidance and groups join in as [`StepHook`]s.

mod advance;
mod ambush;
mod at_rest;
mod blocked;
mod displacement;
mod fallback;
mod holes;
mod pace;
mod queue;
mod recheck;
mod refund;
mod retreat;
mod review;
mod segment;
mod step;
mod stepper;
mod swap;
mod tick;
mod turns;
mod under_way;
mod undo;
mod validator;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

use self::{
    blocked::restart_waits, displacement::notice_displacement, pace::finish_step, tick::pass_time,
};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    orders::{Order, OrderSystems},
    schedule::{MovementSystems, is_paused},
    unit::copy_column,
};

pub(crate) use blocked::LOOK_AGAIN;
pub use pace::{FinishStep, ManualPace};
pub(crate) use queue::Stage;
pub(crate) use segment::{Segment, SegmentStep};
pub use step::Step;
pub(crate) use step::{Clock, Phase};
pub(crate) use stepper::{Next, Permission, StepHook, Stepper, Tick, WalkingClock};
pub use swap::SwapPlaces;
pub use turns::{Refill, RefillSide};
pub use undo::{CommitMove, UndoError, UndoMove, UndoRefused};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    let may_walk = any_match_filter::<Or<(With<Order>, With<Segment>)>>.and_then(not(is_paused));
    let walk = pass_time.run_if(may_walk).in_set(OrderSystems::Step);
    app.add_plugins((fallback::plugin, swap::plugin, turns::plugin, undo::plugin))
        .init_resource::<WalkingClock>()
        .init_resource::<Tick>()
        .add_observer(finish_step)
        .add_observer(restart_waits)
        .add_observer(notice_displacement)
        .add_systems(schedule, walk.in_set(MovementSystems::Step));
    copy_column::<Segment>(app);
}
