//! Adds each board to [`Nav`], and copies the rules of the whole board.

use std::sync::Arc;

use bevy::{
    ecs::{entity_disabling::Disabled, lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};

use super::{
    changes::{Changes, revise_linked},
    marker::{InNav, Loading},
    nav::Nav,
    settings::{ChargeTileLeft, Fog},
};
use crate::{model::KnownEmptyCells, nav::grid::NavBoard};

pub fn plugin(app: &mut App) {
    app.world_mut().register_component_hooks::<InNav>().on_add(add_board).on_remove(remove_board);
    copy::<ChargeTileLeft>(app);
    copy::<Fog>(app);
    copy::<KnownEmptyCells>(app);
    copy::<Loading>(app);
    // Its hooks belong to Bevy.
    app.add_observer(|it: On<Add<Disabled>>, mut world: DeferredWorld| {
        read::<Disabled>(&mut world, it.entity)
    })
    .add_observer(|it: On<Remove<Disabled>>, mut world: DeferredWorld| {
        erase::<Disabled>(&mut world, it.entity)
    });
}

/// A component of a board that [`NavBoard`] has a copy of.
trait BoardRule: Component {
    fn write(board: &mut NavBoard, value: Option<&Self>);
}

/// Hooks run before observers, so a game's observer finds the new rule.
fn copy<C: BoardRule>(app: &mut App) {
    let read = |mut world: DeferredWorld, it: HookContext| read::<C>(&mut world, it.entity);
    let erase = |mut world: DeferredWorld, it: HookContext| erase::<C>(&mut world, it.entity);
    app.world_mut().register_component_hooks::<C>().on_add(read).on_insert(read).on_remove(erase);
}

fn read<C: BoardRule>(world: &mut DeferredWorld, board: Entity) {
    edit_board(world, board, |entity, board| C::write(board, entity.get()));
}

fn erase<C: BoardRule>(world: &mut DeferredWorld, board: Entity) {
    edit_board(world, board, |_, board| C::write(board, None));
}

fn edit_board(
    world: &mut DeferredWorld,
    board: Entity,
    edit: impl FnOnce(EntityRef, &mut NavBoard),
) {
    let Some(mut copy) = world.get_resource::<Nav>().and_then(|nav| nav.board(board)).cloned()
    else {
        return;
    };
    edit(world.entity(board), &mut copy);
    world.resource_mut::<Nav>().edit().board_mut(board).map(|it| std::mem::replace(it, copy));
    revise_linked(world, board);
}

fn add_board(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    world.resource_mut::<Nav>().edit().add_board(entity);
    // The other rules require `Board`, and so cannot have come before it.
    read::<KnownEmptyCells>(&mut world, entity);
    read::<Loading>(&mut world, entity);
    read::<Disabled>(&mut world, entity);
}

fn remove_board(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    // Routes on other boards can lead through it.
    revise_linked(&mut world, entity);
    if let Some(mut nav) = world.get_resource_mut::<Nav>() {
        nav.edit().remove_board(entity);
    }
    if let Some(mut changes) = world.get_resource_mut::<Changes>() {
        changes.forget(entity);
    }
}

impl BoardRule for ChargeTileLeft {
    fn write(board: &mut NavBoard, value: Option<&Self>) {
        board.charges_tile_left = value.is_some();
    }
}

impl BoardRule for Disabled {
    fn write(board: &mut NavBoard, value: Option<&Self>) {
        board.is_disabled = value.is_some();
    }
}

impl BoardRule for Fog {
    fn write(board: &mut NavBoard, value: Option<&Self>) {
        board.fog = value.map(|fog| fog.0);
    }
}

impl BoardRule for Loading {
    fn write(board: &mut NavBoard, value: Option<&Self>) {
        board.is_loading = value.is_some();
    }
}

impl BoardRule for KnownEmptyCells {
    fn write(board: &mut NavBoard, value: Option<&Self>) {
        // Revealing a cell edits both, and comparing is far quicker than copying.
        if board.known_empty_cells.as_deref() != value {
            board.known_empty_cells = value.cloned().map(Arc::new);
        }
    }
}
