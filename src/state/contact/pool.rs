//! Lends lists of manifolds to the pairs that touch.
//!
//! In a heap most pairs do not, so manifolds kept within every pair would more than double the memory of contacts.
//! Lists that come back are kept, so a scene allocates only while more pairs touch than ever did before.

use super::CachedManifold;
use crate::base::memory::Footprint;
use crate::base::parallel::lock;
use std::sync::Mutex;

/// A list's capacity is a power of two, up to the most manifolds that a pair can have.
const SIZES: usize = u16::BITS as usize + 1;
/// When a size runs out, this share more of it is made.
const GROWTH_DIVISOR: usize = 8;

#[derive(Default)]
struct Shelf {
    spare: Vec<Vec<CachedManifold>>,
    made: usize,
}

#[derive(Default)]
pub(crate) struct ManifoldPool(Mutex<[Shelf; SIZES]>);

impl ManifoldPool {
    /// Whether `list` is of the size that is lent for `count` manifolds.
    #[inline(always)]
    pub fn suits(list: &Vec<CachedManifold>, count: usize) -> bool {
        list.capacity() == if count == 0 { 0 } else { count.next_power_of_two() }
    }

    /// Empties `list`, and exchanges it if it does not suit `count` manifolds.
    #[inline]
    pub fn refit(&self, list: &mut Vec<CachedManifold>, count: usize) {
        list.clear();
        if Self::suits(list, count) {
            return;
        }
        let mut shelves = lock(&self.0);
        if let Some(size) = list.capacity().checked_ilog2() {
            shelves[size as usize].spare.push(core::mem::take(list));
        }
        if count > 0 {
            let capacity = count.next_power_of_two();
            *list = shelves[capacity.ilog2() as usize].take(capacity);
        }
    }

    /// Frees the lists that are not lent.
    pub fn trim(&self) {
        lock(&self.0).iter_mut().for_each(|shelf| shelf.made -= core::mem::take(&mut shelf.spare).len());
    }

    /// How many manifolds its lists have room for, lent or not.
    pub fn capacity(&self) -> usize {
        lock(&self.0).iter().enumerate().map(|(size, shelf)| shelf.made << size).sum()
    }
}

impl Footprint for ManifoldPool {
    fn bytes(&self) -> usize {
        self.capacity() * size_of::<CachedManifold>() + lock(&self.0).iter().map(|it| it.spare.bytes()).sum::<usize>()
    }
}

impl Shelf {
    fn take(&mut self, capacity: usize) -> Vec<CachedManifold> {
        if self.spare.is_empty() {
            let more = self.made / GROWTH_DIVISOR + (GROWTH_DIVISOR / capacity).max(1);
            self.made += more;
            self.spare.reserve(self.made);
            self.spare.resize_with(more, || Vec::with_capacity(capacity));
            // Lent in the order of their addresses, they are read in that order.
            self.spare.reverse();
        }
        self.spare.pop().unwrap_or_default()
    }
}
