//! Every test, in one binary, since each binary links Bevy. They use only the public API.

mod bad_input;
mod bevy_ways;
mod boards;
mod brute_force;
mod crowds;
mod determinism;
mod exactness;
#[cfg(all(feature = "tiled", feature = "ldtk", feature = "picking"))]
mod formats;
mod game;
mod glide;
mod golden;
mod imports;
mod landing;
#[cfg(all(feature = "overlay", feature = "picking"))]
mod leaks;
#[cfg(all(feature = "overlay", feature = "picking"))]
mod lifecycle;
mod mixed_rules;
mod oracle;
mod orders;
#[cfg(feature = "overlay")]
mod overlay;
#[cfg(feature = "picking")]
mod player;
mod plugins;
mod pockets;
#[cfg(feature = "picking")]
mod pointer;
mod queries;
mod readme;
mod rules;
mod saves;
mod scale;
mod schedule;
mod selection;
mod snapshots;
mod soak;
mod tables;
mod text_maps;
mod walking;
mod wesnoth;
