//! Every test, in one binary, since each binary links Bevy. They use only the public API.

mod bad_input;
mod boards;
mod determinism;
mod exactness;
mod game;
mod glide;
mod oracle;
mod orders;
#[cfg(feature = "overlay")]
mod overlay;
#[cfg(feature = "picking")]
mod pointer;
mod queries;
mod schedule;
mod text_maps;
mod walking;
