//! Two worlds that differ only in what a side cannot know look the same to that side.

use std::fmt::Debug;

use fastrand::Rng;

use crate::{
    game::*,
    mixed_rules::{Glue, Sticky},
    oracle::are_apart,
    player::Player,
};

const OURS: Side = Side(0);
const THEIRS: Side = Side(1);

struct Twin {
    player: Player,
    kind: TilemapType,
    /// Another board, for portals to lead to.
    cellar: Entity,
    /// The units that our side sees, its own first.
    units: Vec<Entity>,
    own: usize,
}

fn pick<T, const N: usize>(rng: &mut Rng, options: [T; N]) -> T {
    rng.choice(options).unwrap()
}

impl Twin {
    /// `known` draws all that our side knows, and `secret` the rest. What is known is spawned first, so
    /// that it has the same entities whatever the secrets are.
    fn new(kind: TilemapType, [known, secret]: [u64; 2]) -> Self {
        let [rng, secret] = &mut [known, secret].map(Rng::with_seed);
        let size = TilemapSize::new(6, 4);
        let mut game = Game::empty(TacticalMovementPlugins::default(), size);
        game.add_plugins((AssetPlugin::default(), StepRulePlugin::<Glue>::default()))
            .init_asset::<Mesh>()
            .init_asset::<ColorMaterial>()
            .insert_resource(PlayerSide(OURS))
            .init_resource::<DangerZone>()
            // To walk is to find things out.
            .configure_sets(FixedUpdate, MovementSystems::Step.run_if(|| false));
        let fog = Fog(pick(rng, [Terrain::new(1), Terrain::new(2), Terrain::IMPASSABLE]));
        game.configure((kind, fog, Lift(5.0)));
        let mut board = game.app.world_mut().entity_mut(game.board);
        rng.bool().then(|| board.insert(Diagonals::default()));
        rng.bool().then(|| board.insert(Glue));
        (rng.u8(..4) == 0).then(|| board.insert(ChargeTileLeft));
        (rng.u8(..4) == 0 && kind != MAP_TYPES[2]).then(|| board.insert(Wrap::X));
        let cellar =
            game.spawn((TilemapSize::new(2, 1), EmptyCells::default(), Visibility::Hidden));
        let mut world = Self { player: Player::new(game), kind, cellar, units: vec![], own: 0 };

        let mut tiles: Vec<_> = every_tile(size).collect();
        rng.shuffle(&mut tiles);
        let (explored, unexplored) = tiles.split_at(rng.usize(8..20));
        for &tile in explored {
            world.lay(tile, rng);
            let place = world.player.place(tile);
            world.player.trigger(RevealTile { place, side: OURS });
        }
        world.join(explored, explored, rng);
        let mut free = tiles.iter().copied();
        for (side, tile) in [OURS, OURS, OURS].into_iter().zip(&mut free) {
            let unit = world.recruit(tile, side, rng);
            world.units.push(unit);
        }
        world.own = world.units.len();
        // One that our side sees can stand on ground that it has not explored.
        for tile in [free.next(), free.next_back()].into_iter().flatten() {
            let unit = world.recruit(tile, THEIRS, rng);
            world.units.push(unit);
        }

        unexplored.iter().for_each(|&tile| world.lay(tile, secret));
        world.join(unexplored, &tiles, secret);
        for tile in free.filter(|_| secret.u8(..5) == 0).collect::<Vec<_>>() {
            let unit = world.recruit(tile, THEIRS, secret);
            world.player.insert(unit, (Hidden::default(), Ambush::default()));
            if secret.bool() {
                world
                    .player
                    .trigger(MoveTo::new(unit, tiles[secret.usize(..tiles.len())]).provisional());
            }
        }
        for &tile in tiles.iter().filter(|_| secret.bool()) {
            let place = world.player.place(tile);
            world.player.trigger(RevealTile { place, side: THEIRS });
        }
        world
    }

    /// A tile, or a hole.
    fn lay(&mut self, tile: TilePos, rng: &mut Rng) {
        let terrain = match rng.u8(..10) {
            0 => return,
            1 => Terrain::IMPASSABLE,
            _ => Terrain::new(pick(rng, [0, 1, 1, 1, 2, 4])),
        };
        let tile = self.player.spawn_tile(tile, (terrain, Height(pick(rng, [0, 0, 1, 2, -1]))));
        let mut tile = self.player.world_mut().entity_mut(tile);
        (rng.u8(..4) == 0).then(|| tile.insert(Road(cost(0.5))));
        (rng.u8(..9) == 0).then(|| tile.insert(Penalty(Cost::new(4))));
        (rng.u8(..9) == 0).then(|| tile.insert(Sticky));
    }

    /// Walls, doors and portals from some tiles to others.
    fn join(&mut self, starts: &[TilePos], ends: &[TilePos], rng: &mut Rng) {
        for &from in starts {
            let mut beside = ends.iter().filter(|&&to| are_apart(self.kind, from, to, 1.0));
            let door = Crossing::ClosedDoor(Cost::new(1));
            let (to, crossing) = match (rng.u8(..16), beside.next()) {
                (0..4, Some(&to)) => {
                    (self.player.place(to), pick(rng, [Crossing::Wall, Crossing::Ledge, door]))
                }
                (4, _) => {
                    (self.player.place(ends[rng.usize(..ends.len())]), Crossing::Portal(Cost::ZERO))
                }
                (5, _) => {
                    (Place::new(self.cellar, TilePos::new(0, 0)), Crossing::Portal(Cost::new(1)))
                }
                _ => continue,
            };
            let from = self.player.place(from);
            self.player.spawn((Edge { from, to }, crossing));
        }
    }

    fn recruit(&mut self, tile: TilePos, side: Side, rng: &mut Rng) -> Entity {
        let unit = self.player.unit_at(tile);
        let mut it = self.player.world_mut().entity_mut(unit);
        it.insert((side, Selectable, Weapon { min: 1, max: rng.u8(1..3) }));
        let points = MovementPoints::new(rng.u32(2..6))
            .with_spending(pick(rng, [Spending::Strict, Spending::Overdraw]));
        (rng.u8(..4) > 0).then(|| it.insert(points));
        rng.bool().then(|| it.insert(ZoneOfControl::default()));
        rng.bool().then(|| it.insert(PassesAllies));
        (rng.u8(..3) == 0).then(|| it.insert(MakesWay));
        (rng.u8(..3) == 0)
            .then(|| it.insert(Climbing { up: 1, down: 2, cost_per_level: Cost::new(1) }));
        (rng.u8(..4) == 0).then(|| it.insert(SteeredArrow));
        (rng.u8(..5) == 0 && self.kind == TilemapType::Square)
            .then(|| it.insert(Footprint::square(2)));
        unit
    }

    /// Every kind of query that our side can make, about its own units and those that it sees.
    fn answers(&mut self) -> Vec<String> {
        let cellar = Place::new(self.cellar, TilePos::new(1, 0));
        let places =
            every_tile(self.player.size).map(|tile| self.player.place(tile)).chain([cellar]);
        let (places, units, own): (Vec<_>, _, _) = (places.collect(), self.units.clone(), self.own);
        let mut answers = Vec::new();
        let mut note = |what: &str, answer: &dyn Debug| answers.push(format!("{what}: {answer:?}"));
        self.player.ask(|paths| {
            note("danger zone", &paths.danger_zone(OURS));
            for (index, &unit) in units.iter().enumerate() {
                let search = Search::unit(unit).seen_by(OURS);
                for search in [search, search.limit(3), search.with_points(None).ignoring_units()] {
                    let range = paths.range(search);
                    note(
                        "range",
                        &range.map(|it| (it.iter().collect::<Vec<_>>(), it.limit_reached())),
                    );
                    note("reach", &paths.reach(search, Weapon::MELEE));
                    let field = paths.field(search);
                    note("field", &field.as_ref().map(|it| it.iter().collect::<Vec<_>>()));
                    for pair in places.windows(2).skip(index % 2).step_by(2) {
                        let goal = pair[1];
                        note("route", &paths.route(search, goal));
                        note("toward", &paths.route_toward(search, goal));
                        note("via", &paths.route_via(search, [pair[0], goal]));
                        note("any", &paths.route_to_any(search, [pair[0], goal]));
                        note("follow", &paths.follow(search, [goal]));
                        note("attack", &paths.attack_positions(search, Weapon::MELEE, goal));
                        note(
                            "down",
                            &field.as_ref().map(|it| (it.route_from(goal), it.reached_from(goal))),
                        );
                        note(
                            "until",
                            &paths
                                .field_until(search, goal)
                                .map(|it| it.iter().collect::<Vec<_>>()),
                        );
                    }
                }
                if index < own {
                    places.iter().for_each(|&goal| note("preview", &paths.preview(unit, goal)));
                }
            }
        });
        answers
    }

    /// What the player sees after pointing at each tile, and after clicking on half of them.
    fn sights(&mut self, seed: u64) -> Vec<String> {
        let (mut rng, player, mut sights) = (Rng::with_seed(seed), &mut self.player, Vec::new());
        let cell = Vec2::splat(16.0);
        for (index, tile) in every_tile(player.size).enumerate() {
            if index % 5 == 0 {
                player.trigger(Select { entity: self.units[index / 5] });
            }
            let center = tile.center_in_world(
                &player.size,
                &cell.into(),
                &cell.into(),
                &self.kind,
                &default(),
            );
            player.point_at(center + vec2(rng.f32() - 0.5, rng.f32() - 0.3) * 10.0);
            sights.push(format!("hover: {:?}", player.hovered()));
            if rng.bool() {
                player.press_and_release(PointerButton::Primary);
            }
            sights.push(format!("selection: {:?}", player.selected()));
            for &unit in &self.units {
                let range = player
                    .get::<RangePreview>(unit)
                    .map(|it| (it.range.iter().collect::<Vec<_>>(), &it.reach));
                sights.push(format!("previews: {:?} {range:?}", player.get::<RoutePreview>(unit)));
                sights.push(format!(
                    "order: {:?} {:?}",
                    player.get::<Route>(unit),
                    player.outcomes(unit)
                ));
            }
            sights.extend(overlay_meshes(player));
        }
        sights
    }
}

fn overlay_meshes(game: &mut Game) -> Vec<String> {
    let mut overlays = game.world_mut().query::<(&Mesh2d, &Visibility, &ChildOf)>();
    let shown = overlays.iter(game.world()).filter(|it| *it.1 != Visibility::Hidden);
    let describe = |(mesh, _, board): (&Mesh2d, _, &ChildOf)| {
        let mesh = game.world().resource::<Assets<Mesh>>().get(mesh).unwrap();
        let attributes = [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_COLOR];
        let bytes = attributes.map(|attribute| mesh.attribute(attribute).unwrap().get_bytes());
        format!(
            "mesh: {board:?} {:x}",
            std::hash::BuildHasher::hash_one(&bevy::platform::hash::FixedHasher, bytes)
        )
    };
    let mut meshes: Vec<_> = shown.map(describe).collect();
    meshes.sort();
    meshes
}

/// Compares what two worlds show, for each of several that our side knows alike.
fn compare(show: impl Fn(&mut Twin, u64) -> Vec<String>) {
    let rounds = std::env::var("SOAK_SEEDS").map_or(3, |seeds| seeds.parse().unwrap());
    let (mut worlds, mut revealing) = (0, 0);
    for (known, kind) in (0..).zip(MAP_TYPES.repeat(rounds)) {
        let mut pair = [1, 2].map(|secret| Twin::new(kind, [known, known << 8 | secret]));
        let [one, other] = pair.each_mut().map(|world| show(world, known));
        assert_eq!(one.iter().zip(&other).find(|(a, b)| a != b), None, "world {known}");
        assert_eq!(one.len(), other.len(), "world {known}");

        // The same comparison does tell them apart once the fog is lifted.
        if known % 9 == known / 9 % 9 {
            let [one, other] = pair.each_mut().map(|world| {
                let board = world.player.board;
                world.player.remove::<Fog>(board);
                show(world, known)
            });
            (worlds, revealing) = (worlds + 1, revealing + u32::from(one != other));
        }
    }
    assert_eq!(revealing, worlds);
}

#[test]
fn no_query_tells_what_a_side_cannot_know() {
    compare(|world, _| world.answers());
}

#[test]
fn no_hover_selection_order_or_overlay_tells_what_a_side_cannot_know() {
    compare(Twin::sights);
}
