//! Keeps each board's [`NavGrid`] true to its tiles.

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
        message::MessageUpdateSystems,
        schedule::InternedScheduleLabel,
        system::SystemParam,
    },
    prelude::*,
    time::TimeSystems,
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    changes::{Audience, Changes},
    diagonals::Diagonals,
    fog::edit_empty_cell,
    index::{TableMemory, update_indexes},
    layers::{LayerOf, LayerOffset, Layers},
    marker::Board,
    nav::Nav,
    settings::{EmptyCells, TerrainByTexture, Wrap},
    source::{Map, MapItem, Source},
};
use crate::{
    model::{Blend, Height, KnownTo, Penalty, Place, Road, Terrain},
    nav::{
        grid::{CellData, LayerTiles, NavBoard, NavGrid},
        search::Cell,
    },
    schedule::{MovementSystems, is_paused},
};

type Position = (TilePos, TilemapId);
type Contents = (Terrain, TileTextureIndex, Blend, Road, Penalty, Height, KnownTo);
type Reshaped = (With<Board>, Or<(Changed<TilemapSize>, Changed<TilemapType>)>, Allow<Disabled>);
type StorageChanged = (Or<(With<Board>, With<LayerOf>)>, Changed<TileStorage>, Allow<Disabled>);
type BoardSettings = (Board, TilemapSize, TilemapType, Diagonals, Wrap, EmptyCells);
type LayerSettings = (LayerOf, LayerOffset, Blend, TerrainByTexture);

pub fn plugin(app: &mut App, schedule: InternedScheduleLabel) {
    let scans = || {
        (
            scan_maps.run_if(any_match_filter::<Reshaped>),
            scan_positions.run_if(any_match_filter::<StorageChanged>),
            scan_textures.run_if(any_match_filter::<(With<TerrainByTexture>, Allow<Disabled>)>),
        )
            .chain()
            .in_set(MovementSystems::Sync)
    };
    // A paused game has no ticks, but it still edits and previews.
    let each_frame =
        (scans().run_if(is_paused), update_indexes).chain().in_set(MovementSystems::Sync);
    app.add_observer(|tile: On<Insert<(Position, Contents)>>, mut sync: Sync| {
        sync.place(tile.entity)
    })
    .add_observer(remove_tile)
    .add_observer(remove_from_tile)
    .add_observer(rebuild_on::<Insert<BoardSettings>>)
    .add_observer(rebuild_on::<Remove<BoardSettings>>)
    .add_observer(restack_on::<Insert<LayerSettings>>)
    .add_observer(restack_on::<Discard<LayerSettings>>)
    .add_observer(restack_on::<Insert<Layers>>)
    .add_systems(schedule, scans())
    .init_resource::<TableMemory>()
    .add_systems(First, each_frame.after(TimeSystems).after(MessageUpdateSystems));
}

/// Does now what the next tick would, so that the grids have every edit.
#[cfg(feature = "serialize")]
pub fn scan_now(world: &mut World) {
    _ = world.run_system_cached(scan_maps);
    _ = world.run_system_cached(scan_positions);
    _ = world.run_system_cached(scan_textures);
}

#[derive(SystemParam)]
struct Sync<'w, 's> {
    source: Source<'w, 's>,
    maps: Query<'w, 's, Map, Allow<Disabled>>,
    nav: ResMut<'w, Nav>,
    changes: ResMut<'w, Changes>,
    commands: Commands<'w, 's>,
}

/// Where a tile belongs, and whether the grid has it there.
struct Slot {
    tile: Entity,
    board: Entity,
    layer: usize,
    cell: Cell,
    is_known: bool,
}

impl Sync<'_, '_> {
    /// The boards that a map's tiles lie on: itself, and the one that it is a layer of.
    fn boards_of(&self, map: Entity) -> impl Iterator<Item = Entity> + use<> {
        let below = self.source.layers.get(map).ok().and_then(|layer| Some(layer.of?.0));
        let boards = [Some(map), below].map(|it| it.filter(|&it| self.nav.board(it).is_some()));
        boards.into_iter().flatten()
    }

    fn slot(&self, tile: Entity, board: Entity) -> Option<Slot> {
        let grid = self.nav.grid(board)?;
        let it = self.source.tiles.get(tile).ok()?;
        let layer = grid.layers.iter().position(|layer| layer.map == it.map.0)?;
        let cell = it.cell(grid, grid.layers[layer].offset)?;
        Some(Slot { tile, board, layer, cell, is_known: grid.layers[layer].has(cell, tile) })
    }

    fn for_each_slot(&mut self, tile: Entity, mut visit: impl FnMut(&mut Self, Slot)) {
        let Ok(map) = self.source.tiles.get(tile).map(|tile| tile.map.0) else { return };
        for board in self.boards_of(map) {
            if let Some(slot) = self.slot(tile, board) {
                visit(self, slot);
            }
        }
    }

    /// Changes which tiles a cell has, then reads it afresh.
    fn edit(&mut self, slot: &Slot, change: impl FnOnce(&mut LayerTiles)) {
        if let Ok(map) = self.maps.get(slot.board)
            && let Some(grid) = self.nav.edit().board_mut(slot.board).and_then(NavBoard::grid_mut)
            && let Ok(tile) = self.source.tiles.get(slot.tile)
        {
            change(&mut grid.layers[slot.layer]);
            self.source.note(&tile, &mut grid.layers[slot.layer]);
            if let Some(data) = reread(&self.source, (&map, grid), slot.cell, &mut self.commands) {
                grid.set_data(slot.cell, &data);
                self.changes.revise_cell(&self.nav, slot.board, slot.cell);
            }
        }
    }

    fn place(&mut self, tile: Entity) {
        self.for_each_slot(tile, |sync, slot| {
            sync.edit(&slot, |layer| {
                if !slot.is_known {
                    layer.add(slot.cell, tile);
                }
            });
        });
    }

    fn rebuild(&mut self, board: Entity) {
        if let Ok(map) = self.maps.get(board) {
            let grid = self.source.grid(&map, self.nav.grid(board));
            self.nav.edit().set_grid(board, grid);
            self.changes.revise(&self.nav, board, Audience::All);
        }
    }

    /// Follows a change to one of a board's tilemaps, and leaves the others as they are.
    fn restack(&mut self, board: Entity, edited: Entity) {
        if let Ok(map) = self.maps.get(board)
            && let Some(grid) = self.nav.edit().board_mut(board).and_then(NavBoard::grid_mut)
        {
            for cell in self.source.restack(grid, &map, edited) {
                if let Some(data) = reread(&self.source, (&map, grid), cell, &mut self.commands) {
                    grid.drop_cost_grids();
                    grid.set_data(cell, &data);
                }
            }
            // A game's own rule can read the tiles too.
            self.changes.revise(&self.nav, board, Audience::All);
        }
    }

    /// For tiles that were moved in place, each with its map. Only a fresh look can tell where from.
    fn rebuild_around(&mut self, moved: &EntityHashMap<Entity>) {
        let now: EntityHashSet = moved.values().flat_map(|&map| self.boards_of(map)).collect();
        let had_one = |grid: &NavGrid| {
            grid.layers.iter().flat_map(LayerTiles::entities).any(|it| moved.contains_key(&it))
        };
        let boards = self
            .nav
            .boards()
            .filter(|(board, it)| now.contains(board) || it.grid().is_ok_and(had_one));
        boards.map(|it| it.0).collect::<Vec<_>>().into_iter().for_each(|board| self.rebuild(board));
    }
}

/// What a cell has become, if it has changed.
fn reread(
    source: &Source,
    (map, grid): (&MapItem, &NavGrid),
    cell: Cell,
    commands: &mut Commands,
) -> Option<CellData> {
    let (old, new) = (grid.data(cell), source.data(grid, cell).unwrap_or_else(|| map.empty_data()));
    if map.has_fog && new.is_empty && !old.is_empty {
        // Whoever knew the tile sees it go, as they would any other edit.
        let (place, known) =
            (Place::new(map.entity, grid.topology.tile(cell).into()), old.known_to);
        commands.queue(move |world: &mut World| _ = edit_empty_cell(world, place, |_| known));
    }
    (new != *old).then_some(new)
}

fn remove_tile(tile: On<Discard<Position>>, mut sync: Sync) {
    sync.for_each_slot(tile.entity, |sync, slot| {
        if slot.is_known {
            sync.edit(&slot, |layer| layer.remove(slot.cell, slot.tile));
        } else {
            let rebuild = |In(moved), mut sync: Sync| sync.rebuild_around(&moved);
            sync.commands.run_system_cached_with(
                rebuild,
                EntityHashMap::from_iter([(slot.tile, slot.board)]),
            );
        }
    });
}

/// The component is still there, so the cell is read again once it has gone.
fn remove_from_tile(tile: On<Remove<Contents>>, mut sync: Sync) {
    sync.for_each_slot(tile.entity, |sync, slot| {
        if slot.is_known {
            let place = |In(tile), mut sync: Sync| sync.place(tile);
            sync.commands.run_system_cached_with(place, slot.tile);
        }
    });
}

fn rebuild_on<E: EventPattern<Event: EntityEvent>>(change: On<E>, mut sync: Sync) {
    if sync.nav.board(change.event_target()).is_some() {
        sync.commands.run_system_cached_with(rebuild, change.event_target());
    }
}

fn rebuild(In(board): In<Entity>, mut sync: Sync) {
    sync.rebuild(board);
}

fn restack_on<E: EventPattern<Event: EntityEvent>>(change: On<E>, mut sync: Sync) {
    for board in sync.boards_of(change.event_target()) {
        sync.commands.run_system_cached_with(restack, (board, change.event_target()));
    }
}

fn restack(In((board, edited)): In<(Entity, Entity)>, mut sync: Sync) {
    sync.restack(board, edited);
}

fn scan_maps(edited: Query<Entity, Reshaped>, mut sync: Sync) {
    for board in &edited {
        let outdated = |(map, it): (MapItem, &NavBoard)| {
            map.topology().as_ref().map_err(|&error| error) != it.grid().map(|grid| &*grid.topology)
        };
        if sync.maps.get(board).ok().zip(sync.nav.board(board)).is_some_and(outdated) {
            sync.rebuild(board);
        }
    }
}

fn scan_positions(
    edited: Query<
        (Entity, Ref<TilePos>, &TilemapId),
        (Or<(Changed<TilePos>, Changed<TilemapId>)>, Allow<Disabled>),
    >,
    mut sync: Sync,
) {
    let has_moved = |&(tile, ref position, map): &(_, Ref<TilePos>, &TilemapId)| {
        sync.boards_of(map.0).any(|board| match sync.slot(tile, board) {
            Some(slot) => !slot.is_known,
            None => position.last_changed() != position.added(),
        })
    };
    let moved: EntityHashMap<_> =
        edited.iter().filter(has_moved).map(|it| (it.0, it.2.0)).collect();
    if !moved.is_empty() {
        sync.rebuild_around(&moved);
    }
}

fn scan_textures(
    edited: Query<Entity, (Changed<TileTextureIndex>, Allow<Disabled>)>,
    mut sync: Sync,
) {
    for tile in &edited {
        sync.for_each_slot(tile, |sync, slot| sync.edit(&slot, |_| {}));
    }
}
