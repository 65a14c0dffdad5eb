//! Gives each named tile its [`Terrain`] and each named unit its [`MovementClass`].

use std::borrow::Cow;

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    platform::collections::HashSet,
    prelude::*,
};
use bevy_ecs_tilemap::prelude::*;

use super::{BoardRules, MovementRules};
use crate::{
    board::LayerOf,
    formats::{FileError, FileFault},
    model::{InternedName, MovementClass, Terrain},
    unit::UnitOf,
};

pub fn plugin(app: &mut App) {
    app.add_observer(|tile: On<Insert<(TerrainName, TilemapId)>>, mut names: Names| {
        names.read_tile(tile.entity);
    })
    .add_observer(|unit: On<Insert<(ClassName, UnitOf)>>, mut names: Names| {
        names.read_unit(unit.entity);
    })
    .add_observer(|map: On<Insert<(Rulebook, LayerOf)>>, mut names: Names| {
        names.read_all_on(map.entity);
    })
    .add_observer(|board: On<Remove<BoardRules>>, mut commands: Commands| {
        commands.entity(board.entity).try_remove::<Rulebook>();
    })
    .add_observer(forget_unknown_class)
    .init_resource::<UndefinedClasses>()
    .add_systems(PostUpdate, report_undefined_classes);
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
/// On a board with no rules, the unit keeps a [`MovementClass`] of its own. If nothing defines the
/// name, that is a [`FileError`], and the unit cannot move.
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

/// Units that have named a class in this frame, on a board with no rules. They are reported at its
/// end, since the game may yet give them a class or the board its rules.
#[derive(Resource, Default)]
struct UndefinedClasses(Vec<Entity>);

/// On a board with no rules: a name on a thousand units is one error.
#[derive(Component, Default)]
struct ReportedClasses(HashSet<InternedName>);

fn report_undefined_classes(mut pending: ResMut<UndefinedClasses>, mut commands: Commands) {
    for unit in pending.0.drain(..) {
        commands.queue(move |world: &mut World| {
            if let Some(name) = world.get(unit).and_then(MovementClass::unknown_name)
                && let Some(&UnitOf(board)) = world.get(unit)
                && let Ok(mut map) = world.get_entity_mut(board)
                && !map.contains::<BoardRules>()
                && map.entry::<ReportedClasses>().or_default().get_mut().0.insert(name)
            {
                let fault = FileFault::UndefinedClass(name.to_string());
                FileError::report(&mut world.commands(), board, "", fault);
            }
        });
    }
}

/// The stand-in for an unknown class goes with its name.
fn forget_unknown_class(unit: On<Remove<ClassName>>, mut commands: Commands) {
    commands.entity(unit.entity).queue_silenced(|mut unit: EntityWorldMut| {
        if !unit.contains::<ClassName>()
            && unit.get().and_then(MovementClass::unknown_name).is_some()
        {
            unit.remove::<MovementClass>();
        }
    });
}

#[derive(SystemParam)]
struct Names<'w, 's> {
    tiles: Query<
        'w,
        's,
        (Entity, &'static TerrainName, &'static TilemapId, Option<&'static OwnCost>),
        Allow<Disabled>,
    >,
    units: Query<'w, 's, (Entity, &'static ClassName, &'static UnitOf), Allow<Disabled>>,
    terrains: Query<'w, 's, &'static Terrain, Allow<Disabled>>,
    classes: Query<'w, 's, &'static MovementClass, Allow<Disabled>>,
    layers: Query<'w, 's, &'static LayerOf, Allow<Disabled>>,
    boards: Query<'w, 's, Option<&'static mut Rulebook>, (With<BoardRules>, Allow<Disabled>)>,
    undefined: ResMut<'w, UndefinedClasses>,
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
        if self.terrains.get(tile) != Ok(&terrain) {
            self.commands.entity(tile).try_insert(terrain);
        }
    }

    fn read_unit(&mut self, unit: Entity) {
        let Ok((_, ClassName(name), &UnitOf(board))) = self.units.get(unit) else { return };
        let Ok(book) = self.boards.get_mut(board) else {
            self.undefined.0.push(unit);
            let unknown = MovementClass::unknown(name);
            // An earlier command can still bring the unit a class of its own.
            self.commands.entity(unit).queue_silenced(|mut unit: EntityWorldMut| {
                if unit.get::<MovementClass>().is_none_or(|class| class.unknown_name().is_some()) {
                    unit.insert(unknown);
                }
            });
            return;
        };
        let Some(mut book) = book else { return };
        let class =
            book.rules().and_then(|rules| rules.class(name)).cloned().unwrap_or_else(|| {
                book.report(board, FileFault::UnknownClass(name.to_string()), &mut self.commands);
                MovementClass::unknown(name)
            });
        if self.classes.get(unit) != Ok(&class) {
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
