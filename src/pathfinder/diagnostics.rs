use std::sync::atomic::Ordering::Relaxed;

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    prelude::*,
};

#[cfg(doc)]
use crate::prelude::*;
use crate::{board::Nav, nav::queries::Tally};

/// Adds each frame's searches to Bevy's diagnostics, from orders, previews and the game's own queries.
/// Searches of a [`Snapshot`] are left out, such as those that plan a burst of orders between frames.
///
/// It is not in the plugin group, as reading the clock adds a little to every search.
#[derive(Default)]
pub struct SearchDiagnosticsPlugin;

impl SearchDiagnosticsPlugin {
    /// How many queries searched.
    pub const SEARCHES: DiagnosticPath = DiagnosticPath::const_new("tactical_movement/searches");
    /// How many tiles they expanded.
    pub const TILES: DiagnosticPath = DiagnosticPath::const_new("tactical_movement/tiles");
    /// How long they took, in milliseconds, over all threads.
    pub const TIME: DiagnosticPath = DiagnosticPath::const_new("tactical_movement/time");
}

impl Plugin for SearchDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        app.world_mut().get_resource_or_init::<Nav>().tally = Some(default());
        app.register_diagnostic(Diagnostic::new(Self::SEARCHES))
            .register_diagnostic(Diagnostic::new(Self::TILES))
            .register_diagnostic(Diagnostic::new(Self::TIME).with_suffix("ms"))
            .add_systems(Last, report);
    }
}

fn report(nav: Res<Nav>, mut diagnostics: Diagnostics) {
    let Some(Tally { searches, tiles, nanoseconds }) = &nav.tally else { return };
    for (path, count, unit) in [
        (SearchDiagnosticsPlugin::SEARCHES, searches, 1.0),
        (SearchDiagnosticsPlugin::TILES, tiles, 1.0),
        (SearchDiagnosticsPlugin::TIME, nanoseconds, 1e6),
    ] {
        let count = count.swap(0, Relaxed);
        diagnostics.add_measurement(&path, || count as f64 / unit);
    }
}
