//! One level's tiles and units.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_ecs_ldtk::{
    ldtk::{LayerDefinition, Level},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::world::Chart;
use crate::formats::{
    TerrainName,
    editors::{Draft, units::Recruit},
};

/// A level, and the tiles of the board that it covers.
pub struct Site<'a> {
    pub level: &'a Level,
    /// Its bottom left tile.
    pub corner: IVec2,
    pub size: IVec2,
}

impl Site<'_> {
    /// Just past its top right tile.
    pub fn end(&self) -> IVec2 {
        self.corner + self.size
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.corner.max(other.corner).cmplt(self.end().min(other.end())).all()
    }

    /// Returns the parent of the tiles.
    pub(super) fn spawn(&self, draft: &mut Draft, chart: &Chart) -> Entity {
        let name = Name::new(format!("Board tiles of {}", self.level.identifier));
        let parent = draft.commands.spawn((name, ChildOf(draft.board))).id();
        let layers: Vec<_> = (chart.terrain.iter().rev())
            .filter_map(|layer| Some((&self.layer(layer)?.int_grid_csv, value_names(layer))))
            .collect();
        let cells = (0..self.size.y).flat_map(|row| (0..self.size.x).map(move |x| ivec2(x, row)));
        for (index, cell) in cells.enumerate() {
            let position = TilePos::from(self.tile(cell).as_uvec2());
            let tile = (position, TilemapId(draft.board), ChildOf(parent));
            let topmost = layers.iter().find_map(|(values, names)| {
                let value = values.get(index).filter(|&&value| value != 0)?;
                Some(names.get(value).map_or_else(|| value.to_string(), ToString::to_string))
            });
            match topmost {
                Some(name) => draft.commands.spawn((tile, TerrainName::new(name))),
                None => draft.commands.spawn(tile),
            };
        }
        if let Some(layer) = chart.units.and_then(|layer| self.layer(layer)) {
            draft.place(self.level.iid.clone(), self.recruits(layer, chart));
        }
        parent
    }

    fn recruits(&self, layer: &LayerInstance, chart: &Chart) -> Vec<Recruit<EntityInstance>> {
        let offset = ivec2(layer.px_total_offset_x, layer.px_total_offset_y) - chart.offset;
        let recruit = |entity: &EntityInstance| {
            // The pivot is often on the edge of a cell, and means the cell that the entity is in.
            let inward = (0.5 - entity.pivot)
                * ivec2(entity.width, entity.height).min(IVec2::splat(chart.cell)).as_vec2();
            let cell = ((entity.px + offset).as_vec2() + inward) / chart.cell as f32;
            let tile = self.tile(cell.floor().as_ivec2());
            Recruit { name: entity.identifier.clone(), tile, object: entity.clone() }
        };
        layer.entity_instances.iter().map(recruit).collect()
    }

    fn layer(&self, definition: &LayerDefinition) -> Option<&LayerInstance> {
        let mut layers = self.level.layer_instances.iter().flatten();
        layers.find(|layer| layer.layer_def_uid == definition.uid)
    }

    /// LDtk counts rows from the top.
    fn tile(&self, cell: IVec2) -> IVec2 {
        self.corner + ivec2(cell.x, self.size.y - 1 - cell.y)
    }
}

fn value_names(layer: &LayerDefinition) -> HashMap<i32, &str> {
    let values = layer.int_grid_values.iter();
    values.filter_map(|value| Some((value.value, value.identifier.as_deref()?))).collect()
}
