//! A list that knows which of its items have been written, so that saving or restoring it costs only as much as has
//! changed.

use super::BitSet;
use crate::base::memory::Footprint;
use crate::base::parallel::lock;
use crate::base::simd::prefetch_whole;
use core::ops::{Deref, Index, IndexMut, Range};
use core::slice::SliceIndex;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU64};
use std::collections::TryReserveError;
use std::sync::{Mutex, PoisonError};

/// The log is cut once it is this many times as long as the list. A copy that is older than it is made whole.
const LONGEST_LOG: usize = 8;
/// How many items ahead a copy asks for their memory.
const AHEAD: usize = 8;

/// Its `clone_from` looks only at what has changed if either list is a copy of the other, and has not been written
/// since.
#[derive(Debug, Default)]
pub(crate) struct Journaled<T> {
    items: Vec<T>,
    /// Nothing is noted until it first takes part in a copy.
    is_watched: AtomicBool,
    journal: Mutex<Journal>,
}

#[derive(Debug, Default)]
struct Journal {
    /// No other list has it. It is zero until there is need of one.
    name: u64,
    /// The list that this is a copy of, and that list's epoch then.
    origin: Option<(u64, u64)>,
    /// How many times it has been copied after being written.
    epoch: u64,
    /// Since then.
    written: BitSet,
    /// What was written before that, in runs. Each has the last epoch that it led to, and where it starts.
    log: Vec<u32>,
    runs: Vec<(u64, usize)>,
    /// The earliest epoch that the log goes back to.
    horizon: u64,
    /// For one copy.
    due: Vec<u32>,
}

impl Journal {
    fn rename(&mut self) {
        static LAST_NAME: AtomicU64 = AtomicU64::new(0);
        self.name = LAST_NAME.fetch_add(1, Relaxed) + 1;
    }

    /// Starts a new epoch if anything has been written.
    fn close(&mut self, length: usize) {
        self.written.list_into(&mut self.due);
        self.written.clear();
        if self.due.is_empty() {
            return;
        }
        self.epoch += 1;
        // Most often the same things move as did before.
        if let Some(last) = self.runs.last_mut().filter(|last| self.log[last.1..] == self.due) {
            last.0 = self.epoch;
            return;
        }
        if self.log.len() > LONGEST_LOG * length && self.runs.len() > 1 {
            let dropped = self.runs.len() / 2;
            let start = self.runs[dropped].1;
            self.horizon = self.runs[dropped - 1].0;
            self.log.drain(..start);
            self.runs.drain(..dropped);
            self.runs.iter_mut().for_each(|run| run.1 -= start);
        }
        self.runs.push((self.epoch, self.log.len()));
        self.log.extend_from_slice(&self.due);
    }

    /// The epoch at which it was copied from `other`, if it is still such a copy.
    fn copied_at(&self, other: &Self) -> Option<u64> {
        self.origin.filter(|origin| origin.0 == other.name && self.epoch == 0).map(|origin| origin.1)
    }

    /// The indices before `tail` that may have been written since an epoch, and then those of `tail`. Call it once
    /// closed.
    fn list_due(&mut self, epoch: Option<u64>, tail: Range<usize>) -> &[u32] {
        match epoch.filter(|&epoch| epoch >= self.horizon) {
            Some(epoch) => {
                let start =
                    self.runs.get(self.runs.partition_point(|run| run.0 <= epoch)).map_or(self.log.len(), |run| run.1);
                self.log[start..].iter().for_each(|&index| _ = self.written.insert(index));
                self.written.list_into(&mut self.due);
                self.written.clear();
                self.due.truncate(self.due.partition_point(|&index| (index as usize) < tail.start));
            }
            None => {
                self.due.clear();
                self.due.extend(0..tail.start as u32);
            }
        }
        self.due.extend(tail.map(|index| index as u32));
        &self.due
    }
}

impl<T> Journaled<T> {
    #[inline(always)]
    fn note(&mut self, indices: impl IntoIterator<Item = u32>) {
        if *self.is_watched.get_mut() {
            let written = &mut self.journal.get_mut().unwrap_or_else(PoisonError::into_inner).written;
            indices.into_iter().for_each(|index| _ = written.insert(index));
        }
    }

    /// All of them, for a caller that will write only these.
    pub fn write_some(&mut self, indices: impl IntoIterator<Item = u32>) -> &mut [T] {
        self.note(indices);
        &mut self.items
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        (index < self.len()).then(|| &mut self[index])
    }

    #[inline(always)]
    pub fn push(&mut self, item: T) {
        self.note([self.len() as u32]);
        self.items.push(item);
    }

    /// It may also shorten the list.
    pub fn resize_with(&mut self, length: usize, item: impl FnMut() -> T) {
        self.note(self.len().min(length) as u32..self.len().max(length) as u32);
        self.items.resize_with(length, item);
    }

    pub fn resize(&mut self, length: usize, item: T)
    where
        T: Clone,
    {
        self.resize_with(length, || item.clone());
    }

    pub fn capacity(&self) -> usize {
        self.items.capacity()
    }

    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
    }

    pub fn try_reserve(&mut self, additional: usize) -> Result<(), TryReserveError> {
        self.items.try_reserve(additional)
    }

    /// Cuts it to at most `length`, and gives back the memory past its end. Its next copies are made whole.
    pub fn trim(&mut self, length: usize) {
        self.items.truncate(length);
        self.items.shrink_to_fit();
        self.journal = Mutex::default();
    }

    /// Makes it the same as `source`, by giving `copy` each item that may differ, with its index. One that is about to
    /// go is given a default to copy.
    pub fn copy_from(&mut self, source: &Self, mut copy: impl FnMut(usize, &mut T, &T))
    where
        T: Default,
    {
        let (own, other) =
            (self.journal.get_mut().unwrap_or_else(PoisonError::into_inner), &mut *lock(&source.journal));
        let tail = self.items.len().min(source.len())..self.items.len().max(source.len());
        own.close(tail.end);
        other.close(tail.end);
        [&self.is_watched, &source.is_watched].into_iter().for_each(|flag| flag.store(true, Relaxed));
        self.items.resize_with(tail.end, T::default);
        let mut visit = |due: &[u32]| {
            for (place, &index) in due.iter().enumerate() {
                if let Some(&later) = due.get(place + AHEAD) {
                    prefetch_whole(self.items.as_ptr().wrapping_add(later as usize));
                    prefetch_whole(source.as_ptr().wrapping_add(later as usize));
                }
                match source.get(index as usize) {
                    Some(item) => copy(index as usize, &mut self.items[index as usize], item),
                    None => copy(index as usize, &mut self.items[index as usize], &T::default()),
                }
            }
        };
        if let Some(epoch) = other.copied_at(own) {
            visit(own.list_due(Some(epoch), tail));
            // Going back is a change like any other to its other copies.
            own.due.iter().for_each(|&index| _ = own.written.insert(index));
        } else {
            visit(other.list_due(own.copied_at(other), tail));
            if other.name == 0 {
                other.rename();
            }
            own.rename();
            (own.origin, own.epoch, own.horizon) = (Some((other.name, other.epoch)), 0, 0);
            own.log.clear();
            own.runs.clear();
        }
        self.items.truncate(source.len());
    }
}

impl<T> Footprint for Journaled<T> {
    fn bytes(&self) -> usize {
        let Journal { written, log, runs, due, .. } = &*lock(&self.journal);
        self.items.bytes() + written.bytes() + log.bytes() + runs.bytes() + due.bytes()
    }
}

impl<T> From<Vec<T>> for Journaled<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, is_watched: AtomicBool::new(false), journal: Mutex::default() }
    }
}

impl<T: Clone + Default> Clone for Journaled<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.copy_from(source, |_, own, other| own.clone_from(other));
    }
}

impl<T> Deref for Journaled<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T, I: SliceIndex<[T]>> Index<I> for Journaled<T> {
    type Output = I::Output;

    #[inline(always)]
    fn index(&self, index: I) -> &I::Output {
        &self.items[index]
    }
}

impl<T> IndexMut<usize> for Journaled<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        self.note([index as u32]);
        &mut self.items[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Rng;

    #[test]
    fn any_writes_and_copies_agree_with_plain_lists() {
        let mut rng = Rng::new(1);
        let mut below = |count: usize| (rng.range(0.0, count as f32) as usize).min(count - 1);
        let (mut lists, mut plain): ([Journaled<u32>; 4], [Vec<u32>; 4]) = Default::default();
        for value in 0..20_000 {
            // The first is mostly the world, and the others its snapshots.
            let (own, other) = (if below(8) == 0 { below(4) } else { 0 }, below(4));
            match below(6) {
                0 => {
                    let length = below(5000);
                    lists[own].resize(length, value);
                    plain[own].resize(length, value);
                }
                3 if below(20) == 0 => {
                    let length = below(5000);
                    lists[own].trim(length);
                    plain[own].truncate(length);
                }
                1 | 2 if own != other => {
                    let ends = if below(2) == 0 { [own, other] } else { [other, own] };
                    let [to, from] = lists.get_disjoint_mut(ends).unwrap();
                    to.clone_from(from);
                    plain[ends[0]] = plain[ends[1]].clone();
                    assert!(**to == plain[ends[0]], "at {value}");
                }
                _ if !plain[own].is_empty() => {
                    let index = below(plain[own].len());
                    (lists[own][index], plain[own][index]) = (value, value);
                }
                _ => {}
            }
        }
    }

    #[test]
    fn saving_and_restoring_visit_only_what_was_written() {
        let mut list = Journaled::from(vec![0; 100_000]);
        let (mut first, mut visits) = (list.clone(), Vec::new());
        list[7] = 1;
        let second = list.clone();
        list[90_000] = 2;
        first.copy_from(&list, |index, own, other| (visits.push(index), *own = *other).1);
        list.copy_from(&second, |index, own, other| (visits.push(index), *own = *other).1);
        assert_eq!(visits, [7, 90_000, 90_000]);
    }
}
