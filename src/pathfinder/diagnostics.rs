use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    platform::time::Instant,
    prelude::*,
};

/// Adds each frame's searches to Bevy's diagnostics, from orders, previews and the game's own queries.
/// Routes of a burst that are found ahead, in the background, take no frame's time and are left out.
///
/// It is not in the plugin group, as reading the clock adds a little to every search.
#[derive(Default)]
pub struct SearchDiagnosticsPlugin;

impl SearchDiagnosticsPlugin {
    /// How many queries searched.
    pub const SEARCHES: DiagnosticPath = DiagnosticPath::const_new("tactical_movement/searches");
    /// How many tiles they claimed.
    pub const TILES: DiagnosticPath = DiagnosticPath::const_new("tactical_movement/tiles");
    /// How long they took, in milliseconds, over all threads.
    pub const TIME: DiagnosticPath = DiagnosticPath::const_new("tactical_movement/time");
}

impl Plugin for SearchDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Tally>()
            .register_diagnostic(Diagnostic::new(Self::SEARCHES))
            .register_diagnostic(Diagnostic::new(Self::TILES))
            .register_diagnostic(Diagnostic::new(Self::TIME).with_suffix("ms"))
            .add_systems(Last, report);
    }
}

#[derive(Resource, Default)]
pub struct Tally {
    searches: AtomicU64,
    tiles: AtomicU64,
    nanoseconds: AtomicU64,
}

impl Tally {
    pub fn add(&self, began: Instant, tiles: usize) {
        self.searches.fetch_add(1, Relaxed);
        self.tiles.fetch_add(tiles as u64, Relaxed);
        self.nanoseconds.fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
    }
}

fn report(mut tally: ResMut<Tally>, mut diagnostics: Diagnostics) {
    let Tally { searches, tiles, nanoseconds } = std::mem::take(&mut *tally);
    diagnostics
        .add_measurement(&SearchDiagnosticsPlugin::SEARCHES, || searches.into_inner() as f64);
    diagnostics.add_measurement(&SearchDiagnosticsPlugin::TILES, || tiles.into_inner() as f64);
    diagnostics
        .add_measurement(&SearchDiagnosticsPlugin::TIME, || nanoseconds.into_inner() as f64 / 1e6);
}
