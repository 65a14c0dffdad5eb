//! Damaged and oversized files are refused by name, before they can do harm.

use std::io::Write;

use base64::{Engine, prelude::BASE64_STANDARD};
use bevy_ecs_ldtk::prelude::*;
use bevy_ecs_tiled::prelude::TiledMap;
use flate2::{Compression, write::ZlibEncoder};

use super::{
    ldtk::{self, ROOMS, SIDE_BY_SIDE},
    studio::*,
    tiled::{UNITS, layer, map, plain},
    tiled_loader::{collection, infinite},
};

/// Opens each file under a new name, and returns its errors as text.
struct Trials {
    studio: Studio,
    count: usize,
}

impl Trials {
    fn new() -> Self {
        let mut studio = Studio::new();
        studio.insert_resource(LdtkSettings { level_spawn_behavior: SIDE_BY_SIDE, ..default() });
        Self { studio, count: 0 }
    }

    fn errors(&mut self, extension: &str, text: &str) -> String {
        self.count += 1;
        let (file, studio) = (format!("{}.{extension}", self.count), &mut self.studio);
        studio.write(&file, text);
        if extension == "tmx" {
            let map = (TiledMap(studio.load(&file)), TilemapAnchor::Center, studio.rules());
            studio.open((map, TiledBoard::default().with_units("Units")));
            studio.finish_loading();
        } else {
            let settings = (LdtkBoard::default().with_units("Units"), studio.rules());
            ldtk::open(studio, &file, LevelSet::from_iids(["west", "east"]), settings);
        }
        let errors = studio.errors();
        assert!(errors.iter().all(|error| [&file, "game.rules.ron"].contains(&&*error.file)));
        errors.iter().map(|error| error.fault.to_string()).collect::<Vec<_>>().join("; ")
    }

    fn expect(&mut self, extension: &str, text: &str, cause: &str) {
        let errors = self.errors(extension, text);
        assert!(errors.contains(cause), "expected {cause:?}, got {errors:?}");
    }
}

fn changed(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.into(), |text: String, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replacen(from, to, 1)
    })
}

/// A square map with one compressed layer, whose data has this many tiles.
fn packed(side: u32, tiles: usize) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&1_u32.to_le_bytes().repeat(tiles)).unwrap();
    let data = BASE64_STANDARD.encode(encoder.finish().unwrap());
    map(&layer(1, &data))
        .replace(r#""csv""#, r#""base64" compression="zlib""#)
        .replace(r#"width="6" height="2""#, &format!(r#"width="{side}" height="{side}""#))
}

#[test]
fn an_oversized_tiled_map_is_refused() {
    let edit = |from, to| changed(&plain(""), &[(from, to)]);
    let sized = |size| edit(r#"width="6" height="2""#, size);
    let blank = |id| format!(r#"<layer id="{id}" width="1" height="1"/>"#);
    let apart = infinite(|layer| layer(1, 0) + &layer(2, 40_000));
    let mut trials = Trials::new();
    for (text, cause) in [
        (sized(r#"width="100000" height="100000""#), "100000x100000, past the limit"),
        (sized(r#"width="8000" height="8000""#), "33554432 cells"),
        (
            apart.replace(r#"x="40000" y="0""#, r#"x="40000" y="40000""#),
            "40016x40016, past the limit",
        ),
        (apart, "40016x16, past the limit"),
        (edit(r#"id="1" width="6" height="2""#, r#"width="70000" height="70000""#), "70000x70000"),
        (edit(r#"tilecount="160""#, r#"tilecount="4000000000""#), "tiles in its tilesets"),
        (packed(4, 1 << 20), "data for more than its 16 cells"),
        (packed(2049, 2049 * 2049), "4194304 tiles"),
        (map(&(1..9000).map(blank).collect::<String>()), "16384 tilemaps"),
        (
            map(&(1..9).map(blank).collect::<String>())
                .replace(r#""6" height="2""#, r#""4000" height="4000""#),
            "cells in all its tilemaps",
        ),
        (map(&("<group>".repeat(20_000) + &"</group>".repeat(20_000))), "64 nested elements"),
    ] {
        trials.expect("tmx", &text, cause);
    }
    let fits = packed(4, 16).replace("</map>", &format!("{UNITS}</map>"));
    assert_eq!(trials.errors("tmx", &fits), "");
}

#[test]
fn a_damaged_tiled_map_is_refused() {
    let mut trials = Trials::new();
    let edit = |from, to| changed(&plain(UNITS), &[(from, to)]);
    let no_image =
        collection(&trials.studio, 0..1).replace("</tileset>", r#"<tile id="1"/></tileset>"#);
    let huge = r#"<tileset tilecount="4000000000" tilewidth="16" tileheight="16" columns="1"/>"#;
    trials.studio.write("huge.tsx", huge);
    trials.studio.write("self.tx", r#"<template><object template="self.tx"/></template>"#);
    let using = |file| map(&format!(r#"<tileset firstgid="400" source="{file}"/>"#));
    for (text, cause) in [
        (edit(r#"width="6""#, r#"width="0""#), "the map is empty"),
        (edit(r#"width="6""#, r#"width="-6""#), "'width'"),
        (edit(r#"tilewidth="16""#, r#"tilewidth="0""#), "map: `tilewidth` is 0"),
        (edit(r#"x="1""#, r#"x="NaN""#), "object `Ada`: `x` is NaN"),
        (edit("1,1,1,1,1,1, ", ""), "layer `1`: it has data for 6 of its 12 cells"),
        (edit(r#"firstgid="1""#, r#"firstgid="2""#), "no tileset has tile 1"),
        (edit(r#"columns="16""#, r#"columns="16" margin="300""#), "`ground`: its margin"),
        (edit(r#"tilecount="160" "#, ""), "`ground`: Missing attribute: tilecount"),
        (edit("orthogonal", "oblique"), "oblique maps"),
        (edit("</map>", ""), "the file ends too soon"),
        (edit(r#"name="Ada""#, r#"template="self.tx""#), "self.tx: it leads back to itself"),
        (map(&(no_image + &layer(1, "401,1,1,1,1,1, 1,1,1,1,1,1"))), "props tile 1 has no image"),
        (using("huge.tsx"), "tiles in its tilesets"),
        (using("gone.tsx"), "gone.tsx"),
    ] {
        trials.expect("tmx", &text, cause);
    }
}

#[test]
fn a_damaged_or_oversized_ldtk_level_is_refused_and_the_others_stay() {
    let mut trials = Trials::new();
    let wide = [(r#""pxWid":48,"pxHei":48"#, r#""pxWid":144000,"pxHei":144000"#)];
    let grid = r#""IntGrid","__cWid":3,"__cHei":3"#;
    for (edits, cause) in [
        (&wide[..], "level `West` is left out: the map is 9000x9000, past the limit"),
        (&[(grid, r#""IntGrid","__cWid":9000,"__cHei":9000"#)], "9000x9000, past the limit"),
        (&[(grid, r#""IntGrid","__cWid":2,"__cHei":3"#)], "it has 9 values for 6 cells"),
        (&[(grid, r#""IntGrid","__cWid":-3,"__cHei":3"#)], "its size has -3"),
        (&[(r#""pxWid":48"#, r#""pxWid":0"#)], "its size has 0"),
        (&[(r#""intGridCsv":[0,"#, r#""intGridCsv":[77,"#)], "does not define the value 77"),
        (
            &[(r#""layerDefUid":2"#, r#""layerDefUid":77"#)],
            "`Terrain`: the project does not define it",
        ),
        (&[(r#""defUid":21"#, r#""defUid":77"#)], "`Rider`: the project does not define it"),
    ] {
        trials.expect("ldtk", &changed(ROOMS, edits), cause);
        assert_eq!(
            trials.studio.units().iter().map(|unit| unit.0).collect::<Vec<_>>(),
            ["Soldier"]
        );
    }
    let no_image = ROOMS.replace(r#""__tilesetDefUid":null"#, r#""__tilesetDefUid":77"#);
    trials.expect("ldtk", &no_image, "its tileset has no image file");
    for (from, to, cause) in [
        (r#"3,"gridSize":16"#, r#"3,"gridSize":100000"#, "`Cover`: its gridSize has 100000"),
        (r#""worldX":-48"#, r#""worldX":-480000"#, "past the limit of 8192x8192"),
    ] {
        trials.expect("ldtk", &changed(ROOMS, &[(from, to)]), cause);
    }
}

#[test]
fn a_rule_file_with_too_many_prices_is_refused() {
    let list = |value| (0..3000).map(|name| format!(r#""{name}": {value},"#)).collect::<String>();
    let text =
        format!("(version: 1, terrain: {{{}}}, classes: {{{}}})", list("1"), list("(others: 2)"));
    assert_eq!(text.parse::<MovementRules>(), Err(FileFault::OverLimit(FileLimit::Prices)));
}

#[test]
fn no_number_in_a_map_makes_anything_panic() {
    const NUMBERS: [&str; 9] =
        ["0", "-1", "7", "4000", "100000", "2147483647", "-2147483648", "4294967295", "1e30"];
    let rounds = std::env::var("SOAK_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    let hexes = r#""hexagonal" staggeraxis="x" staggerindex="odd" hexsidelength="8""#;
    let grouped = |layer| format!(r#"<group id="7" offsetx="3" offsety="4">{layer}</group>"#);
    let chunks = infinite(|layer| layer(1, 0) + &grouped(layer(2, -16)) + UNITS);
    let samples = [
        ("tmx", plain(UNITS)),
        ("tmx", chunks.replace("\"orthogonal\"", hexes)),
        ("ldtk", ROOMS.into()),
    ];
    let (mut trials, mut random) = (Trials::new(), fastrand::Rng::with_seed(1));
    for (extension, sample) in samples.iter().cycle().take(60 * rounds) {
        let is_number = |at: &usize| {
            sample[*at..].starts_with(|it: char| it.is_ascii_digit())
                && [r#"=""#, ":", ",", "["].iter().any(|before| sample[..*at].ends_with(before))
        };
        let start = random.choice((0..sample.len()).filter(is_number).collect::<Vec<_>>()).unwrap();
        let rest = sample[start..].trim_start_matches(|it: char| it.is_ascii_digit());
        let text = [&sample[..start], random.choice(NUMBERS).unwrap(), rest].concat();
        assert!(!trials.errors(extension, &text).contains("panicked"), "{text}");
    }
}
