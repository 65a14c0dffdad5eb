use bevy::{ecs::system::SystemParam, prelude::*};

use super::snapshot::Snapshot;
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::NavReader,
    nav::{queries::Navigator, rules::Search, search::Searcher},
};

/// Finds routes with A*, and move ranges and flow fields with Dijkstra's algorithm.
///
/// Each query takes a [`Search`], or just a unit's entity. A unit in mid-step is taken to be on the
/// tile that it is entering, where a new order would start.
///
/// It reads no component that a game can borrow mutably, so it conflicts with no query, and systems
/// that use it run in parallel.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// # #[derive(Component)] struct Orc;
/// /// Sends each orc as far east as five points will take it.
/// fn advance(orcs: Query<Entity, With<Orc>>, mut paths: Pathfinder, mut commands: Commands) -> Result {
///     for orc in &orcs {
///         let range = paths.range(Search::unit(orc).limit(5))?;
///         if let Some((place, _cost)) = range.iter().max_by_key(|(place, _)| place.tile.x) {
///             commands.trigger(MoveTo::new(orc, place));
///         }
///     }
///     Ok(())
/// }
/// # bevy::ecs::system::assert_is_system::<(), (), _>(advance);
/// ```
#[derive(SystemParam)]
#[doc(alias("AStar", "Pathfinding"))]
pub struct Pathfinder<'w, 's> {
    nav: NavReader<'w>,
    searcher: Local<'s, Searcher>,
}

impl Pathfinder<'_, '_> {
    /// A copy of every board and unit as they are now, which answers the same queries on any thread.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::new(&self.nav.nav, &self.nav.alliances)
    }

    /// Whether any answer can have changed since this system last ran.
    pub fn is_changed(&self) -> bool {
        self.nav.nav.is_changed() || self.nav.alliances.is_changed()
    }

    /// Asks for the index of a search's board and class now, and says whether there is nothing more
    /// to wait for.
    ///
    /// An index is built unasked when it would pay. To have it for the first burst of orders, call
    /// this in each frame of a loading screen until it is true. See [`TableMemory`].
    pub fn warm_up<'a>(&self, search: impl Into<Search<'a>>) -> bool {
        let router = self.navigator().router(search.into());
        router.ok().and_then(|router| Some(router.index()?.request())).unwrap_or(true)
    }

    /// How many tiles this system's searches have expanded so far: a measure of their work.
    #[doc(alias = "nodes_expanded")]
    pub fn tiles_claimed(&self) -> usize {
        self.searcher.expanded()
    }

    pub(super) fn navigator(&self) -> Navigator<'_> {
        self.nav.get()
    }

    pub(super) fn search<T>(&mut self, query: impl FnOnce(Navigator, &mut Searcher) -> T) -> T {
        query(self.nav.get(), &mut self.searcher)
    }
}
