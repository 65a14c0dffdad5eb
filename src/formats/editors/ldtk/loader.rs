//! The guards in front of `bevy_ecs_ldtk`'s loaders. A level is checked later, before it spawns.

use bevy::{
    asset::{AssetLoader, LoadContext, io::Reader},
    prelude::*,
};
use bevy_ecs_ldtk::{assets::LdtkProjectData, prelude::*};
use serde::Deserialize;

use super::checks::{GRID_SIZES, check_range};
use crate::formats::{
    editors::guard::{self, InnerLoader},
    loading::read_file,
};

pub fn install(app: &App) {
    guard::install(app, ProjectGuard);
    guard::install(app, LevelGuard);
}

/// All that the loader acts on at once: it fills an image as large as a layer's cell.
#[derive(Deserialize)]
struct Project {
    defs: Definitions,
}

#[derive(Deserialize)]
struct Definitions {
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    identifier: String,
    grid_size: i32,
}

#[derive(TypePath)]
struct ProjectGuard(InnerLoader);

impl AssetLoader for ProjectGuard {
    type Asset = LdtkProject;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<LdtkProject> {
        let file = read_file(reader).await?;
        for layer in serde_json::from_slice::<Project>(&file)?.defs.layers {
            check_range(&layer.identifier, "gridSize", [layer.grid_size], GRID_SIZES)?;
        }
        let project = self.0.load::<LdtkProject, Image>(file, context).await?;

        project.tileset_map().values().for_each(|image| depend_on(image, context));
        for level in project.iter_raw_levels() {
            let metadata = project.get_level_metadata_by_iid(&level.iid);
            if let Some(image) = metadata.and_then(|level| level.bg_image().as_ref()) {
                depend_on(image, context);
            }
        }
        if let LdtkProjectData::Parent(parent) = project.data() {
            parent.level_map().values().for_each(|it| depend_on(it.external_handle(), context));
        }
        Ok(project)
    }

    fn extensions(&self) -> &[&str] {
        &["ldtk"]
    }
}

fn depend_on<A: Asset>(asset: &Handle<A>, context: &mut LoadContext) {
    if let Some(path) = asset.path() {
        _ = context.load::<A>(path.clone());
    }
}

#[derive(TypePath)]
struct LevelGuard(InnerLoader);

impl AssetLoader for LevelGuard {
    type Asset = LdtkExternalLevel;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<LdtkExternalLevel> {
        self.0.load::<_, ()>(read_file(reader).await?, context).await
    }

    fn extensions(&self) -> &[&str] {
        &["ldtkl"]
    }
}
