//! The guard in front of `bevy_ecs_tiled`'s loader.

mod checks;
mod embed;
mod files;
mod repairs;
mod xml;

use std::path::PathBuf;

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    platform::collections::HashSet,
    prelude::*,
};
use bevy_ecs_tiled::prelude::{
    TiledMapAsset,
    tiled::{LayerType, Tile, Tileset},
};

use super::grid::flatten;
use crate::formats::{
    FileFault,
    editors::guard::{self, InnerLoader},
    loading::read_file,
};
use files::FirstVersions;
use repairs::ChunkBounds;
use xml::Element;

pub fn install(app: &App) {
    guard::install(app, |inner| TmxGuard { inner, first_versions: default() });
}

#[derive(TypePath)]
struct TmxGuard {
    inner: InnerLoader,
    first_versions: FirstVersions,
}

impl AssetLoader for TmxGuard {
    type Asset = TiledMapAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<TiledMapAsset> {
        let mut file = read_file(reader).await?;
        let mut map = Element::parse(&file)?;
        let files = files::read(&map, context).await?;
        if self.first_versions.differ_from(&files) {
            file = embed::embed(&map, context.path().path(), &files)?;
            map = Element::parse(&file)?;
        }
        let chunks = ChunkBounds::of(&map);
        checks::check_map(&map, chunks.as_ref())?;
        let file = xml::edited(&map, repairs::repairs(&map, chunks.as_ref()));

        let asset = self.inner.load::<_, TextureAtlasLayout>(file, context).await?;
        for image in images(&asset)? {
            _ = context.load::<Image>(image);
        }
        Ok(asset)
    }

    fn extensions(&self) -> &[&str] {
        &["tmx"]
    }
}

/// The images that a map waits for. The loader panics on a tile that is used and has none.
fn images(asset: &TiledMapAsset) -> Result<HashSet<PathBuf>, FileFault> {
    let mut tilesets: Vec<&Tileset> = asset.map.tilesets().iter().map(|it| &**it).collect();
    let mut images = HashSet::new();
    let mut blank = None;
    let mut check = |tile: Option<Tile>, id| {
        if let Some(tile) = tile.filter(|it| it.image.is_none() && it.tileset().image.is_none()) {
            blank.get_or_insert_with(|| format!("{} tile {id} has no image", tile.tileset().name));
        }
    };
    for (layer, _) in flatten(&asset.map) {
        match layer.layer_type() {
            LayerType::Tiles(tiles) => {
                asset.for_each_tile(&tiles, |tile, _, _, _| check(tile.get_tile(), tile.id()));
            }
            LayerType::Objects(objects) => {
                for tile in objects.objects().filter_map(|object| object.get_tile()) {
                    check(tile.get_tile(), tile.id());
                    // That of a template need not be one of the map's.
                    if !tilesets.iter().any(|&known| std::ptr::eq(known, tile.get_tileset())) {
                        tilesets.push(tile.get_tileset());
                    }
                }
            }
            LayerType::Image(layer) => {
                images.extend(layer.image.iter().map(|it| it.source.clone()))
            }
            LayerType::Group(_) => {}
        }
    }
    for tileset in tilesets {
        match &tileset.image {
            Some(image) => _ = images.insert(image.source.clone()),
            None => {
                images.extend(tileset.tiles().filter_map(|(_, it)| Some(it.image.clone()?.source)))
            }
        }
    }
    blank.map_or(Ok(images), |cause| Err(FileFault::Unreadable(cause)))
}
