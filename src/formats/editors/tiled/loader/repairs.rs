//! Rewrites what Tiled allows and the loader gets wrong. Most maps need none of it.

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_ecs_tiled::prelude::tiled::ChunkData;

use super::xml::{Edit, Element, size_of};

/// The cells of one of the loader's chunks.
pub const CHUNK: UVec2 = uvec2(ChunkData::WIDTH, ChunkData::HEIGHT);

/// The layers and groups in a map or a group, at any depth.
fn layers<'e, 'a>(parent: &'e Element<'a>) -> Vec<&'e Element<'a>> {
    let with_contents = |child: &'e Element<'a>| match child.name() {
        "group" => [vec![child], layers(child)].concat(),
        "layer" | "objectgroup" | "imagelayer" => vec![child],
        _ => Vec::new(),
    };
    parent.children.iter().flat_map(with_contents).collect()
}

pub fn tile_layers<'e, 'a>(map: &'e Element<'a>) -> Vec<&'e Element<'a>> {
    layers(map).into_iter().filter(|layer| layer.name() == "layer").collect()
}

/// An infinite map's first and last chunk, counted in the loader's chunks.
pub struct ChunkBounds {
    all: IRect,
    /// The loader sizes a map by these alone, and panics on a tile beyond them.
    ungrouped: Option<IRect>,
}

impl ChunkBounds {
    pub fn of(map: &Element) -> Option<Self> {
        let layers = tile_layers(map);
        (map.get("infinite").as_deref() == Some("1") && !layers.is_empty()).then(|| Self {
            all: span(layers.into_iter()).unwrap_or_default(),
            ungrouped: span(map.children_named("layer")),
        })
    }

    /// In cells.
    pub fn size(&self) -> UVec2 {
        (self.all.size() + 1).as_uvec2() * CHUNK
    }
}

fn span<'e, 'a: 'e>(layers: impl Iterator<Item = &'e Element<'a>>) -> Option<IRect> {
    let bounds = |chunk: &Element| {
        let first = ivec2(chunk.number("x")?, chunk.number("y")?);
        let last = first + size_of(chunk)?.as_ivec2() - 1;
        let [min, max] = [first, last].map(|cell| cell.div_euclid(CHUNK.as_ivec2()));
        // The loader's map never ends before chunk 0,0.
        Some(IRect { min, max: max.max(IVec2::ZERO) })
    };
    let chunks = layers.flat_map(Element::descendants).filter(|it| it.name() == "chunk");
    chunks.filter_map(bounds).reduce(|one, other| one.union(other))
}

pub fn repairs(map: &Element, chunks: Option<&ChunkBounds>) -> Vec<Edit> {
    let mut edits = Vec::new();

    // The loader finds an embedded tileset's pictures by its name.
    let mut names = HashSet::new();
    for (number, tileset) in (1..).zip(map.children_named("tileset")) {
        let name = tileset.get("name").unwrap_or_default();
        if tileset.get("source").is_none() && !names.insert(name.clone()) {
            edits.push(tileset.setting("name", &format!("{name} (tileset {number})")));
        }
    }

    // On a reload, it despawns one layer of each id. Old maps have no ids.
    let layers = layers(map);
    let id_of = |layer: &Element| layer.number::<u32>("id").unwrap_or_default();
    let taken: HashSet<_> = layers.iter().map(|layer| id_of(layer)).collect();
    let mut unused = (1..).filter(|id| !taken.contains(id));
    let mut new_id = || unused.next().unwrap_or_default().to_string();
    let mut ids = HashSet::new();
    for layer in layers.iter().filter(|layer| !ids.insert(id_of(layer))) {
        edits.push(layer.setting("id", &new_id()));
    }

    if let Some(ChunkBounds { all, .. }) = chunks.filter(|it| it.ungrouped != Some(it.all)) {
        let corners = [all.min, all.max].map(|chunk| {
            let IVec2 { x, y } = chunk * CHUNK.as_ivec2();
            format!(r#"<chunk x="{x}" y="{y}" width="1" height="1">0</chunk>"#)
        });
        let layer = format!(
            r#"<layer id="{}" name="Map bounds" width="1" height="1" visible="0">
             <data encoding="csv">{}</data>
            </layer>"#,
            new_id(),
            corners.concat(),
        );
        edits.push((map.end..map.end, layer.into()));
    }
    edits
}
