//! Terrain kinds and movement classes by name, from a RON asset.

mod names;
mod syntax;

use std::sync::Arc;

use bevy::{
    asset::{AssetLoader, AssetTrackingSystems, LoadContext, io::Reader},
    ecs::entity_disabling::Disabled,
    platform::collections::HashMap,
    prelude::*,
};

use super::{
    FileFault,
    loading::{Awaiting, Files, Progress, name_of, read_file, stop_waiting},
};
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::Board,
    model::{MovementClass, Terrain, fold},
};
use names::Rulebook;

pub(crate) use names::OwnCost;
pub use names::{ClassName, TerrainName};

pub(super) struct RuleFilePlugin;

impl Plugin for RuleFilePlugin {
    fn build(&self, app: &mut App) {
        register_asset(app);
        app.add_plugins(names::plugin)
            .add_observer(stop_waiting::<BoardRules>)
            .add_systems(PreUpdate, adopt_rules.after(AssetTrackingSystems));
    }

    fn finish(&self, app: &mut App) {
        register_asset(app);
    }
}

/// `AssetPlugin` can come before this plugin, after it, or not at all.
fn register_asset(app: &mut App) {
    let world = app.world();
    if world.contains_resource::<AssetServer>()
        && !world.contains_resource::<Assets<MovementRules>>()
    {
        app.init_asset::<MovementRules>().register_asset_loader(RulesLoader);
    }
}

/// On a board: the rules by which its tiles' [`TerrainName`]s and its units' [`ClassName`]s are read.
///
/// The board is [`Loading`] until they arrive. When the file changes, so do the tiles and the units,
/// even in mid-walk. A change that breaks the file is a [`FileError`], and the last good rules stay.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[component(immutable)]
#[reflect(Component, Default)]
#[require(Board, Awaiting<BoardRules>)]
#[type_path = "bevy_tactical_movement"]
pub struct BoardRules(pub Handle<MovementRules>);

/// The terrain kinds and movement classes of a rule file. Cloning it is cheap.
///
/// Load it as an asset, or parse it from text. Names match in any letter case.
///
/// ```
/// # use bevy_tactical_movement::prelude::*;
/// let rules: MovementRules = r#"(
///     version: 1,
///     terrain: { "Forest": 2, "Sea": "impassable" },
///     classes: { "Rider": (costs: { "Forest": 3 }) },
/// )"#
/// .parse()?;
/// let (forest, rider) = (rules.terrain("forest").unwrap(), rules.class("rider").unwrap());
/// assert_eq!(rider.cost(forest), Some(Cost::new(3)));
/// # Ok::<(), FileFault>(())
/// ```
#[derive(Asset, TypePath, Clone, Debug, PartialEq, Eq)]
pub struct MovementRules(Arc<Definitions>);

/// Keyed by folded name.
#[derive(Debug, PartialEq, Eq)]
struct Definitions {
    terrain: HashMap<String, Terrain>,
    classes: HashMap<String, MovementClass>,
}

impl MovementRules {
    /// The format of the rule files that this version reads.
    pub const VERSION: u32 = 1;

    /// The terrain of this name. Its [`Terrain::kind`] is spelled as in the file's `terrain` list.
    pub fn terrain(&self, name: &str) -> Option<Terrain> {
        self.0.terrain.get(&fold(name)).copied()
    }

    /// The class of this name.
    pub fn class(&self, name: &str) -> Option<&MovementClass> {
        self.0.classes.get(&fold(name))
    }
}

#[derive(TypePath)]
struct RulesLoader;

impl AssetLoader for RulesLoader {
    type Asset = MovementRules;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> Result<MovementRules> {
        let bytes = read_file(reader).await?;
        let text = str::from_utf8(&bytes)
            .map_err(|error| FileFault::Unreadable(format!("save it as UTF-8 ({error})")))?;
        Ok(text.parse()?)
    }

    fn extensions(&self) -> &[&str] {
        &["rules.ron"]
    }
}

fn adopt_rules(
    boards: Query<
        (Entity, &BoardRules, Option<&Rulebook>, Has<Awaiting<BoardRules>>),
        Allow<Disabled>,
    >,
    files: Files<BoardRules, MovementRules>,
    mut commands: Commands,
) {
    for (board, BoardRules(file), book, waits) in &boards {
        let is_in_force = |rules: &MovementRules| {
            book.and_then(Rulebook::rules).is_some_and(|current| Arc::ptr_eq(&current.0, &rules.0))
        };
        let rules = match files.check(board, file, &mut commands) {
            Progress::Ready(rules) if waits || !is_in_force(rules) => Some(rules.clone()),
            Progress::Failed if book.is_none() => None,
            _ => continue,
        };
        let book = Rulebook::new(name_of(file), rules);
        commands.entity(board).try_insert(book).try_remove::<Awaiting<BoardRules>>();
    }
}
