//! The peers, each with the quickest set-up that we found for it.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_northstar::{
    filter::NoCornerCutting,
    grid::{Grid, GridSettingsBuilder},
    nav::Nav,
    pathfind::PathfindArgs,
    prelude::{CardinalNeighborhood, OrdinalNeighborhood},
};

use crate::{
    maps::{Map, Moves},
    ours::Pair,
};

/// Compiles its body once for each kind of moves, as a game with one kind would be.
macro_rules! specialized {
    ($moves:ident, $body:expr) => {
        match $moves {
            Moves::Four => {
                let $moves = || Moves::Four;
                $body
            }
            Moves::Eight => {
                let $moves = || Moves::Eight;
                $body
            }
            Moves::Hex => {
                let $moves = || Moves::Hex;
                $body
            }
        }
    };
}
pub(crate) use specialized;

pub fn astar(map: &Map, moves: Moves, [from, to]: Pair) -> Option<u32> {
    let goal = map.node(to);
    let found = specialized!(
        moves,
        pathfinding::prelude::astar(
            &map.node(from),
            |&node| map.steps(moves(), node),
            |&node| map.distance(moves(), map.tile(node), to),
            |&node| node == goal,
        )
    );
    Some(std::hint::black_box(found?).1)
}

pub fn fast_paths(map: &Map, moves: Moves) -> impl FnMut(Pair) -> Option<u32> {
    let open = map.open_tiles();
    let mut ids = vec![0; map.costs.len()];
    open.iter().enumerate().for_each(|(id, &tile)| ids[map.node(tile) as usize] = id);
    let mut graph = fast_paths::InputGraph::new();
    for (id, &tile) in open.iter().enumerate() {
        for (next, price) in map.steps(moves, map.node(tile)) {
            graph.add_edge(id, ids[next as usize], price as usize);
        }
    }
    graph.freeze();
    let graph = fast_paths::prepare(&graph);
    let mut calculator = fast_paths::create_calculator(&graph);
    move |pair| {
        let [from, to] = pair.map(|tile| ids[map.node(tile) as usize]);
        Some(calculator.calc_path(&graph, from, to)?.get_weight() as u32)
    }
}

pub enum Northstar {
    Four(Grid<CardinalNeighborhood>),
    Eight(Grid<OrdinalNeighborhood>),
}

macro_rules! on_grid {
    ($northstar:expr, $grid:ident, $body:expr) => {
        match $northstar {
            Northstar::Four($grid) => $body,
            Northstar::Eight($grid) => $body,
        }
    };
}

impl Northstar {
    /// It has no hexes.
    pub fn new(map: &Map, moves: Moves) -> Option<Self> {
        let size = map.text.size();
        let settings = GridSettingsBuilder::new_2d(size.x, size.y).default_impassable();
        let mut northstar = match moves {
            Moves::Four => Self::Four(Grid::new(&settings.build())),
            Moves::Eight => {
                Self::Eight(Grid::new(&settings.add_neighbor_filter(NoCornerCutting).build()))
            }
            Moves::Hex => return None,
        };
        map.open_tiles()
            .into_iter()
            .for_each(|tile| northstar.set(tile, map.costs[map.node(tile) as usize]));
        northstar.build();
        Some(northstar)
    }

    pub fn set(&mut self, tile: TilePos, cost: u8) {
        let nav = if cost == 0 { Nav::Impassable } else { Nav::Passable(cost.into()) };
        on_grid!(self, grid, grid.set_nav(UVec2::from(tile).extend(0), nav));
    }

    pub fn build(&mut self) {
        on_grid!(self, grid, grid.build());
    }

    pub fn route(&self, pair: Pair) -> Option<bevy_northstar::path::Path> {
        let [from, to] = pair.map(|tile| UVec2::from(tile).extend(0));
        on_grid!(self, grid, grid.pathfind(&mut PathfindArgs::new(from, to)))
    }
}
