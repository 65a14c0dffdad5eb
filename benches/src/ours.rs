//! This crate, as a game uses it.

use std::time::Duration;

use bevy::{ecs::system::SystemState, prelude::*, time::TimeUpdateStrategy};
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;
use fastrand::Rng;

use crate::{
    maps::{Map, Moves, STRAIGHT},
    timing::once,
};

pub type Pair = [TilePos; 2];

pub struct Ours {
    pub app: App,
    pub board: Entity,
    state: SystemState<Pathfinder<'static, 'static>>,
}

pub fn parts(cost: Cost) -> u32 {
    (cost.as_f64() * f64::from(STRAIGHT)).round() as u32
}

impl Ours {
    pub fn new(map: &Map, moves: Moves) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TacticalMovementPlugins::default()))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        let world = app.world_mut();
        let kind = if moves == Moves::Hex { TextMap::HEX } else { TilemapType::Square };
        let board = map.text.spawn(&mut world.commands(), kind);
        if moves == Moves::Eight {
            world.commands().entity(board).insert(Diagonals::default());
        }
        world.flush();
        app.update();
        Self { state: SystemState::new(app.world_mut()), app, board }
    }

    pub fn paths(&mut self) -> Pathfinder<'_, '_> {
        self.state.get_mut(self.app.world_mut()).unwrap()
    }

    /// Waits for the index.
    pub fn warm_up(&mut self) -> Duration {
        let anywhere = Search::on(self.board, TilePos::default());
        let wait = || {
            while !self.paths().warm_up(anywhere) {
                self.app.update();
                std::thread::sleep(Duration::from_micros(200));
            }
        };
        once(wait).0
    }

    /// The cost of each pair's route, with the whole route built.
    pub fn router(&mut self) -> impl FnMut(Pair) -> Option<u32> {
        let board = self.board;
        let mut paths = self.paths();
        move |[from, to]| Some(parts(paths.route(Search::on(board, from), to).ok()?.cost()))
    }

    /// The open tiles of a large connected part of the map, shuffled, and those cut off from it.
    pub fn mainland(&mut self, map: &Map) -> (Vec<TilePos>, Vec<TilePos>) {
        let mut open = map.open_tiles();
        Rng::with_seed(1).shuffle(&mut open);
        let board = self.board;
        let ranges =
            open.iter().take(3).map(|&tile| self.paths().range(Search::on(board, tile)).unwrap());
        let largest = ranges.max_by_key(|range| range.iter().len()).unwrap();
        open.into_iter().partition(|&tile| largest.contains(tile))
    }
}

/// 200 pairs.
pub fn pairs(from: &[TilePos], to: &[TilePos]) -> Vec<Pair> {
    let mut rng = Rng::with_seed(2);
    (0..200).filter_map(|_| Some([*rng.choice(from)?, *rng.choice(to)?])).collect()
}
