//! An order's life, from the event that gives it to the one that ends it.

use bevy::{
    ecs::{
        component::component_clone_ignore, entity::MapEntities, entity_disabling::Disabled,
        query::QueryData,
    },
    prelude::*,
};

use super::{
    AwaitingTurn, Blocker, Commitment, MoveEnded, MoveOutcome, MoveTo, Paused,
    edit::{insert, remove},
    fallback::{fall_back, settle_up},
    group::Gatherings,
    leg::Leg,
    move_to::{Routing, Timing},
    scrap::scrap_route,
    sequence::{OrdersGiven, Sequence},
    traffic::Patience,
};
use crate::{
    board::{Place, Revision},
    pathfinder::{Goal, Route, RouteError, Search},
    rules::{Manner, Turn},
    search::Cost,
    unit::{Fallback, MovementPoints},
};

pub fn plugin(app: &mut App) {
    app.init_resource::<OrdersGiven>()
        .init_resource::<Endings>()
        .add_observer(|order: On<MoveTo>, mut commands: Commands| {
            let order = order.as_described();
            commands.queue(move |world: &mut World| give(world, order));
        })
        .add_observer(|cancel: On<CancelMove>, mut commands: Commands| {
            let unit = cancel.entity;
            commands.queue(move |world: &mut World| self::cancel(world, unit));
        })
        .add_observer(
            |despawn: On<Despawn<Order>>, mut orders: Query<&mut Order, Allow<Disabled>>| {
                if let Ok(mut order) = orders.get_mut(despawn.entity) {
                    order.outcome = Some(MoveOutcome::Despawned);
                }
            },
        )
        .add_observer(record_ending);
}

/// Ends a unit's order on the next tile where it can stop. A unit with no order ignores it.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[type_path = "bevy_tactical_movement"]
pub struct CancelMove {
    /// The unit.
    #[entities]
    pub entity: Entity,
}

/// On a unit, from its [`MoveTo`] until the order ends, and while it makes way for another.
///
/// `(With<Order>, Without<AwaitingTurn>)` finds the units that are still moving this turn.
#[derive(Component, Debug, Reflect)]
#[component(clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Order {
    #[entities]
    pub(crate) goal: Goal,
    /// Waypoints are struck off as they are reached.
    #[entities]
    pub(crate) routing: Routing,
    pub(crate) timing: Timing,
    /// Until the unit sets off.
    pub(crate) commitment: Option<Commitment>,
    pub(crate) sequence: Sequence,
    /// The board that its first route started on, once it has had one.
    #[entities]
    pub(crate) began_on: Option<Entity>,
    /// How the order will end, as soon as the unit is at rest.
    #[entities]
    pub(crate) outcome: Option<MoveOutcome>,
    /// What closed the last route, unless the unit has moved since.
    #[entities]
    pub(super) obstacle: Option<Blocker>,
    #[entities]
    pub(super) patience: Patience,
    /// Format 1 has it, and nothing reads it.
    #[reflect(default)]
    allowance: Cost,
    /// The game's order to a unit that is making way and has to go [home](Fallback::Home) first.
    #[entities]
    #[reflect(default)]
    pub(crate) next: Option<MoveTo>,
    /// Its next route must go round other walkers, since waiting for them came to nothing.
    pub(super) jammed: bool,
    /// It is the next if friends that await theirs close every way, and its route leads through them.
    #[reflect(default)]
    pub(super) way_opens: Turn,
    /// The least that was left of any route that a unit closed, and what the setbacks since come to.
    pub(super) closest: Cost,
    pub(super) setbacks: u8,
    /// The tiles that it has come to and left to another of its group.
    #[entities]
    #[reflect(default)]
    pub(super) traded: Vec<Place>,
    /// The rules and the points that the route is known to fit.
    pub(super) checked: Option<(Revision, Option<MovementPoints>)>,
}

impl Order {
    /// Where the unit has been sent.
    pub fn goal(&self) -> Goal {
        self.next.as_ref().map_or(self.goal, |next| next.goal)
    }

    /// The search that this order's steps are judged by.
    pub(super) fn search<'a>(&self, unit: Entity) -> Search<'a> {
        let search = Search::walking(unit);
        match self.routing {
            Routing::Return(_) => search.unpaid(),
            Routing::Shove => search.forced(Manner::Shoved),
            Routing::Teleport => search.forced(Manner::Teleporting),
            _ => search,
        }
    }

    /// Whether traffic may take the unit off its route.
    pub(super) fn steers(&self) -> bool {
        self.routing.reroutes() && self.timing == Timing::Walked
    }

    pub(super) fn next_waypoint(&self) -> Option<Place> {
        let Routing::Via(waypoints) = &self.routing else {
            return None;
        };
        Some(waypoints.first()?.or_on(self.began_on?))
    }

    /// A goal or a waypoint, on the board where the order began unless it names its own.
    pub(super) fn resolve(&self, goal: Goal) -> Goal {
        Goal { board: goal.board.or(self.began_on), ..goal }
    }

    pub(super) fn group(&self) -> Option<Sequence> {
        match self.routing {
            Routing::Gather(group) | Routing::Settle { group, .. } => Some(group),
            _ => None,
        }
    }

    pub(super) fn is_queuing(&self) -> bool {
        self.way_opens == Turn::Next
    }

    /// Its goal, or in a group its own tile, once it has one.
    pub(super) fn destination(&self) -> Goal {
        match self.routing {
            Routing::Settle { tile, .. } => tile.into(),
            _ => self.resolve(self.goal),
        }
    }

    /// Strikes off the next waypoints, if the unit is on them.
    pub(super) fn reach(&mut self, place: Place) {
        let home = self.began_on.unwrap_or(place.board);
        if let Routing::Via(waypoints) = &mut self.routing {
            waypoints.drain(
                ..waypoints.iter().take_while(|waypoint| waypoint.or_on(home) == place).count(),
            );
        }
    }
}

/// Whether a unit is on its way somewhere.
#[derive(QueryData)]
pub struct Motion {
    has_order: Has<Order>,
    pub(super) paused: Has<Paused>,
    pub(super) awaits_turn: Has<AwaitingTurn>,
    disabled: Has<Disabled>,
}

/// The components that [`Motion`] reads.
pub type MotionMarks = (Order, Paused, AwaitingTurn, Disabled);

impl MotionItem<'_, '_> {
    pub fn is_traffic(&self) -> bool {
        self.has_order && !self.paused && !self.awaits_turn && !self.disabled
    }
}

/// Endings wait here for a tick, so that an observer that answers each one with a new order cannot
/// recurse for ever.
#[derive(Resource, Default, Reflect, MapEntities)]
#[component(map_entities)]
#[reflect(Resource)]
#[type_path = "bevy_tactical_movement"]
pub struct Endings(#[entities] pub(crate) Vec<MoveEnded>);

pub(crate) fn give(world: &mut World, order: MoveTo) {
    let unit = order.entity;
    if is_away_from_home(world, unit) {
        match world.get_mut::<Order>(unit).filter(|_| !order.routing.is_forced()) {
            Some(mut making_way) => {
                let replaced = making_way.next.replace(order);
                return end_unbegun(world, replaced, MoveOutcome::Replaced);
            }
            // What is done to a unit does not wait for it.
            None => fall_back(world, unit),
        }
    }
    begin(world, order);
}

fn is_away_from_home(world: &World, unit: Entity) -> bool {
    world.get::<Fallback>(unit).and_then(Fallback::home).is_some()
}

fn cancel(world: &mut World, unit: Entity) {
    let is_away = is_away_from_home(world, unit);
    match world.get_mut::<Order>(unit).filter(|_| is_away) {
        Some(mut making_way) => {
            let next = making_way.next.take();
            end_unbegun(world, next, MoveOutcome::Cancelled);
        }
        None => conclude(world, unit, MoveOutcome::Cancelled),
    }
}

/// Ends an order that never came onto its unit.
fn end_unbegun(world: &mut World, order: Option<MoveTo>, outcome: MoveOutcome) {
    let Some(MoveTo { entity, goal, routing, .. }) = order else { return };
    if let Routing::Gather(group) = routing {
        world.resource_mut::<Gatherings>().leave(group);
    }
    world.resource_mut::<Endings>().0.push(MoveEnded { entity, goal, outcome });
}

fn begin(world: &mut World, order: MoveTo) {
    if world.get_entity(order.entity).is_err() {
        return end_unbegun(world, Some(order), RouteError::NotAUnit.into());
    }
    let MoveTo { entity, goal, routing, timing, commitment } = order;
    let sequence = Sequence::next(world).returning_if(routing.is_return());
    if let Some(mut old) = world.get_mut::<Order>(entity) {
        old.outcome.get_or_insert(MoveOutcome::Replaced);
        let next = old.next.take();
        end_unbegun(world, next, MoveOutcome::Replaced);
    }
    // A game can have put a route of its own there.
    scrap_route(world, entity);
    insert(
        world,
        entity,
        Order {
            goal,
            routing,
            timing,
            commitment: (!sequence.is_return()).then_some(commitment),
            patience: default(),
            allowance: Cost::ZERO,
            next: None,
            jammed: false,
            way_opens: Turn::This,
            sequence,
            began_on: None,
            outcome: None,
            obstacle: None,
            closest: Cost::UNLIMITED,
            setbacks: 0,
            traded: Vec::new(),
            checked: None,
        },
    );
}

/// Ends a unit's order, or arranges to once it is at rest. The first outcome given stands.
pub(super) fn conclude(world: &mut World, unit: Entity, outcome: MoveOutcome) {
    let Some(mut order) = world.get_mut::<Order>(unit) else {
        return;
    };
    let is_cancelled = *order.outcome.get_or_insert(outcome) == MoveOutcome::Cancelled;
    // It cannot stop on the fallback of another unit, and so keeps its route to walk off that.
    if is_cancelled && matches!(world.get(unit), Some(Fallback::LastStop { .. })) {
        return;
    }
    if world.get(unit).is_some_and(Leg::is_under_way) {
        remove::<Route>(world, unit);
    } else {
        remove::<Order>(world, unit);
    }
}

/// However an [`Order`] leaves its unit, it passes here, and so it ends exactly once.
fn record_ending(
    discard: On<Discard<Order>>,
    orders: Query<(&Order, Has<Route>, Has<AwaitingTurn>, Has<Fallback>), Allow<Disabled>>,
    (mut endings, mut gatherings): (ResMut<Endings>, ResMut<Gatherings>),
    mut commands: Commands,
) {
    if let Ok((order, has_route, awaits_turn, has_fallback)) = orders.get(discard.entity) {
        if let Routing::Gather(group) = order.routing {
            gatherings.leave(group);
        }
        endings.0.extend((!order.routing.is_return()).then(|| MoveEnded {
            entity: discard.entity,
            goal: order.goal,
            outcome: order.outcome.unwrap_or(MoveOutcome::Cancelled),
        }));
        let (unit, next, outcome) = (discard.entity, order.next.clone(), order.outcome);
        if has_route || awaits_turn || has_fallback || next.is_some() {
            commands.queue(move |world: &mut World| {
                remove::<(Route, AwaitingTurn)>(world, unit);
                settle_up(world, unit);
                follow_on(world, next, outcome);
            });
        }
    }
}

/// Gives the order that waited for a unit to make way, unless the game is why that has ended.
fn follow_on(world: &mut World, next: Option<MoveTo>, outcome: Option<MoveOutcome>) {
    use MoveOutcome::*;
    match (next, outcome) {
        (next, None) => end_unbegun(world, next, Cancelled),
        (next, Some(ended @ (Despawned | Displaced | Undone))) => end_unbegun(world, next, ended),
        (Some(next), _) if world.get::<Order>(next.entity).is_none() => begin(world, next),
        (next, _) => end_unbegun(world, next, Replaced),
    }
}

pub fn report_endings(mut endings: ResMut<Endings>, mut commands: Commands) {
    for ending in endings.bypass_change_detection().0.drain(..) {
        commands.trigger(ending);
    }
}
