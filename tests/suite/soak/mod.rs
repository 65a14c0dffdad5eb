//! Random games with every rule on every grid, which the game meddles with, saves and loads.
//!
//! `SOAK_GAMES=5000` plays more of them, and `SOAK_GAMES=120..121` plays one. A game that fails is cut
//! down to the few actions that it needs, and printed with its events.

mod action;
mod model;
mod play;
mod referee;
mod script;
mod snapshots;

use std::{
    collections::BTreeMap,
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
};

use play::{Run, play};
use referee::Referee;
use script::Script;

/// Plays a script plainly, and then with interruptions that must change nothing.
fn judge(script: &Script, saves: [u32; 2]) -> Referee {
    let attempt = |run| {
        catch_unwind(AssertUnwindSafe(|| play(script, run))).unwrap_or_else(|panic| {
            let mut referee = Referee::default();
            referee.fail("a panic", panic.downcast_ref::<String>());
            referee
        })
    };
    let mut plain = attempt(Run::Plain);
    if plain.fault.is_some() {
        return plain;
    }
    let mut other = attempt(Run::Interrupted(saves));
    if other.fault.is_none() && other.log != plain.log {
        let first = plain.log.iter().zip(&other.log).find(|(a, b)| a != b);
        other.fault = Some(("two runs differ", format!("{first:?}")));
    }
    plain.counts.insert("saves loaded", other.counts.get("saves loaded").copied().unwrap_or(0));
    plain.fault = other.fault;
    plain
}

/// Leaves out ever shorter runs of a list, for as long as it still fails.
fn shrink<T: Clone>(mut list: Vec<T>, fails: impl Fn(&[T]) -> bool) -> Vec<T> {
    let mut run = list.len().div_ceil(2);
    while run > 0 {
        let (before, mut start) = (list.len(), 0);
        while start < list.len() {
            let shorter = [&list[..start], &list[(start + run).min(list.len())..]].concat();
            if fails(&shorter) { list = shorter } else { start += run }
        }
        if run > 1 || list.len() == before {
            run /= 2;
        }
    }
    list
}

/// The ticks on which a game is saved and loaded.
fn saves(seed: u64) -> [u32; 2] {
    [2 + seed as u32 % 23, 25 + seed as u32 % 53]
}

fn seeds() -> Range<u64> {
    let games = std::env::var("SOAK_GAMES").unwrap_or("120".into());
    let (first, end) = games.split_once("..").unwrap_or(("0", &games));
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn random_games_keep_every_guarantee_and_pay_for_every_step() {
    let (mut counts, mut failures) = (BTreeMap::<_, u64>::new(), Vec::new());
    for seed in seeds() {
        let (script, saves) = (Script::random(seed), saves(seed));
        let referee = judge(&script, saves);
        referee.counts.iter().for_each(|(&what, count)| *counts.entry(what).or_default() += count);
        failures.extend(referee.fault.map(|fault| (seed, fault, script, saves)));
    }
    println!("{} games: {counts:#?}", seeds().count());
    failures.iter().for_each(|(seed, fault, ..)| println!("game {seed}: {fault:?}"));
    if let Some((seed, (kind, _), script, saves)) = failures.into_iter().next() {
        let judge_with = |cues: &[_]| judge(&Script { cues: cues.to_vec(), ..script }, saves);
        let cues = shrink(script.cues.clone(), |cues| {
            judge_with(cues).fault.is_some_and(|it| it.0 == kind)
        });
        let Referee { fault, log, .. } = judge_with(&cues);
        let cues: Vec<_> = cues.iter().map(|cue| format!("{cue:?}")).collect();
        let (cues, log) = (cues.join("\n"), log[..log.len().min(200)].join("\n"));
        panic!("game {seed}, on {:?} {:?}: {fault:?}\n{cues}\n\n{log}", script.kind, script.size);
    }
    if seeds().count() >= 100 {
        assert!(counts.len() == 16 && counts.values().all(|&count| count > 0), "{counts:?}");
    }
}

#[test]
fn games_that_once_broke_a_guarantee_keep_them_all() {
    for seed in [1147, 1214, 1506, 1511, 1530, 1604, 2185, 2704, 3182, 3386, 3460, 4204, 4260, 4277]
    {
        assert_eq!(judge(&Script::random(seed), saves(seed)).fault, None, "game {seed}");
    }
}

#[test]
fn random_games_keep_them_through_saves_that_a_later_version_loads() {
    for seed in seeds().step_by(3) {
        let fault = play(&Script::random(seed), Run::Upgraded(saves(seed))).fault;
        assert_eq!(fault, None, "game {seed}");
    }
}

/// The events of a game, for a comparison with those of another version.
pub fn log(seed: u64) -> Vec<String> {
    play(&Script::random(seed), Run::Plain).log
}

#[test]
fn a_failing_game_is_cut_down_to_the_actions_that_it_needs() {
    let fails = |list: &[u32]| [7, 8, 61].iter().all(|needed| list.contains(needed));
    assert_eq!(shrink((0..100).collect(), fails), [7, 8, 61]);
}
