//! An order's life, from the event that gives it to the one that ends it.

use bevy::{
    ecs::{entity::MapEntities, entity_disabling::Disabled},
    prelude::*,
};

use super::{
    edit::{insert, remove},
    events::{MoveEnded, MoveOutcome},
    halts::AwaitingTurn,
    move_to::{MoveTo, Routing},
    order::{Order, OrderState},
    sequence::Sequence,
};
use crate::{
    model::RouteError,
    nav::queries::Route,
    unit::{Facing, Fallback, is_in_mid_step},
};

type Orders<'w, 's> = Query<'w, 's, &'static mut Order, Allow<Disabled>>;

pub fn plugin(app: &mut App) {
    app.init_resource::<Endings>()
        .add_observer(|order: On<MoveTo>, mut commands: Commands| {
            let order = order.as_described();
            commands.queue(move |world: &mut World| give(world, order));
        })
        .add_observer(|cancel: On<CancelMove>, mut commands: Commands| {
            let unit = cancel.entity;
            commands.queue(move |world: &mut World| self::cancel(world, unit));
        })
        .add_observer(|despawn: On<Despawn<Order>>, mut orders: Orders| {
            _ = orders.get_mut(despawn.entity).map(|mut it| it.overrule(MoveOutcome::Despawned));
        })
        .add_observer(|remove: On<Remove<Route>>, mut orders: Orders| {
            if let Ok(mut order) = orders.get_mut(remove.entity)
                && order.state != OrderState::AwaitingTurn
            {
                order.state =
                    if order.outcome.is_none() { OrderState::Planning } else { OrderState::Moving };
            }
        })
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

/// Endings wait here for a tick, so that an observer that answers each one with a new order cannot
/// recurse for ever.
#[derive(Resource, Default, Reflect, MapEntities)]
#[component(map_entities)]
#[reflect(Resource)]
#[type_path = "bevy_tactical_movement"]
pub struct Endings(#[entities] pub Vec<MoveEnded>);

/// A unit with a [`Fallback`] needs a tile where it may rest.
#[derive(Event, Clone, Copy)]
pub enum NeedsRest {
    /// It is about to be shoved or teleported.
    Now(Entity),
    /// Its order has ended.
    AfterItsStep(Entity),
}

/// An order to this group has ended before its unit had a tile there.
#[derive(Event)]
pub struct LeftGroup(pub Sequence);

pub fn give(world: &mut World, order: MoveTo) {
    let unit = order.entity;
    if is_away_from_home(world, unit) {
        match world.get_mut::<Order>(unit).filter(|_| !order.routing.is_forced()) {
            Some(mut making_way) => {
                let replaced = making_way.next.replace(order);
                return end_unbegun(world, replaced, MoveOutcome::Replaced);
            }
            // What is done to a unit does not wait for it.
            None => announce(world, NeedsRest::Now(unit)),
        }
    }
    begin(world, order);
}

fn announce<'a>(world: &mut World, event: impl Event<Trigger<'a>: Default>) {
    world.trigger(event);
    world.flush();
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
        world.trigger(LeftGroup(group));
    }
    world.resource_mut::<Endings>().0.push(MoveEnded { entity, goal, outcome });
}

fn begin(world: &mut World, order: MoveTo) {
    let unit = order.entity;
    if world.get_entity(unit).is_err() {
        return end_unbegun(world, Some(order), RouteError::NotAUnit.into());
    }
    let sequence = Sequence::next(world);
    if let Some(mut old) = world.get_mut::<Order>(unit) {
        old.outcome.get_or_insert(MoveOutcome::Replaced);
        let next = old.next.take();
        end_unbegun(world, next, MoveOutcome::Replaced);
    }
    // A game can have put a route of its own there.
    remove::<Route>(world, unit);
    insert(world, unit, Order::new(order, sequence));
}

/// Gives an order its route, and says whether that is its first.
pub fn set_route(world: &mut World, unit: Entity, route: Route) -> bool {
    let Some(mut order) = world.get_mut::<Order>(unit) else { return false };
    let is_first = order.begin_at(route.start());
    insert(world, unit, route);
    is_first
}

/// Ends a unit's order, or arranges to once it is at rest. The first outcome given stands.
pub fn conclude(world: &mut World, unit: Entity, outcome: MoveOutcome) {
    let Some(mut order) = world.get_mut::<Order>(unit) else { return };
    let is_cancelled = *order.outcome.get_or_insert(outcome) == MoveOutcome::Cancelled;
    // It cannot stop on the fallback of another unit, and so keeps its route to walk off that.
    if is_cancelled && matches!(world.get(unit), Some(Fallback::LastStop { .. })) {
        return;
    }
    if is_in_mid_step(world, unit) {
        remove::<Route>(world, unit);
    } else {
        remove::<Order>(world, unit);
    }
}

/// Ends the order of a unit that is at rest and can go no further.
pub fn end_now(world: &mut World, unit: Entity, outcome: MoveOutcome) {
    let Some(mut order) = world.get_mut::<Order>(unit) else { return };
    order.outcome.get_or_insert(outcome);
    if let Routing::Return(facing) = *order.routing()
        && let Some(mut own) = world.get_mut::<Facing>(unit)
    {
        *own = facing;
    }
    remove::<Order>(world, unit);
}

/// However an [`Order`] leaves its unit, it passes here, and so it ends exactly once.
fn record_ending(
    discard: On<Discard<Order>>,
    orders: Query<(&Order, Has<Route>, Has<AwaitingTurn>, Has<Fallback>), Allow<Disabled>>,
    mut endings: ResMut<Endings>,
    mut commands: Commands,
) {
    let unit = discard.entity;
    let Ok((order, has_route, awaits_turn, has_fallback)) = orders.get(unit) else { return };
    if let Routing::Gather(group) = *order.routing() {
        commands.trigger(LeftGroup(group));
    }
    let (next, outcome) = (order.next.clone(), order.outcome);
    if !order.routing().is_return() {
        let outcome = outcome.unwrap_or(MoveOutcome::Cancelled);
        endings.0.push(MoveEnded { entity: unit, goal: order.own_goal(), outcome });
    }
    if has_route || awaits_turn || has_fallback || next.is_some() {
        commands.queue(move |world: &mut World| {
            remove::<(Route, AwaitingTurn)>(world, unit);
            if has_fallback {
                announce(world, NeedsRest::AfterItsStep(unit));
            }
            follow_on(world, next, outcome);
        });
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
    for ending @ MoveEnded { entity, outcome, .. } in endings.bypass_change_detection().0.drain(..)
    {
        debug!("the order of {entity} ends: {outcome} ({outcome:?})");
        commands.trigger(ending);
    }
}
