//! Rule files and editors' maps, through Bevy's asset system and the editors' real loaders.

mod drawn;
mod ldtk;
mod outside;
mod placed;
mod refused;
mod rule_files;
mod rule_syntax;
pub mod studio;
mod tiled;
mod tiled_geometry;
mod tiled_loader;
