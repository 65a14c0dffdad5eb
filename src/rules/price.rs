//! The price of one step.

use bevy::prelude::*;

use super::{Floor, Manner, Others, Scene, crowd::Access};
use crate::{
    board::Square,
    search::{Cell, Cost, Hop, Toll, Topology},
    unit::FootprintCost,
};

/// What forbids a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Terrain,
    Unit(Entity),
    /// There is no such step to forbid.
    Distance,
}

/// Prices steps in a scene.
///
/// Where the scene has no rule that looks beyond the tile entered, `RULES` is false, and the
/// compiler removes all but the terrain, the diagonals and the unit on that tile.
#[derive(Clone, Copy)]
pub struct Walker<'a, const RULES: bool> {
    pub scene: &'a Scene<'a>,
    home: View<'a>,
}

/// A floor, with what each step reads of it close at hand.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub floor: &'a Floor<'a>,
    pub topology: &'a Topology,
    pub squares: &'a [Square],
}

impl<'a> From<&'a Floor<'a>> for View<'a> {
    #[inline(always)]
    fn from(floor: &'a Floor<'a>) -> Self {
        Self { floor, topology: &floor.topology, squares: &floor.profile.squares }
    }
}

/// A cell of a particular floor.
pub type Site<'a> = (View<'a>, Cell);

impl<'a, const RULES: bool> Walker<'a, RULES> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        Self { scene, home: (&scene.floors[0]).into() }
    }

    #[inline(always)]
    pub fn site(&self, cell: Cell) -> Site<'a> {
        if RULES && self.scene.floors.len() > 1 {
            let (floor, cell) = self.scene.find(cell);
            (floor.into(), cell)
        } else {
            (self.home, cell)
        }
    }

    /// What a step to a neighbour takes.
    #[inline(always)]
    pub fn toll(&self, view: View<'a>, hop: Hop) -> Result<Toll, Obstacle> {
        let mut cost = self.under_foot(
            #[inline(always)]
            |offset| self.tread(view, if RULES { view.floor.shifted(hop, offset) } else { hop }),
        )?;
        if RULES && view.floor.edges.is_some() {
            let doors = view.floor.doors(hop, self.scene.mover.footprint)?;
            cost = cost + doors.iter().map(|&(_, cost)| cost).sum();
        }
        self.enter((view, hop.from), (view, hop.to), cost)
    }

    /// What a step through a portal takes.
    pub fn portal_toll(&self, from: Site<'a>, to: Site<'a>, cost: Cost) -> Result<Toll, Obstacle> {
        self.check_ground(to)?;
        self.enter(from, to, cost)
    }

    /// Whether the terrain lets the walker stand on a cell.
    pub fn check_ground(&self, (view, cell): Site) -> Result<(), Obstacle> {
        let cost = |offset| self.terrain(view, view.topology.shifted(cell, offset)?);
        self.under_foot(|offset| cost(offset).ok_or(Obstacle::Terrain)).map(drop)
    }

    /// What the walker's class pays for a cell, as far as it knows.
    #[inline(always)]
    pub fn terrain(&self, view: View, cell: Cell) -> Option<Cost> {
        match view.floor.fog {
            Some((_, unknown)) if RULES && view.floor.is_fogged(cell) => unknown,
            _ => view.squares[cell.index()].cost(),
        }
    }

    /// Joins what each tile of the walker pays.
    #[inline(always)]
    fn under_foot(&self, cost: impl Fn(IVec2) -> Result<Cost, Obstacle>) -> Result<Cost, Obstacle> {
        let footprint = self.scene.mover.footprint;
        if !RULES || !footprint.is_big() {
            return cost(IVec2::ZERO);
        }
        let (mut sum, mut worst, mut count) = (Cost::ZERO, Cost::ZERO, 0);
        for offset in footprint.offsets() {
            let cost = cost(offset)?;
            (sum, worst, count) = (sum + cost, worst.max(cost), count + 1);
        }
        Ok(match footprint.cost {
            FootprintCost::Mean => {
                Cost(sum.0.saturating_add(count / 2) / count).max(sum.min(Cost(1)))
            }
            FootprintCost::Worst => worst,
        })
    }

    /// What the ground makes one tile of the walker pay.
    #[inline(always)]
    fn tread(&self, view: View, hop: Hop) -> Result<Cost, Obstacle> {
        let mut cost = self.terrain(view, hop.to).ok_or(Obstacle::Terrain)?;
        let mut climb = Cost::ZERO;
        if RULES && view.floor.charges_tile_left {
            cost = self.terrain(view, hop.from).unwrap_or(cost);
        }
        if RULES
            && self.scene.reads_spots
            && let (Some(from), Some(to)) = (view.floor.known(hop.from), view.floor.known(hop.to))
        {
            let mover = &self.scene.mover;
            cost = from.road.and(to.road).filter(|_| mover.uses_roads).unwrap_or(cost);
            if let Some(climbing) = mover.climbing {
                let rise = i32::from(to.height) - i32::from(from.height);
                if rise > climbing.up.into() || -rise > climbing.down.into() {
                    return Err(Obstacle::Terrain);
                }
                climb = Cost(climbing.cost_per_level.0.saturating_mul(rise.max(0) as u64));
            }
        }
        let cost = view
            .floor
            .slant
            .step(
                cost,
                hop,
                #[inline(always)]
                |side| self.terrain(view, side).is_none(),
            )
            .ok_or(Obstacle::Terrain)?;
        Ok(if RULES { cost + climb } else { cost })
    }

    /// Adds what units, penalties and the game's own rules have to say.
    #[inline(always)]
    fn enter(&self, from: Site<'a>, to: Site<'a>, cost: Cost) -> Result<Toll, Obstacle> {
        let scene = self.scene;
        let mut toll = Toll::from(cost);
        if let Access::Blocked(unit) = self.access(to) {
            toll.cost = self.despite(Obstacle::Unit(unit))?;
        }
        if !RULES {
            return Ok(toll);
        }
        if scene.heeds_zones {
            match scene.crowd.ends_turn([from, to].map(|site| (site.0.floor, self.covered(site)))) {
                Ok(ends_turn) => toll.ends_turn = ends_turn && scene.budget.is_some(),
                Err(obstacle) => toll.cost = self.despite(obstacle)?,
            }
        }
        if !scene.custom.is_empty() && !to.0.floor.is_fogged(to.1) {
            toll = scene
                .custom
                .toll(scene.crowd.mover, [from, to].map(|(view, cell)| (view.floor, cell)), toll)
                .ok_or(Obstacle::Terrain)?;
            toll.ends_turn &= scene.budget.is_some();
        }
        if scene.manner == Manner::WeighingPenalties {
            toll.cost = toll.cost
                + self.covered(to).filter_map(|cell| Some(to.0.floor.known(cell)?.penalty)).sum();
        }
        Ok(Toll { cost: toll.cost.min(Cost::MAX_STEP), ..toll })
    }

    #[cold]
    fn despite(&self, obstacle: Obstacle) -> Result<Cost, Obstacle> {
        if self.scene.crowd.others == Others::LastResort {
            Ok(Cost::MAX_STEP)
        } else {
            Err(obstacle)
        }
    }

    /// What other units allow on a cell.
    #[inline(always)]
    pub fn access(&self, site: Site<'a>) -> Access {
        let view = site.0;
        let access = |cell: Cell| {
            if view.squares[cell.index()].is_held()
                && self.scene.open_goal != Some(view.floor.global(site.1))
            {
                self.scene.crowd.access(view.floor, cell)
            } else {
                Access::Free
            }
        };
        if RULES && self.scene.mover.footprint.is_big() {
            self.covered(site).map(access).fold(Access::Free, Access::and)
        } else {
            access(site.1)
        }
    }

    /// The cells under the walker when it stands on one.
    #[inline(always)]
    pub fn covered(&self, (view, cell): Site<'a>) -> impl Iterator<Item = Cell> + use<'a, RULES> {
        let shifted = move |offset| {
            if offset == IVec2::ZERO { Some(cell) } else { view.topology.shifted(cell, offset) }
        };
        self.scene.mover.footprint.offsets().filter_map(shifted)
    }
}
