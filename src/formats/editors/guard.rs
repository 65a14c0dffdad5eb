//! Stands in front of an editor's own asset loader, to refuse a file before it can do harm.
//!
//! Those loaders allocate whatever a file declares, and running out of memory cannot be caught.

use std::sync::Arc;

use bevy::{
    asset::{AssetLoader, ErasedAssetLoader, LoadContext, io::VecReader},
    log::tracing::subscriber::{NoSubscriber, with_default},
    prelude::*,
    tasks::futures::now_or_never,
};

use crate::{
    formats::{FileFault, FileLimit},
    model::BoardError,
};

/// The loader that a guard stands in front of.
pub struct InnerLoader(Arc<dyn ErasedAssetLoader>);

/// Puts a guard in front of the loader of its asset, if there is one and it has no guard yet.
pub fn install<G: AssetLoader>(app: &App, guard: impl FnOnce(InnerLoader) -> G) {
    if let Some(server) = app.world().get_resource::<AssetServer>()
        && let Some(Ok(inner)) = now_or_never(server.get_asset_loader_with_asset_type::<G::Asset>())
        && inner.type_path() != G::type_path()
    {
        // Bevy uses the later of two loaders, but warns that it can use neither.
        with_default(NoSubscriber::new(), || server.register_loader(guard(InnerLoader(inner))));
    }
}

impl InnerLoader {
    /// Loads an asset with its labelled parts.
    ///
    /// Bevy gives no way to pass on its dependencies, so the guard must load those again.
    pub async fn load<A: Asset, Part: Asset + Clone>(
        &self,
        bytes: Vec<u8>,
        context: &mut LoadContext<'_>,
    ) -> Result<A> {
        let (meta, mut reader) = (self.0.default_meta(), VecReader::new(bytes));
        let settings = meta.loader_settings().ok_or("its loader has no settings")?;
        let loaded = self.0.load(&mut reader, settings, context.begin_labeled_asset()).await?;
        for label in loaded.iter_labels() {
            if let Some(part) = loaded.get_labeled(label).and_then(|part| part.get::<Part>()) {
                context.add_labeled_asset(label.to_owned(), part.clone());
            }
        }
        Ok(loaded.take().ok_or("its loader gave another kind of asset")?)
    }
}

/// The area of a grid that is to be drawn. It can be longer than a board, if it is narrow.
pub fn area(size: UVec2) -> Result<u64, FileFault> {
    let area = size.as_u64vec2().element_product();
    let limit = FileLimit::Cells.check(area);
    if area == 0 || limit.is_err() {
        BoardError::check(size)?;
    }
    limit.map(|()| area)
}
