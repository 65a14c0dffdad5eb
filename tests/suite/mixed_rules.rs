//! Rules mixed at random on small maps, against the brute-force search.

use fastrand::Rng;

use crate::{
    brute_force::{self, Ground, Model, Other},
    game::*,
    oracle::{are_apart, parts},
};

#[derive(Component, Clone, Reflect)]
#[component(immutable)]
#[reflect(Component)]
pub struct Sticky;

/// A sticky tile ends the turn.
#[derive(Component, Clone, Reflect)]
#[component(immutable)]
#[reflect(Component)]
pub struct Glue;

impl StepRule for Glue {
    type Tile = Sticky;
    type Unit = Side;

    fn toll(&self, step: ProposedStep<Self>) -> Option<Toll> {
        Some(Toll { ends_turn: step.usual.ends_turn || step.to_tile.is_some(), ..step.usual })
    }
}

/// Builds one random world twice: as a game, and as the model of it.
struct Builder<'a> {
    rng: &'a mut Rng,
    game: Game,
    model: Model,
    /// How likely each rule is to be on. In some worlds none is, since that is a path of its own.
    richness: f32,
}

/// Each kind of terrain, with what the mover's class pays for it.
const KINDS: [(Terrain, Option<f64>); 7] = [
    (Terrain::new(1), Some(1.0)),
    (Terrain::new(1).named("plain"), Some(1.0)),
    (Terrain::new(9).named("forest"), Some(2.0)),
    (Terrain::IMPASSABLE.named("sea"), Some(0.5)),
    (Terrain::new(1).named("lava"), None),
    (Terrain::new(4), Some(4.0)),
    (Terrain::new(0), Some(0.0)),
];

impl Builder<'_> {
    fn on(&mut self) -> bool {
        self.rng.f32() < self.richness
    }

    fn pick<T, const N: usize>(&mut self, options: [T; N]) -> T {
        self.rng.choice(options).unwrap()
    }

    fn terrain(&mut self) -> (Terrain, Option<u64>) {
        let (terrain, points) = KINDS[self.pick([0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 6])];
        (terrain, points.map(|points| parts(cost(points))))
    }

    fn board(&mut self) {
        let TilemapSize { x: width, .. } = self.model.size;
        self.game.configure(self.model.kind);
        if self.rng.bool() {
            let cost =
                self.pick([DiagonalCost::One, DiagonalCost::Sqrt2, DiagonalCost::OneAndAHalf]);
            let corners =
                self.pick([CornerCutting::Never, CornerCutting::OneSide, CornerCutting::Always]);
            self.game.configure(*self.model.diagonals.insert(Diagonals { cost, corners }));
        }
        self.model.wraps = self.on()
            && width % 2 == 0
            && self.model.kind != TilemapType::Isometric(IsoCoordSystem::Staggered);
        if self.model.wraps {
            self.game.configure(Wrap::X);
        }
        self.model.charges_tile_left = self.on() && self.on();
        if self.model.charges_tile_left {
            self.game.configure(ChargeTileLeft);
        }
    }

    fn tiles(&mut self) {
        let [layered, roads, hills, glue, foggy] = [(); 5].map(|()| self.on());
        let layer = self.game.spawn(LayerOf(self.game.board));
        if glue {
            self.game.add_plugins(StepRulePlugin::<Glue>::default());
            self.game.configure(Glue);
        }
        for position in every_tile(self.model.size) {
            let (terrain, mut price) = self.terrain();
            let tile = self.game.spawn_tile(position, terrain);
            if layered && self.rng.u8(..4) == 0 {
                let (terrain, above) = self.terrain();
                let blend = self.pick([Blend::Top, Blend::Worse, Blend::Better, Blend::Sum]);
                self.game.spawn((position, TilemapId(layer), terrain, blend));
                price = brute_force::blend(blend, price, above);
            }
            let mut ground = Ground { cost: price, ..default() };
            if roads && self.rng.bool() {
                self.game.insert(tile, Road(cost(0.5)));
                ground.road = Some(parts(cost(0.5)));
            }
            if hills {
                ground.height = self.rng.i32(-1..2);
                self.game.insert(tile, Height(ground.height as i8));
            }
            if glue && self.rng.u8(..6) == 0 {
                self.game.insert(tile, Sticky);
                ground.is_sticky = true;
            }
            if foggy {
                self.game.insert(tile, KnownTo(Side(0).into()));
            }
            self.model.ground.insert(position, ground);
        }
        if foggy {
            self.game.configure(Fog(Terrain::new(2)));
        }
    }

    fn crossings(&mut self, tiles: &[TilePos]) {
        let (barriers, portals) = (self.on() && self.model.big.is_none(), self.on());
        for (&from, &to) in tiles.iter().flat_map(|from| tiles.iter().map(move |to| (from, to))) {
            let price = Cost::new(self.rng.u32(..3));
            let crossing = if barriers
                && are_apart(self.model.kind, from, to, 1.0)
                && self.rng.u8(..10) == 0
            {
                self.pick([
                    Crossing::Wall,
                    Crossing::Ledge,
                    Crossing::OpenDoor,
                    Crossing::ClosedDoor(price),
                ])
            } else if portals && self.rng.u32(..300) == 0 {
                self.pick([Crossing::Portal(price), Crossing::OneWayPortal(price)])
            } else {
                continue;
            };
            self.game.spawn((Edge::on(self.game.board, from, to), crossing));
            self.model.crossings.push((from, to, crossing));
        }
    }

    fn mover(&mut self) -> Entity {
        let start =
            TilePos::new(self.rng.u32(..self.model.size.x - 1), self.rng.u32(1..self.model.size.y));
        let unit = self.game.unit_at(start);
        let class =
            MovementClass::default().with("forest", 2).with("sea", cost(0.5)).without("lava");
        self.model.spending =
            self.pick([Spending::Strict, Spending::Strict, Spending::Overdraw, Spending::OneStep]);
        let points = MovementPoints::new(self.rng.u32(1..6))
            .with_spending(self.model.spending)
            .holding(self.rng.u32(..7));
        self.model.full = parts(points.full());
        self.game.insert(unit, (Side(0), class, points));
        self.model.passes_allies = self.rng.u8(..4) > 0;
        if self.model.passes_allies {
            self.game.insert(unit, PassesAllies);
        }
        self.model.skirmisher = self.on() && self.on();
        if self.model.skirmisher {
            self.game.insert(unit, Skirmisher);
        }
        if self.on() {
            let climbing = Climbing {
                up: 1,
                down: self.rng.u8(1..3),
                cost_per_level: Cost::new(self.rng.u32(..2)),
            };
            self.game.insert(unit, *self.model.climbing.insert(climbing));
        }
        if self.on() && self.model.kind == TilemapType::Square {
            let cost = self.pick([FootprintCost::Mean, FootprintCost::Worst]);
            self.game.insert(
                unit,
                Footprint { cost: *self.model.big.insert(cost), ..Footprint::square(2) },
            );
        }
        unit
    }

    fn others(&mut self, tiles: &[TilePos]) {
        let zones = self.on() || self.on();
        self.game.insert_resource(Alliances(vec![[Side(0), Side(2)].into()]));
        for &tile in tiles.iter().take(self.rng.usize(..8)) {
            let side = self.pick([0, 0, 2, 1, 3]);
            let unit = self.game.spawn((UnitOf(self.game.board), OnTile(tile), Side(side)));
            let rule =
                self.pick([ZoneRule::StopOnEntry, ZoneRule::SlidingEndsTurn, ZoneRule::NoSliding]);
            let zone = zones.then_some(ZoneOfControl {
                rule,
                shape: self.pick([Adjacency::Around, Adjacency::Edges]),
            });
            zone.into_iter().for_each(|zone| self.game.insert(unit, zone));
            let is_ally = side.is_multiple_of(2);
            match self.rng.u8(..8) {
                0 => self.game.insert(unit, UnitLayer(1)),
                1 if !is_ally => self.game.insert(unit, (Hidden::default(), Ambush::default())),
                _ => self.model.others.push(Other { tile, is_ally, zone }),
            }
        }
    }
}

#[test]
fn range_preview_and_charge_agree_with_a_brute_force_search() {
    let mut rng = Rng::with_seed(6);
    for kind in [&MAP_TYPES[..], &[TilemapType::Square; 4]].concat().repeat(40) {
        let size = TilemapSize::new(rng.u32(3..7), rng.u32(2..6));
        let mut world = Builder {
            game: Game::empty(TacticalMovementPlugins::default(), size),
            model: Model { size, kind, ..default() },
            richness: rng.choice([0.0, 0.3, 0.6]).unwrap(),
            rng: &mut rng,
        };
        let mut tiles: Vec<_> = every_tile(size).collect();
        world.rng.shuffle(&mut tiles);
        world.board();
        world.tiles();
        let unit = world.mover();
        world.crossings(&tiles);
        let taken = world.model.under(world.game.tile_of(unit));
        world.others(
            &tiles.iter().copied().filter(|tile| !taken.contains(tile)).collect::<Vec<_>>(),
        );
        world.model.check(&mut world.game, unit, &tiles);
    }
}
