//! A group's routes to its ground, from fields that its units share.

use std::{cell::RefCell, sync::Arc};

use bevy::{ecs::system::SystemParam, platform::collections::HashSet, prelude::*};

use super::{Gatherings, claims::Claims, ground::Ground};
use crate::{
    board::{MovementClass, Place, Revision, Side},
    movement::{
        AwaitingTurn, Leg, Order, Paused, move_to::Routing, plan::PendingItem, sequence::Sequence,
    },
    pathfinder::{Field, Outlook, Route, RouteError, RouteStep, Survey},
    rules::{CustomRules, on_ground},
    search::{Cell, Cost, Searcher, Sorting},
    unit::{Climbing, Footing, Footprint, UnitOf},
};

/// Units that are alike in these share a field.
pub(super) type Kind<'a> = (
    Option<&'a UnitOf>,
    Option<&'a MovementClass>,
    Option<&'a Footprint>,
    Option<&'a Climbing>,
    Option<&'a Side>,
);

/// Units that block a search for now, and will move on.
type HeldUp =
    Or<((With<Order>, Or<(With<Paused>, With<AwaitingTurn>)>), (With<Leg>, Without<Order>))>;

/// It follows from the terrain alone, so it is not saved, and can be made again at any time.
pub struct SharedField {
    group: Sequence,
    /// The unit that it was made for.
    model: Entity,
    revision: Revision,
    field: Result<Arc<Field>, RouteError>,
}

#[derive(SystemParam)]
pub struct Muster<'w, 's> {
    gatherings: ResMut<'w, Gatherings>,
    kinds: Query<'w, 's, Kind<'static>>,
    footings: Query<'w, 's, Footing>,
    claims: Claims<'w, 's>,
    held_up: Query<'w, 's, (), HeldUp>,
    fields: Local<'s, Vec<SharedField>>,
    /// A field under way, with its group, its model and its rules. Losing it costs only time.
    begun: Local<'s, Option<((Sequence, Entity, Revision), Searcher)>>,
}

const TILES_IN_A_TICK: usize = 90_000;

/// A guess from the map alone, so that it is the same on every machine. A field that fits one tick
/// needs no wait, and gives 0.
fn ticks_for_field(outlook: &Outlook, goal: Cell, starts: impl Iterator<Item = Place>) -> u32 {
    let (floor, goal) = outlook.find(goal);
    let distance = |start: Place| Some(floor.topology.distance(floor.grid.cell(start.tile)?, goal));
    let width = 2 * starts.filter_map(distance).max().unwrap_or_default() as usize;
    match width.pow(2).min(floor.topology.cell_count()).div_ceil(TILES_IN_A_TICK) as u32 {
        ..=1 => 0,
        // The last copies the field out of the wave.
        spreading => spreading + 1,
    }
}

/// The group of an order that has had no route yet.
fn setting_out(order: &Order) -> Option<Sequence> {
    let Routing::Gather(group) = order.routing else { return None };
    order.began_on.is_none().then_some(group)
}

/// The group whose field an order's next route comes from. A game's own rule can tell any two units
/// apart, and then there is none.
pub(in crate::movement) fn sharing_a_field(order: &Order, rules: &CustomRules) -> Option<Sequence> {
    setting_out(order).filter(|_| rules.is_empty())
}

impl Muster<'_, '_> {
    /// How many units a group has, until its field is ready.
    pub(in crate::movement) fn unopened(&self, group: Sequence) -> Option<u64> {
        let gathering = self.gatherings.get(group)?;
        (gathering.ground.is_none() || gathering.wait > 0).then_some(gathering.members.into())
    }

    pub fn forget_stale_fields(&mut self, survey: &Survey, pending: &[PendingItem]) {
        self.fields.retain(|shared| {
            shared.revision == survey.changes.revision()
                && pending.iter().any(|it| setting_out(it.order) == Some(shared.group))
        });
    }

    fn field(&self, group: Sequence, unit: Entity) -> Option<&Result<Arc<Field>, RouteError>> {
        let is_alike = |other| self.kinds.get(other).ok() == self.kinds.get(unit).ok();
        let start = self.footings.get(unit).ok()?.origin()?;
        // A unit can have joined the group since the field was made.
        let stops_short = |it: &SharedField| {
            it.field.as_ref().is_ok_and(|it| it.distance(start) == Err(RouteError::LimitReached))
        };
        let mut fields = self.fields.iter();
        Some(&fields.find(|it| it.group == group && is_alike(it.model) && !stops_short(it))?.field)
    }

    /// Whether an order's group has a field under way.
    pub fn is_waiting(&self, order: &Order) -> bool {
        setting_out(order)
            .and_then(|group| self.gatherings.get(group))
            .is_some_and(|it| it.wait > 0)
    }

    /// Whether an order is a group's, and any unit that closes its way is there to stay.
    pub fn has_nobody_to_wait_for(&self, order: &Order, outlook: &Outlook) -> bool {
        order.group().is_some() && !outlook.has_walking_enemies && self.held_up.is_empty()
    }

    /// Makes what a unit's route will need, if no other has, or as much of it as one tick can.
    pub fn prepare(
        &mut self,
        it: &PendingItem,
        pending: &[PendingItem],
        survey: &Survey,
        searcher: &mut Searcher,
    ) {
        let Some(group) = setting_out(it.order).filter(|&id| self.field(id, it.entity).is_none())
        else {
            return;
        };
        let Some(gathering) = self.gatherings.get_mut(group) else {
            return;
        };
        let kind = self.kinds.get(it.entity).ok();
        let members = pending.iter().filter(|it| setting_out(it.order) == Some(group));
        let starts = members
            .filter_map(|it| Some((it.entity, self.footings.get(it.entity).ok()?.origin()?)));
        let is_alike = |unit| self.kinds.get(unit).ok() == kind;
        let (goal, search) = (gathering.goal, it.order.search(it.entity).with_points(None));
        let is_first_tick = gathering.ground.is_none();
        if is_first_tick {
            let ground = survey.run(searcher, search, |outlook, searcher| {
                let ground = Ground::around(
                    goal,
                    (gathering.size, &self.claims.chosen(outlook)),
                    outlook,
                    searcher,
                )?;
                let starts = starts.clone().filter_map(|(unit, at)| is_alike(unit).then_some(at));
                gathering.wait = ticks_for_field(outlook, outlook.goal(goal)?, starts);
                Ok(ground)
            });
            gathering.ground = Some(ground.unwrap_or_default());
        }
        if sharing_a_field(it.order, &survey.custom).is_none() {
            gathering.wait = 0;
            return;
        } else if is_first_tick && gathering.wait > 0 {
            return;
        }

        let key = (group, it.entity, survey.changes.revision());
        let mut begun = self.begun.take().filter(|begun| begun.0 == key).map(|begun| begun.1);
        gathering.wait = gathering.wait.saturating_sub(1);
        if gathering.wait > 0 {
            let mut searcher = begun.unwrap_or_default();
            _ = survey.run(&mut searcher, search.ignoring_units(), |outlook, searcher| {
                let goal = outlook.goal(goal)?;
                on_ground!(&outlook.scene, |ground| searcher.advance_field(
                    ground,
                    goal,
                    TILES_IN_A_TICK
                ));
                Ok(())
            });
            *self.begun = Some((key, searcher));
            return;
        }
        let field = survey.run(
            begun.as_mut().unwrap_or(searcher),
            search.ignoring_units(),
            |outlook, searcher| {
                let unreached = starts.filter_map(|(unit, at)| {
                    outlook.cell(at).filter(|&at| !searcher.has_advanced_to(at) && is_alike(unit))
                });
                let unreached = RefCell::new(unreached.collect::<HashSet<_>>());
                outlook.field(searcher, outlook.goal(goal)?, Sorting::Rough, |outlook, cell| {
                    let ((floor, here), mut unreached) =
                        (outlook.find(cell), unreached.borrow_mut());
                    if floor.profile.squares[here.index()].is_held() {
                        unreached.remove(&cell);
                    }
                    unreached.is_empty()
                })
            },
        );
        let field = field.map(Arc::new);
        self.fields.push(SharedField { group, model: it.entity, revision: key.2, field });
    }

    /// The field that a unit's next route comes from.
    pub fn field_for(
        &self,
        (unit, order): (Entity, &Order),
        outlook: &Outlook,
    ) -> Option<&Result<Arc<Field>, RouteError>> {
        self.field(setting_out(order)?, unit).filter(|_| !outlook.starts_in_a_wall())
    }

    /// A unit's route to the edge of its group's ground. It has no steps if the unit is there.
    pub(in crate::movement) fn route(
        &self,
        group: Sequence,
        (unit, order): (Entity, &Order),
        outlook: &mut Outlook,
        searcher: &mut Searcher,
    ) -> Result<Route, RouteError> {
        if let Some(field) = self.field_for((unit, order), outlook) {
            let field = field.as_ref().map_err(|&error| error)?;
            let route = field.route_from(outlook.place(outlook.origin))?;
            if let Some(route) = self.down_the_field(group, route, outlook) {
                return Ok(route);
            }
        }
        let goal = self.gatherings.get(group).map_or(order.goal, |gathering| gathering.goal);
        outlook.open_goal = Some(outlook.goal(goal)?);
        let route = outlook.route_to(searcher, goal);
        outlook.open_goal = None;
        self.up_to_the_ground(group, route?, outlook)
    }

    /// The part of a field's route that a unit takes, if it will do. A field knows nothing of units,
    /// points or penalties.
    pub(in crate::movement) fn down_the_field(
        &self,
        group: Sequence,
        route: Route,
        outlook: &Outlook,
    ) -> Option<Route> {
        let route = self.up_to_the_ground(group, route, outlook).ok()?;
        (outlook.penalty_of(&route) == Cost::ZERO).then_some(route)
    }

    /// A route to a group's goal, as far as the last free tile of those that lead onto its ground.
    fn up_to_the_ground(
        &self,
        group: Sequence,
        mut route: Route,
        outlook: &Outlook,
    ) -> Result<Route, RouteError> {
        let ground = self.gatherings.get(group).and_then(|it| it.ground.as_ref());
        let radius = ground.map_or(Cost::ZERO, |ground| ground.radius);
        let cell = |step: &RouteStep| outlook.cell(step.to);
        let mut left = Cost::ZERO;
        let starts_outside = |step: &RouteStep| {
            left = left + step.cost;
            left > radius
        };
        let outside = route.steps().iter().rposition(starts_outside).map_or(0, |last| last + 1);
        let is_free =
            |step: &RouteStep| cell(step).is_some_and(|cell| outlook.check_stop(cell).is_ok());
        route.truncate(
            route.steps()[..outside].iter().rposition(is_free).map_or(0, |last| last + 1),
        );
        outlook.recheck(route)
    }
}
