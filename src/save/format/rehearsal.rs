//! Loads all but the game's own types into a world of its own, and checks it there.

use bevy::{
    ecs::{entity::EntityHashSet, entity_disabling::Disabled},
    prelude::*,
};

use super::{
    SaveError,
    maps::Pairs,
    notes::Outsider,
    schema::Schema,
    writer::{Cast, Part, Writer, parents},
};
use crate::{plugins::MovementPlugin, stepping::find_invalid_unit};

pub struct Rehearsal {
    pub world: World,
    copies: Vec<(Entity, Entity)>,
}

impl Rehearsal {
    pub fn of(saved: &DynamicWorld) -> Result<Self, SaveError> {
        check_hierarchy(saved)?;
        let mut app = App::empty();
        app.init_resource::<AppTypeRegistry>().add_plugins(MovementPlugin::default());
        let mut world = std::mem::take(app.world_mut());
        let schema = Schema::new(&mut world, &[])?;
        // The checks are to see every entity.
        let writer =
            Writer::new(&mut world, &schema, saved, Cast::new(), |it| !it.is::<Disabled>());
        writer.write(&mut world);
        writer.restore(&mut world);
        if let Some((tile, error)) = find_invalid_unit(&world) {
            return Err(SaveError::UnsoundUnit { tile, error });
        }
        let copies = saved.entities.iter().map(|it| it.entity).zip(writer.entities()).collect();
        Ok(Self { world, copies })
    }

    /// Each entity's id in the save, and in this world.
    pub fn copies(&self) -> impl Iterator<Item = (Entity, Entity)> {
        self.copies.iter().copied()
    }

    /// What becomes of the save's entities, once this world's are paired with the game's.
    pub fn cast(self, pairs: &Pairs) -> Cast {
        let part = |copy| match (pairs.get(copy), self.world.get::<Outsider>(copy)) {
            (Some(live), None) => Some(Part::Kept(live)),
            (Some(live), Some(_)) => Some(Part::Outsider(live)),
            (None, outsider) => outsider.map(|_| Part::Lost),
        };
        self.copies().filter_map(|(saved, copy)| Some((saved, part(copy)?))).collect()
    }
}

/// Whatever climbs a hierarchy with a loop in it would never stop.
fn check_hierarchy(saved: &DynamicWorld) -> Result<(), SaveError> {
    let parents = parents(saved);
    let mut rooted = EntityHashSet::new();
    for &entity in parents.keys() {
        let line = std::iter::successors(Some(entity), |it| parents.get(it).copied());
        let line: Vec<_> =
            line.take_while(|it| !rooted.contains(it)).take(parents.len() + 2).collect();
        if line.len() > parents.len() + 1 {
            return Err(SaveError::CircularHierarchy);
        }
        rooted.extend(line);
    }
    Ok(())
}
