//! Format 1 of the rule file.

use std::{fmt, marker::PhantomData, str::FromStr, sync::Arc};

use bevy::platform::collections::HashMap;
use ron::{Options, extensions::Extensions};
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, MapAccess, Visitor},
};

use super::{Definitions, MovementRules};
use crate::{
    formats::{FileFault, FileLimit, price::Price},
    model::{InternedName, MovementClass, Terrain, fold},
};

/// What every format has. It is read first, since a later format's other fields would be typos here.
#[derive(Deserialize)]
#[serde(rename = "MovementRules")]
struct Header {
    #[serde(alias = "Version", alias = "VERSION")]
    version: u32,
}

#[derive(Deserialize)]
#[serde(rename = "MovementRules", deny_unknown_fields)]
struct File {
    #[serde(rename = "version", alias = "Version", alias = "VERSION")]
    _version: u32,
    #[serde(alias = "Terrain", alias = "TERRAIN")]
    terrain: List<Price>,
    #[serde(default, alias = "Classes", alias = "CLASSES")]
    classes: List<Class>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Class {
    #[serde(alias = "Costs", alias = "COSTS")]
    costs: List<Price>,
    #[serde(alias = "Others", alias = "OTHERS")]
    others: Option<Price>,
    #[serde(alias = "Ignores_roads", alias = "IGNORES_ROADS")]
    ignores_roads: bool,
}

impl FromStr for MovementRules {
    type Err = FileFault;

    fn from_str(text: &str) -> Result<Self, FileFault> {
        let Header { version } = read(text)?;
        if version != Self::VERSION {
            return Err(FileFault::UnknownVersion(version));
        }
        let file: File = read(text)?;
        FileLimit::Prices.check(file.terrain.0.len().saturating_mul(file.classes.0.len()))?;
        let terrain =
            file.terrain.by_name(|name, price| Ok(price.terrain(name)?.named_at_run_time(name)))?;
        let classes = file.classes.by_name(|name, class| class.build(name, &terrain))?;
        Ok(Self(Arc::new(Definitions { terrain, classes })))
    }
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T, FileFault> {
    let ron = Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
    ron.from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let line = error.span.end.line;
        match error.code {
            ron::Error::NoSuchStructField { found, .. } => {
                FileFault::UnknownField { line, field: found }
            }
            other => FileFault::Syntax { line, message: other.to_string() },
        }
    })
}

impl Class {
    fn build(
        &self,
        name: &str,
        terrain: &HashMap<String, Terrain>,
    ) -> Result<MovementClass, FileFault> {
        let others = self.others.as_ref().map(|price| price.terrain(name)).transpose()?;
        let costs = self.costs.by_name(|kind, price| match terrain.get(&fold(kind)) {
            Some(_) => price.terrain(kind),
            None => Err(FileFault::UnknownTerrain(kind.into())),
        })?;
        let class = match others {
            Some(Terrain::IMPASSABLE) => MovementClass::nowhere(),
            _ => MovementClass::default(),
        };
        let class = class.listing(terrain.iter().filter_map(|(key, terrain)| {
            let price = costs.get(key).or(others.as_ref())?;
            Some((InternedName::new(terrain.kind()?), price.cost()))
        }));
        Ok(if self.ignores_roads { class.ignoring_roads() } else { class })
    }
}

/// A map as written. serde's own maps would let the later of two equal names win unseen.
struct List<T>(Vec<(String, T)>);

impl<T> List<T> {
    fn by_name<U>(
        &self,
        convert: impl Fn(&str, &T) -> Result<U, FileFault>,
    ) -> Result<HashMap<String, U>, FileFault> {
        let mut table = HashMap::new();
        for (name, value) in &self.0 {
            if table.insert(fold(name), convert(name.trim(), value)?).is_some() {
                return Err(FileFault::Duplicate(name.clone()));
            }
        }
        Ok(table)
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ListVisitor(PhantomData))
    }
}

struct ListVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for ListVisitor<T> {
    type Value = List<T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a map from names")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<List<T>, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(List)
    }
}
