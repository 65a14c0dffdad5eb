//! Where a query's result is kept.

use bevy::math::{URect, UVec2, uvec2};

const PAGE_SIDE: u32 = 8;
const PAGE_AREA: usize = (PAGE_SIDE * PAGE_SIDE) as usize;

/// Values on some of a map's tiles. Its size follows the tiles that have one, not the map's area.
#[derive(Clone, Debug)]
pub struct TileTable<T> {
    /// The pages that hold a value lie within this, corners included.
    span: URect,
    /// For each page of the span, its index in `pages`. All empty pages share index 0.
    directory: Vec<u32>,
    pages: Vec<[Option<T>; PAGE_AREA]>,
    len: usize,
}

impl<T: Copy> TileTable<T> {
    /// Tabulates `value` for each of `items`, of which there is at least one.
    pub fn new<I>(items: impl Iterator<Item = (UVec2, I)> + Clone, value: impl Fn(I) -> T) -> Self {
        let pages = items.clone().map(|(tile, _)| tile / PAGE_SIDE);
        let span = pages.clone().fold(URect::EMPTY, |span, page| span.union_point(page));
        let mut table = Self {
            span,
            directory: vec![0; (span.size() + 1).element_product() as usize],
            pages: Vec::new(),
            len: 0,
        };
        let mut page_count = 1;
        for page in pages {
            let entry = table.entry(page);
            if table.directory[entry] == 0 {
                table.directory[entry] = page_count;
                page_count += 1;
            }
        }
        table.pages = vec![[None; PAGE_AREA]; page_count as usize];
        for (tile, item) in items {
            let page = table.directory[table.entry(tile / PAGE_SIDE)];
            table.pages[page as usize][slot(tile)] = Some(value(item));
            table.len += 1;
        }
        table
    }

    #[inline]
    fn entry(&self, page: UVec2) -> usize {
        (page - self.span.min).dot(uvec2(1, self.span.width() + 1)) as usize
    }

    #[inline]
    pub fn get(&self, tile: UVec2) -> Option<T> {
        let page = Some(tile / PAGE_SIDE).filter(|&page| self.span.contains(page))?;
        self.pages[self.directory[self.entry(page)] as usize][slot(tile)]
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Every value, in an order that depends only on which tiles have one.
    pub fn iter(&self) -> impl Iterator<Item = (UVec2, T)> {
        let columns = self.span.width() + 1;
        let used = (0..).zip(&self.directory).filter(|&(_, &page)| page != 0);
        used.flat_map(move |(entry, &page)| {
            let corner = (self.span.min + uvec2(entry % columns, entry / columns)) * PAGE_SIDE;
            (0..).zip(&self.pages[page as usize]).filter_map(move |(slot, &value)| {
                Some((corner + uvec2(slot % PAGE_SIDE, slot / PAGE_SIDE), value?))
            })
        })
    }
}

#[inline]
fn slot(tile: UVec2) -> usize {
    (tile % PAGE_SIDE).dot(uvec2(1, PAGE_SIDE)) as usize
}
