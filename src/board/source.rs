//! Reads a board's tiles and settings into a [`NavGrid`].

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
        query::QueryData,
        system::SystemParam,
    },
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    diagonals::Diagonals,
    geometry::shape,
    layers::{LayerOf, LayerOffset, Layers},
    settings::{EmptyCells, Fog, TerrainByTexture, Wrap},
};
use crate::{
    model::{Blend, BoardError, Cost, Height, KnownTo, Penalty, Road, Terrain},
    nav::{
        grid::{CellData, LayerTiles, NavGrid},
        search::{Cell, Topology},
    },
};

#[derive(QueryData)]
pub struct Tile {
    pub entity: Entity,
    position: &'static TilePos,
    pub map: &'static TilemapId,
    terrain: Option<&'static Terrain>,
    texture: Option<&'static TileTextureIndex>,
    blend: Option<&'static Blend>,
    road: Option<&'static Road>,
    penalty: Option<&'static Penalty>,
    height: Option<&'static Height>,
    known_to: Option<&'static KnownTo>,
}

#[derive(QueryData)]
pub struct Layer {
    pub of: Option<&'static LayerOf>,
    offset: Option<&'static LayerOffset>,
    blend: Option<&'static Blend>,
    textures: Option<&'static TerrainByTexture>,
    storage: Option<&'static TileStorage>,
}

#[derive(QueryData)]
pub struct Map {
    pub entity: Entity,
    size: Option<&'static TilemapSize>,
    kind: Option<&'static TilemapType>,
    diagonals: Option<&'static Diagonals>,
    wrap: Option<&'static Wrap>,
    empty: Option<&'static EmptyCells>,
    layers: Option<&'static Layers>,
    pub has_fog: Has<Fog>,
}

impl MapItem<'_, '_> {
    pub fn topology(&self) -> Result<Topology, BoardError> {
        let size = BoardError::check(self.size.copied().ok_or(BoardError::NoSize)?.into())?;
        let shape = shape(self.kind.copied().unwrap_or_default());
        let wraps = self.wrap.map_or(BVec2::FALSE, |&wrap| bvec2(wrap != Wrap::Y, wrap != Wrap::X));
        if (wraps & !shape.can_wrap(size)).any() {
            return Err(BoardError::CannotWrap);
        }
        Ok(Topology::new(shape, size, self.diagonals.is_some(), wraps))
    }

    pub fn empty_data(&self) -> CellData {
        CellData::empty(self.empty.map(|empty| empty.0))
    }
}

impl TileItem<'_, '_> {
    fn has_attributes(&self) -> bool {
        self.road.is_some()
            || self.penalty.is_some()
            || self.height.is_some()
            || self.known_to.is_some()
    }

    /// Lays its attributes over those of the tiles below.
    fn add_attributes(&self, data: &mut CellData) {
        data.road = self.road.map(|road| Terrain::capped(road.0)).or(data.road);
        data.height = self.height.map_or(data.height, |height| height.0);
        data.penalty = data.penalty + self.penalty.map_or(Cost::ZERO, |penalty| penalty.0);
        data.known_to = self.known_to.map_or(data.known_to, |known| data.known_to.union(known.0));
    }

    /// Its cell, if its layer lies at this offset.
    pub fn cell(&self, grid: &NavGrid, offset: IVec2) -> Option<Cell> {
        grid.cell(UVec2::from(self.position).checked_add_signed(offset)?.into())
    }
}

/// Reads tiles.
#[derive(SystemParam)]
pub struct Source<'w, 's> {
    pub tiles: Query<'w, 's, Tile, Allow<Disabled>>,
    pub layers: Query<'w, 's, Layer, Allow<Disabled>>,
    maps: Query<'w, 's, (Entity, &'static TilemapId), Allow<Disabled>>,
}

impl Source<'_, '_> {
    fn terrain(&self, tile: &TileItem) -> Option<Terrain> {
        let by_texture = || {
            let texture = tile.texture?;
            self.layers.get(tile.map.0).ok()?.textures?.get(texture.0)
        };
        tile.terrain.copied().or_else(by_texture)
    }

    fn blend(&self, tile: &TileItem) -> Blend {
        tile.blend.or_else(|| self.layers.get(tile.map.0).ok()?.blend).copied().unwrap_or_default()
    }

    /// Notes in a layer what one of its tiles can add to a cell.
    pub fn note(&self, tile: &TileItem, layer: &mut LayerTiles) {
        layer.has_terrain = layer.has_terrain || self.terrain(tile).is_some();
        layer.has_attributes |= tile.has_attributes();
    }

    /// What a cell's tiles say, if it has any.
    pub fn data(&self, grid: &NavGrid, cell: Cell) -> Option<CellData> {
        let tile_of = |layer: &LayerTiles| self.tiles.get(layer.get(cell)?).ok();
        let mut above = grid.layers.iter();
        let lowest = above.find_map(tile_of)?;
        let mut data = CellData::default();
        lowest.add_attributes(&mut data);
        for tile in above.clone().filter(|layer| layer.has_attributes).filter_map(tile_of) {
            tile.add_attributes(&mut data);
        }

        let blended = above.rev().filter(|layer| layer.has_terrain).filter_map(tile_of);
        let blended = blended.filter_map(|tile| Some((self.terrain(&tile)?, self.blend(&tile))));
        let ground = (self.terrain(&lowest).unwrap_or_default(), Blend::Top);
        for (terrain, blend) in blended.chain([ground]) {
            data.terrains.push((terrain, blend));
            if blend == Blend::Top {
                break;
            }
        }
        data.terrains.reverse();
        Some(data)
    }

    /// Reads a whole board. Of two tiles in a cell, the one that counted in the `old` grid still does.
    pub fn grid(&self, map: &MapItem, old: Option<&NavGrid>) -> Result<NavGrid, BoardError> {
        let diagonal_rule = map.diagonals.copied().unwrap_or_default().into();
        let mut grid = NavGrid::new(map.topology()?, diagonal_rule, &map.empty_data());
        let mut layers: Vec<_> = self
            .stack(map)
            .map(|(map, offset)| LayerTiles::new(map, offset, grid.topology.cell_count()))
            .collect();
        let old = old.into_iter().flat_map(|old| &old.layers);
        self.read_layers(&grid, layers.iter_mut(), old);
        grid.layers = layers;
        for cell in grid.topology.clone().cells() {
            if let Some(data) = self.data(&grid, cell).filter(|it| it != grid.data(cell)) {
                grid.set_data(cell, &data);
            }
        }
        Ok(grid)
    }

    /// A board's tilemaps with their offsets, lowest first.
    fn stack(&self, board: &MapItem) -> impl Iterator<Item = (Entity, IVec2)> {
        let layers = board.layers.into_iter().flat_map(Layers::iter).filter_map(|map| {
            let layer = self.layers.get(map).ok()?;
            let offset = layer.offset.map_or(IVec2::ZERO, |offset| offset.0);
            (layer.of == Some(&LayerOf(board.entity))).then_some((map, offset))
        });
        std::iter::once((board.entity, IVec2::ZERO)).chain(layers)
    }

    /// Gives a grid the layers that its board now has, and returns the cells to read again. It reads
    /// only the layers that are new, have moved or are `edited`.
    pub fn restack(&self, grid: &mut NavGrid, board: &MapItem, edited: Entity) -> Vec<Cell> {
        let old = grid.layers.drain(..).enumerate();
        let mut old: EntityHashMap<_> = old.map(|(rank, it)| (it.map, (rank, it))).collect();
        let (mut layers, mut outdated, mut last_kept) = (Vec::new(), Vec::new(), 0);
        for (map, offset) in self.stack(board) {
            match old.remove(&map) {
                Some((rank, it)) if rank >= last_kept && it.offset == offset && map != edited => {
                    last_kept = rank;
                    layers.push((it, false));
                }
                other => {
                    outdated.extend(other.map(|(_, it)| it));
                    layers.push((LayerTiles::new(map, offset, grid.topology.cell_count()), true));
                }
            }
        }
        outdated.extend(old.into_iter().map(|(_, (_, it))| it));
        let new = layers.iter_mut().filter_map(|(it, is_new)| is_new.then_some(it));
        self.read_layers(grid, new, outdated.iter());
        let new = layers.iter().filter_map(|(it, is_new)| is_new.then_some(it));
        let mut cells: Vec<_> = new.chain(&outdated).flat_map(LayerTiles::cells).collect();
        // They come in sorted runs, which this sort merges.
        cells.sort();
        cells.dedup();
        grid.layers = layers.into_iter().map(|(it, _)| it).collect();
        cells
    }

    /// Fills new layers with their tiles, in one pass over the world's.
    fn read_layers<'a>(
        &self,
        grid: &NavGrid,
        layers: impl Iterator<Item = &'a mut LayerTiles>,
        old: impl Iterator<Item = &'a LayerTiles>,
    ) {
        let mut layers: EntityHashMap<_> = layers.map(|layer| (layer.map, layer)).collect();
        if layers.is_empty() {
            return;
        }
        // The tiles of one map nearly always come one after another.
        let mut current = (Entity::PLACEHOLDER, None);
        for (tile, &TilemapId(map)) in &self.maps {
            if current.0 != map {
                current = (map, layers.get_mut(&map));
            }
            if let Some(layer) = &mut current.1
                && let Ok(tile) = self.tiles.get(tile)
                && let Some(cell) = tile.cell(grid, layer.offset)
            {
                layer.add(cell, tile.entity);
                self.note(&tile, layer);
            }
        }

        // Of two tiles in one cell, the one in the map's storage is the game's choice.
        let counted: EntityHashSet = old.flat_map(LayerTiles::covering).collect();
        let is_stored = |tile| {
            let tile = self.tiles.get(tile).ok()?;
            Some(
                stored_at(self.layers.get(tile.map.0).ok()?.storage?, tile.position)?
                    == tile.entity,
            )
        };
        for layer in layers.values_mut() {
            layer.settle(|tile| (is_stored(tile) == Some(true), counted.contains(&tile)));
        }
    }
}

/// Unlike `TileStorage::checked_get`, this survives a game's edit to the storage's `size`.
fn stored_at(storage: &TileStorage, tile: &TilePos) -> Option<Entity> {
    let index = u64::from(tile.y) * u64::from(storage.size.x) + u64::from(tile.x);
    *storage.iter().nth(index.try_into().ok()?)?
}
