//! An order's state, the plugins that can be left out, and the settings of each board.

use std::{
    io::Write,
    sync::{Arc, Mutex},
    time::Duration,
};

use bevy::{
    ecs::entity_disabling::Disabled,
    log::{tracing, tracing_subscriber},
};

use crate::game::{MoveOutcome::*, *};

fn game_with(movement: MovementPlugin, map: &str) -> Game {
    Game::with(TacticalMovementPlugins::default().set(movement), map)
}

fn state(game: &Game, unit: Entity) -> Option<OrderState> {
    game.get::<Order>(unit).map(Order::state)
}

/// A walker behind a slow friend in a passage.
fn queue() -> (Game, [Entity; 2]) {
    let mut game = Game::new("Sa.G.b");
    let [unit, slow] = ['S', 'a'].map(|mark| game.unit(mark));
    game.insert(unit, MovementPoints::new(2));
    game.insert(slow, Speed(0.5));
    game.send(slow, 'b');
    game.send(unit, 'G');
    (game, [unit, slow])
}

#[test]
fn an_order_says_what_it_is_doing() {
    use OrderState::*;
    let (mut game, [unit, slow]) = queue();
    let mut states = vec![state(&game, unit)];
    while states.last() != Some(&None) {
        if states.last() == Some(&Some(AwaitingTurn)) {
            game.trigger(Refill { entity: unit });
        } else {
            game.update();
        }
        states.push(state(&game, unit));
        assert_eq!(
            states.last() == Some(&Some(AwaitingTurn)),
            game.get::<crate::game::AwaitingTurn>(unit).is_some()
        );
    }
    states.dedup();
    let states: Vec<_> = states.into_iter().flatten().collect();
    assert_eq!(states[..3], [Planning, Waiting(slow), Moving]);
    assert!(states.windows(2).any(|pair| pair == [AwaitingTurn, Moving]), "{states:?}");
}

#[test]
fn an_order_whose_route_has_closed_is_planning_again() {
    let mut game = Game::new("S.x.G / .....");
    let unit = game.unit('S');
    game.send(unit, 'G');
    game.update();
    game.paint(game.mark('x'), Terrain::IMPASSABLE);
    let mut states = Vec::from_iter((0..2 * STEP).map(|_| (game.update(), state(&game, unit)).1));
    states.dedup();
    assert_eq!(states, [OrderState::Moving, OrderState::Planning, OrderState::Moving].map(Some));
}

#[derive(Clone, Default)]
struct Lines(Arc<Mutex<Vec<u8>>>);

impl Write for Lines {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
fn the_debug_log_says_why_an_order_waits_reroutes_and_ends() {
    let lines = Lines::default();
    let writer = lines.clone();
    let log = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG);
    let (mut game, [unit, slow]) = queue();
    // With only one subscriber, whichever test first meets a log line decides whether it is on for all.
    let _second = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());
    tracing::subscriber::with_default(log.with_writer(move || writer.clone()).finish(), || {
        game.ticks(STEP);
        game.paint(game.mark('G'), Terrain::IMPASSABLE);
        game.settle();
    });
    let text = String::from_utf8(lines.0.lock().unwrap().clone()).unwrap();
    for line in [
        format!("{unit} waits for {slow}"),
        format!("{unit} reroutes, because Terrain"),
        format!("the order of {unit} ends: blocked by terrain"),
    ] {
        assert!(text.contains(&line), "{line}\n{text}");
    }
}

#[test]
fn an_observer_of_any_component_finds_the_unit_as_it_now_is() {
    #[derive(Component)]
    struct Knight;
    #[derive(Resource, Default)]
    struct Ranges(Vec<usize>);
    fn note<E: EventPattern<Event: EntityEvent>>(
        on: On<E>,
        mut paths: Pathfinder,
        mut ranges: ResMut<Ranges>,
    ) {
        ranges.0.push(paths.range(on.event_target()).unwrap().iter().len());
    }
    let mut game = Game::new("S.....");
    game.init_resource::<Ranges>()
        .add_observer(note::<Add<Knight>>)
        .add_observer(note::<Insert<(MovementPoints, OnTile)>>);
    let unit = game.spawn((Knight, UnitOf(game.board), OnTile::new(0, 0), MovementPoints::new(1)));
    game.insert(unit, MovementPoints::new(2));
    game.insert(unit, OnTile::new(2, 0));
    assert_eq!(game.world().resource::<Ranges>().0, [2, 2, 3, 5]);
}

#[test]
fn without_avoidance_walkers_go_round_each_other_or_end_as_blocked() {
    let plugin = || MovementPlugin::default().without_avoidance();
    for (map, arrive) in [("a....b / ......", true), ("a....b", false)] {
        let mut game = game_with(plugin(), map);
        let [a, b] = ['a', 'b'].map(|mark| game.unit(mark));
        game.send(a, 'b');
        game.send(b, 'a');
        game.settle();
        let blocked = [b, a].map(|by| vec![Blocked(Blocker::Unit(by))]);
        assert_eq!(
            [a, b].map(|it| game.outcomes(it)),
            if arrive { [a, b].map(|_| vec![Arrived]) } else { blocked }
        );
    }
    let mut game = game_with(plugin(), "S.m.G / .....");
    let [unit, idle] = ['S', 'm'].map(|mark| game.unit(mark));
    game.insert(idle, MakesWay);
    assert_eq!(game.carry_out(MoveTo::new(unit, game.mark('G'))), Arrived);
    assert_eq!((game.entered(unit).len(), game.events(idle)), (6, vec![]));
}

#[test]
fn without_avoidance_a_file_of_walkers_follows_its_leader() {
    let mut game = game_with(MovementPlugin::default().without_avoidance(), "abc...xyz");
    let units = [('a', 'x'), ('b', 'y'), ('c', 'z')].map(|(from, to)| {
        let unit = game.unit(from);
        game.send(unit, to);
        unit
    });
    game.settle();
    assert_eq!(units.map(|unit| game.outcomes(unit)), [[Arrived]; 3]);
}

#[test]
fn without_groups_each_unit_has_its_plain_order() {
    let mut game = game_with(MovementPlugin::default().without_groups(), "a.G...b");
    let [a, b] = ['a', 'b'].map(|mark| game.unit(mark));
    game.trigger(MoveGroup::new([a, b], game.mark('G')));
    game.settle();
    assert_eq!([a, b].map(|unit| game.outcomes(unit)), [[Arrived], [Blocked(Blocker::Unit(a))]]);
}

#[test]
fn a_board_plans_as_many_orders_in_a_tick_as_its_budget_allows() {
    for (budget, planned) in [(0, 1), (4, 4), (450, 10)] {
        let mut game = Game::open(10, 2);
        game.configure(PlanningBudget(budget));
        let units = Vec::from_iter((0..10).map(|x| game.unit_at(TilePos::new(x, 0))));
        (0..)
            .zip(&units)
            .for_each(|(x, &unit)| game.trigger(MoveTo::new(unit, TilePos::new(x, 1))));
        game.update();
        assert_eq!(
            units.iter().take_while(|&&it| state(&game, it) == Some(OrderState::Moving)).count(),
            planned
        );
    }
}

#[test]
fn a_board_says_how_long_its_walkers_wait() {
    for seconds in [1, 8] {
        let mut game = Game::new("Sa.G");
        game.configure(Avoidance { patience: Duration::from_secs(seconds), ..default() });
        let [unit, stuck] = ['S', 'a'].map(|mark| game.unit(mark));
        game.insert(stuck, ManualPace);
        game.trigger(MoveTo::new(stuck, game.at(2, 0)));
        game.send(unit, 'G');
        let ticks =
            (0..1000).take_while(|_| (game.update(), game.outcomes(unit)).1.is_empty()).count();
        assert_eq!(ticks as u64 / 64, seconds);
    }
}

/// The events of two armies with points that cross a board, while another board is quiet or is not.
fn crossing(elsewhere: u32) -> Vec<(usize, Logged, Duration)> {
    let mut game = Game::new(&["........", "...##...", "........", "..3....."].join(" / "));
    let other = game.spawn((TilemapSize::new(60, 60), EmptyCells::default()));
    let rules = (Hidden::default(), ZoneOfControl::default(), Side(7));
    for at in (0..elsewhere).map(|index| TilePos::new(index % 60, index / 60)) {
        let unit = game.spawn((UnitOf(other), OnTile(at), rules));
        game.trigger(MoveTo::new(unit, TilePos::new(at.x, at.y + 30)));
    }
    let ends = (0..4)
        .flat_map(|y| [[0, 7], [7, 0], [1, 6], [6, 1]].map(|it| it.map(|x| TilePos::new(x, y))));
    let units = Vec::from_iter(ends.map(|[from, to]| {
        let unit = game.spawn((UnitOf(game.board), OnTile(from), Side(0), MovementPoints::new(30)));
        game.trigger(MoveTo::new(unit, to));
        unit
    }));
    for tick in 0..16 * STEP {
        game.update();
        if elsewhere > 0 && tick % 32 == 0 {
            game.spawn((TilePos::new(tick / 32, 59), TilemapId(other), Terrain::new(2)));
        }
    }
    let log = game.world().resource::<Log>().0.iter();
    log.filter_map(|&(unit, event, time)| {
        Some((units.iter().position(|&it| it == unit)?, event, time))
    })
    .collect()
}

#[test]
fn what_happens_on_one_board_does_not_depend_on_another() {
    let alone = crossing(0);
    assert!(alone.len() > 200, "{}", alone.len());
    assert_eq!(crossing(1200), alone);
}

#[test]
fn a_swap_that_waits_for_its_partner_holds_up_no_other_order() {
    let mut game = Game::new("ab / SG");
    game.configure(PlanningBudget(1));
    let [entity, with, unit] = ['a', 'b', 'S'].map(|mark| game.unit(mark));
    game.insert(with, Paused);
    game.trigger(SwapPlaces { entity, with });
    game.send(unit, 'G');
    game.ticks(2 * STEP);
    assert_eq!(game.outcomes(unit), [Arrived]);
}

#[test]
fn a_member_that_is_off_the_map_fails_alone() {
    let mut game = Game::new("a..G");
    let [lost, unit] = [TilePos::new(9, 9), game.mark('a')].map(|tile| game.unit_at(tile));
    game.trigger(MoveGroup::new([lost, unit], game.mark('G')));
    game.settle();
    assert_eq!(game.outcomes(lost), [NoRoute(RouteError::StartOffMap(TilePos::new(9, 9)))]);
    assert_eq!(game.outcomes(unit), [Arrived]);
}

#[test]
fn the_time_that_a_board_was_disabled_for_is_no_time_spent_waiting() {
    let mut game = Game::new("Sa.G");
    let [unit, ahead] = ['S', 'a'].map(|mark| game.unit(mark));
    game.insert(ahead, ManualPace);
    game.trigger(MoveTo::new(ahead, game.at(2, 0)));
    game.send(unit, 'G');
    game.ticks(STEP);
    game.configure(Disabled);
    game.ticks(40 * STEP);
    let board = game.board;
    game.remove::<Disabled>(board);
    game.ticks(4 * STEP);
    assert_eq!(state(&game, unit), Some(OrderState::Waiting(ahead)));
}

#[test]
fn an_observer_of_a_boards_rule_finds_it_in_force() {
    let mut game = Game::new("S9G");
    let (unit, goal) = (game.unit('S'), game.mark('G'));
    game.insert(unit, Side(0));
    game.add_observer(move |_: On<Add<Fog>>, mut paths: Pathfinder, mut commands: Commands| {
        commands.entity(unit).insert(paths.route(unit, goal).unwrap());
    });
    game.configure(Fog::default());
    assert_eq!(game.get::<Route>(unit).unwrap().cost(), Cost::new(2));
}
