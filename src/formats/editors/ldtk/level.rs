//! One level's tiles and units.

use std::collections::BTreeSet;

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_ecs_ldtk::{
    ldtk::{LayerDefinition, Level},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use crate::formats::{
    TerrainName,
    editors::{BoardBuilder, units::UnitSpawn},
};

/// A level, and the tiles of the board that it covers.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub level: &'a Level,
    /// Where the loader puts the level, in pixels with y up.
    pub bounds: IRect,
    /// How far its cells are from its top left corner, in pixels with y down.
    pub offset: IVec2,
    /// The side of a cell, in pixels.
    pub cell: i32,
    /// Its bottom left tile.
    pub corner: IVec2,
    pub size: IVec2,
}

impl Site<'_> {
    /// Just past its top right tile.
    pub fn end(&self) -> IVec2 {
        self.corner + self.size
    }

    /// Where its cells put the bottom left of the board's tile 0,0, in pixels with y up.
    pub fn origin(&self) -> IVec2 {
        let top_left = ivec2(self.bounds.min.x + self.offset.x, self.bounds.max.y - self.offset.y);
        top_left - (self.corner + self.size.with_x(0)) * self.cell
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.bounds.intersect(other.bounds).is_empty()
    }

    /// Whether the middle of one of the board's tiles is inside the level, on one of its cells.
    fn holds(&self, tile: IVec2) -> bool {
        let middle = self.origin() + tile * self.cell + self.cell / 2;
        let is_within = |point: IVec2, min, end| point.cmpge(min).all() && point.cmplt(end).all();
        is_within(tile, self.corner, self.end())
            && is_within(middle, self.bounds.min, self.bounds.max)
    }

    /// Returns the parent of the tiles, and adds their terrain's names to `names`.
    ///
    /// A cell that the border with one of the `others` runs through belongs to the level with its
    /// middle.
    pub(super) fn spawn_tiles(
        &self,
        builder: &mut BoardBuilder,
        terrain: &[&LayerDefinition],
        others: &[Self],
        names: &mut BTreeSet<String>,
    ) -> Entity {
        let name = Name::new(format!("Board tiles of {}", self.level.identifier));
        let parent = builder.commands.spawn((name, LevelParent, ChildOf(builder.board))).id();
        let layers: Vec<_> = (terrain.iter().rev())
            .filter_map(|layer| Some((instance(self.level, layer)?, value_names(layer))))
            .collect();
        let neighbors: Vec<_> =
            others.iter().filter(|it| it.origin() == self.origin() && !it.overlaps(self)).collect();
        for cell in (0..self.size.y).flat_map(|row| (0..self.size.x).map(move |x| ivec2(x, row))) {
            let position = self.tile(cell);
            if !self.holds(position) && neighbors.iter().any(|other| other.holds(position)) {
                continue;
            }
            let tile =
                (TilePos::from(position.as_uvec2()), TilemapId(builder.board), ChildOf(parent));
            let middle = self.offset + cell * self.cell + self.cell / 2;
            let topmost = layers.iter().find_map(|(layer, names)| {
                let value = value_at(layer, middle)?;
                Some(names.get(&value).map_or_else(|| value.to_string(), ToString::to_string))
            });
            match topmost {
                Some(name) => {
                    names.insert(name.clone());
                    builder.commands.spawn((tile, TerrainName::new(name)))
                }
                None => builder.commands.spawn(tile),
            };
        }
        parent
    }

    pub fn spawns(&self, layer: &LayerInstance) -> Vec<UnitSpawn<EntityInstance>> {
        let offset = offset_of(layer) - self.offset;
        let unit_spawn = |entity: &EntityInstance| {
            // The pivot is often on the edge of a cell, and means the cell that the entity is in.
            let inward = (0.5 - entity.pivot)
                * ivec2(entity.width, entity.height).min(IVec2::splat(self.cell)).as_vec2();
            let cell = ((entity.px + offset).as_vec2() + inward) / self.cell as f32;
            let tile = self.tile(cell.floor().as_ivec2());
            UnitSpawn { name: entity.identifier.clone(), tile, object: entity.clone() }
        };
        layer.entity_instances.iter().map(unit_spawn).collect()
    }

    /// LDtk counts rows from the top.
    fn tile(&self, cell: IVec2) -> IVec2 {
        self.corner.saturating_add(ivec2(cell.x, (self.size.y - 1).saturating_sub(cell.y)))
    }
}

/// On the parent of one level's board tiles.
#[derive(Component, Clone)]
pub struct LevelParent;

pub fn instance<'a>(level: &'a Level, definition: &LayerDefinition) -> Option<&'a LayerInstance> {
    level.layer_instances.iter().flatten().find(|layer| layer.layer_def_uid == definition.uid)
}

pub fn offset_of(layer: &LayerInstance) -> IVec2 {
    ivec2(layer.px_total_offset_x, layer.px_total_offset_y)
}

/// The IntGrid value that is drawn at a pixel of its level, if any is.
fn value_at(layer: &LayerInstance, pixel: IVec2) -> Option<i32> {
    let cell = (pixel - offset_of(layer)).div_euclid(IVec2::splat(layer.grid_size));
    let is_inside = (0..layer.c_wid).contains(&cell.x) && (0..layer.c_hei).contains(&cell.y);
    let index = is_inside.then(|| cell.y as usize * layer.c_wid as usize + cell.x as usize)?;
    layer.int_grid_csv.get(index).copied().filter(|&value| value != 0)
}

fn value_names(layer: &LayerDefinition) -> HashMap<i32, &str> {
    let values = layer.int_grid_values.iter();
    values.filter_map(|value| Some((value.value, value.identifier.as_deref()?))).collect()
}
