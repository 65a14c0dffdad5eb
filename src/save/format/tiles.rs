//! Loads the tiles of palettes, which are too many for reflection, and each tilemap's storage.

use bevy::prelude::*;
use bevy_ecs_tilemap::{prelude::*, tiles::TilePosOld};

use super::{
    decode::{Decoded, Tile},
    maps::{Pairs, is_drawn},
    schema::Schema,
    writer::Writer,
};
use crate::{
    model::Terrain,
    save::{
        convert::Convert,
        data::{Builtin, Save},
        registry::Role,
    },
};

pub struct Tiles<'a> {
    schema: &'a Schema,
    writer: &'a Writer<'a>,
    /// Each saved tile, with its entity and its tilemap in the game.
    tiles: Vec<(&'a Tile<'a>, Entity, Entity)>,
}

impl<'a> Tiles<'a> {
    /// Spawns the new tiles, empty as yet.
    pub fn new(
        world: &mut World,
        schema: &'a Schema,
        game: &'a Decoded,
        writer: &'a Writer,
    ) -> Self {
        let tiles = game.tiles.iter().filter_map(|tile| {
            let map = *writer.live.get(&tile.map)?;
            let entity = tile.kept.or_else(|| writer.live.get(&tile.id?).copied());
            Some((tile, entity.unwrap_or_else(|| world.spawn_empty().id()), map))
        });
        Self { schema, writer, tiles: tiles.collect() }
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.tiles.iter().map(|&(_, entity, _)| entity)
    }

    /// Makes each tile of a palette as it was saved. It leaves alone whatever is so already.
    pub fn write(&self, world: &mut World) {
        for &(tile, entity, map) in self.tiles.iter().filter(|(tile, ..)| tile.id.is_none()) {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                if (entity.get(), entity.get()) != (Some(&tile.at), Some(&TilemapId(map))) {
                    place(&mut entity, tile, map);
                }
                self.write_tile(&mut entity, tile);
            }
        }
    }

    /// An observer of any change can despawn the tile.
    fn write_tile(&self, entity: &mut EntityWorldMut, tile: &Tile) -> Option<()> {
        let is_kept = tile.kept.is_some();
        for saved in tile.builtins {
            (!entity.is_despawned()).then_some(())?;
            let entry = &self.schema.entries[self.schema.rank(saved.live_type())?];
            if let Builtin::ChildOf(parent) = saved {
                let parent = self.writer.parent(parent.key(), is_kept).map(ChildOf);
                parent.filter(|it| entity.get() != Some(it)).map(|it| entity.insert(it));
            } else if !(is_kept && entry.role == Role::Shape)
                && (entry.read?)(entity.as_readonly(), &mut ()).as_ref() != Some(saved)
            {
                saved.insert(entity, &mut ());
            }
        }
        (!entity.is_despawned()).then_some(())?;
        for entry in self.schema.entries_on(entity.as_readonly()) {
            let may_stay = entry.role == Role::Shape || entry.list_of.is_some();
            if !may_stay && tile.builtins.iter().all(|it| it.live_type() != entry.id) {
                (!entity.is_despawned()).then(|| entity.remove_by_id(entry.component))?;
            }
        }
        Some(())
    }

    /// Gives each new tilemap its storage, and puts each new tile in one.
    pub fn fill_storages(&self, world: &mut World, save: &Save, pairs: &Pairs) {
        for map in save.tilemaps.iter().filter(|it| pairs.get(it.id.key()).is_none()) {
            if let Some([x, y]) = map.storage
                && let Ok(mut map) = world.get_entity_mut(self.writer.live[&map.id.key()])
            {
                map.insert(TileStorage::empty(TilemapSize::new(x, y)));
            }
        }
        for &(tile, entity, map) in self.new_tiles() {
            if let Some(mut storage) = world.get_mut::<TileStorage>(map) {
                // `checked_set` panics if the game has edited the storage's size.
                let size = storage.size;
                let index = tile.at.within_map_bounds(&size).then(|| tile.at.to_index(&size));
                index.and_then(|it| storage.iter_mut().nth(it)).map(|slot| slot.replace(entity));
            }
        }
    }

    /// Takes despawned tiles out of the storages, and gives new tiles what it takes to draw them.
    pub fn finish(&self, world: &mut World, save: &Save) {
        for map in save.tilemaps.iter().map(|it| self.writer.live[&it.id.key()]) {
            let slots = world.get::<TileStorage>(map).into_iter().flat_map(TileStorage::iter);
            let is_gone =
                |slot: &Option<Entity>| slot.is_some_and(|it| world.get_entity(it).is_err());
            let gone: Vec<_> = slots.map(is_gone).collect();
            if let Some(mut storage) =
                world.get_mut::<TileStorage>(map).filter(|_| gone.contains(&true))
            {
                storage
                    .iter_mut()
                    .zip(gone)
                    .for_each(|(slot, is_gone)| _ = slot.take_if(|_| is_gone));
            }
        }
        for &(tile, entity, map) in self.new_tiles() {
            if is_drawn(world, map) && world.get::<TileTextureIndex>(entity).is_some() {
                let looks = TileBundle { old_position: TilePosOld(tile.at), ..default() };
                world.entity_mut(entity).insert_if_new(looks);
            }
        }
    }

    fn new_tiles(&self) -> impl Iterator<Item = &(&'a Tile<'a>, Entity, Entity)> {
        self.tiles.iter().filter(|(tile, ..)| tile.kept.is_none())
    }
}

/// Inserts the commonest components in one go, since each insertion runs the observers again.
fn place(entity: &mut EntityWorldMut, tile: &Tile, map: Entity) {
    let (mut terrain, mut texture) = (None::<Terrain>, None);
    for builtin in tile.builtins {
        match builtin {
            Builtin::Terrain(it) => terrain = Some(it.convert(&mut ())),
            Builtin::TileTextureIndex(it) => texture = Some(TileTextureIndex(*it)),
            _ => {}
        }
    }
    let position = (tile.at, TilemapId(map));
    match (terrain, texture) {
        (Some(terrain), Some(texture)) => entity.insert((position, terrain, texture)),
        (Some(terrain), None) => entity.insert((position, terrain)),
        (None, Some(texture)) => entity.insert((position, texture)),
        (None, None) => entity.insert(position),
    };
}
