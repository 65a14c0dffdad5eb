//! One board as plain data: its terrain, its edges and the cells that units hold.

mod board;
mod cell_cost;
mod cost_grid;
mod diagonals;
mod edges;
mod floor;
mod index;
mod nav_grid;
mod occupancy;
mod palette;
mod terrain_graph;
mod tiles;

pub(crate) use board::NavBoard;
pub(crate) use diagonals::DiagonalRule;
pub(crate) use edges::{BoardEdges, EdgeEnd};
pub(crate) use floor::{CellNumbering, Floor, Floors};
pub(crate) use index::LandmarkIndex;
pub(crate) use nav_grid::NavGrid;
pub(crate) use occupancy::{CellFlags, Hold, Holder, Occupancy, Stay};
pub(crate) use palette::CellData;
pub(crate) use terrain_graph::{Occupants, TerrainGraph};
pub(crate) use tiles::LayerTiles;
