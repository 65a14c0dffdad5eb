//! The plugin in a terminal, with no display: walks a unit across a text map.

mod picture;
mod scenario;
#[path = "../common/terminal.rs"]
mod terminal;
mod walk;

use std::{
    path::PathBuf,
    process::ExitCode,
    time::{Duration, Instant},
};

use bevy::{ecs::system::RunSystemOnce, prelude::*, time::TimeUpdateStrategy};
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;
use clap::{Parser, ValueEnum};

use terminal::{Report, read, tile_at};

const FIELD: &str = "
    #######
    #A...##
    #..#..#
    ##...B#
    #...#.#
    #.#...#
    #######";

/// Walks a unit from A to B on a text map, and prints the way that it went.
///
/// Exits with 1 if there is no route or a scenario's answer is wrong, and with 2 on bad input.
#[derive(Parser)]
#[command(name = "route")]
struct Args {
    /// A text map: `.` `G` `S` cost 1, digits their value, `#` `@` `O` `T` are blocked, and `W` is water
    map: Option<PathBuf>,
    /// The steps that the unit can take
    #[arg(long, default_value = "4", ignore_case = true)]
    moves: Moves,
    /// The start in place of `A`, counted from 0,0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    from: Option<UVec2>,
    /// The goal in place of `B`
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    to: Option<UVec2>,
    /// Also print each tile's distance to the goal
    #[arg(long)]
    wave: bool,
    /// Give the unit this many points a turn
    #[arg(long, value_name = "N", value_parser = parse_budget, allow_hyphen_values = true)]
    budget: Option<MovementPoints>,
    /// If the goal cannot be reached, go as near to it as possible
    #[arg(long)]
    nearest: bool,
    /// Answer each row of a Moving AI scenario file instead
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "wave", "budget", "nearest"])]
    scen: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Moves {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
    Hex,
}

fn main() -> ExitCode {
    terminal::main(run)
}

fn parse_point(text: &str) -> Result<UVec2, &'static str> {
    let point = text
        .split_once(',')
        .and_then(|(x, y)| Some(uvec2(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    point.ok_or("expected two whole numbers from 0 up, such as 3,5")
}

fn parse_budget(text: &str) -> Result<MovementPoints, String> {
    let points: f64 = text.trim().parse().map_err(|_| "expected a number of points")?;
    match Cost::try_from(points).map_err(|error| error.to_string())? {
        points if points > MovementPoints::MAX => {
            Err(format!("the limit is {}", MovementPoints::MAX))
        }
        points => Ok(MovementPoints::new(points)),
    }
}

fn run(args: &Args) -> Result<Report, String> {
    let began = Instant::now();
    let map: TextMap = match &args.map {
        Some(path) => read(path, str::parse)?,
        None => FIELD.parse().map_err(|error: TextMapError| error.to_string())?,
    };

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TacticalMovementPlugins::default()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    let world = app.world_mut();
    let kind = if args.moves == Moves::Hex { TextMap::HEX } else { TilemapType::Square };
    let board = map.spawn(&mut world.commands(), kind);
    if args.moves == Moves::Eight {
        world.commands().entity(board).insert(Diagonals::default());
    }
    world.flush();

    if let Some(path) = &args.scen {
        let rows = read(path, |text| terminal::parse_scenario(text, &map))?;
        let anywhere = Search::on(board, TilePos::default());
        while app
            .world_mut()
            .run_system_once(move |paths: Pathfinder| paths.warm_up(anywhere))
            .is_ok_and(|ready| !ready)
        {
            app.update();
            std::thread::sleep(Duration::from_millis(1));
        }
        return app
            .world_mut()
            .run_system_once_with(scenario::answer, (board, rows, began))
            .map_err(|error| error.to_string());
    }
    let end = |given: Option<UVec2>, marked: Option<TilePos>, marker, option| match given {
        Some(point) => tile_at(&map, point).map_err(|cause| format!("{option} {cause}")),
        None => marked.ok_or(format!("the map has no {marker}: add one, or give {option} X,Y")),
    };
    let ends =
        [end(args.from, map.start(), 'A', "--from")?, end(args.to, map.goal(), 'B', "--to")?];

    let mut text = String::new();
    if args.wave {
        let goal = Search::on(board, ends[1]);
        if let Ok(Ok(field)) = world.run_system_once(move |mut paths: Pathfinder| paths.field(goal))
        {
            text = picture::distances(&map, &field) + "\n";
        }
    }
    let walk = walk::walk(&mut app, board, ends, args);
    text += &picture::walk(&map, ends, &walk.tiles);
    if let Some(failure) = walk
        .outcome
        .filter(|outcome| !matches!(outcome, MoveOutcome::Arrived | MoveOutcome::StoppedShort))
    {
        return Ok((text + &failure.to_string(), ExitCode::FAILURE));
    }
    text += &format!("cost {}, {} steps", walk.cost, walk.tiles.len());
    if let Some(points) = walk.points {
        text += &format!(", {} turns, {} left", walk.refills + 1, points.left());
    }
    if walk.outcome == Some(MoveOutcome::StoppedShort) {
        let end = walk.tiles.last().unwrap_or(&ends[0]);
        text += &format!(", stopped short at {},{}", end.x, map.size().y - 1 - end.y);
    }
    Ok((text, ExitCode::SUCCESS))
}
