//! Finds what no game could have left in a save, and no later step would put right.

use bevy::{ecs::entity::EntityHashSet, platform::collections::HashMap, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use super::{decode::Decoded, error::SaveError, maps::Pairs};
use crate::{
    board::{Board, LayerOf, Layers},
    model::{BoardError, Place, RouteError},
    save::{
        convert::Convert,
        data::{Builtin, Terrain},
    },
    unit::{OnTile, UnitOf},
};

/// Whatever climbs a hierarchy with a loop in it would never stop.
pub fn check_hierarchy(game: &Decoded) -> Result<(), SaveError> {
    let parents = game.parents();
    let mut rooted = EntityHashSet::new();
    for &entity in parents.keys() {
        let line = std::iter::successors(Some(entity), |it| parents.get(it).copied());
        let line: Vec<_> =
            line.take_while(|it| !rooted.contains(it)).take(parents.len() + 2).collect();
        if line.len() > parents.len() + 1 {
            return Err(SaveError::CircularHierarchy);
        }
        rooted.extend(line);
    }
    Ok(())
}

/// A game can put a unit anywhere, and each step of a route is checked when it is due. That leaves the
/// unit's board, and the step under way.
pub fn check_units(game: &Decoded) -> Result<(), SaveError> {
    let boards: EntityHashSet = game.save.tilemaps.iter().map(|it| it.id.key()).collect();
    // For each tile that a unit is about to land on: where the unit is, and whether it is a wall.
    let mut landings = HashMap::<Place, (TilePos, Option<bool>)>::new();
    for (record, unit) in game.save.entities.iter().zip(&game.objects) {
        let (Some(&UnitOf(board)), on) = (unit.get(), unit.get::<OnTile>()) else { continue };
        let tile = on.copied().unwrap_or_default().0;
        let invalid = |error| Err(SaveError::UnsoundUnit { tile, error });
        if !boards.contains(&board) {
            return invalid(BoardError::NotABoard.into());
        }
        let Some(segment) = on.and(record.walk.as_ref()).and_then(|it| it.segment.as_ref()) else {
            continue;
        };
        let Some(end) = segment.steps.last().map(|it| it.to.convert(&mut ())) else { continue };
        if Place::new(board, tile) != segment.at.convert(&mut ()) {
            return invalid(match game.get(board).is_some_and(|it| tile.within_map_bounds(it)) {
                true => RouteError::NotANeighbor(end),
                false => RouteError::StartOffMap(tile),
            });
        }
        // A layer can cover a wall.
        let is_onward = segment.progress.as_ref().is_none_or(|it| !it.is_turned_back);
        if segment.is_checked && is_onward && game.get::<Layers>(end.board).is_none() {
            landings.insert(end, (tile, None));
        }
    }
    for tile in &game.tiles {
        if let Some((_, wall)) = landings.get_mut(&Place::new(tile.map, tile.at)) {
            *wall = Some(wall.unwrap_or(true) && is_wall(tile.builtins));
        }
    }
    match landings.into_iter().find(|(_, (_, wall))| *wall == Some(true)) {
        Some((end, (tile, _))) => {
            Err(SaveError::UnsoundUnit { tile, error: RouteError::StepForbidden(end) })
        }
        None => Ok(()),
    }
}

/// Whether a tile is closed to every unit.
fn is_wall(tile: &[Builtin]) -> bool {
    tile.contains(&Builtin::Terrain(Terrain { cost: None, kind: None }))
        && !tile.iter().any(|it| matches!(it, Builtin::Road(_) | Builtin::Disabled))
}

/// A short text can ask for any amount of memory: for each cell of each layer, and for a copy of a name
/// on each tile.
pub fn check_size(game: &Decoded, pairs: &Pairs) -> Result<(), SaveError> {
    const MOST_CELLS: u64 = 4 * (Board::MAX_SIDE as u64).pow(2);
    const MOST_NAME_BYTES: u64 = 1 << 30;
    let area = |map| {
        let board = game.get::<LayerOf>(map).map_or(map, |of| of.0);
        let size = game.get::<TilemapSize>(board).filter(|it| it.x.max(it.y) <= Board::MAX_SIDE);
        size.map_or(0, |it| u64::from(it.x * it.y))
    };
    let is_tilemap =
        |&id: &Entity| game.get::<TilemapSize>(id).is_some() || game.get::<LayerOf>(id).is_some();
    let new = game.objects.iter().map(|it| it.id).filter(|&id| pairs.get(id).is_none());
    let names = game.tiles.iter().flat_map(|it| it.builtins).map(|it| match it {
        Builtin::TerrainName(name) => name.len() as u64,
        _ => 0,
    });
    let fits = new.filter(is_tilemap).map(area).sum::<u64>() <= MOST_CELLS
        && names.sum::<u64>() <= MOST_NAME_BYTES;
    fits.then_some(()).ok_or(SaveError::TooLarge)
}
