//! Which classes have a [`Profile`], and how the others are priced.

use std::{
    ops::Deref,
    sync::{Arc, LazyLock, OnceLock, atomic::Ordering::Relaxed},
};

use bevy::platform::sync::PoisonError;

use super::{Grid, Profile, Square, palette::Census};
use crate::{
    board::MovementClass,
    search::{Cell, Cost},
};

/// How many cells a board's profiles may cover between them, at 5 bytes each.
const MAX_PROFILE_CELLS: usize = 1 << 26;
/// Each step of a unit updates every profile.
const MAX_PROFILES: usize = 64;
/// How many look-ups for each cell of the board justify making a profile in place of another.
const WORTH_REPLACING: usize = 2;

/// What one class pays on a board.
///
/// If there is no room for the class's own profile, each cell is priced from the palette when it is
/// asked for. The profile is then that of [`MovementClass::nowhere`], which serves to flag the units.
pub struct Prices<'a> {
    profile: Arc<Profile>,
    from_palette: Option<PalettePrices<'a>>,
}

struct PalettePrices<'a> {
    grid: &'a Grid,
    class: &'a MovementClass,
    costs: OnceLock<Census<Cost>>,
}

impl Prices<'_> {
    /// Whether the profile's terrain is the class's own, so that a search can read it directly.
    #[inline]
    pub fn has_own_profile(&self) -> bool {
        self.from_palette.is_none()
    }

    /// What the class pays for a cell, unless it cannot enter it.
    #[inline(always)]
    pub fn of(&self, cell: Cell) -> Option<Cost> {
        self.squares[cell.index()].cost().or_else(|| self.from_palette.as_ref()?.of(cell))
    }

    /// The costs that the class meets on the board.
    #[inline]
    pub fn costs(&self) -> &Census<Cost> {
        match &self.from_palette {
            Some(it) => it.costs.get_or_init(|| it.grid.palette.costs(it.class)),
            None => &self.profile.costs,
        }
    }
}

impl Deref for Prices<'_> {
    type Target = Profile;

    #[inline(always)]
    fn deref(&self) -> &Profile {
        &self.profile
    }
}

impl PalettePrices<'_> {
    #[cold]
    fn of(&self, cell: Cell) -> Option<Cost> {
        self.grid.look_ups.fetch_add(1, Relaxed);
        Square::new(self.grid.spot(cell).cost(self.class)).cost()
    }
}

impl Grid {
    pub fn prices<'a>(&'a self, class: &'a MovementClass) -> Prices<'a> {
        static NOWHERE: LazyLock<MovementClass> = LazyLock::new(MovementClass::nowhere);
        match self.profile(class).or_else(|| self.make_room().then(|| self.add_profile(class))) {
            Some(profile) => Prices { profile, from_palette: None },
            None => Prices {
                profile: self.profile(&NOWHERE).unwrap_or_else(|| self.add_profile(&NOWHERE)),
                from_palette: Some(PalettePrices { grid: self, class, costs: OnceLock::new() }),
            },
        }
    }

    fn profile(&self, class: &MovementClass) -> Option<Arc<Profile>> {
        find(&self.profiles.read().unwrap_or_else(PoisonError::into_inner), class)
    }

    /// Says whether another profile fits. The oldest gives way only once going without has cost as
    /// much as replacing it, or classes that take turns would each make one for every query.
    fn make_room(&self) -> bool {
        let most = (MAX_PROFILE_CELLS / self.cells.len()).clamp(4, MAX_PROFILES);
        let mut profiles = self.profiles.write().unwrap_or_else(PoisonError::into_inner);
        if profiles.len() < most {
            return true;
        }
        let is_worth_it = self.look_ups.load(Relaxed) >= WORTH_REPLACING * self.cells.len();
        if is_worth_it {
            self.look_ups.store(0, Relaxed);
            let excess = profiles.len() - most;
            profiles.drain(..excess.max(1));
        }
        is_worth_it
    }

    fn add_profile(&self, class: &MovementClass) -> Arc<Profile> {
        let mut profiles = self.profiles.write().unwrap_or_else(PoisonError::into_inner);
        // Another thread may have been first.
        find(&profiles, class).unwrap_or_else(|| {
            profiles.push_mut(Arc::new(Profile::new(class.clone(), self))).clone()
        })
    }
}

fn find(profiles: &[Arc<Profile>], class: &MovementClass) -> Option<Arc<Profile>> {
    profiles.iter().find(|profile| profile.class == *class).cloned()
}
