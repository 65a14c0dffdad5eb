//! One saved game, in the system's folder for temporary files.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_tactical_movement::prelude::*;

use crate::{
    hud::{ALERT, INK, News},
    troops::Kind,
    turns::Turn,
};

fn format() -> SaveFormat {
    SaveFormat::default().with::<Kind>()
}

fn file() -> PathBuf {
    std::env::temp_dir().join("bevy_tactical_movement_demo.ron")
}

pub fn save(_: On<PointerClick>, mut commands: Commands) {
    commands.queue(attempt("Saved", |world, map| {
        Ok(std::fs::write(file(), format().save(world, &[map])?)?)
    }));
}

pub fn load(_: On<PointerClick>, mut commands: Commands) {
    commands.queue(attempt("Loaded", |world, map| {
        let text = std::fs::read_to_string(file()).map_err(|_| "nothing has been saved")?;
        Ok(format().load(world, &[map], &text)?)
    }));
}

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Whose turn it is, is not saved, so both wait for the player's.
fn attempt(
    done: &'static str,
    action: fn(&mut World, Entity) -> Outcome,
) -> impl Command<Out = ()> {
    move |world: &mut World| {
        let outcome = match world.query_filtered::<Entity, With<Board>>().single(world) {
            Ok(map) if *world.resource::<State<Turn>>() == Turn::Player => action(world, map),
            _ => Err("wait for your turn".into()),
        };
        let (news, color) = match outcome {
            Ok(()) => (done.into(), INK),
            Err(error) => (format!("Not {}: {error}", done.to_lowercase()), ALERT),
        };
        info!("{news}");
        let now = world.resource::<Time>().elapsed_secs();
        world.insert_resource(News(Some((news, color, now))));
    }
}
