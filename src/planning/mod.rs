//! Planning: turns orders into routes, in the order given and within each board's budget.

mod background;
mod budget;
mod plan;
mod progress;
mod request;

use bevy::{
    ecs::{entity_disabling::Disabled, schedule::InternedScheduleLabel},
    prelude::*,
};

use self::{
    background::{Background, plan_ahead},
    plan::plan_routes,
};
use crate::{
    orders::{Order, OrderSystems},
    schedule::MovementSystems,
};

pub use budget::PlanningBudget;
pub(crate) use budget::Unplanned;
pub(crate) use plan::{SwapDue, adopt, plan_now};
pub(crate) use progress::{Conditions, Progress, StuckTimer, replan};
pub(crate) use request::{Approach, GroupPlanner, Plan};

pub(crate) fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    // They need the whole world. As systems, they would be ambiguous with each of a game's own.
    let plan =
        (|mut commands: Commands| commands.queue(plan_routes)).run_if(any_with_component::<Order>);

    let ahead = |mut commands: Commands| commands.queue(plan_ahead);
    app.init_resource::<Background>()
        .register_required_components::<Order, Progress>()
        .add_observer(
            |ended: On<Discard<Order>>, mut units: Query<&mut Progress, Allow<Disabled>>| {
                _ = units.get_mut(ended.entity).map(|mut progress| *progress = default());
            },
        )
        .add_systems(schedule, plan.in_set(OrderSystems::Plan).in_set(MovementSystems::Plan))
        .add_systems(Last, ahead.run_if(|it: Res<Background>| it.has_backlog));
}
