//! When a profile gets landmarks, and how they follow its edits.
//!
//! Nothing waits for them: a query uses them if they are there, and gives the same answer if not.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bevy::{
    ecs::entity_disabling::Disabled,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, TaskPool, futures::check_ready},
};

use super::{Mirror, Profile, atlas::SharedLandmarks, bare::Bare, profiles_mut};
use crate::search::{Cell, Landmarks};

/// The most memory, in bytes, that speed-up tables may take over all boards and classes.
///
/// Tables take about 260 bytes a tile, or 135 on a map of more than 300,000 tiles. A board gets them
/// for a class once its routes have done about as much work as covering it twice, if they fit. They
/// never change an answer. By default the cap is 256 MiB, and 0 turns them off. An app without
/// Bevy's `multi_threaded` feature has none.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Resource, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct TableMemory(pub usize);

impl Default for TableMemory {
    fn default() -> Self {
        Self(256 << 20)
    }
}

/// How many times over its routes cover a board before it gets tables.
const WORTH_BUILDING: usize = 2;
/// How many cells a repair may visit.
const REPAIR_EFFORT: usize = 300_000;
/// A build is dropped if more cells than this become cheaper while it runs.
const MAX_CHEAPER: usize = 1024;

#[derive(Default)]
pub struct Tables {
    pub(super) ready: Option<SharedLandmarks>,
    /// A build under way, and the cells that have become cheaper since it began.
    building: Option<(Task<Landmarks>, Vec<Cell>)>,
    /// The cells that routes have claimed since the last build began.
    work: AtomicUsize,
    /// Whether an edit has blunted the tables.
    worn: bool,
    /// There is no room or no thread for them.
    refused: bool,
}

impl Tables {
    #[inline]
    pub fn ready(&self) -> Option<&Landmarks> {
        self.ready.as_ref().map(SharedLandmarks::get)
    }

    #[inline]
    pub fn note_work(&self, cells: usize) {
        if self.building.is_none() && (self.ready.is_none() || self.worn) {
            self.work.fetch_add(cells, Relaxed);
        }
    }

    /// Asks for tables now, and says whether there is nothing more to wait for.
    pub fn request(&self) -> bool {
        if self.sets() == 0 {
            self.work.fetch_max(usize::MAX / 2, Relaxed);
        }
        self.ready.is_some() || self.refused
    }

    pub(super) fn note_edit(&mut self, ground: &Bare<()>, cell: Cell, is_cheaper: bool) {
        self.worn = true;
        let ready = self.ready.as_mut().and_then(SharedLandmarks::take_back);
        if is_cheaper {
            if let Some(ready) = ready {
                ready.repair(ground, ground.topology, &[cell], REPAIR_EFFORT);
            }
            self.building.take_if(|(_, cheaper)| {
                cheaper.push(cell);
                cheaper.len() > MAX_CHEAPER
            });
        }
    }

    fn sets(&self) -> usize {
        usize::from(self.ready.is_some()) + usize::from(self.building.is_some())
    }
}

/// Takes in finished tables, and starts the builds that would pay.
pub fn tend_tables(mut boards: Query<&mut Mirror, Allow<Disabled>>, memory: Res<TableMemory>) {
    let bytes = |profile: &Profile| Landmarks::bytes(&profile.topology) + profile.bytes();
    let mut room = memory.0;
    for profile in all_profiles(boards.iter_mut()) {
        take_in(profile);
        match room.checked_sub(bytes(profile) * profile.tables.sets()) {
            Some(left) => room = left,
            None => profile.tables = default(),
        }
    }
    for profile in all_profiles(boards.iter_mut()) {
        let (bytes, tables) = (bytes(profile), &mut profile.tables);
        tables.refused = !bevy::tasks::cfg::multi_threaded!() || bytes > room && tables.sets() == 0;
        let waves = if tables.ready.is_some() {
            Landmarks::count(&profile.topology)
        } else {
            WORTH_BUILDING
        };
        if *tables.work.get_mut() >= waves * profile.squares.len()
            && !tables.refused
            && tables.building.is_none()
        {
            // Without room for both sets, the worn one goes first.
            let ready = tables.ready.take().filter(|_| bytes <= room);
            room = room.saturating_sub(bytes);
            profile.tables = Tables {
                ready,
                building: Some((build(profile.snapshot()), Vec::new())),
                ..default()
            };
        }
    }
}

fn all_profiles<'a>(
    mirrors: impl Iterator<Item = Mut<'a, Mirror>>,
) -> impl Iterator<Item = &'a mut Profile> {
    let grids = mirrors.filter_map(|mirror| mirror.into_inner().as_mut().ok());
    grids.flat_map(|grid| profiles_mut(&mut grid.profiles))
}

fn take_in(profile: &mut Profile) {
    let Some(mut landmarks) =
        profile.tables.building.as_mut().and_then(|(task, _)| check_ready(task))
    else {
        return;
    };
    let cheaper = profile.tables.building.take().map(|(_, cheaper)| cheaper).unwrap_or_default();
    let effort = REPAIR_EFFORT * cheaper.len().min(3);
    landmarks.repair(&profile.bare(()), &profile.topology, &cheaper, effort);
    profile.tables.ready = Some(SharedLandmarks::new(landmarks));
}

fn build(profile: Profile) -> Task<Landmarks> {
    AsyncComputeTaskPool::get_or_init(TaskPool::new)
        .spawn(async move { Landmarks::new(&profile.bare(()), &profile.topology) })
}
