//! Tells a walker that its route may be out of date.

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet, MapEntities},
        entity_disabling::Disabled,
        system::SystemParam,
        world::DeferredWorld,
    },
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{layers::LayerOf, nav::Nav};
use crate::nav::{grid::NavBoard, search::Cell, world::NavWorld};

/// Each board's revisions. Boards that portals link are revised together, and no others.
#[derive(Resource, Default, Reflect)]
#[component(map_entities)]
#[reflect(Resource)]
#[type_path = "bevy_tactical_movement"]
pub struct Changes {
    latest: Revision,
    /// By [`Audience`].
    boards: EntityHashMap<[Revision; 2]>,
    /// After a load, every step under way is looked at anyway.
    #[reflect(ignore, clone)]
    affected: Affected,
}

/// The units whose steps under way may have been closed since the last tick.
#[derive(Clone, Default)]
pub struct Affected {
    is_everyone: bool,
    units: EntityHashSet,
}

impl Affected {
    #[inline]
    pub fn contains(&self, unit: Entity) -> bool {
        self.is_everyone || !self.units.is_empty() && self.units.contains(&unit)
    }
}

/// Moves on with each edit that can close a step or change its price, which a walk's own progress
/// does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[type_path = "bevy_tactical_movement"]
pub struct Revision(u64);

/// The walkers that have to look at their routes again after an edit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    All,
    /// A change to a unit that is not walking can move the end of another's turn, but a walker with no
    /// turns finds out soon enough by meeting it.
    WithPoints,
}

impl MapEntities for Changes {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        self.boards = self.boards.drain().map(|(it, at)| (mapper.get_mapped(it), at)).collect();
    }
}

impl Changes {
    pub fn revise(&mut self, nav: &NavWorld, board: Entity, audience: Audience) {
        if nav.board(board).is_some() {
            self.revise_all(nav.linked(board, |_| true), audience);
        }
    }

    fn revise_all(&mut self, boards: impl IntoIterator<Item = Entity>, audience: Audience) {
        self.latest.0 = self.latest.0.wrapping_add(1);
        self.affected.is_everyone |= audience == Audience::All;
        for board in boards {
            self.boards.entry(board).or_default()[audience as usize..].fill(self.latest);
        }
    }

    pub fn forget(&mut self, board: Entity) {
        self.boards.remove(&board);
    }

    /// For an edit of one tile. That can close only the steps of units that hold it or a tile beside it.
    pub fn revise_cell(&mut self, nav: &NavWorld, board: Entity, cell: Cell) {
        let Some(NavBoard { grid: Ok(grid), occupancy, .. }) = nav.board(board) else { return };
        let mut affected = self.take_affected();
        let around =
            grid.topology.around(cell).iter().map(|link| grid.topology.wrap(link.hop(cell).to));
        affected
            .units
            .extend(around.chain([cell]).flat_map(|it| occupancy.holders(it)).map(|it| it.unit));
        self.revise(nav, board, Audience::All);
        self.affected = affected;
    }

    pub fn take_affected(&mut self) -> Affected {
        std::mem::take(&mut self.affected)
    }

    pub fn revision(&self, board: Entity, audience: Audience) -> Revision {
        self.boards.get(&board).map_or_default(|revisions| revisions[audience as usize])
    }

    /// Revises a board whenever one of these is inserted on it, its tiles or its units, or removed.
    pub fn watch<B: Bundle>(app: &mut App) {
        app.add_observer(|insert: On<Insert<B>>, mut it: Reviser| it.revise(insert.entity))
            .add_observer(|remove: On<Remove<B>>, mut it: Reviser| it.revise(remove.entity));
    }
}

/// Revises a board from a hook, which cannot borrow two resources at once.
pub fn revise_linked(world: &mut DeferredWorld, board: Entity) {
    let linked = world.get_resource::<Nav>().map(|nav| nav.linked(board, |_| true));
    if let Some((linked, mut changes)) = linked.zip(world.get_resource_mut::<Changes>()) {
        changes.revise_all(linked, Audience::All);
    }
}

#[derive(SystemParam)]
struct Reviser<'w, 's> {
    changes: ResMut<'w, Changes>,
    nav: Res<'w, Nav>,
    tiles: Query<'w, 's, &'static TilemapId, Allow<Disabled>>,
    layers: Query<'w, 's, &'static LayerOf, Allow<Disabled>>,
}

impl Reviser<'_, '_> {
    fn revise(&mut self, entity: Entity) {
        let map = self.tiles.get(entity).map_or(entity, |map| map.0);
        let below = self.layers.get(map).ok().map(|of| of.0);
        let under_unit = self.nav.unit(entity).and_then(|unit| unit.body.board);
        for board in [Some(map), below, under_unit].into_iter().flatten() {
            self.changes.revise(&self.nav, board, Audience::All);
        }
    }
}
