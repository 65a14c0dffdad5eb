//! What Tiled allows and its loader gets wrong: each map is walked as the editor draws it.

use bevy_ecs_tiled::prelude::{
    RespawnTiledMap, TiledLayer, TiledMap, TiledMapLayerZOffset, TiledTileId, TiledTilemap,
    tiled::ObjectData,
};

use super::{
    studio::*,
    tiled::{TILESETS, layer, map, open, plain, top_row},
};

pub fn loaded(text: &str, settings: impl Bundle) -> Studio {
    let mut studio = open(text, settings);
    studio.finish_loading();
    studio
}

/// Each layer has one chunk of two cells, at the given column.
pub fn infinite(layers: impl Fn(&dyn Fn(u32, i32) -> String) -> String) -> String {
    let layer = |id, x| {
        let chunk = format!(r#"<chunk x="{x}" y="0" width="2" height="1">1,4</chunk>"#);
        format!(
            r#"<layer id="{id}" width="6" height="2"><data encoding="csv">{chunk}</data></layer>"#
        )
    };
    map(&layers(&layer)).replace("<map ", r#"<map infinite="1" "#)
}

/// Images of 16x16, with the given ids.
pub fn collection(studio: &Studio, ids: impl Iterator<Item = u32>) -> String {
    let tile = |id| {
        studio.write(&format!("{id}.png"), include_bytes!("../../../assets/knight.png"));
        format!(r#"<tile id="{id}"><image source="{id}.png" width="16" height="16"/></tile>"#)
    };
    let tiles: String = ids.map(tile).collect();
    let size = r#"tilewidth="16" tileheight="16" tilecount="12" columns="0""#;
    format!(r#"<tileset firstgid="400" name="props" {size}>{tiles}</tileset>"#)
}

fn depths(studio: &mut Studio) -> Vec<f32> {
    let layers = studio.get::<Layers>(studio.board).unwrap().iter();
    layers.map(|layer| studio.get::<GlobalTransform>(layer).unwrap().translation().z).collect()
}

#[test]
fn every_layer_is_within_the_default_camera_and_in_order() {
    let group = |id: u32, count: u32| {
        let layers: String =
            (1..=count).map(|n| layer(id + n, "1,0,0,0,0,0, 0,0,0,0,0,0")).collect();
        format!(r#"<group id="{id}">{layers}</group>"#)
    };
    let text = map(&(group(10, 3) + &group(20, 4)));
    let mut studio = loaded(&text, TiledBoard::default());
    assert_eq!(depths(&mut studio), [-6.0, -5.0, -4.0, -3.0, -2.0, -1.0, 0.0].map(|z| z * 100.0));
    studio.configure(TiledMapLayerZOffset(1.0));
    studio.ticks(2);
    assert_eq!(depths(&mut studio), [-6.0, -5.0, -4.0, -3.0, -2.0, -1.0, 0.0]);

    let many = depths(&mut loaded(&map(&group(10, 31)), TiledBoard::default()));
    assert_eq!(many, (-30..=0).map(|z| z as f32 * 30.0).collect::<Vec<_>>());
}

#[test]
fn an_infinite_map_spans_the_layers_in_its_groups() {
    let grouped = |layer: String| format!(r#"<group id="7">{layer}</group>"#);
    for (text, width, x) in [
        (infinite(|layer| grouped(layer(1, -16))), 32, 0),
        (infinite(|layer| layer(1, 0) + &grouped(layer(2, -16))), 32, 0),
        (infinite(|layer| layer(1, 0) + &grouped(layer(2, 32))), 48, 32),
    ] {
        let mut studio = loaded(&text, TiledBoard::default());
        assert_eq!(studio.get(studio.board), Some(&TilemapSize::new(width, 16)));
        assert_eq!((studio.price([x, 15], [x + 1, 15]), studio.errors()), (Some(2.5), vec![]));
    }
    let blank = infinite(|_| r#"<layer id="1" width="6" height="2"><data/></layer>"#.into());
    assert_eq!(loaded(&blank, TiledBoard::default()).errors(), []);
}

#[test]
fn units_and_doors_keep_their_cells_when_an_infinite_map_grows() {
    let mut studio = loaded(&infinite(|layer| layer(1, 0)), TiledBoard::default());
    let (board, unit) = (studio.board, studio.unit_at(TilePos::new(0, 15)));
    let edge = |x| Edge::on(board, TilePos::new(x, 15), TilePos::new(x + 1, 15));
    let door = studio.spawn((edge(0), Crossing::OpenDoor));
    studio.edit("map.tmx", infinite(|layer| layer(1, 0) + &layer(2, -16)));
    studio.wait_for(|studio| studio.get(board) == Some(&TilemapSize::new(32, 16)));
    assert_eq!((studio.tile_of(unit), studio.get(door)), (TilePos::new(16, 15), Some(&edge(16))));
}

#[test]
fn a_picture_over_a_hole_leaves_it_a_hole() {
    let layers = [(1, "1,0,0,0,1,1"), (2, "0,9,9,4,9,0"), (3, "0,9,4,9,0,0")];
    let text = map(&layers.map(|(id, top)| layer(id, &format!("{top}, 1,1,1,1,1,1"))).concat());
    let mut studio = loaded(&text, TiledBoard::default());
    assert_eq!(top_row(&mut studio), [Some(1.0), None, Some(2.5), Some(2.5), Some(1.0), Some(1.0)]);
    studio.configure(EmptyCells(Terrain::new(2)));
    assert_eq!(top_row(&mut studio)[1], Some(2.0));
    let board = studio.board;
    studio.remove::<EmptyCells>(board);
    assert_eq!(top_row(&mut studio)[1], None);
}

#[test]
fn terrain_lies_where_its_layers_offset_puts_it() {
    let with_offset = |orientation: &str, x: i32, y: i32| {
        let upper = layer(2, "0,0,0,0,0,0, 0,4,0,0,0,0");
        let text = plain(&format!(r#"<group id="3" offsetx="{x}" offsety="{y}">{upper}</group>"#));
        let mut studio =
            loaded(&text.replace("\"orthogonal\"", orientation), TiledBoard::default());
        let dear = every_tile(TilemapSize::new(6, 2)).find(|&tile| {
            let top = studio.tile_entity(tile);
            studio.get::<Terrain>(top).is_some()
        });
        (dear.map(|tile| [tile.x, tile.y]), studio.faults())
    };
    let (square, isometric) = ("\"orthogonal\"", "\"isometric\"");
    let hexes = r#""hexagonal" staggeraxis="y" staggerindex="odd" hexsidelength="8""#;
    assert_eq!(with_offset(square, 30, -16), (Some([3, 1]), vec![]));
    assert_eq!(with_offset(square, 8, -8), (Some([1, 0]), vec![]));
    assert_eq!(with_offset(isometric, 16, 16), (Some([3, 0]), vec![]));
    assert_eq!(with_offset(isometric, 0, -16), (Some([1, 0]), vec![]), "that is height");
    assert_eq!(with_offset(hexes, 32, 0), (Some([3, 0]), vec![]));
    assert_eq!(
        with_offset(hexes, 8, -12),
        (Some([1, 0]), vec![FileFault::LayerOffHexes("".into())])
    );
}

#[test]
fn an_object_of_any_shape_stands_where_the_editor_shows_it() {
    let shifted = r#"<tileset firstgid="400" name="wide" tilewidth="32" tileheight="32" tilecount="1" columns="1">
     <tileoffset x="-8" y="0"/><image source="terrain.png" width="32" height="32"/>
    </tileset>"#;
    let tile_of = |orientation, object: &str| {
        // The board lies under the first layer that has tiles.
        let empty = layer(5, "0,0,0,0,0,0, 0,0,0,0,0,0").replace("id=", r#"offsetx="99" id="#);
        let ground = layer(1, "1,1,1,1,1,1, 1,1,1,1,1,1");
        let units = format!(
            r#"<objectgroup id="2" name="Units"><object id="1" {object}</object></objectgroup>"#
        );
        let text =
            map(&[shifted, &empty, &ground, &units].concat()).replace("orthogonal", orientation);
        loaded(&text, TiledBoard::default().with_units("Units")).units()[0].1
    };
    for (object, tile) in [
        (r#"x="2" y="2"><polygon points="48,16 60,16 60,28"/>"#, [3, 0]),
        (r#"x="90" y="30"><polyline points="0,0 -36,-44"/>"#, [4, 1]),
        (r#"x="10" y="10" width="60" height="28"><text>Ada</text>"#, [2, 0]),
        (r#"x="48" y="16" width="16" height="16" rotation="180">"#, [2, 1]),
        (r#"x="32" y="16" gid="1">"#, [2, 1]),
        (r#"x="32" y="32" width="32" height="32" gid="400">"#, [2, 0]),
    ] {
        assert_eq!(tile_of("orthogonal", object), tile, "{object}");
    }
    // It is turned on the screen, where a cell is twice as wide as it is high.
    let turned = r#"x="10" y="28" width="48" height="0" rotation="-53.13">"#;
    let text = plain(&format!(
        r#"<objectgroup id="2" name="Units"><object id="1" {turned}</object></objectgroup>"#
    ));
    let text = text.replace("orthogonal", "isometric").replacen(
        r#"tilewidth="16""#,
        r#"tilewidth="32""#,
        1,
    );
    assert_eq!(loaded(&text, TiledBoard::default().with_units("Units")).units()[0].1, [0, 1]);
}

#[test]
fn hexes_of_odd_sizes_are_as_far_apart_as_in_the_editor() {
    // Tiled rounds a hex of 55x65 with a side of 32 to 54x64, and has its rows 48 apart.
    for (axis, [width, height], point, tile) in [
        ('y', [55, 65], [32 * 54 + 27, 38 * 48 + 32], [32, 1]),
        ('x', [65, 55], [38 * 48 + 32, 32 * 54 + 27], [38, 7]),
    ] {
        let (gids, [x, y]) = (vec!["1"; 1600].join(","), point);
        let text = format!(
            r#"<map version="1.10" orientation="hexagonal" width="40" height="40" tilewidth="{width}"
              tileheight="{height}" hexsidelength="32" staggeraxis="{axis}" staggerindex="odd">{TILESETS}
             <layer id="1" width="40" height="40"><data encoding="csv">{gids}</data></layer>
             <objectgroup id="2" name="Units"><object id="1" x="{x}" y="{y}"><point/></object></objectgroup>
            </map>"#
        );
        assert_eq!(loaded(&text, TiledBoard::default().with_units("Units")).units()[0].1, tile);
    }
}

#[test]
fn a_tile_that_is_not_drawn_is_named_and_a_flipped_one_counts() {
    let (layer_name, cell) = (String::new, ivec2(2, 0));
    for (gid, price, faults) in [
        (0xe000_0004_u32, Some(2.5), vec![]),
        (0x1000_0001, None, vec![FileFault::TurnedHex { layer: layer_name(), cell }]),
        (999, None, vec![FileFault::UnknownTile { layer: layer_name(), cell }]),
    ] {
        let text = map(&layer(1, &format!("1,1,{gid},1,1,1, 1,1,1,1,1,1")));
        let mut studio = loaded(&text, TiledBoard::default());
        assert_eq!((top_row(&mut studio)[2], studio.faults()), (price, faults));
    }
}

#[test]
fn a_collections_pictures_are_the_same_after_a_load_in_another_app() {
    let start = || {
        let mut studio = Studio::new();
        let gids = (0..12).map(|id| (400 + 3 * id).to_string()).collect::<Vec<_>>().join(",");
        let props = collection(&studio, (0..12).map(|id| 3 * id));
        studio.write("map.tmx", map(&(props + &layer(1, &gids))));
        let board = (TiledMap(studio.load("map.tmx")), TiledBoard::default());
        studio.open(board);
        studio.finish_loading();
        studio
    };
    let (mut studio, mut fresh, format) = (start(), start(), SaveFormat::default());
    let maps = [studio.board];
    let text = format.save(studio.world_mut(), &maps).unwrap();
    let maps = [fresh.board];
    format.load(fresh.world_mut(), &maps, &text).unwrap();

    let mut tiles = fresh.world_mut().query::<(&TiledTileId, &TileTextureIndex, &TilemapId)>();
    assert_eq!(tiles.iter(fresh.world()).count(), 12);
    for (id, index, map) in tiles.iter(fresh.world()) {
        let image = fresh.get::<TilemapTexture>(map.0).unwrap().image_handles()[index.0 as usize];
        assert_eq!(image.path().unwrap().to_string(), format!("{}.png", id.0));
    }
}

#[test]
fn a_collection_that_the_renderer_would_panic_on_is_left_out() {
    let mut studio = Studio::new();
    let props = collection(&studio, 0..1).replace("0.png", "terrain.png");
    let empty = collection(&studio, 0..0).replace("400", "500").replace("props", "none");
    studio.write("map.tmx", map(&(props + &empty + &layer(1, "400,1,1,1,1,1, 1,1,1,1,1,1"))));
    let board = (TiledMap(studio.load("map.tmx")), TiledBoard::default());
    studio.open(board);
    studio.finish_loading();
    assert_eq!(studio.faults(), [FileFault::TilesetLeftOut("props".into())]);
    let mut drawn = studio.world_mut().query::<&TiledTilemap>();
    assert_eq!(drawn.iter(studio.world()).count(), 2);
}

#[test]
fn tilesets_of_one_name_keep_their_own_pictures() {
    let mut studio = Studio::new();
    let props = collection(&studio, 0..1).replace("props", "ground");
    studio.write("map.tmx", map(&(props + &layer(1, "400,4,1,1,1,1, 1,1,1,1,1,1"))));
    let board = (TiledMap(studio.load("map.tmx")), TiledBoard::default());
    studio.open(board);
    studio.finish_loading();
    assert_eq!(
        (&top_row(&mut studio)[..2], studio.errors()),
        (&[Some(1.0), Some(2.5)][..], vec![])
    );
}

#[test]
fn layers_with_no_ids_are_all_replaced_by_a_respawn() {
    let text = plain(&layer(2, "4,0,0,0,0,0, 0,0,0,0,0,0"));
    let text = text.replace(r#"<layer id="1""#, "<layer").replace(r#"<layer id="2""#, "<layer");
    let mut studio = loaded(&format!("\u{feff}{text}"), TiledBoard::default());
    studio.configure(RespawnTiledMap);
    studio.finish_loading();
    let layers = studio.world_mut().query::<&TiledLayer>().iter(studio.world()).count();
    assert_eq!((layers, &top_row(&mut studio)[..2]), (2, &[Some(2.5), Some(1.0)][..]));
}

#[test]
fn each_edit_to_a_tileset_or_a_template_in_its_own_file_arrives() {
    let tileset = |cost: u32| {
        format!(
            r#"<tileset name="ground" tilewidth="16" tileheight="16" tilecount="1" columns="1">
             <image source="terrain.png" width="16" height="16"/>
             <tile id="0"><properties><property name="cost" type="int" value="{cost}"/></properties></tile>
            </tileset>"#
        )
    };
    let template = |name: u32| {
        format!(
            r#"<template><tileset firstgid="1" source="ground.tsx"/>
             <object name="{name}" gid="1" width="16" height="16">
              <properties><property name="a" value="{name}"/><property name="b" value="old"/></properties>
             </object>
            </template>"#
        )
    };
    let objects = r#"
        <objectgroup id="2" name="Units"><object id="1" template="sets/unit.tx" x="16" y="16">
         <properties><property name="b" value="own"/></properties>
        </object></objectgroup>"#;
    let text = map(&(layer(1, "5,5,5,5,5,5, 5,5,5,5,5,5") + objects))
        .replace(TILESETS, r#"<tileset firstgid="5" source="sets/ground.tsx"/>"#);
    let mut studio = Studio::new();
    studio.write("sets/terrain.png", include_bytes!("../../../assets/terrain.png"));
    studio.add_observer(|placed: On<UnitPlaced<ObjectData>>, mut commands: Commands| {
        let values = ["a", "b", "cost"].map(|key| &placed.object.properties[key]);
        commands.entity(placed.entity).insert(Name::new(format!("{values:?}")));
    });
    for number in [2, 3, 4, 2] {
        studio.write("sets/ground.tsx", tileset(number));
        studio.write("sets/unit.tx", template(number));
        // The file watcher reloads each map that has read the file.
        studio.edit("map.tmx", &text);
        let map = TiledMap(studio.load("map.tmx"));
        if studio.get::<TiledMap>(studio.board).is_none() {
            studio.open((map.clone(), TiledBoard::default()));
        }
        studio.wait_for(|studio| studio.price([0, 0], [1, 0]) == Some(number.into()));
        studio.open((map, TiledBoard::default().with_units("Units")));
        studio.finish_loading();
        let values =
            format!(r#"[StringValue("{number}"), StringValue("own"), IntValue({number})]"#);
        assert_eq!((studio.errors(), studio.units()), (vec![], vec![(&*values, [1, 1])]));
    }
}

#[test]
fn names_that_nothing_prices_are_reported() {
    let text = map(&layer(1, "2,3,3,1,1,1, 1,1,1,1,1,1"));
    let unpriced = FileFault::UnpricedTerrain(vec!["Wall".into(), "forest".into()]);
    assert_eq!(loaded(&text, TiledBoard::default()).faults(), [unpriced]);

    let mut studio = open(&text, TiledBoard::default());
    let unit = studio.unit_at(TilePos::new(0, 0));
    studio.insert(unit, MovementClass::default().without("wall"));
    studio.finish_loading();
    assert_eq!(studio.errors(), []);
}
