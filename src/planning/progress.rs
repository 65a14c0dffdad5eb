//! Whether an order is getting anywhere, and when it gives up.

use std::time::Duration;

use bevy::{ecs::component::component_clone_ignore, prelude::*};

use crate::{
    board::{Audience, Changes, Nav, Revision},
    model::{Cost, MovementPoints, Speed},
    nav::{queries::Route, world::NavUnit},
    orders::{AwaitingTurn, Blocker, MoveOutcome, Order, Routing, conclude, remove},
};

/// How often other units may close an order's route without its getting any nearer. Two walkers can
/// mirror each other's detours for ever.
const MAX_SETBACKS: u8 = 8 * SETBACK;
/// A unit that awaits its turn counts as only 1, since a queue can stand still for turns on end.
const SETBACK: u8 = 8;

/// On a unit that has had an order: how its present one is getting on.
#[derive(Component, Debug, Default, Reflect)]
#[component(clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Progress {
    /// What closed the last route, unless the unit has moved since.
    #[entities]
    pub obstacle: Option<Blocker>,
    /// Its next route must go round other walkers, since waiting for them came to nothing.
    pub is_jammed: bool,
    /// Friends that are out of points block every route, so its own leads through them.
    pub is_queuing: bool,
    /// The rules and the points that the route is known to fit.
    pub checked: Option<Conditions>,
    pub timer: StuckTimer,
    /// The least that was left of any route that a unit closed, and what the setbacks since come to.
    setbacks: Option<(Cost, u8)>,
}

/// What the price of a route depends on.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[type_path = "bevy_tactical_movement"]
pub struct Conditions {
    revision: Revision,
    pub points: Option<MovementPoints>,
}

impl Conditions {
    /// For a unit with its present points, if it is on a board.
    pub fn of(world: &World, unit: Entity) -> Option<Self> {
        let NavUnit { body, points, .. } = world.resource::<Nav>().unit(unit)?;
        let audience = if points.is_some() { Audience::WithPoints } else { Audience::All };
        Some(Self {
            revision: world.resource::<Changes>().revision(body.board?, audience),
            points: *points,
        })
    }
}

impl Progress {
    /// For an order that has a new destination.
    pub fn forget_setbacks(&mut self) {
        self.setbacks = None;
    }
}

/// Drops a unit's route, so that the next tick plans another, or gives up on its order.
pub fn replan(world: &mut World, unit: Entity, obstacle: Option<Blocker>) {
    let Some(order) = world.get::<Order>(unit) else { return };
    let is_fixed = !order.routing().reroutes() && *order.routing() != Routing::Teleport;
    let (has_begun, left) = (order.has_had_a_route(), world.get(unit).map(Route::cost));
    let setback = match obstacle {
        Some(Blocker::Unit(other)) if world.get::<AwaitingTurn>(other).is_some() => Some(1),
        Some(Blocker::Unit(_)) => Some(SETBACK),
        _ => None,
    };
    let Some(mut progress) = world.get_mut::<Progress>(unit) else { return };
    progress.obstacle = obstacle;
    if let Some((setback, left)) = setback.zip(left) {
        let no_nearer = progress.setbacks.filter(|&(closest, _)| closest <= left);
        progress.setbacks =
            Some(no_nearer.map_or((left, 0), |it| (it.0, it.1.saturating_add(setback))));
    }
    let is_hopeless = progress.setbacks.is_some_and(|(_, count)| count > MAX_SETBACKS);
    match obstacle {
        Some(blocker) if has_begun && (is_fixed || is_hopeless) => {
            return conclude(world, unit, MoveOutcome::Blocked(blocker));
        }
        Some(blocker) => debug!("{unit} reroutes, because {blocker:?} has closed its way"),
        None => debug!("{unit} reroutes, because its start, its points or a price has changed"),
    }
    remove::<Route>(world, unit);
}

/// How long a walker has been held up. Times are those of the walking clock.
#[derive(Clone, Copy, Debug, Default, Reflect)]
#[type_path = "bevy_tactical_movement"]
pub struct StuckTimer {
    /// The least that has been left of its route, in cost and then in steps.
    closest: Option<(Cost, u32)>,
    /// The most that has been left since.
    furthest: Cost,
    /// When it, or anyone in its way, last got nearer. `None` if its own last step did.
    stuck_since: Option<Duration>,
}

impl StuckTimer {
    /// How long a jam may last in which nobody gets nearer, unless a board says otherwise.
    pub const PATIENCE: Duration = Duration::from_secs(5);
    /// A unit whose steps take longer is not worth waiting for.
    const LONGEST_STEP: Duration = Duration::from_secs(60);

    /// Notes what is left of a route once a step has begun. Returns whether it is the least yet.
    pub fn note(&mut self, route: &Route) -> bool {
        let left = (route.cost(), route.steps().len() as u32);
        let is_closer = self.closest.is_none_or(|closest| left < closest);
        if is_closer {
            self.closest = Some(left);
        }
        self.furthest = if is_closer { left.0 } else { self.furthest.max(left.0) };
        is_closer
    }

    pub fn renew(&mut self) {
        self.stuck_since = None;
    }

    /// Notes that the walker is held up, by units that last got nearer at `their_progress`.
    pub fn stall(&mut self, now: Duration, their_progress: Duration) {
        self.stuck_since = Some(self.last_progress(now).max(their_progress));
    }

    pub fn last_progress(&self, now: Duration) -> Duration {
        self.stuck_since.unwrap_or(now)
    }

    pub fn stuck_for(&self, now: Duration) -> Duration {
        now.saturating_sub(self.last_progress(now))
    }

    /// How long the walker may be stuck. That allows for backing off, coming back, and as much again,
    /// and for three steps of the unit in its way.
    pub fn limit(&self, patience: Duration, speed: Speed, its_step: Option<Duration>) -> Duration {
        let its_step = its_step.filter(|&step| step <= Self::LONGEST_STEP).unwrap_or_default();
        let lost = self.furthest - self.closest.unwrap_or_default().0;
        let allowance = speed.duration(lost).unwrap_or_default().saturating_mul(3);
        patience.max(3 * its_step).saturating_add(allowance)
    }
}
