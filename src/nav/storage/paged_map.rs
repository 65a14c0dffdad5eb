use std::{hash::Hash, sync::Arc};

use bevy::{ecs::entity::Entity, platform::collections::HashMap};
use bevy_ecs_tilemap::tiles::TilePos;

/// Keys that are close together share a page.
pub trait PagedKey: Copy + Eq + Hash {
    /// It is a small number, for any key.
    fn page(self) -> usize;
}

impl PagedKey for Entity {
    #[inline]
    fn page(self) -> usize {
        // A snapshot numbers its own entities from the top.
        let index = self.index_u32();
        index.min(!index) as usize / 512 % 4096
    }
}

impl PagedKey for TilePos {
    #[inline]
    fn page(self) -> usize {
        (self.y / 32 % 32 * 32 + self.x / 32 % 32) as usize
    }
}

/// A hash map. The order of its entries must decide nothing.
#[derive(Clone)]
pub struct PagedMap<K, V> {
    pages: Arc<Vec<Option<Arc<HashMap<K, V>>>>>,
    len: usize,
}

impl<K, V> Default for PagedMap<K, V> {
    fn default() -> Self {
        Self { pages: Arc::default(), len: 0 }
    }
}

impl<K: PagedKey, V: Clone> PagedMap<K, V> {
    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        self.pages.get(key.page())?.as_ref()?.get(&key)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        self.pages.iter().flatten().flat_map(|page| page.iter()).map(|(&key, value)| (key, value))
    }

    /// Inserts a value or removes it, and returns the one that was there.
    pub fn set(&mut self, key: K, value: Option<V>) -> Option<V> {
        if value.is_none() && self.get(key).is_none() {
            return None;
        }
        let pages = Arc::make_mut(&mut self.pages);
        pages.resize(pages.len().max(key.page() + 1), None);
        let page = Arc::make_mut(pages[key.page()].get_or_insert_default());
        self.len += usize::from(value.is_some());
        let old = match value {
            Some(value) => page.insert(key, value),
            None => page.remove(&key),
        };
        self.len -= usize::from(old.is_some());
        old
    }
}
