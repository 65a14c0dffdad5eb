//! Routes through `Pathfinder`, beside `pathfinding`'s `astar` on the same maps and pairs.
//!
//! `cargo bench` makes its own landscapes. `cargo bench -- MAP...` reads text maps instead.

use std::{hint::black_box, time::Instant};

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;
use fastrand::Rng;

const SCALE: u32 = 4080;

fn main() -> Result {
    let mut maps = Vec::new();
    for path in std::env::args().skip(1).filter(|arg| !arg.starts_with("--")) {
        maps.push((
            path.rsplit('/').next().unwrap_or_default().to_string(),
            std::fs::read_to_string(&path)?.parse()?,
        ));
    }
    if maps.is_empty() {
        for side in [32, 128, 512] {
            maps.push((format!("landscape{side}"), landscape(side).parse::<TextMap>()?));
        }
    }
    for (name, map) in &maps {
        for moves in [4, 8, 6] {
            let mut app = App::new();
            app.add_plugins(MovementPlugin::default());
            let world = app.world_mut();
            let board = map.spawn(
                &mut world.commands(),
                if moves == 6 { TextMap::HEX } else { TilemapType::Square },
            );
            if moves == 8 {
                world.commands().entity(board).insert(Diagonals::default());
            }
            world.flush();
            let mut state = SystemState::<Pathfinder>::new(world);
            let mut paths = state.get_mut(world)?;
            let mut ours = |[a, b]: [TilePos; 2]| {
                let route = paths.route(Search::on(board, a), b).ok()?;
                Some((route.cost().as_f64() * f64::from(SCALE)).round() as u32)
            };
            let open: Vec<_> =
                map.tiles().filter(|(_, terrain)| terrain.cost().is_some()).collect();
            let mut rng = Rng::with_seed(1);
            let pairs =
                std::iter::repeat_with(|| [(); 2].map(|()| open[rng.usize(..open.len())].0));
            let pairs: Vec<_> = pairs.filter(|&pair| ours(pair).is_some()).take(200).collect();
            let w = map.size().x as i32 + 2;
            let mut grid = vec![0u32; (w * (map.size().y as i32 + 2)) as usize];
            let id = |t: TilePos| (t.y as i32 + 1) * w + t.x as i32 + 1;
            for (tile, terrain) in &open {
                grid[id(*tile) as usize] = terrain.cost().unwrap().as_f64() as u32;
            }
            let grid = &grid;
            let peer = |[a, b]: [TilePos; 2]| {
                let goal = id(b);
                pathfinding::prelude::astar(
                    &id(a),
                    |&n| {
                        let up = if (n % w - 1) % 2 == 0 { 1 } else { -1 };
                        let all = [
                            (0, 1),
                            (1, 0),
                            (0, -1),
                            (-1, 0),
                            (1, up),
                            (-1, up),
                            (1, -up),
                            (-1, -up),
                        ];
                        all.into_iter().take(moves).filter_map(move |(dx, dy)| {
                            let m = n + dx + dy * w;
                            let c = grid[m as usize];
                            if moves == 8 && dx != 0 && dy != 0 {
                                (c > 0
                                    && grid[(n + dx) as usize] > 0
                                    && grid[(n + dy * w) as usize] > 0)
                                    .then_some((m, c * 5770))
                            } else {
                                (c > 0).then_some((m, c * SCALE))
                            }
                        })
                    },
                    |&n| {
                        let (x, y) = (n % w - 1, n / w - 1);
                        let (dx, dy) = (x - b.x as i32, y - b.y as i32);
                        let (ax, ay) = (dx.unsigned_abs(), dy.unsigned_abs());
                        match moves {
                            4 => (ax + ay) * SCALE,
                            8 => ax.max(ay) * SCALE + ax.min(ay) * (5770 - SCALE),
                            _ => {
                                let dr = dy - (x + 1) / 2 + (b.x as i32 + 1) / 2;
                                ax.max(dr.unsigned_abs()).max((dx + dr).unsigned_abs()) * SCALE
                            }
                        }
                    },
                    |&n| n == goal,
                )
                .map(|found| black_box(found).1)
            };
            let time = |f: &mut dyn FnMut([TilePos; 2]) -> Option<u32>| {
                (0..3)
                    .map(|_| {
                        let start = Instant::now();
                        let costs: Vec<_> = pairs.iter().map(|&pair| f(pair)).collect();
                        (start.elapsed() / 200, costs)
                    })
                    .min()
                    .unwrap()
            };
            let (a, b) = (time(&mut ours), time(&mut { peer }));
            assert_eq!(a.1, b.1);
            println!("{name} {moves}: {:?} {:?} {:.2}", a.0, b.0, b.0.div_duration_f64(a.0));
        }
    }
    Ok(())
}

fn landscape(side: usize) -> String {
    vec![".".repeat(side); side].join("\n")
}
