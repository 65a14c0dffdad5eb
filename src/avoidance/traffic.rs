//! What the walkers of one tick know of each other.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use super::settings::Avoidance;
use crate::{
    board::Nav,
    model::{Side, Speed},
    nav::{
        pibt::{LookAhead, Oncoming},
        queries::Route,
    },
    orders::{AwaitingTurn, Order, Paused},
};

/// How many more units than usual a board's chains may ask in one tick, to break a jam. A chain
/// recurses, so this also bounds the stack.
const SPARE_LINKS: usize = 96;

#[derive(Resource, Default)]
pub struct Traffic {
    boards: EntityHashMap<BoardTraffic>,
    pub oncoming: Oncoming,
}

#[derive(Clone, Copy)]
pub struct BoardTraffic {
    pub settings: Avoidance,
    pub look_ahead: LookAhead,
    pub spare_links: usize,
}

impl BoardTraffic {
    fn new(settings: Avoidance, walkers: usize) -> Self {
        let look_ahead = LookAhead::among(walkers, settings.dense_crowd as usize);
        Self { settings, look_ahead, spare_links: SPARE_LINKS }
    }
}

impl Traffic {
    pub fn on(&self, board: Entity) -> BoardTraffic {
        self.boards.get(&board).copied().unwrap_or_else(|| BoardTraffic::new(default(), 0))
    }

    pub fn spend_links(&mut self, board: Entity, links: usize) {
        if let Some(board) = self.boards.get_mut(&board) {
            board.spare_links = board.spare_links.saturating_sub(links);
        }
    }

    /// Keeps a unit's signals true across a change of its route.
    pub fn resignal(world: &mut World, unit: Entity, change: impl FnOnce(&mut World)) {
        world.resource_scope(|world, mut this: Mut<Self>| {
            if let Some(route) = world.get::<Route>(unit) {
                let look_ahead = this.on(route.start().board).look_ahead;
                this.oncoming.withdraw(unit, route, look_ahead);
            }
            change(world);
            if let Some(route) = world.get::<Route>(unit) {
                this.signal((unit, route, world.get(unit), world.get(unit)));
            }
        });
    }

    fn signal(&mut self, (unit, route, side, speed): Signaller) {
        let (look_ahead, speed) = (self.on(route.start().board).look_ahead, speed.copied());
        self.oncoming.signal((unit, side.copied()), route, speed.unwrap_or_default(), look_ahead);
    }
}

type Signaller<'a> = (Entity, &'a Route, Option<&'a Side>, Option<&'a Speed>);

pub fn gather_traffic(
    walkers: Query<Signaller, (With<Order>, Without<Paused>, Without<AwaitingTurn>)>,
    settings: Query<&Avoidance>,
    nav: Res<Nav>,
    mut traffic: ResMut<Traffic>,
) {
    traffic.oncoming.clear();
    traffic.boards.clear();
    traffic.boards.extend(nav.boards().map(|(board, it)| {
        (board, BoardTraffic::new(settings.get(board).copied().unwrap_or_default(), it.walkers))
    }));
    if traffic.boards.values().any(|board| board.look_ahead.signalled() > 0) {
        walkers.iter().for_each(|walker| traffic.signal(walker));
    }
}
