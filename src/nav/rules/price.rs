//! The price of one step.

use bevy::prelude::*;

use super::{
    agent_graph::AgentGraph,
    crowd::Access,
    obstacle::Obstacle,
    search::{Others, StepKind},
};
use crate::{
    model::{Cost, FootprintCost},
    nav::{
        grid::{CellFlags, Floor},
        search::{Cell, Hop, Toll},
        world::StepRules,
    },
};

/// A cell of a particular floor.
pub type FloorCell<'a> = (&'a Floor<'a>, Cell);

impl AgentGraph<'_> {
    /// What a step to a neighbour takes.
    #[inline(always)]
    pub(super) fn toll(&self, floor: &Floor, hop: Hop) -> Result<Toll, Obstacle> {
        let mut cost = self.over_footprint(
            #[inline(always)]
            |offset| self.terrain_price(floor, floor.shifted(hop, offset)),
        )?;
        if floor.edges.is_some() {
            let doors = floor.doors(hop, self.mover.footprint)?;
            if !doors.is_empty() && !self.mover.opens_doors {
                return Err(Obstacle::Terrain);
            }
            cost = cost + doors.iter().map(|&(_, cost)| cost).sum();
        }
        self.enter((floor, hop.from), (floor, hop.to), cost)
    }

    /// What a step through a portal takes.
    pub(super) fn portal_toll(
        &self,
        from: FloorCell,
        to: FloorCell,
        cost: Cost,
    ) -> Result<Toll, Obstacle> {
        self.check_ground(to)?;
        self.enter(from, to, cost)
    }

    /// Whether the terrain lets the mover stand on a cell.
    pub fn check_ground(&self, (floor, cell): FloorCell) -> Result<(), Obstacle> {
        let cost = |offset| floor.terrain(floor.topology.shifted(cell, offset)?);
        self.over_footprint(|offset| cost(offset).ok_or(Obstacle::Terrain)).map(drop)
    }

    /// Joins what each tile of the mover pays.
    #[inline(always)]
    fn over_footprint(
        &self,
        cost: impl Fn(IVec2) -> Result<Cost, Obstacle>,
    ) -> Result<Cost, Obstacle> {
        let footprint = self.mover.footprint;
        if !footprint.is_big() {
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

    /// What the ground makes one tile of the mover pay.
    #[inline(always)]
    fn terrain_price(&self, floor: &Floor, hop: Hop) -> Result<Cost, Obstacle> {
        let diagonal_rule = floor.grid.diagonal_rule;
        let open = floor
            .terrain(hop.to)
            .filter(|_| diagonal_rule.allows(hop, |side| floor.terrain(side).is_none()));
        let mut cost = open.ok_or(Obstacle::Terrain)?;
        let mut climb = Cost::ZERO;
        if floor.charges_tile_left {
            cost = floor.terrain(hop.from).unwrap_or(cost);
        }
        if self.reads_cell_data
            && let (Some(from), Some(to)) = (floor.known(hop.from), floor.known(hop.to))
        {
            cost = from.road.and(to.road).filter(|_| self.mover.uses_roads).unwrap_or(cost);
            if let Some(climbing) = self.mover.climbing {
                let rise = i32::from(to.height) - i32::from(from.height);
                if rise > climbing.up.into() || -rise > climbing.down.into() {
                    return Err(Obstacle::Terrain);
                }
                climb = Cost(climbing.cost_per_level.0.saturating_mul(rise.max(0) as u64));
            }
        }
        Ok(if hop.sides.is_some() { diagonal_rule.price(cost) } else { cost } + climb)
    }

    /// Adds what units, the game's own rules and penalties have to say.
    #[inline(always)]
    fn enter(&self, from: FloorCell, to: FloorCell, cost: Cost) -> Result<Toll, Obstacle> {
        let mut toll = Toll::from(self.among_units(to, cost)?);
        if self.heeds_zones
            && (self.mover.footprint.is_big() || to.0.occupancy.has(to.1, CellFlags::BESIDE_ZONE))
        {
            match self.crowd.ends_turn([from, to].map(|site| (site.0, self.under(site)))) {
                Ok(ends_turn) => toll.ends_turn = ends_turn,
                Err(obstacle) => toll.cost = self.price_of_crossing(obstacle)?,
            }
        }
        if let Some(rules) = self.step_rules {
            toll = self.custom_toll(rules, [from, to], toll)?;
        }
        if self.step_kind == StepKind::WeighingPenalties {
            toll.cost = toll.cost + self.penalty(to);
        }
        Ok(Toll {
            cost: toll.cost.min(Cost::MAX_STEP),
            ends_turn: toll.ends_turn && self.budget.is_some(),
        })
    }

    /// Asks the game's own rules about each tile of the mover. Any of those can end its turn.
    fn custom_toll(
        &self,
        rules: &StepRules,
        ends: [FloorCell; 2],
        usual: Toll,
    ) -> Result<Toll, Obstacle> {
        let ends_turn = std::cell::Cell::new(false);
        let cost = self.over_footprint(|offset| {
            let [Some(from), Some(to)] =
                ends.map(|(floor, cell)| Some((floor, floor.topology.shifted(cell, offset)?)))
            else {
                return Ok(usual.cost);
            };
            let toll = match to.0.is_fogged(to.1) {
                true => usual,
                false => {
                    rules.toll(self.crowd.mover, [from, to], usual).ok_or(Obstacle::Terrain)?
                }
            };
            ends_turn.update(|ends| ends || toll.ends_turn);
            Ok(toll.cost)
        })?;
        Ok(Toll { cost, ends_turn: ends_turn.get() })
    }

    /// The penalties that the mover knows of under it.
    pub fn penalty(&self, site: FloorCell) -> Cost {
        self.under(site).filter_map(|cell| Some(site.0.known(cell)?.penalty)).sum()
    }

    /// A step's cost, unless a unit blocks the tile that it enters.
    #[inline(always)]
    pub(super) fn among_units(&self, to: FloorCell, cost: Cost) -> Result<Cost, Obstacle> {
        match self.access(to) {
            Access::Blocked(unit) => self.price_of_crossing(Obstacle::Unit(unit)),
            _ => Ok(cost),
        }
    }

    #[cold]
    fn price_of_crossing(&self, obstacle: Obstacle) -> Result<Cost, Obstacle> {
        if self.crowd.others == Others::LastResort { Ok(Cost::MAX_STEP) } else { Err(obstacle) }
    }

    /// What other units allow on a cell.
    #[inline(always)]
    pub(super) fn access(&self, site @ (floor, anchor): FloorCell) -> Access {
        let access = |cell: Cell| {
            if floor.occupancy.has(cell, self.concerns())
                && self.open_goal != Some(floor.global(anchor))
            {
                self.crowd.access(floor, cell, |unit| self.has_room(unit, (floor, cell)))
            } else {
                Access::Free
            }
        };
        if self.mover.footprint.is_big() {
            self.under(site).map(access).fold(Access::Free, Access::and)
        } else {
            access(anchor)
        }
    }

    fn has_room(&self, unit: Entity, (floor, cell): FloorCell) -> bool {
        let key = (unit, floor.global(cell));
        let known = self.room_cache.0.borrow().get(&key).copied();
        known.unwrap_or_else(|| {
            let has_room = self.has_room_for(unit, floor.place(cell));
            self.room_cache.0.borrow_mut().insert(key, has_room);
            has_room
        })
    }

    /// The cells under the mover when it stands on one.
    #[inline(always)]
    pub(super) fn under<'s>(
        &self,
        (floor, cell): FloorCell<'s>,
    ) -> impl Iterator<Item = Cell> + use<'s> {
        floor.topology.cells_under(self.mover.footprint, cell)
    }
}
