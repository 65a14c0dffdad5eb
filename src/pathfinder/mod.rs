//! Questions about movement, answered on the spot.

mod error;
mod field;
mod range;
mod route;
mod search;
mod survey;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use crate::{
    board::Place,
    rules::Others,
    search::{Cost, Ground, Halt, Searcher},
};

pub use error::RouteError;
pub use field::Field;
pub use range::Range;
pub use route::{Goal, Route, RouteStep};
pub use search::Search;
pub(crate) use survey::{Scene, Survey};

/// Finds routes, ranges and distance fields.
///
/// Each query takes a [`Search`], or just a unit's entity. A unit in mid-step is taken to be on the
/// tile that it is entering, where a new order would start.
///
/// It only reads the world, and nothing that a game can borrow mutably, so it conflicts with no
/// other parameter and systems that use it run in parallel.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// # #[derive(Component)] struct Orc;
/// /// Sends each orc as far east as five points will take it.
/// fn advance(orcs: Query<Entity, With<Orc>>, mut paths: Pathfinder, mut commands: Commands) -> Result {
///     for orc in &orcs {
///         let range = paths.range(Search::unit(orc).limit(5))?;
///         if let Some((tile, _cost)) = range.iter().max_by_key(|(tile, _)| tile.x) {
///             commands.trigger(MoveTo::new(orc, tile));
///         }
///     }
///     Ok(())
/// }
/// # bevy::ecs::system::assert_is_system::<(), (), _>(advance);
/// ```
#[derive(SystemParam)]
pub struct Pathfinder<'w, 's> {
    survey: Survey<'w, 's>,
    searcher: Local<'s, Searcher>,
}

impl Pathfinder<'_, '_> {
    /// A cheapest route from the search's tile to `goal`.
    ///
    /// Of equally cheap routes it takes the one that, at each tile, keeps its heading, else steps
    /// most directly towards the goal, else takes the first direction clockwise from north.
    pub fn route(
        &mut self,
        search: impl Into<Search>,
        goal: impl Into<Goal>,
    ) -> Result<Route, RouteError> {
        let search = search.into();
        let mut scene = self.survey.scene(search)?;
        let goal = scene.goal(goal.into())?;
        if goal != scene.origin {
            scene.check_free(goal)?;
        }
        let ends = [scene.origin, goal];
        match self.searcher.route(&scene.walker, ends, search.limit, search.guidance) {
            Ok(trail) => return Ok(Route::new(scene.board, scene.walker.topology(), trail)),
            Err(Halt::Limit) => return Err(RouteError::LimitReached),
            Err(_) if !scene.has_blockers() => return Err(RouteError::CutOff),
            Err(_) => {}
        }
        let blocked = scene;
        scene.walker.others = Others::LastResort;
        let through_units =
            self.searcher.route(&scene.walker, ends, Cost::UNLIMITED, search.guidance);
        let mut trail = through_units.unwrap_or_default().iter().skip(1);
        let in_the_way = trail.find_map(|stride| blocked.check_free(stride.cell).err());
        Err(in_the_way.unwrap_or(RouteError::CutOff))
    }

    /// Every tile that can be reached from the search's tile within its limit.
    pub fn range(&mut self, search: impl Into<Search>) -> Result<Range, RouteError> {
        let search = search.into();
        let scene = self.survey.scene(search)?;
        let (costs, halt) = self.searcher.range(&scene.walker, scene.origin, search.limit);
        Ok(Range::new(costs, halt))
    }

    /// The distance from every tile *to* the search's tile, within its limit.
    ///
    /// A unit on that tile does not block it, so `paths.field(hero)` leads to the hero.
    pub fn field(&mut self, search: impl Into<Search>) -> Result<Field, RouteError> {
        self.spread_field(search.into(), None)
    }

    /// Like [`Self::field`], but stops at the distance of `tile`.
    pub fn field_until(
        &mut self,
        search: impl Into<Search>,
        tile: TilePos,
    ) -> Result<Field, RouteError> {
        self.spread_field(search.into(), Some(tile))
    }

    fn spread_field(
        &mut self,
        search: Search,
        until: Option<TilePos>,
    ) -> Result<Field, RouteError> {
        let mut scene = self.survey.scene(search).map_err(|error| match error {
            RouteError::StartOffMap(tile) => RouteError::GoalOffMap(tile),
            error => error,
        })?;
        let goal = scene.origin;
        scene.walker.exempt[2] = Some(goal);
        scene.check_free(goal)?;
        let until = until.map(|tile| scene.start(tile)).transpose()?;
        let (distances, halt) = self.searcher.field(&scene.walker, goal, search.limit, until);
        Ok(Field::new(scene.board, distances, halt))
    }

    /// The tile one step from the search's tile that lies most nearly in `direction`, as the map is
    /// drawn before its own transform. It may be impassable. Ties go clockwise.
    ///
    /// This turns a key or a stick into a tile, on any kind of map.
    pub fn neighbor(&self, search: impl Into<Search>, direction: Dir2) -> Option<TilePos> {
        let scene = self.survey.scene(search.into()).ok()?;
        let topology = scene.walker.topology();
        let next = topology.toward(scene.origin, Rot2::degrees(-1.0) * *direction)?;
        Some(topology.tile(next).into())
    }

    /// The units that stand on a tile or are entering it. There is rarely more than one.
    pub fn units_at(&self, place: Place) -> &[Entity] {
        self.survey.holders(place)
    }

    /// Whether any answer can have changed since this system last ran.
    pub fn is_changed(&self) -> bool {
        self.survey.is_changed()
    }

    /// How many tiles the latest search looked at: a measure of its work, and no part of its answer.
    pub fn tiles_touched(&self) -> usize {
        self.searcher.tiles_touched()
    }
}
