//! Real maps against the brute-force search. They are not part of the project, so this runs only
//! when asked: `MAP_DATA=folder cargo test -- --ignored`, where the folder has a `wesnoth/`.

use std::{collections::HashMap, fs::read_to_string, path::PathBuf};

use fastrand::Rng;

use crate::{
    brute_force::{Ground, Model, Other},
    game::*,
    oracle::parts,
};

const IMPASSABLE: u32 = 99;

#[test]
#[ignore = "needs outside maps"]
fn wesnoth_maps_agree_with_a_brute_force_search() {
    let folder =
        PathBuf::from(std::env::var_os("MAP_DATA").expect("MAP_DATA is not set")).join("wesnoth");
    let table = read_to_string(folder.join("costs.tsv")).unwrap().leak();
    let rows = table.lines().skip(1).map(|line| line.split('\t'));
    let costs: HashMap<_, Vec<u32>> = rows
        .map(|mut row| (row.next().unwrap(), row.map(|cost| cost.parse().unwrap()).collect()))
        .collect();
    let files = folder.read_dir().unwrap().map(|file| file.unwrap().path());
    let maps: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "map")).collect();
    assert_eq!(maps.len(), 10);

    for (path, (class, points)) in maps
        .iter()
        .flat_map(|path| [5, 8, 7].into_iter().enumerate().map(move |class| (path, class)))
    {
        let text = read_to_string(path).unwrap();
        let code =
            |cell: &str| *costs.get_key_value(cell.split_whitespace().last().unwrap()).unwrap().0;
        let rows: Vec<Vec<_>> = text
            .lines()
            .rev()
            .filter(|line| !line.is_empty())
            .map(|line| line.split(',').map(code).collect())
            .collect();
        let size = TilemapSize::new(rows[0].len() as u32, rows.len() as u32);
        // Even columns sit lower.
        let kind = TilemapType::Hexagon(HexCoordSystem::ColumnOdd);
        let mut game = Game::empty(TacticalMovementPlugins::default(), size);
        game.configure(kind);
        let mut model =
            Model { size, kind, passes_allies: true, full: parts(Cost::new(points)), ..default() };
        let within_border =
            |tile: &TilePos| (1..size.x - 1).contains(&tile.x) && (1..size.y - 1).contains(&tile.y);
        for tile in every_tile(size).filter(within_border) {
            let code = rows[tile.y as usize][tile.x as usize];
            game.spawn_tile(tile, Terrain::IMPASSABLE.named(code));
            let cost = Some(costs[code][class]).filter(|&cost| cost < IMPASSABLE);
            model.ground.insert(
                tile,
                Ground { cost: cost.map(|cost| parts(Cost::new(cost))), ..default() },
            );
        }

        let mut open: Vec<_> =
            model.ground.iter().filter_map(|(&tile, ground)| ground.cost.and(Some(tile))).collect();
        Rng::with_seed(class as u64).shuffle(&mut open);
        for (index, &tile) in open[1..open.len() / 12].iter().enumerate() {
            let zone = ZoneOfControl::default();
            game.spawn((UnitOf(game.board), OnTile(tile), Side(index as u8 % 2), zone));
            model.others.push(Other { tile, is_ally: index % 2 == 0, zone: Some(zone) });
        }
        let listed = costs.iter().filter(|(_, costs)| costs[class] < IMPASSABLE);
        let class = listed.fold(MovementClass::nowhere(), |listed, (&code, costs)| {
            listed.with(code, costs[class])
        });
        let unit = game.unit_at(open[0]);
        game.insert(unit, (Side(0), PassesAllies, class, MovementPoints::new(points)));
        model.check(&mut game, unit, &open[open.len() - 60..]);
    }
}
