use bevy::{
    app::PluginGroupBuilder,
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

#[cfg(doc)]
use crate::prelude::*;
use crate::{groups::give_orders_singly, presentation::GlidePlugin};

/// Every plugin of the crate. Only [`MovementPlugin`] is needed, and the others can be disabled.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// App::new().add_plugins((
///     MinimalPlugins,
///     TacticalMovementPlugins::new(Update).build().disable::<GlidePlugin>(),
/// ));
/// ```
#[derive(Default)]
pub struct TacticalMovementPlugins(MovementPlugin);

impl TacticalMovementPlugins {
    /// Ticks in `schedule`, and not in `FixedUpdate`.
    ///
    /// Steps are then timed by that schedule's clock. Where that is frame time, the winner of a race
    /// between two units can depend on the frame rate.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self(MovementPlugin::new(schedule))
    }
}

impl PluginGroup for TacticalMovementPlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>()
            .add(self.0)
            .add(GlidePlugin)
            .add(crate::interaction::SelectionPlugin);
        #[cfg(feature = "picking")]
        let group =
            group.add(crate::interaction::TilePickingPlugin).add(crate::interaction::ClickPlugin);
        #[cfg(feature = "overlay")]
        let group = group.add(crate::interaction::OverlayPlugin);
        group
    }
}

/// All that a server needs: boards, units and queries, and a plugin each for orders, planning,
/// stepping, groups and avoidance. The last two can be left out.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// let movement = MovementPlugin::default().without_avoidance().without_groups();
/// App::new().add_plugins((MinimalPlugins, TacticalMovementPlugins::default().set(movement)));
/// ```
pub struct MovementPlugin {
    schedule: InternedScheduleLabel,
    has_avoidance: bool,
    has_groups: bool,
}

impl MovementPlugin {
    /// See [`TacticalMovementPlugins::new`].
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), has_avoidance: true, has_groups: true }
    }

    /// Nobody steps aside, and [`MakesWay`] and [`Avoidance`] do nothing. A walker waits for a unit that is
    /// getting out of its way, and otherwise plans a route round it or ends as blocked.
    #[must_use]
    pub fn without_avoidance(self) -> Self {
        Self { has_avoidance: false, ..self }
    }

    /// A [`MoveGroup`] gives each unit its plain order, to the one goal.
    #[must_use]
    pub fn without_groups(self) -> Self {
        Self { has_groups: false, ..self }
    }
}

impl Default for MovementPlugin {
    fn default() -> Self {
        Self::new(FixedUpdate)
    }
}

impl Plugin for MovementPlugin {
    fn build(&self, app: &mut App) {
        use crate::schedule::MovementSystems::*;
        app.configure_sets(self.schedule, (Sync, Plan, Step).chain())
            .configure_sets(PostUpdate, (Glide, Preview, Overlay).chain().after(Step));
        crate::board::plugin(app, self.schedule);
        crate::unit::plugin(app);
        crate::orders::plugin(app, self.schedule);
        crate::planning::plugin(app, self.schedule);
        crate::stepping::plugin(app, self.schedule);
        // Groups come first, since a unit that is near its formation takes a tile rather than a sidestep.
        if self.has_groups {
            crate::groups::plugin(app, self.schedule);
        } else {
            app.add_observer(give_orders_singly);
        }
        if self.has_avoidance {
            crate::avoidance::plugin(app);
        }
        crate::save::plugin(app);
        crate::formats::plugin(app);
    }
}
