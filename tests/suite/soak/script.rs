//! Draws a random game: a small crowded map, a mix of rules, and what the game does meanwhile.

use fastrand::Rng;

use super::action::{Action, BoardRule, Manner, Paint, Rule, Tile, Way};
use crate::{game::*, oracle::are_apart};

/// The ticks in which the game does things.
pub const BUSY: u32 = 80;

#[derive(Clone, Debug)]
pub struct Script {
    pub kind: TilemapType,
    pub size: TilemapSize,
    /// In the order of their ticks.
    pub cues: Vec<Cue>,
}

#[derive(Clone, Debug)]
pub struct Cue(pub u32, pub Source, pub Action);

/// An observer acts on the first such event from its tick on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    System,
    MoveStarted,
    StepStarted,
    TileEntered,
    StepTurnedBack,
    MoveEnded,
}

struct Author {
    rng: Rng,
    kind: TilemapType,
    size: TilemapSize,
    units: u8,
    /// The rules of this game, of tiles and of units, each with how many in a hundred have it.
    paints: Vec<(usize, u8)>,
    rules: Vec<(usize, u8)>,
    crossings: Vec<Crossing>,
    edges: Vec<(Tile, Tile)>,
}

const PAINTS: usize = 9;
const RULES: usize = 13;

impl Script {
    pub fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        // Big units need squares.
        let kind = MAP_TYPES.get(seed as usize % 12).copied().unwrap_or(TilemapType::Square);
        let size = TilemapSize::new(rng.u32(4..9), rng.u32(2..6));
        let richness = rng.choice([0.2, 0.4, 0.8]).unwrap();
        let mut some_of = |count, odds: &[u8]| -> Vec<_> {
            let draw = |index| (rng.f32() < richness).then(|| (index, *rng.choice(odds).unwrap()));
            (0..count).filter_map(draw).collect()
        };
        let (paints, mut rules) = (some_of(PAINTS, &[5, 10, 20]), some_of(RULES, &[25, 50, 100]));
        let price = Cost::new(1);
        let crossings = [
            Crossing::Wall,
            Crossing::Ledge,
            Crossing::ClosedDoor(price),
            Crossing::ClosedDoor(Cost::ZERO),
            Crossing::LockedDoor,
            Crossing::Portal(price),
            Crossing::OneWayPortal(price),
        ];
        let crossings = some_of(crossings.len(), &[0]).iter().map(|it| crossings[it.0]).collect();
        rules.extend((rng.u8(..4) > 0).then_some((RULES, 90)));
        let units = rng.u8(size.count() as u8 / 6..=size.count() as u8 / 2).clamp(2, 12);
        let mut author = Author { rng, kind, size, units, paints, rules, crossings, edges: vec![] };
        let set_up = author.set_up(richness).into_iter();
        let mut cues: Vec<_> = set_up.map(|action| Cue(0, Source::System, action)).collect();
        cues.extend(author.play());
        Self { kind, size, cues }
    }
}

impl Author {
    fn pick<T, const N: usize>(&mut self, options: [T; N]) -> T {
        self.rng.choice(options).unwrap()
    }

    fn tile(&mut self) -> Tile {
        (self.rng.u32(..self.size.x), self.rng.u32(..self.size.y))
    }

    fn unit(&mut self) -> u8 {
        self.rng.u8(..self.units)
    }

    fn terrain(&mut self) -> Terrain {
        let (forest, sea) = (Terrain::new(2).named("forest"), Terrain::IMPASSABLE.named("sea"));
        self.pick([Terrain::new(0), Terrain::new(1), Terrain::new(3), forest, forest, sea])
    }

    fn paint(&mut self, index: usize) -> Paint {
        match index {
            0 => Paint::Terrain(Terrain::IMPASSABLE),
            1 | 2 => Paint::Terrain(self.terrain()),
            3 => {
                let blend = self.pick([Blend::Top, Blend::Worse, Blend::Better, Blend::Sum]);
                Paint::Stack(self.terrain(), blend)
            }
            4 => Paint::Road,
            5 => Paint::Height(self.rng.i8(-1..3)),
            6 => Paint::Penalty(self.rng.u32(1..6)),
            7 => Paint::Sticky,
            _ => Paint::Hole,
        }
    }

    fn rule(&mut self, unit: u8, index: usize) -> Action {
        use ZoneRule::*;
        let rule = match index {
            0 => Rule::Speed(self.pick([1.5, 3.0, 8.0, 40.0])),
            1 => Rule::Wader,
            2 => Rule::OneTurnOrders,
            3 | 4 => Rule::PassesAllies,
            5 | 6 => Rule::MakesWay,
            7 => Rule::Zone(ZoneOfControl {
                rule: self.pick([StopOnEntry, SlidingEndsTurn, NoSliding]),
                shape: self.pick([Adjacency::Around, Adjacency::Edges]),
            }),
            8 => Rule::Skirmisher,
            9 => Rule::Hidden,
            10 => Rule::Ambush,
            11 => Rule::Climbing,
            12 => Rule::ManualPace,
            _ => {
                use Spending::*;
                let spending = self.pick([Strict, Strict, Overdraw, OneStep]);
                return Action::Points(
                    unit,
                    MovementPoints::new(self.rng.u32(2..8)).with_spending(spending),
                );
            }
        };
        Action::Rule(unit, rule)
    }

    fn edge(&mut self) -> Option<Action> {
        let (crossing, from) = (*self.rng.choice(&self.crossings)?, self.tile());
        let is_portal = matches!(crossing, Crossing::Portal(_) | Crossing::OneWayPortal(_));
        let is_beside = |to| are_apart(self.kind, TilePos::new(from.0, from.1), to, 1.0);
        let ends: Vec<_> = every_tile(self.size).filter(|&to| is_portal || is_beside(to)).collect();
        let to = self.rng.choice(ends).map(|to| (to.x, to.y))?;
        self.edges.extend((!is_portal).then_some((from, to)));
        Some(Action::Edge(from, to, Some(crossing)))
    }

    fn set_up(&mut self, richness: f32) -> Vec<Action> {
        use {CornerCutting::*, DiagonalCost::*};
        let diagonals = Diagonals {
            cost: self.pick([One, Sqrt2, OneAndAHalf]),
            corners: self.pick([Never, OneSide, Always]),
        };
        let can_wrap = self.size.x.is_multiple_of(2) && self.kind != MAP_TYPES[2];
        let mut actions = vec![Action::Board(BoardRule::Alliance)];
        for (rule, odds) in [
            (BoardRule::Diagonals(diagonals), 0.4),
            (BoardRule::Wrap, if can_wrap { richness } else { 0.0 }),
            (BoardRule::ChargeTileLeft, richness / 3.0),
            (BoardRule::Glue, richness),
            (BoardRule::Fog, richness / 2.0),
        ] {
            actions.extend((self.rng.f32() < odds).then_some(Action::Board(rule)));
        }
        let is_foggy = matches!(actions.last(), Some(Action::Board(BoardRule::Fog)));
        for tile in every_tile(self.size).map(|tile| (tile.x, tile.y)) {
            for (index, odds) in self.paints.clone() {
                let paint = self.paint(index);
                let odds = if matches!(paint, Paint::Road) { 3 * odds } else { odds };
                actions.extend((self.rng.u8(..100) < odds).then_some(Action::Paint(tile, paint)));
            }
            let sides = (0..2).filter(|_| is_foggy && self.rng.u8(..3) > 0);
            actions.extend(sides.map(|side| Action::Paint(tile, Paint::Reveal(side))));
        }
        actions.extend((0..self.size.count() / 6).filter_map(|_| self.edge()));
        let sides = self.pick([&[][..], &[0], &[0], &[0, 0, 1], &[0, 0, 0, 2, 1]]);
        let [has_big, has_layers] = [(); 2].map(|()| self.rng.f32() < richness);
        let has_big = has_big && self.kind == TilemapType::Square;
        let mut tiles: Vec<_> = every_tile(self.size).map(|tile| (tile.x, tile.y)).collect();
        self.rng.shuffle(&mut tiles);
        for (unit, tile) in (0..self.units).zip(tiles) {
            let side = if has_big && unit < 2 { 2 } else { 1 };
            let layer = u8::from(has_layers && self.rng.u8(..4) == 0);
            actions.push(Action::Spawn(unit, tile, side, layer));
            actions
                .extend(self.rng.choice(sides).map(|&side| Action::Rule(unit, Rule::Side(side))));
            for (index, odds) in self.rules.clone() {
                let rule = self.rule(unit, index);
                actions.extend((self.rng.u8(..100) < odds).then_some(rule));
            }
        }
        actions
    }

    fn order(&mut self, unit: u8) -> Action {
        let manner = self.pick([
            Manner::Plain,
            Manner::Plain,
            Manner::Plain,
            Manner::Instant,
            Manner::Provisional,
        ]);
        let way = match self.rng.u8(..20) {
            0 => Way::Via(self.tile()),
            1 | 2 => Way::Nearest,
            3 => Way::Along,
            4 => Way::SingleStep,
            5 => Way::Shove,
            6 => Way::Teleport,
            7 | 8 => return Action::Swap(unit, self.unit()),
            9 => {
                let units = (0..self.units).filter(|_| self.rng.bool()).collect();
                return Action::Group(units, self.tile(), manner);
            }
            _ => Way::Best,
        };
        Action::Order(unit, self.tile(), way, manner)
    }

    fn meddling(&mut self, unit: u8) -> Option<Action> {
        let tile = self.tile();
        Some(match self.rng.u8(..36) {
            0..3 => Action::Cancel(unit),
            3 => Action::RemoveOrder(unit),
            4 | 5 => Action::Pause(unit, self.rng.bool()),
            6 | 7 => Action::Disable(unit, self.rng.bool()),
            8 => Action::DisableBoard(self.rng.u8(..5) == 0),
            9 => Action::Commit(unit),
            10..13 => Action::Undo(unit),
            13 | 14 => Action::Refill(unit),
            15 | 16 => Action::RefillSide(0),
            17 => Action::Spend(unit, self.rng.u32(1..4)),
            18 => Action::Place(unit, tile),
            19 => Action::Despawn(unit),
            20 => {
                self.units += 1;
                Action::Spawn(self.units - 1, tile, 1, 0)
            }
            21..24 => Action::Paint(tile, Paint::Terrain(self.terrain())),
            24 | 25 => {
                let index = self.rng.usize(..PAINTS);
                Action::Paint(tile, self.paint(index))
            }
            26 => Action::Paint(tile, Paint::Reveal(0)),
            27 => self.edge()?,
            28 => {
                let &(from, to) = self.rng.choice(&self.edges)?;
                let door = Crossing::ClosedDoor(Cost::new(1));
                Action::Edge(from, to, self.pick([None, Some(door), Some(Crossing::LockedDoor)]))
            }
            29 => {
                let index = self.rng.usize(..RULES);
                self.rule(unit, index)
            }
            30 => Action::Rule(unit, Rule::Side(self.rng.u8(..3))),
            31 | 32 => Action::PaintAhead(unit, Paint::Terrain(Terrain::IMPASSABLE)),
            33 | 34 => Action::PaintAhead(unit, Paint::Terrain(self.terrain())),
            _ => Action::Save,
        })
    }

    fn play(&mut self) -> Vec<Cue> {
        // In a calm game, most moves are left alone.
        let (orders, meddling) = (self.units * self.pick([2, 4, 7]), self.pick([0, 1, 3]));
        let mut cues =
            Vec::from([20, 40, 60].map(|tick| Cue(tick, Source::System, Action::RefillSide(0))));
        for index in 0..orders {
            // Many set off at once, and so meet.
            let (unit, tick) = match index < self.units.min(orders / 2) {
                true => (index, 1),
                false => (self.unit(), self.rng.u32(1..BUSY - 10)),
            };
            let order = self.order(unit);
            if matches!(order, Action::Order(.., Manner::Provisional)) && self.rng.bool() {
                cues.push(Cue(tick + self.rng.u32(1..9), self.source(), Action::Undo(unit)));
            }
            cues.push(Cue(tick, self.source(), order));
            for _ in 0..self.rng.u8(..=meddling) {
                let victim = if self.rng.bool() { unit } else { self.unit() };
                let (tick, source) = (tick + self.rng.u32(..9), self.source());
                cues.extend(self.meddling(victim).map(|action| Cue(tick, source, action)));
            }
        }
        cues.sort_by_key(|cue| cue.0);
        cues
    }

    fn source(&mut self) -> Source {
        use Source::*;
        let observer = self.pick([
            MoveStarted,
            StepStarted,
            TileEntered,
            TileEntered,
            StepTurnedBack,
            MoveEnded,
        ]);
        self.pick([System, System, observer])
    }
}
