//! Reads a game into format 2.

use bevy::{
    asset::{EphemeralHandleBehavior, HandleSerializeProcessor},
    ecs::entity::{EntityHashMap, EntityHashSet, EntityMapper},
    platform::collections::HashMap,
    prelude::*,
    reflect::serde::TypedReflectSerializer,
};
use bevy_ecs_tilemap::prelude::*;
use ron::value::RawValue;

use super::{
    cells,
    error::SaveError,
    maps::{file_of, is_drawn},
    schema::{Entry, Schema, is_tilemap},
};
use crate::{
    board::{Board, LayerOf, LayerOffset, Nav},
    save::{
        convert::Convert,
        data::{Builtin, Record, Reflected, Save, Simulation, Tilemap},
        registry::Role,
        walks,
    },
};

/// Numbers entities in the order in which they are first mentioned.
#[derive(Default)]
struct Ids {
    ids: EntityHashMap<Entity>,
    entities: Vec<Entity>,
}

impl EntityMapper for Ids {
    fn get_mapped(&mut self, entity: Entity) -> Entity {
        if entity == Entity::PLACEHOLDER {
            return entity;
        }
        *self.ids.entry(entity).or_insert_with(|| {
            self.entities.push(entity);
            // No entity has the bits 0, and the placeholder has 1.
            Entity::from_bits(self.entities.len() as u64 + 1)
        })
    }

    fn set_mapped(&mut self, _: Entity, _: Entity) {}
}

/// Returns the save, and the entities that it refers to and does not hold.
pub fn extract(
    world: &World,
    schema: &Schema,
    maps: &[Entity],
) -> Result<(Save, Vec<Entity>), SaveError> {
    let mut reader = Reader { world, schema, ids: default() };
    let (listed, mut ordinary) = reader.sort_entities();
    listed.iter().for_each(|&entity| _ = reader.ids.get_mapped(entity));
    let tilemaps = listed.into_iter().filter(|&it| is_tilemap(world.entity(it)));
    let tilemaps: Vec<_> = tilemaps
        .map(|map| (map, reader.palette(ordinary.remove(&map).unwrap_or_default())))
        .collect();

    let mut save = Save { maps: maps.to_vec().convert(&mut reader.ids), ..default() };
    let mut simulation = Simulation {
        version: walks::SIMULATION_VERSION,
        resources: default(),
        components: default(),
    };
    for entry in schema.entries.iter().filter(|it| it.is_resource) {
        let holder = world.resource_entities().get(entry.component);
        if let Some(holder) = holder.and_then(|it| world.get_entity(it).ok()) {
            let lists = (&mut save.resources, &mut save.game_resources, &mut simulation.resources);
            reader.read(holder, entry, lists)?;
        }
    }
    save.endings = walks::read_endings(world, &mut reader.ids);

    // Each record can mention more entities.
    let (mut externals, mut next) = (Vec::new(), 0);
    while let Some(&entity) = reader.ids.entities.get(next) {
        next += 1;
        let Ok(entity) = world.get_entity(entity) else { continue };
        let (record, exact) = reader.record(entity)?;
        externals.extend(record.external.map(|_| entity.id()));
        simulation.components.extend((!exact.is_empty()).then_some((record.id, exact)));
        save.entities.push(record);
    }
    save.tilemaps = tilemaps.into_iter().map(|(map, it)| reader.tilemap(map, it)).collect();
    Ok((Save { simulation: Some(simulation), ..save }, externals))
}

/// A tilemap's ordinary tiles, and the index of each in the entries.
struct Palette {
    entries: Vec<Vec<Builtin>>,
    tiles: Vec<(TilePos, Entity, usize)>,
}

struct Reader<'a> {
    world: &'a World,
    schema: &'a Schema,
    ids: Ids,
}

impl Reader<'_> {
    /// The entities that need a record, in the order of loading, and each tilemap's ordinary tiles.
    fn sort_entities(&self) -> (Vec<Entity>, EntityHashMap<Vec<(TilePos, Entity)>>) {
        let (world, mut listed) = (self.world, Vec::new());
        let mut maps = EntityHashMap::<Vec<_>>::new();
        for entity in self.schema.entities(world) {
            match world.get::<TilemapId>(entity).zip(world.get::<TilePos>(entity)) {
                Some((map, &at)) => maps.entry(map.0).or_default().push((at, entity)),
                None => listed.push(entity),
            }
        }
        let mut on_top = EntityHashSet::new();
        for (&map, tiles) in &mut maps {
            let board = world.get::<LayerOf>(map).map_or(map, |of| of.0);
            let stays = is_drawn(world, map) || file_of(world, board).is_some();
            tiles.sort_unstable_by_key(|(at, _)| (at.y, at.x));
            let cells = tiles.chunk_by(|a, b| a.0 == b.0).filter_map(|cell| match *cell {
                [(at, tile)] if self.is_ordinary(at, tile, stays) => Some((at, tile)),
                _ => {
                    listed.extend(cell.iter().map(|&(_, tile)| tile));
                    on_top.extend(top_tile(world, [board, map], cell));
                    None
                }
            });
            *tiles = cells.collect();
        }
        // A board reads all the tiles before it at once. Of several in a cell, the last to come counts.
        listed.sort_by_cached_key(|&entity| {
            let is_map = is_tilemap(world.entity(entity));
            let is_early = world.get::<TilemapId>(entity).is_some() && !on_top.contains(&entity);
            (!is_early || is_map, !is_map, entity.index_u32())
        });
        (listed, maps)
    }

    /// Whether a palette can hold a tile. An editor gives each one a name or a transform of its own,
    /// which a map that stays through a load does not need.
    fn is_ordinary(&self, at: TilePos, tile: Entity, stays: bool) -> bool {
        let fits = |it: &Entry| {
            let is_look = || it.is::<Name>() || it.is::<Transform>();
            it.is_in_palette || it.is::<TilePos>() || it.is::<TilemapId>() || stays && is_look()
        };
        at.x.max(at.y) < Board::MAX_SIDE
            && self.schema.entries_on(self.world.entity(tile)).all(fits)
    }

    fn palette(&mut self, tiles: Vec<(TilePos, Entity)>) -> Palette {
        let (mut entries, mut indices) = (Vec::new(), HashMap::<Vec<Builtin>, usize>::new());
        let mut builtins = Vec::new();
        let index = |(at, tile)| {
            let entity = self.world.entity(tile);
            let types = self.schema.entries_on(entity).filter(|it| it.is_in_palette);
            builtins.clear();
            builtins.extend(types.filter_map(|it| self.builtin(entity, it)));
            let index = *indices.entry_ref(&builtins[..]).or_insert_with(|| {
                entries.push(builtins.clone());
                entries.len() - 1
            });
            (at, tile, index)
        };
        Palette { tiles: tiles.into_iter().map(index).collect(), entries }
    }

    fn tilemap(&mut self, map: Entity, Palette { entries, tiles }: Palette) -> Tilemap {
        // A game can edit a storage's size, and leave its list as it was.
        let storage = self.world.get::<TileStorage>(map).filter(|it| {
            let area = u64::from(it.size.x) * u64::from(it.size.y);
            area > 0 && area == it.iter().count() as u64
        });
        let storage = storage.map(|it| [it.size.x, it.size.y]);
        // A tile that something refers to has a record by now.
        let cells = tiles.into_iter().filter(|(_, tile, _)| !self.ids.ids.contains_key(tile));
        let cells = cells.map(|(at, _, index)| (at, index));
        Tilemap {
            rows: cells::write(cells, entries.len(), storage.unwrap_or_default()),
            id: map.convert(&mut self.ids),
            is_drawn: is_drawn(self.world, map),
            file: file_of(self.world, map),
            storage,
            palette: entries,
        }
    }

    /// An entity's record, and its part of the simulation block.
    fn record(&mut self, entity: EntityRef) -> Result<(Record, Reflected), SaveError> {
        let is_held = self.schema.holds(self.world, entity);
        let (mut builtins, mut game, mut exact) = default();
        for entry in self.schema.entries_on(entity) {
            // A load finds an external entity by these two.
            if is_held || entry.is::<Name>() || entry.is::<ChildOf>() {
                self.read(entity, entry, (&mut builtins, &mut game, &mut exact))?;
            }
        }
        let walk = is_held.then(|| walks::read_walk(self.world, entity, &mut self.ids)).flatten();
        let (id, external) =
            (entity.id().convert(&mut self.ids), (!is_held).then(|| entity.id().to_bits()));
        Ok((Record { id, external, builtins, walk: walk.map(Box::new), game }, exact))
    }

    /// Adds a value, if the entity has it, to the list where it belongs.
    fn read(
        &mut self,
        entity: EntityRef,
        entry: &Entry,
        (builtins, game, exact): (&mut Vec<Builtin>, &mut Reflected, &mut Reflected),
    ) -> Result<(), SaveError> {
        if entry.read.is_some() {
            builtins.extend(self.builtin(entity, entry));
        } else if let Some(value) = entry.reflect.reflect(entity) {
            let unwritable = |why| SaveError::Unwritable(format!("`{}`: {why}", entry.path));
            let mut value =
                self.schema.copy(value).ok_or_else(|| unwritable("it cannot be cloned".into()))?;
            entry.reflect.map_entities(value.as_mut(), &mut self.ids);
            let registry = self.schema.registry.read();
            let handles = HandleSerializeProcessor {
                ephemeral_handle_behavior: EphemeralHandleBehavior::Warn,
            };
            let value = value.as_partial_reflect();
            let text = RawValue::from_rust(&TypedReflectSerializer::with_processor(
                value, &registry, &handles,
            ));
            let list = if entry.role == Role::Simulation { exact } else { game };
            list.insert(entry.path.into(), text.map_err(|error| unwritable(error.to_string()))?);
        }
        Ok(())
    }

    fn builtin(&mut self, entity: EntityRef, entry: &Entry) -> Option<Builtin> {
        // Every drawn tile has these, and a load gives them to any that it spawns.
        (entry.read?)(entity, &mut self.ids).filter(|it| match it {
            Builtin::TileFlip { x, y, d } => x | y | d,
            Builtin::TileVisible(is_visible) => !is_visible,
            Builtin::TileColor(color) => *color != TileColor::default().0.convert(&mut ()),
            _ => true,
        })
    }
}

/// The tile that counts in a cell where one tilemap has several.
fn top_tile(
    world: &World,
    [board, map]: [Entity; 2],
    cell: &[(TilePos, Entity)],
) -> Option<Entity> {
    let [(at, _), _, ..] = *cell else { return None };
    let offset = world.get::<LayerOffset>(map).filter(|_| board != map).copied();
    let at = UVec2::from(at).checked_add_signed(offset.unwrap_or_default().0)?;
    let grid = world.resource::<Nav>().grid(board)?;
    grid.tiles(grid.cell(at.into())?).find(|&top| cell.iter().any(|&(_, tile)| tile == top))
}
