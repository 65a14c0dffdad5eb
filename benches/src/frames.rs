//! Whole frames, without the renderer, on landscapes of several sizes.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{
    Setup,
    maps::{Map, Moves},
    ours::Ours,
    timing::{header, time},
};

pub fn report(_: &Setup) {
    header(&[
        "map",
        "Bevy alone, µs",
        "idle",
        "danger zone of 100",
        "hover with overlays",
        "order, planned and begun",
    ]);
    for side in [32, 64, 1024] {
        let map = Map::landscape(side);
        let mut ours = Ours::new(&map, Moves::Four);
        ours.app
            .add_plugins(AssetPlugin::default())
            .init_asset::<Mesh>()
            .init_asset::<ColorMaterial>();
        let mut bevy = App::new();
        bevy.add_plugins((MinimalPlugins, AssetPlugin::default()))
            .init_asset::<Mesh>()
            .init_asset::<ColorMaterial>();
        bevy.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(1));
        let alone = time(&[(); 200], |()| bevy.update()).0;
        let idle = time(&[(); 200], |()| ours.app.update()).0;

        // The same battle on each map: 100 enemies in one corner, and our unit among them.
        let (board, (everywhere, _)) = (ours.board, ours.mainland(&map));
        let tiles: Vec<_> =
            everywhere.iter().copied().filter(|tile| tile.x < 64 && tile.y < 64).collect();
        let rules = (
            MovementPoints::new(12),
            Weapon { min: 1, max: 2 },
            ZoneOfControl::default(),
            PassesAllies,
        );
        let units = (0..)
            .zip(&tiles[..101])
            .map(|(index, &tile)| (UnitOf(board), OnTile(tile), Side(index.min(1)), rules));
        let units: Vec<_> = ours.app.world_mut().spawn_batch(units).collect();
        ours.app.insert_resource(PlayerSide(Side(0))).init_resource::<DangerZone>();
        ours.app.world_mut().trigger(Select { entity: units[0] });
        ours.app.update();
        let danger = time(&[(); 5], |()| ours.paths().danger_zone(Side(0))).0;

        let is_on_screen =
            |tile: &TilePos| tile.x.abs_diff(tiles[0].x) < 16 && tile.y.abs_diff(tiles[0].y) < 10;
        let on_screen: Vec<_> = tiles.iter().copied().filter(is_on_screen).collect();
        let (hover, _) = time(&on_screen, |tile| {
            ours.app.insert_resource(HoveredTile(Some(Place::new(board, tile)))).update()
        });

        units.iter().for_each(|&unit| _ = ours.app.world_mut().despawn(unit));
        let unit = ours.app.world_mut().spawn((UnitOf(board), OnTile(tiles[0]))).id();
        let (order, _) = time(&on_screen, |tile| {
            ours.app.world_mut().entity_mut(unit).insert(OnTile(tiles[0]));
            ours.app.world_mut().trigger(MoveTo::new(unit, tile));
            ours.app.update();
        });
        println!(
            "| {} | {alone:.0} | {idle:.0} | {danger:.0} | {hover:.0} | {order:.0} |",
            map.name
        );
    }
}

/// A range and a route among 300 portals that all lead to each other.
pub fn report_portals(_: &Setup) {
    header(&["map", "range, µs", "route"]);
    let map = Map::landscape(100);
    let mut ours = Ours::new(&map, Moves::Four);
    let (board, (tiles, _)) = (ours.board, ours.mainland(&map));
    for (index, &from) in tiles[..300].iter().enumerate() {
        let portals = tiles[..index]
            .iter()
            .map(|&to| (Edge::on(board, from, to), Crossing::Portal(Cost::new(1))));
        ours.app.world_mut().spawn_batch(portals);
    }
    let mut paths = ours.paths();
    let from = |tile| Search::on(board, tile).with_points(MovementPoints::new(12));
    let (range, _) = time(&tiles[300..320], |tile| paths.range(from(tile)).unwrap());
    let (route, _) = time(&tiles[300..320], |tile| paths.route(from(tile), tiles[400]).unwrap());
    println!("| {} | {range:.0} | {route:.0} |", map.name);
}
