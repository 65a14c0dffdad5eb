//! Finds the next tick's routes between frames, on a snapshot.
//!
//! They are used only if nothing has changed since, and a tick never waits for them. So an order gets
//! the same route in the same tick on every machine.

use std::sync::Arc;

use bevy::{
    ecs::entity::EntityHashMap,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, TaskPool, futures::now_or_never},
};

use super::{
    budget::due_orders,
    request::{Approach, Plan, Request},
};
use crate::{
    board::{Nav, navigator},
    model::Alliances,
    orders::MoveOutcome,
    pathfinder::Snapshot,
};

#[derive(Resource, Default)]
pub struct Background {
    /// The last tick left orders unplanned, and no search for them has begun.
    pub has_backlog: bool,
    /// What the snapshot was of.
    taken_at: (u64, Alliances),
    tasks: EntityHashMap<(Arc<Request>, Task<Result<Plan, MoveOutcome>>)>,
}

impl Background {
    /// Takes what has been found, and cancels the rest.
    pub fn collect(world: &mut World, due: &[Request]) -> Vec<Option<Result<Plan, MoveOutcome>>> {
        let Self { taken_at, mut tasks, .. } = std::mem::take(&mut *world.resource_mut::<Self>());
        if taken_at.0 != world.resource::<Nav>().version()
            || taken_at.1 != *navigator(world).alliances
        {
            tasks.clear();
        }
        let found = |request: &Request| {
            now_or_never(tasks.remove(&request.unit).filter(|it| *it.0 == *request)?.1)
        };
        due.iter().map(found).collect()
    }
}

pub fn plan_ahead(world: &mut World) {
    world.resource_mut::<Background>().has_backlog = false;
    if !bevy::tasks::cfg::multi_threaded!() {
        return;
    }
    let (mut due, _) = world.run_system_cached(due_orders).unwrap_or_default();
    let (nav, alliances) = (world.resource::<Nav>(), navigator(world).alliances);
    let (snapshot, taken_at) =
        (Arc::new(Snapshot::new(nav, alliances)), (nav.version(), alliances.clone()));
    let lacks_field = |approach: &Approach| approach.sharers.is_some() && approach.field.is_none();
    due.retain(|it| !it.routing.is_swap() && !it.approach.as_ref().is_some_and(lacks_field));
    let tasks = due.into_iter().map(Arc::new).map(|request| {
        let (snapshot, own) = (snapshot.clone(), request.clone());
        let search = async move { snapshot.search(|nav, searcher| own.plan(nav, searcher)) };
        (request.unit, (request, AsyncComputeTaskPool::get_or_init(TaskPool::new).spawn(search)))
    });
    *world.resource_mut() = Background { has_backlog: false, taken_at, tasks: tasks.collect() };
}
