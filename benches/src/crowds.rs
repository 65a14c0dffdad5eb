//! Thousands of walkers, in whole frames without the renderer.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{
    Setup,
    maps::{Map, Moves},
    ours::Ours,
    timing::{header, once},
};

const FRAME_MS: f64 = 1000.0 / 60.0;

#[derive(Resource, Default)]
struct Counts {
    planned: usize,
    steps: usize,
}

/// Runs a 60 Hz frame of one tick, and gives its milliseconds.
fn frame(ours: &mut Ours) -> f64 {
    once(|| ours.app.update()).0.as_secs_f64() * 1e3
}

/// Gives orders in one frame, and runs until each has its plan. Returns the seconds that takes at
/// 60 Hz, the longest frame, and how many frames were dropped.
fn burst(ours: &mut Ours, units: usize, give: impl FnOnce(&mut Commands)) -> String {
    ours.app.insert_resource(Counts::default());
    let giving = once(|| {
        give(&mut ours.app.world_mut().commands());
        ours.app.world_mut().flush();
    });
    let mut frames = vec![giving.0.as_secs_f64() * 1e3 + frame(ours)];
    while ours.app.world().resource::<Counts>().planned < units {
        frames.push(frame(ours));
    }
    let seconds = frames.iter().map(|ms| ms.max(FRAME_MS)).sum::<f64>() / 1e3;
    let dropped = frames.iter().filter(|&&ms| ms > FRAME_MS).count();
    let mean = frames.iter().sum::<f64>() / frames.len() as f64;
    let longest = frames.iter().copied().fold(0.0, f64::max);
    format!(
        "{seconds:.2} s; {mean:.1}, {:.1}, {longest:.1} ms; {dropped} of {}",
        frames[0],
        frames.len()
    )
}

pub fn report(setup: &Setup) {
    header(&[
        "map, units",
        "walking frame, ms",
        "µs a unit",
        "steps a frame",
        "with a unit spawned each frame",
        "with a tile edited each frame",
        "queries back to back",
        "separate goals: last plan; mean, first and longest frame; dropped",
        "one group: the same",
    ]);
    let is_roomy = |map: &&Map| map.text.size().count() >= 512 * 512;
    for map in setup.maps.iter().filter(is_roomy) {
        for count in [1000, 3000, 10_000] {
            println!("| {}, {count} | {} |", map.name, row(map, count).join(" | "));
        }
    }
}

fn row(map: &Map, count: usize) -> [String; 8] {
    const FRAMES: usize = 600;
    let mut ours = Ours::new(map, Moves::Four);
    let (board, (tiles, _)) = (ours.board, ours.mainland(map));
    ours.warm_up();
    ours.app
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .add_observer(|_: On<MoveStarted>, mut counts: ResMut<Counts>| counts.planned += 1)
        .add_observer(|_: On<TileEntered>, mut counts: ResMut<Counts>| counts.steps += 1)
        .add_observer(|ended: On<MoveEnded>, mut counts: ResMut<Counts>| {
            let has_no_plan =
                matches!(ended.outcome, MoveOutcome::NoRoute(_) | MoveOutcome::Blocked(_));
            counts.planned += usize::from(has_no_plan);
        });
    let unit = |&tile: &TilePos| (UnitOf(board), OnTile(tile), MakesWay, Transform::default());
    let units: Vec<_> = ours.app.world_mut().spawn_batch(tiles[..count].iter().map(unit)).collect();
    let orders = |round: usize| units.iter().copied().zip(tiles[round * count..].iter().copied());
    let send = |round| {
        move |commands: &mut Commands| {
            orders(round).for_each(|(unit, goal)| commands.trigger(MoveTo::new(unit, goal)))
        }
    };

    burst(&mut ours, count, send(1));
    ours.app.insert_resource(Counts::default());
    let walking = (0..FRAMES).map(|_| frame(&mut ours)).sum::<f64>() / FRAMES as f64;
    let steps = ours.app.world().resource::<Counts>().steps / FRAMES;
    let mut paths = ours.paths();
    let (queries, _) =
        once(|| orders(2).filter(|&(unit, goal)| paths.route(unit, goal).is_ok()).count());
    let separate = burst(&mut ours, count, send(2));
    let group = MoveGroup::new(units.iter().copied(), tiles[3 * count]);
    let together = burst(&mut ours, count, |commands| commands.trigger(group));
    burst(&mut ours, count, send(1));
    let mut spare = tiles.iter().rev().copied();
    let mut amid = |change: &dyn Fn(&mut World, TilePos)| {
        let mut changed_frame = |tile| {
            change(ours.app.world_mut(), tile);
            frame(&mut ours)
        };
        format!("{:.2}", spare.by_ref().take(60).map(&mut changed_frame).sum::<f64>() / 60.0)
    };
    let spawning = amid(&|world, tile| _ = world.spawn((unit(&tile), Side(0))));
    let editing = amid(&|world, tile| {
        let tile = world.get::<TileStorage>(board).unwrap().get(&tile).unwrap();
        world.entity_mut(tile).insert(Terrain::new(7));
    });
    [
        format!("{walking:.2}"),
        format!("{:.2}", walking * 1e3 / count as f64),
        steps.to_string(),
        spawning,
        editing,
        format!("{:.2} s", queries.as_secs_f64()),
        separate,
        together,
    ]
}
