//! Orders: giving one, its state, and its one ending. Other plugins move an [`Order`] on
//! through its methods, and cannot write its fields.

mod edit;
mod events;
mod halts;
mod lifecycle;
mod move_to;
mod order;
mod sequence;

use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

use crate::{schedule::MovementSystems, unit::copy_column};

pub(crate) use edit::{insert, remove};
pub use events::{
    Blocker, MoveEnded, MoveOutcome, MoveStarted, StepStarted, StepTurnedBack, TileEntered,
};
pub use halts::{AwaitingTurn, Paused};
pub use lifecycle::CancelMove;
pub(crate) use lifecycle::{
    Endings, LeftGroup, NeedsRest, conclude, end_now, give, report_endings, set_route,
};
pub(crate) use move_to::{Commitment, Routing, Slot, Timing};
pub use move_to::{MoveKind, MoveTo};
pub use order::{Order, OrderState};
pub(crate) use sequence::{OrdersGiven, Sequence};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    // A condition is checked on the spot, where a system with nothing to do still wakes a thread.
    let report = || report_endings.run_if(resource_changed::<Endings>);
    app.init_resource::<OrdersGiven>().add_plugins((lifecycle::plugin, halts::plugin)).add_systems(
        schedule,
        (
            // So that a replaced order ends before its successor starts.
            report().in_set(MovementSystems::Plan).before(OrderSystems::Plan),
            report().in_set(MovementSystems::Step).after(OrderSystems::Step),
        ),
    );
    copy_column::<Order>(app);
}

/// The systems that carry orders out. Endings are reported around them.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum OrderSystems {
    Plan,
    Step,
}
