//! A list that starts on the stack, so that a compiled file can be allocated once, at its exact size.

use alloc::vec::Vec;

use arrayvec::ArrayVec;

/// Unlike a small vector it always adds on the stack, which takes half the instructions.
pub(super) struct Pile<T, const N: usize> {
    earlier: Vec<T>,
    recent: ArrayVec<T, N>,
}

impl<T: Copy, const N: usize> Pile<T, N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { earlier: Vec::new(), recent: ArrayVec::new() }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.earlier.len() + self.recent.len()
    }

    pub fn clear(&mut self) {
        self.earlier.clear();
        self.recent.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.extend_by(&[item], 1);
    }

    /// Adds the first `count` of `items`. Copying all of a short array is quicker than copying a part.
    #[inline(always)]
    pub fn extend_by(&mut self, items: &[T], count: usize) {
        let kept = self.recent.len() + count;
        match self.recent.try_extend_from_slice(items) {
            Ok(()) => self.recent.truncate(kept),
            Err(_) => {
                self.spill();
                self.earlier.extend_from_slice(&items[..count]);
            }
        }
    }

    #[cold]
    fn spill(&mut self) {
        self.earlier.reserve(2 * N);
        self.earlier.extend_from_slice(&self.recent);
        self.recent.clear();
    }

    #[inline(always)]
    pub fn copy_to(&self, list: &mut Vec<T>) {
        if !self.earlier.is_empty() {
            list.extend_from_slice(&self.earlier);
        }
        list.extend_from_slice(&self.recent);
    }
}
