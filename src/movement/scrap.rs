//! Routes that orders have replaced. Freeing ten thousand at once would take a fifth of a frame.

use bevy::prelude::*;

use crate::pathfinder::Route;

const FREED_IN_A_TICK: usize = 500;

#[derive(Resource, Default)]
pub struct Scrap(Vec<Route>);

pub fn scrap_route(world: &mut World, unit: Entity) {
    /// Ticks can be paused while orders go on, and this bounds what is kept meanwhile.
    const MOST: usize = 20_000;
    let route = world.get_entity_mut(unit).ok().and_then(|mut unit| unit.take::<Route>());
    let scrap = &mut world.resource_mut::<Scrap>().0;
    scrap.extend(route.filter(|_| scrap.len() < MOST));
}

pub fn has_scrap(scrap: Res<Scrap>) -> bool {
    !scrap.0.is_empty()
}

pub fn free_scrap(mut scrap: ResMut<Scrap>) {
    let kept = scrap.0.len().saturating_sub(FREED_IN_A_TICK);
    scrap.0.truncate(kept);
}
