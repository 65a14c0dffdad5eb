use bevy::prelude::*;

/// The crate's systems, in the order of a frame. Order your own around them, or turn one off with `run_if`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MovementSystems {
    /// In `PreUpdate`: reads hovers and clicks. Give it a `run_if` to switch input off.
    Input,
    /// In each tick: notices components of `bevy_ecs_tilemap` that were edited in place.
    Sync,
    /// In each tick: turns orders into routes.
    Plan,
    /// In each tick: steps units along their routes. Give it a `run_if`, or pause virtual time, to freeze them
    /// where they are. They do not catch up afterwards.
    Step,
    /// In `PostUpdate`: sets each unit's `Transform`.
    Glide,
    /// In `PostUpdate`: keeps the previews of the route, the range and the danger zone up to date.
    Preview,
    /// In `PostUpdate`: redraws the overlay.
    Overlay,
}

pub fn is_paused(time: Option<Res<Time<Virtual>>>) -> bool {
    time.is_some_and(|time| time.is_paused())
}
