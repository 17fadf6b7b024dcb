//! The lanes that pass a test, collected without a branch. Kernels first list the atom pairs that
//! may touch and then run down the list: testing pair by pair would be mostly mispredictions.

use fearless_simd::prelude::*;

#[derive(Default)]
pub(super) struct Worklist {
    items: Vec<u32>,
    count: usize,
}

impl Worklist {
    /// Empties the list, and makes room for `most` items.
    #[inline(always)]
    pub fn reset(&mut self, most: usize) {
        if self.items.len() < most + 16 {
            self.items.resize(most + 16, 0);
        }
        self.count = 0;
    }

    /// Adds `first + lane` for each lane that `mask` selects; true if there was one.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, first: usize, mask: S::mask32s) -> bool {
        let numbers = S::u32s::from_fn(simd, |lane| lane as u32) + first as u32;
        numbers
            .compress(mask)
            .store_slice(&mut self.items[self.count..][..S::f32s::LEN]);
        let added = mask.to_bitmask().count_ones() as usize;
        self.count += added;
        added != 0
    }

    #[inline(always)]
    pub fn items(&self) -> &[u32] {
        &self.items[..self.count]
    }
}
