//! The maps, as plain arrays that any peer can read.

use std::path::Path;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;
use fastrand::Rng;

/// What a straight and a diagonal step cost on a tile that costs 1, in the library's own units.
pub const STRAIGHT: u32 = 4080;
pub const DIAGONAL: u32 = 5770;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Moves {
    Four,
    Eight,
    Hex,
}

impl Moves {
    pub fn name(self) -> &'static str {
        ["4", "8", "hex"][self as usize]
    }
}

/// A tile's index in [`Map::costs`].
pub type Node = u32;

#[derive(Clone)]
pub struct Map {
    pub name: String,
    pub text: TextMap,
    /// With a border of walls, which cost 0.
    pub costs: Vec<u8>,
    pub stride: u32,
}

impl Map {
    fn new(name: impl Into<String>, text: TextMap) -> Self {
        let size = text.size();
        let costs = vec![0; ((size.x + 2) * (size.y + 2)) as usize];
        let mut map = Self { name: name.into(), text: text.clone(), costs, stride: size.x + 2 };
        for (tile, terrain) in text.tiles() {
            let node = map.node(tile);
            map.costs[node as usize] = terrain.cost().map_or(0, |cost| cost.as_f64() as u8);
        }
        map
    }

    pub fn read_all(path: &Path) -> Result<Vec<Self>> {
        let mut files = vec![path.to_path_buf()];
        if path.is_dir() {
            files = path.read_dir()?.map(|file| Ok(file?.path())).collect::<Result<_>>()?;
            files.retain(|file| file.extension().is_some_and(|extension| extension == "map"));
            files.sort();
        }
        let read = |file: &Path| {
            Ok(Self::new(
                file.file_stem().unwrap_or_default().to_string_lossy(),
                std::fs::read_to_string(file)?.parse()?,
            ))
        };
        files.iter().map(|file| read(file)).collect()
    }

    pub fn generated() -> Vec<Self> {
        let open = Self::drawn("open256", 256, |_| '.');
        vec![Self::landscape(32), Self::landscape(128), Self::landscape(512), open]
    }

    fn drawn(name: impl Into<String>, side: u32, mut symbol: impl FnMut(Vec2) -> char) -> Self {
        let rows: Vec<String> =
            (0..side).map(|y| (0..side).map(|x| symbol(uvec2(x, y).as_vec2())).collect()).collect();
        Self::new(name, rows.join("\n").parse().unwrap())
    }

    /// Lakes, swamps, plains, woods, hills and peaks, with roads and scattered rocks.
    pub fn landscape(side: u32) -> Self {
        let noise = |layer: u64, at: Vec2| {
            let corner = |x, y| {
                let corner = at.as_u64vec2() + bevy::math::u64vec2(x, y);
                Rng::with_seed(
                    (layer << 40 | corner.x << 20 | corner.y).wrapping_mul(0x9e37_79b9_7f4a_7c15),
                )
                .f32()
            };
            let along = at.fract();
            corner(0, 0)
                .lerp(corner(1, 0), along.x)
                .lerp(corner(0, 1).lerp(corner(1, 1), along.x), along.y)
        };
        let mut rng = Rng::with_seed(side.into());
        Self::drawn(format!("land{side}"), side, |at| {
            match 0.7 * noise(1, at / 13.0) + 0.3 * noise(2, at / 4.0) {
                _ if (noise(3, at / 30.0) - 0.5).abs() < 0.012 => '1',
                ..0.22 | 0.82.. => '#',
                _ if rng.u8(..40) == 0 => '#',
                ..0.29 => '6',
                0.7.. => '4',
                _ if noise(4, at / 7.0) > 0.58 => '3',
                _ => '2',
            }
        })
    }

    /// Maps of one cost are the eight-way benchmarks that they come from.
    pub fn modes(&self) -> Vec<Moves> {
        let is_weighted = self.costs.iter().any(|&cost| cost > 1);
        if is_weighted { vec![Moves::Four, Moves::Eight, Moves::Hex] } else { vec![Moves::Eight] }
    }

    pub fn node(&self, tile: TilePos) -> Node {
        (tile.y + 1) * self.stride + tile.x + 1
    }

    pub fn tile(&self, node: Node) -> TilePos {
        TilePos::new(node % self.stride - 1, node / self.stride - 1)
    }

    pub fn open_tiles(&self) -> Vec<TilePos> {
        self.text.tiles().filter_map(|(tile, terrain)| terrain.cost().and(Some(tile))).collect()
    }

    /// Each neighbour with the step's price.
    #[inline(always)]
    pub fn steps(&self, moves: Moves, node: Node) -> impl Iterator<Item = (Node, u32)> + '_ {
        // Even hex columns sit higher.
        let up = if moves == Moves::Hex && (node % self.stride).is_multiple_of(2) { -1 } else { 1 };
        let offsets = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, up), (-1, up), (1, -up), (-1, -up)];
        let at = move |x: i32, y: i32| node.wrapping_add_signed(x + y * self.stride as i32);
        let cost = move |x, y| u32::from(self.costs[at(x, y) as usize]);
        offsets.into_iter().take([4, 8, 6][moves as usize]).filter_map(move |(x, y)| {
            let is_diagonal = moves == Moves::Eight && x != 0 && y != 0;
            let is_open = cost(x, y) > 0 && (!is_diagonal || cost(x, 0) > 0 && cost(0, y) > 0);
            is_open.then(|| (at(x, y), cost(x, y) * if is_diagonal { DIAGONAL } else { STRAIGHT }))
        })
    }

    /// The grid distance, as the cost of tiles that cost 1.
    #[inline(always)]
    pub fn distance(&self, moves: Moves, from: TilePos, to: TilePos) -> u32 {
        let (x, y) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
        match moves {
            Moves::Four => (x + y) * STRAIGHT,
            Moves::Eight => x.max(y) * STRAIGHT + x.min(y) * (DIAGONAL - STRAIGHT),
            Moves::Hex => axial(from).unsigned_distance_to(axial(to)) * STRAIGHT,
        }
    }
}

#[inline]
pub fn axial(tile: TilePos) -> hexx::Hex {
    hexx::hex(tile.x as i32, tile.y as i32 - tile.x.div_ceil(2) as i32)
}
