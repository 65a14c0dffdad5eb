//! Fits a project's levels on one grid.

use bevy::prelude::*;
use bevy_ecs_ldtk::{
    ldtk::{LayerDefinition, LdtkJson, Level, Type},
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    LdtkBoard,
    checks::{GRID_SIZES, cells_across, check_extent},
    level::{Site, instance, offset_of},
};
use crate::{
    board::Layout,
    formats::{
        FileFault, FileLimit,
        editors::{BoardBuilder, guard::area},
    },
    model::{BoardError, is_same_name},
};

/// How a project is read.
pub struct Chart<'a> {
    /// Lowest first.
    pub terrain: Vec<&'a LayerDefinition>,
    pub units: Option<&'a LayerDefinition>,
    /// The layer whose cells are the board's.
    ground: Option<&'a LayerDefinition>,
    /// The side of a cell, in pixels.
    cell: i32,
    depth: i32,
    behavior: LevelSpawnBehavior,
}

/// Where the levels of one depth lie on their board.
pub struct Plan<'a> {
    /// Every one that could be on it.
    pub sites: Vec<Site<'a>>,
    /// Those that are.
    pub shown: Vec<Site<'a>>,
    /// Where its tile 0,0 lies in the world, in cells, if the levels have places there.
    pub origin: Option<IVec2>,
    size: UVec2,
    cell: i32,
}

impl Plan<'_> {
    /// What the board needs to lie under its levels.
    pub fn shape(&self) -> impl Bundle + use<> {
        let origin = self.shown.iter().chain(&self.sites).map(Site::origin).next();
        let cell = Vec2::splat(self.cell as f32);
        let shift = Layout::shifted_by(origin.unwrap_or_default().as_vec2() + cell / 2.0);
        (TilemapSize::from(self.size), TilemapGridSize::from(cell), shift)
    }

    /// Whether another level has taken this one's place.
    pub fn has_replaced(&self, level: &Level) -> bool {
        let site = self.sites.iter().find(|site| site.level.iid == level.iid);
        !self.shown.iter().any(|shown| shown.level.iid == level.iid)
            && site.is_some_and(|site| self.shown.iter().any(|shown| shown.overlaps(site)))
    }
}

impl<'a> Chart<'a> {
    pub(super) fn new(
        builder: &mut BoardBuilder,
        project: &'a LdtkJson,
        settings: &LdtkBoard,
        behavior: LevelSpawnBehavior,
    ) -> Self {
        let layers = |kind: Type| {
            project.defs.layers.iter().rev().filter(move |layer| layer.purple_type == kind)
        };
        let mut find = |kind, name: &String| {
            layers(kind).find(|layer| is_same_name(&layer.identifier, name)).or_else(|| {
                builder.report(FileFault::UnknownLayer(name.clone()));
                None
            })
        };
        let units = settings.unit_layer.as_ref().and_then(|name| find(Type::Entities, name));
        let named = settings.terrain_layers.iter().filter_map(|name| find(Type::IntGrid, name));
        let named: Vec<_> = named.map(|layer| layer.uid).collect();
        let mut terrain: Vec<_> = layers(Type::IntGrid)
            .filter(|layer| settings.terrain_layers.is_empty() || named.contains(&layer.uid))
            .collect();

        let upwards = || project.defs.layers.iter().rev();
        let drawn = upwards().find(|layer| layer.purple_type != Type::Entities);
        let ground = terrain.first().copied().or(drawn).or(units).or(upwards().next());
        let cell = ground.map_or(project.default_grid_size, |ground| ground.grid_size);
        for layer in terrain.extract_if(.., |layer| layer.grid_size != cell) {
            builder.report(FileFault::LayerOffGrid(layer.identifier.clone()));
        }
        let cell = cell.clamp(*GRID_SIZES.start(), *GRID_SIZES.end());
        Self { terrain, units, ground, cell, depth: settings.depth, behavior }
    }

    /// The board spans every level of its depth, so that no tile moves when another level spawns.
    pub(super) fn lay_out<'l>(
        &self,
        builder: &mut BoardBuilder,
        levels: &[&'l Level],
        admitted: &[&Level],
    ) -> Plan<'l> {
        let is_admitted = |level: &Level| admitted.iter().any(|other| other.iid == level.iid);
        let mut sites = Vec::new();
        for level in levels.iter().filter(|level| level.world_depth == self.depth) {
            match self.site(level) {
                Ok(site) => sites.push(site),
                Err(fault) if is_admitted(level) => builder.refuse_level(level, fault),
                Err(_) => {}
            }
        }
        let has_places = self.behavior != LevelSpawnBehavior::UseZeroTranslation;
        let origin = sites.iter().map(Site::origin).reduce(IVec2::min).filter(|_| has_places);
        if let Some(origin) = origin {
            sites.iter_mut().for_each(|site| site.corner = (site.origin() - origin) / self.cell);
        }
        let mut size = sites.iter().map(Site::end).fold(IVec2::ONE, IVec2::max).as_uvec2();
        if let Err(fault) = check_size(size) {
            builder.report(fault);
            (size, sites) = (UVec2::ONE, Vec::new());
        }

        let mut shown: Vec<Site> = Vec::new();
        for site in sites.iter().filter(|site| is_admitted(site.level)) {
            let tiles: i64 =
                shown.iter().chain([site]).map(|it| i64::from(it.size.element_product())).sum();
            if shown.iter().any(|other| other.overlaps(site)) {
                builder.report(FileFault::LevelOverlaps(site.level.identifier.clone()));
            } else if shown.first().is_some_and(|first| first.origin() != site.origin()) {
                builder.report(FileFault::LevelOffGrid(site.level.identifier.clone()));
            } else if let Err(fault) = FileLimit::Tiles.check(tiles) {
                builder.refuse_level(site.level, fault);
            } else {
                shown.push(*site);
            }
        }
        let origin = origin.map(|pixel| pixel.div_euclid(IVec2::splat(self.cell)));
        Plan { sites, shown, origin, size, cell: self.cell }
    }

    /// A level with its first tile at 0,0.
    fn site<'l>(&self, level: &'l Level) -> Result<Site<'l>, FileFault> {
        check_extent(level)?;
        let cells = cells_across(level, self.cell);
        let (offset, size) = match self.ground.and_then(|ground| instance(level, ground)) {
            Some(layer) if layer.grid_size != self.cell => {
                return Err(FileFault::LayerOffGrid(layer.identifier.clone()));
            }
            Some(layer) => (offset_of(layer), ivec2(layer.c_wid, layer.c_hei)),
            None => (IVec2::ZERO, cells),
        };
        check_size(size.max(cells).as_uvec2())?;
        let min = match self.behavior {
            LevelSpawnBehavior::UseZeroTranslation => IVec2::ZERO,
            LevelSpawnBehavior::UseWorldTranslation { .. } => {
                ivec2(level.world_x, -level.world_y - level.px_hei)
            }
        };
        let bounds = IRect { min, max: min + ivec2(level.px_wid, level.px_hei) };
        Ok(Site { level, bounds, offset, cell: self.cell, corner: IVec2::ZERO, size })
    }
}

fn check_size(size: UVec2) -> Result<u64, FileFault> {
    area(BoardError::check(size)?)
}

impl BoardBuilder<'_, '_, '_> {
    pub(super) fn refuse_level(&mut self, level: &Level, fault: FileFault) {
        self.report(FileFault::LevelRefused {
            level: level.identifier.clone(),
            fault: fault.into(),
        });
    }
}
