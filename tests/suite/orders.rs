//! Every order ends once, with an outcome that says why.

use crate::game::{Logged::*, MoveOutcome::*, *};

#[test]
fn a_walk_reports_each_stage() {
    let mut game = Game::new("S.G");
    let unit = game.unit('S');
    game.send(unit, 'G');
    game.update();
    assert_eq!(game.get::<Order>(unit).unwrap().goal(), game.mark('G').into());
    assert_eq!(game.get::<Route>(unit).unwrap().tiles().collect::<Vec<_>>(), [game.mark('G')]);
    game.settle();
    let (a, b) = (game.at(1, 0), game.at(2, 0));
    assert_eq!(
        game.events(unit),
        [Started, Logged::Step(a), Entered(a), Logged::Step(b), Entered(b), Ended(Arrived)]
    );
    assert!(game.get::<Route>(unit).is_none());
}

#[test]
fn an_order_to_the_units_own_tile_arrives_in_no_steps() {
    let mut game = Game::new("S.");
    let unit = game.unit('S');
    let order = MoveTo::new(unit, game.mark('S'));
    assert_eq!(
        [order.clone(), order.single_step()].map(|order| game.carry_out(order)),
        [Arrived; 2]
    );
    assert_eq!(game.events(unit), [Started, Ended(Arrived)].repeat(2));
}

#[test]
fn a_cancelled_unit_finishes_its_step() {
    let mut game = Game::new("Sx.G");
    let entity = game.unit('S');
    game.send(entity, 'G');
    game.ticks(STEP / 2);
    game.trigger(CancelMove { entity });
    game.ticks(2);
    assert_eq!(game.outcomes(entity), []);
    game.settle();
    game.trigger(CancelMove { entity });
    game.ticks(2);
    let x = game.mark('x');
    assert_eq!(game.events(entity), [Started, Logged::Step(x), Entered(x), Ended(Cancelled)]);
}

#[test]
fn a_replaced_order_ends_before_the_new_one_starts() {
    let mut game = Game::new("BSx.G");
    let unit = game.unit('S');
    game.send(unit, 'G');
    game.ticks(STEP / 2);
    game.send(unit, 'G');
    game.send(unit, 'B');
    game.ticks(3 * STEP - STEP / 2);
    assert_eq!(game.events(unit)[2..5], [Ended(Replaced), Ended(Replaced), Started]);
    assert_eq!(game.entered(unit), ['x', 'S', 'B'].map(|mark| game.mark(mark)));
    assert_eq!(game.outcomes(unit), [Replaced, Replaced, Arrived]);
}

#[test]
fn an_order_on_every_tick_does_not_freeze_the_unit() {
    let mut game = Game::new("S..G");
    let unit = game.unit('S');
    for _ in 0..3 * STEP {
        game.send(unit, 'G');
        game.update();
    }
    assert_eq!(game.tile_of(unit), game.mark('G'));
    assert_eq!(game.outcomes(unit).len() as u32, 3 * STEP);
}

#[test]
fn an_instant_move_enters_every_tile_and_can_be_stopped_on_one() {
    let mut game = Game::new("S9.x.G");
    let (unit, trap) = (game.unit('S'), game.mark('x'));
    game.add_observer(move |entered: On<TileEntered>, mut commands: Commands| {
        if entered.at.tile == trap {
            commands.trigger(CancelMove { entity: entered.entity });
        }
    });
    game.trigger(MoveTo::new(unit, game.mark('G')).instant());
    game.update();
    assert_eq!(
        (game.entered(unit).len(), game.tile_of(unit), game.outcomes(unit)),
        (3, trap, vec![Cancelled])
    );
    assert_eq!(game.position(unit), vec2(48.0, 0.0));
}

#[test]
fn a_single_step_never_reroutes() {
    let mut game = Game::new(".#. / aS9 / ..x");
    let (unit, other) = (game.unit('S'), game.unit('a'));
    let wall = game.at(1, 0);
    for (to, expected) in [
        (wall, Blocked(Blocker::Terrain(game.place(wall)))),
        (game.mark('a'), Blocked(Blocker::Unit(other))),
        (game.mark('x'), NoRoute(RouteError::NotANeighbor(game.place(game.mark('x'))))),
        (game.mark('9'), Arrived),
    ] {
        assert_eq!(game.carry_out(MoveTo::new(unit, to).single_step()), expected);
    }
    assert_eq!(game.entered(unit), [game.mark('9')]);
}

#[test]
fn of_two_single_steps_onto_one_tile_the_later_is_blocked() {
    let mut game = Game::new("aGb");
    let [a, b] = ['a', 'b'].map(|mark| game.unit(mark));
    [b, a]
        .into_iter()
        .for_each(|unit| game.trigger(MoveTo::new(unit, game.mark('G')).single_step()));
    game.settle();
    assert_eq!([b, a].map(|unit| game.outcomes(unit)), [[Arrived], [Blocked(Blocker::Unit(b))]]);
}

#[test]
fn whatever_the_game_does_to_a_walker_ends_its_order_and_frees_its_tiles() {
    let meddling: [(fn(&mut Game, Entity), _); 6] = [
        (|game, unit| game.despawn(unit), Despawned),
        (|game, unit| game.insert(unit, OnTile(game.mark('x'))), Displaced),
        (|game, unit| game.remove::<OnTile>(unit), NoRoute(RouteError::NotAUnit)),
        (|game, unit| game.remove::<UnitOf>(unit), NoRoute(RouteError::NoBoard)),
        (|game, _| game.despawn(game.board), NoRoute(RouteError::NoBoard)),
        (|game, unit| game.remove::<Order>(unit), Cancelled),
    ];
    for (meddle, expected) in meddling {
        let mut game = Game::new("S..Gx");
        let unit = game.unit('S');
        game.send(unit, 'G');
        game.ticks(STEP / 2);
        meddle(&mut game, unit);
        game.settle();
        assert_eq!(game.outcomes(unit), [expected]);
        let standing = game.get::<UnitOf>(unit).and(game.get::<OnTile>(unit)).map(|on| on.0);
        if game.get::<Board>(game.board).is_some() {
            for tile in every_tile(game.size) {
                let beside = Search::on(game.board, TilePos::new(tile.x.abs_diff(1), 0));
                assert_eq!(
                    game.ask(|paths| paths.route(beside, tile).is_ok()),
                    standing != Some(tile)
                );
            }
        }
    }
}

#[test]
fn an_observer_can_despawn_the_unit_at_any_stage() {
    fn despawned_on<E: EntityEvent>() -> Vec<MoveOutcome> {
        let mut game = Game::new("S.G");
        let unit = game.unit('S');
        game.add_observer(|event: On<E>, mut commands: Commands| {
            commands.entity(event.event_target()).despawn()
        });
        game.send(unit, 'G');
        game.settle();
        game.outcomes(unit)
    }
    assert_eq!(despawned_on::<MoveStarted>(), [Despawned]);
    assert_eq!(despawned_on::<StepStarted>(), [Despawned]);
    assert_eq!(despawned_on::<TileEntered>(), [Despawned]);
    assert_eq!(despawned_on::<MoveEnded>(), [Arrived]);
}

#[test]
fn answering_every_ending_with_an_order_does_not_hang() {
    let mut game = Game::new("S#G");
    let (unit, goal) = (game.unit('S'), game.mark('G'));
    game.add_observer(move |_: On<MoveEnded>, mut commands: Commands| {
        commands.trigger(MoveTo::new(unit, goal))
    });
    game.send(unit, 'G');
    game.send(unit, 'G');
    game.ticks(5);
    game.despawn(unit);
    game.ticks(5);
    assert!((10..=40).contains(&game.outcomes(unit).len()));
}

#[test]
fn a_route_that_the_game_left_on_a_unit_is_not_its_order() {
    let mut game = Game::new("xSG");
    let (unit, elsewhere) = (game.unit('S'), game.mark('x'));
    let route = game.ask(|paths| paths.route(unit, elsewhere)).unwrap();
    game.insert(unit, route);
    game.send(unit, 'G');
    game.settle();
    assert_eq!(game.tile_of(unit), game.mark('G'));
}
