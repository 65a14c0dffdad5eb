//! Copies the rules of a whole board into [`Nav`].

use std::sync::Arc;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{
    changes::{Audience, Changes},
    marker::{Board, Loading},
    nav::Nav,
    settings::{ChargeTileLeft, Fog},
};
use crate::{model::KnownEmptyCells, nav::grid::NavBoard};

pub fn plugin(app: &mut App) {
    copy::<ChargeTileLeft>(app, |board, it| board.charges_tile_left = it.is_some());
    copy::<Disabled>(app, |board, it| board.is_disabled = it.is_some());
    copy::<Fog>(app, |board, it| board.fog = it.map(|fog| fog.0));
    copy::<Loading>(app, |board, it| board.is_loading = it.is_some());
    copy::<KnownEmptyCells>(app, |board, it| {
        // Revealing a cell edits both, and comparing is far quicker than copying.
        if board.known_empty_cells.as_deref() != it {
            board.known_empty_cells = it.cloned().map(Arc::new);
        }
    });
    app.add_observer(
        |gone: On<Despawn<Board>>,
         nav: Res<Nav>,
         mut changes: ResMut<Changes>,
         mut commands: Commands| {
            let board = gone.entity;
            // Routes on other boards can lead through it.
            changes.revise(&nav, board, Audience::All);
            commands.queue(move |world: &mut World| world.resource_mut::<Changes>().forget(board));
        },
    );
}

fn copy<C: Component>(app: &mut App, write: fn(&mut NavBoard, Option<&C>)) {
    let set =
        move |(mut nav, mut changes): (ResMut<Nav>, ResMut<Changes>), board, value: Option<&C>| {
            if nav.board(board).is_some() {
                nav.edit().board_mut(board).into_iter().for_each(|board| write(board, value));
                changes.revise(&nav, board, Audience::All);
            }
        };
    app.add_observer(
        move |insert: On<Insert<(C, Board)>>,
              values: Query<&C, Allow<Disabled>>,
              targets: (ResMut<Nav>, ResMut<Changes>)| {
            set(targets, insert.entity, values.get(insert.entity).ok());
        },
    )
    .add_observer(move |remove: On<Remove<C>>, targets: (ResMut<Nav>, ResMut<Changes>)| {
        set(targets, remove.entity, None)
    });
}
