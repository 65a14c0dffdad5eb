//! Keeps each board's [`Mirror`] true to its tiles.

use bevy::{
    ecs::{message::MessageUpdateSystems, schedule::InternedScheduleLabel, system::SystemParam},
    prelude::*,
    time::TimeSystems,
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    Mirror,
    source::{Map, MapItem, Source, locate},
    tables::tend_tables,
    tiles::LayerTiles,
};
use crate::{MovementSystems, board::*, search::Cell};

type Position = (TilePos, TilemapId);
type Contents = (Terrain, TileTextureIndex, Blend, Road, Penalty, Height, KnownTo);
type Reshaped = Or<(Changed<TilemapSize>, Changed<TilemapType>)>;
type BoardSettings = (Board, Layers, TilemapSize, TilemapType, Diagonals, Wrap, EmptyCells);
type LayerSettings = (LayerOf, LayerOffset, Blend, TerrainByTexture);

pub fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    let scans = || {
        (
            scan_maps.run_if(any_match_filter::<(With<Board>, Reshaped)>),
            scan_positions.run_if(
                any_match_filter::<(Or<(With<Board>, With<LayerOf>)>, Changed<TileStorage>)>,
            ),
            scan_textures.run_if(any_with_component::<TerrainByTexture>),
        )
            .chain()
            .in_set(MovementSystems::Sync)
    };
    // A paused game has no ticks, but it still edits and previews.
    let each_frame =
        (scans().run_if(crate::is_paused), tend_tables).chain().in_set(MovementSystems::Sync);
    app.add_observer(|tile: On<Insert, (Position, Contents)>, mut sync: Sync| {
        sync.place(tile.entity)
    })
    .add_observer(lift_tile)
    .add_observer(strip_tile)
    .add_observer(rebuild_on::<Insert, (BoardSettings, LayerSettings)>)
    .add_observer(rebuild_on::<Remove, (BoardSettings, LayerSettings)>)
    .add_observer(rebuild_on::<Discard, LayerOf>)
    .add_systems(schedule, scans())
    .init_resource::<TableMemory>()
    .add_systems(First, each_frame.after(TimeSystems).after(MessageUpdateSystems));
}

/// Does now what the next tick would, so that the mirrors have every edit.
#[cfg(feature = "serialize")]
pub fn scan_now(world: &mut World) {
    _ = world.run_system_cached(scan_maps);
    _ = world.run_system_cached(scan_positions);
    _ = world.run_system_cached(scan_textures);
}

/// A board's mirror has been made anew, with no units on it.
#[derive(Event)]
pub struct Rebuilt(pub Entity);

#[derive(SystemParam)]
struct Sync<'w, 's> {
    source: Source<'w, 's>,
    boards: Query<'w, 's, (Map, &'static mut Mirror)>,
    changes: ResMut<'w, Changes>,
    commands: Commands<'w, 's>,
}

/// Where a tile belongs, and whether the mirror has it there.
struct Slot {
    board: Entity,
    layer: usize,
    cell: Cell,
    mirrored: bool,
}

impl Sync<'_, '_> {
    fn board_of(&self, map: Entity) -> Option<Entity> {
        let board = self.source.layers.get(map).ok()?.of.map_or(map, |of| of.0);
        self.boards.contains(board).then_some(board)
    }

    fn slot(&self, tile: Entity) -> Option<Slot> {
        let tile = self.source.tiles.get(tile).ok()?;
        let board = self.board_of(tile.map.0)?;
        let grid = self.boards.get(board).ok()?.1.grid().ok()?;
        let (layer, cell) = locate(grid, &tile)?;
        Some(Slot { board, layer, cell, mirrored: grid.layers[layer].has(cell, tile.entity) })
    }

    /// Changes which tiles a cell has, then reads it afresh.
    fn edit(&mut self, slot: &Slot, change: impl FnOnce(&mut LayerTiles)) {
        if let Ok((map, mut mirror)) = self.boards.get_mut(slot.board)
            && let Ok(grid) = &mut **mirror
        {
            change(&mut grid.layers[slot.layer]);
            let spot = self.source.spot(grid, slot.cell).unwrap_or_else(|| map.empty_spot());
            if grid.set_spot(slot.cell, &spot) {
                self.changes.revise();
            }
        }
    }

    fn place(&mut self, tile: Entity) {
        if let Some(slot) = self.slot(tile) {
            self.edit(&slot, |layer| {
                if !slot.mirrored {
                    layer.add(slot.cell, tile);
                }
            });
        }
    }

    fn rebuild(&mut self, board: Entity) {
        if let Ok((map, mut mirror)) = self.boards.get_mut(board) {
            **mirror = self.source.grid(&map);
            self.commands.trigger(Rebuilt(board));
        }
        self.changes.revise();
    }

    fn rebuild_all(&mut self) {
        let boards: Vec<_> = self.boards.iter().map(|(map, _)| map.entity).collect();
        boards.into_iter().for_each(|board| self.rebuild(board));
    }
}

fn lift_tile(tile: On<Discard, Position>, mut sync: Sync) {
    match sync.slot(tile.entity) {
        Some(slot) if slot.mirrored => {
            sync.edit(&slot, |layer| layer.remove(slot.cell, tile.entity))
        }
        // It was moved in place, and only a fresh look can tell where from.
        Some(_) => sync.commands.run_system_cached(|mut sync: Sync| sync.rebuild_all()),
        None => {}
    }
}

/// The component is still there, so the cell is read again once it has gone.
fn strip_tile(tile: On<Remove, Contents>, mut sync: Sync) {
    if sync.slot(tile.entity).is_some_and(|slot| slot.mirrored) {
        sync.commands
            .run_system_cached_with(|In(tile), mut sync: Sync| sync.place(tile), tile.entity);
    }
}

fn rebuild_on<E: EntityEvent, B: Bundle>(change: On<E, B>, mut sync: Sync) {
    if let Some(board) = sync.board_of(change.event_target()) {
        sync.commands.run_system_cached_with(rebuild, board);
    }
}

fn rebuild(In(board): In<Entity>, mut sync: Sync) {
    sync.rebuild(board);
}

fn scan_maps(edited: Query<Entity, (With<Board>, Reshaped)>, mut sync: Sync) {
    for board in &edited {
        let outdated = |(map, mirror): (MapItem, &Mirror)| {
            map.topology().as_ref().map_err(|&error| error)
                != mirror.grid().map(|grid| &*grid.topology)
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
        None => sync.board_of(map.0).is_some() && position.last_changed() != position.added(),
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
