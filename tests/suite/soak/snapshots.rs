//! Snapshots of random games, in the middle of their walks.

use fastrand::Rng;

use super::{
    action::{Number, units},
    play::{begin, run_tick},
    script::Script,
};
use crate::{game::*, mixed_rules::Glue};

/// Every kind of query for each unit, from a `Pathfinder` or a `Snapshot`, with units as their indices.
macro_rules! answers {
    ($paths:expr, $units:expr, $tiles:expr) => {{
        let (paths, units, tiles): (_, &[Entity], &[Place]) = ($paths, $units, $tiles);
        let sorted = |mut tiles: Vec<(Place, Cost)>| {
            tiles.sort_by_key(|&(place, cost)| (place.tile, cost));
            tiles
        };
        let mut lines =
            Vec::from_iter((0..3).map(|it| format!("{:?}", paths.danger_zone(Side(it)))));
        for &unit in units {
            let routes = [
                paths.route(unit, tiles[0]),
                paths.preview(unit, tiles[1]),
                paths.route_toward(unit, tiles[2]),
                paths.route_via(unit, [tiles[0], tiles[1]]),
                paths.route_to_any(Search::unit(unit).refilled(), [tiles[1], tiles[2]]),
            ];
            let range = paths.range(unit).map(|range| sorted(range.iter().collect()));
            let field = paths.field(unit).map(|field| Vec::from_iter(field.iter()));
            let positions = paths.attack_positions(unit, Weapon::MELEE, tiles[0]).map(sorted);
            let reach = paths.reach(unit, Weapon { min: 1, max: 2 });
            lines.push(format!("{routes:?} {range:?} {field:?} {positions:?} {reach:?}"));
        }
        for (index, unit) in units.iter().enumerate() {
            let (name, number) = (format!("Blocked({unit:?})"), format!("Blocked(unit {index})"));
            lines.iter_mut().for_each(|line| *line = line.replace(&name, &number));
        }
        lines
    }};
}

fn midgame(seed: u64) -> (Game, Rng, Vec<Entity>, Vec<Place>) {
    let (mut game, mut rng) =
        (begin(&Script::random(seed), 5 + seed as u32 % 40), Rng::with_seed(seed));
    let units = units(game.world_mut()).into_iter().map(|it| it.1).collect();
    let mut tiles: Vec<_> = every_tile(game.size).map(|tile| game.place(tile)).collect();
    rng.shuffle(&mut tiles);
    (game, rng, units, tiles)
}

#[test]
fn a_snapshot_answers_on_another_thread_as_the_game_did_when_it_was_taken() {
    let mut outdated = 0;
    for seed in 0..60 {
        let (mut game, _, units, tiles) = midgame(seed);
        let (snapshot, then) =
            game.ask(|paths| (paths.snapshot(), answers!(paths, &units, &tiles)));
        (0..20).for_each(|_| run_tick(&mut game));
        outdated += usize::from(game.ask(|paths| answers!(paths, &units, &tiles)) != then);
        let later = std::thread::spawn(move || answers!(&snapshot, &units, &tiles));
        assert_eq!(later.join().unwrap(), then, "game {seed}");
    }
    assert!(outdated > 15, "too few games went on after their snapshots: {outdated}");
}

#[test]
fn a_what_if_equals_really_making_the_change() {
    for seed in 100..160 {
        let (mut game, mut rng, mut units, mut tiles) = midgame(seed);
        let (mut what_if, mut supposed) = (game.ask(|paths| paths.snapshot()), units.clone());
        for round in 0..8 {
            let before = game.ask(|paths| answers!(paths, &units, &tiles));
            let (parent, index) = (what_if.clone(), rng.usize(..units.len()));
            let place = tiles[rng.usize(..tiles.len())];
            let is_at_rest = game.get::<Order>(units[index]).is_none()
                && game.get::<Step>(units[index]).is_none();
            let is_free = game.ask(|paths| paths.units_at(place).next().is_none());
            let edit = rng.u8(..6);
            let result = match edit {
                0 if is_at_rest && is_free => what_if.move_unit(supposed[index], place),
                1 if is_free => what_if.add_unit(place).and_then(|unit| {
                    what_if.insert(*supposed.push_mut(unit), Side(1))?;
                    what_if.insert(unit, ZoneOfControl::default())?;
                    what_if.set_for_rule::<Glue>(unit, Some(Side(1)))
                }),
                2 if units.len() > 1 && is_at_rest => what_if.remove_unit(supposed.remove(index)),
                3 => what_if.insert(supposed[index], MovementPoints::new(round)),
                4 if top_tile(&mut game, place).is_some() => {
                    what_if.set_terrain(place, Terrain::new(round as u16))
                }
                5 => {
                    what_if.set_crossing(door(place), Crossing::ClosedDoor(Cost::new(2))).or(Ok(()))
                }
                _ => continue,
            };
            result.unwrap();
            assert_eq!(
                game.ask(|paths| answers!(paths, &units, &tiles)),
                before,
                "the game changed"
            );
            if !matches!(edit, 1 | 2) {
                assert_eq!(answers!(&parent, &supposed, &tiles), before, "the clone changed");
            }
            match edit {
                0 => game.insert(units[index], OnTile(place.tile)),
                1 => {
                    let rules = (Number(200 + round as u8), Side(1), ZoneOfControl::default());
                    units.push(game.spawn((UnitOf(place.board), OnTile(place.tile), rules)));
                }
                2 => game.despawn(units.remove(index)),

                3 => game.insert(units[index], MovementPoints::new(round)),
                4 => game.paint(place.tile, (Terrain::new(round as u16), Blend::Top)),
                _ => replace_edge(&mut game, door(place)),
            }
            let really = game.ask(|paths| answers!(paths, &units, &tiles));
            assert_eq!(answers!(&what_if, &supposed, &tiles), really, "game {seed}, edit {edit}");
            rng.shuffle(&mut tiles);
        }
    }
}

fn top_tile(game: &mut Game, place: Place) -> Option<Entity> {
    let find = |In(place): In<Place>, map: BoardGeometry| map.tile_entity(place);
    game.world_mut().run_system_cached_with(find, place).unwrap()
}

fn door(from: Place) -> Edge {
    Edge::on(from.board, from.tile, TilePos::new(from.tile.x + 1, from.tile.y))
}

fn replace_edge(game: &mut Game, edge: Edge) {
    let back = Edge { from: edge.to, to: edge.from };
    let is_there = |it: &EntityRef| it.get().is_some_and(|it| [edge, back].contains(it));
    let old: Vec<_> = game.world().iter_entities().filter(is_there).map(|it| it.id()).collect();
    if edge.to.tile.x < game.size.x {
        old.into_iter().for_each(|old| game.despawn(old));
        game.spawn((edge, Crossing::ClosedDoor(Cost::new(2))));
    }
}
