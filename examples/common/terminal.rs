//! Arguments, files and exit codes, for the examples that run in a terminal.

#![allow(dead_code, reason = "each example uses a part")]

use std::{fmt::Display, io::Write, path::Path, process::ExitCode};

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;
use clap::{Parser, error::ErrorKind};

/// What to print, and whether it is good news.
pub type Report = (String, ExitCode);

/// Runs a program and prints its report. Bad input exits with 2.
pub fn main<Args: Parser>(run: fn(&Args) -> Result<Report, String>) -> ExitCode {
    let report = match Args::try_parse() {
        Ok(args) => run(&args),
        Err(help) if help.kind() == ErrorKind::DisplayHelp => help.exit(),
        // Clap's first paragraph names the cause, and the rest is usage.
        Err(error) => {
            let text = error.to_string();
            let cause: Vec<_> =
                text.lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
            Err(cause.join(" ").replacen("error: ", "", 1))
        }
    };
    match report {
        Ok((text, code)) => match writeln!(std::io::stdout(), "{text}") {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => fail(error),
            _ => code,
        },
        Err(cause) => fail(cause),
    }
}

fn fail(cause: impl Display) -> ExitCode {
    eprintln!("error: {cause}");
    ExitCode::from(2)
}

pub fn read<T, E: Display>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T, String> {
    let in_file = |cause: &dyn Display| format!("{}: {cause}", path.display());
    parse(&std::fs::read_to_string(path).map_err(|error| in_file(&error))?)
        .map_err(|error| in_file(&error))
}

pub fn tile_at(map: &TextMap, UVec2 { x, y }: UVec2) -> Result<TilePos, String> {
    let size = map.size();
    map.tile_at(x, y).ok_or_else(|| format!("{x},{y} is off the {}x{} map", size.x, size.y))
}

pub struct Row {
    pub start: TilePos,
    pub goal: TilePos,
    pub cost: f64,
}

/// A Moving AI scenario file: pairs of tiles, each with its true cost.
pub fn parse_scenario(text: &str, map: &TextMap) -> Result<Vec<Row>, String> {
    let mut rows = Vec::new();
    let lines =
        text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.trim_end().split('\r'));
    for (number, line) in (1..).zip(lines) {
        // Where tabs part the fields, the map's name can have spaces in it.
        let gap = if line.trim().contains('\t') { '\t' } else { ' ' };
        let fields: Vec<_> =
            line.split(gap).map(str::trim).filter(|field| !field.is_empty()).collect();
        match fields[..] {
            [] => {}
            [word, _] if word.eq_ignore_ascii_case("version") => {}
            ref fields => rows
                .push(parse_row(fields, map).map_err(|cause| format!("line {number}: {cause}"))?),
        }
    }
    if rows.is_empty() { Err("the scenario has no rows".into()) } else { Ok(rows) }
}

fn parse_row(fields: &[&str], map: &TextMap) -> Result<Row, String> {
    let [_bucket, _name, width, height, start_x, start_y, goal_x, goal_y, cost] = fields else {
        return Err(format!("expected 9 fields, found {}", fields.len()));
    };
    let whole = |field: &str| {
        field.parse().map_err(|_| format!("{field:?} is not a whole number from 0 up"))
    };
    let point = |x, y| Ok::<_, String>(uvec2(whole(x)?, whole(y)?));
    let size = map.size();
    if point(width, height)? != size.into() {
        return Err(format!(
            "the row is for a {width}x{height} map, but the map is {}x{}",
            size.x, size.y
        ));
    }
    Ok(Row {
        start: tile_at(map, point(start_x, start_y)?)?,
        goal: tile_at(map, point(goal_x, goal_y)?)?,
        cost: cost
            .parse()
            .ok()
            .filter(|cost| (0.0..f64::MAX).contains(cost))
            .ok_or(format!("{cost:?} is not a cost"))?,
    })
}
