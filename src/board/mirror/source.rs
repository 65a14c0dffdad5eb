//! Reads a board's tiles and settings into a [`Grid`].

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{Grid, Spot, tiles::LayerTiles};
use crate::{
    board::{geometry::shape, *},
    search::{Cell, Cost, Topology},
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

    pub fn empty_spot(&self) -> Spot {
        Spot::empty(self.empty.map(|empty| empty.0))
    }
}

/// Reads tiles.
#[derive(SystemParam)]
pub struct Source<'w, 's> {
    pub tiles: Query<'w, 's, Tile>,
    pub layers: Query<'w, 's, Layer>,
}

impl Source<'_, '_> {
    pub fn spot(&self, grid: &Grid, cell: Cell) -> Option<Spot> {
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

    pub fn grid(&self, map: &MapItem) -> Result<Grid, BoardError> {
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
        let mut cells = Vec::new();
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
            cells.push(cell);
        }
        // A cell is read once, however many layers it has.
        let mut is_read = vec![false; grid.topology.cell_count()];
        for cell in cells {
            if !std::mem::replace(&mut is_read[cell.index()], true)
                && let Some(spot) = self.spot(&grid, cell)
            {
                grid.set_spot(cell, &spot);
            }
        }
        Ok(grid)
    }
}

/// A tile's layer and cell.
pub fn locate(grid: &Grid, tile: &TileItem) -> Option<(usize, Cell)> {
    let layer = grid.layers.iter().position(|layer| layer.map == tile.map.0)?;
    let on_board = UVec2::from(tile.position).checked_add_signed(grid.layers[layer].offset)?;
    Some((layer, grid.cell(on_board.into())?))
}

/// Unlike `TileStorage::checked_get`, this survives a game's edit to the storage's `size`.
fn stored_at(storage: &TileStorage, tile: &TilePos) -> Option<Entity> {
    let index = u64::from(tile.y) * u64::from(storage.size.x) + u64::from(tile.x);
    *storage.iter().nth(index.try_into().ok()?)?
}
