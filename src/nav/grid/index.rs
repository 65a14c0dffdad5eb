//! When a cost grid gets landmarks (ALT), and how they follow its edits.
//!
//! Nothing waits for them: a query uses them if they are there, and gives the same answer if not.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use bevy::tasks::{AsyncComputeTaskPool, Task, TaskPool, futures::check_ready};

use super::terrain_graph::TerrainGraph;
use crate::nav::search::{Cell, Landmarks, Topology};

/// How many times over its routes cover a board before it gets landmarks.
const WORTH_BUILDING: usize = 2;
/// How many cells a repair may visit.
const REPAIR_EFFORT: usize = 300_000;
/// A build is dropped if more cells than this become cheaper while it runs.
const MAX_CHEAPER: usize = 1024;

#[derive(Clone, Default)]
pub struct LandmarkIndex {
    ready: Option<Arc<Landmarks>>,
    /// A build under way, and the cells that have become cheaper since it began.
    building: Option<(Arc<Mutex<Task<Landmarks>>>, Vec<Cell>)>,
    /// The cells that routes have expanded since the last build began, in snapshots too.
    work: Arc<AtomicUsize>,
    /// Whether an edit has weakened the heuristic.
    is_outdated: bool,
    /// There is no room or no thread for a build.
    is_refused: bool,
}

impl LandmarkIndex {
    #[inline]
    pub fn ready(&self) -> Option<&Landmarks> {
        self.ready.as_deref()
    }

    fn can_improve(&self) -> bool {
        self.building.is_none() && (self.ready.is_none() || self.is_outdated)
    }

    #[inline]
    pub fn note_work(&self, cells: usize) {
        if self.can_improve() {
            self.work.fetch_add(cells, Relaxed);
        }
    }

    /// Asks for landmarks now, and says whether there is nothing more to wait for.
    pub fn request(&self) -> bool {
        if self.sets() == 0 {
            self.work.fetch_max(usize::MAX / 2, Relaxed);
        }
        self.ready.is_some() || self.is_refused
    }

    /// How many sets of landmarks it has, finished or not.
    pub fn sets(&self) -> usize {
        usize::from(self.ready.is_some()) + usize::from(self.building.is_some())
    }

    pub(super) fn note_edit(&mut self, graph: &TerrainGraph<()>, cell: Cell, is_cheaper: bool) {
        self.is_outdated = true;
        if !is_cheaper {
            return;
        }
        match self.ready.as_mut().and_then(Arc::get_mut) {
            Some(ready) => ready.repair(graph, graph.topology, &[cell], REPAIR_EFFORT),
            // A snapshot shares them, and a copy would cost the map's area.
            None => self.ready = None,
        }
        self.building.take_if(|(_, cheaper)| {
            cheaper.push(cell);
            cheaper.len() > MAX_CHEAPER
        });
    }

    pub(super) fn finish_build(&mut self, graph: &TerrainGraph<()>) {
        if let Some((task, cheaper)) = &self.building
            && let Some(mut built) = task.lock().ok().and_then(|mut task| check_ready(&mut *task))
        {
            built.repair(graph, graph.topology, cheaper, REPAIR_EFFORT * cheaper.len().min(3));
            (self.ready, self.building) = (Some(Arc::new(built)), None);
        }
    }

    pub(super) fn wants_build(&mut self, topology: &Topology, room: usize) -> bool {
        self.is_refused = !bevy::tasks::cfg::multi_threaded!()
            || Landmarks::bytes(topology) > room && self.sets() == 0;
        let waves = if self.ready.is_some() { Landmarks::count(topology) } else { WORTH_BUILDING };
        !self.is_refused
            && self.can_improve()
            && self.work.load(Relaxed) >= waves * topology.cell_count()
    }

    pub(super) fn start_build(
        &mut self,
        build: impl FnOnce() -> Landmarks + Send + 'static,
        bytes: usize,
        room: &mut usize,
    ) {
        // Without room for both sets, the outdated one goes first.
        let ready = self.ready.take().filter(|_| bytes <= *room);
        *room = room.saturating_sub(bytes);
        let task = AsyncComputeTaskPool::get_or_init(TaskPool::new).spawn(async move { build() });
        *self =
            Self { ready, building: Some((Arc::new(task.into()), Vec::new())), ..Self::default() };
    }
}
