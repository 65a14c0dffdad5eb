//! Mends the tilemaps of tilesets that are collections of images.

use bevy::{ecs::system::SystemParam, prelude::*, reflect::enums::Enum};
use bevy_ecs_tiled::prelude::{tiled::Tileset, *};

#[derive(SystemParam)]
pub struct Pictures<'w, 's> {
    tilemaps: Query<'w, 's, (&'static mut TilemapTexture, &'static TilemapTileSize)>,
    tiles: Query<
        'w,
        's,
        (&'static TiledTileId, &'static mut TileTextureIndex, Option<&'static mut AnimatedTile>),
    >,
    children: Query<'w, 's, &'static Children>,
    images: Res<'w, Assets<Image>>,
}

impl Pictures<'_, '_> {
    /// The renderer panics unless a collection has images, all of one format and the tiles' size.
    pub fn can_be_drawn(&self, tilemap: Entity, tileset: &Tileset) -> bool {
        let Ok((texture, &size)) = self.tilemaps.get(tilemap) else { return true };
        let handles = texture.image_handles();
        let images = || handles.iter().filter_map(|&handle| self.images.get(handle));
        let format = images().next().map(|image| image.texture_descriptor.format);
        let fits = |image: &Image| {
            image.size_f32() == size.into() && Some(image.texture_descriptor.format) == format
        };
        tileset.image.is_some() || (!handles.is_empty() && images().all(fits))
    }

    /// Numbers a collection's images in the order of their ids.
    ///
    /// The loader takes them in a hash map's order, so a saved index would be another picture in the
    /// next run.
    pub fn renumber(&mut self, tilemap: Entity, tileset: &Tileset) {
        let Ok((mut texture, _)) = self.tilemaps.get_mut(tilemap) else { return };
        // `TilemapTexture::Vector` cannot be named, since the tilemap's `atlas` feature removes it.
        let handles =
            texture.field_at_mut(0).and_then(|it| it.try_downcast_mut::<Vec<Handle<Image>>>());
        let Some(handles) = handles else { return };
        let ids = tileset.tiles().filter(|(_, tile)| tile.image.is_some()).map(|(id, _)| id);
        let mut images: Vec<_> = ids.zip(handles.drain(..)).collect();
        images.sort_by_key(|&(id, _)| id);
        let index_of = |id| images.partition_point(|&(other, _)| other < id) as u32;

        for tile in self.children.relationship_sources::<Children>(tilemap) {
            let Ok((id, mut index, animation)) = self.tiles.get_mut(tile) else { continue };
            index.0 = index_of(id.0);
            if let Some(mut frames) = animation {
                (frames.start, frames.end) = (index_of(frames.start), index_of(frames.end));
            }
        }
        handles.extend(images.into_iter().map(|(_, handle)| handle));
    }
}
