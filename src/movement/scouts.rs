//! Finds the routes of a burst ahead of their ticks, on other threads.
//!
//! That uses the time which frames leave idle. Planning never waits for a scout, and an order gets
//! the same route in the same tick whether or not one has gone ahead.

use std::sync::Arc;

use bevy::{
    ecs::entity::EntityHashMap,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, TaskPool, futures::now_or_never},
    utils::Parallel,
};

use super::{
    Order, backlog::Backlog, group::Muster, move_to::Routing, plan::PendingItem, share::Share,
};
use crate::{
    board::Revision,
    pathfinder::{Errand, Outlook, Route, Survey},
    search::Searcher,
};

/// How far ahead they go. A task of the game's own can have to wait for as much.
const LEAD: Share = Share::TICK.times(4, 1);
/// How many set out in one tick.
const BATCH: Share = Share::TICK.times(3, 2);

#[derive(Default)]
pub struct Scouts {
    /// The next orders, by their units.
    out: EntityHashMap<Scout>,
    searchers: Arc<Parallel<Searcher>>,
    /// The rules of the last tick.
    revision: Revision,
}

struct Scout {
    share: Share,
    /// An order that only a tick can plan has none.
    task: Option<Task<Option<Report>>>,
}

pub(super) struct Report {
    errand: Errand,
    route: Route,
    claimed: usize,
}

impl Scouts {
    /// What a unit's scout has found. One that is not back yet is called off.
    pub(super) fn call_in(&mut self, unit: Entity) -> Option<Report> {
        now_or_never(self.out.remove(&unit)?.task?)?
    }

    /// Sends them ahead of the orders that are next.
    pub(super) fn send(&mut self, backlog: Backlog, survey: &Survey, muster: &Muster) {
        let (mut out, revision) = (std::mem::take(&mut self.out), survey.changes.revision());
        // While the map changes in each tick, whatever they found would be out of date.
        if std::mem::replace(&mut self.revision, revision) != revision
            || !bevy::tasks::cfg::multi_threaded!()
        {
            return;
        }
        self.out.reserve(out.len());
        let (mut lead, mut batch) = (LEAD, BATCH);
        for &PendingItem { entity: unit, order, .. } in backlog {
            let scout = out.remove(&unit).unwrap_or_else(|| {
                let outlook = survey.outlook(order.search(unit)).ok();
                let share = Share::of(order, outlook.as_ref(), muster);
                batch.spend(share);
                let errand = outlook.and_then(|outlook| errand((unit, order), &outlook, muster));
                Scout { share, task: errand.map(|errand| self.spawn(errand)) }
            });
            let is_within_lead = lead.spend(scout.share);
            self.out.insert(unit, scout);
            if !is_within_lead || batch == Share::NONE {
                break;
            }
        }
    }

    fn spawn(&self, errand: Errand) -> Task<Option<Report>> {
        let searchers = self.searchers.clone();
        AsyncComputeTaskPool::get_or_init(TaskPool::new).spawn(async move {
            let mut searcher = searchers.borrow_local_mut();
            let before = searcher.claimed();
            let route = errand.run(&mut searcher)?;
            Some(Report { errand, route, claimed: searcher.claimed() - before })
        })
    }
}

impl Report {
    /// The route that a search would give the order now, unless there is any doubt of that.
    pub fn confirm(
        self,
        (unit, order): (Entity, &Order),
        survey: &Survey,
        muster: &Muster,
    ) -> Option<Route> {
        let outlook = survey.outlook(order.search(unit)).ok()?;
        (errand((unit, order), &outlook, muster)? == self.errand).then_some(())?;
        match order.routing {
            Routing::Gather(group) => muster.down_the_field(group, self.route, &outlook),
            _ => {
                outlook.tables()?.note_work(self.claimed);
                outlook.recheck(self.route).ok()
            }
        }
    }
}

fn errand((unit, order): (Entity, &Order), outlook: &Outlook, muster: &Muster) -> Option<Errand> {
    match &order.routing {
        _ if order.jammed => None,
        Routing::Via(waypoints) if waypoints.is_empty() => outlook.errand_to(order.destination()),
        Routing::Nearest => outlook.errand_to(order.destination()),
        Routing::Gather(_) => {
            let field = muster.field_for((unit, order), outlook)?.as_ref().ok()?;
            Some(Errand::Down(field.clone(), outlook.place(outlook.origin)))
        }
        _ => None,
    }
}
