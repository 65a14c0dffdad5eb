//! An AI that looks two moves ahead on a background task, in snapshots of the game.

mod common;

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_ecs_tilemap::prelude::*;
use bevy_tactical_movement::prelude::*;

const MAP: &str = "\
...................
..###.....2....##..
..#....#..22....#..
..#....#...2.......
.......####....#...
...22.....#....#...
..#22.....#..###...
..###..............
...................";

#[derive(Resource, Clone, Copy)]
struct Duel {
    thief: Entity,
    guard: Entity,
}

/// On the guard, while it makes up its mind. The game goes on meanwhile.
#[derive(Component)]
struct Thinking(Task<Option<Place>>);

fn main() {
    common::app("Click a tile to run. The red guard then weighs each of its moves against each of your replies.")
        .add_systems(Startup, setup)
        .add_systems(Update, act)
        .add_observer(take_turns)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let size = Vec2::splat(common::CELL);
    let (map, _) =
        common::spawn_map(&mut commands, &assets, &MAP.parse()?, TilemapType::Square, size);
    let soldier = |side, x| {
        let rules = (MovementPoints::new(4), OneTurnOrders, ZoneOfControl::default());
        (common::soldier(&assets, Side(side)), UnitOf(map), OnTile::new(x, 4), rules)
    };
    let thief = commands.spawn((soldier(0, 4), Selected)).id();
    let guard = commands.spawn(soldier(1, 13)).remove::<Selectable>().id();
    commands.insert_resource(Duel { thief, guard });
    Ok(())
}

fn take_turns(ended: On<MoveEnded>, duel: Res<Duel>, paths: Pathfinder, mut commands: Commands) {
    let duel = *duel;
    if ended.entity == duel.guard {
        commands.trigger(Refill { entity: duel.guard });
        commands.trigger(Refill { entity: duel.thief });
    } else if ended.outcome == MoveOutcome::Arrived {
        let snapshot = paths.snapshot();
        let task = AsyncComputeTaskPool::get().spawn(async move { best_move(&snapshot, duel) });
        commands.entity(duel.guard).insert(Thinking(task));
        commands.entity(duel.thief).insert(MovementPoints::new(4).exhausted());
    }
}

fn act(guard: Single<(Entity, &mut Thinking)>, mut commands: Commands) {
    let (guard, mut thinking) = guard.into_inner();
    if let Some(choice) = check_ready(&mut thinking.0) {
        commands.entity(guard).remove::<Thinking>();
        choice.into_iter().for_each(|place| commands.trigger(MoveTo::new(guard, place)));
    }
}

/// Minimax: the move after which the thief's best reply leaves it the shortest lead.
fn best_move(now: &Snapshot, Duel { thief, guard }: Duel) -> Option<Place> {
    let lead = |game: &Snapshot| {
        let (search, target) = (Search::unit(guard).with_points(None), game.place(thief)?);
        Some(game.route(search.ignoring_units(), target).ok()?.cost())
    };
    let best_reply = |game: &Snapshot| moves(game, thief).filter_map(|(_, then)| lead(&then)).max();
    Some(moves(now, guard).min_by_key(|(_, then)| best_reply(then))?.0)
}

/// Each tile that a unit can go to in a turn, with the game as it would then be.
fn moves(game: &Snapshot, unit: Entity) -> impl Iterator<Item = (Place, Snapshot)> {
    let range = game.range(Search::unit(unit).refilled());
    let places: Vec<_> = range.iter().flat_map(MoveRange::iter).map(|(place, _)| place).collect();
    places.into_iter().filter_map(move |place| {
        let mut then = game.clone();
        then.move_unit(unit, place).ok()?;
        Some((place, then))
    })
}
