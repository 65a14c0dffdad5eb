//! Lines a board up with the tilemaps that draw it.

use bevy::{ecs::system::SystemParam, platform::collections::HashSet, prelude::*};
use bevy_ecs_tiled::prelude::*;

use crate::{
    board::{LayerOf, Layout, fold},
    formats::{
        FileFault,
        editors::{Draft, excess_height},
    },
};

#[derive(SystemParam)]
pub struct SpawnedLayers<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    layers: Query<'w, 's, (&'static TiledLayer, &'static TiledName)>,
    tilemaps: Query<'w, 's, (&'static TiledTilesetId, &'static TilemapTileSize), With<Children>>,
    transforms: Query<'w, 's, &'static mut Transform>,
}

impl SpawnedLayers<'_, '_> {
    /// Makes a layer of each tilemap that has tiles. Returns what the board needs to lie under them.
    pub(super) fn join(
        &mut self,
        draft: &mut Draft,
        asset: &TiledMapAsset,
        anchor: TilemapAnchor,
    ) -> impl Bundle + use<> {
        let (size, cell) = (asset.tilemap_size, grid_size_from_map(&asset.map));
        let (loaded, kind) = (tilemap_type_from_map(&asset.map), true_type(asset));
        // With the other rows indented, the top row must go where the loader has the odd ones.
        let realignment = |tile: &TilemapTileSize| {
            let x =
                |y, kind| TilePos::new(0, y).center_in_world(&size, &cell, tile, kind, &anchor).x;
            if kind == loaded { Vec2::ZERO } else { Vec2::X * (x(1, &loaded) - x(0, &kind)) }
        };

        let layers = self.within(draft.board, Vec3::ZERO);
        let mut ground = None;
        let mut tilesets = HashSet::new();
        for &(layer, offset) in &layers {
            for tilemap in self.children.relationship_sources::<Children>(layer) {
                let Ok((tileset, &tile)) = self.tilemaps.get(tilemap) else { continue };
                let realignment = realignment(&tile);
                if let Ok(mut transform) = self.transforms.get_mut(tilemap) {
                    transform.translation += realignment.extend(0.0);
                }
                draft.commands.entity(tilemap).try_insert((LayerOf(draft.board), kind));
                // The loader centres a picture on its cell. In Tiled, they share a bottom left corner.
                let overhang = (Vec2::from(tile) - Vec2::from(cell)) / 2.0;
                ground.get_or_insert((tile, offset.xy() + realignment - overhang));
                tilesets.insert(tileset.0 as usize);
            }
        }
        report_left_out(draft, asset, &tilesets);
        self.lower(draft.board, excess_height(layers.iter().map(|(_, offset)| offset.z)));

        let (tile, shift) = ground.unwrap_or((Vec2::from(cell).into(), Vec2::ZERO));
        (size, cell, tile, kind, Layout::shifted_by(shift))
    }

    /// The units are drawn in place of these objects.
    pub(super) fn hide_objects(&self, draft: &mut Draft, name: &str) {
        for (layer, _) in self.within(draft.board, Vec3::ZERO) {
            if let Ok((TiledLayer::Objects, its)) = self.layers.get(layer)
                && fold(&its.0) == fold(name)
            {
                draft.commands.entity(layer).try_insert(Visibility::Hidden);
            }
        }
    }

    /// The layers of a map or a group, lowest first, and where each lies on the map.
    fn within(&self, parent: Entity, origin: Vec3) -> Vec<(Entity, Vec3)> {
        let mut layers = Vec::new();
        for layer in self.children.relationship_sources::<Children>(parent) {
            let Ok(transform) = self.transforms.get(layer) else { continue };
            match self.layers.get(layer) {
                Ok((TiledLayer::Group, _)) => {
                    layers.extend(self.within(layer, origin + transform.translation));
                }
                Ok(_) => layers.push((layer, origin + transform.translation)),
                Err(_) => {}
            }
        }
        layers
    }

    fn lower(&mut self, map: Entity, by: f32) {
        for layer in self.children.relationship_sources::<Children>(map) {
            if self.layers.contains(layer)
                && let Ok(mut transform) = self.transforms.get_mut(layer)
            {
                transform.translation.z -= by;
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

fn report_left_out(draft: &mut Draft, asset: &TiledMapAsset, spawned: &HashSet<usize>) {
    let mut used = HashSet::new();
    for (layer, _) in super::objects::flatten(asset.map.layers(), Vec2::ZERO) {
        if let Some(tiles) = layer.as_tile_layer() {
            asset.for_each_tile(&tiles, |tile, _, _, _| _ = used.insert(tile.tileset_index()));
        }
    }
    for (index, tileset) in asset.map.tilesets().iter().enumerate() {
        if used.contains(&index) && !spawned.contains(&index) {
            draft.report(FileFault::TilesetLeftOut(tileset.name.clone()));
        }
    }
}
