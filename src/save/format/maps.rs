//! Pairs a rehearsed save's boards, layers and tiles with those that the game has spawned.

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{
    SaveError,
    notes::{Drawn, GivenMap, MapFile},
};
use crate::board::{Board, Layers};

/// The live entity for each of the copy's that has one.
#[derive(Default)]
pub struct Pairs {
    live: EntityHashMap<Entity>,
    taken: EntityHashSet,
}

impl Pairs {
    pub fn get(&self, copy: Entity) -> Option<Entity> {
        self.live.get(&copy).copied()
    }

    pub fn is_taken(&self, live: Entity) -> bool {
        self.taken.contains(&live)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Entity, Entity)> {
        self.live.iter().map(|(&copy, &live)| (copy, live))
    }

    /// Pairs two entities, unless either is paired already. Says whether it did.
    pub fn add(&mut self, copy: Entity, live: Entity) -> bool {
        let is_new = !self.live.contains_key(&copy) && self.taken.insert(live);
        self.live.extend(is_new.then_some((copy, live)));
        is_new
    }
}

/// Pairs the given maps, and any other board that a load could not draw again.
pub fn pair(copy: &World, live: &World, maps: &[Entity]) -> Result<Pairs, SaveError> {
    let (theirs, ours) = (Tilemaps::of(copy), Tilemaps::of(live));
    let mut given: Vec<_> =
        theirs.boards().filter_map(|it| Some((copy.get::<GivenMap>(it)?.0, it))).collect();
    given.sort_unstable();
    if given.len() != maps.len() {
        return Err(SaveError::MapCount { saved: given.len(), given: maps.len() });
    }
    let mut pairs = Pairs::default();
    for ((_, board), &map) in given.into_iter().zip(maps) {
        let parts = pair_board((&theirs, board), (&ours, map))?;
        parts.into_iter().for_each(|(copy, live)| _ = pairs.add(copy, live));
        if pairs.get(board) != Some(map) {
            return Err(SaveError::OtherMap(map));
        }
    }

    let is_drawn = |&board: &Entity| {
        MapFile::of(live, board).is_some() || ours.stack(board).any(|it| ours.is_drawn(it))
    };
    for map in ours.boards().filter(is_drawn) {
        if pairs.is_taken(map) {
            continue;
        }
        let is_free =
            |&it: &Entity| pairs.get(it).is_none() && copy.get::<Name>(it) == live.get(map);
        let alike = theirs.boards().filter(is_free);
        let alike: Vec<_> =
            alike.filter_map(|it| pair_board((&theirs, it), (&ours, map)).ok()).collect();
        let [parts] = <[_; 1]>::try_from(alike).map_err(|_| SaveError::MapLeftOut(map))?;
        parts.into_iter().for_each(|(copy, live)| _ = pairs.add(copy, live));
    }
    Ok(pairs)
}

/// A world's tilemaps, disabled or not.
struct Tilemaps<'w> {
    world: &'w World,
    /// Of several tiles in a cell, the lowest. The others are replaced, and so come on top again.
    tiles: EntityHashMap<HashMap<TilePos, Entity>>,
}

impl<'w> Tilemaps<'w> {
    fn of(world: &'w World) -> Self {
        let mut tiles = EntityHashMap::<HashMap<_, Entity>>::new();
        for tile in world.iter_entities() {
            if let (Some(map), Some(&at)) = (tile.get::<TilemapId>(), tile.get::<TilePos>()) {
                let first = tiles.entry(map.0).or_default().entry(at).or_insert(tile.id());
                *first = std::cmp::min_by_key(*first, tile.id(), |it| it.index_u32());
            }
        }
        Self { world, tiles }
    }

    fn boards(&self) -> impl Iterator<Item = Entity> {
        self.world.iter_entities().filter(EntityRef::contains::<Board>).map(|it| it.id())
    }

    /// A board's tilemaps, itself first.
    fn stack(&self, board: Entity) -> impl Iterator<Item = Entity> {
        let layers = self.world.get::<Layers>(board).into_iter().flat_map(Layers::iter);
        std::iter::once(board).chain(layers)
    }

    fn tiles(&self, map: Entity) -> impl Iterator<Item = (&TilePos, &Entity)> {
        self.tiles.get(&map).into_iter().flatten()
    }

    fn shape(&self, map: Entity) -> (Option<TilemapSize>, TilemapType) {
        (self.world.get(map).copied(), self.world.get(map).copied().unwrap_or_default())
    }

    fn is_drawn(&self, map: Entity) -> bool {
        self.world.get::<Drawn>(map).is_some() || Drawn::of(self.world, map).is_some()
    }

    /// What tells one layer from another.
    fn likeness(&self, layer: Entity) -> (Option<&'w Name>, Option<TilemapSize>, bool) {
        (self.world.get(layer), self.shape(layer).0, self.is_drawn(layer))
    }

    /// How many layers and tiles a board has, with itself.
    fn parts(&self, board: Entity) -> usize {
        self.stack(board).map(|map| 1 + self.tiles(map).count()).sum()
    }
}

/// The tilemaps and the tiles that two boards both have, if they are one map.
fn pair_board(
    (theirs, board): (&Tilemaps, Entity),
    (ours, map): (&Tilemaps, Entity),
) -> Result<Vec<(Entity, Entity)>, SaveError> {
    let (saved, given) = (theirs.world.get::<MapFile>(board), MapFile::of(ours.world, map));
    if let Some((saved, given)) = saved.zip(given.as_ref()).filter(|(a, b)| a != b) {
        return Err(SaveError::OtherFile {
            map,
            saved: saved.to_string(),
            given: given.to_string(),
        });
    }
    let layers = pair_layers((theirs, board), (ours, map));
    let mut pairs = layers
        .filter(|_| theirs.shape(board) == ours.shape(map))
        .ok_or(SaveError::OtherMap(map))?;
    for (their_map, our_map) in pairs.clone() {
        let ours = |at| ours.tiles.get(&our_map)?.get(at).copied();
        pairs.extend(theirs.tiles(their_map).filter_map(|(at, &tile)| Some((tile, ours(at)?))));
    }
    // With no file to go by, only its tiles tell a map that was edited from another map.
    let is_whole = [theirs.parts(board), ours.parts(map)] == [pairs.len(); 2];
    if saved.is_some() != given.is_some() && !is_whole {
        return Err(SaveError::OtherMap(map));
    }
    Ok(pairs)
}

/// A game can add and remove layers, but a load cannot bring back one that is drawn.
fn pair_layers(
    (theirs, board): (&Tilemaps, Entity),
    (ours, map): (&Tilemaps, Entity),
) -> Option<Vec<(Entity, Entity)>> {
    let (mut pairs, mut spare) = (vec![(board, map)], Vec::from_iter(ours.stack(map).skip(1)));
    let mut unpaired = Vec::new();
    for layer in theirs.stack(board).skip(1) {
        match spare.iter().position(|&it| theirs.likeness(layer) == ours.likeness(it)) {
            Some(index) => pairs.push((layer, spare.remove(index))),
            None => unpaired.push(layer),
        }
    }
    // A server's layers, and those of a save that has no notes, are told by their order alone.
    let is_plain = |side: &Tilemaps, board| side.stack(board).all(|it| !side.is_drawn(it));
    if is_plain(theirs, board) != is_plain(ours, map) {
        let stacks = (theirs.stack(board), ours.stack(map));
        return (unpaired.len() == spare.len()).then(|| stacks.0.zip(stacks.1).collect());
    }
    unpaired.iter().all(|&layer| !theirs.is_drawn(layer)).then_some(pairs)
}
