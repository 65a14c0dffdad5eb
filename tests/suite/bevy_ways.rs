//! Units under Bevy's own ways of disabling, cloning and mapping entities.

use bevy::ecs::{
    entity::{EntityHashMap, MapEntities},
    entity_disabling::Disabled,
};

use crate::game::{MoveOutcome::*, *};

#[test]
fn a_disabled_unit_holds_its_tile_and_its_zone() {
    for is_enabled_again in [false, true] {
        let mut game = Game::new("S.x.G");
        let zone = (Side(1), ZoneOfControl::default(), MakesWay);
        let other = game.spawn((UnitOf(game.board), OnTile(game.mark('x')), zone, Disabled));
        if is_enabled_again {
            game.remove::<Disabled>(other);
        }
        let unit = game.unit('S');
        game.insert(unit, (Side(0), MovementPoints::new(5)));
        assert_eq!(
            game.carry_out(MoveTo::new(unit, game.mark('x'))),
            Blocked(Blocker::Unit(other))
        );
        assert_eq!(game.carry_out(MoveTo::new(unit, game.at(1, 0))), Arrived);
        assert_eq!(game.points(unit), Cost::ZERO);
    }
}

#[test]
fn a_disabled_unit_does_not_make_way_and_frees_its_tile_when_it_is_despawned() {
    let mut game = Game::new("S.x.G / ##.##");
    let [unit, other] = ['S', 'x'].map(|mark| game.unit(mark));
    game.insert(other, (MakesWay, Disabled));
    let order = MoveTo::new(unit, game.mark('G'));
    assert_eq!(game.carry_out(order.clone()), Blocked(Blocker::Unit(other)));
    game.despawn(other);
    assert_eq!(game.carry_out(order), Arrived);
}

#[test]
fn a_walker_waits_while_it_or_its_board_is_disabled() {
    for (is_the_board, ticks) in [(false, 0), (false, STEP + 3), (true, STEP + 3)] {
        let mut game = Game::new("S..G");
        let unit = game.unit('S');
        game.send(unit, 'G');
        game.ticks(ticks);
        let entity = if is_the_board { game.board } else { unit };
        game.insert(entity, Disabled);
        let events = game.events(unit);
        game.ticks(9 * STEP);
        assert_eq!(game.events(unit), events);
        game.remove::<Disabled>(entity);
        game.ticks(3 * STEP - ticks - 1);
        assert_eq!(game.outcomes(unit), []);
        game.update();
        assert_eq!(game.outcomes(unit), [Arrived]);
    }
}

#[test]
fn the_order_of_a_disabled_walker_ends_once_however_it_ends() {
    let endings: [(fn(&mut Game, Entity), _); 4] = [
        (|game, unit| game.despawn(unit), Despawned),
        (|game, unit| game.insert(unit, OnTile::new(3, 0)), Displaced),
        (|game, unit| game.remove::<Order>(unit), Cancelled),
        (|game, entity| game.trigger(UndoMove { entity }), Undone),
    ];
    for (end, outcome) in endings {
        let mut game = Game::new("S..G");
        let unit = game.unit('S');
        game.trigger(MoveTo::new(unit, game.mark('G')).provisional());
        game.ticks(STEP / 2);
        game.insert(unit, Disabled);
        end(&mut game, unit);
        game.settle();
        assert_eq!(game.outcomes(unit), [outcome]);
    }
}

#[test]
fn a_follower_turns_back_from_a_leader_that_is_disabled_in_mid_step() {
    let mut game = Game::new("ab..AB");
    let [follower, leader] = ['a', 'b'].map(|mark| game.unit(mark));
    game.send(leader, 'B');
    game.send(follower, 'A');
    game.ticks(STEP / 2);
    game.insert(leader, Disabled);
    game.settle();
    let end = (game.outcomes(follower), game.tile_of(follower));
    assert_eq!(end, (vec![Blocked(Blocker::Unit(leader))], game.mark('a')));
}

#[test]
fn a_disabled_unit_gets_its_side_s_refill() {
    let mut game = Game::new("S");
    let unit = game.unit('S');
    game.insert(unit, (Side(0), MovementPoints::new(3).exhausted(), Disabled));
    game.trigger(RefillSide(Side(0)));
    assert_eq!(game.points(unit), Cost::new(3));
}

#[test]
fn the_clone_of_a_walker_has_its_rules_and_not_its_walk() {
    let mut game = Game::new("S..G / x...");
    let unit = game.unit('S');
    game.insert(unit, MovementPoints::new(9));
    game.trigger(MoveTo::new(unit, game.mark('G')).provisional());
    game.ticks(STEP / 2);
    let clone = game.world_mut().entity_mut(unit).clone_and_spawn();
    let elsewhere = OnTile(game.mark('x'));
    game.insert(clone, elsewhere);
    game.settle();
    assert_eq!((game.outcomes(unit), game.events(clone)), (vec![Arrived], vec![]));
    assert_eq!((game.points(clone), game.get::<Provisional>(clone)), (Cost::new(8), None));
    assert_eq!(game.carry_out(MoveTo::new(clone, game.at(1, 0))), Arrived);
}

#[test]
fn no_rule_reads_the_transform_of_a_board() {
    for transform in [
        Transform::from_scale(Vec3::ZERO),
        Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2)),
    ] {
        let mut game = Game::new("SG");
        game.configure(transform);
        game.update();
        let unit = game.unit('S');
        game.send(unit, 'G');
        game.ticks(STEP / 2);
        game.spawn((Edge::on(game.board, game.mark('S'), game.mark('G')), Crossing::Wall));
        game.settle();
        assert_eq!(game.tile_of(unit), game.mark('S'));
    }
}

#[derive(Resource, Default)]
struct Mapped(Vec<String>);

/// Notes each such event as it would reach a peer to whom the same entities are others.
fn map_each<E: Event + MapEntities + Clone + std::fmt::Debug>(
    game: &mut Game,
    map: &EntityHashMap<Entity>,
) {
    let map = map.clone();
    game.add_observer(move |event: On<E>, mut mapped: ResMut<Mapped>| {
        let mut event = event.event().clone();
        event.map_entities(&mut map.clone());
        mapped.0.push(format!("{event:?}"));
    });
}

#[test]
fn every_event_maps_its_entities() {
    let mut game = Game::new("ab..G");
    let [a, b] = ['a', 'b'].map(|mark| game.unit(mark));
    let ours = [a, b, game.board];
    let map = ours.into_iter().map(|entity| (entity, Entity::PLACEHOLDER)).collect();
    game.init_resource::<Mapped>();
    let events = [
        map_each::<MoveTo>,
        map_each::<MoveGroup>,
        map_each::<SwapPlaces>,
        map_each::<CancelMove>,
        map_each::<FinishStep>,
        map_each::<Refill>,
        map_each::<CommitMove>,
        map_each::<UndoMove>,
        map_each::<UndoRefused>,
        map_each::<MoveStarted>,
        map_each::<StepStarted>,
        map_each::<StepTurnedBack>,
        map_each::<TileEntered>,
        map_each::<MoveEnded>,
    ];
    events.iter().for_each(|observe| observe(&mut game, &map));

    let (goal, by) = (game.place(game.mark('G')), game.place(game.at(3, 0)));
    game.trigger(MoveGroup::new([a, b], goal));
    game.trigger(SwapPlaces { entity: a, with: b });
    game.settle();
    game.trigger(MoveTo::new(a, goal).via([by]));
    game.ticks(STEP / 2);
    game.paint(TilePos::new(2, 0), Terrain::IMPASSABLE);
    game.settle();
    game.trigger(CancelMove { entity: a });
    game.trigger(FinishStep { entity: a });
    game.trigger(Refill { entity: a });
    game.trigger(CommitMove { entity: a });
    game.trigger(UndoMove { entity: a });

    let mapped = &game.world().resource::<Mapped>().0;
    let kinds: std::collections::HashSet<_> =
        mapped.iter().map(|it| it.split([' ', '(']).next()).collect();
    assert_eq!(kinds.len(), events.len());
    for (event, entity) in mapped.iter().flat_map(|event| ours.map(|entity| (event, entity))) {
        assert!(!event.contains(&format!("{entity:?}")), "{event}");
    }
}

#[test]
fn a_server_can_tell_what_kind_an_order_is() {
    let (tile, order) =
        (TilePos::new(1, 0), || MoveTo::new(Entity::PLACEHOLDER, TilePos::new(2, 0)));
    for (order, kind) in [
        (order(), MoveKind::Walk),
        (order().via([tile]), MoveKind::Via),
        (order().or_nearest(), MoveKind::OrNearest),
        (order().through([tile]), MoveKind::Through),
        (order().single_step(), MoveKind::SingleStep),
        (order().shove(), MoveKind::Shove),
        (order().teleport(), MoveKind::Teleport),
    ] {
        assert_eq!((order.kind(), order.is_instant()), (kind, kind == MoveKind::Teleport));
        assert!(!order.is_provisional() && order.provisional().is_provisional());
    }
}

#[test]
fn an_order_from_a_peer_cannot_pass_for_a_unit_that_makes_way() {
    let mut game = Game::new("S.G");
    let unit = game.unit('S');
    game.insert(unit, MovementPoints::new(5));
    let text = ron::to_string(&MoveTo::new(unit, game.mark('G'))).unwrap();
    let facing = ron::to_string(&Facing::default()).unwrap();
    let forged = text.replace("Via([])", &format!("Return({facing})"));
    assert_ne!(forged, text);
    let order: MoveTo = ron::from_str(&forged).unwrap();
    assert_eq!(order.kind(), MoveKind::Walk);
    assert_eq!((game.carry_out(order), game.points(unit)), (Arrived, Cost::new(3)));
}
