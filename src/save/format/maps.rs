//! Pairs a save's boards, layers and tiles with those that the game has spawned.

use std::fmt;

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{decode::Decoded, error::SaveError, schema::is_tilemap};
use crate::{
    board::{Board, Layers},
    save::data::MapFile,
};

/// The live entity for each saved one that stays through the load.
#[derive(Default)]
pub struct Pairs {
    live: EntityHashMap<Entity>,
    taken: EntityHashSet,
}

impl Pairs {
    pub fn get(&self, saved: Entity) -> Option<Entity> {
        self.live.get(&saved).copied()
    }

    pub fn is_taken(&self, live: Entity) -> bool {
        self.taken.contains(&live)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Entity, Entity)> {
        self.live.iter().map(|(&saved, &live)| (saved, live))
    }

    /// Pairs two entities, unless either is paired already. Says whether it did.
    pub fn add(&mut self, saved: Entity, live: Entity) -> bool {
        let is_new = !self.live.contains_key(&saved) && self.taken.insert(live);
        self.live.extend(is_new.then_some((saved, live)));
        is_new
    }
}

/// Pairs the given maps, and any other board that a load could not draw again.
pub fn pair(game: &mut Decoded, world: &World, maps: &[Entity]) -> Result<Pairs, SaveError> {
    if game.save.maps.len() != maps.len() {
        return Err(SaveError::MapCount { saved: game.save.maps.len(), given: maps.len() });
    }
    let (saved, mut live) = (saved_tilemaps(game), live_tilemaps(world));
    let mut pairs = Pairs::default();
    for (board, &map) in game.save.maps.iter().zip(maps) {
        let layers = pair_board(&stack(&saved, board.key()), &stack(&live, map), map)?;
        layers.into_iter().for_each(|(saved, live)| _ = pairs.add(saved, live));
        if pairs.get(board.key()) != Some(map) {
            return Err(SaveError::OtherMap(map));
        }
    }
    for map in live.values().filter(|it| it.is_board) {
        let ours = stack(&live, map.id);
        if pairs.is_taken(map.id) || map.file.is_none() && ours.iter().all(|it| !it.is_drawn) {
            continue;
        }
        let is_free =
            |it: &&Outline| it.is_board && pairs.get(it.id).is_none() && it.name == map.name;
        let alike = saved.values().filter(is_free);
        let alike: Vec<_> =
            alike.filter_map(|it| pair_board(&stack(&saved, it.id), &ours, map.id).ok()).collect();
        let [layers] = <[_; 1]>::try_from(alike).map_err(|_| SaveError::MapLeftOut(map.id))?;
        layers.into_iter().for_each(|(saved, live)| _ = pairs.add(saved, live));
    }
    for tile in &mut game.tiles {
        let map = pairs.get(tile.map).and_then(|map| live.get_mut(&map));
        tile.kept = map.and_then(|map| map.tiles.remove(&tile.at)).filter(|&kept| match tile.id {
            Some(id) => pairs.add(id, kept),
            None => pairs.taken.insert(kept),
        });
    }
    Ok(pairs)
}

/// What tells one board or layer from another, whether it is saved or live.
struct Outline {
    id: Entity,
    is_board: bool,
    is_drawn: bool,
    name: Option<Name>,
    size: Option<TilemapSize>,
    kind: TilemapType,
    file: Option<MapFile>,
    layers: Vec<Entity>,
    /// Of several live tiles in a cell, the lowest. The others are replaced, and so come on top again.
    tiles: HashMap<TilePos, Entity>,
}

fn saved_tilemaps(game: &Decoded) -> EntityHashMap<Outline> {
    let outlines = game.save.tilemaps.iter().map(|map| {
        let id = map.id.key();
        let outline = Outline {
            id,
            is_board: game.get::<Board>(id).is_some(),
            is_drawn: map.is_drawn,
            name: game.get(id).cloned(),
            size: game.get(id).copied(),
            kind: game.get(id).copied().unwrap_or_default(),
            file: map.file.clone(),
            layers: game.get::<Layers>(id).into_iter().flat_map(Layers::iter).collect(),
            tiles: default(),
        };
        (id, outline)
    });
    let mut outlines: EntityHashMap<_> = outlines.collect();
    for tile in &game.tiles {
        outlines.get_mut(&tile.map).map(|it| it.tiles.insert(tile.at, Entity::PLACEHOLDER));
    }
    outlines
}

fn live_tilemaps(world: &World) -> EntityHashMap<Outline> {
    let outlines = world.iter_entities().filter(|&it| is_tilemap(it)).map(|map| {
        let outline = Outline {
            id: map.id(),
            is_board: map.contains::<Board>(),
            is_drawn: is_drawn(world, map.id()),
            name: map.get().cloned(),
            size: map.get().copied(),
            kind: map.get().copied().unwrap_or_default(),
            file: file_of(world, map.id()),
            layers: map.get::<Layers>().into_iter().flat_map(Layers::iter).collect(),
            tiles: default(),
        };
        (map.id(), outline)
    });
    let mut outlines: EntityHashMap<_> = outlines.collect();
    for tile in world.iter_entities() {
        if let Some((TilemapId(map), &at)) = tile.get().zip(tile.get())
            && let Some(outline) = outlines.get_mut(map)
        {
            let lowest = outline.tiles.entry(at).or_insert(tile.id());
            *lowest = std::cmp::min_by_key(*lowest, tile.id(), |it| it.index_u32());
        }
    }
    outlines
}

/// A board, and then its layers.
fn stack(tilemaps: &EntityHashMap<Outline>, board: Entity) -> Vec<&Outline> {
    let layers = tilemaps.get(&board).into_iter().flat_map(|it| &it.layers);
    std::iter::once(&board).chain(layers).filter_map(|it| tilemaps.get(it)).collect()
}

/// The tilemaps that two boards both have, if they are one map.
fn pair_board(
    saved: &[&Outline],
    live: &[&Outline],
    map: Entity,
) -> Result<Vec<(Entity, Entity)>, SaveError> {
    let (theirs, ours) = saved.first().zip(live.first()).ok_or(SaveError::OtherMap(map))?;
    if let Some((saved, given)) =
        theirs.file.as_ref().zip(ours.file.as_ref()).filter(|(a, b)| a != b)
    {
        return Err(SaveError::OtherFile {
            map,
            saved: saved.to_string(),
            given: given.to_string(),
        });
    }
    let is_same_grid = (theirs.size, theirs.kind) == (ours.size, ours.kind);
    let pairs =
        pair_layers(saved, live).filter(|_| is_same_grid).ok_or(SaveError::OtherMap(map))?;
    // With no file to go by, only its tiles tell a map that was edited from another map.
    let has_same_tiles = |(a, b): &(&Outline, &Outline)| {
        a.tiles.len() == b.tiles.len() && a.tiles.keys().all(|at| b.tiles.contains_key(at))
    };
    let is_whole =
        || [saved.len(), live.len()] == [pairs.len(); 2] && pairs.iter().all(has_same_tiles);
    if theirs.file.is_some() != ours.file.is_some() && !is_whole() {
        return Err(SaveError::OtherMap(map));
    }
    Ok(pairs.into_iter().map(|(saved, live)| (saved.id, live.id)).collect())
}

/// A game can add and remove layers, but a load cannot bring back one that is drawn.
fn pair_layers<'a>(
    saved: &[&'a Outline],
    live: &[&'a Outline],
) -> Option<Vec<(&'a Outline, &'a Outline)>> {
    // A server's layers, and those of a save in format 1, are told by their order alone.
    let is_drawn = |stack: &[&Outline]| stack.iter().any(|it| it.is_drawn);
    if is_drawn(saved) != is_drawn(live) {
        let pairs = saved.iter().copied().zip(live.iter().copied());
        return (saved.len() == live.len()).then(|| pairs.collect());
    }
    let (mut pairs, mut spare) = (vec![(saved[0], live[0])], live[1..].to_vec());
    for &layer in &saved[1..] {
        let is_alike = |it: &&Outline| {
            (&it.name, it.size, it.is_drawn) == (&layer.name, layer.size, layer.is_drawn)
        };
        match spare.iter().position(is_alike) {
            Some(index) => pairs.push((layer, spare.remove(index))),
            None if layer.is_drawn => return None,
            None => {}
        }
    }
    Some(pairs)
}

pub fn is_drawn(world: &World, tilemap: Entity) -> bool {
    world.get::<TilemapTexture>(tilemap).is_some()
}

/// The editor's file that a board was made from.
#[cfg_attr(not(any(feature = "tiled", feature = "ldtk")), expect(unused_variables))]
pub fn file_of(world: &World, board: Entity) -> Option<MapFile> {
    #[cfg(feature = "tiled")]
    if let Some(map) = world.get::<bevy_ecs_tiled::prelude::TiledMap>(board) {
        let path = map.0.path().map(ToString::to_string).unwrap_or_default();
        return Some(MapFile { path, levels: Vec::new() });
    }
    #[cfg(feature = "ldtk")]
    if let Some(project) = world.get::<bevy_ecs_ldtk::LdtkProjectHandle>(board) {
        let path = project.handle.path().map(ToString::to_string).unwrap_or_default();
        let children = world.get::<Children>(board).into_iter().flatten();
        let levels = children.filter_map(|&it| world.get::<bevy_ecs_ldtk::LevelIid>(it));
        let mut levels: Vec<_> = levels.map(ToString::to_string).collect();
        levels.sort_unstable();
        return Some(MapFile { path, levels });
    }
    None
}

impl fmt::Display for MapFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.levels[..] {
            [] => f.write_str(&self.path),
            levels => write!(f, "{} ({})", self.path, levels.join(", ")),
        }
    }
}
