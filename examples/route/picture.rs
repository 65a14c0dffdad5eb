//! The map, printed.

use std::collections::HashSet;

use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

/// The map with `>` on the tiles walked between `A` and `B`.
pub fn walk(map: &TextMap, [start, goal]: [TilePos; 2], walked: &[TilePos]) -> String {
    let walked: HashSet<_> = walked.iter().collect();
    rows(map, "", |tile, symbol| match symbol {
        _ if tile == start => "A".into(),
        _ if tile == goal => "B".into(),
        _ if walked.contains(&tile) => ">".into(),
        'A' | 'B' => ".".into(),
        _ => symbol.into(),
    })
}

/// Each tile's distance to the goal, with `#` for a wall and `-` for a tile that is cut off.
pub fn distances(map: &TextMap, field: &Field) -> String {
    let fractions = field.iter().any(|(_, distance)| distance.as_f64().fract() != 0.0);
    let number = |distance: Cost| format!("{distance:.*}", usize::from(fractions));
    let width = field
        .iter()
        .map(|(_, distance)| distance)
        .max()
        .map_or(1, |furthest| number(furthest).len());
    let walls: HashSet<_> =
        map.tiles().filter(|(_, terrain)| terrain.cost().is_none()).map(|(tile, _)| tile).collect();
    rows(map, " ", |tile, _| {
        let unreached = if walls.contains(&tile) { "#" } else { "-" };
        format!("{:>width$}", field.distance(tile).map_or(unreached.into(), number))
    })
}

fn rows(map: &TextMap, gap: &str, show: impl Fn(TilePos, char) -> String) -> String {
    let cells: Vec<_> = map.symbols().map(|(tile, symbol)| show(tile, symbol)).collect();
    cells.chunks(map.size().x as usize).map(|row| row.join(gap) + "\n").collect()
}
