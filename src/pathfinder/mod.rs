//! Questions about movement, answered on the spot.

mod choice;
mod diagnostics;
mod errand;
mod error;
mod field;
mod itinerary;
mod penalties;
mod range;
mod room;
mod route;
mod routing;
mod search;
mod survey;
mod threat;
mod trail;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use crate::{
    board::{Place, Side},
    search::Searcher,
    unit::Weapon,
};

pub use diagnostics::SearchDiagnosticsPlugin;
pub use error::RouteError;
pub use field::Field;
pub use range::MoveRange;
pub use route::{Goal, Route, RouteStep};
pub use search::Search;
pub use threat::Area;

pub(crate) use choice::Blame;
pub(crate) use errand::Errand;
pub(crate) use room::passage;
pub(crate) use search::Knowledge;
pub(crate) use survey::{Outlook, Survey};

/// Finds routes, ranges and distance fields.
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
pub struct Pathfinder<'w, 's> {
    pub(crate) survey: Survey<'w, 's>,
    /// Disabled units are left out, as they threaten nothing.
    armed: Query<'w, 's, (Entity, &'static Weapon)>,
    searcher: Local<'s, Searcher>,
}

impl Pathfinder<'_, '_> {
    /// The tile one step from the search's tile that lies most nearly in `direction`, as the map is
    /// drawn before its own transform. It may be impassable. Ties go clockwise.
    ///
    /// This turns a key or a stick into a tile, on any kind of map.
    pub fn neighbor<'a>(&self, search: impl Into<Search<'a>>, direction: Dir2) -> Option<TilePos> {
        let outlook = self.survey.outlook(search.into()).ok()?;
        let next =
            outlook.floors[0].topology.toward(outlook.origin, Rot2::degrees(-1.0) * *direction)?;
        Some(outlook.place(next).tile)
    }

    /// How many steps apart two tiles of one board are over open ground.
    pub fn distance(&self, a: Place, b: Place) -> Option<u32> {
        let grid = self
            .survey
            .boards
            .get(a.board)
            .ok()?
            .mirror
            .grid()
            .ok()
            .filter(|_| a.board == b.board)?;
        Some(grid.topology.distance(grid.cell(a.tile)?, grid.cell(b.tile)?))
    }

    /// The units that stand on a tile, hidden or not.
    pub fn units_at(&self, place: Place) -> impl Iterator<Item = Entity> {
        let grid =
            self.survey.boards.get(place.board).ok().and_then(|board| board.mirror.grid().ok());
        let holders =
            grid.and_then(|grid| Some(grid.holders(grid.cell(place.tile)?))).unwrap_or_default();
        holders.iter().filter(|holder| holder.stands()).map(|holder| holder.unit)
    }

    /// Whether a side knows where a unit is: see [`Hidden`](crate::unit::Hidden).
    pub fn is_seen_by(&self, unit: Entity, side: Side) -> bool {
        self.survey
            .others
            .get(unit)
            .is_ok_and(|unit| unit.is_seen_by(Some(side), &self.survey.alliances))
    }

    /// Whether any answer can have changed since this system last ran.
    pub fn is_changed(&self) -> bool {
        self.survey.changes.is_changed() || self.survey.alliances.is_changed()
    }

    /// Asks for the speed-up tables of a search's board and class now, and says whether there is
    /// nothing more to wait for.
    ///
    /// Tables are built unasked when they would pay. To have them for the first burst of orders, call
    /// this in each frame of a loading screen until it is true. See [`TableMemory`](crate::board::TableMemory).
    pub fn warm_up<'a>(&self, search: impl Into<Search<'a>>) -> bool {
        let outlook = self.survey.outlook(search.into());
        outlook.ok().and_then(|outlook| Some(outlook.tables()?.request())).unwrap_or(true)
    }

    fn run<T>(
        &mut self,
        search: Search,
        query: impl FnOnce(&mut Outlook, &mut Searcher) -> Result<T, RouteError>,
    ) -> Result<T, RouteError> {
        self.survey.run(&mut self.searcher, search, query)
    }

    /// How many tiles this system's searches have claimed so far: a measure of their work.
    pub fn tiles_claimed(&self) -> usize {
        self.searcher.claimed()
    }
}
