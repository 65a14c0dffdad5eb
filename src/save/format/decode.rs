//! Turns format 2 into live values, whose references are still the save's ids.

use std::any::TypeId;

use bevy::{
    asset::{AssetPath, HandleDeserializeProcessor, LoadFromPath},
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
    reflect::{ReflectFromReflect, serde::TypedReflectDeserializer},
};
use bevy_ecs_tilemap::prelude::*;
use ron::value::RawValue;

use super::{
    cells,
    error::SaveError,
    schema::Schema,
    text::{error_at, error_in},
};
use crate::{
    model::Edge,
    save::{
        builtins::IN_PALETTE,
        data::{Builtin, Record, Reflected, Save, Tilemap},
        walks::SIMULATION_VERSION,
    },
    unit::OnTile,
};

/// Values, each with the rank of its type.
type Values = Vec<(usize, Box<dyn Reflect>)>;

pub struct Decoded<'a> {
    pub save: &'a Save,
    /// One for each record.
    pub objects: Vec<Object>,
    indices: EntityHashMap<usize>,
    pub tiles: Vec<Tile<'a>>,
    pub resources: Values,
    /// The simulation block is of this version, and its values are among these.
    pub is_exact: bool,
}

pub struct Object {
    pub id: Entity,
    /// It is only referred to, so a load looks for it and does not spawn it.
    pub is_external: bool,
    pub values: Values,
}

pub struct Tile<'a> {
    pub map: Entity,
    pub at: TilePos,
    pub builtins: &'a [Builtin],
    /// Its id, if it has a record.
    pub id: Option<Entity>,
    /// The game's tile that stays in its place.
    pub kept: Option<Entity>,
}

impl Decoded<'_> {
    pub fn object(&self, id: Entity) -> Option<&Object> {
        self.objects.get(*self.indices.get(&id)?)
    }

    pub fn get<T: Reflect>(&self, id: Entity) -> Option<&T> {
        self.object(id)?.get()
    }

    pub fn parents(&self) -> EntityHashMap<Entity> {
        self.objects.iter().filter_map(|it| Some((it.id, it.get::<ChildOf>()?.0))).collect()
    }
}

impl Object {
    pub fn get<T: Reflect>(&self) -> Option<&T> {
        self.values.iter().find_map(|(_, value)| value.downcast_ref())
    }

    /// Whether it is a unit, an edge or a tile.
    pub fn is_on_a_board(&self) -> bool {
        self.get::<OnTile>().is_some()
            || self.get::<Edge>().is_some()
            || self.get::<TilemapId>().is_some()
    }
}

pub struct Decoder<'a> {
    pub schema: &'a Schema,
    /// For the line of an error.
    pub text: &'a str,
    pub skipped: &'a [String],
    pub assets: Option<&'a AssetServer>,
}

impl Decoder<'_> {
    pub fn decode<'s>(&self, save: &'s Save) -> Result<Decoded<'s>, SaveError> {
        let simulation = save.simulation.as_ref().filter(|it| it.version == SIMULATION_VERSION);
        let resources = [Some(&save.game_resources), simulation.map(|it| &it.resources)];
        let mut game = Decoded {
            save,
            objects: Vec::new(),
            indices: default(),
            tiles: Vec::new(),
            resources: self.values(&save.resources, resources, true)?,
            is_exact: simulation.is_some(),
        };
        let mut tilemaps: EntityHashSet = save.tilemaps.iter().map(|it| it.id.key()).collect();
        for Record { id: number, external, builtins, game: own, .. } in &save.entities {
            let (id, exact) = (number.key(), simulation.and_then(|it| it.components.get(number)));
            if id == Entity::PLACEHOLDER || game.indices.insert(id, game.objects.len()).is_some() {
                return Err(self.bad_id(number.0));
            }
            let values = self.values(builtins, [Some(own), exact], false)?;
            let mut object = Object { id, is_external: false, values };
            // The type that brought an entity into the save can have been skipped or dropped.
            let is_mark = |(rank, _): &(usize, _)| {
                self.schema.marks.contains(&self.schema.entries[*rank].component)
            };
            let is_held = object.is_on_a_board() || object.values.iter().any(is_mark);
            object.is_external =
                external.is_some() || !(tilemaps.remove(&id) || is_held || self.schema.is_open);
            if let Some((&TilemapId(map), &at)) = object.get().zip(object.get())
                && !object.is_external
            {
                game.tiles.push(Tile { map, at, builtins, id: Some(id), kept: None });
            }
            game.objects.push(object);
        }
        for tilemap in &save.tilemaps {
            if tilemaps.contains(&tilemap.id.key()) {
                return Err(self.bad_id(tilemap.id.0));
            }
            self.add_tiles(tilemap, &mut game.tiles)?;
        }
        Ok(game)
    }

    fn bad_id(&self, id: u64) -> SaveError {
        error_at(self.text, &format!("id: {id},"), format!("{id} is not the id of one entity"))
    }

    fn add_tiles<'s>(
        &self,
        saved: &'s Tilemap,
        tiles: &mut Vec<Tile<'s>>,
    ) -> Result<(), SaveError> {
        let damaged = |message| error_at(self.text, &format!("id: {},", saved.id.0), message);
        let is_a_tile = |entry: &Vec<Builtin>| {
            entry.len() <= IN_PALETTE.len()
                && entry.iter().all(|it| IN_PALETTE.contains(&it.live_type()))
        };
        // So a storage takes no more memory than its text justifies.
        let [width, height] = saved.storage.unwrap_or_default().map(u64::from);
        if width * height > saved.rows.iter().map(|row| row.len() as u64).sum() {
            return Err(damaged("the tilemap has fewer cells than its storage"));
        } else if !saved.palette.iter().all(is_a_tile) {
            return Err(damaged("the tilemap's palette has a component that is not a tile's"));
        }
        for cell in cells::read(&saved.rows, &saved.palette) {
            let (at, builtins) =
                cell.map_err(|row| error_at(self.text, row, "a cell is not in the palette"))?;
            tiles.push(Tile { map: saved.id.key(), at, builtins, id: None, kept: None });
        }
        Ok(())
    }

    fn values(
        &self,
        builtins: &[Builtin],
        reflected: [Option<&Reflected>; 2],
        are_resources: bool,
    ) -> Result<Values, SaveError> {
        let reflected = reflected.into_iter().flatten().flatten();
        let reflected = reflected.filter(|(path, _)| !self.skipped.contains(path));
        let reflected = reflected.map(|(path, text)| self.reflected(path, text));
        let mut values = Values::new();
        for value in builtins.iter().map(|it| Ok(it.to_live(&mut ()))).chain(reflected) {
            let value = value?;
            let (id, path) = (value.reflect_type_info().type_id(), value.reflect_type_path());
            let rank = self.schema.rank(id);
            let rank = rank.filter(|&it| self.schema.entries[it].is_resource == are_resources);
            let rank = rank.ok_or_else(|| SaveError::NotSaved(path.into()))?;
            if values.iter().any(|&(other, _)| other == rank) {
                let name = value.reflect_short_type_path();
                return Err(error_at(self.text, name, format!("an entity has two of `{name}`")));
            }
            values.push((rank, value));
        }
        Ok(values)
    }

    fn reflected(&self, path: &str, text: &RawValue) -> Result<Box<dyn Reflect>, SaveError> {
        let registry = self.schema.registry.read();
        let Some(of) = registry.get_with_type_path(path) else {
            return Err(error_at(self.text, path, format!("the game has no type `{path}`")));
        };
        let mut handles = HandleDeserializeProcessor { load_from_path: &mut Handles(self.assets) };
        let seed = TypedReflectDeserializer::with_processor(of, &registry, &mut handles);
        let value = ron::Options::default().from_str_seed(text.get_ron(), seed);
        let value = value.map_err(|error| error_in(self.text, (path, text), error.code))?;
        let whole = of.data::<ReflectFromReflect>().and_then(|it| it.from_reflect(value.as_ref()));
        let whole = whole.or_else(|| value.try_into_reflect().ok());
        whole.ok_or_else(|| SaveError::Incomplete(path.into()))
    }
}

/// A server has no assets for a game's saved handles to name.
struct Handles<'a>(Option<&'a AssetServer>);

impl LoadFromPath for Handles<'_> {
    fn load_from_path_erased(&mut self, id: TypeId, path: AssetPath<'static>) -> UntypedHandle {
        match &mut self.0 {
            Some(assets) => assets.load_from_path_erased(id, path),
            None => UntypedHandle::default_for_type(id),
        }
    }
}
