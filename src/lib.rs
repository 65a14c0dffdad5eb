#![doc = include_str!("../README.md")]

pub mod board;
pub mod formats;
pub mod interaction;
pub mod movement;
pub mod pathfinder;
pub mod rules;
pub mod save;
mod search;
pub mod unit;

use bevy::{
    app::PluginGroupBuilder,
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};

pub use search::{Cost, CostError};

/// The manual's code, compiled as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/boards.md")]
#[doc = include_str!("../docs/orders.md")]
#[doc = include_str!("../docs/rules.md")]
#[doc = include_str!("../docs/games.md")]
#[doc = include_str!("../docs/queries.md")]
#[doc = include_str!("../docs/player.md")]
#[doc = include_str!("../docs/crowds.md")]
#[cfg_attr(feature = "serialize", doc = include_str!("../docs/saves.md"))]
#[doc = include_str!("../docs/rule-files.md")]
#[cfg_attr(all(feature = "tiled", feature = "ldtk"), doc = include_str!("../docs/editors.md"))]
mod manual {}

/// Everything that a game uses.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        Cost, CostError, MovementPlugin, MovementSystems, TacticalMovementPlugins, board::*,
        formats::*, interaction::*, movement::*, pathfinder::*, rules::*, save::*, unit::*,
    };
}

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
            .add(save::SavePlugin)
            .add(movement::GlidePlugin)
            .add(interaction::SelectionPlugin);
        #[cfg(feature = "picking")]
        let group = group.add(interaction::TilePickingPlugin).add(interaction::ClickPlugin);
        #[cfg(feature = "overlay")]
        let group = group.add(interaction::OverlayPlugin);
        group
    }
}

/// Boards, units, queries and orders: all that a server needs.
pub struct MovementPlugin {
    schedule: InternedScheduleLabel,
}

impl MovementPlugin {
    /// See [`TacticalMovementPlugins::new`].
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for MovementPlugin {
    fn default() -> Self {
        Self::new(FixedUpdate)
    }
}

impl Plugin for MovementPlugin {
    fn build(&self, app: &mut App) {
        use MovementSystems::*;
        app.configure_sets(self.schedule, (Sync, Plan, Step).chain())
            .configure_sets(PostUpdate, (Glide, Preview, Overlay).chain().after(Step));
        app.init_resource::<rules::CustomRules>();
        board::plugin(app, self.schedule);
        unit::plugin(app);
        movement::plugin(app, self.schedule);
        formats::plugin(app);
    }
}

/// The crate's systems, in the order of a frame. Order your own around them, or gate one with `run_if`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MovementSystems {
    /// In `PreUpdate`: reads hovers and clicks. Gate it to switch input off.
    Input,
    /// In each tick: notices components of `bevy_ecs_tilemap` that were edited in place.
    Sync,
    /// In each tick: turns orders into routes.
    Plan,
    /// In each tick: steps units along their routes. Gate it, or pause virtual time, to freeze them
    /// where they are. They do not catch up afterwards.
    Step,
    /// In `PostUpdate`: sets each unit's `Transform`.
    Glide,
    /// In `PostUpdate`: keeps the previews of the route, the range and the danger zone up to date.
    Preview,
    /// In `PostUpdate`: redraws the overlay.
    Overlay,
}

fn is_paused(time: Option<Res<Time<Virtual>>>) -> bool {
    time.is_some_and(|time| time.is_paused())
}
