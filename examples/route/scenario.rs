//! Moving AI scenario files: pairs of tiles, each with its true cost.

use std::{process::ExitCode, time::Instant};

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{Report, tile_at};

pub struct Row {
    start: TilePos,
    goal: TilePos,
    cost: f64,
}

pub fn parse(text: &str, map: &TextMap) -> Result<Vec<Row>, String> {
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

pub fn answer(
    In((board, rows, began)): In<(Entity, Vec<Row>, Instant)>,
    mut paths: Pathfinder,
) -> Report {
    let set_up = began.elapsed();
    let route =
        |row: &Row| paths.route(Search::on(board, row.start), row.goal).map(|route| route.cost());
    let costs: Vec<_> = rows.iter().map(route).collect();
    let searching = began.elapsed() - set_up;

    let mut text = String::new();
    let mut wrong = 0;
    for (row, cost) in rows.iter().zip(costs) {
        // Scenario files round their costs, and our √2 is 5770/4080.
        let right =
            cost.is_ok_and(|cost| (cost.as_f64() - row.cost).abs() <= 0.006 + row.cost * 1e-4);
        wrong += usize::from(!right);
        text += &cost
            .map_or_else(|error| format!("no route: {error}\n"), |cost| format!("{cost:.4}\n"));
    }
    text += &format!(
        "{} routes, {wrong} wrong, {:.1} us per route, {} ms set-up",
        rows.len(),
        searching.as_secs_f64() * 1e6 / rows.len() as f64,
        set_up.as_millis()
    );
    (text, if wrong == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
