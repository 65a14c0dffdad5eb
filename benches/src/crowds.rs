//! Thousands of walkers, in whole frames without the renderer.

use std::{thread::sleep, time::Duration};

use bevy::{ecs::entity::EntityHashMap, prelude::*, time::TimeUpdateStrategy};
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{
    Setup,
    maps::{Map, Moves},
    ours::Ours,
    timing::{header, once},
};

const FRAME_MS: f64 = 1000.0 / 60.0;
const ROUNDS: usize = 5;
const COUNTS: [usize; 3] = [1000, 3000, 10_000];

/// What has become of the latest orders.
#[derive(Resource, Default)]
struct Tally {
    /// Each unit's time of setting off, and the seconds that its route would take it alone.
    started: EntityHashMap<(Duration, f64)>,
    failed: usize,
    arrived: usize,
    /// The seconds that those which have arrived took, and would have taken alone.
    seconds: [f64; 2],
    steps: usize,
}

fn note_start(started: On<MoveStarted>, time: Res<Time>, mut tally: ResMut<Tally>) {
    let alone = started.cost.as_f64() / f64::from(Speed::default().0);
    tally.started.insert(started.entity, (time.elapsed(), alone));
}

fn note_ending(ended: On<MoveEnded>, time: Res<Time>, mut tally: ResMut<Tally>) {
    match (ended.outcome, tally.started.get(&ended.entity)) {
        (MoveOutcome::Replaced, _) => {}
        (MoveOutcome::Arrived, Some(&(start, alone))) => {
            tally.arrived += 1;
            tally.seconds[0] += (time.elapsed() - start).as_secs_f64();
            tally.seconds[1] += alone;
        }
        _ => tally.failed += 1,
    }
}

struct Crowd {
    ours: Ours,
    units: Vec<Entity>,
    /// Shuffled. The units start on the first, and each round of orders takes as many more.
    tiles: Vec<TilePos>,
}

impl Crowd {
    fn new(map: &Map, count: usize, ticks_a_second: f64) -> Self {
        let mut ours = Ours::new(map, Moves::Four);
        let (tiles, _) = ours.mainland(map);
        ours.warm_up();
        ours.app
            .insert_resource(Time::<Fixed>::from_hz(ticks_a_second))
            .insert_resource(TimeUpdateStrategy::ManualDuration(
                Time::<Fixed>::from_hz(60.0).timestep(),
            ))
            .add_observer(note_start)
            .add_observer(note_ending)
            .add_observer(|_: On<TileEntered>, mut tally: ResMut<Tally>| tally.steps += 1);
        let units = tiles[..count].iter().map(|&tile| unit(ours.board, tile));
        let units = ours.app.world_mut().spawn_batch(units).collect();
        Self { ours, units, tiles }
    }

    fn tally(&self) -> &Tally {
        self.ours.app.world().resource()
    }

    /// Runs a 60 Hz frame, and gives its milliseconds.
    fn frame(&mut self) -> f64 {
        once(|| self.ours.app.update()).0.as_secs_f64() * 1e3
    }

    fn frames_while(&mut self, goes_on: impl Fn(&Tally) -> bool) -> Vec<f64> {
        std::iter::from_fn(|| goes_on(self.tally()).then(|| self.frame())).collect()
    }

    fn trips(&self, round: usize) -> Vec<(Entity, TilePos)> {
        let goals = self.tiles[round * self.units.len()..].iter().copied();
        self.units.iter().copied().zip(goals).collect()
    }

    fn send_apart(&mut self, round: usize) -> Vec<f64> {
        let orders = self.trips(round).into_iter().map(|(unit, goal)| MoveTo::new(unit, goal));
        self.burst(|commands| orders.for_each(|order| commands.trigger(order)))
    }

    /// Gives orders in one frame, and runs until each has its plan. Each frame lasts as long as a
    /// display's, since other threads work in the time that it leaves.
    fn burst(&mut self, give: impl FnOnce(&mut Commands)) -> Vec<f64> {
        let (world, count) = (self.ours.app.world_mut(), self.units.len());
        world.insert_resource(Tally::default());
        let (mut giving, ()) = once(|| {
            give(&mut world.commands());
            world.flush();
        });
        let mut frames = Vec::new();
        while self.tally().started.len() + self.tally().failed < count {
            let ms = self.frame() + std::mem::take(&mut giving).as_secs_f64() * 1e3;
            sleep(Duration::from_secs_f64((FRAME_MS - ms).max(0.0) / 1e3));
            frames.push(ms);
        }
        frames
    }
}

fn unit(board: Entity, tile: TilePos) -> (UnitOf, OnTile, MakesWay, Transform) {
    (UnitOf(board), OnTile(tile), MakesWay, Transform::default())
}

fn mean(frames: &[f64]) -> f64 {
    frames.iter().sum::<f64>() / frames.len() as f64
}

fn dropped(frames: &[f64]) -> String {
    format!("{} of {}", frames.iter().filter(|&&ms| ms > FRAME_MS).count(), frames.len())
}

fn roomy(setup: &Setup) -> impl Iterator<Item = &Map> {
    setup.maps.iter().filter(|map| map.text.size().count() >= 512 * 512)
}

/// Every unit walks to a goal of its own, however long that takes.
pub fn report_walks(setup: &Setup) {
    header(&[
        "map, units",
        "frame while nine in ten walk, ms",
        "µs a unit",
        "steps a frame",
        "frame in the worst 10 s, ms",
        "dropped",
        "arrived",
        "times solo time",
    ]);
    for (map, count) in roomy(setup).flat_map(|map| COUNTS.map(|count| (map, count))) {
        let mut crowd = Crowd::new(map, count, 60.0);
        crowd.send_apart(1);
        let before = crowd.tally().steps;
        let mut frames = crowd.frames_while(|tally| tally.arrived + tally.failed < count / 10);
        let (full, steps) = (mean(&frames), (crowd.tally().steps - before) / frames.len());
        frames.extend(crowd.frames_while(|tally| tally.arrived + tally.failed < count));
        let worst = frames.chunks(600).map(mean).fold(0.0, f64::max);
        let Tally { arrived, seconds: [took, alone], .. } = crowd.tally();
        println!(
            "| {}, {count} | {full:.2} | {:.2} | {steps} | {worst:.2} | {} | {arrived} | {:.2} |",
            map.name,
            full * 1e3 / count as f64,
            dropped(&frames),
            took / alone,
        );
    }
}

/// Ten seconds into a walk, every unit gets a new order, several times over. Then the world changes.
pub fn report_bursts(setup: &Setup) {
    header(&[
        "map, units, ticks a second",
        "queries back to back",
        "separate goals: last plan; mean and longest frame; dropped",
        "one group: the same",
        "frame with a unit spawned, ms",
        "with a tile edited",
    ]);
    let cases = COUNTS.map(|count| (count, 60.0)).into_iter().chain([(10_000, 64.0)]);
    for (map, (count, rate)) in roomy(setup).flat_map(|map| cases.clone().map(move |it| (map, it)))
    {
        let row = bursts(Crowd::new(map, count, rate)).join(" | ");
        println!("| {}, {count}, {rate} | {row} |", map.name);
    }
}

fn summary(bursts: &[Vec<f64>]) -> String {
    let seconds = |frames: &Vec<f64>| frames.iter().map(|ms| ms.max(FRAME_MS)).sum::<f64>() / 1e3;
    let (seconds, frames) = (bursts.iter().map(seconds).fold(0.0, f64::max), bursts.concat());
    let (mean, longest) = (mean(&frames), frames.iter().copied().fold(0.0, f64::max));
    format!("{seconds:.2} s; {mean:.1}, {longest:.1} ms; {}", dropped(&frames))
}

fn bursts(mut crowd: Crowd) -> [String; 5] {
    crowd.send_apart(1);
    let (mut queries, mut separate, mut together) = (Duration::ZERO, Vec::new(), Vec::new());
    for round in 2..2 + ROUNDS {
        (0..600).for_each(|_| _ = crowd.frame());
        let (trips, mut paths) = (crowd.trips(round), crowd.ours.paths());
        let ask = || trips.iter().filter(|&&(unit, goal)| paths.route(unit, goal).is_ok()).count();
        queries += once(ask).0 / ROUNDS as u32;
        // The queries have emptied the cache, which no game does between two frames.
        (0..30).for_each(|_| _ = crowd.frame());
        separate.push(crowd.send_apart(round));
        let group = MoveGroup::new(crowd.units.clone(), crowd.tiles[round * crowd.units.len()]);
        together.push(crowd.burst(|commands| commands.trigger(group)));
    }

    crowd.send_apart(1);
    let (board, mut spare) = (crowd.ours.board, crowd.tiles.clone().into_iter().rev());
    let mut amid = |change: &dyn Fn(&mut World, TilePos)| {
        let changed_frame = |tile| {
            change(crowd.ours.app.world_mut(), tile);
            crowd.frame()
        };
        format!("{:.2}", mean(&spare.by_ref().take(60).map(changed_frame).collect::<Vec<_>>()))
    };
    let spawning = amid(&|world, tile| _ = world.spawn((unit(board, tile), Side(0))));
    let editing = amid(&|world, tile| {
        let tile = world.get::<TileStorage>(board).unwrap().get(&tile).unwrap();
        world.entity_mut(tile).insert(Terrain::new(7));
    });
    [
        format!("{:.2} s", queries.as_secs_f64()),
        summary(&separate),
        summary(&together),
        spawning,
        editing,
    ]
}
