use std::time::Duration;

use bevy::{
    ecs::{component::component_clone_ignore, entity::MapEntities},
    prelude::*,
};

use super::{
    events::MoveOutcome,
    move_to::{Commitment, MoveTo, Routing, Timing},
    sequence::Sequence,
};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    model::{Goal, Place},
    nav::world::{Column, NavUnit},
};

/// On a unit, from its [`MoveTo`] until the order ends, and while it makes way for another.
///
/// `(With<Order>, Without<AwaitingTurn>)` finds the units that are still moving this turn.
#[derive(Component, Debug, Reflect)]
#[component(clone_behavior = Custom(component_clone_ignore))]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Order {
    #[entities]
    goal: Goal,
    /// Waypoints are struck off as they are reached.
    #[entities]
    routing: Routing,
    timing: Timing,
    /// Until the unit sets off.
    commitment: Option<Commitment>,
    sequence: Sequence,
    /// The board that its first route started on, once it has had one.
    #[entities]
    began_on: Option<Entity>,
    #[entities]
    pub(super) state: OrderState,
    /// While it is waiting: when it looks again, if the other unit has not moved by then.
    until: Duration,
    /// How the order will end, as soon as the unit is at rest.
    #[entities]
    pub(super) outcome: Option<MoveOutcome>,
    /// The game's order to a unit that is making way and has to go home first.
    #[entities]
    pub(super) next: Option<MoveTo>,
}

/// What an [`Order`] is doing. A unit that is [`Paused`] or disabled stands still, whatever its state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect, MapEntities)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[type_path = "bevy_tactical_movement"]
pub enum OrderState {
    /// It has no route yet, or needs another. The unit may still be finishing a step, or making way.
    Planning,
    /// The unit is following its route.
    Moving,
    /// The unit is waiting for this one to get out of its way.
    Waiting(#[entities] Entity),
    /// The unit has gone as far as it can this turn, and has [`AwaitingTurn`].
    AwaitingTurn,
}

impl Order {
    /// Where the unit has been sent.
    pub fn goal(&self) -> Goal {
        self.next.as_ref().map_or(self.goal, |next| next.goal)
    }

    /// What the order is doing now.
    pub fn state(&self) -> OrderState {
        if self.next.is_some() { OrderState::Planning } else { self.state }
    }

    pub(crate) fn new(order: MoveTo, sequence: Sequence) -> Self {
        let MoveTo { goal, routing, timing, commitment, .. } = order;
        Self {
            goal,
            sequence: sequence.returning_if(routing.is_return()),
            commitment: (!routing.is_return()).then_some(commitment),
            routing,
            timing,
            began_on: None,
            state: OrderState::Planning,
            until: Duration::ZERO,
            outcome: None,
            next: None,
        }
    }

    pub(crate) fn routing(&self) -> &Routing {
        &self.routing
    }

    pub(crate) fn sequence(&self) -> Sequence {
        self.sequence
    }

    pub(crate) fn outcome(&self) -> Option<MoveOutcome> {
        self.outcome
    }

    pub(crate) fn next(&self) -> Option<&MoveTo> {
        self.next.as_ref()
    }

    /// Whether it is the order of this sequence, and is not ending.
    pub(crate) fn is_still(&self, sequence: Sequence) -> bool {
        self.sequence == sequence && self.outcome.is_none()
    }

    /// The board that its first route started on.
    pub(crate) fn first_board(&self) -> Option<Entity> {
        self.began_on
    }

    pub(crate) fn has_had_a_route(&self) -> bool {
        self.began_on.is_some()
    }

    pub(crate) fn is_instant(&self) -> bool {
        self.timing == Timing::Instant
    }

    /// Whether avoidance may take the unit off its route.
    pub(crate) fn steers(&self) -> bool {
        self.routing.reroutes() && !self.is_instant()
    }

    /// The unit that it waits for, and until when.
    pub(crate) fn wait(&self) -> Option<(Entity, Duration)> {
        if let OrderState::Waiting(other) = self.state { Some((other, self.until)) } else { None }
    }

    /// The goal of this order as it was given, and never that of one which waits behind it.
    pub(crate) fn own_goal(&self) -> Goal {
        self.goal
    }

    /// A goal or a waypoint, on the board where the order began unless it names its own.
    pub(crate) fn resolve(&self, goal: Goal) -> Goal {
        Goal { board: goal.board.or(self.began_on), ..goal }
    }

    /// Its goal, or in a group its own tile, once it has one.
    pub(crate) fn destination(&self) -> Goal {
        self.routing.slot().map_or(self.resolve(self.goal), |slot| slot.tile.into())
    }

    pub(crate) fn next_waypoint(&self) -> Option<Place> {
        let Routing::Via(waypoints) = &self.routing else { return None };
        Some(waypoints.first()?.or_on(self.began_on?))
    }

    /// Notes that it has a route from a place, and says whether that is its first.
    pub(super) fn begin_at(&mut self, start: Place) -> bool {
        let is_first = !self.has_had_a_route();
        self.began_on.get_or_insert(start.board);
        self.pass_waypoints(start);
        if self.state == OrderState::Planning {
            self.state = OrderState::Moving;
        }
        is_first
    }

    /// Strikes off the next waypoints, if the unit is on them.
    pub(crate) fn pass_waypoints(&mut self, place: Place) {
        let home = self.began_on.unwrap_or(place.board);
        if let Routing::Via(waypoints) = &mut self.routing {
            waypoints.drain(..waypoints.iter().take_while(|it| it.or_on(home) == place).count());
        }
    }

    pub(crate) fn wait_for(&mut self, other: Entity, until: Duration) {
        (self.state, self.until) = (OrderState::Waiting(other), until);
    }

    pub(crate) fn stop_waiting(&mut self) {
        if self.wait().is_some() {
            self.state = OrderState::Moving;
        }
    }

    /// Whether the move can be undone. It says so once, when the unit sets off.
    pub(crate) fn take_commitment(&mut self) -> Option<Commitment> {
        self.commitment.take()
    }

    pub(crate) fn commit(&mut self) {
        self.commitment = None;
        self.next.iter_mut().for_each(|next| next.commitment = Commitment::Final);
    }

    /// Gives it the rest of its way, as a group does once the unit is near.
    pub(crate) fn reroute(&mut self, routing: Routing) {
        self.routing = routing;
    }

    pub(crate) fn redirect(&mut self, goal: Goal) {
        self.goal = goal;
    }

    pub(crate) fn commitment(&self) -> Option<Commitment> {
        self.commitment
    }

    /// Makes an order that has just been given again go on from where a save left it.
    pub(crate) fn resume(
        &mut self,
        (goal, began_on): (Goal, Option<Entity>),
        number: u64,
        commitment: Option<Commitment>,
        outcome: Option<MoveOutcome>,
    ) {
        (self.goal, self.began_on, self.sequence.number) = (goal, began_on, number);
        (self.commitment, self.outcome) = (commitment, outcome);
    }

    /// Decides how it ends, whatever was decided before.
    pub(crate) fn overrule(&mut self, outcome: MoveOutcome) {
        self.outcome = Some(outcome);
    }
}

impl Column for Order {
    fn write(unit: &mut NavUnit, value: Option<&Self>) {
        unit.body.mobility.has_order = value.is_some();
    }
}
