//! Saving and loading a whole game.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{
    Setup,
    maps::Moves,
    ours::Ours,
    timing::{header, once},
};

/// The size is of the map alone. The times are with 100 units in mid-step.
pub fn report(setup: &Setup) {
    header(&["map", "bytes a tile", "save, ms", "load onto the map", "load into an empty app"]);
    let ms = |work: &mut dyn FnMut()| once(work).0.as_secs_f64() * 1e3;
    for map in setup.maps.iter().filter(|map| map.text.size().count() <= 512 * 512) {
        let (mut ours, format) = (Ours::new(map, Moves::Four), SaveFormat::default());
        let (tiles, _) = ours.mainland(map);
        let (maps, app) = ([ours.board], &mut ours.app);
        let terrain = format.save(app.world_mut(), &maps).unwrap();
        for &[from, to] in tiles.as_chunks::<2>().0.iter().take(100) {
            let unit = app.world_mut().spawn((UnitOf(maps[0]), OnTile(from))).id();
            app.world_mut().trigger(MoveTo::new(unit, TilePos::new(to.x, from.y)).or_nearest());
        }
        (0..8).for_each(|_| app.update());
        let (world, mut text) = (app.world_mut(), String::new());
        let save = ms(&mut || text = format.save(world, &maps).unwrap());
        let onto = ms(&mut || format.load(world, &maps, &text).unwrap());
        let (whole, mut empty) = (format.save(world, &[]).unwrap(), App::new());
        empty.add_plugins((MinimalPlugins, TacticalMovementPlugins::default()));
        let fresh = ms(&mut || format.load(empty.world_mut(), &[], &whole).unwrap());
        let bytes = terrain.len() as f64 / map.text.size().count() as f64;
        println!("| {} | {bytes:.1} | {save:.0} | {onto:.0} | {fresh:.0} |", map.name);
    }
}
