//! Notices a map whose terrain has names that nothing prices, so that its walls would cost 1.

use std::collections::BTreeSet;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};

use super::BoardBuilder;
use crate::{
    board::Loading,
    formats::{BoardRules, FileError, FileFault},
    model::MovementClass,
    unit::Units,
};

/// On a board: the names on its new tiles. They are looked at once the game has dressed its units.
#[derive(Component)]
pub struct NewNames {
    file: String,
    names: BTreeSet<String>,
    /// The game's systems have had a whole frame to see the units.
    is_due: bool,
}

impl BoardBuilder<'_, '_, '_> {
    /// The map itself gives no cost to any of these names.
    pub fn expect_prices(&mut self, names: BTreeSet<String>) {
        if !names.is_empty() {
            let file = self.file.clone();
            self.commands.entity(self.board).try_insert(NewNames { file, names, is_due: false });
        }
    }
}

pub fn report_unpriced_names(
    mut boards: Query<(Entity, &mut NewNames, Option<&Units>, Has<BoardRules>), Without<Loading>>,
    classes: Query<&MovementClass, Allow<Disabled>>,
    mut commands: Commands,
) {
    for (board, new, units, has_rules) in &mut boards {
        let NewNames { file, names, is_due } = new.into_inner();
        if !std::mem::replace(is_due, true) {
            continue;
        }
        let mut classes = classes.iter_many(units.into_iter().flat_map(Units::iter)).matched();
        if !has_rules && !classes.any(|class| names.iter().any(|name| class.listed(name).is_some()))
        {
            let fault = FileFault::UnpricedTerrain(names.iter().cloned().collect());
            FileError::report(&mut commands, board, file, fault);
        }
        commands.entity(board).try_remove::<NewNames>();
    }
}
