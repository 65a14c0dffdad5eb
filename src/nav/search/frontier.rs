//! The wave's queue.

use super::topology::Cell;
use crate::model::Cost;

const DIGIT_BITS: u32 = 12;
const BUCKETS: usize = 1 << DIGIT_BITS;
const LEVELS: usize = u64::BITS.div_ceil(DIGIT_BITS) as usize;
const WORD: usize = u64::BITS as usize;

/// A bucket queue that skips empty buckets and stays the same size at any scale of cost.
///
/// Keys are read as 12-bit digits, like the wheels of an odometer. An entry waits on the level of
/// the highest digit in which it differs from the present time, so each bucket of level 0 holds
/// one exact key. When level 0 runs dry, time jumps to the next bucket in use above it, whose
/// entries move down. No key may be earlier than the last one taken.
///
/// Of equal keys the newest comes first, which sends a bounded wave straight across open ground.
pub struct Frontier {
    now: u64,
    levels: Box<[Level; LEVELS]>,
    /// Every bucket is a list threaded through this, so a warm queue never allocates.
    entries: Vec<Entry>,
    free: u32,
}

#[derive(Clone, Copy)]
pub struct Bucket {
    pub key: Cost,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    cell: Cell,
    next: u32,
}

/// Ends a list. The entry at this index is never used.
const END: u32 = 0;

struct Level {
    heads: [u32; BUCKETS],
    /// A bit for each bucket in use.
    used: [u64; BUCKETS / WORD],
    /// A bit for each word of `used` that is not zero.
    summary: u64,
}

impl Level {
    const EMPTY: Self = Self { heads: [END; BUCKETS], used: [0; BUCKETS / WORD], summary: 0 };

    #[inline]
    fn first(&self) -> Option<usize> {
        let word = self.summary.trailing_zeros() as usize;
        Some(word * WORD + self.used.get(word)?.trailing_zeros() as usize % WORD)
    }

    /// Puts an entry at the head of a bucket, and returns the one that was there.
    #[inline]
    fn link(&mut self, bucket: usize, entry: u32) -> u32 {
        self.used[bucket / WORD] |= 1 << (bucket % WORD);
        self.summary |= 1 << (bucket / WORD);
        std::mem::replace(&mut self.heads[bucket], entry)
    }

    /// Cuts a bucket's list down to `rest`.
    #[inline]
    fn cut(&mut self, bucket: usize, rest: u32) {
        self.heads[bucket] = rest;
        self.used[bucket / WORD] &= !(u64::from(rest == END) << (bucket % WORD));
        self.summary &= !(u64::from(self.used[bucket / WORD] == 0) << (bucket / WORD));
    }
}

impl Default for Frontier {
    fn default() -> Self {
        Self {
            now: 0,
            levels: Box::new([Level::EMPTY; LEVELS]),
            entries: vec![Entry::default()],
            free: END,
        }
    }
}

impl Frontier {
    pub fn clear(&mut self) {
        for level in self.levels.iter_mut() {
            while let Some(bucket) = level.first() {
                level.cut(bucket, END);
            }
        }
        self.entries.truncate(1);
        self.free = END;
        self.now = 0;
    }

    #[inline]
    pub fn push(&mut self, Cost(key): Cost, cell: Cell) {
        debug_assert!(key >= self.now, "the heuristic is not consistent");
        if self.free == END {
            self.free = self.entries.len() as u32;
            self.entries.push(Entry::default());
        }
        let index = self.free;
        let next = self.link(key, index);
        let entry = Entry { key, cell, next };
        self.free = std::mem::replace(&mut self.entries[index as usize], entry).next;
    }

    /// The bucket with the least key.
    #[inline]
    pub fn first(&mut self) -> Option<Bucket> {
        loop {
            match self.levels[0].first() {
                Some(index) => return Some(Bucket { key: Cost(self.now | index as u64) }),
                None => self.advance()?,
            }
        }
    }

    /// Whether any entry is left at the key last taken.
    pub fn holds(&self, Cost(key): Cost) -> bool {
        self.levels[0].heads[key as usize % BUCKETS] != END
    }

    /// Takes a bucket's newest entry.
    #[inline]
    pub fn pop(&mut self, bucket: Bucket) -> Option<Cell> {
        let bucket = bucket.key.0 as usize % BUCKETS;
        let index = Some(self.levels[0].heads[bucket]).filter(|&index| index != END)?;
        let entry = &mut self.entries[index as usize];
        self.levels[0].cut(bucket, entry.next);
        entry.next = std::mem::replace(&mut self.free, index);
        Some(entry.cell)
    }

    #[inline]
    fn link(&mut self, key: u64, entry: u32) -> u32 {
        let differing = key ^ self.now;
        let level = match differing >> (2 * DIGIT_BITS) {
            0 => u32::from(differing >= BUCKETS as u64),
            _ => differing.ilog2() / DIGIT_BITS,
        };
        let bucket = (key >> (level * DIGIT_BITS)) as usize % BUCKETS;
        self.levels[level as usize].link(bucket, entry)
    }

    /// Jumps to the first bucket in use above level 0, and moves its entries down.
    fn advance(&mut self) -> Option<()> {
        let (level, bucket) = (1..LEVELS).find_map(|at| Some((at, self.levels[at].first()?)))?;
        let mut index = self.levels[level].heads[bucket];
        self.levels[level].cut(bucket, END);
        self.now = self.entries[index as usize].key & (u64::MAX << (level as u32 * DIGIT_BITS));
        while index != END {
            let Entry { key, next, .. } = self.entries[index as usize];
            self.entries[index as usize].next = self.link(key, index);
            index = next;
        }
        Some(())
    }
}
