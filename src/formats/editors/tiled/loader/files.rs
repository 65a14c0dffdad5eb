//! The tilesets and templates that a map has in files of their own.

use std::{
    hash::BuildHasher,
    path::{Component, Path, PathBuf},
};

use bevy::{
    asset::LoadContext,
    platform::{
        collections::{HashMap, HashSet},
        hash::FixedHasher,
        sync::{Mutex, PoisonError},
    },
};

use super::{checks::check_file, xml::Element};
use crate::formats::{FileFault, FileLimit};

/// A map has a template, whose tileset has a template. Only a cycle leads further.
const MAX_REFERENCE_DEPTH: u8 = 4;

/// Each file's contents, by its normalized path.
pub type Files = HashMap<PathBuf, Vec<u8>>;

/// Checks a map, and reads and checks the files that it leads to.
pub async fn read(map: &Element<'_>, context: &mut LoadContext<'_>) -> Result<Files, FileFault> {
    let mut tiles = check_file(map)?;
    let mut pending = references(map, context.path().path(), 1);
    let (mut seen, mut files) = (HashSet::new(), Files::new());
    while let Some((path, depth)) = pending.pop() {
        if !seen.insert((path.clone(), depth)) {
            continue;
        }
        let in_file = |cause: &dyn std::fmt::Display| {
            FileFault::Unreadable(format!("{}: {cause}", path.display()))
        };
        if depth > MAX_REFERENCE_DEPTH {
            return Err(in_file(&"it leads back to itself"));
        }
        let file = context.read_asset_bytes(path.clone()).await.map_err(|error| in_file(&error))?;
        let mut check = || {
            FileLimit::Bytes.check(file.len())?;
            let root = Element::parse(&file)?;
            pending.extend(references(&root, &path, depth + 1));
            check_file(&root)
        };
        tiles += check().map_err(|fault| match &fault {
            FileFault::Unreadable(cause) => in_file(cause),
            fault => in_file(fault),
        })?;
        files.insert(path, file);
    }
    FileLimit::TilesetTiles.check(tiles)?;
    Ok(files)
}

fn references(root: &Element, file: &Path, depth: u8) -> Vec<(PathBuf, u8)> {
    root.descendants().filter_map(|it| Some((reference(it, file)?, depth))).collect()
}

/// The file that an element of `file` refers to, found as the loader finds it.
pub fn reference(element: &Element, file: &Path) -> Option<PathBuf> {
    let relative = match element.name() {
        "tileset" => element.get("source")?,
        "object" => element.get("template")?,
        _ => return None,
    };
    let mut path = PathBuf::new();
    for component in file.with_file_name(&*relative).components() {
        match component {
            Component::ParentDir => _ = path.pop(),
            Component::CurDir => {}
            other => path.push(other),
        }
    }
    Some(path)
}

/// A hash of each file as it was first read. The loader keeps that version for good.
#[derive(Default)]
pub struct FirstVersions(Mutex<HashMap<PathBuf, u64>>);

impl FirstVersions {
    /// Notes the files that are new, and says whether any of the others has been edited.
    pub fn differ_from(&self, files: &Files) -> bool {
        let mut first = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let edited = files.iter().filter(|&(path, file)| {
            let hash = FixedHasher.hash_one(file);
            *first.entry(path.clone()).or_insert(hash) != hash
        });
        edited.count() > 0
    }
}
