//! What a save says about its entities. These components never reach a game's world.

use std::fmt;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use crate::save::types::SavedType;

pub const NOTES: &[SavedType] = &[
    SavedType::of::<GivenMap>(),
    SavedType::of::<MapFile>(),
    SavedType::of::<Drawn>(),
    SavedType::of::<Outsider>(),
];

/// On a board that the game spawns itself: its place in the list of those.
#[derive(Component, Clone, Copy, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct GivenMap(pub u32);

/// On a board that an editor's map made. The saves of 0.1.0 lack it.
#[derive(Component, Clone, PartialEq, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct MapFile {
    path: String,
    /// The iids of the LDtk levels that are spawned, sorted.
    levels: Vec<String>,
}

/// On a tilemap that has a texture, which a load cannot give it.
#[derive(Component, Clone, Copy, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Drawn;

/// On an entity that is not saved, but that a saved one refers to. It has its `Name` and its
/// `ChildOf`, for a load to find it by.
#[derive(Component, Clone, Copy, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct Outsider;

impl MapFile {
    #[cfg_attr(not(any(feature = "tiled", feature = "ldtk")), expect(unused_variables))]
    pub fn of(world: &World, board: Entity) -> Option<Self> {
        #[cfg(feature = "tiled")]
        if let Some(map) = world.get::<bevy_ecs_tiled::prelude::TiledMap>(board) {
            let path = map.0.path().map(ToString::to_string).unwrap_or_default();
            return Some(Self { path, levels: Vec::new() });
        }
        #[cfg(feature = "ldtk")]
        if let Some(project) = world.get::<bevy_ecs_ldtk::LdtkProjectHandle>(board) {
            let path = project.handle.path().map(ToString::to_string).unwrap_or_default();
            let children = world.get::<Children>(board).into_iter().flatten();
            let levels = children.filter_map(|&it| world.get::<bevy_ecs_ldtk::LevelIid>(it));
            let mut levels: Vec<_> = levels.map(ToString::to_string).collect();
            levels.sort_unstable();
            return Some(Self { path, levels });
        }
        None
    }
}

impl fmt::Display for MapFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.levels[..] {
            [] => f.write_str(&self.path),
            levels => write!(f, "{} ({})", self.path, levels.join(", ")),
        }
    }
}

impl Drawn {
    pub fn of(world: &World, tilemap: Entity) -> Option<Self> {
        world.get::<TilemapTexture>(tilemap).map(|_| Self)
    }
}
