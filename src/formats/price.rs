//! Costs as files spell them.

use serde::Deserialize;

use super::FileFault;
use crate::model::{Terrain, is_same_name};

/// A cost that has yet to be checked.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or \"impassable\"")]
pub enum Price {
    Number(f64),
    Word(String),
}

impl Price {
    /// Unnamed terrain of this price. A fault says what it is the price `of`.
    pub fn terrain(&self, of: &str) -> Result<Terrain, FileFault> {
        let points = match self {
            Self::Number(points) => *points,
            Self::Word(word) if is_same_name(word, "impassable") => return Ok(Terrain::IMPASSABLE),
            Self::Word(word) => word
                .trim()
                .parse()
                .map_err(|_| FileFault::UnknownCost { of: of.into(), word: word.clone() })?,
        };
        Terrain::fractional(points).map_err(|error| FileFault::BadCost { of: of.into(), error })
    }
}
