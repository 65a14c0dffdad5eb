//! The game's observers run during a load, and the save has the last word.

use super::*;

#[derive(Component, Default, Reflect)]
#[reflect(Component)]
#[type_path = "game"]
struct Knight;

#[derive(Component, Debug, Default, PartialEq, Reflect)]
#[reflect(Component)]
#[type_path = "game"]
struct Gold(u32);

fn format() -> SaveFormat {
    SaveFormat::default().with::<Knight>().with::<Gold>().with::<Owner>().with::<Round>()
}

/// A knight on `S`, in a game that `prepare` has given its observers.
fn knight_in(prepare: impl FnOnce(&mut App)) -> (Game, Entity) {
    let mut game = Game::new("S....G");
    prepare(&mut game);
    let knight = game.unit('S');
    game.insert(knight, Knight);
    (game, knight)
}

/// Returns the loaded knight.
fn reload(game: &mut Game) -> Entity {
    let text = game.save_with(&format());
    game.load_with(&format(), &text).unwrap();
    only::<Knight>(game)
}

#[test]
fn an_observer_that_equips_new_units_does_not_overwrite_loaded_ones() {
    let (mut game, knight) = knight_in(|app| {
        app.add_observer(|added: On<Add<Knight>>, mut commands: Commands| {
            let rules = (MovementPoints::new(3), Hidden::default(), Gold(10), OnTile::new(0, 0));
            commands.entity(added.entity).insert((rules, TileOffset(Vec2::Y)));
        });
    });
    game.remove::<(Hidden, TileOffset)>(knight);
    game.insert(knight, Gold(2));
    game.send(knight, 'G');
    game.ticks(STEP + 3);
    let knight = reload(&mut game);
    assert_eq!((game.points(knight), game.get(knight)), (Cost::new(1), Some(&Gold(2))));
    assert!(game.get::<Hidden>(knight).is_none() && game.get::<TileOffset>(knight).is_some());
    game.settle();
    assert_eq!((game.tile_of(knight).x, game.outcomes(knight)), (3, vec![]));
    game.trigger(Refill { entity: knight });
    game.settle();
    assert_eq!(game.outcomes(knight), [Arrived]);
}

#[test]
fn an_observer_finds_the_saved_resources_and_does_not_change_them() {
    let count_in = |app: &mut App| {
        app.add_observer(|_: On<Add<Knight>>, mut round: ResMut<Round>| round.0 += 1);
    };
    let (mut game, _) = knight_in(|app| count_in(app.insert_resource(Round(4))));
    let text = game.save_with(&format());
    let mut other = Game::new("......");
    count_in(&mut other);
    for mut game in [game, other] {
        game.load_with(&format(), &text).unwrap();
        assert_eq!(game.world().resource::<Round>(), &Round(5));
    }
}

#[test]
fn what_observers_spawn_during_a_load_is_not_there_twice() {
    let (mut game, _) = knight_in(|app| {
        app.add_observer(|added: On<Add<Knight>>, mut commands: Commands| {
            commands.spawn((Gold(1), ChildOf(added.entity)));
        })
        .add_observer(|_: On<Remove<Knight>>, mut commands: Commands| _ = commands.spawn(Gold(9)));
    });
    let purse = only::<Gold>(&mut game);
    game.insert(purse, Gold(5));
    let (knight, purse) = (reload(&mut game), only::<Gold>(&mut game));
    assert_eq!((game.get(purse), game.get(purse)), (Some(&Gold(5)), Some(&ChildOf(knight))));
}

#[test]
fn a_reference_to_a_child_that_an_observer_makes_anew_leads_to_the_new_one() {
    #[derive(Component, Debug, PartialEq, Reflect)]
    #[reflect(Component)]
    struct Health(u32, #[entities] Entity);

    let (mut game, knight) = knight_in(|app| {
        app.add_observer(|added: On<Add<Knight>>, mut commands: Commands| {
            let bar = commands.spawn((Name::new("bar"), ChildOf(added.entity))).id();
            commands.entity(added.entity).insert(Health(10, bar));
        });
    });
    game.world_mut().get_mut::<Health>(knight).unwrap().0 = 3;
    let format = format().with::<Health>();
    let text = game.save_with(&format);
    game.load_with(&format, &text).unwrap();
    let (knight, bar) = (only::<Knight>(&mut game), only::<Name>(&mut game));
    assert_eq!(game.get(knight), Some(&Health(3, bar)));
}

#[test]
fn an_order_that_an_observer_gives_during_a_load_is_dropped() {
    let (mut game, _) = knight_in(|_| {});
    game.add_observer(|added: On<Add<Knight>>, mut commands: Commands| {
        commands.trigger(MoveTo::new(added.entity, TilePos::new(3, 0)));
    });
    let knight = reload(&mut game);
    game.settle();
    assert_eq!((game.tile_of(knight).x, game.events(knight)), (0, vec![]));
}

#[test]
fn an_observer_can_despawn_what_is_being_loaded() {
    let (mut game, _) = knight_in(|_| {});
    let text = game.save_with(&format());
    game.add_observer(|added: On<Add<OnTile>>, mut commands: Commands| {
        commands.entity(added.entity).despawn();
    });
    game.load_with(&format(), &text).unwrap();
    game.update();
    assert_eq!(count::<OnTile>(&game), 0);
}

#[test]
fn an_autosave_in_the_middle_of_a_load_is_refused() {
    #[derive(Resource)]
    struct Autosave(Result<String, SaveError>);

    let (mut game, knight) = knight_in(|app| {
        app.add_observer(|_: On<MoveEnded>, mut commands: Commands| {
            commands.queue(|world: &mut World| {
                let save = Autosave(format().save(world, &[]));
                world.insert_resource(save);
            });
        });
    });
    game.send(knight, 'G');
    reload(&mut game);
    assert_eq!(game.world().resource::<Autosave>().0, Err(SaveError::LoadUnderWay));
    game.settle();
    assert!(game.world().resource::<Autosave>().0.is_ok());
}

#[test]
fn a_component_that_a_saved_one_has_come_to_require_is_kept() {
    let (mut game, _) = knight_in(|_| {});
    let text = game.save_with(&format());
    let mut later = Game::new("......");
    later.register_required_components::<Knight, Gold>();
    later.load_with(&format(), &text).unwrap();
    assert_eq!(only::<Gold>(&mut later), only::<Knight>(&mut later));
}
