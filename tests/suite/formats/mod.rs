//! Rule files and editors' maps, through Bevy's asset system and the editors' real loaders.

mod drawn;
mod ldtk;
mod outside;
mod rule_files;
mod rule_syntax;
pub mod studio;
mod tiled;
mod tiled_geometry;
