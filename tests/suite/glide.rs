//! Where units are drawn.

use std::time::Duration;

use bevy::time::TimeUpdateStrategy;

use crate::game::*;

#[test]
fn a_unit_stands_on_its_tile_under_any_anchor_parent_scale_and_rotation() {
    let pose = |x, angle, scale| {
        Transform::from_xyz(x, -7.0, 3.0)
            .with_rotation(Quat::from_rotation_z(angle))
            .with_scale(scale)
    };
    let anchors = [
        TilemapAnchor::None,
        TilemapAnchor::Center,
        TilemapAnchor::TopRight,
        TilemapAnchor::Custom(vec2(0.2, -0.1)),
    ];
    for (kind, anchor) in
        MAP_TYPES.into_iter().flat_map(|kind| anchors.map(|anchor| (kind, anchor)))
    {
        let mut game = Game::open(5, 4);
        let level = game.spawn(pose(40.0, 0.3, vec3(2.0, 0.5, 0.0)));
        let army = game.spawn(pose(-15.0, -1.1, vec3(3.0, -3.0, 1.0)));
        game.configure((kind, anchor, pose(9.0, 0.7, Vec3::splat(1.5)), ChildOf(level)));
        let own = pose(500.0, 2.0, vec3(0.5, 4.0, 1.0));
        let units = [0, 1, 2].map(|y| game.spawn((UnitOf(game.board), OnTile::new(1, y), own)));
        game.insert(units[1], ChildOf(game.board));
        game.insert(units[2], ChildOf(army));

        let check = |game: &Game| {
            for unit in units {
                let (grid, tile) =
                    (TilemapGridSize::new(16.0, 16.0), TilemapTileSize::new(16.0, 16.0));
                let local =
                    game.tile_of(unit).center_in_world(&game.size, &grid, &tile, &kind, &anchor);
                let expected = game
                    .get::<GlobalTransform>(game.board)
                    .unwrap()
                    .transform_point(local.extend(0.0));
                assert!(game.position(unit).distance(expected.xy()) < 0.01, "{kind:?} {anchor:?}");
                let transform = game.get::<Transform>(unit).unwrap();
                assert_eq!(
                    (transform.translation.z, transform.rotation, transform.scale),
                    (3.0, own.rotation, own.scale)
                );
            }
        };
        game.update();
        check(&game);
        game.carry_out(MoveTo::new(units[2], TilePos::new(4, 3)));
        game.insert(level, pose(-80.0, 2.0, Vec3::ONE));
        game.update();
        check(&game);
    }
}

#[test]
fn the_offset_is_kept() {
    let mut game = Game::new("S.G");
    let unit = game.unit('S');
    game.insert(unit, TileOffset(vec2(1.0, 5.0)));
    game.send(unit, 'G');
    game.ticks(3 * STEP);
    assert_eq!(game.position(unit), vec2(33.0, 5.0));
}

/// How far a unit moved along x in each frame, at 250 frames a second.
fn strides(game: &mut Game, unit: Entity, frames: usize) -> Vec<f32> {
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(4)));
    let stride = |_| {
        let before = game.position(unit).x;
        game.update();
        game.position(unit).x - before
    };
    (0..frames).map(stride).collect()
}

/// 64 pixels a second.
const STRIDE: f32 = 0.256;

#[test]
fn the_glide_is_even_between_ticks_and_across_tiles() {
    let mut game = Game::new("S....G");
    let unit = game.unit('S');
    game.send(unit, 'G');
    let strides = strides(&mut game, unit, 250);
    assert!(strides[5..].iter().all(|stride| (stride - STRIDE).abs() < 1e-3), "{strides:?}");
}

#[test]
fn nothing_that_interrupts_a_step_makes_the_unit_jump() {
    let interruptions: [(fn(&mut Game, Entity), f32); 3] = [
        (|game, entity| game.trigger(CancelMove { entity }), 16.0),
        (|game, unit| game.send(unit, 'S'), 0.0),
        (|game, _| game.paint(TilePos::new(1, 0), Terrain::IMPASSABLE), 0.0),
    ];
    for (interrupt, end) in interruptions {
        let mut game = Game::new("S..G");
        let unit = game.unit('S');
        game.send(unit, 'G');
        strides(&mut game, unit, 30);
        interrupt(&mut game, unit);
        assert!(strides(&mut game, unit, 150).iter().all(|stride| stride.abs() < STRIDE + 1e-3));
        assert_eq!(game.position(unit).x, end);
    }
}

#[test]
fn pausing_or_gating_freezes_a_unit_with_no_catch_up() {
    #[derive(Resource)]
    struct Frozen;

    let switches: [fn(&mut World, bool); 2] = [
        |world, frozen| {
            let mut time = world.resource_mut::<Time<Virtual>>();
            if frozen { time.pause() } else { time.unpause() }
        },
        |world, frozen| {
            if frozen {
                world.insert_resource(Frozen)
            } else {
                _ = world.remove_resource::<Frozen>()
            }
        },
    ];
    for switch in switches {
        let mut game = Game::new("S..G");
        game.configure_sets(
            FixedUpdate,
            MovementSystems::Step.run_if(not(resource_exists::<Frozen>)),
        );
        let unit = game.unit('S');
        game.send(unit, 'G');
        strides(&mut game, unit, 30);
        switch(game.world_mut(), true);
        assert!(strides(&mut game, unit, 500)[5..].iter().all(|&stride| stride == 0.0));
        assert!((4.0..12.0).contains(&game.position(unit).x));
        switch(game.world_mut(), false);
        assert!(strides(&mut game, unit, 200).iter().all(|&stride| stride < STRIDE + 1e-3));
        assert_eq!(game.outcomes(unit), [MoveOutcome::Arrived]);
    }
}

#[test]
fn height_lifts_a_unit_and_depth_follows_its_foot() {
    let mut game = Game::new("a. / Sx");
    game.configure((Lift(20.0), DepthSort::default()));
    game.paint(game.mark('x'), Height(2));
    let [near, far] = ['S', 'a'].map(|mark| game.unit(mark));
    game.send(near, 'x');
    game.ticks(STEP / 2 + 1);
    assert_eq!(game.position(near), vec2(8.0, 20.0));
    game.ticks(STEP);
    assert_eq!(game.position(near), vec2(16.0, 40.0));
    let z = |unit| game.get::<Transform>(unit).unwrap().translation.z;
    assert!(z(near) > z(far), "it is drawn higher up, but stands nearer");
}

#[test]
fn a_big_unit_is_drawn_in_the_middle_of_its_tiles() {
    let mut game = Game::new("S. / ..");
    let unit = game.unit('S');
    game.insert(unit, Footprint::square(2));
    game.update();
    assert_eq!(game.position(unit), vec2(8.0, 8.0));
}

#[test]
fn a_unit_does_not_slide_across_the_map_through_a_portal_or_a_seam() {
    for wraps in [false, true] {
        let mut game = Game::new("S...G");
        if wraps {
            game.configure(Wrap::X);
        } else {
            game.spawn((
                Edge::on(game.board, game.mark('S'), game.mark('G')),
                Crossing::Portal(Cost::new(1)),
            ));
        }
        let unit = game.unit('S');
        game.send(unit, 'G');
        let strides = strides(&mut game, unit, 100);
        assert_eq!(strides.into_iter().filter(|&stride| stride != 0.0).collect::<Vec<_>>(), [64.0]);
        assert_eq!(game.get(unit), Some(&Facing(if wraps { Dir2::NEG_X } else { Dir2::NEG_Y })));
    }
}

#[test]
fn units_that_ride_on_a_walker_do_not_lag_behind_it() {
    let mut game = Game::new("S..G / P...");
    let [ship, passenger] = ['S', 'P'].map(|mark| game.unit(mark));
    game.insert(passenger, ChildOf(ship));
    let grid = (TilemapSize::new(2, 1), TilemapGridSize::new(4.0, 4.0));
    let deck = game.spawn((grid, Transform::default(), ChildOf(ship)));
    let sailor = game.spawn((UnitOf(deck), OnTile::new(1, 0), Transform::default()));
    game.send(ship, 'G');
    for _ in 0..STEP {
        game.update();
        assert_eq!(game.position(sailor), game.position(ship) + vec2(4.0, 0.0));
        assert_eq!(game.position(passenger), Vec2::ZERO);
    }
}
