//! This crate beside its peers, on the same maps and pairs, in one run. Every answer is checked.
//!
//! `cargo bench -p benchmarks -- [SECTION]... [--quick] [MAP or FOLDER]...`
//!
//! With no maps it makes its own. `--quick` skips `fast_paths` on maps past 128x128, where its
//! set-up takes minutes.

mod crowds;
mod edits;
mod frames;
mod maps;
mod ours;
mod peers;
mod routes;
mod rules;
mod saves;
mod spreads;
mod timing;

use std::path::PathBuf;

use bevy::prelude::*;

use maps::Map;

pub struct Setup {
    maps: Vec<Map>,
    quick: bool,
}

const SECTIONS: [(&str, fn(&Setup)); 10] = [
    ("routes", routes::report),
    ("ranges", spreads::report_ranges),
    ("fields", spreads::report_fields),
    ("rules", rules::report),
    ("edits", edits::report),
    ("frames", frames::report),
    ("crowds", crowds::report_walks),
    ("bursts", crowds::report_bursts),
    ("portals", frames::report_portals),
    ("saves", saves::report),
];

fn main() -> Result {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let is_section = |arg: &String| SECTIONS.iter().any(|(name, _)| name == arg);
    // Cargo runs a benchmark in its package's folder, and not where it was asked to.
    let here = PathBuf::from(std::env::var_os("PWD").unwrap_or_default());
    let mut maps = Vec::new();
    for path in args.iter().filter(|arg| !arg.starts_with("--") && !is_section(arg)) {
        maps.extend(Map::read_all(&here.join(path))?);
    }
    if maps.is_empty() {
        maps = Map::generated();
    }
    let setup = Setup { maps, quick: args.iter().any(|arg| arg == "--quick") };
    for (name, report) in SECTIONS {
        if !args.iter().any(is_section) || args.iter().any(|arg| arg == name) {
            println!("\n## {name}\n");
            report(&setup);
        }
    }
    Ok(())
}
