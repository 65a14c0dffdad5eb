//! An order's life, from the event that gives it to the one that ends it.

use bevy::prelude::*;

use super::{Blocker, MoveEnded, MoveOutcome, Step};
use crate::{
    board::Revision,
    pathfinder::{Goal, Route, RouteError},
    search::Cost,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<OrdersGiven>()
        .init_resource::<Endings>()
        .add_observer(|order: On<MoveTo>, mut commands: Commands| {
            let order = *order;
            commands.queue(move |world: &mut World| give(world, order));
        })
        .add_observer(|cancel: On<CancelMove>, mut commands: Commands| {
            let unit = cancel.entity;
            commands.queue(move |world: &mut World| conclude(world, unit, MoveOutcome::Cancelled));
        })
        .add_observer(|despawn: On<Despawn, Order>, mut orders: Query<&mut Order>| {
            if let Ok(mut order) = orders.get_mut(despawn.entity) {
                order.outcome = Some(MoveOutcome::Despawned);
            }
        })
        .add_observer(record_ending);
}

/// Orders a unit to a tile. It replaces any order that the unit has, once the step under way is done.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_ecs_tilemap::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// # fn orders(mut commands: Commands, knight: Entity, rogue: Entity) {
/// commands.trigger(MoveTo::new(knight, TilePos::new(9, 4)));
/// commands.trigger(MoveTo::new(rogue, TilePos::new(3, 2)).single_step().instant());
/// # }
/// ```
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
#[must_use = "an order does nothing until it is triggered"]
pub struct MoveTo {
    /// The unit.
    pub entity: Entity,
    /// Where to go.
    pub goal: Goal,
    /// Which way to take.
    pub routing: Routing,
    /// How long to take.
    pub timing: Timing,
}

impl MoveTo {
    /// Walks by a cheapest route, and finds another if that one closes.
    pub fn new(unit: Entity, goal: impl Into<Goal>) -> Self {
        Self { entity: unit, goal: goal.into(), routing: Routing::Cheapest, timing: Timing::Walked }
    }

    /// Steps straight onto a neighbouring tile or ends as blocked, as in a roguelike.
    pub fn single_step(mut self) -> Self {
        self.routing = Routing::SingleStep;
        self
    }

    /// Takes every step within one tick, with all the usual events.
    pub fn instant(mut self) -> Self {
        self.timing = Timing::Instant;
        self
    }
}

/// Which way an order takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[non_exhaustive]
pub enum Routing {
    /// See [`MoveTo::new`].
    Cheapest,
    /// See [`MoveTo::single_step`].
    SingleStep,
}

/// How long an order's steps take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
pub enum Timing {
    /// As long as the unit's pace says.
    Walked,
    /// No time.
    Instant,
}

/// Stops a unit once the step under way is done. A unit with no order ignores it.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
pub struct CancelMove {
    /// The unit.
    pub entity: Entity,
}

/// On a unit, from its [`MoveTo`] until the order ends. `With<Order>` finds the busy units.
#[derive(Component, Debug, Reflect)]
#[reflect(Component)]
pub struct Order {
    pub(super) goal: Goal,
    pub(super) routing: Routing,
    pub(super) timing: Timing,
    pub(super) sequence: Sequence,
    pub(super) started: bool,
    /// How the order will end, as soon as the unit is at rest.
    pub(super) outcome: Option<MoveOutcome>,
    /// What closed the last route.
    pub(super) obstacle: Option<Blocker>,
    /// The least that was left of any route that a unit closed, and how often since one has.
    pub(super) closest: Cost,
    pub(super) setbacks: u8,
    /// The terrain that the route was last checked against.
    #[reflect(ignore)]
    pub(super) checked: Revision,
}

impl Order {
    /// Where the unit has been sent.
    pub fn goal(&self) -> Goal {
        self.goal
    }
}

/// An order's place among all that were given. The earlier one wins a contest for a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Reflect)]
pub(super) struct Sequence(u64);

#[derive(Resource, Default, Reflect)]
#[reflect(Resource)]
struct OrdersGiven(Sequence);

/// Endings wait here for a tick, so that an observer that answers each one with a new order cannot
/// recurse for ever.
#[derive(Resource, Default)]
pub struct Endings(Vec<MoveEnded>);

fn give(world: &mut World, MoveTo { entity, goal, routing, timing }: MoveTo) {
    let mut given = world.resource_mut::<OrdersGiven>();
    given.0.0 += 1;
    let sequence = given.0;
    let Ok(mut unit) = world.get_entity_mut(entity) else {
        let outcome = RouteError::NotAUnit.into();
        return world.resource_mut::<Endings>().0.push(MoveEnded { entity, goal, outcome });
    };
    if let Some(mut old) = unit.get_mut::<Order>() {
        old.outcome.get_or_insert(MoveOutcome::Replaced);
    }
    unit.insert(Order {
        goal,
        routing,
        timing,
        sequence,
        started: false,
        outcome: None,
        obstacle: None,
        closest: Cost::UNLIMITED,
        setbacks: 0,
        checked: Revision::default(),
    });
}

/// Ends a unit's order, or arranges to once its step is done. The first outcome given stands.
pub(super) fn conclude(world: &mut World, unit: Entity, outcome: MoveOutcome) {
    let Some(mut order) = world.get_mut::<Order>(unit) else {
        return;
    };
    order.outcome.get_or_insert(outcome);
    if world.get::<Step>(unit).is_some() {
        remove::<Route>(world, unit);
    } else {
        remove::<(Order, Route)>(world, unit);
    }
}

/// Any change to a unit can run an observer that despawns it, so each one looks it up afresh.
pub(super) fn remove<B: Bundle>(world: &mut World, unit: Entity) {
    if let Ok(mut unit) = world.get_entity_mut(unit) {
        unit.remove::<B>();
    }
}

/// See [`remove`].
pub(super) fn insert(world: &mut World, unit: Entity, bundle: impl Bundle) {
    if let Ok(mut unit) = world.get_entity_mut(unit) {
        unit.insert(bundle);
    }
}

/// However an [`Order`] leaves its unit, it passes here, and so it ends exactly once.
fn record_ending(
    discard: On<Discard, Order>,
    orders: Query<&Order>,
    mut endings: ResMut<Endings>,
    mut commands: Commands,
) {
    if let Ok(order) = orders.get(discard.entity) {
        endings.0.push(MoveEnded {
            entity: discard.entity,
            goal: order.goal,
            outcome: order.outcome.unwrap_or(MoveOutcome::Cancelled),
        });
        commands.entity(discard.entity).try_remove::<Route>();
    }
}

pub fn report_endings(mut endings: ResMut<Endings>, mut commands: Commands) {
    for ending in endings.0.drain(..) {
        commands.trigger(ending);
    }
}
