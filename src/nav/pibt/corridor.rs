//! Passages one tile wide, where pushing gets nobody past anybody.

use super::agent::PibtAgent;
use crate::nav::rules::passage;

/// How far along a passage a unit looks.
const FURTHEST: usize = 256;

impl PibtAgent<'_> {
    /// Whether `other`, which is on its next tile, has to get behind it, and could not step aside
    /// anywhere further along its route.
    pub fn would_trap(&self, other: &PibtAgent) -> bool {
        let is_narrow =
            |place| self.router.cell(place).is_some_and(|cell| self.router.exits(cell).len() <= 2);
        let places = || self.steps.iter().map(|step| step.to);
        self.steps.len() <= FURTHEST
            && places().skip(1).all(is_narrow)
            && (other.next() == Some(self.place()) || places().any(|place| place == other.goal()))
    }

    /// Whether backing away from its next tile leads to a fork.
    fn can_back_off(&self) -> bool {
        let next = self.next().and_then(|next| self.router.cell(next));
        next.is_some_and(|next| {
            let (cells, forks) =
                passage([next, self.router.origin], FURTHEST, |cell| self.router.exits(cell));
            forks && cells.len() < FURTHEST
        })
    }

    /// Whether it would back off for another. One with points pays for that, and does not for an idle unit.
    pub fn backs_off_for(&self, other: &PibtAgent) -> bool {
        let is_idle = other.order.is_none_or(|order| order.is_making_way);
        (self.router.budget.is_none() || !is_idle) && self.can_back_off()
    }
}
