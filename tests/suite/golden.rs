//! The events of some rich games, as hashes. A change that is not meant to alter any step keeps them.
//!
//! After one that is, `GOLDEN=record cargo test --test suite golden` writes them again. With
//! `GOLDEN_LOGS=folder`, the events themselves are written there, to compare with another version's.

use std::{env, fs, path::Path};

use crate::{crowds::battle, soak};

/// FNV-1a, since the standard library's hashers may change between versions.
fn hash(text: &str) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}

#[test]
fn recorded_games_take_the_same_steps() {
    let battles = (0..4).map(|seed| {
        (format!("battle-{seed}"), battle::fight(&mut battle::muster(seed, |_| {}, |_| {})))
    });
    let games = (0..60).map(|seed| (format!("game-{seed}"), soak::log(seed)));
    let mut hashes = Vec::new();
    for (name, log) in battles.chain(games) {
        let text = log.join("\n");
        if let Some(folder) = env::var_os("GOLDEN_LOGS") {
            fs::write(Path::new(&folder).join(&name), &text).unwrap();
        }
        hashes.push(format!("{name}: {} events, {:016x}", log.len(), hash(&text)));
    }
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden.txt");
    if env::var_os("GOLDEN").is_some_and(|it| it == "record") {
        fs::write(&file, hashes.join("\n") + "\n").unwrap();
    }
    let recorded = fs::read_to_string(file).unwrap();
    hashes.retain(|hash| recorded.lines().all(|line| line != hash));
    assert!(hashes.is_empty(), "these games have changed: {hashes:#?}");
}
