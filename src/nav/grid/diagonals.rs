use crate::{
    model::Cost,
    nav::search::{Cell, Hop},
};

/// What a diagonal step costs, and how many of the two tiles beside it may be walls.
#[derive(Clone, Copy)]
pub struct DiagonalRule {
    pub multiplier: Cost,
    pub walls_allowed: u8,
}

impl DiagonalRule {
    /// Whether a step cuts no corner that it may not.
    #[inline(always)]
    pub fn allows(self, hop: Hop, is_wall: impl Fn(Cell) -> bool) -> bool {
        hop.sides.is_none_or(|[left, right]| {
            u8::from(is_wall(left)) + u8::from(is_wall(right)) <= self.walls_allowed
        })
    }

    /// A diagonal's price, from a straight step's.
    #[inline(always)]
    pub fn price(self, straight: Cost) -> Cost {
        Cost((straight.0 * self.multiplier.0 + Cost::SCALE / 2) / Cost::SCALE)
    }
}
