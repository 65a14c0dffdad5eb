//! Lends a profile's landmarks to other threads, and takes them back for an edit.

use std::sync::{Arc, OnceLock};

use bevy::platform::sync::{PoisonError, RwLock};

use super::Profile;
use crate::search::{Cell, Cost, Flow, Landmarks, Searcher};

pub struct Lender {
    landmarks: Arc<Landmarks>,
    atlas: OnceLock<Atlas>,
}

impl Lender {
    pub fn new(landmarks: Landmarks) -> Self {
        Self { landmarks: Arc::new(landmarks), atlas: OnceLock::new() }
    }

    #[inline]
    pub fn landmarks(&self) -> &Landmarks {
        &self.landmarks
    }

    pub fn lend(&self, profile: &Profile) -> &Atlas {
        self.atlas.get_or_init(|| {
            let contents = (profile.snapshot(), self.landmarks.clone());
            Atlas(Arc::new(RwLock::new(Some(contents))))
        })
    }

    /// It waits for any search that is under way.
    pub fn take_back(&mut self) -> Option<&mut Landmarks> {
        if let Some(Atlas(contents)) = self.atlas.take() {
            *contents.write().unwrap_or_else(PoisonError::into_inner) = None;
        }
        Arc::get_mut(&mut self.landmarks)
    }
}

/// A profile's terrain and landmarks. Its next edit empties this, and it then lends another.
#[derive(Clone)]
pub struct Atlas(Arc<RwLock<Option<(Profile, Arc<Landmarks>)>>>);

impl Atlas {
    /// Leaves in the searcher the preferred route between two open cells, with no units on the map.
    pub fn route(&self, searcher: &mut Searcher, ends: [Cell; 2]) -> Option<()> {
        let contents = self.0.read().ok()?;
        let (terrain, landmarks) = contents.as_ref()?;
        landmarks.may_join(ends[0], ends[1]).then_some(())?;
        let bound = landmarks.bound(&terrain.topology, ends, Flow::Inward);
        searcher.route(&terrain.bare(()), ends, Cost::UNLIMITED, bound).ok()
    }
}

impl PartialEq for Atlas {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
