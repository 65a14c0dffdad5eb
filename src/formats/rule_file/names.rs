//! Gives each named tile its [`Terrain`] and each named unit its [`MovementClass`].

use std::borrow::Cow;

use bevy::{ecs::system::SystemParam, platform::collections::HashSet, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use super::{BoardRules, MovementRules};
use crate::{
    board::{LayerOf, MovementClass, Terrain},
    formats::{FileError, FileFault},
    unit::UnitOf,
};

pub fn plugin(app: &mut App) {
    app.add_observer(|tile: On<Insert, (TerrainName, TilemapId)>, mut names: Names| {
        names.read_tile(tile.entity);
    })
    .add_observer(|unit: On<Insert, (ClassName, UnitOf)>, mut names: Names| {
        names.read_unit(unit.entity);
    })
    .add_observer(|map: On<Insert, (Rulebook, LayerOf)>, mut names: Names| {
        names.read_all_on(map.entity);
    })
    .add_observer(|board: On<Remove, BoardRules>, mut commands: Commands| {
        commands.entity(board.entity).try_remove::<Rulebook>();
    });
}

/// On a tile: its kind, which the board's [`BoardRules`] turn into its [`Terrain`].
///
/// On a board with no rules, the tile costs 1 and is of this kind, for a [`MovementClass`] to price.
#[derive(Component, Clone, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct TerrainName(pub Cow<'static, str>);

impl TerrainName {
    /// Names a kind of terrain, in any letter case.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self(name.into())
    }
}

/// On a unit: its class, which its board's [`BoardRules`] turn into its [`MovementClass`].
///
/// On a board with no rules, the unit keeps the class that it has.
#[derive(Component, Clone, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[component(immutable)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct ClassName(pub Cow<'static, str>);

impl ClassName {
    /// Names a movement class, in any letter case.
    pub fn new(name: impl Into<Cow<'static, str>>) -> Self {
        Self(name.into())
    }
}

/// On a named tile: a cost from its map, which counts in place of its kind's.
#[derive(Component, Clone, Copy, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_tactical_movement"]
pub struct OwnCost(pub Terrain);

/// On a board: the rules in force.
#[derive(Component)]
pub struct Rulebook {
    file: String,
    /// With none, the file never loaded, and that one error stands for every name.
    rules: Option<MovementRules>,
    /// A typo on a thousand tiles is one error.
    reported: HashSet<String>,
}

impl Rulebook {
    pub fn new(file: String, rules: Option<MovementRules>) -> Self {
        Self { file, rules, reported: default() }
    }

    pub fn rules(&self) -> Option<&MovementRules> {
        self.rules.as_ref()
    }

    fn report(&mut self, board: Entity, fault: FileFault, commands: &mut Commands) {
        if self.rules.is_some() && self.reported.insert(fault.to_string()) {
            FileError::report(commands, board, &self.file, fault);
        }
    }
}

#[derive(SystemParam)]
struct Names<'w, 's> {
    tiles:
        Query<'w, 's, (Entity, &'static TerrainName, &'static TilemapId, Option<&'static OwnCost>)>,
    units: Query<'w, 's, (Entity, &'static ClassName, &'static UnitOf)>,
    current: Query<'w, 's, AnyOf<(&'static Terrain, &'static MovementClass)>>,
    layers: Query<'w, 's, &'static LayerOf>,
    boards: Query<'w, 's, Option<&'static mut Rulebook>, With<BoardRules>>,
    commands: Commands<'w, 's>,
}

impl Names<'_, '_> {
    fn board_of(&self, map: Entity) -> Entity {
        self.layers.get(map).map_or(map, |layer| layer.0)
    }

    fn read_tile(&mut self, tile: Entity) {
        let Ok((_, TerrainName(name), map, own)) = self.tiles.get(tile) else { return };
        let board = self.board_of(map.0);
        let terrain = match self.boards.get_mut(board) {
            Err(_) => Some(Terrain::default().named_at_run_time(name)),
            Ok(None) => return,
            Ok(Some(mut book)) => {
                book.rules().and_then(|rules| rules.terrain(name)).or_else(|| {
                    book.report(
                        board,
                        FileFault::UnknownTerrain(name.to_string()),
                        &mut self.commands,
                    );
                    None
                })
            }
        };
        let terrain = match (own, terrain.and_then(Terrain::kind)) {
            (Some(own), Some(kind)) => own.0.named(kind),
            _ => terrain.unwrap_or(Terrain::IMPASSABLE),
        };
        if !self.current.get(tile).is_ok_and(|(current, _)| current == Some(&terrain)) {
            self.commands.entity(tile).try_insert(terrain);
        }
    }

    fn read_unit(&mut self, unit: Entity) {
        let Ok((_, ClassName(name), &UnitOf(board))) = self.units.get(unit) else { return };
        let Ok(Some(mut book)) = self.boards.get_mut(board) else { return };
        let class =
            book.rules().and_then(|rules| rules.class(name)).cloned().unwrap_or_else(|| {
                book.report(board, FileFault::UnknownClass(name.to_string()), &mut self.commands);
                MovementClass::nowhere()
            });
        if !self.current.get(unit).is_ok_and(|(_, current)| current == Some(&class)) {
            self.commands.entity(unit).try_insert(class);
        }
    }

    /// Reads everything on a board, or on one layer.
    fn read_all_on(&mut self, map: Entity) {
        let tiles =
            self.tiles.iter().filter(|(_, _, of, _)| [of.0, self.board_of(of.0)].contains(&map));
        for tile in tiles.map(|(tile, ..)| tile).collect::<Vec<_>>() {
            self.read_tile(tile);
        }
        let units = self.units.iter().filter(|(.., of)| of.0 == map);
        for unit in units.map(|(unit, ..)| unit).collect::<Vec<_>>() {
            self.read_unit(unit);
        }
    }
}
