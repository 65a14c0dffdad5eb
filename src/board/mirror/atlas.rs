//! Lends a profile's landmarks to other threads, and takes them back for an edit.

use std::sync::{Arc, OnceLock, Weak};

use bevy::platform::sync::{PoisonError, RwLock};

use super::Profile;
use crate::search::{Cell, Cost, Flow, GridBound, Landmarks, Searcher};

/// The landmarks, with a copy of the terrain that they fit.
type Loan = RwLock<Option<(Arc<Landmarks>, Profile)>>;

pub struct SharedLandmarks {
    landmarks: Arc<Landmarks>,
    loan: OnceLock<Arc<Loan>>,
}

impl SharedLandmarks {
    pub fn new(landmarks: Landmarks) -> Self {
        Self { landmarks: Arc::new(landmarks), loan: OnceLock::new() }
    }

    #[inline]
    pub fn get(&self) -> &Landmarks {
        &self.landmarks
    }

    /// Empties the atlas, once the searches under way in it are over.
    pub fn take_back(&mut self) -> Option<&mut Landmarks> {
        if let Some(loan) = self.loan.take() {
            *loan.write().unwrap_or_else(PoisonError::into_inner) = None;
        }
        Arc::get_mut(&mut self.landmarks)
    }
}

/// A profile as any thread can search it, until it is next edited. It then has another.
#[derive(Clone)]
pub struct Atlas(Weak<Loan>);

impl Profile {
    /// It has none until it has tables.
    pub fn atlas(&self) -> Option<Atlas> {
        let SharedLandmarks { landmarks, loan } = self.tables.ready.as_ref()?;
        let lend = || Arc::new(RwLock::new(Some((landmarks.clone(), self.snapshot()))));
        Some(Atlas(Arc::downgrade(loan.get_or_init(lend))))
    }
}

impl Atlas {
    /// Leaves in the searcher the preferred route between two open cells, with no units on the map.
    ///
    /// It declines where the landmarks are no help, so that no edit has long to wait.
    pub fn route(&self, searcher: &mut Searcher, ends @ [start, goal]: [Cell; 2]) -> Option<()> {
        let loan = self.0.upgrade()?;
        let loan = loan.read().ok()?;
        let (landmarks, terrain) = loan.as_ref().filter(|it| it.0.may_join(start, goal))?;
        let cheapest = terrain.steps_onto(terrain.costs.least()?);
        let grid = GridBound::new(&terrain.topology, start, cheapest);
        let bound = landmarks.sharper_than(grid, &terrain.topology, ends, Flow::Inward)?;
        searcher.route(&terrain.bare(()), ends, Cost::UNLIMITED, bound).ok()
    }
}

impl PartialEq for Atlas {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}
