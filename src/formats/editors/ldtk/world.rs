//! Fits a project's levels on one grid.

use bevy::prelude::*;
use bevy_ecs_ldtk::{
    ldtk::{LayerDefinition, LdtkJson, Level, Type},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{LdtkBoard, level::Site};
use crate::{
    board::{Layout, fold},
    formats::{FileFault, editors::Draft},
};

/// How a project is read.
pub struct Chart<'a> {
    /// Lowest first.
    pub terrain: Vec<&'a LayerDefinition>,
    pub units: Option<&'a LayerDefinition>,
    /// The side of a cell, in pixels.
    pub cell: i32,
    /// How far the lowest terrain layer is drawn from its level, with y down.
    pub offset: IVec2,
    depth: i32,
    behavior: LevelSpawnBehavior,
}

impl<'a> Chart<'a> {
    pub(super) fn new(
        draft: &mut Draft,
        project: &'a LdtkJson,
        settings: &LdtkBoard,
        behavior: LevelSpawnBehavior,
    ) -> Self {
        let layers = |kind: Type| {
            project.defs.layers.iter().rev().filter(move |layer| layer.purple_type == kind)
        };
        let mut find = |kind, name: &String| {
            layers(kind).find(|layer| fold(&layer.identifier) == fold(name)).or_else(|| {
                draft.report(FileFault::UnknownLayer(name.clone()));
                None
            })
        };
        let units = settings.unit_layer.as_ref().and_then(|name| find(Type::Entities, name));
        let named = settings.terrain_layers.iter().filter_map(|name| find(Type::IntGrid, name));
        let named: Vec<_> = named.map(|layer| layer.uid).collect();
        let mut terrain: Vec<_> = layers(Type::IntGrid)
            .filter(|layer| settings.terrain_layers.is_empty() || named.contains(&layer.uid))
            .collect();

        let (cell, offset) =
            terrain.first().map_or((project.default_grid_size, IVec2::ZERO), |ground| {
                (ground.grid_size, ivec2(ground.px_offset_x, ground.px_offset_y))
            });
        for layer in terrain.extract_if(.., |layer| layer.grid_size != cell) {
            draft.report(FileFault::LayerOffGrid(layer.identifier.clone()));
        }
        Self { terrain, units, cell: cell.max(1), offset, depth: settings.depth, behavior }
    }

    /// The board's shape, and where on it each selected level lies.
    ///
    /// The board spans every level of its depth, so that no tile moves when another level spawns.
    pub(super) fn lay_out<'l>(
        &self,
        draft: &mut Draft,
        levels: &[&'l Level],
        selected: &LevelSet,
    ) -> (impl Bundle + use<>, Vec<Site<'l>>) {
        let levels = || levels.iter().copied().filter(|level| level.world_depth == self.depth);
        let origin =
            levels().map(|level| self.corner(level)).reduce(IVec2::min).unwrap_or_default();
        let site = |level: &'l Level| Site {
            level,
            corner: (self.corner(level) - origin) / self.cell,
            size: (ivec2(level.px_wid, level.px_hei) + self.cell - 1) / self.cell,
        };
        let size = levels().map(site).map(|site| site.end()).fold(IVec2::ONE, IVec2::max);

        let mut sites: Vec<Site> = Vec::new();
        let mut grid = None;
        for level in levels().filter(|level| selected.iids.contains(&LevelIid::new(&level.iid))) {
            let site = site(level);
            let its_grid = self.corner(level) - site.corner * self.cell;
            if *grid.get_or_insert(its_grid) != its_grid {
                draft.report(FileFault::LevelOffGrid(level.identifier.clone()));
            } else if sites.iter().any(|other| other.overlaps(&site)) {
                draft.report(FileFault::LevelOverlaps(level.identifier.clone()));
            } else {
                sites.push(site);
            }
        }
        if sites.is_empty() {
            draft.report(FileFault::NoLevel(self.depth));
        }

        let cell = Vec2::splat(self.cell as f32);
        let shift = (grid.unwrap_or(origin) + self.offset * ivec2(1, -1)).as_vec2() + cell / 2.0;
        let size = TilemapSize::from(size.as_uvec2());
        ((size, TilemapGridSize::from(cell), Layout::shifted_by(shift)), sites)
    }

    /// Where the loader puts a level's bottom left corner.
    fn corner(&self, level: &Level) -> IVec2 {
        match self.behavior {
            LevelSpawnBehavior::UseZeroTranslation => IVec2::ZERO,
            LevelSpawnBehavior::UseWorldTranslation { .. } => {
                ivec2(level.world_x, -level.world_y - level.px_hei)
            }
        }
    }
}
