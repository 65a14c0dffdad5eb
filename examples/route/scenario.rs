//! Answers each row of a scenario file.

use std::{process::ExitCode, time::Instant};

use bevy::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::terminal::{Report, Row};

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
