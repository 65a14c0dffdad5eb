//! A group's formation, and the flow fields that lead its units there.

use std::{cell::RefCell, sync::Arc};

use bevy::{platform::collections::HashSet, prelude::*};

use super::{
    claims::Claims,
    group::{Group, Groups},
};
use crate::{
    board::{Audience, Changes, NavReader, Revision, navigator},
    model::{Goal, RouteError},
    nav::{
        queries::{Field, Navigator, Router},
        rules::Search,
        search::Sorting,
        world::NavUnit,
    },
    orders::{Order, Routing, Sequence},
    planning::{Approach, Unplanned},
};

/// They follow from the terrain alone, so they are not saved, and can be made again at any time.
#[derive(Resource, Default, Deref)]
pub struct FlowFields(Vec<SharedField>);

pub struct SharedField {
    group: Sequence,
    /// The unit that it was made for.
    model: Entity,
    revision: Revision,
    field: Result<Arc<Field>, RouteError>,
}

/// Whether the terrain costs two units the same, as far as they know it.
pub(super) fn move_alike(nav: Navigator, units: [Entity; 2]) -> bool {
    let [a, b] = units.map(|unit| {
        let NavUnit { body, class, climbing, .. } = nav.world.unit(unit)?;
        Some((body.board, body.footprint, body.side, class, climbing))
    });
    a == b
}

/// The group of an order that has had no route yet.
fn setting_out(order: &Order) -> Option<Sequence> {
    let Routing::Gather(group) = *order.routing() else { return None };
    (!order.has_had_a_route()).then_some(group)
}

pub fn approach(world: &World, unit: Entity) -> Option<Approach> {
    let (order, nav) = (world.get::<Order>(unit)?, navigator(world));
    let Routing::Gather(id) = *order.routing() else { return None };
    let (group, start) = (world.resource::<Groups>().get(id)?, nav.unit(unit)?.body.landing()?);
    // A game's own rule can tell any two units apart.
    let has_own_rules =
        nav.linked(start.board, |_| true).iter().any(|&it| nav.step_rules.hold_on(it));
    let sharers = setting_out(order).filter(|_| !has_own_rules).map(|_| group.members);
    let revision = world.resource::<Changes>().revision(start.board, Audience::All);
    let fits = |it: &&SharedField| {
        // A unit can have joined the group since the field was made.
        let stops_short = |it: &Arc<Field>| it.distance(start) == Err(RouteError::LimitReached);
        (it.group, it.revision) == (id, revision)
            && move_alike(nav, [it.model, unit])
            && !it.field.as_ref().is_ok_and(stops_short)
    };
    Some(Approach {
        goal: group.goal,
        radius: group.formation.as_ref().map_or_default(|it| it.radius),
        sharers,
        field: sharers
            .and_then(|_| Some(world.resource::<FlowFields>().iter().find(fits)?.field.clone())),
    })
}

pub fn prepare(world: &mut World, unit: Entity) {
    if approach(world, unit).is_some_and(|it| it.field.is_none())
        && let Some(group) = world.get::<Order>(unit).and_then(|order| order.routing().group())
        && let Some(Group { formation, .. }) = world.resource::<Groups>().get(group)
    {
        if formation.is_none() {
            _ = world.run_system_cached_with(lay_out_formation, (group, unit));
        }
        if let Some(Approach { goal, sharers: Some(_), .. }) = approach(world, unit) {
            _ = world.run_system_cached_with(make_field, (group, unit, goal));
        }
    }
}

fn lay_out_formation(
    In((group, unit)): In<(Sequence, Entity)>,
    nav: NavReader,
    claims: Claims,
    mut groups: ResMut<Groups>,
) {
    if let Some(group) = groups.get_mut(group) {
        let formation = claims.formation(&nav, Search::walking(unit), group.goal, group.size);
        group.formation = Some(formation.unwrap_or_default());
    }
}

/// It reaches as far as the furthest of the units that will share it.
fn make_field(
    In((group, model, goal)): In<(Sequence, Entity, Goal)>,
    orders: Query<(Entity, &Order), Unplanned>,
    (reader, changes): (NavReader, Res<Changes>),
    mut fields: ResMut<FlowFields>,
) {
    let (nav, search) = (reader.get(), Search::walking(model).with_points(None).ignoring_units());
    let Some(board) = nav.unit(model).and_then(|it| it.body.landing()).map(|it| it.board) else {
        return;
    };
    let sharers = orders
        .iter()
        .filter(|it| setting_out(it.1) == Some(group) && move_alike(nav, [it.0, model]));
    let starts = sharers.filter_map(|(unit, _)| nav.world.unit(unit)?.body.landing());
    let spread = |router: &Router, searcher: &mut _| {
        let unreached =
            RefCell::new(HashSet::<_>::from_iter(starts.filter_map(|at| router.cell(at))));
        router.field(searcher, router.goal(goal)?, Sorting::Coarse, |cell| {
            let ((floor, here), mut unreached) = (router.find(cell), unreached.borrow_mut());
            if floor.is_held(here) {
                unreached.remove(&cell);
            }
            unreached.is_empty()
        })
    };
    let field = reader.nav.searchers.with(|it| nav.run(it, search, spread)).map(Arc::new);
    // That is the fault of this unit alone.
    if matches!(field, Err(RouteError::StartOffMap(_))) {
        return;
    }
    let revision = changes.revision(board, Audience::All);
    fields.0.retain(|it| {
        it.group != group || it.revision == revision || !move_alike(nav, [it.model, model])
    });
    fields.0.push(SharedField { group, model, revision, field });
}

pub fn forget_fields(orders: Query<&Order, Unplanned>, mut fields: ResMut<FlowFields>) {
    fields.0.retain(|it| orders.iter().any(|order| setting_out(order) == Some(it.group)));
}
