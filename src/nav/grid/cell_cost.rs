use crate::model::Cost;

/// What a cell costs, or that it is a wall, in one word. A wall is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct CellCost(u32);

impl CellCost {
    const WALL: Self = Self(u32::MAX);

    pub(super) fn new(cost: Option<Cost>) -> Self {
        cost.map_or(Self::WALL, |cost| Self(cost.0 as u32))
    }

    #[inline(always)]
    pub fn is_wall(self) -> bool {
        self == Self::WALL
    }

    #[inline(always)]
    pub fn cost(self) -> Option<Cost> {
        (!self.is_wall()).then_some(self.open_cost())
    }

    #[inline(always)]
    pub fn open_cost(self) -> Cost {
        Cost(self.0.into())
    }
}
