//! Battles under a referee, which must come out the same however they are run.

use std::time::Duration;

use bevy::{
    app::PluginGroupBuilder, ecs::schedule::MultiThreadedExecutor, time::TimeUpdateStrategy,
};

use super::{
    battle::{fight, muster, muster_with},
    referee::Referee,
};
use crate::game::*;

#[test]
fn no_unit_overlaps_or_steps_illegally_and_every_order_ends_once() {
    let seeds = std::env::var("SOAK_SEEDS").map_or(6, |seeds| seeds.parse().unwrap());
    let log: Vec<_> =
        (0..seeds).flat_map(|seed| fight(&mut muster(seed, Referee::plugin, |_| {}))).collect();
    for event in ["arrived", "blocked by", "turns back", "despawned", "replaced"] {
        assert!(log.iter().any(|line| line.contains(event)), "nothing {event}");
    }
}

#[test]
fn the_log_is_the_same_at_any_frame_rate_on_any_threads_for_any_entities_and_on_a_server() {
    fn at<const FPS: u32>(app: &mut App) {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / FPS));
    }
    let threads = |app: &mut App| {
        app.edit_schedule(FixedUpdate, |tick| _ = tick.set_executor(MultiThreadedExecutor::new()));
    };
    for seed in [10, 11] {
        let expected = fight(&mut muster(seed, |_| {}, |_| {}));
        assert!(expected.len() > 1000);
        assert_eq!(fight(&mut muster(seed, |_| {}, |order| order.reverse())), expected);
        let server =
            PluginGroupBuilder::start::<TacticalMovementPlugins>().add(MovementPlugin::default());
        assert_eq!(fight(&mut muster_with(server, seed, |_| {}, |_| {})), expected);
        for setting in [at::<30>, at::<240>, threads] {
            assert_eq!(fight(&mut muster(seed, setting, |_| {})), expected);
        }
    }
}
