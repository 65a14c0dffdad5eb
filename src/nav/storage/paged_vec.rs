use std::{
    ops::{Index, IndexMut},
    sync::Arc,
};

const PAGE: usize = 2048;

/// An array of a fixed length. It can be a little longer than was asked for.
#[derive(Clone, Default)]
pub struct PagedVec<T>(Vec<Arc<[T; PAGE]>>);

/// A borrowed [`PagedVec`], which takes one load fewer to read.
#[derive(Clone, Copy)]
pub struct Pages<'a, T>(&'a [Arc<[T; PAGE]>]);

impl<T: Copy> Pages<'_, T> {
    #[inline(always)]
    pub fn at(self, index: usize) -> T {
        self.0[index / PAGE][index % PAGE]
    }
}

impl<T: Copy> PagedVec<T> {
    /// It takes one page of memory until it is written to.
    pub fn filled(value: T, len: usize) -> Self {
        Self(std::iter::repeat_n(Arc::new([value; PAGE]), len.div_ceil(PAGE)).collect())
    }

    pub fn map<U>(&self, convert: impl Fn(T) -> U) -> PagedVec<U> {
        let page = |page: &Arc<[T; PAGE]>| Arc::new(std::array::from_fn(|at| convert(page[at])));
        PagedVec(self.0.iter().map(page).collect())
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        Some(self.0.get(index / PAGE)?[index % PAGE])
    }

    #[inline]
    pub fn pages(&self) -> Pages<'_, T> {
        Pages(&self.0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        self.0.iter().flat_map(|page| page.iter().copied())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flat_map(|page| Arc::make_mut(page).iter_mut())
    }
}

impl<T> Index<usize> for PagedVec<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.0[index / PAGE][index % PAGE]
    }
}

impl<T: Copy> IndexMut<usize> for PagedVec<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut Arc::make_mut(&mut self.0[index / PAGE])[index % PAGE]
    }
}
