//! [`StepRule`], the hook for a game's own rules.

use std::marker::PhantomData;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use crate::{
    board::{Changes, Nav},
    nav::{storage::PagedMap, world::RuleData},
};

pub use crate::nav::{
    search::Toll,
    world::{ProposedStep, StepRule},
};

/// Makes a [`StepRule`] count. Several apply in the order that their plugins were added.
pub struct StepRulePlugin<R>(PhantomData<R>);

impl<R> Default for StepRulePlugin<R> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<R: StepRule> Plugin for StepRulePlugin<R> {
    fn build(&self, app: &mut App) {
        app.init_resource::<Changes>();
        app.world_mut().get_resource_or_init::<Nav>().edit().step_rules.add::<R>();
        copy::<R, R>(app, |data| &mut data.boards);
        copy::<R, R::Tile>(app, |data| &mut data.tiles);
        copy::<R, R::Unit>(app, |data| &mut data.units);
    }
}

fn copy<R: StepRule, C: Component + Clone>(
    app: &mut App,
    list: fn(&mut RuleData<R>) -> &mut PagedMap<Entity, C>,
) {
    let set = move |nav: &mut Nav, entity, value| {
        nav.edit().step_rules.data().map(|data| list(data).set(entity, value));
    };
    Changes::watch::<C>(app);
    app.add_observer(
        move |insert: On<Insert<C>>, values: Query<&C, Allow<Disabled>>, mut nav: ResMut<Nav>| {
            set(&mut nav, insert.entity, values.get(insert.entity).ok().cloned());
        },
    )
    .add_observer(move |remove: On<Remove<C>>, mut nav: ResMut<Nav>| {
        set(&mut nav, remove.entity, None)
    });
}
