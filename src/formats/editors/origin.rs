//! Keeps units and edges on their cells when an edit moves a board's bottom left corner.

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use super::BoardBuilder;
use crate::{
    model::{Edge, Place},
    unit::{OnTile, UnitOf},
};

/// On a board: where its tile 0,0 lies among the cells of this file, with y up.
#[derive(Component)]
struct Origin {
    file: String,
    cell: IVec2,
}

impl BoardBuilder<'_, '_, '_> {
    /// Call this after the board has its tiles, and before any unit is placed on them.
    pub fn set_origin(&mut self, cell: IVec2) {
        let origin = Origin { file: self.file.clone(), cell };
        self.commands.run_system_cached_with(move_origin, (self.board, origin));
    }
}

fn move_origin(
    In((board, new)): In<(Entity, Origin)>,
    origins: Query<&Origin, Allow<Disabled>>,
    units: Query<(Entity, &UnitOf, &OnTile), Allow<Disabled>>,
    edges: Query<(Entity, &Edge), Allow<Disabled>>,
    mut commands: Commands,
) {
    if let Ok(old) = origins.get(board)
        && old.file == new.file
        && old.cell != new.cell
    {
        // A cell that was cut off wraps round to far off the map, and back if the edit is undone.
        let shift =
            |tile| TilePos::from(UVec2::from(tile).wrapping_add_signed(old.cell - new.cell));
        for (unit, _, on) in units.iter().filter(|(_, of, _)| of.0 == board) {
            commands.entity(unit).try_insert(OnTile(shift(on.0)));
        }
        for (entity, &edge) in &edges {
            let [from, to] = [edge.from, edge.to].map(|end| {
                if end.board == board { Place::new(board, shift(end.tile)) } else { end }
            });
            if edge != (Edge { from, to }) {
                commands.entity(entity).try_insert(Edge { from, to });
            }
        }
    }
    commands.entity(board).try_insert(new);
}
