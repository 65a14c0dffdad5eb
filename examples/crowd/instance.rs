//! A benchmark instance: four ways, equal speeds, and everyone willing to make way.

use std::{path::Path, process::ExitCode};

use bevy::{
    ecs::schedule::SingleThreadedExecutor,
    platform::collections::{HashMap, HashSet},
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{
    common,
    terminal::{Report, Row, parse_scenario, read},
};

pub struct Instance {
    map: TextMap,
    rows: Vec<Row>,
}

/// On a unit that has not yet stood on this tile.
#[derive(Component)]
struct Target(TilePos);

/// Kept from the plugin's events alone.
#[derive(Resource, Default)]
struct Score {
    units: usize,
    arrived: usize,
    /// In seconds, over the units that have arrived.
    taken: f64,
    solo: f64,
    solo_times: HashMap<Entity, f64>,
    overlaps: usize,
    standing: HashMap<TilePos, Entity>,
    /// For each tile being left, the tile being entered.
    stepping: HashMap<TilePos, TilePos>,
    last_left: HashMap<Entity, TilePos>,
}

impl Instance {
    pub fn read(map: &Path, scenario: &Path, units: Option<usize>) -> Result<Self, String> {
        let map: TextMap = read(map, str::parse)?;
        let mut rows = read(scenario, |text| parse_scenario(text, &map))?;
        let units = units.unwrap_or(rows.len());
        if !(1..=rows.len()).contains(&units) {
            return Err(format!("--units must be from 1 to the scenario's {} rows", rows.len()));
        }
        rows.truncate(units);
        let open: HashSet<_> =
            map.tiles().filter_map(|(tile, terrain)| terrain.cost().and(Some(tile))).collect();
        let is_walled = |row: &Row| !open.contains(&row.start) || !open.contains(&row.goal);
        if let Some(index) = rows.iter().position(is_walled) {
            return Err(format!("unit {} starts or ends in a wall of this map", index + 1));
        }
        let mut starts = HashSet::new();
        match rows.iter().position(|row| !starts.insert(row.start)) {
            Some(index) => Err(format!("unit {} starts on the same tile as another", index + 1)),
            None => Ok(Self { map, rows }),
        }
    }

    pub fn run_headless(self) -> Report {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, MovementPlugin::default(), keep_score))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        // Handing each small system to another thread would take most of the time.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        let world = app.world_mut();
        let board = self.map.spawn(&mut world.commands(), TilemapType::Square);
        self.spawn_units(&mut world.commands(), board, || ());
        world.flush();
        let mut orders = world.query::<&Order>();
        while orders.iter(app.world()).next().is_some() {
            app.update();
        }
        app.world().resource::<Score>().report()
    }

    pub fn show(self) -> Report {
        let setup = move |mut commands: Commands, assets: Res<AssetServer>| {
            let cell = (vec2(1260.0, 640.0) / Vec2::from(self.map.size())).min_element();
            let kind = TilemapType::Square;
            let (board, _) =
                common::spawn_map(&mut commands, &assets, &self.map, kind, Vec2::splat(cell));
            let scale = Transform::from_xyz(0.0, 0.0, 2.0).with_scale(Vec3::splat(cell / 16.0));
            self.spawn_units(&mut commands, board, || {
                (common::soldier_sprite(&assets, Side(0)), scale)
            });
        };
        let caption = |score: Res<Score>, mut text: Single<&mut Text>| text.0 = score.report().0;
        common::app("")
            .add_plugins(keep_score)
            .add_systems(Startup, setup)
            .add_systems(Update, caption)
            .run();
        (String::new(), ExitCode::SUCCESS)
    }

    fn spawn_units<B: Bundle>(
        &self,
        commands: &mut Commands,
        board: Entity,
        looks: impl Fn() -> B,
    ) {
        for row in &self.rows {
            let unit = (UnitOf(board), OnTile(row.start), MakesWay, Target(row.goal), looks());
            let unit = commands.spawn(unit).id();
            commands.trigger(MoveTo::new(unit, row.goal));
        }
    }
}

impl Score {
    fn report(&self) -> Report {
        let Self { units, arrived, overlaps, .. } = *self;
        let ratio = if self.solo > 0.0 { self.taken / self.solo } else { 1.0 };
        let text =
            format!("{arrived} of {units} arrived, {ratio:.2} of solo time, {overlaps} overlaps");
        (
            text,
            if arrived == units && overlaps == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE },
        )
    }
}

fn keep_score(app: &mut App) {
    app.init_resource::<Score>().add_observer(enlist).add_observer(set_off).add_observer(land);
}

fn enlist(
    added: On<Add<Target>>,
    units: Query<(&OnTile, &Target)>,
    mut paths: Pathfinder,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    let Ok((start, goal)) = units.get(added.entity) else { return };
    let alone = paths.route(Search::unit(added.entity).ignoring_units(), goal.0);
    let seconds = alone.map_or(0.0, |route| route.cost().as_f64() / f64::from(Speed::default().0));
    score.units += 1;
    score.solo_times.insert(added.entity, seconds);
    score.standing.insert(start.0, added.entity);
    if start.0 == goal.0 {
        score.arrived += 1;
        commands.entity(added.entity).remove::<Target>();
    }
}

fn set_off(step: On<StepStarted>, mut score: ResMut<Score>) {
    let (from, to) = (step.from.tile, step.to.tile);
    let is_vacated = score.stepping.get(&to).is_some_and(|&onward| onward != from);
    score.overlaps += usize::from(score.standing.contains_key(&to) && !is_vacated);
    score.stepping.insert(from, to);
    score.last_left.insert(step.entity, from);
}

fn land(
    entered: On<TileEntered>,
    targets: Query<&Target>,
    time: Res<Time>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    let (unit, tile) = (entered.entity, entered.at.tile);
    if let Some(from) = score.last_left.remove(&unit) {
        score.standing.remove(&from);
        score.stepping.remove(&from);
    }
    score.overlaps += usize::from(score.standing.insert(tile, unit).is_some());
    if targets.get(unit).is_ok_and(|target| target.0 == tile) {
        score.arrived += 1;
        score.taken += time.elapsed_secs_f64();
        score.solo += score.solo_times[&unit];
        commands.entity(unit).remove::<Target>();
    }
}
