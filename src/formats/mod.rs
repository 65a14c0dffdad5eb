//! Maps written as files.

mod text_map;

pub use text_map::{TextMap, TextMapError, TextMapFault};
