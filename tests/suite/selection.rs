//! Selection driven by events, as by a keyboard or a gamepad.

use crate::game::*;

fn choose(game: &mut Game, mark: char) {
    game.trigger(ChooseTile(game.place(game.mark(mark))));
    game.settle();
}

fn hover(game: &mut Game, mark: char) {
    let place = game.place(game.mark(mark));
    game.insert_resource(HoveredTile(Some(place))).update();
}

fn soldier(game: &mut Game, mark: char, side: u8) -> Entity {
    let unit = game.unit(mark);
    game.insert(unit, (Selectable, Side(side), MovementPoints::new(3), Weapon::MELEE));
    game.insert_resource(PlayerSide(Side(0)));
    unit
}

fn range_size(game: &Game, unit: Entity) -> Option<usize> {
    Some(game.get::<RangePreview>(unit)?.range.iter().len())
}

#[test]
fn an_enemy_shows_its_reach_and_takes_no_order() {
    let mut game = Game::new("S.....G.E");
    let [ours, enemy] = [soldier(&mut game, 'S', 0), soldier(&mut game, 'E', 1)];
    game.insert(enemy, MovementPoints::new(3).holding(0));
    choose(&mut game, 'S');
    choose(&mut game, 'E');
    hover(&mut game, 'G');
    assert_eq!([ours, enemy].map(|unit| range_size(&game, unit)), [None, Some(4)]);
    assert_eq!(
        (
            game.get::<RangePreview>(enemy).unwrap().reach.iter().len(),
            game.get::<RoutePreview>(enemy)
        ),
        (5, None)
    );
    choose(&mut game, 'G');
    assert!(game.get::<Selected>(enemy).is_none() && game.events(enemy).is_empty());
}

#[test]
fn choosing_a_hidden_enemys_tile_is_an_order_like_any_other() {
    let mut game = Game::new("S.H");
    let [ours, enemy] = [soldier(&mut game, 'S', 0), soldier(&mut game, 'H', 1)];
    game.insert(enemy, Hidden::default());
    choose(&mut game, 'S');
    hover(&mut game, 'H');
    assert!(game.get::<RoutePreview>(ours).unwrap().route.is_ok());
    choose(&mut game, 'H');
    assert_eq!(game.outcomes(ours), [MoveOutcome::Ambushed(enemy)]);
}

#[test]
fn range_and_preview_follow_the_points_under_a_still_cursor() {
    let mut game = Game::new("S..G");
    let unit = soldier(&mut game, 'S', 0);
    choose(&mut game, 'S');
    hover(&mut game, 'G');
    let shown = |game: &Game| {
        (
            range_size(game, unit),
            game.get::<RoutePreview>(unit).unwrap().route.as_ref().unwrap().turns(),
        )
    };
    assert_eq!(shown(&game), (Some(4), 1));
    game.insert(unit, MovementPoints::new(1));
    game.update();
    assert_eq!(shown(&game), (Some(2), 3));
}

#[test]
fn a_steered_unit_walks_the_arrow_as_drawn() {
    let mut game = Game::new("Sc..x / ab...");
    let unit = soldier(&mut game, 'S', 0);
    game.insert(unit, SteeredArrow);
    choose(&mut game, 'S');
    "abxc".chars().for_each(|mark| hover(&mut game, mark));
    choose(&mut game, 'c');
    assert_eq!(
        (game.entered(unit), game.points(unit)),
        (['a', 'b', 'c'].map(|mark| game.mark(mark)).to_vec(), Cost::ZERO)
    );
}

#[test]
fn a_flier_can_be_sent_over_a_unit_and_both_can_then_be_selected() {
    let mut game = Game::new("F.S");
    let [flier, foot] = [soldier(&mut game, 'F', 0), soldier(&mut game, 'S', 0)];
    game.insert(flier, UnitLayer(1));
    choose(&mut game, 'F');
    choose(&mut game, 'S');
    assert_eq!(game.tile_of(flier), game.mark('S'));
    for expected in [foot, flier] {
        choose(&mut game, 'S');
        assert!(game.get::<Selected>(expected).is_some());
    }
}

#[test]
fn the_preview_leads_behind_a_unit_that_waits_for_its_turn_as_the_order_does() {
    let mut game = Game::new("Sa..GA");
    let [unit, ahead] = ['S', 'a'].map(|mark| game.unit(mark));
    game.insert(ahead, MovementPoints::new(1));
    game.send(ahead, 'A');
    game.settle();
    let goal = game.place(game.mark('G'));
    game.trigger(Select { entity: unit });
    game.insert_resource(HoveredTile(Some(goal))).update();
    let shown = game.get::<RoutePreview>(unit).unwrap().route.clone().unwrap();
    game.trigger(ChooseTile(goal));
    game.update();
    assert_eq!(game.get::<Route>(unit).unwrap().steps(), &shown.steps()[1..]);
}

#[test]
fn a_unit_that_the_player_cannot_see_is_not_selected() {
    let mut game = Game::new("E.F");
    let enemies = [soldier(&mut game, 'E', 1), soldier(&mut game, 'F', 1)];
    for enemy in enemies {
        game.insert(enemy, (Selected, Hidden::default()));
    }
    game.update();
    game.trigger(Select { entity: enemies[0] });
    game.trigger(ToggleSelection { entity: enemies[1] });
    assert!(enemies.iter().all(|&enemy| game.get::<Selected>(enemy).is_none()));
}

#[test]
fn previews_follow_the_removal_of_the_players_side() {
    let mut game = Game::new("S.....E");
    let enemy = soldier(&mut game, 'E', 1);
    game.insert(enemy, MovementPoints::new(3).holding(0));
    game.init_resource::<DangerZone>();
    choose(&mut game, 'E');
    let shown =
        |game: &Game| (range_size(game, enemy), game.world().resource::<DangerZone>().iter().len());
    assert_eq!(shown(&game), (Some(4), 5));
    game.world_mut().remove_resource::<PlayerSide>();
    game.update();
    assert_eq!(shown(&game), (Some(1), 0));
}
