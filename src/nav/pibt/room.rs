//! Whether a unit could be got to move at all. In a jam most cannot, and finding that out here saves
//! a wave for every unit that a chain would try.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::{agent::PibtAgent, solver::Pibt};

/// With so many units round it that would move, a chain is worth trying.
const ENOUGH: usize = 32;

impl<'a> Pibt<'a> {
    /// Whether a file of units that the chain may yet ask could lead from this one to a free tile.
    /// Those that it looks at count as being in the way, and so their progress is a reason to wait.
    pub(super) fn may_find_room(&mut self, first: &PibtAgent<'a>) -> bool {
        let mut seen = SmallVec::<[_; 16]>::from_elem(first.unit, 1);
        let (mut queue, mut willing) = (VecDeque::new(), 0);
        let (mut me, mut links) = (first, self.asked.len() + 1);
        let mut next;
        loop {
            for cell in me.router.exits(me.router.origin) {
                if me.newly_covered(cell).any(|place| self.taken.contains(&place)) {
                    continue;
                }
                let mut holders = me.router.in_the_way(cell);
                holders.retain(|&mut unit| !self.will_move(unit));
                if holders.is_empty() || willing >= ENOUGH {
                    return true;
                }
                for unit in holders {
                    if links >= self.longest || seen.contains(&unit) || self.asked.contains(&unit) {
                        continue;
                    }
                    seen.push(unit);
                    let other = self.movable(unit, me).filter(|other| self.outranks(other));
                    willing += usize::from(other.is_some());
                    queue.extend(other.map(|other| (other, links + 1)));
                }
            }
            let Some(nearest) = queue.pop_front() else { return false };
            (next, links) = nearest;
            me = &next;
        }
    }
}
