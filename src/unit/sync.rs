//! Copies each unit into the table in [`Nav`].
//!
//! It uses hooks, which run before observers, so that a game's observer finds the new value.

use bevy::{
    ecs::{entity_disabling::Disabled, lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use super::{
    fallback::Fallback,
    position::{OnTile, UnitOf},
    provisional::Provisional,
};
use crate::{
    board::{Audience, Changes, Nav, revise_linked},
    model::{
        Ambush, Climbing, Footprint, Hidden, MovementClass, MovementPoints, OneTurnOrders,
        PassesAllies, Side, Skirmisher, UnitLayer, Weapon, ZoneOfControl,
    },
    nav::world::{Column, NavUnit},
};

pub fn plugin(app: &mut App) {
    app.init_resource::<Columns>();
    app.world_mut()
        .register_component_hooks::<OnTile>()
        .on_add(add_row)
        .on_insert(place)
        .on_remove(|mut world, HookContext { entity, .. }| store(&mut world, entity, None));
    copy_rule::<Climbing>(app);
    copy_rule::<Footprint>(app);
    copy_rule::<Hidden>(app);
    copy_rule::<MovementClass>(app);
    copy_rule::<OneTurnOrders>(app);
    copy_rule::<PassesAllies>(app);
    copy_rule::<Side>(app);
    copy_rule::<Skirmisher>(app);
    copy_rule::<UnitLayer>(app);
    copy_rule::<Weapon>(app);
    copy_rule::<ZoneOfControl>(app);
    copy_column::<Ambush>(app);
    copy_column::<Fallback>(app);
    copy_column::<MovementPoints>(app);
    copy_column::<Provisional>(app);
    // Bevy uses the other hooks of a relationship, and `Disabled` is its own.
    app.world_mut().register_component_hooks::<UnitOf>().on_add(place);
    observe_column::<UnitOf>(app);
    observe_column::<Disabled>(app);
    revise_on::<Disabled>(app);
}

/// Reads each component into a new row.
#[derive(Resource, Default)]
struct Columns(Vec<fn(EntityRef, &mut NavUnit)>);

/// Keeps the table's copy of a component true.
pub fn copy_column<C: Component + Column>(app: &mut App) {
    add_column::<C>(app);
    let read = |mut world: DeferredWorld, it: HookContext| read::<C>(&mut world, it.entity);
    let erase = |mut world: DeferredWorld, it: HookContext| erase::<C>(&mut world, it.entity);
    app.world_mut().register_component_hooks::<C>().on_add(read).on_insert(read).on_remove(erase);
}

/// The same, for a component that can close a walker's route.
pub fn copy_rule<C: Component + Column>(app: &mut App) {
    copy_column::<C>(app);
    revise_on::<C>(app);
}

fn observe_column<C: Component + Column>(app: &mut App) {
    add_column::<C>(app);
    app.add_observer(|it: On<Insert<C>>, mut world: DeferredWorld| {
        read::<C>(&mut world, it.entity)
    })
    .add_observer(|it: On<Remove<C>>, mut world: DeferredWorld| erase::<C>(&mut world, it.entity));
}

fn add_column<C: Component + Column>(app: &mut App) {
    app.world_mut().resource_mut::<Columns>().0.push(|unit, row| C::write(row, unit.get()));
}

fn revise_on<C: Component>(app: &mut App) {
    fn revise<E: EventPattern<Event: EntityEvent>>(
        change: On<E>,
        nav: Res<Nav>,
        mut changes: ResMut<Changes>,
    ) {
        if let Some(NavUnit { body, .. }) = nav.unit(change.event_target())
            && let Some(board) = body.board
        {
            changes.revise(
                &nav,
                board,
                if body.is_busy() { Audience::All } else { Audience::WithPoints },
            );
        }
    }
    app.add_observer(revise::<Insert<C>>).add_observer(revise::<Remove<C>>);
}

fn add_row(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let (unit, mut row) = (world.entity(entity), NavUnit::default());
    world.resource::<Columns>().0.iter().for_each(|read| read(unit, &mut row));
    read_place(unit, &mut row);
    store(&mut world, entity, Some(row));
}

fn place(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let (unit, row) =
        (world.entity(entity), world.get_resource::<Nav>().and_then(|it| it.unit(entity)));
    // A step has written its own landing by now.
    let now = (unit.get::<UnitOf>().map(|of| of.0), unit.get::<OnTile>().map(|on| on.0));
    if row.is_some_and(|row| (row.body.board, Some(row.body.tile)) != now) {
        edit_row(&mut world, entity, read_place);
    }
}

/// A unit that changes boards gets both at once.
fn read_place(unit: EntityRef, row: &mut NavUnit) {
    UnitOf::write(row, unit.get());
    row.body.tile = unit.get::<OnTile>().map_or(row.body.tile, |on| on.0);
}

fn read<C: Component + Column>(world: &mut DeferredWorld, unit: Entity) {
    edit_row(world, unit, |unit, row| C::write(row, unit.get()));
}

fn erase<C: Column>(world: &mut DeferredWorld, unit: Entity) {
    edit_row(world, unit, |_, row| C::write(row, None));
}

/// Changes a unit's row, if it is a unit.
pub fn edit_row(
    world: &mut DeferredWorld,
    unit: Entity,
    edit: impl FnOnce(EntityRef, &mut NavUnit),
) {
    if let Some(mut row) = world.get_resource::<Nav>().and_then(|nav| nav.unit(unit)).cloned() {
        edit(world.entity(unit), &mut row);
        store(world, unit, Some(row));
    }
}

fn store(world: &mut DeferredWorld, unit: Entity, row: Option<NavUnit>) {
    let board = row.as_ref().and_then(|row| row.body.board);
    let intrudes =
        world.get_resource_mut::<Nav>().is_some_and(|mut it| it.edit().set_unit(unit, row));
    if let Some(board) = board.filter(|_| intrudes) {
        revise_linked(world, board);
    }
}

impl Column for UnitOf {
    fn write(unit: &mut NavUnit, value: Option<&Self>) {
        unit.body.board = value.map(|of| of.0);
    }
}

impl Column for Disabled {
    fn write(unit: &mut NavUnit, value: Option<&Self>) {
        unit.body.mobility.is_disabled = value.is_some();
    }
}

impl Column for Provisional {
    fn write(unit: &mut NavUnit, value: Option<&Self>) {
        unit.body.undo_origin = value.map(Self::origin);
    }
}

impl Column for Fallback {
    fn write(unit: &mut NavUnit, value: Option<&Self>) {
        unit.body.fallback = value.map(|it| it.place());
        unit.body.is_away = value.and_then(Self::home).is_some();
    }
}

pub fn is_in_mid_step(world: &World, unit: Entity) -> bool {
    world.resource::<Nav>().unit(unit).is_some_and(|unit| unit.body.is_in_mid_step())
}
