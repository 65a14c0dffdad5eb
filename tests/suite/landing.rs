//! What observers find, and can do, between one step and the next.

use crate::game::{Logged::Entered, MoveOutcome::*, *};

#[test]
fn a_walker_has_a_step_from_setting_off_until_it_comes_to_rest() {
    #[derive(Resource, Default)]
    struct Seen(Vec<&'static str>);

    let mut game = Game::new("a..A");
    let unit = game.unit('a');
    game.init_resource::<Seen>()
        .add_observer(|_: On<Add<Step>>, mut seen: ResMut<Seen>| seen.0.push("added"))
        .add_observer(|_: On<Remove<Step>>, mut seen: ResMut<Seen>| seen.0.push("removed"))
        .add_observer(|_: On<TileEntered>, step: Single<&Step>, mut seen: ResMut<Seen>| {
            seen.0.push(if step.is_over() { "over" } else { "under way" })
        });
    game.send(unit, 'A');
    for _ in 0..4 * STEP {
        game.update();
        assert!(!game.get(unit).is_some_and(Step::is_over));
    }
    assert_eq!(game.world().resource::<Seen>().0, ["added", "over", "over", "over", "removed"]);
}

#[test]
fn a_pad_can_move_a_unit_and_send_it_on_in_either_order() {
    for orders_first in [false, true] {
        let mut game = Game::new("aP.A#X.G");
        let (unit, [pad, exit, goal]) = (game.unit('a'), ['P', 'X', 'G'].map(|at| game.mark(at)));
        game.add_observer(move |entered: On<TileEntered>, mut commands: Commands| {
            for is_order in [orders_first, !orders_first] {
                match (entered.at.tile == pad, is_order) {
                    (true, true) => commands.trigger(MoveTo::new(unit, goal)),
                    (true, false) => _ = commands.entity(unit).insert(OnTile(exit)),
                    _ => {}
                }
            }
        });
        game.send(unit, 'A');
        game.settle();
        let first = if orders_first { Replaced } else { Displaced };
        assert_eq!((game.outcomes(unit), game.tile_of(unit)), (vec![first, Arrived], goal));
        let next = game.unit('A');
        assert_eq!(game.carry_out(MoveTo::new(next, game.mark('a'))), Arrived);
    }
}

#[test]
fn a_gate_that_drops_as_a_step_starts_turns_the_unit_back_at_once() {
    let mut game = Game::new("aG.");
    let (unit, gate) = (game.unit('a'), game.tile_entity(game.mark('G')));
    game.add_observer(move |_: On<StepStarted>, mut commands: Commands| {
        commands.entity(gate).insert(Terrain::IMPASSABLE);
    });
    game.send(unit, 'G');
    game.update();
    assert!(game.events(unit).contains(&Logged::TurnedBack));
    assert!(game.get::<Step>(unit).is_none());
}

#[test]
fn a_save_that_is_made_as_a_unit_lands_goes_on_from_that_tile() {
    #[derive(Resource, Default)]
    struct Saves(Vec<String>);

    let mut game = Game::new("a.A");
    let (unit, tiles) = (game.unit('a'), [1, 2].map(|x| Entered(game.at(x, 0))));
    game.init_resource::<Saves>().add_observer(|_: On<TileEntered>, mut commands: Commands| {
        commands.queue(|world: &mut World| {
            let save = SaveFormat::default().save(world, &[]).unwrap();
            world.resource_mut::<Saves>().0.push(save);
        });
    });
    game.send(unit, 'A');
    game.settle();
    let [first, last] = &game.world().resource::<Saves>().0[..] else { panic!("not two saves") };
    for (save, left) in [(first, &tiles[1..]), (last, &[])] {
        let mut game = Game::open(1, 1);
        SaveFormat::default().load(game.world_mut(), &[], save).unwrap();
        let world = game.world_mut();
        let unit = world.query_filtered::<Entity, With<OnTile>>().single(world).unwrap();
        game.settle();
        let mut entered = game.events(unit);
        entered.retain(|event| matches!(event, Entered(_)));
        assert_eq!((&entered[..], game.outcomes(unit)), (left, vec![Arrived]));
    }
}
