//! Finds in Tiled's XML what would make the loader panic or run out of memory.
//!
//! What the loader refuses by itself, such as a word in place of a number, is left to it.

use std::{io::Read, ops::RangeInclusive};

use base64::{Engine, prelude::BASE64_STANDARD};
use bevy::prelude::*;
use flate2::bufread::{GzDecoder, ZlibDecoder};

use super::{
    repairs::{CHUNK, ChunkBounds, tile_layers},
    xml::{Element, size_of},
};
use crate::formats::{FileFault, FileLimit, editors::guard::area};

/// The bits of a gid that flip or turn its tile.
const GID_FLAGS: u32 = 0xf000_0000;

/// Checks a map, a tileset or a template. Returns how many tiles its tilesets have.
pub fn check_file(root: &Element) -> Result<u64, FileFault> {
    let mut tiles = 0;
    for element in root.descendants() {
        check_numbers(element)?;
        match element.name() {
            "tileset" => tiles += check_tileset(element)?,
            "animation" => {
                let times = element.children.iter().filter_map(|it| it.number::<u32>("duration"));
                if times.map(u64::from).sum::<u64>() > u32::MAX.into() {
                    return Err(element.fault("it lasts too long"));
                }
            }
            _ => {}
        }
    }
    Ok(tiles)
}

fn allowed_range(element: &str, attribute: &str) -> Option<RangeInclusive<f64>> {
    Some(match (element, attribute) {
        ("chunk", "x" | "y" | "width" | "height") => -1e7..=1e7,
        ("object", "width" | "height") | (_, "x" | "y" | "offsetx" | "offsety") => -1e8..=1e8,
        (_, "rotation" | "parallaxx" | "parallaxy" | "tileid") => -1e8..=1e8,
        ("map", "tilewidth" | "tileheight") | ("image", "width" | "height") => 1.0..=65536.0,
        (_, "tilewidth" | "tileheight" | "margin" | "spacing" | "hexsidelength") => 0.0..=65536.0,
        _ => return None,
    })
}

fn check_numbers(element: &Element) -> Result<(), FileFault> {
    for (key, value) in element.attributes() {
        if let Some(range) = allowed_range(element.name(), key)
            && value.parse().is_ok_and(|number: f64| !range.contains(&number))
        {
            let (least, most) = range.into_inner();
            return Err(element.fault(format!("`{key}` is {value}, outside {least} to {most}")));
        }
    }
    Ok(())
}

fn check_tileset(tileset: &Element) -> Result<u64, FileFault> {
    if tileset.get("tilecount").is_none() && tileset.get("source").is_none() {
        return Err(tileset.fault("Missing attribute: tilecount. Save it in a current Tiled."));
    }
    let width = tileset.children_named("image").find_map(|image| image.number::<u32>("width"));
    if width.is_some_and(|width| Some(width) < tileset.number("margin")) {
        return Err(tileset.fault("its margin is wider than its image"));
    }
    Ok(tileset.number::<u32>("tilecount").unwrap_or_default().into())
}

/// Checks a map's size and its tile layers.
pub fn check_map(map: &Element, chunks: Option<&ChunkBounds>) -> Result<(), FileFault> {
    if let Some(kind @ ("staggered" | "oblique")) = map.get("orientation").as_deref() {
        return Err(FileFault::Unreadable(format!("bevy_ecs_tiled cannot draw {kind} maps")));
    }
    let Some(size) = chunks.map(ChunkBounds::size).or(size_of(map)) else { return Ok(()) };
    let layers = tile_layers(map);
    let tilemaps = (layers.len() * map.children_named("tileset").count()) as u64;
    FileLimit::Tilemaps.check(tilemaps)?;
    FileLimit::TilemapCells.check(tilemaps * area(size)?)?;

    let first_gid = map.children_named("tileset").filter_map(|it| it.number("firstgid")).min();
    let (mut cells, mut tiles) = (0, 0);
    for layer in layers {
        for data in layer.children_named("data") {
            let parts: Vec<_> = match chunks {
                Some(_) => data.children_named("chunk").map(|chunk| (chunk, chunk)).collect(),
                None => vec![(layer, data)],
            };
            for (sized, part) in parts {
                let Some(size) = size_of(sized) else { continue };
                let count = area(size)?;
                // The loader keeps whole chunks, however little of one is used.
                cells += count.max(CHUNK.as_u64vec2().element_product());
                FileLimit::Cells.check(cells)?;
                let text = part.text.as_deref().unwrap_or_default();
                let gids =
                    decode(data, text, count as usize).map_err(|cause| layer.fault(cause))?;
                for gid in gids.into_iter().map(|gid| gid & !GID_FLAGS).filter(|&gid| gid != 0) {
                    if first_gid.is_none_or(|first: u32| gid < first) {
                        return Err(layer.fault(format!("no tileset has tile {gid}")));
                    }
                    tiles += 1_u64;
                }
                FileLimit::Tiles.check(tiles)?;
            }
        }
    }
    Ok(())
}

/// Exactly `count` gids, or none in an encoding that the loader is to refuse. It never unpacks more.
fn decode(data: &Element, text: &str, count: usize) -> Result<Vec<u32>, String> {
    let gids: Vec<u32> = match (data.get("encoding").as_deref(), data.get("compression").as_deref())
    {
        (Some("csv"), None) => {
            let gid =
                |text: &str| text.trim().parse().map_err(|_| format!("{text:?} is not a tile"));
            text.split(',').take(count + 1).map(gid).collect::<Result<_, _>>()?
        }
        (Some("base64"), compression @ (None | Some("zlib" | "gzip"))) => {
            let packed = BASE64_STANDARD.decode(text.trim()).map_err(|error| error.to_string())?;
            let reader: Box<dyn Read> = match compression {
                Some("zlib") => Box::new(ZlibDecoder::new(&packed[..])),
                Some(_) => Box::new(GzDecoder::new(&packed[..])),
                None => Box::new(&packed[..]),
            };
            let mut bytes = Vec::new();
            let most = 4 * (count as u64 + 1);
            reader.take(most).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
            bytes.as_chunks().0.iter().map(|&gid| u32::from_le_bytes(gid)).collect()
        }
        _ => return Ok(Vec::new()),
    };
    match gids.len() {
        found if found < count => Err(format!("it has data for {found} of its {count} cells")),
        found if found > count => Err(format!("it has data for more than its {count} cells")),
        _ => Ok(gids),
    }
}
