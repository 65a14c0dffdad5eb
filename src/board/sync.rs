//! Keeps each board's [`Mirror`] true to its tiles.

use bevy::{
    ecs::{
        message::MessageUpdateSystems, query::QueryData, schedule::InternedScheduleLabel,
        system::SystemParam,
    },
    prelude::*,
    time::TimeSystems,
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    Board, BoardError, Diagonals, EmptyCells, Mirror, Terrain, TerrainByTexture, geometry::shape,
};
use crate::{
    MovementSystems,
    search::{Cell, Topology},
};

type Position = (TilePos, TilemapId);
type Looks = (Terrain, TileTextureIndex);
type Settings = (Board, TilemapSize, TilemapType, Diagonals, EmptyCells, TerrainByTexture);

pub fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    let scans = || {
        (
            scan_maps,
            scan_positions.run_if(any_match_filter::<(With<Mirror>, Changed<TileStorage>)>),
            scan_textures.run_if(any_with_component::<TerrainByTexture>),
        )
            .chain()
            .in_set(MovementSystems::Sync)
    };
    app.add_observer(|tile: On<Insert, (Position, Looks)>, mut sync: Sync| sync.place(tile.entity))
        .add_observer(lift_tile)
        .add_observer(restyle_tile)
        .add_observer(rebuild_on::<Insert>)
        .add_observer(rebuild_on::<Remove>)
        .add_systems(schedule, scans())
        // A paused game has no ticks, but it still edits and previews.
        .add_systems(
            First,
            scans().run_if(crate::is_paused).after(TimeSystems).after(MessageUpdateSystems),
        );
}

#[derive(QueryData)]
struct Tile {
    entity: Entity,
    position: &'static TilePos,
    map: &'static TilemapId,
    terrain: Option<&'static Terrain>,
    texture: Option<&'static TileTextureIndex>,
}

#[derive(QueryData)]
struct Map {
    size: Option<&'static TilemapSize>,
    kind: Option<&'static TilemapType>,
    storage: Option<&'static TileStorage>,
    diagonals: Has<Diagonals>,
    empty: Option<&'static EmptyCells>,
    textures: Option<&'static TerrainByTexture>,
}

impl MapItem<'_, '_> {
    fn topology(&self) -> Result<Topology, BoardError> {
        let size = BoardError::check(self.size.copied().ok_or(BoardError::NoSize)?.into())?;
        let shape = shape(self.kind.copied().unwrap_or_default());
        Ok(Topology::new(shape, size, self.diagonals))
    }

    fn terrain(&self, tile: Option<TileItem>) -> Terrain {
        let Some(tile) = tile else {
            return self.empty.map_or(Terrain::IMPASSABLE, |empty| empty.0);
        };
        let by_texture = || self.textures?.get(tile.texture?.0);
        tile.terrain.copied().or_else(by_texture).unwrap_or_default()
    }
}

#[derive(SystemParam)]
struct Sync<'w, 's> {
    tiles: Query<'w, 's, Tile>,
    boards: Query<'w, 's, (Entity, Map, &'static mut Mirror)>,
}

/// Where a tile belongs, and whether the mirror has it there.
struct Slot {
    board: Entity,
    cell: Cell,
    mirrored: bool,
}

impl Sync<'_, '_> {
    fn slot(&self, tile: Entity) -> Option<Slot> {
        let tile = self.tiles.get(tile).ok()?;
        let (board, _, mirror) = self.boards.get(tile.map.0).ok()?;
        let cell = mirror.cell(*tile.position)?;
        let mirrored = mirror.has_tile(cell, tile.entity);
        Some(Slot { board, cell, mirrored })
    }

    /// Changes which tiles a cell has, then reads its terrain afresh.
    fn edit(&mut self, slot: &Slot, change: impl FnOnce(&mut Mirror)) {
        if let Ok((_, map, mut mirror)) = self.boards.get_mut(slot.board) {
            change(&mut mirror);
            let tile = mirror.tile(slot.cell).and_then(|tile| self.tiles.get(tile).ok());
            mirror.set_terrain(slot.cell, map.terrain(tile));
        }
    }

    fn place(&mut self, tile: Entity) {
        if let Some(slot) = self.slot(tile) {
            self.edit(&slot, |mirror| {
                if !slot.mirrored {
                    mirror.add_tile(slot.cell, tile);
                }
            });
        }
    }

    fn rebuild(&mut self, board: Entity) {
        let Ok((_, map, mut mirror)) = self.boards.get_mut(board) else {
            return;
        };
        mirror.reset(map.topology(), map.terrain(None));
        for tile in self.tiles.iter().filter(|tile| tile.map.0 == board) {
            let Some(cell) = mirror.cell(*tile.position) else {
                continue;
            };
            // Of two tiles in one cell, the one in the map's storage is the game's choice.
            let stored = |top: &Entity| {
                map.storage.and_then(|storage| stored_at(storage, tile.position)) == Some(*top)
            };
            let keeper = mirror.tile(cell).filter(stored);
            mirror.add_tile(cell, tile.entity);
            match keeper {
                Some(keeper) => {
                    mirror.remove_tile(cell, keeper);
                    mirror.add_tile(cell, keeper);
                }
                None => mirror.set_terrain(cell, map.terrain(Some(tile))),
            }
        }
    }

    fn rebuild_all(&mut self) {
        let boards: Vec<_> = self.boards.iter().map(|(board, ..)| board).collect();
        boards.into_iter().for_each(|board| self.rebuild(board));
    }
}

/// Unlike `TileStorage::checked_get`, this survives a game's edit to the storage's `size`.
fn stored_at(storage: &TileStorage, tile: &TilePos) -> Option<Entity> {
    let index = u64::from(tile.y) * u64::from(storage.size.x) + u64::from(tile.x);
    *storage.iter().nth(index.try_into().ok()?)?
}

fn lift_tile(tile: On<Discard, Position>, mut sync: Sync, mut commands: Commands) {
    match sync.slot(tile.entity) {
        Some(slot) if slot.mirrored => {
            sync.edit(&slot, |mirror| mirror.remove_tile(slot.cell, tile.entity))
        }
        // It was moved in place, and only a fresh look can tell where from.
        Some(_) => commands.run_system_cached(|mut sync: Sync| sync.rebuild_all()),
        None => {}
    }
}

/// The component is still there, so the cell is read again once it has gone.
fn restyle_tile(tile: On<Remove, Looks>, sync: Sync, mut commands: Commands) {
    if sync.slot(tile.entity).is_some_and(|slot| slot.mirrored) {
        commands.run_system_cached_with(|In(tile), mut sync: Sync| sync.place(tile), tile.entity);
    }
}

fn rebuild_on<E: EntityEvent>(
    change: On<E, Settings>,
    boards: Query<(), With<Mirror>>,
    mut commands: Commands,
) {
    let board = change.event_target();
    if boards.contains(board) {
        commands.run_system_cached_with(|In(board), mut sync: Sync| sync.rebuild(board), board);
    }
}

fn scan_maps(
    edited: Query<Entity, (With<Board>, Or<(Changed<TilemapSize>, Changed<TilemapType>)>)>,
    mut sync: Sync,
) {
    for board in &edited {
        let outdated = |(_, map, mirror): (_, MapItem, &Mirror)| {
            map.topology().as_ref().map_err(|&error| error)
                != mirror.grid().map(|grid| grid.topology())
        };
        if sync.boards.get(board).is_ok_and(outdated) {
            sync.rebuild(board);
        }
    }
}

fn scan_positions(
    edited: Query<(Entity, Ref<TilePos>, &TilemapId), Or<(Changed<TilePos>, Changed<TilemapId>)>>,
    mut sync: Sync,
) {
    let moved = |(tile, position, map): (_, Ref<TilePos>, &TilemapId)| match sync.slot(tile) {
        Some(slot) => !slot.mirrored,
        None => sync.boards.contains(map.0) && position.last_changed() != position.added(),
    };
    if edited.iter().any(moved) {
        sync.rebuild_all();
    }
}

fn scan_textures(edited: Query<Entity, Changed<TileTextureIndex>>, mut sync: Sync) {
    for tile in &edited {
        if let Some(slot) = sync.slot(tile) {
            sync.edit(&slot, |_| {});
        }
    }
}
