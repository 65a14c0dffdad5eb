//! Many units at once.

pub mod battle;
mod bursts;
mod groups;
mod jams;
mod making_way;
mod points;
pub mod referee;
mod settling;
mod sidesteps;
mod soak;
mod traffic;
mod turns;

use crate::game::*;

/// Each unit on its mark, sent to the same mark in upper case.
fn send_all<const N: usize>(game: &mut Game, marks: [char; N]) -> [Entity; N] {
    let units = marks.map(|mark| game.unit(mark));
    for (unit, mark) in units.into_iter().zip(marks) {
        game.send(unit, mark.to_ascii_uppercase());
    }
    units
}

/// When a unit's last event was, in steps of cost 1.
fn ended_at(game: &Game, unit: Entity) -> f64 {
    let log = &game.world().resource::<Log>().0;
    log.iter().rfind(|entry| entry.0 == unit).unwrap().2.as_secs_f64() * 4.0
}
