//! A rule of the game's own: a river's current, which helps one way and forbids the other.

mod common;

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

/// On a tile: water that flows east.
#[derive(Component, Clone)]
#[component(immutable)]
struct River;

/// On a unit: it can swim against the current.
#[derive(Component, Clone)]
#[component(immutable)]
struct StrongSwimmer;

/// On the board: the rule itself.
#[derive(Component, Clone)]
#[component(immutable)]
struct Current {
    downstream: Cost,
}

impl StepRule for Current {
    type Tile = River;
    type Unit = StrongSwimmer;

    fn toll(&self, step: ProposedStep<Self>) -> Option<Toll> {
        let swims = step.from_tile.is_some() && step.to_tile.is_some();
        match step.to.tile.x.cmp(&step.from.tile.x) {
            std::cmp::Ordering::Greater if swims => {
                Some(Toll { cost: self.downstream, ..step.usual })
            }
            std::cmp::Ordering::Less if swims && step.unit.is_none() => None,
            _ => Some(step.usual),
        }
    }

    fn least_price(&self) -> Option<Cost> {
        Some(self.downstream)
    }
}

fn main() {
    common::app("The river carries a unit east for 1/4 a tile. Only the red soldier can swim west. Space: next turn")
        .add_plugins(StepRulePlugin::<Current>::default())
        .add_systems(Startup, setup)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let plan: TextMap = "...................\n".repeat(9).parse()?;
    let (map, tiles) = common::spawn_map(
        &mut commands,
        &assets,
        &plan,
        TilemapType::Square,
        Vec2::splat(common::CELL),
    );
    commands.entity(map).insert(Current { downstream: Cost::try_from(0.25)? });
    for tile in
        (0..19).flat_map(|x| [3, 4].map(|y| TilePos::new(x, y))).filter_map(|tile| tiles.get(&tile))
    {
        commands.entity(tile).insert((River, TileColor(Color::srgb(0.25, 0.62, 0.68))));
    }
    let soldier = |side, x, y| {
        (
            common::soldier(&assets, Side(side)),
            UnitOf(map),
            OnTile::new(x, y),
            MovementPoints::new(4),
        )
    };
    commands.spawn((soldier(0, 4, 5), Selected));
    commands.spawn((soldier(1, 14, 1), StrongSwimmer));
    Ok(())
}
