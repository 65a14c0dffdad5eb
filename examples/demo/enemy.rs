//! The red side, which moves one unit at a time by the same queries that any game has.

use bevy::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{
    troops::{BLUE, RED},
    turns::Turn,
};

/// The units that have yet to move this turn.
#[derive(Resource, Default)]
struct ToMove(Vec<Entity>);

pub fn plugin(app: &mut App) {
    let is_busy = any_match_filter::<Or<(With<Loading>, (With<Order>, Without<AwaitingTurn>))>>;
    app.init_resource::<ToMove>()
        .add_systems(OnEnter(Turn::Enemy), muster)
        .add_systems(Update, move_next.run_if(in_state(Turn::Enemy).and_then(not(is_busy))));
}

/// The ambusher lies still until it is found.
fn muster(units: Query<(Entity, &Side)>, paths: Pathfinder, mut to_move: ResMut<ToMove>) {
    let is_active = |(unit, &side)| (side == RED && paths.is_seen_by(unit, BLUE)).then_some(unit);
    to_move.0 = units.iter().filter_map(is_active).collect();
}

fn move_next(
    units: Query<(&Side, &UnitOf, &OnTile, &Weapon)>,
    mut to_move: ResMut<ToMove>,
    mut paths: Pathfinder,
    mut turn: ResMut<NextState<Turn>>,
    mut commands: Commands,
) -> Result {
    let Some(unit) = to_move.0.pop() else {
        turn.set(Turn::Player);
        return Ok(());
    };
    let weapon = *units.get(unit)?.3;
    // Every tile from which it could hit a blue unit, however many turns away.
    let mut positions = Vec::new();
    for (_, board, tile, _) in units.iter().filter(|(side, ..)| **side == BLUE) {
        let anywhere = Search::unit(unit).with_points(None);
        positions.extend(paths.attack_positions(anywhere, weapon, Place::new(board.0, tile.0))?);
    }
    let route = paths.route_to_any(unit, positions.into_iter().map(|(place, _)| place));
    if let Some(this_turn) = route.ok().and_then(|route| route.stops().next()) {
        commands.trigger(MoveTo::new(unit, this_turn));
    }
    Ok(())
}
