//! Pace, facing, and walkers whose way is closed.

use std::time::Duration;

use crate::game::{MoveOutcome::*, *};

#[derive(Resource, Default)]
struct Steps(Vec<StepStarted>);

fn record_steps(game: &mut Game) {
    game.init_resource::<Steps>()
        .add_observer(|step: On<StepStarted>, mut steps: ResMut<Steps>| steps.0.push(*step));
}

#[test]
fn dear_ground_is_slower_and_free_ground_is_not_skipped() {
    let mut game = Game::new("S30G");
    let unit = game.unit('S');
    record_steps(&mut game);
    game.insert(unit, Speed(2.0));
    game.send(unit, 'G');
    game.settle();
    let durations: Vec<_> =
        game.world().resource::<Steps>().0.iter().map(|step| step.duration).collect();
    assert_eq!(durations, [1500, 125, 500].map(Duration::from_millis));
    assert_eq!(game.world().resource::<Time<Fixed>>().elapsed(), Duration::from_millis(2125));
}

#[test]
fn a_unit_faces_the_way_that_it_goes_on_screen() {
    let quarter_turn = Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    for (kind, transform, expected) in [
        (TilemapType::Square, Transform::IDENTITY, Dir2::X),
        (TilemapType::Square, quarter_turn, Dir2::Y),
        (TilemapType::Isometric(IsoCoordSystem::Diamond), Transform::IDENTITY, Dir2::SOUTH_EAST),
    ] {
        let mut game = Game::new("SG");
        record_steps(&mut game);
        game.configure((kind, transform));
        let unit = game.unit('S');
        game.update();
        game.send(unit, 'G');
        game.settle();
        let step = game.world().resource::<Steps>().0[0];
        assert_eq!([step.from, step.to], ['S', 'G'].map(|mark| game.place(game.mark(mark))));
        assert!(step.direction.distance(*expected) < 1e-5, "{step:?}");
        assert_eq!(game.get(unit), Some(&Facing(step.direction)));
    }
}

#[test]
fn a_game_can_pace_the_steps_itself() {
    let mut game = Game::new("S.G");
    let entity = game.unit('S');
    game.insert(entity, (ManualPace, NoGlide));
    game.send(entity, 'G');
    for steps in 0..2 {
        game.ticks(5 * STEP);
        assert_eq!(game.entered(entity).len(), steps);
        game.trigger(FinishStep { entity });
        game.trigger(FinishStep { entity });
    }
    game.update();
    assert_eq!((game.outcomes(entity), game.position(entity)), (vec![Arrived], Vec2::ZERO));
}

#[test]
fn a_wall_on_the_route_turns_the_walker_at_its_next_step() {
    let mut game = Game::new("S...xG / #.###. / #.....");
    let unit = game.unit('S');
    game.send(unit, 'G');
    game.ticks(STEP / 2);
    game.paint(game.mark('x'), Terrain::IMPASSABLE);
    game.settle();
    assert_eq!(game.entered(unit)[..2], [game.at(1, 0), game.at(1, 1)]);
    assert_eq!(game.outcomes(unit), [Arrived]);
    assert_eq!(game.events(unit).iter().filter(|&&event| event == Logged::Started).count(), 1);
}

#[test]
fn a_dearer_route_is_planned_again() {
    let mut game = Game::new("S.xG / #...");
    let unit = game.unit('S');
    game.send(unit, 'G');
    game.ticks(2);
    game.paint(game.mark('x'), Terrain::new(9));
    game.settle();
    assert_eq!(
        game.entered(unit),
        [(1, 0), (1, 1), (2, 1), (3, 1), (3, 0)].map(|(x, y)| game.at(x, y))
    );
}

#[test]
fn a_walker_never_enters_a_tile_that_was_closed_at_any_moment_before() {
    for ticks in 1..2 * STEP {
        for by_unit in [false, true] {
            let mut game = Game::new("S.x.G");
            let (unit, x) = (game.unit('S'), game.mark('x'));
            game.send(unit, 'G');
            game.ticks(ticks);
            let blocker = if by_unit {
                Blocker::Unit(game.unit('x'))
            } else {
                game.paint(x, Terrain::IMPASSABLE);
                Blocker::Terrain(game.place(x))
            };
            game.settle();
            assert_eq!(
                (game.entered(unit), game.outcomes(unit)),
                (vec![game.at(1, 0)], vec![Blocked(blocker)])
            );
            assert_eq!(game.events(unit).contains(&Logged::TurnedBack), ticks >= STEP);
        }
    }
}

#[test]
fn a_walker_goes_round_a_unit_that_steps_into_its_way() {
    let mut game = Game::new("S..x.G / ...a..");
    let [unit, other] = ['S', 'a'].map(|mark| game.unit(mark));
    game.send(unit, 'G');
    game.ticks(2);
    game.send(other, 'x');
    game.settle();
    assert_eq!([unit, other].map(|unit| game.outcomes(unit)), [[Arrived]; 2]);
    assert!(!game.entered(unit).contains(&game.mark('x')));
}

#[test]
fn a_unit_holds_both_tiles_of_its_step() {
    let mut game = Game::new("Sx / a.");
    let [unit, other] = ['S', 'a'].map(|mark| game.unit(mark));
    game.insert(unit, Side(0));
    game.insert(other, Side(1));
    game.send(unit, 'x');
    game.update();
    for tile in ['S', 'x'].map(|mark| game.mark(mark)) {
        assert_eq!(game.ask(|paths| paths.route(other, tile)), Err(RouteError::Blocked(unit)));
    }
}

#[test]
fn two_units_sent_to_one_tile_end_on_different_tiles() {
    for delay in [0, 1, STEP, 2 * STEP] {
        let mut game = Game::new("a..G..b");
        let [a, b] = ['a', 'b'].map(|mark| game.unit(mark));
        game.send(b, 'G');
        game.ticks(delay);
        game.send(a, 'G');
        game.settle();
        assert_eq!(
            [b, a].map(|unit| game.outcomes(unit)),
            [[Arrived], [Blocked(Blocker::Unit(b))]]
        );
        assert_ne!(game.tile_of(a), game.tile_of(b));
    }
}

#[test]
fn walkers_that_mirror_each_other_do_not_dance_for_ever() {
    for width in 3..9 {
        let (way, wall) = (".".repeat(width), "#".repeat(width));
        let mut game = Game::new(&format!("#.{way}.# / Ba{wall}bA / #.{way}.#"));
        let [a, b] = ['a', 'b'].map(|mark| game.unit(mark));
        for (unit, tile) in [(a, game.at(1, 0)), (b, game.at(width as u32 + 2, 0))] {
            game.insert(unit, OnTile(tile));
        }
        game.send(a, 'A');
        game.send(b, 'B');
        game.settle();
        assert_eq!([a, b].map(|unit| game.outcomes(unit).len()), [1, 1]);
    }
}
