//! The plain data that searches read. It is a copy of the tiles and units, and is never saved.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    model::Alliances,
    nav::{
        queries::{Navigator, Tally},
        search::SearcherPool,
        world::NavWorld,
    },
};

#[derive(Resource, Default, Deref)]
pub struct Nav {
    #[deref]
    world: NavWorld,
    version: u64,
    pub searchers: SearcherPool,
    pub tally: Option<Tally>,
}

impl Nav {
    pub fn edit(&mut self) -> &mut NavWorld {
        self.version += 1;
        &mut self.world
    }

    /// It is the same for as long as nothing is edited.
    pub fn version(&self) -> u64 {
        self.version
    }

    fn with<'a>(&'a self, alliances: &'a Alliances) -> Navigator<'a> {
        Navigator { world: &self.world, alliances, tally: self.tally.as_ref() }
    }
}

/// Reads [`Nav`] in a system.
#[derive(SystemParam)]
pub struct NavReader<'w> {
    pub nav: Res<'w, Nav>,
    pub alliances: Res<'w, Alliances>,
}

impl NavReader<'_> {
    pub fn get(&self) -> Navigator<'_> {
        self.nav.with(&self.alliances)
    }
}

/// Reads [`Nav`] from a whole world.
pub fn navigator(world: &World) -> Navigator<'_> {
    static NONE: Alliances = Alliances(Vec::new());
    world.resource::<Nav>().with(world.get_resource().unwrap_or(&NONE))
}
