//! Whether a unit could be got to move at all. In a jam most cannot, and finding that out here saves
//! a wave for every unit that a chain would try.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::{Chain, traveller::Traveller};

/// With so many units round it that would move, a chain is worth trying.
const ENOUGH: usize = 32;

impl<'a> Chain<'a, '_, '_> {
    /// Whether it is plain that no file of units which the chain may yet ask leads from this one to a
    /// free tile.
    pub(super) fn is_hemmed_in(&mut self, first: &Traveller<'a>) -> bool {
        let mut sighted = SmallVec::<[_; 16]>::from_elem(first.place(), 1);
        let (mut queue, mut willing) = (VecDeque::new(), 0);
        let (mut me, mut links) = (first, self.asked.len() + 1);
        let mut next;
        loop {
            for cell in me.exits(me.outlook.origin) {
                let place = me.outlook.place(cell);
                if sighted.contains(&place)
                    || me.newly_covered(cell).any(|place| self.taken.contains(&place))
                {
                    continue;
                }
                sighted.push(place);
                let mut holders = me.outlook.in_the_way(cell);
                holders.retain(|&mut unit| !self.will_move(unit));
                if holders.is_empty() || willing >= ENOUGH {
                    return false;
                }
                for unit in holders {
                    if links < self.longest
                        && !self.asked.contains(&unit)
                        && let Some(other) = self.movable(unit, me).filter(|it| self.outranks(it))
                    {
                        willing += 1;
                        queue.push_back((other, links + 1));
                    }
                }
            }
            let Some(nearest) = queue.pop_front() else { return true };
            (next, links) = nearest;
            me = &next;
        }
    }
}
