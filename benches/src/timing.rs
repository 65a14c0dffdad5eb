use std::{
    hint::black_box,
    time::{Duration, Instant},
};

/// The mean microseconds for each input in the best of a few passes, and the answers.
pub fn time<I: Copy, T>(inputs: &[I], mut work: impl FnMut(I) -> T) -> (f64, Vec<T>) {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    for pass in 1.. {
        let (took, answers) = once(|| inputs.iter().map(|&input| black_box(work(input))).collect());
        best = best.min(took);
        if inputs.is_empty()
            || began.elapsed() > Duration::from_millis(if pass < 3 { 3000 } else { 200 })
        {
            return (best.as_secs_f64() * 1e6 / inputs.len() as f64, answers);
        }
    }
    unreachable!()
}

pub fn once<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let began = Instant::now();
    let result = work();
    (began.elapsed(), result)
}

/// A peer's time, and how many times ours that is.
pub fn versus(peer: f64, ours: f64) -> String {
    format!("{peer:.1} ({:.1}x)", peer / ours)
}

pub fn header(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}
