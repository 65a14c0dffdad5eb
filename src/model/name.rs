//! Names of terrain and classes.

use std::{borrow::Borrow, fmt};

use bevy::{ecs::intern::Interner, prelude::*};
use serde::{Deserialize, Deserializer, Serialize};

/// A name that is `Copy`, because each distinct spelling is stored once, for good.
///
/// ```
/// # use bevy_tactical_movement::prelude::*;
/// let name = InternedName::new(&String::from("Rider"));
/// assert_eq!((name.as_str(), name), ("Rider", InternedName::new("Rider")));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect, Serialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
#[type_path = "bevy_tactical_movement"]
pub struct InternedName(pub(crate) &'static str);

impl InternedName {
    /// Interns a name.
    pub fn new(name: &str) -> Self {
        static NAMES: Interner<str> = Interner::new();
        Self(NAMES.intern(name).0)
    }

    /// The name, as it was spelled.
    pub const fn as_str(self) -> &'static str {
        self.0
    }
}

impl Borrow<str> for InternedName {
    fn borrow(&self) -> &str {
        self.0
    }
}

impl fmt::Debug for InternedName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.0, formatter)
    }
}

impl fmt::Display for InternedName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.0)
    }
}

impl<'de> Deserialize<'de> for InternedName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|name| Self::new(&name))
    }
}

/// Two names are the same if they differ only in letter case and the blanks around them.
pub fn fold(name: &str) -> String {
    name.trim().to_lowercase()
}

/// Whether two names [`fold`] alike. For most, it allocates nothing.
pub fn is_same_name(one: &str, other: &str) -> bool {
    if one.is_ascii() && other.is_ascii() {
        one.trim().eq_ignore_ascii_case(other.trim())
    } else {
        fold(one) == fold(other)
    }
}
