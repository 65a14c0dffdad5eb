//! How the plugins sit in an app.

use bevy::ecs::{
    schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel},
    system::RunSystemOnce,
};

use crate::game::*;

#[test]
fn no_two_systems_are_ambiguous() {
    for schedule in [FixedUpdate.intern(), Update.intern(), PostUpdate.intern()] {
        let mut game = Game::with(TacticalMovementPlugins::new(schedule), "S.G");
        game.world_mut().resource_mut::<Schedules>().configure_schedules(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        });
        let (unit, goal) = (game.unit('S'), game.mark('G'));
        assert_eq!(game.carry_out(MoveTo::new(unit, goal)), MoveOutcome::Arrived);
    }
}

#[test]
fn it_ticks_in_the_schedule_that_the_game_chooses() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Turn;

    let mut game = Game::with(TacticalMovementPlugins::new(Turn), "S.G");
    let unit = game.unit('S');
    game.trigger(MoveTo::new(unit, game.mark('G')).instant());
    game.ticks(3);
    assert_eq!(game.events(unit), []);
    game.world_mut().run_schedule(Turn);
    assert_eq!(game.outcomes(unit), [MoveOutcome::Arrived]);
}

#[test]
fn the_core_needs_only_minimal_plugins() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, MovementPlugin::new(Update)));
    let board = app.world_mut().spawn((TilemapSize::new(3, 1), EmptyCells::default())).id();
    let unit = app.world_mut().spawn((UnitOf(board), OnTile::new(0, 0))).id();
    app.world_mut().trigger(MoveTo::new(unit, TilePos::new(2, 0)).instant());
    app.update();
    assert_eq!(app.world().get(unit), Some(&OnTile::new(2, 0)));
}

#[test]
fn queries_conflict_with_nothing_that_a_game_edits() {
    type Editable = (
        &'static mut Transform,
        &'static mut TileTextureIndex,
        &'static mut TilePos,
        &'static mut Speed,
        &'static mut Facing,
    );
    let mut game = Game::new("S.G");
    let unit = game.unit('S');
    let system = move |mut paths: Pathfinder, _: BoardGeometry, _: Query<Editable>| {
        paths.range(unit).unwrap().iter().len()
    };
    assert_eq!(game.world_mut().run_system_once(system).ok(), Some(3));
}
