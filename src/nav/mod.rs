//! Every rule and every search, on plain data.
//!
//! Nothing here reads the ECS, so the same code serves a system, a background task, an AI's look-ahead
//! and a unit test. Each folder imports only those before it: `storage`, `search`, `grid`, `world`,
//! `rules`, `queries` and `pibt`.

pub mod grid;
pub mod pibt;
pub mod queries;
pub mod rules;
pub mod search;
pub mod storage;
#[cfg(test)]
mod tests;
pub mod world;
