//! Gathers pairs from many threads into one sorted list.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::math::Aabb;
use crate::base::parallel::{Workers, lock};
use crate::base::sift::{WORD, bits_where, places_of};
use crate::geometry::tree::PairSink;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// Pairs that a task holds before it filters them and takes the lock.
const BATCH: usize = 256;

pub(super) struct Collector<'a> {
    pub workers: &'a Workers,
    /// By id. Two that overlap here have been reported before.
    searched: &'a [Aabb],
    accept: &'a (dyn Fn(u32, u32) -> bool + Sync),
    limit: usize,
    pairs: Mutex<&'a mut Vec<[u32; 2]>>,
    overflowed: AtomicBool,
}

impl<'a> Collector<'a> {
    pub fn new(
        workers: &'a Workers,
        searched: &'a [Aabb],
        accept: &'a (dyn Fn(u32, u32) -> bool + Sync),
        limit: usize,
        pairs: &'a mut Vec<[u32; 2]>,
    ) -> Self {
        pairs.clear();
        Self { workers, searched, accept, limit, pairs: Mutex::new(pairs), overflowed: AtomicBool::new(false) }
    }

    /// Cuts `0..count` into ranges of `size`, and runs a task on each until there are too many pairs.
    pub fn gather(&self, count: usize, size: usize, task: &(dyn Fn(Range<usize>, &mut Sink) + Sync)) {
        self.workers.for_each_range(0..count, size, |range| {
            let mut sink = Sink { collector: self, pairs: [[0; 2]; BATCH], len: 0 };
            if !sink.is_full() {
                task(range, &mut sink);
                sink.flush();
            }
        });
    }

    pub fn finish(self) -> Result<()> {
        let pairs = self.pairs.into_inner().unwrap_or_else(PoisonError::into_inner);
        if self.overflowed.into_inner() {
            pairs.clear();
            let cause = "new pairs of colliders overlap, which is all that memory allows; are many in one place?";
            return Err(Error::new(ErrorKind::OutOfMemory, format!("more than {} {cause}", self.limit)));
        }
        pairs.sort_unstable_by_key(|&[low, high]| u64::from(low) << 32 | u64::from(high));
        Ok(())
    }
}

/// Where one task puts its pairs.
pub(super) struct Sink<'a, 'b> {
    collector: &'a Collector<'b>,
    pairs: [[u32; 2]; BATCH],
    len: usize,
}

impl PairSink for Sink<'_, '_> {
    #[inline(always)]
    fn offer(&mut self, a: u32, b: u32) {
        self.pairs[self.len % BATCH] = [a.min(b), a.max(b)];
        self.len += 1;
        if self.len == BATCH {
            self.flush();
        }
    }

    #[inline(always)]
    fn is_full(&self) -> bool {
        self.collector.overflowed.load(Relaxed)
    }
}

impl Sink<'_, '_> {
    #[inline(always)]
    fn retain(&mut self, keeps: impl Fn([u32; 2]) -> bool) {
        let mut kept = 0;
        for first in (0..self.len).step_by(WORD) {
            for place in places_of(bits_where(&self.pairs[first..self.len.min(first + WORD)], |&pair| keeps(pair))) {
                self.pairs[kept] = self.pairs[first + place];
                kept += 1;
            }
        }
        self.len = kept;
    }

    #[inline(never)]
    fn flush(&mut self) {
        let Collector { searched, accept, .. } = *self.collector;
        self.retain(|[low, high]| !searched[low as usize].overlaps(&searched[high as usize]));
        self.retain(|[low, high]| accept(low, high));
        let kept = core::mem::take(&mut self.len);
        if kept > 0 {
            let mut all = lock(&self.collector.pairs);
            if all.len() + kept <= self.collector.limit && all.try_reserve(kept).is_ok() {
                all.extend_from_slice(&self.pairs[..kept]);
            } else {
                self.collector.overflowed.store(true, Relaxed);
            }
        }
    }
}
