//! The hook for a rule that the crate does not have.

use std::{any::Any, sync::Arc};

use bevy::{ecs::component::Immutable, prelude::*};

#[cfg(doc)]
use crate::prelude::*;
use crate::{
    model::{Cost, Place},
    nav::{
        grid::Floor,
        search::{Cell, Toll},
        storage::PagedMap,
    },
};

/// A game's own rule, which prices or forbids steps. Add a [`StepRulePlugin`] for its type, and put
/// it on each board where it holds.
///
/// The rule sees itself, one component of the tiles and one of the unit. All three are immutable, so
/// inserting one is the signal that the rule has changed, and no answer goes stale. It must give the
/// same answer for the same step each time. It is not asked about a tile in fog.
///
/// For a unit with a [`Footprint`](crate::unit::Footprint), it is asked about each tile of the unit. Any
/// of those can forbid the step or end the turn, and their prices are joined as those of terrain are.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_tactical_movement::prelude::*;
/// #[derive(Component, Clone)]
/// #[component(immutable)]
/// struct River;
/// #[derive(Component, Clone)]
/// #[component(immutable)]
/// struct Amphibious;
///
/// /// Wading in ends the turn.
/// #[derive(Component, Clone)]
/// #[component(immutable)]
/// struct Fording;
///
/// impl StepRule for Fording {
///     type Tile = River;
///     type Unit = Amphibious;
///
///     fn toll(&self, step: ProposedStep<Self>) -> Option<Toll> {
///         let wades = step.to_tile.is_some() && step.from_tile.is_none() && step.unit.is_none();
///         Some(Toll { ends_turn: step.usual.ends_turn || wades, ..step.usual })
///     }
/// }
///
/// App::new().add_plugins((TacticalMovementPlugins::default(), StepRulePlugin::<Fording>::default()));
/// ```
pub trait StepRule: Component<Mutability = Immutable> + Clone {
    /// What it reads of tiles. Of stacked tiles, the topmost that has one counts.
    type Tile: Component<Mutability = Immutable> + Clone;
    /// What it reads of the unit.
    type Unit: Component<Mutability = Immutable> + Clone;

    /// What a step takes, or `None` to forbid it. It is asked only about steps that the crate's own
    /// rules allow.
    fn toll(&self, step: ProposedStep<Self>) -> Option<Toll>;

    /// The least that the rule lowers a price to. By default it lowers none.
    ///
    /// The search steers by this, so a price below both it and the usual one is raised.
    fn least_price(&self) -> Option<Cost> {
        None
    }
}

/// What a [`StepRule`] is asked about.
#[non_exhaustive]
pub struct ProposedStep<'a, R: StepRule> {
    /// The tile left.
    pub from: Place,
    /// The tile entered.
    pub to: Place,
    /// The rule's component on the tile left.
    pub from_tile: Option<&'a R::Tile>,
    /// The rule's component on the tile entered.
    pub to_tile: Option<&'a R::Tile>,
    /// The rule's component on the unit.
    pub unit: Option<&'a R::Unit>,
    /// What the step takes without this rule.
    pub usual: Toll,
}

/// Copies of a rule's components, so that a query need not know their types.
#[derive(Clone)]
pub struct RuleData<R: StepRule> {
    pub boards: PagedMap<Entity, R>,
    pub tiles: PagedMap<Entity, R::Tile>,
    pub units: PagedMap<Entity, R::Unit>,
}

type Ends<'a> = [(&'a Floor<'a>, Cell); 2];

trait AnyRule: Any + Send + Sync {
    fn cloned(&self) -> Arc<dyn AnyRule>;
    fn holds_on(&self, board: Entity) -> bool;
    fn least_price(&self, board: Entity) -> Cost;
    fn toll(&self, unit: Option<Entity>, ends: Ends, usual: Toll) -> Option<Toll>;
}

impl<R: StepRule> AnyRule for RuleData<R> {
    fn cloned(&self) -> Arc<dyn AnyRule> {
        Arc::new(self.clone())
    }

    fn holds_on(&self, board: Entity) -> bool {
        self.boards.get(board).is_some()
    }

    fn least_price(&self, board: Entity) -> Cost {
        self.boards.get(board).and_then(R::least_price).unwrap_or(Cost::UNLIMITED)
    }

    fn toll(&self, unit: Option<Entity>, ends: Ends, usual: Toll) -> Option<Toll> {
        let [from, to] = ends.map(|(floor, cell)| floor.place(cell));
        let Some(rule) = self.boards.get(to.board) else {
            return Some(usual);
        };
        let [from_tile, to_tile] = ends.map(|(floor, cell)| {
            floor
                .grid
                .tiles(cell)
                .find_map(|tile| self.tiles.get(tile))
                .filter(|_| !floor.is_fogged(cell))
        });
        let unit = unit.and_then(|unit| self.units.get(unit));
        let toll = rule.toll(ProposedStep { from, to, from_tile, to_tile, unit, usual })?;
        let least = usual.cost.min(rule.least_price().unwrap_or(Cost::UNLIMITED));
        Some(Toll { cost: toll.cost.max(least), ..toll })
    }
}

/// In the order of their plugins.
#[derive(Clone, Default)]
pub struct StepRules(Vec<Arc<dyn AnyRule>>);

impl StepRules {
    pub fn add<R: StepRule>(&mut self) {
        self.0.push(Arc::new(RuleData::<R> {
            boards: default(),
            tiles: default(),
            units: default(),
        }));
    }

    pub fn data<R: StepRule>(&mut self) -> Option<&mut RuleData<R>> {
        let rule = self.0.iter_mut().find(|rule| (&***rule as &dyn Any).is::<RuleData<R>>())?;
        if Arc::get_mut(rule).is_none() {
            *rule = rule.cloned();
        }
        (Arc::get_mut(rule)? as &mut dyn Any).downcast_mut()
    }

    #[inline]
    pub fn hold_on(&self, board: Entity) -> bool {
        self.0.iter().any(|rule| rule.holds_on(board))
    }

    pub fn least_price(&self, board: Entity) -> Cost {
        self.0.iter().map(|rule| rule.least_price(board)).min().unwrap_or(Cost::UNLIMITED)
    }

    pub fn toll(&self, unit: Option<Entity>, ends: Ends, usual: Toll) -> Option<Toll> {
        self.0.iter().try_fold(usual, |toll, rule| rule.toll(unit, ends, toll))
    }
}
