//! Armies cross a bridge, or a multi-agent benchmark runs through the plugin.

mod bridge;
#[path = "../common/mod.rs"]
mod common;
mod instance;
#[path = "../common/terminal.rs"]
mod terminal;

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;

use instance::Instance;
use terminal::Report;

/// Shows two armies cross a bridge, or runs an instance of the Moving AI multi-agent benchmark.
///
/// Exits with 1 if a unit does not arrive or two overlap, and with 2 on bad input.
#[derive(Parser)]
#[command(name = "crowd")]
struct Args {
    /// A text map
    #[arg(requires = "scen")]
    map: Option<PathBuf>,
    /// A Moving AI scenario file, with a start and a goal for each unit
    #[arg(long, value_name = "FILE", requires = "map")]
    scen: Option<PathBuf>,
    /// Use only this many of its rows
    #[arg(long, value_name = "N", requires = "scen", allow_hyphen_values = true)]
    units: Option<usize>,
    /// Run as fast as possible, with no window
    #[arg(long, requires = "scen")]
    headless: bool,
}

fn main() -> ExitCode {
    terminal::main(run)
}

fn run(args: &Args) -> Result<Report, String> {
    let Some((map, scenario)) = args.map.as_ref().zip(args.scen.as_ref()) else {
        bridge::show();
        return Ok((String::new(), ExitCode::SUCCESS));
    };
    let instance = Instance::read(map, scenario, args.units)?;
    Ok(if args.headless { instance.run_headless() } else { instance.show() })
}
