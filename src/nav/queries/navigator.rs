use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy::{platform::time::Instant, prelude::*};

use super::router::Router;
use crate::{
    model::{Alliances, Place, RouteError, Side},
    nav::{
        rules::{Search, Turn},
        search::Searcher,
        world::{NavUnit, NavWorld},
    },
};

/// Where every query starts: a world, and who is at peace in it.
#[derive(Clone, Copy, Deref)]
pub struct Navigator<'a> {
    #[deref]
    pub world: &'a NavWorld,
    pub alliances: &'a Alliances,
    pub tally: Option<&'a Tally>,
}

/// Counts searches, for diagnostics.
#[derive(Default)]
pub struct Tally {
    pub searches: AtomicU64,
    pub tiles: AtomicU64,
    pub nanoseconds: AtomicU64,
}

impl<'a> Navigator<'a> {
    #[inline]
    pub fn router(self, search: Search<'a>) -> Result<Router<'a>, RouteError> {
        Router::new(self.world, self.alliances, search)
    }

    /// Runs a query that searches, and counts it.
    #[inline]
    pub fn run<T>(
        self,
        searcher: &mut Searcher,
        search: Search,
        query: impl FnOnce(&Router, &mut Searcher) -> Result<T, RouteError>,
    ) -> Result<T, RouteError> {
        let router = Router::new(self.world, self.alliances, search)?;
        self.count(searcher, |searcher| query(&router, searcher))
    }

    pub fn count<T>(self, searcher: &mut Searcher, search: impl FnOnce(&mut Searcher) -> T) -> T {
        let before = self.tally.map(|tally| (tally, Instant::now(), searcher.expanded()));
        let answer = search(searcher);
        if let Some((tally, began, tiles)) = before {
            tally.searches.fetch_add(1, Relaxed);
            tally.tiles.fetch_add((searcher.expanded() - tiles) as u64, Relaxed);
            tally.nanoseconds.fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
        }
        answer
    }

    /// Runs a query for an order. Where only enemy walkers, or units that wait for their turn, are in
    /// the way, the unit sets off behind them. One that has a single turn would risk its points.
    pub fn run_behind_walkers<T>(
        self,
        searcher: &mut Searcher,
        mut search: Search,
        query: impl Fn(&Router, &mut Searcher) -> Result<T, RouteError>,
    ) -> Result<T, RouteError> {
        const MOST_IGNORED: usize = 8;
        let Some(me) = search.unit.and_then(|it| self.unit(it)).filter(|it| !it.has_one_turn)
        else {
            return self.run(searcher, search, query);
        };
        let will_move = |other| self.unit(other).is_some_and(|it| it.body.will_move_on());
        let is_queuing = |other| {
            self.unit(other).is_some_and(|NavUnit { body, .. }| {
                body.mobility.awaits_turn && !self.alliances.are_enemies(body.side, me.body.side)
            })
        };
        let may_be_a_queue = |error, search| match error {
            RouteError::Blocked(by) => is_queuing(by),
            // It passes allies, but not so many in one turn.
            RouteError::OverBudget => self.router(search).is_ok_and(|router| {
                let mut holders = router.floors.iter().flat_map(|it| it.occupancy.all_holders());
                holders.any(|it| is_queuing(it.unit))
            }),
            _ => false,
        };
        let mut ahead = Vec::new();
        loop {
            match self.run(searcher, search.ignoring(&ahead), &query) {
                // A way round all but a few of a queue would be no quicker.
                Err(error) if search.turn == Turn::This && may_be_a_queue(error, search) => {
                    search = search.behind_friends()
                }
                Err(RouteError::Blocked(by)) if will_move(by) && ahead.len() < MOST_IGNORED => {
                    ahead.push(by)
                }
                answer => return answer,
            }
        }
    }

    pub fn distance(self, a: Place, b: Place) -> Option<u32> {
        let grid = self.world.grid(a.board).filter(|_| a.board == b.board)?;
        Some(grid.topology.distance(grid.cell(a.tile)?, grid.cell(b.tile)?))
    }

    pub fn units_at(self, place: Place) -> impl Iterator<Item = Entity> + use<'a> {
        let board = self.world.board(place.board);
        let holders =
            board.and_then(|it| Some(it.occupancy.holders(it.grid().ok()?.cell(place.tile)?)));
        holders.into_iter().flatten().filter(|holder| holder.stands()).map(|holder| holder.unit)
    }

    pub fn is_seen_by(self, unit: Entity, side: Side) -> bool {
        self.unit(unit).is_some_and(|it| it.body.is_seen_by(Some(side), self.alliances))
    }
}
