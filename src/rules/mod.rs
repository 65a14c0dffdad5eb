//! The price of one step. Range, preview and walk all ask here.

use crate::{
    board::{CornerCutting, DiagonalCost, Diagonals, Grid, Terrain},
    search::{Cell, Cheapest, Cost, Ground, Hop, Topology},
};

/// How a walker treats the tiles that other units hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Others {
    #[default]
    Block,
    Ignored,
    /// As dear as a tile can be, which finds the units that a route cannot avoid.
    LastResort,
}

/// A board as one unit finds it.
#[derive(Clone, Copy)]
pub struct Walker<'a> {
    grid: &'a Grid,
    /// A diagonal's multiplier, as a cost.
    diagonal: Cost,
    walls_beside_diagonal: u8,
    pub others: Others,
    /// Held cells that do not block: the walker's own, and a field's goal.
    pub exempt: [Option<Cell>; 3],
}

impl<'a> Walker<'a> {
    pub fn new(grid: &'a Grid, diagonals: Diagonals) -> Self {
        Self {
            grid,
            diagonal: match diagonals.cost {
                DiagonalCost::One => Cost::new(1),
                DiagonalCost::Sqrt2 => Cost(5770),
                DiagonalCost::OneAndAHalf => Cost(Cost::SCALE * 3 / 2),
            },
            walls_beside_diagonal: match diagonals.corners {
                CornerCutting::Never => 0,
                CornerCutting::OneSide => 1,
                CornerCutting::Always => 2,
            },
            others: Others::Block,
            exempt: [None; 3],
        }
    }

    /// The price of a straight step onto a cell.
    #[inline(always)]
    pub fn entry(&self, cell: Cell) -> Option<Cost> {
        let square = self.grid.square(cell);
        if square.is_clear() {
            Some(square.cost())
        } else if square.is_wall() {
            None
        } else {
            self.toll(cell).map(|toll| toll + square.cost())
        }
    }

    #[cold]
    fn toll(&self, held: Cell) -> Option<Cost> {
        match self.others {
            _ if self.exempt.contains(&Some(held)) => Some(Cost::ZERO),
            Others::Block => None,
            Others::Ignored => Some(Cost::ZERO),
            Others::LastResort => Some(Cost::new(Terrain::MAX_COST.into())),
        }
    }

    #[inline(always)]
    fn diagonally(&self, straight: Cost) -> Cost {
        Cost((straight.0 * self.diagonal.0 + Cost::SCALE / 2) / Cost::SCALE)
    }
}

impl Ground for Walker<'_> {
    #[inline(always)]
    fn topology(&self) -> &Topology {
        self.grid.topology()
    }

    #[inline(always)]
    fn is_open(&self, cell: Cell) -> bool {
        !self.grid.square(cell).is_wall()
    }

    #[inline(always)]
    fn price(&self, hop: Hop) -> Option<Cost> {
        let straight = self.entry(hop.to)?;
        let Some([left, right]) = hop.sides else {
            return Some(straight);
        };
        let walls = u8::from(!self.is_open(left)) + u8::from(!self.is_open(right));
        (walls <= self.walls_beside_diagonal).then(|| self.diagonally(straight))
    }

    fn cheapest(&self) -> Cheapest {
        let straight = self.grid.least_cost();
        Cheapest { straight, diagonal: self.diagonally(straight) }
    }
}
