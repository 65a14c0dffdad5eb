//! A save as text: Bevy's own world format, after a comment that names our version.

use std::any::TypeId;

use bevy::{
    asset::{AssetPath, LoadFromPath},
    prelude::*,
    reflect::TypeRegistry,
    world_serialization::serde::{DynamicWorldSerializer, WorldDeserializer},
};
use ron::ser::PrettyConfig;

use super::{SaveError, SaveFormat};

const HEADER: &str = "// bevy_tactical_movement save, format";

pub fn write(world: &DynamicWorld, registry: &TypeRegistry) -> Result<String, SaveError> {
    // A line for each component.
    let layout = PrettyConfig::new().depth_limit(4).indentor("\t").new_line("\n");
    ron::ser::to_string_pretty(&DynamicWorldSerializer::new(world, registry), layout)
        .map(|text| format!("{HEADER} {}\n{text}\n", SaveFormat::VERSION))
        .map_err(|error| SaveError::Unwritable(error.to_string()))
}

pub fn read(
    text: &str,
    type_registry: &TypeRegistry,
    assets: Option<&AssetServer>,
) -> Result<DynamicWorld, SaveError> {
    let text = text.trim_start_matches('\u{feff}');
    let header = text.trim_start().lines().next().unwrap_or_default().to_lowercase();
    match header.strip_prefix(HEADER).and_then(|version| version.trim().parse().ok()) {
        Some(SaveFormat::VERSION) => {}
        Some(version) => return Err(SaveError::UnknownVersion(version)),
        None => return Err(SaveError::NotASave),
    }
    let seed = WorldDeserializer { type_registry, load_from_path: &mut Handles(assets) };
    ron::Options::default().from_str_seed(text, seed).map_err(|error| SaveError::Syntax {
        line: error.span.start.line,
        message: match error.code.to_string() {
            _ if error.span.end.line >= text.trim_end().lines().count() => {
                "the save ends too soon".into()
            }
            message => message
                .replace("no registration found for", "the game has no type")
                .replace(" (stack: )", ""),
        },
    })
}

/// A server has no assets for a game's saved handles to name.
struct Handles<'a>(Option<&'a AssetServer>);

impl LoadFromPath for Handles<'_> {
    fn load_from_path_erased(
        &mut self,
        type_id: TypeId,
        path: AssetPath<'static>,
    ) -> UntypedHandle {
        match &mut self.0 {
            Some(assets) => assets.load_from_path_erased(type_id, path),
            None => UntypedHandle::default_for_type(type_id),
        }
    }
}
