//! Lines a board up with the tilemaps that draw it.

use bevy::{ecs::system::SystemParam, platform::collections::HashSet, prelude::*};
use bevy_ecs_tiled::prelude::*;

use super::{
    grid::{cells_moved, flatten},
    pictures::Pictures,
};
use crate::{
    board::{LayerOf, LayerOffset, Layout},
    formats::{FileFault, editors::BoardBuilder},
    model::is_same_name,
};

/// How far under the map its lowest layer may lie. The default camera sees down to 1,000.
const MAX_DEPTH: f32 = 900.0;

/// The loader takes Tiled's flag for a hex that is turned by 120 degrees as part of the tile's id.
const TURNED_IDS: u32 = 1 << 27;

#[derive(SystemParam)]
pub struct SpawnedLayers<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    layers: Query<'w, 's, (&'static TiledLayer, &'static TiledName)>,
    tilemaps: Query<'w, 's, (&'static TiledTilesetId, &'static TilemapTileSize, Has<Children>)>,
    transforms: Query<'w, 's, &'static mut Transform>,
    pictures: Pictures<'w, 's>,
}

/// A tilemap that has become one of a board's layers.
pub struct Tilemap {
    pub entity: Entity,
    pub layer_name: String,
    pub tileset: u32,
    /// It belongs to the lowest of Tiled's layers that has tiles.
    pub is_ground: bool,
    /// Where its tile 0,0 lies on the board, unless its cells do not line up with the ground's.
    pub offset: Option<IVec2>,
}

pub struct Joined<Shape> {
    /// Lowest first.
    pub tilemaps: Vec<Tilemap>,
    /// The ground's offset, with y down.
    pub ground_offset: Vec2,
    /// What the board needs to lie under them.
    pub shape: Shape,
}

impl SpawnedLayers<'_, '_> {
    /// Makes a layer of each tilemap that has tiles.
    pub(super) fn join(
        &mut self,
        builder: &mut BoardBuilder,
        asset: &TiledMapAsset,
        storage: &TiledMapStorage,
        anchor: TilemapAnchor,
    ) -> Joined<impl Bundle + use<>> {
        let (size, cell) = (asset.tilemap_size, grid_size_from_map(&asset.map));
        let (loaded, kind) = (tilemap_type_from_map(&asset.map), true_type(asset));
        // With the other rows indented, the top row must go where the loader has the odd ones.
        let realignment = |tile: &TilemapTileSize| {
            let x =
                |y, kind| TilePos::new(0, y).center_in_world(&size, &cell, tile, kind, &anchor).x;
            if kind == loaded { Vec2::ZERO } else { Vec2::X * (x(1, &loaded) - x(0, &kind)) }
        };

        let mut tilemaps = Vec::new();
        let mut ground = None;
        for (layer, offset) in flatten(&asset.map) {
            let Some(parent) = storage.layer_entity(layer.id()) else { continue };
            for entity in self.children.relationship_sources::<Children>(parent) {
                let Ok((tileset, &tile, has_tiles)) = self.tilemaps.get(entity) else { continue };
                let Some(pictures) = tileset_from_map(&asset.map, tileset.0) else { continue };
                if !self.pictures.can_be_drawn(entity, pictures) {
                    builder.commands.entity(entity).try_despawn();
                    continue;
                }
                self.pictures.renumber(entity, pictures);
                if !has_tiles {
                    continue;
                }
                let realignment = realignment(&tile);
                if let Ok(mut transform) = self.transforms.get_mut(entity) {
                    transform.translation += realignment.extend(0.0);
                }
                let (lowest, origin, ..) =
                    *ground.get_or_insert((parent, offset, tile, realignment));
                let offset = cells_moved(&asset.map, offset - origin).map(|it| it * ivec2(1, -1));
                let mut tilemap = builder.commands.entity(entity);
                if let Some(offset) = offset.filter(|&offset| offset != IVec2::ZERO) {
                    tilemap.try_insert(LayerOffset(offset));
                }
                tilemap.try_insert((LayerOf(builder.board), kind));
                let (layer_name, is_ground) = (layer.name.clone(), parent == lowest);
                tilemaps.push(Tilemap {
                    entity,
                    layer_name,
                    tileset: tileset.0,
                    is_ground,
                    offset,
                });
            }
        }
        report_left_out(builder, asset, &tilemaps);

        let (_, ground_offset, tile, realignment) =
            ground.unwrap_or((builder.board, Vec2::ZERO, Vec2::from(cell).into(), Vec2::ZERO));
        // In Tiled, a picture and its cell share a bottom left corner. The loader centres it, unless
        // the map is isometric.
        let overhang = match kind {
            TilemapType::Isometric(_) => Vec2::ZERO,
            _ => (Vec2::from(tile) - Vec2::from(cell)) / 2.0,
        };
        let shift = ground_offset * vec2(1.0, -1.0) + realignment - overhang;
        Joined {
            tilemaps,
            ground_offset,
            shape: (size, cell, tile, kind, Layout::shifted_by(shift)),
        }
    }

    /// Puts the top layer at z 0, under the overlay, and the others below it.
    ///
    /// The loader counts a group's z into each of its layers' a second time.
    pub(super) fn stack(
        &mut self,
        asset: &TiledMapAsset,
        storage: &TiledMapStorage,
        TiledMapLayerZOffset(spacing): TiledMapLayerZOffset,
    ) {
        let mut set_z = |layer: Option<Entity>, z| {
            if let Some(mut transform) = layer.and_then(|it| self.transforms.get_mut(it).ok()) {
                transform.translation.z = z;
            }
        };
        storage.layers().for_each(|(_, layer)| set_z(Some(layer), 0.0));
        let layers = flatten(&asset.map);
        let gaps = layers.len().saturating_sub(1) as f32;
        let is_default = spacing == TiledMapLayerZOffset::default().0;
        let spacing = if is_default { spacing.min(MAX_DEPTH / gaps) } else { spacing };
        for (index, (layer, _)) in layers.iter().enumerate() {
            let z = index as f32 * spacing - (gaps * spacing).max(0.0);
            set_z(storage.layer_entity(layer.id()), z);
        }
    }

    /// The units are drawn in place of these objects.
    pub(super) fn hide_objects(
        &self,
        builder: &mut BoardBuilder,
        storage: &TiledMapStorage,
        name: &str,
    ) {
        for (_, layer) in storage.layers() {
            if let Ok((TiledLayer::Objects, its)) = self.layers.get(layer)
                && is_same_name(&its.0, name)
            {
                builder.commands.entity(layer).try_insert(Visibility::Hidden);
            }
        }
    }

    /// A map that was cloned with its children has copies of layers that its loader never made.
    pub(super) fn despawn_strays(&self, builder: &mut BoardBuilder, storage: &TiledMapStorage) {
        let own: HashSet<_> = storage.layers().map(|(_, layer)| layer).collect();
        for child in self.children.relationship_sources::<Children>(builder.board) {
            if self.layers.contains(child) && !own.contains(&child) {
                builder.commands.entity(child).try_despawn();
            }
        }
    }
}

/// Tiled counts rows from the top and a tilemap from the bottom. The loader assumes that this swaps
/// the odd rows with the even, which it does only if there is an even number of them.
fn true_type(asset: &TiledMapAsset) -> TilemapType {
    use {HexCoordSystem::*, TilemapType::Hexagon};
    match (tilemap_type_from_map(&asset.map), asset.tilemap_size.y % 2) {
        (Hexagon(RowOdd), 1) => Hexagon(RowEven),
        (Hexagon(RowEven), 1) => Hexagon(RowOdd),
        (kind, _) => kind,
    }
}

/// Names each tileset that is not drawn, and the first tile of each layer that is not.
fn report_left_out(builder: &mut BoardBuilder, asset: &TiledMapAsset, tilemaps: &[Tilemap]) {
    let corner = super::grid::top_left_cell(&asset.map);
    let mut is_missing = vec![false; asset.map.tilesets().len()];
    for (layer, _) in flatten(&asset.map) {
        let Some(tiles) = layer.as_tile_layer() else { continue };
        let mut lost = Vec::new();
        asset.for_each_tile(&tiles, |tile, _, _, cell| match tile.get_tile() {
            Some(_) => is_missing[tile.tileset_index()] = true,
            None => lost.push(((corner + cell).yx().to_array(), tile.id())),
        });
        if let Some(&([y, x], id)) = lost.iter().min() {
            let (layer, cell) = (layer.name.clone(), ivec2(x, y));
            builder.report(match id {
                TURNED_IDS.. => FileFault::TurnedHex { layer, cell },
                _ => FileFault::UnknownTile { layer, cell },
            });
        }
    }
    tilemaps.iter().for_each(|tilemap| is_missing[tilemap.tileset as usize] = false);
    for (tileset, _) in asset.map.tilesets().iter().zip(is_missing).filter(|&(_, it)| it) {
        builder.report(FileFault::TilesetLeftOut(tileset.name.clone()));
    }
}
