//! Finds in a level what would make the loader panic or run out of memory as it spawns it.

use std::ops::RangeInclusive;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use bevy_ecs_ldtk::{
    ldtk::{LayerDefinition, Level, Type},
    prelude::*,
};

use crate::formats::{FileFault, FileLimit, editors::guard::area};

/// Sums of a few of these do not overflow.
const MAX_PIXELS: i32 = 1 << 27;
const POSITIONS: RangeInclusive<i32> = -MAX_PIXELS..=MAX_PIXELS;
const LENGTHS: RangeInclusive<i32> = 1..=MAX_PIXELS;
pub const GRID_SIZES: RangeInclusive<i32> = 1..=4096;

pub fn check_range(
    of: &str,
    what: &str,
    numbers: impl IntoIterator<Item = i32>,
    range: RangeInclusive<i32>,
) -> Result<(), FileFault> {
    let Some(number) = numbers.into_iter().find(|it| !range.contains(it)) else { return Ok(()) };
    let (least, most) = range.into_inner();
    Err(fault(of, format!("its {what} has {number}, outside {least} to {most}")))
}

fn fault(of: &str, cause: impl std::fmt::Display) -> FileFault {
    FileFault::Unreadable(format!("`{of}`: {cause}"))
}

/// Checks the numbers that say where a level and its layers lie.
pub fn check_extent(level: &Level) -> Result<(), FileFault> {
    check_range(&level.identifier, "position", [level.world_x, level.world_y], POSITIONS)?;
    check_range(&level.identifier, "size", [level.px_wid, level.px_hei], LENGTHS)?;
    for layer in level.layer_instances.iter().flatten() {
        let (name, offset) =
            (&layer.identifier, [layer.px_total_offset_x, layer.px_total_offset_y]);
        check_range(name, "gridSize", [layer.grid_size], GRID_SIZES)?;
        check_range(name, "offset", offset, POSITIONS)?;
        check_range(
            name,
            "size",
            [layer.c_wid, layer.c_hei],
            1..=MAX_PIXELS / layer.grid_size + 1,
        )?;
    }
    Ok(())
}

/// How many cells of this side it takes to cover a level.
pub fn cells_across(level: &Level, cell: i32) -> IVec2 {
    (ivec2(level.px_wid, level.px_hei) + cell - 1) / cell
}

/// Checks the levels that are to be spawned together, whose limits they share.
pub struct LevelChecks<'a> {
    project: &'a LdtkProject,
    loader: &'a LdtkSettings,
    used: Usage,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    cells: u64,
    tiles: usize,
}

impl<'a> LevelChecks<'a> {
    pub fn new(project: &'a LdtkProject, loader: &'a LdtkSettings) -> Self {
        Self { project, loader, used: default() }
    }

    pub fn admit(&mut self, level: &Level) -> Result<(), FileFault> {
        check_extent(level)?;
        if level.bg_pos.as_ref().is_some_and(|background| background.crop_rect.len() < 4) {
            return Err(fault(&level.identifier, "its background's `cropRect` is too short"));
        }
        let (definitions, mut used) = (&self.project.json_data().defs, self.used);
        for layer in level.layer_instances.iter().flatten() {
            let definition = definitions.layers.iter().find(|it| it.uid == layer.layer_def_uid);
            let definition = definition.ok_or_else(|| undefined(&layer.identifier))?;
            for entity in &layer.entity_instances {
                let (name, size) = (&entity.identifier, [entity.width, entity.height]);
                if !definitions.entities.iter().any(|it| it.uid == entity.def_uid) {
                    return Err(undefined(name));
                }
                check_range(name, "position", entity.px.to_array(), POSITIONS)?;
                check_range(name, "size", size, POSITIONS)?;
                check_range(name, "tile", entity.tile.iter().flat_map(|it| [it.w, it.h]), LENGTHS)?;
            }
            if layer.layer_instance_type != Type::Entities {
                let size = ivec2(layer.c_wid, layer.c_hei);
                area(cells_across(level, layer.grid_size).as_uvec2())?;
                let cells = area(size.as_uvec2())?;
                check_values(layer, definition, cells)?;
                self.check_tileset(layer)?;
                used.cells += cells * stack_height(layer)?;
                used.tiles += layer.int_grid_csv.iter().filter(|&&value| value != 0).count();
                used.tiles += layer.grid_tiles.len() + layer.auto_layer_tiles.len();
            }
        }
        FileLimit::TilemapCells.check(used.cells)?;
        FileLimit::Tiles.check(used.tiles)?;
        self.used = used;
        Ok(())
    }

    fn check_tileset(&self, layer: &LayerInstance) -> Result<(), FileFault> {
        let is_drawn = !self.loader.exclusions.layer_identifiers.contains(&layer.identifier);
        let Some(uid) = layer.tileset_def_uid.filter(|_| is_drawn) else { return Ok(()) };
        let tileset = self.project.json_data().defs.tilesets.iter().find(|it| it.uid == uid);
        match tileset.filter(|_| self.project.tileset_map().contains_key(&uid)) {
            Some(it) => {
                check_range(&it.identifier, "tileGridSize", [it.tile_grid_size], GRID_SIZES)
            }
            None => Err(fault(&layer.identifier, "its tileset has no image file")),
        }
    }
}

fn undefined(name: &str) -> FileFault {
    fault(name, "the project does not define it")
}

fn check_values(
    layer: &LayerInstance,
    definition: &LayerDefinition,
    cells: u64,
) -> Result<(), FileFault> {
    let values = &layer.int_grid_csv;
    if layer.layer_instance_type == Type::IntGrid && values.len() as u64 != cells {
        let cause = format!("it has {} values for {cells} cells", values.len());
        return Err(fault(&layer.identifier, cause));
    }
    let known: HashSet<_> = definition.int_grid_values.iter().map(|it| it.value).collect();
    // With no tileset, the loader draws each value in its definition's colour.
    let mut drawn = values.iter().filter(|&&value| value != 0 && layer.tileset_def_uid.is_none());
    match drawn.find(|&value| !known.contains(value)) {
        Some(value) => {
            Err(fault(&layer.identifier, format!("it does not define the value {value}")))
        }
        None => Ok(()),
    }
}

/// The loader makes a tilemap for each tile of a layer's highest stack.
fn stack_height(layer: &LayerInstance) -> Result<u64, FileFault> {
    let mut stacks = HashMap::<IVec2, u64>::new();
    for tile in layer.grid_tiles.iter().chain(&layer.auto_layer_tiles) {
        *stacks.entry(tile.px).or_default() += 1;
    }
    let height = stacks.into_values().max().unwrap_or(1);
    FileLimit::Depth.check(height).map(|()| height)
}
