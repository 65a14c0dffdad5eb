//! Each kind of Tiled map lies as the editor shows it, with its objects on their cells.

use bevy_ecs_tiled::prelude::TiledMap;

use super::{drawn::Drawn, studio::*};

const CELL: Vec2 = vec2(32.0, 16.0);

#[derive(Clone, Copy, Debug)]
enum Grid {
    Square,
    Isometric,
    /// The stagger axis, and whether the odd rows or columns are the indented ones.
    Hex(char, bool),
}

impl Grid {
    fn attributes(self) -> String {
        match self {
            Self::Square => r#"orientation="orthogonal""#.into(),
            Self::Isometric => r#"orientation="isometric""#.into(),
            Self::Hex(axis, odd) => format!(
                r#"orientation="hexagonal" staggeraxis="{axis}" staggerindex="{}" hexsidelength="{}""#,
                if odd { "odd" } else { "even" },
                if axis == 'x' { CELL.x } else { CELL.y } / 2.0,
            ),
        }
    }

    /// Where the editor shows a cell's centre, with y down.
    fn on_screen(self, cell: IVec2) -> Vec2 {
        let indent = |line: i32, odd| if (line % 2 != 0) == odd { 0.5 } else { 0.0 };
        let Vec2 { x, y } = cell.as_vec2();
        let in_cells = match self {
            Self::Square => vec2(x, y),
            Self::Isometric => vec2(x - y, x + y) / 2.0,
            Self::Hex('x', odd) => vec2(x * 0.75, y + indent(cell.x, odd)),
            Self::Hex(_, odd) => vec2(x + indent(cell.y, odd), y * 0.75),
        };
        (in_cells + 0.5) * CELL
    }

    /// An object on a cell: by turns a point off its centre, a box and a tall picture.
    fn object(self, id: usize, cell: IVec2) -> String {
        let (center, to_foot) = match self {
            Self::Isometric => ((cell.as_vec2() + 0.5) * CELL.y, Vec2::splat(CELL.y / 2.0)),
            _ => (self.on_screen(cell), CELL * vec2(-0.5, 0.5)),
        };
        let (at, rest) = match id % 3 {
            0 => (center + vec2(5.0, -5.0), "><point/></object>"),
            1 => (center - 20.0, r#"width="40" height="40"/>"#),
            _ => (center + to_foot, r#"gid="1" width="32" height="48"/>"#),
        };
        format!(r#"<object id="{id}" x="{}" y="{}" {rest}"#, at.x, at.y)
    }
}

/// An infinite map is one chunk, up and to the left of the origin.
fn check(studio: &mut Studio, grid: Grid, size: IVec2, corner: IVec2, anchor: TilemapAnchor) {
    let cells: Vec<_> = (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y))).collect();
    let objects: String =
        cells.iter().zip(1..).map(|(&cell, id)| grid.object(id, corner + cell)).collect();
    let (extent, infinite) =
        (format!(r#"width="{}" height="{}""#, size.x, size.y), corner != IVec2::ZERO);
    let mut data = vec!["1"; cells.len()].join(",");
    if infinite {
        data = format!(r#"<chunk x="{}" y="{}" {extent}>{data}</chunk>"#, corner.x, corner.y);
    }
    let text = format!(
        r#"<map version="1.10" {} {extent} tilewidth="32" tileheight="16" infinite="{}">
         <tileset firstgid="1" name="tall" tilewidth="32" tileheight="32" tilecount="40" columns="8">
          <tileoffset x="0" y="4"/><image source="terrain.png" width="256" height="160"/>
         </tileset>
         <layer id="1" {extent} offsetx="70" offsety="30"><data encoding="csv">{data}</data></layer>
         <objectgroup id="2" name="Units" offsetx="70" offsety="30">{objects}</objectgroup>
        </map>"#,
        grid.attributes(),
        u8::from(infinite),
    );
    let file = format!("{grid:?}{size}.tmx");
    studio.write(&file, text);
    let map = (TiledMap(studio.load(&file)), anchor, Transform::from_xyz(-200.0, 90.0, 0.0));
    studio.open((map, TiledBoard::default().with_units("Units")));
    studio.finish_loading();
    assert_eq!(studio.errors(), []);

    let units: Vec<_> = studio.get::<Units>(studio.board).unwrap().iter().collect();
    assert_eq!(units.len(), cells.len());
    for (&unit, &cell) in units.iter().zip(&cells) {
        let in_editor = grid.on_screen(corner + cell) - grid.on_screen(corner);
        let in_game = studio.position(unit) - studio.position(units[0]);
        assert!(in_game.distance(in_editor * vec2(1.0, -1.0)) < 0.01, "{file}: cell {cell}");
    }
    units.into_iter().for_each(|unit| studio.despawn(unit));
    Drawn::tiled(studio, vec2(0.0, -4.0)).check(studio);
}

#[test]
fn every_grid_is_picked_walked_and_peopled_as_in_the_editor() {
    let hexes =
        ['x', 'y'].into_iter().flat_map(|axis| [true, false].map(|odd| Grid::Hex(axis, odd)));
    let mut studio = Studio::new();
    for grid in hexes.chain([Grid::Square, Grid::Isometric]) {
        check(&mut studio, grid, ivec2(4, 4), IVec2::ZERO, TilemapAnchor::None);
        check(&mut studio, grid, ivec2(5, 3), IVec2::ZERO, TilemapAnchor::Center);
        check(&mut studio, grid, ivec2(16, 16), ivec2(-16, -32), TilemapAnchor::TopRight);
    }
}
