//! Whatever a game does, and wherever it saves, the save loads with all that it holds.

use bevy::ecs::entity_disabling::Disabled;
use fastrand::Rng;

use super::*;

const SIDE: u32 = 4;

#[derive(Resource)]
struct Meddler {
    rng: Rng,
    board: Entity,
    units: Vec<Entity>,
    saves: Vec<String>,
    /// What observers may yet do in this tick.
    spare: u32,
}

fn meddle(world: &mut World) {
    let Meddler { rng, board, units, .. } = world.resource_mut::<Meddler>().into_inner();
    let (mut rng, board, units) = (rng.fork(), *board, units.clone());
    let [entity, other] = [(); 2].map(|_| *rng.choice(&units).unwrap());
    let [at, to] = [(); 2].map(|_| TilePos::new(rng.u32(..SIDE), rng.u32(..SIDE)));
    let beside = TilePos::new(at.x + 1, at.y);
    let is_there = |it: &EntityRef| it.get() == Some(&at);
    let tile = world.iter_entities().find(is_there).map_or(Entity::PLACEHOLDER, |it| it.id());
    fn set(world: &mut World, entity: Entity, bundle: impl Bundle) {
        _ = world.get_entity_mut(entity).map(|mut it| _ = it.insert(bundle));
    }
    fn unset<B: Bundle>(world: &mut World, entity: Entity) {
        _ = world.get_entity_mut(entity).map(|mut it| _ = it.remove::<B>());
    }
    let order = MoveTo::new(entity, to);
    match rng.u32(..44) {
        0..8 => world.trigger(order),
        8 => world.trigger(order.provisional()),
        9 => world.trigger(order.instant()),
        10 => world.trigger(order.teleport()),
        11 => world.trigger(order.shove()),
        12 => world.trigger(order.or_nearest()),
        13 => world.trigger(MoveGroup::new(units, to)),
        14..16 => world.trigger(SwapPlaces { entity, with: other }),
        16 => world.trigger(CancelMove { entity }),
        17 => world.trigger(UndoMove { entity }),
        18..20 => world.trigger(RefillSide(Side(0))),
        20 => set(world, entity, (UnitOf(board), OnTile(beside))),
        21 => unset::<UnitOf>(world, entity),
        22 => set(world, entity, MovementPoints::new(rng.u32(..6))),
        23 => set(world, entity, Footprint::square(rng.u8(..3))),
        24 => set(world, entity, PassesAllies),
        25 => set(world, entity, MakesWay),
        26 => set(world, entity, (Side(1), Hidden::default(), ZoneOfControl::default())),
        27 => set(world, tile, Disabled),
        28..30 => unset::<(Disabled, Footprint, Hidden)>(world, entity),
        30 => unset::<Order>(world, entity),
        31 => set(world, tile, Terrain::IMPASSABLE),
        32..34 => set(world, tile, Terrain::new(rng.u16(..4))),
        34 => _ = world.try_despawn(tile),
        35 => _ = world.spawn((at, TilemapId(board))),
        36 => _ = world.spawn((Edge::on(board, at, beside), Crossing::ClosedDoor(Cost::new(1)))),
        37 => _ = world.spawn((Edge::on(board, at, to), Crossing::Portal(Cost::new(1)))),
        38 => set(world, board, Fog::default()),
        39 => set(world, tile, KnownTo(Sides::ALL)),
        40 => set(world, board, Diagonals::default()),
        41 => set(world, board, rng.choice(MAP_TYPES).unwrap()),
        42 => world.get_mut::<TilemapSize>(board).unwrap().x = rng.u32(SIDE - 1..=SIDE),
        _ => _ = (rng.u8(..4) == 0).then(|| world.try_despawn(entity)),
    }
    world.flush();
}

fn meddle_or_save(world: &mut World) {
    let mut meddler = world.resource_mut::<Meddler>();
    let Some(spare) = meddler.spare.checked_sub(1) else { return };
    meddler.spare = spare;
    match meddler.rng.u8(..24) {
        0..4 => meddle(world),
        4 => {
            let text = format().save(world, &[]).unwrap();
            world.resource_mut::<Meddler>().saves.push(text);
        }
        _ => {}
    }
}

fn saves_of_a_game(seed: u64) -> Vec<String> {
    fn on<E: EventPattern>(app: &mut App) {
        app.add_observer(|_: On<E>, mut commands: Commands| commands.queue(meddle_or_save));
    }
    let mut game = Game::new(".... / .... / .... / ....");
    let recruit = |at| game.spawn((UnitOf(game.board), OnTile(at), Side(0)));
    let units = every_tile(TilemapSize::new(SIDE, SIDE)).step_by(3).map(recruit).collect();
    let (rng, board) = (Rng::with_seed(seed), game.board);
    game.insert_resource(Meddler { rng, board, units, saves: Vec::new(), spare: 0 });
    game.insert_resource(Time::<Fixed>::from_hz(12.0));
    let observers = [
        on::<MoveStarted>,
        on::<StepStarted>,
        on::<TileEntered>,
        on::<StepTurnedBack>,
        on::<MoveEnded>,
        on::<Insert<(OnTile, MovementPoints, Crossing)>>,
        on::<Add<AwaitingTurn>>,
    ];
    observers.iter().for_each(|add| add(&mut game));
    for _ in 0..80 {
        game.world_mut().resource_mut::<Meddler>().spare = 20;
        meddle(game.world_mut());
        meddle_or_save(game.world_mut());
        game.update();
    }
    game.world_mut().remove_resource::<Meddler>().unwrap().saves
}

/// A save's lines, without the sign of a zero.
fn contents(text: &str) -> Vec<String> {
    text.replace("-0.0,", "0.0,").replace("-0.0)", "0.0)").lines().map(String::from).collect()
}

#[test]
fn a_save_from_any_tick_or_observer_of_a_meddling_game_loads_whole() {
    let seeds = std::env::var("SOAK_SEEDS").map_or(12, |seeds| seeds.parse().unwrap());
    let mut loads = 0;
    for seed in 0..seeds {
        // Each is loaded over the one before.
        let mut game = fresh();
        for text in saves_of_a_game(seed) {
            let loaded = format().load(game.world_mut(), &[], &text);
            assert_eq!(loaded, Ok(()), "seed {seed}: {text}");
            let (before, after) = (contents(&text), contents(&save(&mut game)));
            assert_eq!(before.iter().zip(&after).find(|(a, b)| a != b), None, "seed {seed}");
            assert_eq!(before.len(), after.len(), "seed {seed}");
            game.ticks(2);
            let later = format_2::of_another_version(&text);
            assert_eq!(format().load(game.world_mut(), &[], &later), Ok(()), "seed {seed}");
            game.ticks(3);
            loads += 1;
        }
    }
    println!("{loads} saves");
    assert!(loads > 2 * seeds);
}
