//! A headless app with one map, and a log of what its units did.

use std::time::Duration;

pub use bevy::prelude::*;
use bevy::{
    diagnostic::DiagnosticsStore,
    ecs::{schedule::SingleThreadedExecutor, system::RunSystemOnce},
    time::TimeUpdateStrategy,
};
pub use bevy_ecs_tilemap::prelude::*;
pub use bevy_tactical_movement::prelude::*;

pub const MAP_TYPES: [TilemapType; 9] = [
    TilemapType::Square,
    TilemapType::Isometric(IsoCoordSystem::Diamond),
    TilemapType::Isometric(IsoCoordSystem::Staggered),
    TilemapType::Hexagon(HexCoordSystem::Row),
    TilemapType::Hexagon(HexCoordSystem::RowEven),
    TilemapType::Hexagon(HexCoordSystem::RowOdd),
    TilemapType::Hexagon(HexCoordSystem::Column),
    TilemapType::Hexagon(HexCoordSystem::ColumnEven),
    TilemapType::Hexagon(HexCoordSystem::ColumnOdd),
];

/// The ticks that a step of cost 1 takes at the default speed.
pub const STEP: u32 = 16;

pub fn cost(points: f64) -> Cost {
    points.try_into().unwrap()
}

pub fn every_tile(size: TilemapSize) -> impl Iterator<Item = TilePos> + Clone {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| TilePos::new(x, y)))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Logged {
    Started,
    Step(TilePos),
    TurnedBack,
    Entered(TilePos),
    Ended(MoveOutcome),
}

/// Each event with its unit and the fixed time.
#[derive(Resource, Default)]
pub struct Log(pub Vec<(Entity, Logged, Duration)>);

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    pub app: App,
    pub board: Entity,
    pub size: TilemapSize,
    marks: Vec<(char, TilePos)>,
}

impl Game {
    /// Rows from the top, with ` / ` between them. A digit is a cost, `#` a wall and `_` a cell with
    /// no tile. Anything else costs 1 and marks its tile.
    pub fn new(map: &str) -> Self {
        Self::with(TacticalMovementPlugins::default(), map)
    }

    pub fn with(plugins: impl PluginGroup, map: &str) -> Self {
        let rows: Vec<_> = map.rsplit(" / ").collect();
        let size = TilemapSize::new(rows[0].len() as u32, rows.len() as u32);
        let mut game = Self::empty(plugins, size);
        for (tile, symbol) in every_tile(size).zip(rows.concat().chars()) {
            game.marks.push((symbol, tile));
            let terrain = match symbol {
                '_' => continue,
                '#' => Terrain::IMPASSABLE,
                _ => Terrain::new(symbol.to_digit(10).unwrap_or(1) as u16),
            };
            game.spawn_tile(tile, terrain);
        }
        game
    }

    /// Plain ground with no tile entities.
    pub fn open(width: u32, height: u32) -> Self {
        let mut game =
            Self::empty(TacticalMovementPlugins::default(), TilemapSize::new(width, height));
        game.configure(EmptyCells::default());
        game
    }

    pub fn empty(plugins: impl PluginGroup, size: TilemapSize) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, plugins))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .init_resource::<Log>();
        log(&mut app, |_: &MoveStarted| Logged::Started);
        log(&mut app, |step: &StepStarted| Logged::Step(step.to.tile));
        log(&mut app, |_: &StepTurnedBack| Logged::TurnedBack);
        log(&mut app, |entered: &TileEntered| Logged::Entered(entered.at.tile));
        log(&mut app, |ended: &MoveEnded| Logged::Ended(ended.outcome));
        let grid = (TilemapGridSize::new(16.0, 16.0), TilemapTileSize::new(16.0, 16.0));
        let board = app.world_mut().spawn((Board, size, grid, Transform::default())).id();
        // Handing each small system to another thread would take most of the tests' time.
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        // The first frame takes no time.
        app.world_mut().resource_mut::<Time<Real>>().update_with_duration(Duration::ZERO);
        Self { app, board, size, marks: Vec::new() }
    }

    pub fn configure(&mut self, settings: impl Bundle) {
        self.insert(self.board, settings);
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn remove<B: Bundle>(&mut self, entity: Entity) {
        self.world_mut().entity_mut(entity).remove::<B>();
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn despawn(&mut self, entity: Entity) {
        self.world_mut().entity_mut(entity).despawn();
    }

    pub fn get<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.world().get(entity)
    }

    pub fn spawn_tile(&mut self, tile: TilePos, rest: impl Bundle) -> Entity {
        self.spawn((tile, TilemapId(self.board), rest))
    }

    /// Counts from the top left, as the map is written.
    pub fn at(&self, x: u32, y: u32) -> TilePos {
        TilePos::new(x, self.size.y - 1 - y)
    }

    pub fn place(&self, tile: TilePos) -> Place {
        Place::new(self.board, tile)
    }

    pub fn marked(&self, mark: char) -> impl Iterator<Item = TilePos> + use<> {
        self.marks
            .clone()
            .into_iter()
            .filter_map(move |(symbol, tile)| (symbol == mark).then_some(tile))
    }

    pub fn mark(&self, mark: char) -> TilePos {
        self.marked(mark).next().unwrap()
    }

    pub fn unit_at(&mut self, tile: TilePos) -> Entity {
        self.spawn((UnitOf(self.board), OnTile(tile), Transform::default()))
    }

    pub fn unit(&mut self, mark: char) -> Entity {
        self.unit_at(self.mark(mark))
    }

    pub fn tile_entity(&mut self, tile: TilePos) -> Entity {
        let place = self.place(tile);
        self.world_mut()
            .run_system_once(move |map: BoardGeometry| map.tile_entity(place))
            .unwrap()
            .unwrap()
    }

    pub fn paint(&mut self, tile: TilePos, components: impl Bundle) {
        let tile = self.tile_entity(tile);
        self.insert(tile, components);
    }

    pub fn ask<T>(&mut self, question: impl FnOnce(&mut Pathfinder) -> T) -> T {
        let mut state = bevy::ecs::system::SystemState::<Pathfinder>::new(self.world_mut());
        question(&mut state.get_mut(self.world_mut()).unwrap())
    }

    /// The cost from `S` to `G`.
    pub fn cost(&mut self) -> Result<Cost, RouteError> {
        let (start, goal) = (Search::on(self.board, self.mark('S')), self.mark('G'));
        self.ask(|paths| Ok(paths.route(start, goal)?.cost()))
    }

    pub fn trigger<'a>(&mut self, event: impl Event<Trigger<'a>: Default>) {
        self.world_mut().trigger(event);
        self.world_mut().flush();
    }

    pub fn send(&mut self, unit: Entity, mark: char) {
        self.trigger(MoveTo::new(unit, self.mark(mark)));
    }

    pub fn ticks(&mut self, count: u32) {
        (0..count).for_each(|_| self.update());
    }

    /// Runs until every order has ended, or waits for the game.
    pub fn settle(&mut self) {
        for _ in 0..20_000 {
            self.update();
            let mut busy = self.world_mut().query_filtered::<(), (
                Or<(With<Order>, With<Step>)>,
                Without<AwaitingTurn>,
                Without<Paused>,
            )>();
            if busy.iter(self.world()).next().is_none() {
                return;
            }
        }
        panic!("an order never ended");
    }

    /// Gives an order, and runs until it ends.
    pub fn carry_out(&mut self, order: MoveTo) -> MoveOutcome {
        let unit = order.entity;
        let before = self.outcomes(unit).len();
        self.trigger(order);
        self.settle();
        let [outcome] = self.outcomes(unit)[before..] else { panic!("not one ending") };
        outcome
    }

    /// Gives an order and refills the unit until it ends. Returns where each turn ended.
    pub fn march(&mut self, order: MoveTo) -> Vec<TilePos> {
        let entity = order.entity;
        self.trigger(order);
        let mut stops = Vec::new();
        while stops.is_empty() || self.get::<Order>(entity).is_some() {
            if !stops.is_empty() {
                self.trigger(Refill { entity });
            }
            self.settle();
            stops.push(self.tile_of(entity));
            assert!(stops.len() < 500, "the march never ended");
        }
        stops
    }

    /// The tiles that searches claimed in the last frame. It needs [`SearchDiagnosticsPlugin`].
    pub fn tiles_searched(&self) -> u32 {
        let store = self.world().resource::<DiagnosticsStore>();
        store.get(&SearchDiagnosticsPlugin::TILES).unwrap().value().unwrap() as u32
    }

    pub fn points(&self, unit: Entity) -> Cost {
        self.get::<MovementPoints>(unit).unwrap().left()
    }

    pub fn tile_of(&self, unit: Entity) -> TilePos {
        self.get::<OnTile>(unit).unwrap().0
    }

    pub fn position(&self, unit: Entity) -> Vec2 {
        self.get::<GlobalTransform>(unit).unwrap().translation().xy()
    }

    pub fn events(&self, unit: Entity) -> Vec<Logged> {
        let log = self.world().resource::<Log>().0.iter();
        log.filter_map(|&(of, event, _)| (of == unit).then_some(event)).collect()
    }

    pub fn entered(&self, unit: Entity) -> Vec<TilePos> {
        let entered = |event| if let Logged::Entered(tile) = event { Some(tile) } else { None };
        self.events(unit).into_iter().filter_map(entered).collect()
    }

    pub fn outcomes(&self, unit: Entity) -> Vec<MoveOutcome> {
        let ended = |event| if let Logged::Ended(outcome) = event { Some(outcome) } else { None };
        self.events(unit).into_iter().filter_map(ended).collect()
    }
}

fn log<E: EntityEvent>(app: &mut App, entry: fn(&E) -> Logged) {
    app.add_observer(move |event: On<E>, time: Res<Time<Fixed>>, mut log: ResMut<Log>| {
        log.0.push((event.event_target(), entry(&event), time.elapsed()));
    });
}
