//! Orders a unit, and runs the app until the move ends.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::Args;

/// What the unit's events said.
#[derive(Resource, Default)]
pub struct Walk {
    pub tiles: Vec<TilePos>,
    pub cost: Cost,
    pub refills: u32,
    pub points: Option<MovementPoints>,
    pub outcome: Option<MoveOutcome>,
}

pub fn walk(app: &mut App, board: Entity, [start, goal]: [TilePos; 2], args: &Args) -> Walk {
    app.init_resource::<Walk>()
        .add_observer(|entered: On<TileEntered>, mut walk: ResMut<Walk>| {
            walk.tiles.push(entered.at.tile);
            walk.cost = walk.cost + entered.cost;
        })
        .add_observer(
            |waiting: On<Add<AwaitingTurn>>, mut walk: ResMut<Walk>, mut commands: Commands| {
                walk.refills += 1;
                commands.trigger(Refill { entity: waiting.entity });
            },
        )
        .add_observer(
            |ended: On<MoveEnded>, points: Query<&MovementPoints>, mut walk: ResMut<Walk>| {
                walk.points = points.get(ended.entity).ok().copied();
                walk.outcome = Some(ended.outcome);
            },
        );
    let mut unit = app.world_mut().spawn((UnitOf(board), OnTile(start)));
    if let Some(points) = args.budget {
        unit.insert(points);
    }
    let order = MoveTo::new(unit.id(), goal).instant();
    app.world_mut().trigger(if args.nearest { order.or_nearest() } else { order });
    while app.world().resource::<Walk>().outcome.is_none() {
        app.update();
    }
    app.world_mut().remove_resource().unwrap_or_default()
}
