//! What a game can do. A whole game is a list of these, its set-up included, so any can be left out.

use bevy::ecs::entity_disabling::Disabled;

use crate::{
    game::*,
    mixed_rules::{Glue, Sticky},
};

/// Names a unit in every app that it is loaded into.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Reflect)]
#[reflect(Component)]
pub struct Number(pub u8);

pub type Tile = (u32, u32);

#[derive(Clone, Debug)]
pub enum Action {
    Board(BoardRule),
    Paint(Tile, Paint),
    /// The tile that a unit will next be at rest on.
    PaintAhead(u8, Paint),
    Edge(Tile, Tile, Option<Crossing>),
    /// With the side of its footprint, and its layer.
    Spawn(u8, Tile, u8, u8),
    Rule(u8, Rule),
    Place(u8, Tile),
    Despawn(u8),
    Order(u8, Tile, Way, Manner),
    Group(Vec<u8>, Tile, Manner),
    Swap(u8, u8),
    Cancel(u8),
    RemoveOrder(u8),
    Pause(u8, bool),
    Disable(u8, bool),
    DisableBoard(bool),
    Commit(u8),
    Undo(u8),
    Refill(u8),
    RefillSide(u8),
    Points(u8, MovementPoints),
    Spend(u8, u32),
    Save,
}

#[derive(Clone, Copy, Debug)]
pub enum BoardRule {
    Diagonals(Diagonals),
    Wrap,
    ChargeTileLeft,
    Fog,
    Glue,
    Alliance,
}

#[derive(Clone, Copy, Debug)]
pub enum Paint {
    Terrain(Terrain),
    Stack(Terrain, Blend),
    Hole,
    Road,
    Height(i8),
    Penalty(u32),
    Sticky,
    Reveal(u8),
}

#[derive(Clone, Copy, Debug)]
pub enum Rule {
    Side(u8),
    Speed(f32),
    Wader,
    OneTurnOrders,
    PassesAllies,
    MakesWay,
    Zone(ZoneOfControl),
    Skirmisher,
    Hidden,
    Ambush,
    Climbing,
    ManualPace,
}

#[derive(Clone, Debug)]
pub enum Way {
    Best,
    Via(Tile),
    Nearest,
    /// Along the route that a preview gives.
    Along,
    /// These two go to the neighbour that lies towards the tile.
    SingleStep,
    Shove,
    Teleport,
}

#[derive(Clone, Copy, Debug)]
pub enum Manner {
    Plain,
    Instant,
    Provisional,
}

pub fn board(world: &mut World) -> Entity {
    world.query_filtered::<Entity, (With<Board>, Allow<Disabled>)>().single(world).unwrap()
}

pub fn units(world: &mut World) -> Vec<(u8, Entity)> {
    let mut units = world.query_filtered::<(&Number, Entity), Allow<Disabled>>();
    let mut units: Vec<_> = units.iter(world).map(|(number, unit)| (number.0, unit)).collect();
    units.sort();
    units
}

pub fn tiles_under(tile: TilePos, side: u8, width: u32) -> Vec<TilePos> {
    let block = every_tile(TilemapSize::new(side.into(), side.into()));
    block.map(|at| TilePos::new((tile.x + at.x) % width, tile.y.wrapping_sub(at.y))).collect()
}

fn pos(&(x, y): &Tile) -> TilePos {
    TilePos::new(x, y)
}

/// Whether a block lies on the map, and no other unit of a layer stands in it.
fn has_room(world: &mut World, unit: Option<Entity>, tile: TilePos, side: u8, layer: u8) -> bool {
    let board = board(world);
    let size = *world.get::<TilemapSize>(board).unwrap();
    let block = tiles_under(tile, side, size.x);
    let mut others = world
        .query_filtered::<(Entity, &OnTile, Option<&Footprint>, Option<&UnitLayer>), Allow<Disabled>>();
    tile.x + u32::from(side) <= size.x
        && tile.y + 1 >= side.into()
        && others.iter(world).all(|(other, on, footprint, its_layer)| {
            let its = tiles_under(on.0, footprint.map_or(1, |it| it.width), size.x);
            Some(other) == unit
                || its_layer.map_or(0, |it| it.0) != layer
                || its.iter().all(|tile| !block.contains(tile))
        })
}

fn toggle(world: &mut World, entity: Entity, marker: impl Component, is_on: bool) {
    fn remove<C: Component>(mut entity: EntityWorldMut, _: C) {
        entity.remove::<C>();
    }
    match is_on {
        true => _ = world.entity_mut(entity).insert(marker),
        false => remove(world.entity_mut(entity), marker),
    }
}

fn ask<T>(world: &mut World, question: impl FnOnce(&mut Pathfinder) -> T) -> T {
    let mut state = bevy::ecs::system::SystemState::<Pathfinder>::new(world);
    question(&mut state.get_mut(world).unwrap())
}

pub fn save_format() -> SaveFormat {
    SaveFormat::default().with::<Number>().with::<Sticky>().with::<Glue>()
}

impl Action {
    /// Whether it sets points.
    pub fn sets_points(&self) -> bool {
        use Action::*;
        matches!(self, Undo(_) | Refill(_) | RefillSide(_) | Points(..) | Spend(..))
    }

    /// Whether it can close a tile or change a price.
    pub fn is_an_edit(&self) -> bool {
        use Action::*;
        matches!(
            self,
            Board(_) | Paint(..) | PaintAhead(..) | Edge(..) | Spawn(..) | Rule(..) | Place(..)
        )
    }

    /// It does nothing if it names a unit or a tile that is not there.
    pub fn apply(&self, world: &mut World) -> Option<()> {
        let (board, units) = (board(world), units(world));
        let unit = |number: &u8| Some(units.iter().find(|it| it.0 == *number)?.1);
        match self {
            Self::Board(rule) => rule.apply(world, board),
            Self::Paint(tile, paint) => paint.apply(world, board, pos(tile))?,
            Self::PaintAhead(number, paint) => {
                let ahead = world.get::<Route>(unit(number)?)?.start().tile;
                paint.apply(world, board, ahead)?
            }
            Self::Edge(from, to, crossing) => {
                let edge = Edge::on(board, pos(from), pos(to));
                let old = world.query::<(Entity, &Edge)>().iter(world).find(|it| *it.1 == edge);
                match (old.map(|it| it.0), *crossing) {
                    (old, None) => _ = world.despawn(old?),
                    (Some(old), Some(crossing)) => _ = world.entity_mut(old).insert(crossing),
                    (None, Some(crossing)) => _ = world.spawn((edge, crossing)),
                }
            }
            &Self::Spawn(number, ref tile, side, layer) => {
                has_room(world, None, pos(tile), side, layer).then_some(())?;
                let mut unit = world.spawn(Number(number));
                (side > 1).then(|| unit.insert(Footprint::square(side)));
                (layer > 0).then(|| unit.insert(UnitLayer(layer)));
                unit.insert((UnitOf(board), OnTile(pos(tile))));
            }
            Self::Rule(number, rule) => rule.apply(world.entity_mut(unit(number)?)),
            Self::Place(number, tile) => {
                let unit = unit(number)?;
                let side = world.get::<Footprint>(unit).map_or(1, |it| it.width);
                let layer = world.get::<UnitLayer>(unit).map_or(0, |it| it.0);
                has_room(world, Some(unit), pos(tile), side, layer).then_some(())?;
                world.entity_mut(unit).insert(OnTile(pos(tile)));
            }
            Self::Despawn(number) => _ = world.despawn(unit(number)?),
            Self::Order(number, tile, way, manner) => {
                let order = way.order(world, unit(number)?, pos(tile))?;
                world.trigger(manner.of(order));
            }
            Self::Group(numbers, tile, manner) => {
                let order = |unit| manner.of(MoveTo::new(unit, pos(tile)));
                world.trigger(numbers.iter().filter_map(unit).map(order).collect::<MoveGroup>());
            }
            Self::Swap(a, b) => world.trigger(SwapPlaces { entity: unit(a)?, with: unit(b)? }),
            Self::Cancel(number) => world.trigger(CancelMove { entity: unit(number)? }),
            Self::RemoveOrder(number) => _ = world.entity_mut(unit(number)?).remove::<Order>(),
            Self::Pause(number, is_on) => toggle(world, unit(number)?, Paused, *is_on),
            Self::Disable(number, is_on) => toggle(world, unit(number)?, Disabled, *is_on),
            Self::DisableBoard(is_on) => toggle(world, board, Disabled, *is_on),
            Self::Commit(number) => world.trigger(CommitMove { entity: unit(number)? }),
            Self::Undo(number) => world.trigger(UndoMove { entity: unit(number)? }),
            Self::Refill(number) => world.trigger(Refill { entity: unit(number)? }),
            Self::RefillSide(side) => world.trigger(RefillSide(Side(*side))),
            Self::Points(number, points) => _ = world.entity_mut(unit(number)?).insert(*points),
            Self::Spend(number, points) => {
                let held = *world.get::<MovementPoints>(unit(number)?)?;
                world.entity_mut(unit(number)?).insert(held.spend(*points));
            }
            Self::Save => _ = save_format().save(world, &[]).expect("the save was refused"),
        }
        world.flush();
        Some(())
    }
}

impl BoardRule {
    fn apply(self, world: &mut World, board: Entity) {
        let mut board = world.entity_mut(board);
        match self {
            Self::Diagonals(diagonals) => _ = board.insert(diagonals),
            Self::Wrap => _ = board.insert(Wrap::X),
            Self::ChargeTileLeft => _ = board.insert(ChargeTileLeft),
            Self::Fog => _ = board.insert(Fog(Terrain::new(1))),
            Self::Glue => _ = board.insert(Glue),
            Self::Alliance => world.insert_resource(Alliances(vec![[Side(0), Side(2)].into()])),
        }
    }
}

impl Paint {
    fn apply(self, world: &mut World, board: Entity, tile: TilePos) -> Option<()> {
        let layer = world.query_filtered::<Entity, With<LayerOf>>().single(world).unwrap();
        let mut tiles = world.query::<(Entity, &TilePos, &TilemapId)>();
        let [ground, stacked] = [board, layer]
            .map(|map| Some(tiles.iter(world).find(|it| (*it.1, it.2.0) == (tile, map))?.0));
        let mut ground = world.entity_mut(ground?);
        match self {
            Self::Terrain(terrain) => _ = ground.insert(terrain),
            Self::Road => _ = ground.insert(Road(cost(0.5))),
            Self::Height(height) => _ = ground.insert(Height(height)),
            Self::Penalty(penalty) => _ = ground.insert(Penalty(Cost::new(penalty))),
            Self::Sticky => _ = ground.insert(Sticky),
            Self::Reveal(side) => {
                let known = ground.get::<KnownTo>().map_or(Sides::NONE, |known| known.0);
                ground.insert(KnownTo(known.with(Side(side))));
            }
            Self::Stack(terrain, blend) => {
                let stacked = stacked.unwrap_or_else(|| world.spawn((tile, TilemapId(layer))).id());
                world.entity_mut(stacked).insert((terrain, blend));
            }
            Self::Hole => {
                ground.despawn();
                world.despawn(stacked?);
            }
        }
        Some(())
    }
}

impl Rule {
    fn apply(self, mut unit: EntityWorldMut) {
        match self {
            Self::Side(side) => unit.insert(Side(side)),
            Self::Speed(speed) => unit.insert(Speed(speed)),
            Self::Wader => unit.insert(MovementClass::default().with("sea", 1).without("forest")),
            Self::OneTurnOrders => unit.insert(OneTurnOrders),
            Self::PassesAllies => unit.insert(PassesAllies),
            Self::MakesWay => unit.insert(MakesWay),
            Self::Zone(zone) => unit.insert(zone),
            Self::Skirmisher => unit.insert(Skirmisher),
            Self::Hidden => unit.insert(Hidden::default()),
            Self::Ambush => unit.insert((Hidden::default(), Ambush::default())),
            Self::Climbing => {
                unit.insert(Climbing { up: 1, down: 2, cost_per_level: Cost::new(1) })
            }
            Self::ManualPace => unit.insert(ManualPace),
        };
    }
}

impl Way {
    fn order(&self, world: &mut World, unit: Entity, tile: TilePos) -> Option<MoveTo> {
        let here = world.get::<OnTile>(unit)?.0;
        let mut to_a_neighbor = || {
            let direction = Dir2::new(Vec2::from(tile) - Vec2::from(here)).ok()?;
            Some(MoveTo::new(unit, ask(world, |paths| paths.neighbor(unit, direction))?))
        };
        Some(match self {
            Self::Best => MoveTo::new(unit, tile),
            Self::Via(waypoint) => MoveTo::new(unit, tile).via([pos(waypoint)]),
            Self::Nearest => MoveTo::new(unit, tile).or_nearest(),
            Self::SingleStep => to_a_neighbor()?.single_step(),
            Self::Shove => to_a_neighbor()?.shove(),
            Self::Teleport => MoveTo::new(unit, tile).teleport(),
            Self::Along => {
                MoveTo::along(unit, &ask(world, |paths| paths.preview(unit, tile)).ok()?)
            }
        })
    }
}

impl Manner {
    fn of(self, order: MoveTo) -> MoveTo {
        match self {
            Self::Plain => order,
            Self::Instant => order.instant(),
            Self::Provisional => order.provisional(),
        }
    }
}
