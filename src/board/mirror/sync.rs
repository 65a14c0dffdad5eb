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

use super::{Grid, Mirror, Spot, tables::tend_tables, tiles::LayerTiles};
use crate::{
    MovementSystems,
    board::{geometry::shape, *},
    search::{Cell, Cost, Topology},
};

type Position = (TilePos, TilemapId);
type Contents = (Terrain, TileTextureIndex, Blend, Road, Penalty, Height, KnownTo);
type Reshaped = Or<(Changed<TilemapSize>, Changed<TilemapType>)>;
type BoardSettings = (Board, TilemapSize, TilemapType, Diagonals, Wrap, EmptyCells);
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

/// A board's mirror has been made anew, with no units on it.
#[derive(Event)]
pub struct Rebuilt(pub Entity);

#[derive(QueryData)]
struct Tile {
    entity: Entity,
    position: &'static TilePos,
    map: &'static TilemapId,
    terrain: Option<&'static Terrain>,
    texture: Option<&'static TileTextureIndex>,
    blend: Option<&'static Blend>,
    road: Option<&'static Road>,
    penalty: Option<&'static Penalty>,
    height: Option<&'static Height>,
    known_to: Option<&'static KnownTo>,
}

#[derive(QueryData)]
struct Layer {
    of: Option<&'static LayerOf>,
    offset: Option<&'static LayerOffset>,
    blend: Option<&'static Blend>,
    textures: Option<&'static TerrainByTexture>,
    storage: Option<&'static TileStorage>,
}

#[derive(QueryData)]
struct Map {
    entity: Entity,
    size: Option<&'static TilemapSize>,
    kind: Option<&'static TilemapType>,
    diagonals: Option<&'static Diagonals>,
    wrap: Option<&'static Wrap>,
    empty: Option<&'static EmptyCells>,
    layers: Option<&'static Layers>,
}

impl MapItem<'_, '_> {
    fn topology(&self) -> Result<Topology, BoardError> {
        let size = BoardError::check(self.size.copied().ok_or(BoardError::NoSize)?.into())?;
        let shape = shape(self.kind.copied().unwrap_or_default());
        let wraps = self.wrap.map_or(BVec2::FALSE, |&wrap| bvec2(wrap != Wrap::Y, wrap != Wrap::X));
        if (wraps & !shape.can_wrap(size)).any() {
            return Err(BoardError::CannotWrap);
        }
        Ok(Topology::new(shape, size, self.diagonals.is_some(), wraps))
    }

    fn empty_spot(&self) -> Spot {
        Spot::empty(self.empty.map(|empty| empty.0))
    }
}

/// Reads tiles.
#[derive(SystemParam)]
struct Source<'w, 's> {
    tiles: Query<'w, 's, Tile>,
    layers: Query<'w, 's, Layer>,
}

impl Source<'_, '_> {
    fn spot(&self, grid: &Grid, cell: Cell) -> Option<Spot> {
        let mut spot = Spot::default();
        for tile in grid.layers.iter().filter_map(|layer| self.tiles.get(layer.get(cell)?).ok()) {
            let layer = || self.layers.get(tile.map.0).ok();
            let terrain = tile.terrain.copied().or_else(|| layer()?.textures?.get(tile.texture?.0));
            if spot.terrains.is_empty() {
                spot.terrains.push((terrain.unwrap_or_default(), Blend::Top));
            } else if let Some(terrain) = terrain {
                spot.terrains.push((
                    terrain,
                    tile.blend.or_else(|| layer()?.blend).copied().unwrap_or_default(),
                ));
            }
            spot.road =
                tile.road.map(|road| road.0.min(Cost::new(Terrain::MAX_COST.into()))).or(spot.road);
            spot.height = tile.height.map_or(spot.height, |height| height.0);
            spot.penalty = spot.penalty + tile.penalty.map_or(Cost::ZERO, |penalty| penalty.0);
            spot.known_to =
                tile.known_to.map_or(spot.known_to, |known| spot.known_to.union(known.0));
        }
        (!spot.terrains.is_empty()).then_some(spot)
    }

    fn grid(&self, map: &MapItem) -> Result<Grid, BoardError> {
        let topology = map.topology()?;
        let layers = map.layers.into_iter().flat_map(Layers::iter).filter_map(|entity| {
            let layer = self
                .layers
                .get(entity)
                .ok()
                .filter(|layer| layer.of == Some(&LayerOf(map.entity)))?;
            Some((entity, layer.offset.map_or(IVec2::ZERO, |offset| offset.0)))
        });
        let layers = std::iter::once((map.entity, IVec2::ZERO)).chain(layers);
        let layers = layers
            .map(|(map, offset)| LayerTiles::new(map, offset, topology.cell_count()))
            .collect();
        let mut grid = Grid::new(
            topology,
            map.diagonals.copied().unwrap_or_default().into(),
            &map.empty_spot(),
            layers,
        );
        for tile in &self.tiles {
            let Some((layer, cell)) = locate(&grid, &tile) else {
                continue;
            };
            // Of two tiles in one cell, the one in the map's storage is the game's choice.
            let stored = || stored_at(self.layers.get(tile.map.0).ok()?.storage?, tile.position);
            let layer = &mut grid.layers[layer];
            let keeper = layer.get(cell).filter(|&top| Some(top) == stored());
            layer.add(cell, tile.entity);
            if let Some(keeper) = keeper {
                layer.remove(cell, keeper);
                layer.add(cell, keeper);
            }
            if let Some(spot) = self.spot(&grid, cell) {
                grid.set_spot(cell, &spot);
            }
        }
        Ok(grid)
    }
}

/// A tile's layer and cell.
fn locate(grid: &Grid, tile: &TileItem) -> Option<(usize, Cell)> {
    let layer = grid.layers.iter().position(|layer| layer.map == tile.map.0)?;
    let on_board = UVec2::from(tile.position).checked_add_signed(grid.layers[layer].offset)?;
    Some((layer, grid.cell(on_board.into())?))
}

/// Unlike `TileStorage::checked_get`, this survives a game's edit to the storage's `size`.
fn stored_at(storage: &TileStorage, tile: &TilePos) -> Option<Entity> {
    let index = u64::from(tile.y) * u64::from(storage.size.x) + u64::from(tile.x);
    *storage.iter().nth(index.try_into().ok()?)?
}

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
