//! Plays a script to its end under the referee.

use std::time::Duration;

use bevy::{
    app::PluginGroupBuilder,
    ecs::{entity_disabling::Disabled, system::RunSystemOnce},
};

use super::{
    action::{self, Action, Number, save_format},
    model::{Map, knows_every_step},
    referee::Referee,
    script::{BUSY, Cue, Script, Source},
};
use crate::{brute_force::Other, game::*, mixed_rules::Glue, oracle::parts};

const TICK: Duration = Duration::from_micros(62_500);

/// What differs between two runs of a script, and must not show.
#[derive(Clone, Copy, PartialEq)]
pub enum Run {
    Plain,
    /// It has other entity ids and makes queries, and goes on in a new app from a save on these ticks.
    Interrupted([u32; 2]),
    /// The same, as if a later version loaded those saves. Its units plan again, so this does show.
    Upgraded([u32; 2]),
}

/// The cues that are still to come.
#[derive(Resource, Default)]
struct Cues(Vec<Cue>);

fn act(world: &mut World, action: &Action) {
    // An observer can act in the middle of another action.
    let mut referee = world.resource_mut::<Referee>();
    let outer = referee.acting.replace(action.clone());
    referee.note_action(action);
    referee.count("actions");
    action.apply(world);
    world.resource_mut::<Referee>().acting = outer;
}

fn take_cues(world: &mut World, source: Source) {
    let tick = world.resource::<Referee>().tick;
    let cues = &mut world.resource_mut::<Cues>().0;
    let due: Vec<_> = cues.extract_if(.., |cue| cue.0 <= tick && cue.1 == source).collect();
    due.iter().for_each(|cue| act(world, &cue.2));
}

fn meddle_on<E: Event>(game: &mut Game, source: Source) {
    game.add_observer(move |_: On<E>, mut commands: Commands| {
        commands.queue(move |world: &mut World| take_cues(world, source));
    });
}

fn finish_steps(
    units: Query<(&Number, Entity), (With<ManualPace>, With<Step>)>,
    referee: Res<Referee>,
    mut commands: Commands,
) {
    for (_, entity) in
        units.iter().filter(|it| (referee.tick + u32::from(it.0.0)).is_multiple_of(5))
    {
        commands.trigger(FinishStep { entity });
    }
}

fn new_game(size: TilemapSize) -> Game {
    let server =
        PluginGroupBuilder::start::<TacticalMovementPlugins>().add(MovementPlugin::default());
    let mut game = Game::empty(server, size);
    let meddle = |world: &mut World| take_cues(world, Source::System);
    game.add_plugins((Referee::plugin, SearchDiagnosticsPlugin, StepRulePlugin::<Glue>::default()))
        .insert_resource(Time::<Fixed>::from_duration(TICK))
        .init_resource::<Cues>()
        .add_systems(FixedUpdate, (meddle, finish_steps).chain().before(MovementSystems::Sync));
    meddle_on::<MoveStarted>(&mut game, Source::MoveStarted);
    meddle_on::<StepStarted>(&mut game, Source::StepStarted);
    meddle_on::<TileEntered>(&mut game, Source::TileEntered);
    meddle_on::<StepTurnedBack>(&mut game, Source::StepTurnedBack);
    meddle_on::<MoveEnded>(&mut game, Source::MoveEnded);
    game
}

fn reload(mut old: Game, run: Run) -> Game {
    let mut text = save_format().save(old.world_mut(), &[]).expect("the save was refused");
    if let Run::Upgraded(_) = run {
        let tag = text.rfind("version: ").unwrap() + "version: ".len();
        text.insert(tag, '9');
    }
    let mut game = new_game(old.size);
    let mut referee = old.world_mut().remove_resource::<Referee>().unwrap();
    referee.is_loading = true;
    referee.forget_entities();
    referee.count("saves loaded");
    game.insert_resource(referee)
        .insert_resource(old.world_mut().remove_resource::<Cues>().unwrap());
    save_format().load(game.world_mut(), &[], &text).expect("the load was refused");
    game.world_mut().resource_mut::<Referee>().is_loading = false;
    game.board = action::board(game.world_mut());
    game
}

/// Lets every unit go on, and starts a new turn whenever all are waiting for one.
fn wind_down(world: &mut World) {
    let units = action::units(world);
    if world.resource::<Referee>().tick == BUSY {
        world.resource_mut::<Cues>().0.clear();
        act(world, &Action::DisableBoard(false));
        for &(number, _) in &units {
            act(world, &Action::Pause(number, false));
            act(world, &Action::Disable(number, false));
        }
    }
    let is_moving =
        |unit| world.get::<Order>(unit).is_some() && world.get::<AwaitingTurn>(unit).is_none();
    if !units.iter().any(|&(_, unit)| is_moving(unit)) {
        units.iter().for_each(|&(number, _)| act(world, &Action::Refill(number)));
    }
}

fn set_up(script: &Script, run: Run) -> Game {
    let mut game = new_game(script.size);
    game.configure(script.kind);
    let (board, mut tiles) = (game.board, every_tile(script.size).collect::<Vec<_>>());
    if run != Run::Plain {
        tiles.reverse();
        let spare: Vec<_> = (0..150).map(|_| game.spawn(())).collect();
        spare.into_iter().step_by(2).for_each(|entity| game.despawn(entity));
    }
    tiles.into_iter().for_each(|tile| _ = game.spawn_tile(tile, Terrain::new(1)));
    game.spawn(LayerOf(board));
    game.insert_resource(Cues(script.cues.clone()));
    game
}

/// The rest of a frame has nothing to do here, and would take most of the time.
pub fn run_tick(game: &mut Game) {
    game.world_mut().resource_mut::<Time>().advance_by(TICK);
    game.world_mut().run_schedule(FixedUpdate);
}

/// A game after so many ticks, with no more cues and no referee.
pub fn begin(script: &Script, ticks: u32) -> Game {
    let mut game = set_up(script, Run::Plain);
    for tick in 0..ticks {
        game.world_mut().resource_mut::<Referee>().tick = tick;
        run_tick(&mut game);
    }
    game.world_mut().resource_mut::<Cues>().0.clear();
    game.world_mut().resource_mut::<Referee>().is_dismissed = true;
    game
}

pub fn play(script: &Script, run: Run) -> Referee {
    const LONGEST: u32 = BUSY + 16 * 300;
    let mut game = set_up(script, run);

    let is_busy = |game: &mut Game| {
        let mut busy = game
            .world_mut()
            .query_filtered::<(), (Or<(With<Order>, With<Step>)>, Allow<Disabled>)>();
        busy.iter(game.world()).next().is_some()
    };
    for tick in 0.. {
        game.world_mut().resource_mut::<Referee>().tick = tick;
        if tick >= BUSY {
            wind_down(game.world_mut());
        }
        run_tick(&mut game);
        if let Run::Interrupted(saves) | Run::Upgraded(saves) = run {
            if tick % 7 == 0 {
                let units = action::units(game.world_mut());
                game.ask(|paths| {
                    units.iter().for_each(|it| _ = paths.preview(it.1, TilePos::new(1, 1)))
                });
            }
            if saves.contains(&tick) {
                game = reload(game, run);
            }
        }
        let is_over = tick > BUSY && !is_busy(&mut game);
        let mut referee = game.world_mut().resource_mut::<Referee>();
        if tick > LONGEST || is_over && referee.open_orders != 0 {
            let open = referee.open_orders;
            referee.fail("an order never ended", open);
        }
        if is_over || referee.fault.is_some() {
            break;
        }
    }
    // The walk that it takes is in no other run's log.
    let log = std::mem::take(&mut game.world_mut().resource_mut::<Referee>().log);
    if game.world().resource::<Referee>().fault.is_none() && run == Run::Plain {
        check_the_aftermath(&mut game);
    }
    let mut referee = game.world_mut().remove_resource::<Referee>().unwrap();
    referee.log = log;
    referee
}

/// After all that, an idle frame searches nothing, and a unit's range, routes and walk are exact.
fn check_the_aftermath(game: &mut Game) {
    game.ticks(3);
    assert_eq!(game.tiles_searched(), 0, "an idle frame searched");
    // The model has none of these.
    let world = game.world_mut();
    for entity in world
        .query_filtered::<Entity, Or<(With<Number>, With<TilePos>, With<Board>)>>()
        .iter(world)
        .collect::<Vec<_>>()
    {
        world
            .entity_mut(entity)
            .remove::<(Fog, Penalty, MakesWay, Hidden, OneTurnOrders, Provisional)>();
    }
    let Some(&(number, unit)) = action::units(world).first() else { return };
    act(world, &Action::Points(number, MovementPoints::new(4)));
    let mut model = world.run_system_once(move |map: Map| map.model(unit)).unwrap();
    let me = world.entity(unit);
    let (side, layer) = (me.get::<Side>().copied(), me.get::<UnitLayer>().copied());
    (model.full, model.passes_allies) = (parts(Cost::new(4)), me.contains::<PassesAllies>());
    model.skirmisher = me.contains::<Skirmisher>();
    let own_tiles = model.under(me.get::<OnTile>().unwrap().0);
    for (_, other) in action::units(world).into_iter().skip(1) {
        let it = world.entity(other);
        let (tile, sides) = (it.get::<OnTile>().unwrap().0, side.zip(it.get::<Side>().copied()));
        let is_ally = sides.map(|(a, b)| world.resource::<Alliances>().are_allied(a, b));
        let zone = it.get::<ZoneOfControl>().copied().filter(|_| is_ally == Some(false));
        if it.contains::<Footprint>() || own_tiles.contains(&tile) {
            world.despawn(other);
        } else if it.get::<UnitLayer>().copied() == layer {
            model.others.push(Other { tile, is_ally: is_ally == Some(true), zone });
        }
    }
    if knows_every_step(&model) {
        let mut referee = world.resource_mut::<Referee>();
        referee.count("boards checked by brute force");
        referee.is_dismissed = true;
        world.resource_mut::<Log>().0.clear();
        let goals: Vec<_> = every_tile(game.size).collect();
        model.check(game, unit, &goals);
    }
}
