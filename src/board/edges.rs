//! Copies each [`Edge`] into [`Nav`].

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::{
    changes::{Audience, Changes},
    nav::Nav,
};
use crate::{
    model::{Crossing, Edge},
    nav::world::NavWorld,
};

pub fn plugin(app: &mut App) {
    copy_on::<Insert<(Edge, Crossing)>>(app, NavWorld::add_edge);
    copy_on::<Discard<(Edge, Crossing)>>(app, NavWorld::remove_edge);
}

fn copy_on<E: EventPattern<Event: EntityEvent>>(
    app: &mut App,
    edit: fn(&mut NavWorld, Entity, Edge, Crossing),
) {
    app.add_observer(
        move |change: On<E>,
              edges: Query<(&Edge, &Crossing), Allow<Disabled>>,
              mut nav: ResMut<Nav>,
              mut changes: ResMut<Changes>| {
            let Ok((&edge, &crossing)) = edges.get(change.event_target()) else { return };
            edit(nav.edit(), change.event_target(), edge, crossing);
            changes.revise(&nav, edge.from.board, Audience::All);
            changes.revise(&nav, edge.to.board, Audience::All);
        },
    );
}
