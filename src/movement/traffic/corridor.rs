//! Passages one tile wide, where pushing gets nobody past anybody.

use super::traveller::Traveller;
use crate::pathfinder::passage;

/// How far along a passage a unit looks.
const SIGHT: usize = 256;

impl Traveller<'_> {
    /// Whether `other`, which is on its next tile, has to get behind it, and could not step aside
    /// anywhere further along its route.
    pub fn would_trap(&self, other: &Traveller) -> bool {
        let is_narrow = |place| {
            self.outlook.cell(place).is_some_and(|cell| self.outlook.exits(cell).len() <= 2)
        };
        let places = || self.steps.iter().map(|step| step.to);
        self.steps.len() <= SIGHT
            && places().skip(1).all(is_narrow)
            && (other.next() == Some(self.place()) || places().any(|place| place == other.goal()))
    }

    /// Whether backing away from its next tile leads to a fork.
    fn can_back_off(&self) -> bool {
        let next = self.next().and_then(|next| self.outlook.cell(next));
        next.is_some_and(|next| {
            let (cells, forks) =
                passage([next, self.outlook.origin], SIGHT, |cell| self.outlook.exits(cell));
            forks && cells.len() < SIGHT
        })
    }

    /// Whether it would back off for another. One with points pays for that, and does not for an idle unit.
    pub fn backs_off_for(&self, other: &Traveller) -> bool {
        let is_idle = other.order.is_none_or(|order| order.routing.is_return());
        (self.outlook.budget.is_none() || !is_idle) && self.can_back_off()
    }
}
