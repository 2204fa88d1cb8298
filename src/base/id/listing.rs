//! Has threads go through a set, each making a list from its own run of the members.

use super::BitSet;
use crate::base::memory::Footprint;
use crate::base::parallel::Workers;
use crate::base::sift::{WORD, extend_by_bits, places_of};

/// A run ends with the word that brings it to this many members.
const RUN: usize = 1024;

/// Some of the indices from `first` up to the next multiple of [`WORD`].
#[derive(Clone, Copy)]
pub(crate) struct IndexWord {
    first: u32,
    bits: u64,
}

impl IndexWord {
    /// Those that pass each of the tests.
    #[inline(always)]
    pub fn sift<const N: usize>(self, mut test: impl FnMut(u32) -> [bool; N]) -> [Self; N] {
        let mut kept = [Self { bits: 0, ..self }; N];
        for place in places_of(self.bits) {
            for (kept, passes) in kept.iter_mut().zip(test(self.first + place as u32)) {
                kept.bits |= u64::from(passes) << place;
            }
        }
        kept
    }

    #[inline(always)]
    pub fn without(self, set: &BitSet) -> Self {
        Self { bits: self.bits & !set.word_at(self.first), ..self }
    }

    /// Adds an item for each index.
    #[inline(always)]
    pub fn list<T>(self, list: &mut Vec<T>, mut item: impl FnMut(u32) -> T) {
        extend_by_bits(list, self.bits, |place| item(self.first + place as u32));
    }
}

/// A list, in parts that follow the order of the set.
pub(crate) struct Listing<P> {
    words: Vec<IndexWord>,
    /// Where each run begins among the words, and where the last ends.
    starts: Vec<usize>,
    parts: Vec<P>,
}

impl<P: Part> Listing<P> {
    /// Calls `job` with each word of the set, and the part for its run.
    pub fn fill(&mut self, set: &BitSet, workers: &Workers, job: impl Fn(IndexWord, &mut P) + Sync) {
        self.cut(set);
        workers.for_each_part(&mut self.parts, self.starts.len() - 1, |run, part| {
            part.begin(set.capacity().min(RUN + WORD));
            self.words[self.starts[run]..self.starts[run + 1]].iter().for_each(|&word| job(word, part));
        });
    }

    fn cut(&mut self, set: &BitSet) {
        self.words.clear();
        self.words.extend(set.words().map(|(first, bits)| IndexWord { first, bits }));
        self.starts.clear();
        let mut members = RUN;
        for (place, word) in self.words.iter().enumerate() {
            if members >= RUN {
                self.starts.push(place);
                members = 0;
            }
            members += word.bits.count_ones() as usize;
        }
        self.starts.push(self.words.len());
    }

    pub fn parts(&self) -> &[P] {
        &self.parts[..self.starts.len().saturating_sub(1)]
    }
}

/// What one task lists into.
pub(crate) trait Part: Default + Send + Footprint {
    /// Empties it, with room for an item from each of so many members.
    fn begin(&mut self, members: usize);
}

impl<T: Send> Part for Vec<T> {
    fn begin(&mut self, members: usize) {
        self.clear();
        self.reserve(members);
    }
}

impl<P: Part> Part for [P; 2] {
    fn begin(&mut self, members: usize) {
        self.iter_mut().for_each(|part| part.begin(members));
    }
}

impl<P> Default for Listing<P> {
    fn default() -> Self {
        Self { words: Vec::new(), starts: Vec::new(), parts: Vec::new() }
    }
}

impl<P: Part> Footprint for Listing<P> {
    fn bytes(&self) -> usize {
        self.words.bytes() + self.starts.bytes() + self.parts.bytes() + self.parts.iter().map(P::bytes).sum::<usize>()
    }
}
