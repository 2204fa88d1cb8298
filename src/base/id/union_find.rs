//! Disjoint sets, with path halving.

use crate::base::memory::footprint;

/// Each set is named by its least item, so a parent never comes after its child.
#[derive(Default)]
pub(crate) struct UnionFind(Vec<u32>);

footprint!(UnionFind { 0 });

impl UnionFind {
    pub fn new(count: usize) -> Self {
        let mut sets = Self::default();
        sets.reset(count);
        sets
    }

    /// Puts each of `count` items in a set of its own.
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count as u32);
    }

    pub fn parents(&self) -> &[u32] {
        &self.0
    }

    #[inline(always)]
    pub fn root(&mut self, mut item: usize) -> usize {
        loop {
            let parent = self.0[item];
            let grandparent = self.0[parent as usize];
            if parent == grandparent {
                return parent as usize;
            }
            self.0[item] = grandparent;
            item = grandparent as usize;
        }
    }

    #[inline(always)]
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.0[a.max(b)] = a.min(b) as u32;
        }
    }
}
