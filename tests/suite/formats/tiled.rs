//! Terrain, units and reloads on small Tiled maps.

use bevy_ecs_tiled::prelude::{
    RespawnTiledMap, TiledLayer, TiledMap, TiledTilemap,
    tiled::{ObjectData, PropertyValue},
};

use super::studio::*;

/// The first tileset's gids are 1 to 160, and the second's follow.
pub const TILESETS: &str = r#"
<tileset firstgid="1" name="ground" tilewidth="16" tileheight="16" tilecount="160" columns="16">
 <image source="terrain.png" width="256" height="160"/>
 <tile id="1" type="forest"/>
 <tile id="2" type="Wall"/>
 <tile id="3"><properties><property name="Cost" type="float" value="2.5"/></properties></tile>
 <tile id="4" type="Forest"><properties><property name="cost" type="int" value="6"/></properties></tile>
 <tile id="5"><properties><property name="biome" type="class" propertytype="Biome">
  <properties><property name="toll" type="int" value="8"/></properties>
 </property></properties></tile>
 <tile id="6"><properties><property name="cost" value="lots"/></properties></tile>
 <tile id="7" type="Rider"><properties><property name="points" type="int" value="6"/></properties></tile>
</tileset>
<tileset firstgid="161" name="ways" tilewidth="16" tileheight="16" tilecount="160" columns="16">
 <image source="terrain.png" width="256" height="160"/>
 <tile id="0" type="Road"/>
</tileset>"#;

pub const UNITS: &str = r#"<objectgroup id="9" name="Units">
 <object id="1" name="Ada" type="Soldier" x="1" y="17" width="14" height="14"/>
 <object id="2" gid="8" x="16" y="16" width="16" height="32"/>
</objectgroup>"#;

/// Six cells by two.
pub fn map(layers: &str) -> String {
    let size = r#"width="6" height="2" tilewidth="16" tileheight="16""#;
    format!(r#"<map version="1.10" orientation="orthogonal" {size}>{TILESETS}{layers}</map>"#)
}

pub fn layer(id: u32, gids: &str) -> String {
    format!(r#"<layer id="{id}" width="6" height="2"><data encoding="csv">{gids}</data></layer>"#)
}

pub fn plain(rest: &str) -> String {
    map(&(layer(1, "1,1,1,1,1,1, 1,1,1,1,1,1") + rest))
}

pub fn open(map: &str, settings: impl Bundle) -> Studio {
    let mut studio = Studio::new();
    studio.write("map.tmx", map);
    let board = (TiledMap(studio.load("map.tmx")), settings);
    studio.open(board);
    studio
}

/// The cost of each step up from the bottom row.
pub fn top_row(studio: &mut Studio) -> [Option<f64>; 6] {
    [0, 1, 2, 3, 4, 5].map(|x| studio.price([x, 0], [x, 1]))
}

#[test]
fn terrain_comes_from_classes_and_costs_on_every_layer_and_tileset() {
    let upper = format!(r#"<group id="3">{}</group>"#, layer(2, "1,161,0,0,0,0, 0,0,0,0,0,0"));
    let text = map(&(layer(1, "2,3,3,4,5,0, 1,1,1,1,1,1") + &upper));
    let mut studio = open(&text, TiledBoard::default());
    studio.finish_loading();
    assert_eq!(top_row(&mut studio), [Some(1.0), Some(1.0), Some(1.0), Some(2.5), Some(6.0), None]);

    let rules = studio.rules();
    studio.configure(rules);
    studio.finish_loading();
    assert_eq!(top_row(&mut studio), [Some(2.0), Some(0.5), None, Some(2.5), Some(6.0), None]);
    let dear_forest = studio.tile_entity(TilePos::new(4, 1));
    assert_eq!(studio.get(dear_forest), Some(&Terrain::new(6).named("Forest")));
    assert_eq!(studio.errors(), []);
}

#[test]
fn the_cost_can_be_a_member_of_a_class_property() {
    let text = map(&layer(1, "6,1,1,1,1,1, 1,1,1,1,1,1"));
    let mut studio = open(&text, TiledBoard::default());
    studio.finish_loading();
    assert_eq!(top_row(&mut studio)[0], Some(1.0));
    studio.configure(TiledBoard::default().with_cost_property("toll"));
    studio.finish_loading();
    assert_eq!((top_row(&mut studio)[0], studio.errors()), (Some(8.0), vec![]));
}

#[test]
fn objects_become_units_that_the_game_dresses() {
    let mut studio = open(&plain(UNITS), TiledBoard::default().with_units("units"));
    studio.add_observer(|placed: On<UnitPlaced<ObjectData>>, mut commands: Commands| {
        let mut unit = commands.entity(placed.entity);
        unit.insert(ClassName::new(placed.object.user_type.clone()));
        if let Some(&PropertyValue::IntValue(points)) = placed.object.properties.get("points") {
            unit.insert(MovementPoints::new(points as u32));
        }
    });
    studio.finish_loading();
    assert_eq!(studio.units(), [("Ada", [0, 0]), ("Rider", [1, 1])]);
    let mut dressed = studio.world_mut().query::<(&ClassName, &MovementPoints)>();
    let dressed = dressed.single(studio.world()).unwrap();
    assert_eq!(dressed, (&ClassName::new("Rider"), &MovementPoints::new(6)));

    let mut layers = studio.world_mut().query::<(&TiledLayer, &Visibility)>();
    for (layer, visibility) in layers.iter(studio.world()) {
        assert_eq!(matches!(layer, TiledLayer::Objects), visibility == Visibility::Hidden);
    }
}

#[test]
fn units_walk_on_through_a_hot_reload_and_a_respawn() {
    let mut studio = open(&plain(UNITS), TiledBoard::default().with_units("Units"));
    let rules = studio.rules();
    studio.configure(rules);
    studio.finish_loading();
    let ada = studio.first_unit();
    studio.trigger(MoveTo::new(ada, TilePos::new(5, 0)));
    studio.ticks(STEP + STEP / 2);

    studio.edit("map.tmx", map(&(layer(1, "1,1,1,1,1,1, 1,1,1,1,3,1") + UNITS)));
    studio.wait_for(|studio| studio.price([4, 1], [4, 0]).is_none());
    studio.finish_loading();
    studio.configure(RespawnTiledMap);
    studio.ticks(STEP);
    studio.configure(TilemapAnchor::Center);
    studio.settle();
    studio.update();

    assert_eq!(studio.outcomes(ada), [MoveOutcome::Arrived]);
    assert!(studio.entered(ada).contains(&TilePos::new(4, 1)), "it goes round the new wall");
    assert_eq!(studio.units(), [("Ada", [5, 0]), ("Rider", [1, 1])]);
    assert_eq!((studio.position(ada), studio.errors()), (vec2(40.0, -8.0), vec![]));
}

#[test]
fn a_save_is_loaded_onto_a_fresh_map_with_its_edits_and_places_no_unit_twice() {
    let start = || {
        let mut studio = open(&plain(UNITS), TiledBoard::default().with_units("Units"));
        studio.finish_loading();
        studio
    };
    let (mut studio, mut fresh, format) = (start(), start(), SaveFormat::default());
    let (ada, maps) = (studio.first_unit(), [studio.board]);
    studio.paint(TilePos::new(4, 0), Terrain::new(7));
    studio.trigger(MoveTo::new(ada, TilePos::new(5, 0)));
    studio.ticks(STEP + 3);
    let text = format.save(studio.world_mut(), &maps).unwrap();
    let maps = [fresh.board];
    format.load(fresh.world_mut(), &maps, &text).unwrap();
    assert_eq!(fresh.price([5, 0], [4, 0]), Some(7.0));
    for game in [&mut studio, &mut fresh] {
        game.settle();
        game.configure(RespawnTiledMap);
        game.finish_loading();
    }
    let [mut before, mut after] = [&studio, &fresh].map(Studio::units);
    before.sort();
    after.sort();
    assert_eq!((after[0], &after), (("Ada", [5, 0]), &before));
}

#[test]
fn no_layer_hides_the_overlay() {
    let layers: String = (2..5).map(|id| layer(id, "1,0,0,0,0,0, 0,0,0,0,0,0")).collect();
    let mut studio =
        open(&plain(&format!(r#"<group id="8">{layers}</group>"#)), TiledBoard::default());
    studio.finish_loading();
    let mut drawn = studio.world_mut().query_filtered::<&GlobalTransform, With<TiledTilemap>>();
    let top = drawn.iter(studio.world()).map(|map| map.translation().z).reduce(f32::max);
    assert_eq!(top, Some(0.0));
}

#[test]
fn each_fault_of_a_map_is_named() {
    use FileFault::*;
    let faults = |text: &str, settings: TiledBoard| {
        let mut studio = open(text, settings);
        studio.finish_loading();
        let errors = studio.errors();
        assert!(errors.iter().all(|error| error.file == "map.tmx"));
        errors.into_iter().map(|error| error.fault).collect::<Vec<_>>()
    };
    assert_eq!(
        faults(&plain(UNITS), TiledBoard::default().with_units("Unit").with_cost_property("tol")),
        [UnknownProperty("tol".into()), UnknownLayer("Unit".into())]
    );
    assert_eq!(
        faults(
            &map(&(layer(1, "1,1,7,7,1,1, 0,1,1,1,1,1") + UNITS)),
            TiledBoard::default().with_units("Units")
        ),
        [UnknownCost { of: "ground tile 6".into(), word: "lots".into() }, OffTheMap("Ada".into())]
    );
    let mixed = r#"<tileset firstgid="400" name="props" tilewidth="32" tileheight="32" tilecount="2" columns="0">
     <tile id="0"><image source="terrain.png" width="16" height="16"/></tile>
     <tile id="1"><image source="terrain.png" width="32" height="32"/></tile>
    </tileset>"#;
    assert_eq!(
        faults(&map(&(mixed.to_owned() + &layer(1, "400,1,1,1,1,1, 1,1,1,1,1,1"))), default()),
        [TilesetLeftOut("props".into())]
    );
}

#[test]
fn a_map_that_fails_ends_its_orders_with_a_reason() {
    for (text, word) in [
        (plain("").replace("orthogonal", "staggered"), "staggered"),
        (plain("").replace("terrain.png", "gone.png"), "gone.png"),
        (plain("").replace("csv", "morse"), "morse"),
    ] {
        let mut studio = open(&text, TiledBoard::default());
        let unit = studio.unit_at(TilePos::new(0, 0));
        studio.trigger(MoveTo::new(unit, TilePos::new(1, 0)));
        studio.finish_loading();
        let [error] = &studio.errors()[..] else { panic!("not one error") };
        assert!(error.file == "map.tmx" && error.to_string().contains(word), "{error}");
        assert_eq!(studio.outcomes(unit), [RouteError::NoBoard.into()]);
    }
}

#[test]
fn a_broken_edit_keeps_the_board() {
    let mut studio = open(&plain(""), TiledBoard::default());
    studio.finish_loading();
    studio.edit("map.tmx", "<map");
    studio.wait_for_error();
    studio.ticks(3);
    assert_eq!((studio.errors().len(), studio.price([0, 0], [5, 0])), (1, Some(5.0)));
}
