//! Collections that copy on write, a page at a time, so that a clone and its edits cost little.

mod paged_map;
mod paged_vec;

pub(crate) use paged_map::PagedMap;
pub(crate) use paged_vec::{PagedVec, Pages};
