//! A seeded battle of orders, edits and despawns. All its state is in the world, so it can be saved.

use fastrand::Rng;

use crate::game::*;

const MAP: &str = "\
    .......#........ / .......#..22.... / ................ / ..33...#........ / .......#....#... / \
    .......#....#... / ###.####........ / .......#..0..... / ................ / ................ / \
    .......#...44... / .......#........";
const UNITS: u32 = 30;
/// The ticks in which things happen.
pub const BUSY: u32 = 700;

#[derive(Component, Clone, Copy, Reflect)]
#[reflect(Component)]
#[type_path = "battle"]
pub struct Number(u32);

#[derive(Resource, Reflect)]
#[reflect(Resource)]
#[type_path = "battle"]
pub struct Script {
    seed: u64,
    pub tick: u32,
    /// Orders given, less those that have ended.
    pub open_orders: i32,
}

/// Each event, with units as their numbers.
#[derive(Resource, Default)]
pub struct Chronicle {
    pub lines: Vec<String>,
}

/// The systems, for a game that has its board and units already or will load them.
pub fn plugin(app: &mut App) {
    app.init_resource::<Chronicle>()
        .add_systems(FixedUpdate, play.before(MovementSystems::Sync))
        .add_observer(|_: On<MoveEnded>, mut script: ResMut<Script>| script.open_orders -= 1);
    note(app, |started: &MoveStarted, _| format!("starts for {}", started.cost));
    note(app, |step: &StepStarted, _| {
        format!("steps to {:?} in {:?}", step.to.tile, step.duration)
    });
    note(app, |entered: &TileEntered, _| format!("pays {}", entered.cost));
    note(app, |_: &StepTurnedBack, _| "turns back".into());
    note(app, |ended: &MoveEnded, numbers| match ended.outcome {
        MoveOutcome::Blocked(Blocker::Unit(by)) => format!("is blocked by {}", name(numbers, by)),
        outcome => outcome.to_string(),
    });
}

type Numbers<'w, 's> = Query<'w, 's, &'static Number>;

fn name(numbers: &Numbers, unit: Entity) -> String {
    numbers.get(unit).map_or("a despawned unit".into(), |number| number.0.to_string())
}

fn note<E: EntityEvent>(app: &mut App, line: fn(&E, &Numbers) -> String) {
    app.add_observer(
        move |event: On<E>, script: Res<Script>, numbers: Numbers, mut log: ResMut<Chronicle>| {
            let unit = name(&numbers, event.event_target());
            log.lines.push(format!("{} {unit} {}", script.tick, line(&event, &numbers)));
        },
    );
}

/// Odd seeds have diagonals.
pub fn muster(seed: u64, extra: fn(&mut App), order: impl Fn(&mut Vec<u32>)) -> Game {
    muster_with(TacticalMovementPlugins::default(), seed, extra, order)
}

pub fn muster_with(
    plugins: impl PluginGroup,
    seed: u64,
    extra: fn(&mut App),
    order: impl Fn(&mut Vec<u32>),
) -> Game {
    let mut game = Game::with(plugins, MAP);
    game.add_plugins(plugin).insert_resource(Script { seed, tick: 0, open_orders: 0 });
    extra(&mut game);
    if seed % 2 == 1 {
        game.configure(Diagonals::default());
    }
    let mut numbers: Vec<_> = (0..UNITS).collect();
    order(&mut numbers);
    for number in numbers {
        let rng = &mut Rng::with_seed(seed << 8 | u64::from(number));
        let tile = match number {
            0..2 => game.at(number * 13, 0),
            _ => game.at((number - 2) % 14 + 1, 8 + (number - 2) / 14),
        };
        let (side, speed) = (Side(u8::from(number % 7 == 6)), Speed(3.0 + 9.0 * rng.f32()));
        let unit = game.spawn((UnitOf(game.board), OnTile(tile), Number(number), side, speed));
        match number {
            0..2 => game.insert(unit, Footprint::square(2)),
            2..6 => game.insert(unit, MovementPoints::new(7)),
            6 | 13 => game.insert(unit, ZoneOfControl::default()),
            _ => {}
        }
        if rng.u8(..4) > 0 {
            game.insert(unit, MakesWay);
        }
    }
    game
}

fn play(
    mut script: ResMut<Script>,
    units: Query<(Entity, &Number)>,
    board: Single<Entity, With<Board>>,
    map: BoardGeometry,
    paths: Pathfinder,
    mut commands: Commands,
) {
    script.tick += 1;
    if script.tick.is_multiple_of(100) {
        commands.trigger(RefillSide(Side(0)));
    }
    let rng = &mut Rng::with_seed(script.seed << 32 | u64::from(script.tick));
    let mut units: Vec<_> = units.iter().collect();
    units.sort_by_key(|(_, number)| number.0);
    rng.shuffle(&mut units);
    let (entity, tile) = (units[0].0, TilePos::new(rng.u32(..16), rng.u32(..12)));
    match rng.u32(..200) {
        _ if script.tick > BUSY => {}
        0..24 => {
            script.open_orders += 1;
            commands.trigger(MoveTo::new(entity, tile));
        }
        24..26 => {
            script.open_orders += 8;
            commands.trigger(MoveGroup::new(units[..8].iter().map(|unit| unit.0), tile));
        }
        26..28 => commands.trigger(CancelMove { entity }),
        28 => commands.entity(entity).despawn(),
        29..35 if paths.units_at(Place::new(*board, tile)).next().is_none() => {
            let terrain = rng.choice([Terrain::IMPASSABLE, Terrain::new(1), Terrain::new(2)]);
            commands
                .entity(map.tile_entity(Place::new(*board, tile)).unwrap())
                .insert(terrain.unwrap());
        }
        _ => {}
    }
}

/// Runs until nothing more will happen, and gives the log.
pub fn fight(game: &mut Game) -> Vec<String> {
    let mut orders = game.world_mut().query::<&Order>();
    loop {
        game.update();
        let &Script { tick, open_orders, .. } = game.world().resource();
        assert!(tick < BUSY + 64 * 120, "an order never ended");
        if tick > BUSY && orders.iter(game.world()).next().is_none() {
            assert_eq!(open_orders, 0);
            return std::mem::take(&mut game.world_mut().resource_mut::<Chronicle>().lines);
        }
    }
}
